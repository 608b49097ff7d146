"""Where a model is wrong, how sure it may be, and what it depends on."""
