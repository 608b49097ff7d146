"""Showing, hiding and giving labels by hand, for a model that learns from a few."""

from functools import partial

import numpy as np

from mlexplorer.core.capabilities.few_labels import FewLabels
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import Choice, clipped
from mlexplorer.scenes.data.axes import Points

LABEL = "Label"
LABEL_TIP = "Click a training point to let the model see its label, and again to hide it."
_MOST_OFFERS = 4


class Labeler:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.brush = Choice("Label to give", "What a clicked point gets: the class it has, or one of yours.", "quiet")
        self.brush.hide()

    def bind(self, snapshot: Snapshot) -> None:
        classes, chosen = snapshot.table.classes, self.brush.value
        options = [(None, "a click gives: its own label"), *((name, f"a click gives: {name}") for name in classes)]
        self.brush.offer(options, chosen if chosen in classes else None)

    def click(self, plot: Plot, shown: Points, x: float, y: float) -> None:
        if (index := plot.nearest(shown.places[: shown.training], x, y)) is not None:
            self.toggle(int(shown.rows[index]))
        elif plot.nearest(shown.places, x, y) is not None:
            said = "That hollow point is for validation, so the model may not see its label. Click a filled one."
            self._session.noticed.emit(Notice(said, is_trouble=False))

    def toggle(self, table_row: int) -> None:
        self._label(table_row, self.brush.value)

    def _label(self, table_row: int, given: str | None) -> None:
        session, snapshot = self._session, self._session.snapshot
        model, problem = snapshot.model, snapshot.table
        rows = np.flatnonzero(problem.rows(Part.TRAIN) == table_row)
        if not isinstance(model, FewLabels) or not session.is_current or not len(rows):
            return
        row, experiment = int(rows[0]), session.experiment.restarted(session.step)
        own = problem.classes[problem.task.y[row]] if problem.task.labeled[row] else None
        if own is None and given is None:
            self._ask_for_class(table_row, problem)
            return
        shown = row not in model.labeled_rows()
        if given is not None and given != own:
            edit = PointEdit(row=table_row, cells=((problem.task.target, given),))
            experiment, shown = experiment.with_change(DataChange(step=0, point=edit)), True
        self._spread(experiment, model.showing(row, shown))

    def _ask_for_class(self, table_row: int, problem: TableProblem) -> None:
        def give(name: str) -> None:
            if self._session.snapshot.problem is problem:
                self._label(table_row, name)

        said, classes = f"Row {table_row + 1:,} has no {problem.task.target} yet.", problem.classes
        if len(classes) > _MOST_OFFERS:
            said, classes = f"{said} Choose what a click gives, above the picture, and click it again.", ()
        offers = tuple((f"It is {clipped(name, 20)}", partial(give, name)) for name in classes)
        self._session.noticed.emit(Notice(said, offers, is_trouble=False))

    def hold(self, plot: Plot, shown: Points, x: float, y: float) -> None:
        """A point is about to be dragged. If it trains, its label, or its lack of one, is to go with it."""
        session, model = self._session, self._session.snapshot.model
        index = plot.nearest(shown.places[: shown.training], x, y)
        if isinstance(model, FewLabels) and session.is_current and index is not None:
            learner = session.experiment.learner.edit(**model.showing(index, None))
            session.apply(session.experiment.restarted(session.step).edit(learner=learner), "move of a point")

    def keep(self, per_class: int) -> None:
        session = self._session
        if isinstance(model := session.snapshot.model, FewLabels):
            self._spread(session.experiment.restarted(session.step), model.keeping(per_class))

    def _spread(self, experiment: Experiment, settings: dict[str, object]) -> None:
        """From the start, and playing if the user had already set it going."""
        session = self._session
        was_going = session.frame.playing or session.snapshot.step > 0
        session.apply(experiment.edit(learner=experiment.learner.edit(**settings)), "labeling", step=0)
        if was_going:
            session.resume()
