"""SARSA."""
