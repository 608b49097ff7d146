"""Inside gradient descent."""
