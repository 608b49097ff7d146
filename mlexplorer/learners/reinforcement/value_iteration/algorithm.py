"""Value iteration. One step backs up every cell at once.

Q(s, a) = Σ P(s' | s, a) [r + γ V(s')]      V(s) ← max Q(s, a)

V begins at 0, but for the ends, which hold their worth.
"""

import numpy as np

from mlexplorer.learn import Array, PolicyLearner, Random, State, World, greedy, has_settled


class ValueIteration(PolicyLearner):
    steps = 10_000

    def start(self, world: World, rng: Random) -> State:
        return {"values": world.worth}

    def step(self, state: State, world: World, rng: Random) -> State:
        return {"values": self.swept(state["values"], world)}

    def swept(self, V: Array, world: World) -> Array:
        Q = self.action_values(V, world)
        return np.where(world.active, Q.max(axis=1), V)

    def action_values(self, V: Array, world: World) -> Array:
        P, r, gamma = world.chances, world.rewards, world.discount
        return (r + gamma * V[world.successors]) @ P

    def done(self, state: State, world: World) -> bool:
        V = state["values"]
        return has_settled(world, V, self.swept(V, world))

    def policy(self, state: State, world: World) -> Array:
        return greedy(world, self.action_values(state["values"], world))
