"""Views of language models."""
