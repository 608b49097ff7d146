"""Learning with few labels, or none."""
