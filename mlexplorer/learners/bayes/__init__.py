"""What the generative classifiers share: Bayes' rule written out, and classes that are Gaussians."""
