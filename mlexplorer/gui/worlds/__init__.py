"""What the views and the panel of a grid world share."""
