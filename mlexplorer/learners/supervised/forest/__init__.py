"""The random forest, and plain bagging."""
