"""Pinning runs, and racing them."""

from mlexplorer.engine.race import Race, rivals_of
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.scenes.scores.standings import set_aside_in_words


class Pins(Tool):
    rank = 40

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.menus["Run"].addSeparator()
        window.add_command("pin", "Run", "P&in this run", self._pin, "Ctrl+P")
        self._race_action = window.add_command("race", "Run", "R&ace", self._race)
        # Race comes and goes, so it stands first, where that moves no other button.
        self.race_button = window.add_button(
            "Race", self._race, "Play the optimizers side by side from the same start, to see which arrives first."
        )
        self.pin_button = window.add_button(
            "Pin run",
            self._pin,
            "Keep this run in sight as a ghost, beside the next. Analyze ▸ Compare models scores pins on folds.",
        )
        self._in_sight: set[int] = set()
        self.session.framed.connect(self._follow)
        self.session.changed.connect(self._end_if_undone)

    def _follow(self) -> None:
        snapshot = self.session.snapshot
        can_race = snapshot.learner.race is not None and not snapshot.stage.obstacle
        if can_race != self._race_action.isEnabled():
            self._race_action.setEnabled(can_race)
            self.race_button.setVisible(can_race)
        were_in_sight, self._in_sight = self._in_sight, {ghost.key for ghost in snapshot.ghosts}
        if any(key in were_in_sight for key, _ in snapshot.set_aside):
            said = f"Scores on different columns cannot be compared. {set_aside_in_words(snapshot)}"
            self.session.noticed.emit(Notice(said, (("Undo", self.session.undo),), is_trouble=False))

    def _end_if_undone(self) -> None:
        if self.session.history.redo_label == "race":
            self.session.ask(Race.end_race)

    def _pin(self) -> None:
        self.session.ask(Race.pin, lambda _: self.window.board.show_view("runs"))

    def _race(self) -> None:
        if self.session.is_current:
            own, rivals = rivals_of(self.session.snapshot)
            self.session.apply(own, "race", afresh=True, step=0)
            self.session.ask(lambda race: race.start_race(rivals), lambda _: self.window.board.show_view("runs"))
            self.session.resume()
