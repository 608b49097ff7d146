"""A zip of one JSON manifest and NumPy arrays. Sizes are checked before memory is taken, and nothing is unpacked
to disk."""

import io
import json
import math
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.lib import format as npy

from mlexplorer.core.arrays import Values
from mlexplorer.core.errors import Cancelled, InputError, reason_of
from mlexplorer.core.paths import is_there
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.tables.limits import check_bytes
from mlexplorer.workspace.atomic import replacing

Json: TypeAlias = dict[str, Any]
MANIFEST = "manifest.json"
UNPACKED_BYTES = 2_000_000_000
MANIFEST_BYTES = 50_000_000
_INDEX_BYTES = 8_000_000
_CHUNK = 2**20


@dataclass(frozen=True)
class Format:
    noun: str
    """What a message calls such a file: "project"."""
    migrations: tuple[Callable[[Json], Json], ...] = ()
    """The first turns a manifest of version 1 into one of version 2, and so on."""
    manifest_bytes: int = MANIFEST_BYTES

    @property
    def name(self) -> str:
        return f"mlexplorer {self.noun}"

    @property
    def version(self) -> int:
        return len(self.migrations) + 1


class Refusal(InputError):
    """Its sentence is complete, and is not about damage."""


class TooNew(Refusal):
    """It is of a later version of the format."""


def require(holds: object, otherwise: str) -> None:
    """For use inside `reading`, which says that the file is damaged and adds these words."""
    if not holds:
        raise InputError(otherwise)


class Writer:
    def __init__(self, kind: Format) -> None:
        self.manifest: Json = {"format": kind.name, "version": kind.version}
        self.arrays: dict[str, Values] = {}
        self._names: dict[int, str] = {}

    def add(self, array: Values) -> str:
        """The name of its entry. An array that is added twice is stored once."""
        if id(array) not in self._names:
            name = self._names[id(array)] = f"arrays/{len(self.arrays)}.npy"
            self.arrays[name] = array
        return self._names[id(array)]


@contextmanager
def writing(path: Path, kind: Format, progress: Progress = unwatched, private: bool = False) -> Iterator[Writer]:
    """Fill in the manifest and add arrays. The file is written, atomically, when the block ends."""
    archive = Writer(kind)
    yield archive
    manifest = json.dumps(archive.manifest, allow_nan=False, separators=(",", ":")).encode()
    total, done = len(manifest) + sum(array.nbytes + 256 for array in archive.arrays.values()), 0
    check_bytes(len(manifest), kind.manifest_bytes, f"The description of this {kind.noun}")
    check_bytes(total, UNPACKED_BYTES, f"This {kind.noun}")
    with replacing(path, private) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        with zipped.open(MANIFEST, "w") as entry:
            entry.write(manifest)
        for name, array in archive.arrays.items():
            header = npy.header_data_from_array_1_0(array)
            content = np.ravel(array, "F" if header["fortran_order"] else "C").view(np.uint8)
            with zipped.open(name, "w") as entry:
                npy.write_array_header_1_0(entry, header)
                for start in range(0, len(content), _CHUNK):
                    progress((done + start) / total)
                    entry.write(content[start : start + _CHUNK].data)
            done += len(content)


