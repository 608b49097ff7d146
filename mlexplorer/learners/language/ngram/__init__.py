"""The n-gram model."""
