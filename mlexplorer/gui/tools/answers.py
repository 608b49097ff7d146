"""View menu: hiding the best fit, the minimum and the next values, for a class to work them out first."""

from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.widgets.basic import button


class Answers(Tool):
    """What is revealed stays so until the run takes another step."""

    rank = 14

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._is_withheld = False
        self._revealed_for: object = None
        self._action = window.add_command("hide-answers", "View", "&Hide the answers", self._hide_again, "Ctrl+Shift+H")
        self._action.setCheckable(True)
        self.reveal = button("Reveal", self._reveal, "Show the best fit, the minimum and the next values.")
        window.transport.add_beside_status(self.reveal)
        self.session.framed.connect(self._follow)
        self.session.focus.changed.connect(self._follow)
        self._follow()

    def withhold(self, is_withheld: bool) -> None:
        """For a lesson's challenge or question, which Reveal does not override."""
        self._is_withheld = is_withheld
        self._follow()

    @property
    def _moment(self) -> object:
        return self.session.frame.binding, self.session.snapshot.step, self.session.focus.link

    def _hide_again(self) -> None:
        self._revealed_for = None
        self._follow()

    def _reveal(self) -> None:
        self._revealed_for = self._moment
        self._follow()

    def _follow(self) -> None:
        hides = self._is_withheld or (self._action.isChecked() and self._revealed_for != self._moment)
        self.reveal.setVisible(self._action.isChecked() and not self._is_withheld)
        self.reveal.setEnabled(hides)
        self.session.focus.set(hides_answers=hides)
