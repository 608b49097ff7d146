"""What runs behind the window: the session, its threads and its unsaved work."""
