"""Learning to act in a world: by planning with its rules, or from the rewards that moves bring."""
