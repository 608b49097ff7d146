"""The bundle's program. It also stands in for Python: `-m MODULE` for child processes, `--python SCRIPT` for users."""

import os
import runpy
import sys
from pathlib import Path

# The bundle's libraries are for this process. A browser or a desktop tool that it starts needs the system's own.
if sys.platform == "linux":
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

match sys.argv[1:]:
    case ["-m", module, *_]:
        del sys.argv[:2]
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    case ["--python", script, *_]:
        del sys.argv[:2]
        sys.path.append(str(Path(script).resolve().parent))
        runpy.run_path(script, run_name="__main__")
    case _:
        runpy.run_module("mlexplorer", run_name="__main__")
