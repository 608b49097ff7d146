"""Views of the data before any model."""
