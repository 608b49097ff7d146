"""The pinned runs, and a table of what differs between them."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from mlexplorer.core.worksheet import Worksheet
from mlexplorer.engine.race import Race
from mlexplorer.engine.snapshot import Ghost, Snapshot
from mlexplorer.gui.forms.flow import FlowLayout
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import SCORES
from mlexplorer.gui.widgets.basic import button, clipped, empty, let_go_on_return, row, toggle
from mlexplorer.gui.widgets.sheet import SheetView
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.scores.standings import standings


class RunsView(SheetView):
    name, title, rank, group = "runs", "Pinned runs", 60, SCORES
    summary = "The runs that you kept, and what differs between them."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.in_step = toggle(
            "Play in step", self._set_racing, "Start every pinned run from step 0, to play beside this one."
        )
        self.clear = button(
            "Clear", self._clear, "Remove the pins in sight or, if there are none, those set aside.", "quiet"
        )
        self.tools.addWidget(self.in_step)
        self.tools.addWidget(self.clear)
        self._tags, holder = FlowLayout(), QWidget()
        holder.setLayout(self._tags)
        self.body.insertWidget(0, holder)
        self.body.setStretch(1, 1)
        self._listed: list[tuple[int, str]] = []

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return True

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(standings, period=READABLE)

    def draw(self, snapshot: Snapshot, scene: Worksheet) -> None:
        super().draw(snapshot, scene)
        self.in_step.setChecked(any(ghost.racing for ghost in snapshot.ghosts))
        self.in_step.setVisible(bool(snapshot.ghosts))
        self.clear.setVisible(bool(snapshot.ghosts or snapshot.set_aside))
        listed = [(ghost.key, ghost.name) for ghost in snapshot.ghosts]
        if listed != self._listed:
            self._listed = listed
            empty(self._tags)
            for ghost in snapshot.ghosts:
                self._tags.addWidget(self._tag(ghost))

    def _tag(self, ghost: Ghost) -> QWidget:
        name = button(
            clipped(ghost.name, 28), partial(self._open, ghost.key), "Open this run, where it stands.", "quiet"
        )
        name.setAccessibleName(f"Open {ghost.name}")
        name.setStyleSheet(f"color: {theme().pin_color(ghost.color)}; border-color: {theme().border};")
        field = QLineEdit(ghost.name, maxLength=60)
        field.setAccessibleName("Name of a pinned run")
        field.setStyleSheet(f"padding: 1px 3px; font-size: {theme().px(13)}px;")
        field.setFixedWidth(theme().px(170))
        field.editingFinished.connect(partial(self._rename, ghost, field, name))
        let_go_on_return(field)
        rename = button("✎", partial(_type_in_place_of, name, field), "Rename this pin.", "quiet")
        rename.setAccessibleName(f"Rename {ghost.name}")
        remove = button("×", lambda: self.session.ask(lambda race: race.unpin(ghost.key)), "Remove this pin.", "quiet")
        remove.setAccessibleName(f"Remove {ghost.name}")
        tag = QWidget()
        tag.setLayout(row(name, field, rename, remove, spacing=0))
        field.hide()
        return tag

    def _open(self, key: int) -> None:
        for pinned in (ghost.snapshot for ghost in self.session.snapshot.ghosts if ghost.key == key):
            self.session.pause()
            self.session.apply(
                pinned.experiment, "opening of a pin", pinned.dataset, afresh=True, step=pinned.step, is_same_data=True
            )

    def _rename(self, ghost: Ghost, field: QLineEdit, shown: QWidget) -> None:
        name = field.text()
        field.hide()
        shown.show()
        if name != ghost.name:
            self.session.ask(lambda race: race.rename(ghost.key, name))

    def _set_racing(self) -> None:
        racing = self.in_step.isChecked()
        self.session.ask(lambda race: race.set_racing(racing))

    def _clear(self) -> None:
        self.session.ask(Race.clear)


def _type_in_place_of(name: QWidget, field: QLineEdit) -> None:
    name.hide()
    field.show()
    field.setFocus()
    field.selectAll()
