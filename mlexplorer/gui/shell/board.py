"""The data picture and up to three companions. It passes their requests to the trainer, and its scenes back."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QWidget

from mlexplorer.engine import right_of_way
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.runtime.trainer import Binding
from mlexplorer.gui.shell.pane import Pane, all_views, views_for
from mlexplorer.gui.views.view import View
from mlexplorer.scenes.data.query import Query, first_query, saved_query
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.sequences.asking import Asking
from mlexplorer.workspace.arrangement import Arrangement, Choices, OpenView

Names = list[str | None]
Cell = tuple[int, int, int, int]
"""Row, column, and how many of each it spans."""
_FALLBACKS = "curves", "step", "why", "confusion", "predicted", "scores", "drive"
_LONGEST_HOLD_MS = 150


class Board(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.panes = [Pane(session, closable=slot > 0) for slot in range(4)]
        self.enlarged: int | None = None
        self._wanted: Names | None = None
        """The user's own choice of views, which stands until the model is another."""
        self._wanted_for = ""
        self._wanted_in_passing = False
        """A click elsewhere opened one of them, so they last only as long as the data does."""
        self._data_title = ""
        self._data_kind: object = None
        self._binding: Binding | None = None
        self._layout_waits = False
        self._to_restore: Arrangement | None = None
        self._query_for: object = None
        self._watched: tuple[Binding | None, dict[int, Scene]] = None, {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(10)
        self._cells: dict[int, Cell] = {}
        for slot, pane in enumerate(self.panes):
            pane.chosen.connect(partial(self.show_view, slot=slot))
            pane.enlarge_toggled.connect(partial(self._toggle_enlarged, slot))
        self._hold = QTimer(self, singleShot=True, interval=_LONGEST_HOLD_MS)
        self._hold.timeout.connect(self._release_hold)
        self._asking = QTimer(self, singleShot=True, interval=0)
        self._asking.timeout.connect(self._exchange)
        session.framed.connect(self._show_frame)
        session.focus.changed.connect(self._asking.start)
        for pane in self.panes:
            pane.setParent(self)
            pane.hide()

    def begin(self) -> None:
        """Put up the first views. They are imported now, with pyqtgraph, which takes a moment."""
        self._show_frame()

    @property
    def names(self) -> Names:
        """Main, tall, bottom left, bottom right."""
        return [pane.view.name if pane.view else None for pane in self.panes]

    @property
    def is_settled(self) -> bool:
        return self.session.is_settled and not self._asking.isActive() and self.updatesEnabled()

    def set_views(self, names: Sequence[str | None] | None, learner: str | None = None) -> None:
        """None brings back the model's own companions. `learner` names the model that the choice is for."""
        self._wanted = None if names is None else [*names, None, None, None, None][:4]
        self._wanted_in_passing = False
        self._wanted_for, self.enlarged = learner or self.session.experiment.learner.name, None
        self._arrange(self.session.snapshot)

    def current_layout(self) -> Arrangement:
        query = self.session.focus.query
        return Arrangement(
            views=tuple(
                OpenView(name=pane.view.name, choices=pane.view.choices()) if pane.view else None for pane in self.panes
            ),
            enlarged=self.enlarged,
            query_row=query.row,
            query_values={name: values.item() for name, values in query.changed.items() if values.shape == (1,)},
        )

    def restore(self, layout: Arrangement) -> None:
        """It takes effect once the experiment that was last asked for is on screen."""
        self._to_restore = layout
        self._show_frame()

    def show_view(self, name: str | None, slot: int | None = None) -> None:
        """Without a slot, it goes where it displaces least, and never the view that asked for it."""
        names, enlarged = self.names, self.enlarged
        in_passing = slot is None and (self._wanted is None or self._wanted_in_passing)
        if slot is None:
            if name in names or name not in views_for(self.session.snapshot):
                return
            usual = (1, 3) if all_views()[name].is_tall else (3, 1)
            slot = (
                names.index(None)
                if None in names
                else min(
                    (s for s in usual if self.panes[s].view is not self.sender()), key=lambda s: names[s] == "curves"
                )
            )
        if name is not None and name in names:
            names[names.index(name)] = names[slot]
        names[slot] = name
        if name and slot == 1 and all_views()[name].is_long:
            names[3] = None
        self.set_views(names)
        self._wanted_in_passing = in_passing
        self.enlarge(slot if name and (enlarged == slot or all_views()[name].needs_room) else None)

    def enlarge(self, slot: int | None) -> None:
        self.enlarged, self._layout_waits = slot, self.session.focus.is_drawing
        if self._layout_waits:
            return
        shown = self._shown()
        for index, pane in enumerate(self.panes):
            if pane.view and index not in shown and not pane.isHidden():
                pane.view.release()
            pane.setVisible(index in shown)
            pane.show_enlarged(index == slot)
        self._place({index: pane.view for index, pane in shown.items() if pane.view})
        self.session.focus.set(query_is_shown=any(pane.view and pane.view.uses_query for pane in shown.values()))
        self.session.focus.set(prompt_is_shown=any(pane.view and pane.view.shows_prompt for pane in shown.values()))
        self._asking.start()

    def rebuild(self) -> None:
        """Make every view anew, as after a change of theme."""
        choices = [pane.view.choices() if pane.view else {} for pane in self.panes]
        for pane in self.panes:
            pane.hold(None)
        self._watched = None, {}
        self._arrange(self.session.snapshot)
        for pane, own in zip(self.panes, choices, strict=True):
            if pane.view:
                pane.view.restore(own, self.session.snapshot)

    def _place(self, views: dict[int, View]) -> None:
        """A pane spreads into an empty place beside it, or below it if its view is long."""
        is_on_top = 0 in views and views[0].spans_top
        spans_down = 1 in views and views[1].is_long and 3 not in views
        cells: dict[int, Cell] = {}
        for slot in views:
            is_alone = slot ^ 1 not in views and not (spans_down and slot == 2)
            cells[slot] = slot // 2, 0 if is_alone else slot % 2, 1 + (spans_down and slot == 1), 1 + is_alone
        if is_on_top:
            cells = {slot: (1, place, 1, 1) for place, slot in enumerate(sorted(views.keys() - {0}))}
            cells[0] = 0, 0, 1, max(len(cells), 1)
        elif views.keys() == {0, 1, 2} and views[0].spans_left and views[0].leads(self.session.snapshot):
            cells = {0: (0, 0, 2, 1), 1: (0, 1, 1, 1), 2: (1, 1, 1, 1)}
        if cells != self._cells:
            self._cells = cells
            for slot, cell in cells.items():
                self._grid.removeWidget(self.panes[slot])
                self._grid.addWidget(self.panes[slot], *cell)
        below = [view for slot, view in views.items() if slot > 1]
        low = 40 if 1 not in views or len(below) > 1 else 34
        low = 50 if any(view.is_main for view in below) else 30 if all(view.is_short for view in below) else low
        low, widths = (36, (38, 31, 31)[: cells[0][3]]) if is_on_top else (low, (55, 45))
        for index, height in enumerate([100 - low, low]):
            self._grid.setRowStretch(index, height * any(cell[0] == index for cell in cells.values()))
        for index, width in enumerate([*widths, 0, 0][:3]):
            self._grid.setColumnStretch(index, width)

    def _show_beside(self, name: str, choices: Choices) -> None:
        if name not in self.names:
            self.show_view(name, int(self.panes[0].view is self.sender()))
        self.enlarge(None)
        for view in (pane.view for pane in self.panes if pane.view and pane.view.name == name):
            view.restore(choices, self.session.snapshot)

    def _toggle_enlarged(self, slot: int) -> None:
        self.enlarge(None if self.enlarged == slot else slot)

    def _shown(self) -> dict[int, Pane]:
        return {slot: pane for slot, pane in enumerate(self.panes) if pane.view and self.enlarged in (None, slot)}

    def _show_frame(self) -> None:
        frame = self.session.frame
        if frame.binding != self._binding:
            self._binding = frame.binding
            if self.isVisible() and not self._hold.isActive():
                # The old picture stays up, whole, for the moment it takes to build the new one's scenes.
                self.setUpdatesEnabled(False)
                self._hold.start()
            self._refocus(frame.snapshot)
            self._forget_views_of_other_data(frame.snapshot)
            self._arrange(frame.snapshot, rebind=True)
        if self._to_restore and self.session.is_current:
            layout, self._to_restore = self._to_restore, None
            self._apply(layout, frame.snapshot)
        self._exchange()

    def _apply(self, layout: Arrangement, snapshot: Snapshot) -> None:
        self.set_views([view.name if view else None for view in layout.views] or None)
        for pane, saved in zip(self.panes, layout.views, strict=False):
            if pane.view and saved and pane.view.name == saved.name:
                pane.view.restore(saved.choices, snapshot)
        if layout.enlarged is not None and self.panes[layout.enlarged].view:
            self.enlarge(layout.enlarged)
        if isinstance(snapshot.problem, TableProblem) and (layout.query_row is not None or layout.query_values):
            self.session.focus.set(query=saved_query(snapshot.problem, layout.query_row, layout.query_values))

    def _refocus(self, snapshot: Snapshot) -> None:
        focus, problem = self.session.focus, snapshot.problem
        focus.set(trial=None, spotlight=None, plane=None, confusion_cell=None, phase=None)
        focus.set(asking=Asking(focus.asking.typed))
        subject = snapshot.experiment.data, problem.features.inputs if isinstance(problem, TableProblem) else None
        if subject != self._query_for:
            self._query_for = subject
            focus.set(query=first_query(problem) if isinstance(problem, TableProblem) else Query(), window=None)
            focus.set(asking=Asking(), position=None)

    def _forget_views_of_other_data(self, snapshot: Snapshot) -> None:
        kind = _kind_of_data(snapshot)
        if snapshot.dataset.title != self._data_title and self._wanted:
            main = all_views().get(self._wanted[0] or "")
            if self._wanted_in_passing or kind != self._data_kind or not (main and main.accepts(snapshot)):
                self._wanted = None
        if snapshot.dataset.title != self._data_title and kind != self._data_kind:
            self.enlarged = None
        self._data_title, self._data_kind = snapshot.dataset.title, kind

    def _choose(self, snapshot: Snapshot) -> Names:
        offered = views_for(snapshot)
        own = [] if snapshot.stage.obstacle else snapshot.learner.companions(snapshot.problem.task)
        own = ("table", "step", *own) if snapshot.dataset.is_worked else own
        own = [*(name for view in offered.values() if view.leads(snapshot) for name in view.companions), *own]
        spare = [name for name in dict.fromkeys([*own, *_FALLBACKS]) if name in offered]
        mains = [name for name, view in offered.items() if view.leads(snapshot)]
        mains += [name for name, view in offered.items() if view.is_main]
        low = [name for name in spare if not offered[name].is_tall]
        wanted: Names = [""] * 4
        # A study in the largest pane is about comparing models, so it outlasts a change of model.
        first = offered.get(self._wanted[0] or "") if self._wanted else None
        if self._wanted and (self._wanted_for == snapshot.learner.name or (first and not first.is_main)):
            wanted = self._wanted
        elif self._wanted and snapshot.ghosts:  # so do the pins
            wanted = [name if name == "runs" else "" for name in self._wanted]
        names = [name if name is None or name in offered else "" for name in wanted]
        for slot in (slot for slot, name in enumerate(names) if name == ""):
            beside = offered.get(names[{1: 0, 3: 1}.get(slot, slot)] or "")
            main = offered.get(names[0] or "")
            is_left_out = slot == 3 and main and main.spans_left and main.leads(snapshot)
            if is_left_out or (beside and (beside.needs_room if slot == 1 else beside.is_long)):
                names[slot] = None
                continue
            candidates = [*mains, *spare, *offered], spare, low, low
            names[slot] = next((name for name in candidates[slot] if name not in names), None)
        return names

    @right_of_way.taken()
    def _arrange(self, snapshot: Snapshot, rebind: bool = False) -> None:
        for pane, name in zip(self.panes, self._choose(snapshot), strict=True):
            changed = name != (pane.view.name if pane.view else None)
            if changed:
                pane.hold(all_views()[name] if name else None)
            if pane.view and changed:
                pane.view.wants_scene.connect(self._asking.start)
                pane.view.wants_view.connect(self.show_view)
                pane.view.wants_view_with.connect(self._show_beside)
            if changed or rebind:
                pane.bind(snapshot)
        self.enlarge(self.enlarged if self.enlarged is not None and self.panes[self.enlarged].view else None)

    def _exchange(self) -> None:
        """Draw the scenes that have come, and ask for the ones now wanted."""
        if self._layout_waits and not self.session.focus.is_drawing:
            self.enlarge(self.enlarged)
        frame, requests, waiting = self.session.frame, {}, False
        for slot, pane in self._shown().items():
            assert pane.view
            request, built = pane.view.request(frame.snapshot), frame.scenes.get(slot)
            if request is None:
                if pane.drawn is not frame.snapshot:
                    pane.drawn = frame.snapshot
                    pane.draw(frame.snapshot, None)
                continue
            requests[slot] = request
            if request not in pane.asked:
                pane.asked.append(request)
            # A scene may answer an earlier request of this view's, as during a pan, but never another view's.
            if built and built is not pane.drawn and built.scene in pane.asked:
                pane.drawn = built
                pane.draw(built.snapshot, built.result)
                pane.view.took(built.seconds)
            waiting |= pane.drawn is None
        if (frame.binding, requests) != self._watched:
            self._watched = frame.binding, requests
            self.session.trainer.watch(frame.binding, requests)
        if not waiting and self._hold.isActive():
            self._release_hold()

    def _release_hold(self) -> None:
        self._hold.stop()
        self.setUpdatesEnabled(True)


def _kind_of_data(snapshot: Snapshot) -> object:
    """Pictures, texts, text to continue, a world, a worked example, or a table with classes or numbers to predict."""
    if not isinstance(problem := snapshot.problem, TableProblem):
        return None
    if snapshot.dataset.is_worked:
        return "worked"
    if problem.paradigm == "language":
        return "language"
    return {column.kind for column in problem.table.columns} & {"image", "text"} or bool(problem.classes)
