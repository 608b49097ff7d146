"""A holder for plots that follows the shape of its pane."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from mlexplorer.gui.widgets.basic import row


class PlotRow(QWidget):
    """Plots side by side, or one above the other where that suits its shape better."""

    def __init__(self, *plots: QWidget) -> None:
        super().__init__()
        self.box = row(spacing=14)
        for plot in plots:
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.box.addWidget(plot, 1)
        self.setLayout(self.box)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() > 1.25 * self.height()
        self.box.setDirection(QBoxLayout.Direction.LeftToRight if wide else QBoxLayout.Direction.TopToBottom)
