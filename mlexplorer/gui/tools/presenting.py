"""Present mode: the whole screen, large type, and the controls tucked away."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QBoxLayout, QWidget

from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.appearance import Appearance
from mlexplorer.gui.widgets.basic import button, row, toggle
from mlexplorer.gui.widgets.keys import native_keys

_NARROWEST_TOOLBAR = 640
"""Below what its buttons would like, so that large type never pushes the window past the edge of the screen."""


class Presenting(Tool):
    rank = 90

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.is_on = False
        self._state_before, self._place_before = window.windowState(), window.normalGeometry()

        window.menus["View"].addSeparator()
        window.add_command("present", "View", "&Present", lambda: self.present(not self.is_on), "F5", "Shift+F5")
        self._while_on = (
            window.add_command("controls", "View", "Show or hide the &controls", self._toggle_controls, "F9"),
            window.add_command("stop-presenting", "View", "Stop presentin&g", partial(self.present, False), "Esc"),
        )

        window.add_button("Present", partial(self.present, True), "Fill the screen, in large type (F5).")
        self._controls = toggle("Controls", self._tuck, "Show or hide the settings and the menus (F9).", role="")
        self._leave = button("Leave", partial(self.present, False), "Stop presenting (Escape).")
        # The other tools' buttons move into one widget. It can be hidden whatever they show and hide inside it.
        self._extras = QWidget()
        toolbar = window.transport.layout()
        assert isinstance(toolbar, QBoxLayout)
        toolbar.removeItem(window.transport.extras)
        window.transport.extras.setParent(None)
        self._extras.setLayout(window.transport.extras)
        toolbar.addWidget(self._extras)
        toolbar.addLayout(row(self._controls, self._leave, spacing=8))
        window.transport.setMinimumWidth(_NARROWEST_TOOLBAR)
        window.installEventFilter(self)
        self._tuck()

    def present(self, on: bool) -> None:
        if on == self.is_on:
            return
        window, self.is_on = self.window, on
        self._controls.setChecked(False)
        if on:
            self._state_before = window.windowState() & ~Qt.WindowState.WindowFullScreen
            self._place_before = window.normalGeometry()
            self._tuck()  # first, or the larger type would widen the window that is to be restored
            window.showFullScreen()
        window.tool(Appearance).set_presenting(on)
        if on:
            window.flash(native_keys("Page Down and Page Up step. Ctrl + and Ctrl − size the text. Escape leaves."))
        else:
            self._tuck()
            window.setWindowState(self._state_before)
            if not window.isMaximized():
                window.setGeometry(self._place_before)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange and self.is_on and not self.window.isFullScreen():
            self.present(False)  # the desktop has its own ways out of full screen
        return False

    def _toggle_controls(self) -> None:
        self._controls.toggle()
        self._tuck()

    def _tuck(self) -> None:
        window, transport = self.window, self.window.transport
        seldom_used = transport.reset, transport.new_seed, transport.speed, transport.speed_name
        for widget in window.menuBar(), window.sidebar, *seldom_used:
            widget.setVisible(not self.is_on or self._controls.isChecked())
        self._extras.setVisible(not self.is_on)  # large type leaves them no room, and the menus have them too
        for control in self._controls, self._leave:
            control.setVisible(self.is_on)
        for action in self._while_on:
            action.setEnabled(self.is_on)
