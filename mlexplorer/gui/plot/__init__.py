"""Plots that stay fluid while training runs."""
