"""Mathematics shared by the learners."""
