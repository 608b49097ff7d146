"""The user as the agent: one episode driven by hand, with its payoff adding up."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import Self

from mlexplorer.core.mdp import ACTIONS, ARROWS, Branch, Mdp, Transition, as_given
from mlexplorer.core.randomness import generator
from mlexplorer.core.wording import NO_VALUE, counted, number, short
from mlexplorer.core.worksheet import Bar, Cell, Formula, Table, Worksheet

MOST_MOVES = 1_000
_ROWS_SHOWN = 12


@dataclass(frozen=True)
class Drive:
    """A value: `moved` gives the next one. `World.with_demonstration` takes its `choices`."""

    mdp: Mdp
    discount: float
    seed: int = 0
    attempt: int = 0
    """Each attempt slips in other places."""
    moves: tuple[Transition, ...] = ()

    @property
    def position(self) -> int:
        return self.moves[-1].to if self.moves else self.mdp.start

    @property
    def has_ended(self) -> bool:
        return bool(self.mdp.ends[self.position])

    @property
    def is_over(self) -> bool:
        return self.has_ended or len(self.moves) >= MOST_MOVES

    def branches(self, action: int) -> tuple[Branch, ...]:
        """What this action may lead to from here."""
        return self.mdp.branches(self.position, action)

    def moved(self, action: int) -> Self:
        """`action` indexes ACTIONS. A drive that is over stays as it is."""
        if self.is_over:
            return self
        draw = generator(self.seed, "drive", self.attempt * MOST_MOVES + len(self.moves)).random()
        move = self.mdp.transition(self.position, action, bisect_right(self.mdp.thresholds, draw))
        return replace(self, moves=(*self.moves, move))

    def undone(self) -> Self:
        return replace(self, moves=self.moves[:-1])

    def restarted(self) -> Self:
        return replace(self, attempt=self.attempt + 1, moves=())

    @property
    def choices(self) -> tuple[tuple[int, int, int], ...]:
        """(row, column, action) of each move."""
        return tuple((*self.mdp.place(move.cell), move.action) for move in self.moves)

    @property
    def rewards(self) -> tuple[float, ...]:
        """One for each move, and then the worth of the end if one was reached."""
        worth = [float(self.mdp.worth[self.position])] if self.has_ended else []
        return *(move.reward for move in self.moves), *worth

    @property
    def payoff(self) -> float:
        return sum((self.discount**t * reward for t, reward in enumerate(self.rewards)), 0.0)

    def stations(self) -> tuple[tuple[str, str], ...]:
        """The loop of the last move, and then the payoff so far: a name and a value for each."""
        values = self.mdp.name(self.position), "?", NO_VALUE, NO_VALUE
        if self.moves:
            last, name = self.moves[-1], self.mdp.name
            values = name(last.cell), ACTIONS[last.action], short(last.reward), name(last.to)
        names = "state", "action", "reward", "next", "payoff"
        return tuple(zip(names, (text.replace("-", "−") for text in (*values, short(self.payoff))), strict=True))

    def worksheet(self) -> Worksheet:
        """The transition probabilities of the last move, and the sum so far."""
        total = Formula(r"G = r_0 + \gamma\, r_1 + \gamma^2 r_2 + \cdots", f"= {number(self.payoff)}")
        if not self.moves:
            return "You are the agent. Press these buttons, or click the world and use the arrow keys.", total
        said = []
        if self.has_ended:
            worth, moves = short(self.mdp.worth[self.position]), counted(len(self.moves), "move")
            said = [f"You reached an end worth {worth} in {moves}."]
        elif self.is_over:
            said = [f"A drive is cut off after {MOST_MOVES:,} moves."]
        return *said, total, self._chances(self.moves[-1]), self._ledger()

    def _chances(self, move: Transition) -> Table:
        rows = []
        for branch in self.mdp.branches(move.cell, move.action):
            happened = ("slipped" if move.slipped else "happened") * (
                branch.to == move.to and branch.reward == move.reward
            )
            chance, reward = as_given(branch.probability), as_given(branch.reward)
            rows.append((self.mdp.name(branch.to), chance, Bar(branch.probability), reward, happened))
        return Table(("next state", "probability", "", "reward", ""), tuple(rows))

    def _ledger(self) -> Table:
        """The newest term comes first, where a small pane shows it."""
        labels = [(move.cell, ARROWS[move.action]) for move in self.moves] + [(self.position, "end")]
        rows: list[tuple[Cell, ...]] = []
        total = 0.0
        for t, (reward, (cell, action)) in enumerate(zip(self.rewards, labels, strict=False)):
            weight = float(self.discount**t)
            total += weight * reward
            rows.append((t, self.mdp.name(cell), action, as_given(reward), short(weight), weight * reward, total))
        return Table(("t", "state", "action", "r", "γᵗ", "γᵗ r", "payoff"), tuple(rows[::-1][:_ROWS_SHOWN]), bold=6)
