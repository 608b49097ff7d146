"""Models of how the data arose."""
