"""python -m benchmarks [GROUP ...]: print the measured table as Markdown."""

import os
import platform
import subprocess
import sys
from importlib.metadata import version

GROUPS = (
    *("training", "models", "ensembles", "vision", "generating", "language", "timeline", "large", "growth"),
    *("grading", "fluid", "pauses", "start", "memory"),
)
WITH_A_WINDOW = "ensembles", "large", "fluid", "pauses", "start", "memory"


def main(groups: list[str]) -> int:
    if unknown := set(groups) - set(GROUPS):
        sys.exit(f"No such group: {', '.join(unknown)}. The groups are {', '.join(GROUPS)}.")
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "scikit-learn", "pandas", "PySide6-Essentials")
    )
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {packages}\n")
    print("| Work | Measured | Target | Met |\n|---|---|---|---|", flush=True)
    failed = False
    for group in groups or GROUPS:
        command = [sys.executable, "-m", f"benchmarks.{group}"]  # a process each, so that none inherits a heap
        if group in WITH_A_WINDOW and sys.platform == "linux" and not os.environ.get("DISPLAY"):
            command = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", *command]
        failed |= subprocess.call(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}) != 0
    return int(failed)


sys.exit(main(sys.argv[1:]))
