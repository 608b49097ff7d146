"""Shows the code that a project or a lesson has brought along, and asks whether it may run."""

from PySide6.QtWidgets import QWidget

from mlexplorer.gui.code.text import CodeText
from mlexplorer.gui.shell.dialogs import Dialog, Then, size_within
from mlexplorer.gui.widgets.basic import button, column, label, row


class Consent(Dialog):
    def __init__(self, parent: QWidget, file: str, source: str, run: Then) -> None:
        super().__init__(parent, "Run this code?")
        self.text = CodeText("The code")
        self.text.setPlainText(visible(source))
        words = (
            f"This holds a learner that somebody wrote, {file}. Like any program, it could read or change your files, "
            "so run it only if you trust it. Without it you still see the data and the saved curves."
        )

        def accepted() -> None:
            self.close()
            run()

        decline = button("Don't run it", self.close, "Look at the data and the curves alone.", "primary")
        decline.setDefault(True)
        answers = row(None, button("Run it", accepted, "Until mlexplorer is closed."), decline)
        self.setLayout(layout := column(label(words, wrap=True), self.text, answers, spacing=10))
        layout.setContentsMargins(14, 14, 14, 12)
        self.resize(size_within(parent.size() * 0.9, 760, 620))


def visible(source: str) -> str:
    """Control characters could hide a line from the reader, or turn it round."""
    return "".join(each if each.isprintable() or each in "\n\t" else ascii(each)[1:-1] for each in source)
