"""Decision trees, alone and in ensembles."""
