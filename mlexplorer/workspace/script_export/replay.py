"""What a script must replay of a table's run: its rows, and what changed at which step."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.progress import Progress
from mlexplorer.data.dataset import Column
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange, Move
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.stages import Stages
from mlexplorer.engine.table_problem import TableProblem

Edit = tuple[int, int, dict[str, float | str]]
"""(row, part, cells)"""


@dataclass
class Replay:
    columns: list[Column]
    """The inputs and the target before any edit, with a blank row for each point that is painted later."""
    parts: Values
    learners: dict[int, AnyLearner] = field(default_factory=dict)
    """From each step on, with the automatic settings filled in."""
    moves: dict[int, tuple[float, ...]] = field(default_factory=dict)
    edits: dict[int, list[Edit]] = field(default_factory=dict)
    start: dict[str, Values] = field(default_factory=dict)

    @classmethod
    def of(cls, snapshot: Snapshot, progress: Progress) -> Self:
        experiment, last = snapshot.experiment, snapshot.table
        original = last.unedited
        stages, names = Stages(experiment, original), (*last.features.inputs, last.task.target)
        changes = [change for change in stages.changes if change.step <= snapshot.step]
        blanks = [PointEdit(row=row, part=Part.UNUSED) for row in range(original.table.rows, last.table.rows)]
        before = original.edited(blanks)

        used = np.isin(before.parts, (Part.TRAIN, Part.VALIDATION))
        used[[change.point.row for change in changes if isinstance(change, DataChange)]] = True
        place = np.cumsum(used) - 1
        replay = cls([before.table.column(name).take(used) for name in names], _in_use(before.parts[used]))
        first: Any = stages.at(0)
        task = first.problem.task
        replay.start = first.learner.layout(task).named(first.learner.start(task, experiment.seed).parameters)
        replay.moves = {change.step: change.values for change in changes if isinstance(change, Move)}
        touched: dict[int, set[int]] = {0: set()}
        for change in changes:
            touched.setdefault(change.step, set()).update([change.point.row] if isinstance(change, DataChange) else [])
        for index, (step, rows) in enumerate(touched.items()):
            progress(index / len(touched))
            now = stages.at(step).problem
            assert isinstance(now, TableProblem)
            replay.learners[step] = stages.at(step).learner
            for row in sorted(rows):
                cells = {name: cells_of(now.table.column(name).take(np.array([row]))).item() for name in names}
                replay.edits.setdefault(step, []).append((int(place[row]), int(_in_use(now.parts[row])), cells))
        return replay

    def values_of(self, name: str) -> list[float | str]:
        """Every value that a column holds at any step, in a row that is then in use."""
        column = next(column for column in self.columns if column.name == name)
        edited = [cells[name] for edits in self.edits.values() for _, part, cells in edits if part != Part.UNUSED]
        return [*cells_of(column)[self.parts != Part.UNUSED].tolist(), *edited]


def cells_of(column: Column) -> Values:
    """Numbers, or the names of levels with "" for a gap."""
    return np.array([*column.levels, ""], dtype=object)[column.values] if column.kind == "category" else column.values


def _in_use(parts: Values) -> Values:
    return np.where(parts == Part.TEST, Part.UNUSED, parts)
