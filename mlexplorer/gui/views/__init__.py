"""One file for each kind of picture. A View subclass that states a `rank` is offered wherever it accepts."""
