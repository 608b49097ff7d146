"""The user as the agent, and the demonstrations that this leaves."""

from mlexplorer.core.wording import counted
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.world_problem import WorldProblem
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.worlds.controller import WorldController
from mlexplorer.gui.views.worlds.dashboard import Dashboard
from mlexplorer.gui.widgets.basic import ElidedLabel, button, row, toggle
from mlexplorer.gui.widgets.sheet import SheetView
from mlexplorer.scenes.explanations.sheets import drive_sheet
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.workspace.arrangement import Choices


class DriveView(SheetView):
    name, title, rank = "drive", "Drive", 34
    summary = "Be the agent yourself, and leave demonstrations."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        controller = self.controller = WorldController.of(session)
        self.dashboard, self.count = Dashboard(controller), ElidedLabel(muted=True)
        self.take_back = button("Take back", controller.take_back, "Undo your last move (Backspace).", "quiet")
        self.restart = button("New drive", controller.restart, "Go back to the start, and record nothing.", "quiet")
        self.keep = button(
            "Keep", controller.keep, "Record this drive as a demonstration now, as far as it has got.", "quiet"
        )
        self.records = toggle("Record", self._use_options, "Keep each drive that reaches an end as a demonstration.")
        self.shows = toggle("Show", self._use_options, "Draw the demonstrated moves in the world.")
        self.clear = button("Clear", controller.clear_demonstrations, "Forget all the demonstrations.", "quiet")
        for widget in self.take_back, self.restart, self.keep:
            self.tools.addWidget(widget)
        self.body.insertWidget(0, self.dashboard)
        self.body.addLayout(row(self.count, self.records, self.shows, self.clear, spacing=2))
        controller.changed.connect(self._follow)
        self._follow()

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.problem, WorldProblem)

    def bind(self, snapshot: Snapshot) -> None:
        self._follow()

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(drive_sheet, (self.controller.drive,), READABLE)

    def choices(self) -> Choices:
        return {"record": self.controller.records, "show": self.controller.shows_demonstrations}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.controller.set_options(choices.get("record") is not False, choices.get("show") is not False)

    def _use_options(self) -> None:
        self.controller.set_options(self.records.isChecked(), self.shows.isChecked())

    def _follow(self) -> None:
        controller = self.controller
        shown, has_moved = (
            controller.world.demonstrations if controller.world else (),
            bool(controller.drive and controller.drive.moves),
        )
        moves = f", {counted(sum(map(len, shown)), 'move')}" if shown else ""
        self.count.setText(f"{counted(len(shown), 'demonstration')}{moves}")
        self.restart.setVisible(has_moved)
        for widget in self.take_back, self.keep:
            widget.setVisible(has_moved and not controller.is_kept)
        for widget in self.shows, self.clear:
            widget.setVisible(bool(shown))
        self.records.setChecked(controller.records)
        self.shows.setChecked(controller.shows_demonstrations)
        self.wants_scene.emit()
