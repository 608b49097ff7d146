"""Writing a file so that it is either all new or still all old."""

import io
import os
import secrets
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from mlexplorer.core.errors import InputError, reason_of
from mlexplorer.core.paths import is_there

_DRAFT = ".mlexplorer-{}.part"
_PAUSES = 0.05, 0.1, 0.2, 0.4, 0.8
"""In seconds. On Windows a virus scanner or a sync program often has a file open for a moment."""
_IN_USE = 5, 32
"""Windows' numbers for "access is denied" and "used by another process"."""

Stamp = tuple[int, int] | None


def stamp_of(path: Path) -> Stamp:
    """It changes whenever the file is written. None if there is no file."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns


def check_writable(path: Path) -> None:
    """Refuse what is bound to fail, so that it can be done before long work."""
    target = Path(os.path.realpath(path))
    try:
        if not (is_there(target.parent) and target.parent.is_dir()):
            reason = "its folder does not exist"
        elif target.exists() and not target.is_file():
            reason = "a folder or a device has that name"
        elif target.exists() and not os.access(target, os.W_OK):
            reason = "the file is read-only"
        elif not os.access(target.parent, os.W_OK):
            reason = "its folder is read-only"
        else:
            return
    except OSError as error:
        reason = reason_of(error)
    raise InputError(f"'{path.name}' cannot be saved: {reason}.")


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends well. A `private` one is for this user alone."""
    check_writable(path)
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(_DRAFT.format(secrets.token_hex(6)))
    _remove_abandoned_drafts(target.parent)
    try:
        old_mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        mode = 0o600 if private or old_mode is not None else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            with suppress(OSError):  # some network drives have no locks
                _lock(file)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old_mode is not None and not private:
            with suppress(OSError):  # a memory stick has no modes
                draft.chmod(old_mode)
        _replace_patiently(draft, target)
    except OSError as error:
        reason = reason_of(error)
        if getattr(error, "winerror", None) in _IN_USE and draft.exists():
            reason = "another program has it open. Close it there, or choose another name"
        raise InputError(f"'{path.name}' cannot be saved: {reason}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace_patiently(draft: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _lock(file: BinaryIO) -> None:
    """Until it is closed, or its process is gone. Windows does as much by itself: an open file cannot be deleted."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_abandoned_drafts(folder: Path) -> None:
    """What a save that was killed has left. A live one is unlocked only just before its first and last moment."""
    for draft in folder.glob(_DRAFT.format("*")):
        with suppress(OSError):
            if draft.is_file() and abs(time.time() - draft.stat().st_mtime) > 2 * sum(_PAUSES):
                with draft.open("rb") as file:
                    _lock(file)
                draft.unlink()


@contextmanager
def replacing_text(path: Path, encoding: str = "utf-8", private: bool = False) -> Iterator[TextIO]:
    with replacing(path, private) as file:
        text = io.TextIOWrapper(file, encoding, errors="replace", newline="")
        yield text
        text.detach()
