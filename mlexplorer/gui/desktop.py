"""Makes the program known to the desktop, for this user alone: its menu entry, and the files that it opens."""

import ctypes
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from PySide6.QtCore import QFile, QSettings, QStandardPaths

from mlexplorer.core.errors import InputError
from mlexplorer.core.resources import RESOURCES
from mlexplorer.workspace import suffixes

FILE_KINDS = {suffixes.PROJECT: "mlexplorer project", suffixes.LESSON: "mlexplorer lesson"}
_WINDOW = "mlexplorer-window"
_ASSOCIATIONS_CHANGED = 0x0800_0000


def add() -> str:
    _of_this_system().add(program())
    return "mlexplorer is listed with your programs, and a double click opens its projects and lessons."


def remove() -> str:
    _of_this_system().remove()
    return "mlexplorer is no longer listed with your programs."


def program() -> Path:
    """The one that opens no console."""
    if getattr(sys, "frozen", False):
        return Path(sys.executable).with_stem(_WINDOW) if sys.platform == "win32" else Path(sys.executable)
    for installed in metadata.distributions(name="mlexplorer"):
        for file in installed.files or ():
            if file.stem == _WINDOW:
                return Path(str(file.locate())).resolve()
    raise InputError(f"The program {_WINDOW} is missing. Install mlexplorer again, with pip or scripts/start.py.")


def _of_this_system() -> "Windows | Linux":
    if sys.platform == "darwin":
        raise InputError("On a Mac, move mlexplorer.app to Applications instead; docs/install.md says how to get it.")
    return Windows(user_classes()) if sys.platform == "win32" else Linux()


def user_classes() -> QSettings:
    return QSettings(r"HKEY_CURRENT_USER\Software\Classes", QSettings.Format.NativeFormat)


class Windows:
    def __init__(self, classes: QSettings) -> None:
        self._classes = classes
        menu = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation)
        self._shortcut = Path(menu, "mlexplorer.lnk")

    def add(self, program: Path) -> None:
        self._shortcut.parent.mkdir(parents=True, exist_ok=True)
        self._shortcut.unlink(missing_ok=True)
        if not QFile.link(str(program), str(self._shortcut)):
            raise InputError(f"The shortcut '{self._shortcut}' could not be made.")
        for suffix, title in FILE_KINDS.items():
            kind = f"mlexplorer{suffix}"
            self._classes.setValue(f"{suffix}/Default", kind)
            self._classes.setValue(f"{kind}/Default", title)
            self._classes.setValue(f"{kind}/DefaultIcon/Default", str(RESOURCES / "icons" / "mlexplorer.ico"))
            self._classes.setValue(f"{kind}/shell/open/command/Default", f'"{program}" "%1"')
        self._announce()

    def remove(self) -> None:
        self._shortcut.unlink(missing_ok=True)
        for suffix in FILE_KINDS:
            if self._classes.value(f"{suffix}/Default") == f"mlexplorer{suffix}":  # unless another program has taken it
                self._classes.remove(suffix)
            self._classes.remove(f"mlexplorer{suffix}")
        self._announce()

    def _announce(self) -> None:
        self._classes.sync()
        if self._classes.status() != QSettings.Status.NoError:
            raise InputError("Windows does not let you change which program opens a file.")
        if sys.platform == "win32":
            ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)


class Linux:
    def __init__(self) -> None:
        self._data = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
        self._entry = self._data / "applications/mlexplorer.desktop"
        self._types = self._data / "mime/packages/mlexplorer.xml"
        self._icon = self._data / "icons/hicolor/scalable/apps/mlexplorer.svg"

    def add(self, program: Path) -> None:
        types = {suffix: f"application/x-{title.replace(' ', '-')}" for suffix, title in FILE_KINDS.items()}
        entry = {
            "Type": "Application",
            "Name": "mlexplorer",
            "Comment": "Step, rewind and touch learning algorithms",
            "Exec": f"{_quoted(program)} %f",
            "Icon": "mlexplorer",
            "Categories": "Education;ArtificialIntelligence;",
            "MimeType": "".join(f"{name};" for name in types.values()),
            "StartupWMClass": "mlexplorer",
        }
        declared = "".join(
            f'<mime-type type="{name}"><comment>{FILE_KINDS[suffix]}</comment>'
            f'<icon name="mlexplorer"/><glob pattern="*{suffix}"/></mime-type>\n'
            for suffix, name in types.items()
        )
        for path, text in {
            self._entry: "[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in entry.items()),
            self._types: '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">\n{declared}</mime-info>\n',
            self._icon: (RESOURCES / "icons" / "mlexplorer.svg").read_text("utf-8"),
        }.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        self._announce()

    def remove(self) -> None:
        for path in self._entry, self._types, self._icon:
            path.unlink(missing_ok=True)
        self._announce()

    def _announce(self) -> None:
        for tool, folder in ("update-mime-database", "mime"), ("update-desktop-database", "applications"):
            if shutil.which(tool):
                subprocess.run([tool, self._data / folder], capture_output=True)


def _quoted(program: Path) -> str:
    """An Exec line is unescaped twice: as a value, and then as a command."""
    return '"{}"'.format(re.sub(r'["`$\\]', r"\\\g<0>", str(program)).replace("\\", "\\\\").replace("%", "%%"))
