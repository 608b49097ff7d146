"""What the user keeps: undo history, projects, lessons and exports."""
