"""The window in which a class's answers are graded."""
