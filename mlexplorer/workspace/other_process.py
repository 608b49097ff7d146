"""The window and its figures for a notebook. They run in a process of their own, which leaves the notebook free."""

import base64
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from html import escape
from pathlib import Path

from mlexplorer.core.errors import InputError
from mlexplorer.workspace import project, suffixes
from mlexplorer.workspace.atomic import replacing
from mlexplorer.workspace.project import Project

_COMMAND = sys.executable, "-m", "mlexplorer"
_POLL = 0.05


@dataclass(frozen=True, repr=False)
class Figure:
    """A notebook shows it as a picture."""

    png: bytes
    name: str
    width: int

    def save(self, path: str | os.PathLike[str]) -> None:
        if Path(path).suffix.lower() != ".png":
            raise InputError(f"A figure is a PNG, and '{Path(path).name}' does not end in .png.")
        with replacing(Path(path).expanduser()) as file:
            file.write(self.png)

    def _repr_png_(self) -> bytes:
        return self.png

    def _repr_html_(self) -> str:
        picture = base64.b64encode(self.png).decode()
        return f'<img src="data:image/png;base64,{picture}" width="{self.width}" alt="{escape(self.name)}">'

    def __repr__(self) -> str:
        return f"<Figure: {self.name}>"


def figure_of(shown: Project, view: str | None, size: tuple[int, int], theme: str) -> Figure:
    with tempfile.TemporaryDirectory() as folder:
        out, options = Path(folder, "figure.png"), [f"--size={size[0]}x{size[1]}", f"--theme={theme}"]
        options += [f"--view={view}"] * bool(view) + ["--trust-code"] * (not shown.unrun)  # it has run here already
        command = [*_COMMAND, "export", str(_saved(shown, folder)), str(out), *options]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            raise InputError(_last_line(done.stderr))
        return Figure(out.read_bytes(), view or "the model's views", size[0])


def open_window(shown: Project) -> "subprocess.Popen[bytes]":
    """Returns once the window has read the work, which it signals by removing the file. It outlives this process."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        path = _saved(shown, folder)
        window = subprocess.Popen(
            [*_COMMAND, "--handed-over", folder],
            stdin=subprocess.DEVNULL,
            stdout=errors,
            stderr=errors,
            start_new_session=True,
        )
        while path.exists() and window.poll() is None:
            time.sleep(_POLL)
        if path.exists():
            errors.seek(0)
            raise InputError(_last_line(errors.read().decode(errors="replace")))
        return window


def _saved(shown: Project, folder: str) -> Path:
    project.write(path := Path(folder, suffixes.HANDED_OVER), project.capture(shown), private=True)
    return path


def _last_line(output: str) -> str:
    return output.strip().splitlines()[-1] if output.strip() else "The program ended before it had shown anything."
