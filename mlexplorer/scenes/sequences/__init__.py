"""Scenes of language models."""
