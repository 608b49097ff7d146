"""Generalization, which takes many fits to see."""
