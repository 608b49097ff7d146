"""Small widgets and their look, for any view or dialog."""
