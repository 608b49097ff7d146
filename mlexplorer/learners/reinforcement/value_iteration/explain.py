"""The backups of value iteration, in numbers."""

import numpy as np

from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import Formula, Worksheet
from mlexplorer.learners.reinforcement.agent import LOOK_AHEAD
from mlexplorer.learners.reinforcement.planning import Plan


class ValueTable(Plan):
    def backup_of_open(self, cell: int) -> Worksheet:
        table, q = self.look_ahead(cell)
        result = f"= {number(q.max())} (now {number(self.estimates[cell])})"
        return self.heading(cell), Formula(r"V(s) \leftarrow \max_a Q(s, a)", result), LOOK_AHEAD, table

    def this_step(self) -> Worksheet:
        changes = np.abs(self.algorithm.swept(self.estimates, self.mdp) - self.estimates)
        if not changes.any():
            return "The coming sweep changes no value. At the start:", *self.backup_of_open(self.mdp.start)
        said = f"The coming sweep backs up every cell at once. Its largest change is {number(changes.max())}, here:"
        return said, *self.backup_of_open(int(changes.argmax()))
