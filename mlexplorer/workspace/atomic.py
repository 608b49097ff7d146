"""Writing a file so that it is either all new or still all old."""

import io
import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from mlexplorer.core.errors import InputError

_DRAFT = ".mlexplorer-{}.part"
_DAY = 86_400


def reason_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def check_writable(path: Path) -> None:
    """Refuse what is bound to fail, so that it can be done before long work."""
    target = Path(os.path.realpath(path))
    try:
        if not target.parent.is_dir():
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


def remove_old_drafts(folder: Path) -> None:
    """What crashes in the middle of a write have left."""
    for draft in folder.glob(_DRAFT.format("*")):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _DAY:
                draft.unlink()


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends well. A `private` one is for this user alone."""
    check_writable(path)
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(_DRAFT.format(secrets.token_hex(6)))
    try:
        old_mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        mode = 0o600 if private or old_mode is not None else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if old_mode is not None and not private:
            with suppress(OSError):  # a memory stick has no modes
                draft.chmod(old_mode)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"'{path.name}' cannot be saved: {reason_of(error)}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def replacing_text(path: Path, encoding: str = "utf-8", private: bool = False) -> Iterator[TextIO]:
    with replacing(path, private) as file:
        text = io.TextIOWrapper(file, encoding, errors="replace", newline="")
        yield text
        text.detach()
