"""What the views of generalization share."""
