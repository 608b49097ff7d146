"""Value iteration."""
