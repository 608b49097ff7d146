"""Build mlexplorer for this system as a folder that holds its own Python, check it, and pack it.

python3 scripts/bundle/build.py [FOLDER]    by default into dist
"""

import compileall
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from py_compile import PycInvalidationMode

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
OLDEST_MAC = "13_0"
# PyInstaller takes each of Qt's plugins with all that it needs: GTK, QML, a network stack.
UNUSED_PLUGINS = "gtk3", "virtualkeyboard", "vnc", "eglfs", "linuxfb", "vkkhr", "minimal", "evdev", "tuio", "qpdf"


def run(*command: object, **options: object) -> None:
    words = [str(word) for word in command]
    if subprocess.call(words, **options) != 0:
        sys.exit(f"The build stopped, because this failed: {' '.join(words)}")


def install(scratch: Path) -> Path:
    """In a new environment, so that nothing else can get into the bundle. Returns its Python."""
    venv.create(scratch / "venv", with_pip=True, symlinks=os.name != "nt")
    python = scratch / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    pip, wheels = [python, "-m", "pip", "--quiet", "--disable-pip-version-check"], scratch / "wheels"
    run(*pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT)
    wanted = [*scratch.glob("*.whl"), "pyinstaller>=6.22"]
    # Or the bundle would need a macOS as new as the one that built it.
    oldest = [f"--platform=macosx_{OLDEST_MAC}_{platform.machine()}"] * (SYSTEM == "macos")
    run(*pip, "download", "--only-binary=:all:", *oldest, "--dest", wheels, *wanted)
    run(*pip, "install", "--no-compile", "--no-index", "--find-links", wheels, *wanted)

    packages = next((scratch / "venv").rglob("site-packages"))
    for plugin in list((packages / "PySide6").glob("**/plugins/*/*")):
        if any(word in plugin.name for word in UNUSED_PLUGINS):
            plugin.unlink()
    # By hash, since unpacking changes the files' times and the bundle's Python never writes bytecode.
    compileall.compile_dir(packages / "mlexplorer", quiet=1, invalidation_mode=PycInvalidationMode.CHECKED_HASH)
    return python


def check(bundle: Path, scratch: Path) -> None:
    """From an empty folder, with no Python on the path."""
    (empty := scratch / "empty").mkdir()
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    variables |= {"PATH": str(empty), "QT_QPA_PLATFORM": os.environ.get("QT_QPA_PLATFORM", "offscreen")}
    program = bundle / {"macos": "Contents/MacOS/mlexplorer", "windows": "mlexplorer.exe"}.get(SYSTEM, "mlexplorer")
    run(program, "train", "penguins", "--model", "logistic", cwd=empty, env=variables)
    run(program, "--python", ROOT / "scripts" / "check_install.py", cwd=empty, env=variables)


def pack(bundle: Path) -> Path:
    name = bundle.with_name(f"mlexplorer-{SYSTEM}-{platform.machine().lower()}")
    if SYSTEM == "macos":  # ditto keeps the links and the signature
        run("ditto", "-c", "-k", "--keepParent", bundle, archive := name.with_suffix(".zip"))
        return archive
    return Path(shutil.make_archive(str(name), "zip" if SYSTEM == "windows" else "gztar", bundle.parent, bundle.name))


def main(out: Path) -> None:
    bundle = out / ("mlexplorer.app" if SYSTEM == "macos" else "mlexplorer")
    if bundle.exists() and not any(bundle.rglob("base_library.zip")):
        sys.exit(f"'{bundle}' is in the way, and is not an earlier bundle. Name another folder.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        options = "--noconfirm", "--log-level=WARN", "--distpath", out, "--workpath", scratch / "work"
        run(install(scratch), "-m", "PyInstaller", *options, HERE / "mlexplorer.spec", cwd=scratch)
        check(bundle, scratch)
    archive = pack(bundle)
    print(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else ROOT / "dist").resolve())
