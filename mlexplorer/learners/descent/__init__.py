"""What all learners that follow a gradient share."""
