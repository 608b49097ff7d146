"""Quick ways to things that are simple to state. Each gives its plain form, and is tested against that."""
