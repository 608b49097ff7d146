"""Run the tests in a new environment that has the oldest release of each dependency that pyproject.toml allows.

python3.11 scripts/check_floors.py [ARGUMENTS]    any arguments go to pytest
"""

import os
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main(arguments: list[str]) -> int:
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    floors = [each.replace(">=", "==") for each in dependencies]
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder, "Scripts" if os.name == "nt" else "bin", "python")
        install = subprocess.call([python, "-m", "pip", "install", "--quiet", "-e", f"{ROOT}[dev]", *floors])
        return install or subprocess.call([python, "-m", "pytest", *arguments], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
