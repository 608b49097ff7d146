"""A model in a world, measured against the exact solution."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from math import isfinite
from typing import Any, Generic

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.acting import Acts
from mlexplorer.core.learner import StateT
from mlexplorer.core.mdp import ACTIONS, ARROWS, Mdp, as_given
from mlexplorer.core.model import ShowsStep
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.wording import NO_VALUE, number, short
from mlexplorer.core.worksheet import Cell, Formula, Table, Worksheet
from mlexplorer.numerics import bellman

ERROR = Measure("error", "Error", "largest error")
ROUTE_ERROR = Measure("route_error", "Error on the route", "error on the route")
RETURN = Measure("return", "Return", "expected return", higher_is_better=True)
EARNED = Measure("return", "Return", "mean return", higher_is_better=True)
_ROUNDING = 1e-12

LOOK_AHEAD = Formula(r"Q(s, a) = \sum_{s'} P(s' \mid s, a)\,[\,r + \gamma\, V(s')\,]")


@dataclass(frozen=True, eq=False)
class AgentModel(Acts, ShowsStep, Generic[StateT]):
    algorithm: Any
    state: StateT
    mdp: Mdp
    """With the discount that is in use."""

    @property
    @abstractmethod
    def estimates(self) -> Array:
        """Its value for each cell, in the form that `numerics.bellman` takes."""

    @abstractmethod
    def backup_of_open(self, cell: int) -> Worksheet: ...

    @property
    def discount(self) -> float:
        return self.mdp.discount

    @property
    def exact(self) -> bellman.Solution:
        return bellman.solution(self.mdp, self.discount)

    def values(self) -> Array:
        return np.where(self.mdp.active | self.mdp.ends, self.estimates, np.nan)

    def exact_values(self) -> Array:
        return np.where(self.mdp.active | self.mdp.ends, self.exact.values, np.nan)

    def best_route(self) -> tuple[int, ...]:
        return self.exact.route

    def errors(self) -> Scores:
        gaps = np.abs(self.estimates - self.exact.values)
        gaps[gaps <= _ROUNDING * np.abs(self.exact.values)] = 0
        return {ERROR.key: float(gaps.max()), ROUTE_ERROR.key: float(gaps[list(self.exact.route)].max())}

    def backup(self, cell: int) -> Worksheet:
        name = self.mdp.name(cell)
        if self.mdp.ends[cell]:
            return (f"{name} is an end. Its value is its worth, {short(self.mdp.worth[cell])}, and never changes.",)
        if not self.mdp.active[cell]:
            return (f"The agent is never in {name}, so it has no value.",)
        return *self.backup_of_open(cell), f"The exact value of {name} is {number(self.exact.values[cell])}."

    def look_ahead(self, cell: int) -> tuple[Table, Array]:
        """Every term of LOOK_AHEAD for one cell, and the four sums."""
        q = bellman.action_values(self.mdp, self.estimates, self.discount)[cell]
        rows: list[tuple[Cell, ...]] = []
        for action in range(len(ACTIONS)):
            for index, branch in enumerate(self.mdp.branches(cell, action)):
                value = self.estimates[branch.to]
                term = branch.probability * (branch.reward + self.discount * value)
                label, total = ("", "") if index else (action_name(action), shown(q[action]))
                to = self.mdp.name(branch.to)
                given_numbers = as_given(branch.probability), as_given(branch.reward)
                rows.append((label, to, *given_numbers, shown(value), shown(term), total))
        return Table(("a", "s′", "P", "r", "V(s′)", "P × (r + γV)", "Q(s, a)"), tuple(rows), bold=6), q

    def heading(self, cell: int) -> str:
        return f"s = {self.mdp.name(cell)}, γ = {short(self.discount)}"

    def report(self) -> dict[str, object]:
        values = [value if isfinite(value) else None for value in self.values().tolist()]
        policy = [[ACTIONS[action] for action in best] or None for best in self._likeliest()]
        return {"values": self._as_rows(values), "policy": self._as_rows(policy)}

    def summary(self) -> tuple[Table, ...]:
        arrows = ["".join(ARROWS[action] for action in best) or NO_VALUE for best in self._likeliest()]
        return self._grid("value", map(shown, self.values())), self._grid("policy", arrows)

    def _likeliest(self) -> list[list[int]]:
        return [np.flatnonzero((row == row.max()) & (row > 0)).tolist() for row in self.policy()]

    def _as_rows(self, cells: list[Any]) -> list[list[Any]]:
        width = self.mdp.shape[1]
        return [cells[first : first + width] for first in range(0, len(cells), width)]

    def _grid(self, title: str, cells: Iterable[Cell]) -> Table:
        rows = tuple((f"row {index}", *row) for index, row in enumerate(self._as_rows(list(cells))))
        return Table((title, *map(str, range(self.mdp.shape[1]))), rows)


def action_name(action: int) -> str:
    return f"{ARROWS[action]} {ACTIONS[action]}"


def shown(value: float) -> Cell:
    return float(value) if isfinite(value) else NO_VALUE


def known(scores: Scores) -> Scores:
    """Without a discount, a policy that never ends has no value. That is a gap in a curve, not a blow-up."""
    return {key: value for key, value in scores.items() if isfinite(value)}
