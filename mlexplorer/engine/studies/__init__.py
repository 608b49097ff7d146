"""Studies of generalization. Each fits one experiment many times, and yields all it has found after every fit."""
