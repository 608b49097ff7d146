"""What stands in for a picture that needs the pretrained weights, while they are not at hand."""

from PySide6.QtWidgets import QWidget

from mlexplorer.core.errors import NoWeightsError
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import button, column, row


def weights_button(session: Session) -> QWidget:
    """Hidden at first. It only brings up the question."""
    tip = "The project holds its pictures' features. Looking inside the network, or at any other picture, takes more."
    ask = button("This needs ResNet-18's weights…", lambda: session.report(NoWeightsError()), tip)
    holder = QWidget()
    holder.setLayout(column(None, row(None, ask, None), None))
    holder.hide()
    return holder
