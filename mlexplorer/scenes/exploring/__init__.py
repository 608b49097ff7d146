"""The data before any model. Test rows stay out of it."""
