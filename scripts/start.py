#!/usr/bin/env python3
"""Set up mlexplorer in .venv, and run it.

python3 scripts/start.py [ARGUMENTS]         open the window; any arguments go to `mlexplorer`
python3 scripts/start.py test [ARGUMENTS]    run the tests; any arguments go to pytest
"""

import hashlib
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "mlexplorer-installed"


def run(*command: object) -> None:
    words = [str(word) for word in command]
    if subprocess.call(words) != 0:
        sys.exit(f"Setting up stopped, because this failed: {' '.join(words)}")


def missing_system_packages(testing: bool) -> "list[str]":
    libraries = runpy.run_path(str(ROOT / "mlexplorer" / "cli" / "system_libraries.py"))
    missing: list[str] = libraries["missing_packages"](x11=not testing)
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        missing.append("fonts-dejavu-core")
    if not STAMP.exists() and subprocess.call([sys.executable, "-c", "import ensurepip"], stderr=subprocess.DEVNULL):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def install_system_packages(packages: "list[str]") -> None:
    if not shutil.which("apt-get"):
        sys.exit(f"Install these with your package manager, then try again (Debian's names): {' '.join(packages)}")
    as_root = []
    if os.geteuid() != 0:
        command = f"sudo apt-get install {' '.join(packages)}"
        agreed = sys.stdin.isatty() and input(f"Some system packages are missing. Run '{command}'? [y/N] ")
        if not agreed or agreed.strip().lower() not in ("y", "yes"):
            sys.exit(f"Run this, then try again: {command}")
        as_root = ["sudo"]
    subprocess.call([*as_root, "apt-get", "update", "-qq"])  # one unreachable source need not stop the install
    run(*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq", *packages)


def install_project(testing: bool) -> None:
    """Again whenever pyproject.toml changes or the checkout moves."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    installed = STAMP.read_text() if STAMP.exists() and PYTHON.exists() else ""
    if installed == f"{wanted} dev" or (installed == wanted and not testing):
        return
    print("Installing into .venv; the first time takes a few minutes.", file=sys.stderr, flush=True)
    run(sys.executable, "-m", "venv", VENV)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f"{ROOT}{'[dev]' * testing}")
    STAMP.write_text(f"{wanted} dev" if testing else wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script must be able to say so on an older Python)
        sys.exit(f"mlexplorer needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux" and (packages := missing_system_packages(testing)):
        install_system_packages(packages)
    install_project(testing)
    if testing:
        return subprocess.call([str(PYTHON), "-m", "pytest", "-n", "auto", *arguments[1:]], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-m", "mlexplorer", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
