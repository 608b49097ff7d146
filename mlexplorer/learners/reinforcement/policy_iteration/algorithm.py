"""Policy iteration, from the policy that acts at random.

Q(s, a) = Σ P(s' | s, a) [r + γ V(s')]
evaluate   V(s) ← Σ π(a | s) Q(s, a)
improve    π(s) ← argmax Q(s, a)

One step is a sweep of either kind. Evaluation goes on until the
values settle or its sweeps are used up; "exact" solves for them.
"""

import numpy as np

from mlexplorer.learn import Array, PolicyLearner, Random, State, World, greedy, has_settled, policy_values, setting


class PolicyIteration(PolicyLearner):
    steps = 10_000

    sweeps: int = setting(10, low=1, high=1_000, live=True)
    exact: bool = setting(False, live=True)

    def start(self, world: World, rng: Random) -> State:
        pi = np.outer(world.active, np.full(4, 1 / 4))
        return {"values": world.worth, "policy": pi, "evaluations": 0, "improvements": 0}

    def step(self, state: State, world: World, rng: Random) -> State:
        if self.improves_next(state, world):
            pi = greedy(world, self.action_values(state["values"], world))
            return state | {"policy": pi, "evaluations": 0, "improvements": state["improvements"] + 1}
        V = self.evaluated(state["values"], state["policy"], world)
        return state | {"values": V, "evaluations": state["evaluations"] + 1}

    def evaluated(self, V: Array, pi: Array, world: World) -> Array:
        if self.exact and not np.isnan(solved := policy_values(world, pi)).any():
            return solved  # a policy that never ends has none, but can be swept
        Q = self.action_values(V, world)
        return np.where(world.active, (pi * Q).sum(axis=1), V)

    def action_values(self, V: Array, world: World) -> Array:
        P, r, gamma = world.chances, world.rewards, world.discount
        return (r + gamma * V[world.successors]) @ P

    def improves_next(self, state: State, world: World) -> bool:
        V, count = state["values"], state["evaluations"]
        if count == 0 or self.exact or count >= self.sweeps:
            return count > 0
        return has_settled(world, V, self.evaluated(V, state["policy"], world))

    def done(self, state: State, world: World) -> bool:
        """It has just improved, and no action would change a value."""
        if state["evaluations"] or not state["improvements"]:
            return False
        V = state["values"]
        best = self.action_values(V, world).max(axis=1)
        return has_settled(world, V, np.where(world.active, best, V))

    def policy(self, state: State, world: World) -> Array:
        return state["policy"]
