"""What kind of file it is, where that is not a plain table: a packed one is unpacked, and others are named."""

import bz2
import gzip
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import Any

from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import listed
from mlexplorer.data.tables import limits
from mlexplorer.data.tables.cells import Tick

_PACKERS: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_OTHERS = {
    "a web page or XML": r"\s*<(\?xml|!doctype|!--|html|head|body|table)",
    "JSON": r'\s*(\[\s*)?\{\s*"[^"]*"\s*:',
    "in libsvm's format": r"([+-]?[\d.,]+( +\w+:[-+\d.e]+)+ *\r?\n\s*){2}",
    "a PDF document": "%PDF-",
    "a MATLAB file": r"MATLAB \d\.\d MAT-file",
    "a Parquet file": "PAR1\x15",
    "an Arrow or Feather file": "ARROW1\x00",
    "an HDF5 file": "\x89HDF",
    "a NumPy array": "\x93NUMPY",
    "a Python pickle": "\x80[\x02-\x05][\x95c}\\]]",
    "an SQLite database": "SQLite format 3",
    "an SPSS file": r"\$FL[23]",
    "a Stata file": "<stata_dta>",
    "an R data file": r"(RDX\d\n)?X\n\x00",
    "a tar archive": r"[\s\S]{257}ustar",
}


def refuse_other_formats(start: str) -> None:
    """By how its text begins, or its bytes as Latin-1."""
    for name, pattern in _OTHERS.items():
        if re.match(pattern, start, re.IGNORECASE):
            raise InputError(f"This is {name}, not a table that mlexplorer reads: save the data as CSV or a workbook.")


@contextmanager
def unpacked(path: Path, start: bytes, tick: Tick) -> Iterator[Path]:
    """The one file in a gzip, bzip2, xz or zip archive, for as long as the block lasts. Any other file is itself."""
    opener = next((opener for mark, opener in _PACKERS.items() if start.startswith(mark)), None)
    if not opener and not (start.startswith(b"PK") and (member := _only_member(path))):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        try:
            with ExitStack() as stack, (copy := Path(folder, path.name)).open("wb") as file:
                packed = opener(path) if opener else stack.enter_context(zipfile.ZipFile(path)).open(member)
                stack.callback(packed.close)
                while block := packed.read(1 << 20):
                    tick()
                    limits.check_bytes(file.tell() + len(block), limits.FILE_BYTES, f"Unpacked, '{path.name}'")
                    file.write(block)
        except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile, RuntimeError):
            raise InputError(f"'{path.name}' cannot be unpacked: it is damaged, or locked with a password.") from None
        yield copy


def _only_member(path: Path) -> str:
    """Empty for a workbook, which is a zip too."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
    except zipfile.BadZipFile:
        return ""
    if {"[Content_Types].xml", "content.xml"} & set(names):
        return ""
    names = [name for name in names if not PurePath(name).name.startswith(".")]
    if len(names) != 1:
        raise InputError(
            f"'{path.name}' is an archive of {listed(names, 4) or 'nothing'}: unpack it, and open one table."
        )
    return names[0]