class Reader:
    def __init__(self, zipped: zipfile.ZipFile, name: str, kind: Format, progress: Progress) -> None:
        self._zipped, self._progress = zipped, progress
        self._arrays: dict[str, Values] = {}
        self._done, self._total = 0, sum(entry.file_size for entry in zipped.infolist())
        if MANIFEST not in zipped.namelist():
            raise Refusal(f"'{name}' is not an {kind.name}.")
        _check_size(zipped.getinfo(MANIFEST).file_size, kind.manifest_bytes, f"The description in '{name}'")
        # Other methods unpack whatever they hold, whatever size is declared.
        methods = {entry.compress_type for entry in zipped.infolist()}
        require(methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}, "it is packed in an unknown way")
        with zipped.open(MANIFEST) as entry:
            manifest = json.loads(entry.read(kind.manifest_bytes), parse_constant=_no_constant)
        if not isinstance(manifest, dict) or manifest.get("format") != kind.name:
            raise Refusal(f"'{name}' is not an {kind.name}.")
        version = manifest["version"]
        require(type(version) is int and version >= 1, "it states no version")
        if version > kind.version:
            raise TooNew(
                f"'{name}' was saved by a newer mlexplorer (format {version}; this one reads up to {kind.version}), "
                "so update mlexplorer to open it."
            )
        _check_size(self._total, UNPACKED_BYTES, f"Unpacked, '{name}'")
        for migrate in kind.migrations[version - 1 :]:
            manifest = migrate(manifest)
        self.manifest: Json = manifest
        self.version: int = version
        """As the file was written. Its manifest has been brought up to date."""

    def array(self, name: str, kinds: str = "biuf", dimensions: int | None = None) -> Values:
        """`kinds` are the letters of `dtype.kind` that will do."""
        if name not in self._arrays:
            self._arrays[name] = self._read(name)
        array = self._arrays[name]
        require(array.dtype.kind in kinds and dimensions in (None, array.ndim), "an array is of the wrong kind")
        return array

    def _read(self, name: str) -> Values:
        require(name in self._zipped.NameToInfo, "an array is missing")
        with self._zipped.open(name) as entry:
            require(npy.read_magic(entry) == (1, 0), "an array has an unknown header")
            shape, fortran_order, dtype = npy.read_array_header_1_0(entry)
            require(dtype.kind in "biuf" and dtype.itemsize <= 8, "an array holds something other than numbers")
            size = self._zipped.getinfo(name).file_size - entry.tell()
            require(math.prod(shape) * dtype.itemsize == size, "an array is not of the size that it states")
            require(all(0 <= side <= UNPACKED_BYTES for side in shape), "an array has an impossible shape")
            content = np.empty(size, np.uint8)
            for start in range(0, size, _CHUNK):
                self._progress((self._done + start) / self._total)
                chunk = entry.read(_CHUNK)
                require(len(chunk) == min(_CHUNK, size - start), "an array is cut short")
                content[start : start + _CHUNK] = np.frombuffer(chunk, np.uint8)
        self._done += size
        array = content.view(dtype).reshape(shape, order="F" if fortran_order else "C")
        return array.astype(dtype.newbyteorder("="), copy=False)


class _ModestFile(io.BufferedReader):
    """zipfile reads an archive's whole index at once, and makes an object of each line."""

    def read(self, size: int | None = -1, /) -> bytes:
        require((size or 0) <= _INDEX_BYTES, "it lists too many entries")
        return super().read(size)


@contextmanager
def reading(path: Path, kind: Format, progress: Progress = unwatched) -> Iterator[Reader]:
    """Whatever goes wrong, in the block too, comes out as an InputError that names the file."""
    try:
        if not path.is_file():
            raise InputError(
                f"'{path.name}' is not an ordinary file." if is_there(path) else f"There is no file named '{path}'."
            )
        file = _ModestFile(io.FileIO(path))
    except OSError as error:
        raise InputError(f"'{path.name}' cannot be read: {reason_of(error)}.") from None
    with file:
        try:
            if file.read(2) != b"PK":
                raise Refusal(f"'{path.name}' is {f'not an {kind.name}' if file.tell() else 'empty'}.")
            with zipfile.ZipFile(file) as zipped:
                yield Reader(zipped, path.name, kind, progress)
        except (Refusal, Cancelled):
            raise
        except MemoryError:
            raise InputError(f"There is not enough memory to open '{path.name}'.") from None
        except InputError as error:
            cause = str(error)[:1].lower() + str(error)[1:300].rstrip(".")
            raise InputError(f"'{path.name}' is damaged: {cause}.") from error
        except Exception as error:
            cause = "it is incomplete or corrupted" if isinstance(error, zipfile.BadZipFile) else "it makes no sense"
            raise InputError(f"'{path.name}' is damaged: part of {cause}.") from error


def _check_size(size: int, limit: int, what: str) -> None:
    try:
        check_bytes(size, limit, what)
    except InputError as error:
        raise Refusal(str(error)) from None


def _no_constant(word: str) -> NoReturn:
    raise InputError(f"it holds {word} where a number belongs")
