"""t-distributed stochastic neighbor embedding."""
