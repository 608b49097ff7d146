import numpy as np

from mlexplorer.learn import Agent, setting


class Explorer(Agent):
    """Q-learning that now and then tries an action at random."""

    rate: float = setting(0.2, low=0.01, high=1, live=True)
    curiosity: float = setting(0.2, low=0, high=1, live=True)

    def start(self, cells, actions, rng):
        return {"q": np.zeros((cells, actions))}

    def act(self, state, cell, rng):
        q = state["q"][cell]
        if rng.random() < self.curiosity:
            return rng.integers(len(q))
        return rng.choice(np.flatnonzero(q == q.max()))

    def learn(self, state, cell, action, reward, to, discount):
        q = state["q"]
        q[cell, action] += self.rate * (reward + discount * q[to].max() - q[cell, action])
        return {"q": q}
