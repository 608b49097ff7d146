"""The data, with the model drawn over it."""
