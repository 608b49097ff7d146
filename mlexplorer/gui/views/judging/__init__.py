"""Views that judge a trained model."""
