"""A learner's state as JSON and arrays.

The file names no type. What each value must be is read from the annotations of the learner's own `start`, so a new
learner needs no code here, and a file can make nothing but the state of the learner that it names.
"""

import dataclasses
import math
from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.workspace.project.archive import Reader, Writer

_hints = cache(get_type_hints)


class _Misfit(InputError):
    def __init__(self) -> None:
        super().__init__("a saved state does not fit its model")


def store_state(archive: Writer, value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return archive.add(value)
    if dataclasses.is_dataclass(value):
        return {f.name: store_state(archive, getattr(value, f.name)) for f in dataclasses.fields(value) if f.init}
    if isinstance(value, tuple):
        return [store_state(archive, item) for item in value]
    plain = value.item() if isinstance(value, np.generic) else value
    return str(plain) if isinstance(plain, float) and not math.isfinite(plain) else plain


def restore_state(archive: Reader, stored: Any, learner: AnyLearner) -> Any:
    """None is the state of a run that waits for data."""
    return None if stored is None else _restore(archive, stored, _hints(type(learner).start)["return"])


def _restore(archive: Reader, stored: Any, kind: Any) -> Any:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        for option in arguments:
            with suppress(_Misfit):
                return _restore(archive, stored, option)
    elif dataclasses.is_dataclass(origin) and isinstance(stored, dict):
        return _record(archive, stored, origin)
    elif origin is tuple and isinstance(stored, list):
        kinds = arguments[:1] * len(stored) if arguments[-1] is ... else arguments
        if len(kinds) == len(stored):
            return tuple(_restore(archive, item, own) for item, own in zip(stored, kinds, strict=True))
    elif isinstance(stored, str) and (origin is np.ndarray or "NDArray" in str(origin)):
        return archive.array(stored)
    elif origin is float and (type(stored) in (int, float) or stored in ("inf", "-inf", "nan")):
        return float(stored)
    elif stored in arguments if origin is Literal else origin in (int, bool, str, NoneType) and type(stored) is origin:
        return stored
    raise _Misfit


def _record(archive: Reader, stored: dict[str, Any], kind: Any) -> Any:
    """A field with a default may be absent, so one can be added without a migration."""
    fields = [field for field in dataclasses.fields(kind) if field.init]
    needed = {field.name for field in fields if field.default is field.default_factory is dataclasses.MISSING}
    if not needed <= stored.keys() <= {field.name for field in fields}:
        raise _Misfit
    return kind(**{name: _restore(archive, value, _hints(kind)[name]) for name, value in stored.items()})
