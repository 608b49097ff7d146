"""Controls made from settings."""
