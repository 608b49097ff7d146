"""A cut tried by hand: the leaf's rows along one feature, and the gain of every threshold."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, thinned
from mlexplorer.core.capabilities.trees import CutTrials, TriesCuts
from mlexplorer.core.exhibits import Levels, Overlay
from mlexplorer.core.wording import number, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.axes import jitter

_FEW_DOTS, _MOST_DOTS = 20, 2_000


@dataclass(frozen=True, eq=False)
class LeafCuts:
    """In the user's units."""

    node: int
    feature: int
    leaf: str
    impurity: float
    all_rows: int
    trials: CutTrials
    values: Array
    dots: Array
    classes: Indices

    def cut_at(self, threshold: float) -> int | None:
        """None where every row is on one side."""
        cut = int(np.searchsorted(self.values, threshold, "right")) - 1
        return cut if 0 <= cut < len(self.trials.gains) else None

    def gain_at(self, threshold: float) -> float:
        return 0.0 if (cut := self.cut_at(threshold)) is None else float(self.trials.gains[cut])

    def curve(self, low: float, high: float) -> Array:
        """In steps, since the gain changes only when the cut passes a row."""
        edges = np.array([low, *self.values[(low < self.values) & (self.values <= high)], high])
        gains = np.array([0, *self.trials.gains, 0])[np.searchsorted(self.values, edges[:-1], "right")]
        return np.column_stack([edges.repeat(2)[1:-1], gains.repeat(2)])

    def arithmetic(self, threshold: float) -> str:
        if (cut := self.cut_at(threshold)) is None:
            return "Every row is on one side, so nothing is gained."
        t = self.trials
        n, n_yes = len(t.rows), t.rows_yes[cut]
        parts = (n, self.impurity), (n_yes, t.impurity_yes[cut]), (n - n_yes, t.impurity_no[cut])
        terms = " − ".join(f"{rows:,} × {short(impurity)}" for rows, impurity in parts)
        return f"gain = ({terms}) / {self.all_rows:,} = {number(t.gains[cut])}"


def leaf_cuts(snapshot: Snapshot, feature: int) -> LeafCuts:
    model, task = snapshot.model, snapshot.table.task
    assert isinstance(model, TriesCuts)
    tree, node, space = model.tree, model.coming_node, task.space
    trials = model.cuts(node, feature)
    rows = np.sort(trials.rows)[thinned(len(trials.rows), _MOST_DOTS)]
    x, y = task.x[rows, feature] * space.scale[feature] + space.offset[feature], task.y[rows]
    dots = np.column_stack([x, y + 1.4 * jitter("cut", rows) if task.classes and len(rows) > _FEW_DOTS else y])
    leaf = "the root"
    if node:
        parent = int(tree.parent[node])
        leaf = f"the {tree.answer(node, space)} side of {tree.question(parent, space)}"
    values = trials.values * space.scale[feature] + space.offset[feature]
    classes = y if task.classes else np.zeros(len(y), np.intp)
    return LeafCuts(node, feature, leaf, float(tree.impurity[node]), task.rows, trials, values, dots, classes)


def tried_cut(snapshot: Snapshot, feature: int, threshold: float) -> tuple[Overlay, ...]:
    model, space = snapshot.model, snapshot.table.task.space
    if not isinstance(model, TriesCuts) or feature >= len(space.names):
        return ()
    scaled = (threshold - space.offset[feature]) / space.scale[feature]

    def side(x: Array) -> Array:
        return np.where(model.tree.reaches(model.coming_node, x), x[:, feature] - scaled, np.nan)

    return (Levels("your cut", side, (0.0,), style="bold"),)
