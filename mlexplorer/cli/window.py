"""`mlexplorer [DATA | PROJECT]`: open the window, or say why it cannot open."""

import ctypes
import os
import sys
from pathlib import Path

from mlexplorer.cli.system_libraries import missing_packages
from mlexplorer.core import blas
from mlexplorer.core.errors import InputError
from mlexplorer.gui.runtime.qt_loading import load_qt


def open_window(data: str | None, handed_over: str | None = None) -> int:
    blas.use_one_thread()  # before NumPy loads
    from mlexplorer.data.sources import source_named

    lesson = data if data and _is_a_lesson(data) else None
    source = None if data is None or lesson else source_named(data)
    if sys.platform == "linux":
        _check_linux_desktop()
    try:
        load_qt()
        from mlexplorer.gui.app import run
    except ImportError as error:
        raise InputError(f"Qt could not be loaded ({error}). Run 'python3 scripts/start.py' to set it up.") from None
    if handed_over is None:
        return run(source, lesson)
    from mlexplorer.workspace import project, suffixes

    opened = project.load(path := Path(handed_over, suffixes.HANDED_OVER))
    path.unlink()
    return run(None, handed_over=opened)


def _is_a_lesson(name: str) -> bool:
    if Path(name).suffix:  # which spares a file the time that loading the lessons' code takes
        return False
    from mlexplorer.workspace.lessons.file import is_bundled

    return is_bundled(name)


def _check_linux_desktop() -> None:
    """Qt aborts the whole process when it cannot reach a display, so find out beforehand."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(
            "There is no display to open the window on. Run this on a desktop, or connect with 'ssh -X'. "
            "The commands in 'mlexplorer --help' work without one."
        )
    on_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if missing := missing_packages(x11=on_x11):
        raise InputError(
            f"Qt needs system libraries that are missing. On Debian or Ubuntu: sudo apt-get install {' '.join(missing)}"
        )
    if on_x11 and not _x_server_answers():
        raise InputError(
            f"The display '{os.environ.get('DISPLAY', '')}' does not answer. Check DISPLAY, or connect with 'ssh -X'."
        )


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed
