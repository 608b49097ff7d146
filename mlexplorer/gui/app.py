"""Starts the application, with the settings of the process that a fluid window needs."""

import ctypes
import gc
import itertools
import signal
import sys
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QDeadlineTimer, QEvent, QEventLoop, QSize, QThread, QTimer
from PySide6.QtGui import QFileOpenEvent, QFont, QFontDatabase, QIcon
from PySide6.QtWidgets import QApplication

from mlexplorer.core import blas
from mlexplorer.core.resources import RESOURCES
from mlexplorer.data.sources import Builtin, DataFile, Source
from mlexplorer.engine.setups import experiment_on
from mlexplorer.gui.runtime.overrides import guard_package
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.window import MainWindow
from mlexplorer.gui.tools.appearance import preferred_theme
from mlexplorer.gui.widgets.theme import use_theme

if TYPE_CHECKING:
    from mlexplorer.workspace.project import Project

_USUAL_SIZE = QSize(1600, 900)
_LARGE_IMPORT = 50
_LONGEST_WAIT_FOR_SCREEN_MS = 200
_COLLECT_MS, _FULL_COLLECTION_EVERY = 250, 40


class Application(QApplication):
    """macOS names a double-clicked file in an event, which may come before there is a window to open it."""

    def __init__(self) -> None:
        super().__init__(sys.argv)  # so that Qt sends no such event for a file that is named there
        self._waiting: list[Source] = []
        self._open: Callable[[Source], None] = self._waiting.append

    def open_files_in(self, window: MainWindow) -> None:
        self._open = window.open_source
        if self._waiting:
            self._open(self._waiting.pop())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._open(DataFile(path=event.file()))
            return True
        return super().event(event)


def application() -> QApplication:
    guard_package("mlexplorer.gui")
    existing = QApplication.instance()
    app = existing if isinstance(existing, QApplication) else Application()
    app.setApplicationName("mlexplorer")
    app.setOrganizationName("mlexplorer")
    app.setDesktopFileName("mlexplorer")
    if sys.platform == "win32" and not getattr(sys, "frozen", False):  # or the taskbar shows Python's icon
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("mlexplorer")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "mlexplorer.svg")))
    app.setStyle("Fusion")
    if QFontDatabase.hasFamily("Inter"):
        app.setFont(QFont("Inter", app.font().pointSize()))
    return app


def first_window() -> MainWindow:
    window = _frame_of_first_window()
    window.begin()
    return window


def _frame_of_first_window() -> MainWindow:
    source = Builtin(name="wingspan")
    dataset = source.load()
    return MainWindow(Session(experiment_on(source, dataset), dataset))


def share_the_process(app: QApplication) -> None:
    """Between the window and the training thread."""
    sys.setswitchinterval(5e-5)  # at the usual 5 ms, a thread of tiny NumPy steps starves the window
    blas.use_one_thread()  # a second BLAS thread would take the window's core
    # A collection that lands on another thread and frees Qt objects there crashes, so only this one collects.
    gc.disable()
    gc.freeze()
    timer, ticks, modules = QTimer(app, interval=_COLLECT_MS), itertools.count(1), len(sys.modules)

    def collect() -> None:
        nonlocal modules
        gc.collect(1 if next(ticks) % _FULL_COLLECTION_EVERY else 2)
        if len(sys.modules) > modules + _LARGE_IMPORT:  # such as SciPy, which would slow every full collection
            modules = len(sys.modules)
            gc.freeze()

    timer.timeout.connect(collect)
    timer.start()


def reporting_to(session: Session) -> Callable[[type[BaseException], BaseException, TracebackType | None], None]:
    """An `excepthook`: whatever a slot or an event handler raises is shown in the banner, bad input included."""

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        QTimer.singleShot(0, session, lambda: session.report(error))  # it may come from the middle of a paint

    return report


def _put_on_screen(window: MainWindow) -> None:
    room = window.screen().availableSize() * 0.95  # its frame takes some
    window.resize(_USUAL_SIZE.boundedTo(room))
    if window.size() == _USUAL_SIZE:
        window.show()
    else:
        window.showMaximized()
    patience = QDeadlineTimer(_LONGEST_WAIT_FOR_SCREEN_MS)
    while not (window.windowHandle().isExposed() or patience.hasExpired()):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        QThread.msleep(1)


def run(source: Source | None, lesson: str | None = None, handed_over: "Project | None" = None) -> int:
    app = application()
    use_theme(preferred_theme())
    gc.disable()
    window = _frame_of_first_window()
    _put_on_screen(window)
    window.begin()
    share_the_process(app)
    if source:
        window.open_source(source)
    if lesson:
        from mlexplorer.gui.tools.lessons import Lessons

        window.tool(Lessons).start(lesson)
    if handed_over:
        from mlexplorer.gui.tools.projects import Projects

        window.tool(Projects).take(handed_over)
    if isinstance(app, Application):
        app.open_files_in(window)
    sys.excepthook = reporting_to(window.session)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    # Nobody is there to answer a question, so the work is left for the next start to offer back.
    for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        signal.signal(number, lambda number, _: app.exit(128 + number))
    app.aboutToQuit.connect(window.session.stop)  # on logging out, the process may end before `exec` returns
    try:
        return app.exec()
    finally:
        window.session.stop()
