"""The pinned runs, and a table of what differs between them."""

from functools import partial

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QLineEdit, QWidget

from mlexplorer.core.worksheet import Worksheet
from mlexplorer.engine.race import Race
from mlexplorer.engine.snapshot import Ghost, Snapshot
from mlexplorer.gui.forms.flow import FlowLayout
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import button, empty, let_go_on_return, row, toggle, tooltip
from mlexplorer.gui.widgets.sheet import SheetView
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.scores.standings import standings


class RunsView(SheetView):
    name, title, rank = "runs", "Pinned runs", 60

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
        self.name_fields: dict[int, QLineEdit] = {}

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
            self._listed, self.name_fields = listed, {}
            empty(self._tags)
            for ghost in snapshot.ghosts:
                self._tags.addWidget(self._tag(ghost))

    def _tag(self, ghost: Ghost) -> QWidget:
        field = self.name_fields[ghost.key] = QLineEdit(ghost.name, maxLength=60)
        field.setAccessibleName("Name of a pinned run")
        field.setToolTip(tooltip("Type to rename it."))
        field.setStyleSheet(
            f"color: {theme().pin_color(ghost.color)}; padding: 1px 3px; font-size: {theme().px(12)}px;"
        )
        field.setFixedWidth(min(QFontMetrics(theme().font(12)).horizontalAdvance(ghost.name) + 16, theme().px(170)))
        field.setCursorPosition(0)
        field.editingFinished.connect(partial(self._rename, ghost, field))
        let_go_on_return(field)
        remove = button("×", lambda: self.session.ask(lambda race: race.unpin(ghost.key)), "Remove this pin.", "quiet")
        remove.setAccessibleName(f"Remove {ghost.name}")
        tag = QWidget()
        tag.setLayout(row(field, remove, spacing=0))
        return tag

    def _rename(self, ghost: Ghost, field: QLineEdit) -> None:
        name = field.text()
        if name != ghost.name:
            self.session.ask(lambda race: race.rename(ghost.key, name))

    def _set_racing(self) -> None:
        racing = self.in_step.isChecked()
        self.session.ask(lambda race: race.set_racing(racing))

    def _clear(self) -> None:
        self.session.ask(Race.clear)
