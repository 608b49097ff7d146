"""The evaluations and improvements of policy iteration, in numbers."""

from functools import cached_property

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.mdp import ACTIONS
from mlexplorer.core.wording import counted, listed, number
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learn import State
from mlexplorer.learners.reinforcement.agent import LOOK_AHEAD, action_name
from mlexplorer.learners.reinforcement.planning import Plan


class PolicyTable(Plan):
    @cached_property
    def after(self) -> State:
        return dict(self.algorithm.step(self.state, self.mdp, None))

    def backup_of_open(self, cell: int) -> Worksheet:
        (table, q), chances = self.look_ahead(cell), self.state["policy"][cell]
        heading, terms = self.heading(cell), (LOOK_AHEAD, table)
        if self.algorithm.improves_next(self.state, self.mdp):
            result = f"= {_names(self.after['policy'][cell])} (now {_names(chances)})"
            return heading, Formula(r"\pi(s) \leftarrow \arg\max_a Q(s, a)", result), *terms
        rows = tuple((action_name(a), float(p), float(q[a]), float(p * q[a])) for a, p in enumerate(chances) if p)
        weighted = Table(("a", "π(a | s)", "Q(s, a)", "π × Q"), rows, bold=3)
        result = f"= {number(chances @ q)} (now {number(self.estimates[cell])})"
        sheet = heading, Formula(r"V(s) \leftarrow \sum_a \pi(a \mid s)\, Q(s, a)", result), weighted, *terms
        if not self.algorithm.exact:
            return sheet
        solved = number(self.after["values"][cell])
        return *sheet, f"Exact evaluation goes straight to where such sweeps would settle: {solved}."

    def this_step(self) -> Worksheet:
        state = self.state
        if self.algorithm.improves_next(state, self.mdp):
            changes = (self.after["policy"] != state["policy"]).any(axis=1).astype(float)
            said = (
                f"Improvement {state['improvements'] + 1} changes the policy in {counted(int(changes.sum()), 'cell')}."
            )
        else:
            changes = np.abs(self.after["values"] - state["values"])
            said = f"Evaluation sweep {state['evaluations'] + 1} changes a value by at most {number(changes.max())}."
        return said, *self.backup_of_open(int(changes.argmax()) if changes.any() else self.mdp.start)


def _names(chances: Array) -> str:
    return listed([ACTIONS[action] for action in np.flatnonzero(chances)], last="or")
