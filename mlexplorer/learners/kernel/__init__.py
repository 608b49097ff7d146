"""What the learners that use a kernel have in common."""
