"""File menu: its last entry."""

from mlexplorer.gui.shell.window import MainWindow, Tool


class Quitting(Tool):
    rank = 1_000

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.menus["File"].addSeparator()
        window.add_command("quit", "File", "&Quit", window.close, "Ctrl+Q")

    def may_close(self) -> bool:
        """Not while a file is being written. If that fails or is cancelled, the window stays."""
        job = next((job for job in self.session.jobs.running if job.writes and not job.cancelled), None)
        if job:
            job.afterwards = self.window.close
            self.window.flash("mlexplorer will close as soon as the file is written.")
        return job is None
