"""Run menu: the player's keys."""

from mlexplorer.gui.shell.window import MainWindow, Tool


class Player(Tool):
    rank = 30

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        session = self.session
        window.add_command("play", "Run", "&Play or pause", session.toggle, "Space").setAutoRepeat(False)
        window.add_command("step", "Run", "&Step", session.step_forward, "Right")
        window.add_command("back", "Run", "Step &back", session.step_back, "Left")
        window.add_command("rewind", "Run", "Re&wind to the start", lambda: session.seek(0), "Home")
        window.add_command(
            "latest", "Run", "Go to the &latest step", lambda: session.seek(session.snapshot.horizon), "End"
        )
        window.add_command("finish", "Run", "&Train to the end", self._finish, "Ctrl+End")
        window.menus["Run"].addSeparator()
        window.add_command("reset", "Run", "&Reset", session.reset, "Ctrl+R")
        window.add_command("new-seed", "Run", "&New seed", window.transport.draw_new_seed, "Ctrl+Shift+R")

    def _finish(self) -> None:
        if self.session.may_train():
            self.session.train_to_the_end()
