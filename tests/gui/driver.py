"""Uses the window as a person would: by clicks and keys, on controls found by their names."""

import math

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPushButton, QSlider

from mlexplorer.data.sources import source_named
from mlexplorer.gui.shell.picker import Picker

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 120_000


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session, self.board = qtbot, window, window.session, window.board
        self.surprises = []
        self.session.noticed.connect(lambda notice: notice.details and self.surprises.append(notice.details))

    @property
    def snapshot(self):
        return self.session.snapshot

    @property
    def picker(self):
        """The chooser that is open, if any."""
        return next((each for each in self.window.findChildren(Picker) if each.isVisible()), None)

    def from_title(self, text, slot=0):
        """A view, or an action on the pane, from the list under its title."""
        self.click(self.board.panes[slot].title)
        self.click(text, self.picker)

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(self.surprises or condition()), timeout=PATIENCE_MS)
        assert not self.surprises, self.surprises[0]

    def settle(self):
        """Until everything asked for is on screen. While it plays, until the orders have been carried out."""
        for _ in range(2):
            QApplication.processEvents()
            sent = self.session.trainer.orders_sent
            self.wait_until(lambda sent=sent: self.window.is_settled or self._has_caught_up_while_playing(sent))

    def _has_caught_up_while_playing(self, sent):
        frame = self.session.frame
        caught_up = frame.playing and frame.orders_done >= sent and not self.session.jobs.running
        return (
            caught_up and self.session.is_current and self.board.updatesEnabled() and not self.window.sidebar.is_behind
        )

    def find(self, kind, name, within=None):
        found = [w for w in (within or self.window).findChildren(kind) if w.isVisible() and w.accessibleName() == name]
        assert len(found) == 1, f"{len(found)} visible {kind.__name__} named {name!r}"
        return found[0]

    def click(self, target, within=None):
        """A button, or its name."""
        QTest.mouseClick(self.find(QPushButton, target, within) if isinstance(target, str) else target, LEFT)
        self.settle()

    def choose(self, name, text, within=None):
        combo = self.find(QComboBox, name, within) if isinstance(name, str) else name
        combo.showPopup()
        if self.picker:
            self.click(text, self.picker)
            return
        index = combo.findText(text)
        assert index >= 0, f"{text!r} is not among {[combo.itemText(i) for i in range(combo.count())]}"
        combo.view().setCurrentIndex(combo.model().index(index, 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.settle()

    def type(self, name, text, within=None):
        field = self.find(QLineEdit, name, within) if isinstance(name, str) else name
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, str(text))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def slide(self, name, share, within=None):
        slider = self.find(QSlider, name, within)
        QTest.mouseClick(slider, LEFT, pos=QPoint(round(7 + share * (slider.width() - 14)), slider.height() // 2))
        self.settle()

    def press(self, keys, times=1):
        self.window.activateWindow()
        self.wait_until(self.window.isActiveWindow)
        for _ in range(times):
            QTest.keySequence(self.window, QKeySequence(keys))
        self.settle()

    def command(self, name):
        """A menu entry."""
        self.window.commands[name].trigger()
        self.settle()

    def open(self, data, model=None):
        """A built-in name or a path, and then a model by its title."""
        self.session.load(source_named(str(data)), "Loading")
        self.settle()
        if model:
            self.choose("Model", model)

    def play_to_end(self):
        self.window.transport.set_speed(math.inf)
        self.window.transport.play.click()
        sent = self.session.trainer.orders_sent
        self.wait_until(lambda: self.session.frame.orders_done >= sent and not self.session.frame.playing)
        self.settle()

    def close(self):
        """Without saving, however many things may be unsaved."""
        for _ in range(3):
            if not self.window.close():
                while box := QApplication.activeModalWidget():
                    next(b for b in box.buttons() if box.buttonRole(b) == box.ButtonRole.DestructiveRole).click()

    def view(self, name):
        """Opens it if need be."""
        self.board.show_view(name)
        self.settle()
        return self.board.panes[self.board.names.index(name)].view

    def mouse(self, widget, kind, at, buttons=LEFT):
        button, at = Qt.MouseButton.NoButton if kind == QEvent.Type.MouseMove else LEFT, QPointF(at)
        event = QMouseEvent(kind, at, widget.mapToGlobal(at), button, buttons, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(widget, event)

    def drag(self, widget, *points, to_widget=lambda point: point):
        """Press at the first point, move through the rest and let go. With one point, a click."""
        self.mouse(widget, QEvent.Type.MouseButtonPress, to_widget(points[0]))
        for point in points[1:]:
            self.qtbot.wait(20)
            self.mouse(widget, QEvent.Type.MouseMove, to_widget(point))
        self.mouse(widget, QEvent.Type.MouseButtonRelease, to_widget(points[-1]), Qt.MouseButton.NoButton)
        self.settle()

    def drag_on(self, plot, *places):
        """The same, in a plot's own units. Its size may change on the way, as when its key grows."""
        self.drag(plot.viewport(), *places, to_widget=lambda place: plot.widget_point(*place))

    def hover(self, widget, point):
        self.mouse(widget, QEvent.Type.MouseMove, point, Qt.MouseButton.NoButton)
        self.settle()
