# For PyInstaller. build.py runs it.
import runpy
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import mlexplorer
from mlexplorer.gui.desktop import FILE_KINDS

HERE, PACKAGE = Path(SPECPATH), Path(mlexplorer.__file__).parent
ICON = str(PACKAGE / "resources/icons/mlexplorer.ico") if sys.platform != "linux" else None
LEFT_OUT = {
    *("antigravity", "this", "ensurepip", "idlelib", "lib2to3", "tkinter", "_tkinter", "turtle", "turtledemo", "venv"),
    *("curses", "_curses", "_curses_panel", "dbm", "_dbm", "_gdbm", "readline", "nis"),  # some are under the GPL
    *("distutils", "hf_xet", "pip", "setuptools", "PySide6.QtNetwork"),
}


def modules_of(package):
    return collect_submodules(package, lambda name: not {"tests", "conftest", "f2py", "_pyinstaller"} & {*name.split(".")})


found = Analysis(
    [str(HERE / "launcher.py")],
    # A learner of one's own may import any of these.
    hiddenimports=[
        *(name for package in ("mlexplorer", "numpy", "scipy", "chardet") for name in modules_of(package)),
        *(name for name in sys.stdlib_module_names - LEFT_OUT if not name.startswith("_")),
        "ziafont.fonts",
        "ziamath.fonts",
    ],
    excludes=sorted(LEFT_OUT),
    datas=[
        (str(PACKAGE), "mlexplorer"),
        *(file for name in ("chardet", "latex2mathml", "ziafont", "ziamath") for file in collect_data_files(name)),
        *(file for name in ("mlexplorer", "numpy") for file in copy_metadata(name)),
    ],
    module_collection_mode={"mlexplorer": "py"},  # the Code view and exported scripts read the source
)
found.binaries = [each for each in found.binaries if "opengl32sw" not in each[0]]
found.datas = [each for each in found.datas if "translations" not in Path(each[0]).parts]

notices = Path(workpath, "NOTICES.txt")
sources = [source for _, source, _ in (*found.pure, *found.binaries, *found.datas)]
notices.write_text(runpy.run_path(str(HERE / "notices.py"))["notices"](sources), "utf-8")
found.datas.append((notices.name, str(notices), "DATA"))

archive = PYZ(found.pure)


def program(name, **options):
    return EXE(archive, found.scripts, exclude_binaries=True, name=name, icon=ICON, **options)


if sys.platform == "win32":  # where a program either has a console or has none
    programs = program("mlexplorer", hide_console="hide-early"), program("mlexplorer-window", console=False)
else:
    programs = [program("mlexplorer", console=sys.platform != "darwin")]
folder = COLLECT(*programs, found.binaries, found.datas, name="mlexplorer")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="mlexplorer.app",
        icon=ICON,
        bundle_identifier="mlexplorer.app",
        version=version("mlexplorer"),
        info_plist={
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": title, "CFBundleTypeRole": "Editor", "CFBundleTypeExtensions": [suffix[1:]]}
                for suffix, title in FILE_KINDS.items()
            ]
        },
    )
else:
    Path(folder.name, notices.name).write_bytes(notices.read_bytes())  # where it can be found
