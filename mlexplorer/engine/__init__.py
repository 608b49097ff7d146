"""Experiments, and the runs that play them."""
