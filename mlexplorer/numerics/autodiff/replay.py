"""Runs a function of small arrays faster, and to the same bits, by recording its NumPy calls once.

On small arrays, Python spends as long getting to each call as NumPy spends in it. So the function is run once on
stand-ins that note every call, with the memory that it read and wrote. After that the list is simply played again.
A stand-in cannot be turned into a number or a plain array, so nothing can depend on a value unnoticed: a function
that tries it, or asks for more than stand-ins offer, is simply called each time.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from operator import call
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from mlexplorer.core.arrays import Values

_FEW_VALUES = 500
Calls = list[Callable[[], object]]
_exhaust = deque[object](maxlen=0).extend
"""A loop with no Python in it."""


class Recording:
    """Calling it repeats `function` on whatever the arrays then hold, into the same memory as before."""

    def __init__(self, function: Callable[..., Any], *arrays: Values) -> None:
        self._calls: Calls = []
        self.unrecorded: Callable[[], Any] | None = None
        try:
            self._result: Any = _plain(function(*(_StandIn(array, self._calls) for array in arrays)))
        except (TypeError, AttributeError):
            self.unrecorded = partial(function, *arrays)

    def __call__(self) -> Any:
        if self.unrecorded:
            return self.unrecorded()
        _exhaust(map(call, self._calls))
        return self._result


class _StandIn(NDArrayOperatorsMixin):
    def __init__(self, array: Any, calls: Calls) -> None:
        self.array, self.shape, self.dtype, self._calls = array, array.shape, array.dtype, calls

    def _noted(self, result: Any, call: Callable[[], object]) -> "_StandIn":
        if not isinstance(result, np.ndarray):
            self._refuse()
        self._calls.append(call)
        return _StandIn(result, self._calls)

    def _destination(self, out: object) -> Any:
        if out is not None and not isinstance(out, _StandIn):
            self._refuse()  # that array would go on to be read as a constant
        return _plain(out)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> "_StandIn":
        """Arithmetic and comparisons, np.exp and its like, and their `reduce`."""
        # A Python number would be converted again in every call.
        arrays = [_plain(value) for value in inputs]
        arrays = [np.asarray(each, np.result_type(*arrays) if type(each) in (int, float) else None) for each in arrays]
        out = self._destination(options.pop("out", [None])[0])
        function = ufunc if method == "__call__" else getattr(ufunc, method)
        result = function(*arrays, out=out, **options)
        if function is ufunc and result.size > 1:  # a lone number is broadcast fastest with no axes at all
            arrays = [array.reshape(()) if array.size == 1 else array for array in arrays]
        if function is ufunc and result.ndim == 2 and result.size <= _FEW_VALUES:
            arrays = [
                self._repeated(array, len(result)) if array.ndim == 1 and array.size > 1 else array for array in arrays
            ]
        if function in (np.maximum, np.minimum):  # they are twice as fast without broadcasting
            arrays = [
                array if isinstance(given, _StandIn) else np.full_like(result, array)
                for given, array in zip(inputs, arrays, strict=True)
            ]
        elif function is ufunc:  # a keyword would add a third to the time
            return self._noted(result, partial(ufunc, *arrays, result, **options))
        return self._noted(result, partial(function, *arrays, out=result, **options))

    def _repeated(self, row: Values, times: int) -> Values:
        """On small arrays, copying a row out is quicker than broadcasting it."""
        firsts = np.zeros(times, np.intp)
        rows = row[None].take(firsts, 0)
        self._calls.append(partial(row[None].take, firsts, 0, rows, "wrap"))
        return rows

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: dict[str, Any]) -> "_StandIn":
        """Any other function of NumPy that takes `out`."""
        arrays, out = [_plain(value) for value in inputs], options.pop("out", None)
        result = function(*arrays, out=self._destination(out), **options)
        if function is np.dot:
            product = self._noted(result, partial(np.ndarray.dot, *arrays, result))
            return out if isinstance(out, _StandIn) else product
        return self._noted(result, partial(function, *arrays, out=result, **options))

    def dot(self, other: Any, out: Any = None) -> Any:
        return np.dot(self, other, out=out)

    def sum(self, axis: int, keepdims: bool = False) -> Any:
        return np.sum(self, axis=axis, keepdims=keepdims)

    def astype(self, kind: Any, order: str) -> "_StandIn":
        result = self.array.astype(kind, order=order)
        return self._noted(result, partial(result.__setitem__, ..., self.array))

    # A view shares its array's memory, so making one needs no replay.

    def _viewed(self, view: Any) -> "_StandIn":
        if not np.may_share_memory(view, self.array):
            self._refuse()
        return _StandIn(view, self._calls)

    @property
    def T(self) -> "_StandIn":
        return self._viewed(self.array.T)

    def reshape(self, *shape: int) -> "_StandIn":
        return self._viewed(self.array.reshape(*shape))

    def __getitem__(self, where: Any) -> "_StandIn":
        if not isinstance(where, _StandIn):
            return self._viewed(self.array[where])
        rows = self.array[where.array]
        return self._noted(rows, partial(self.array.take, where.array, 0, rows, "wrap"))  # "raise" makes a copy

    def __len__(self) -> int:
        return len(self.array)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("That reads a value outside NumPy's calls, so it cannot be replayed.")

    __array__ = __bool__ = _refuse


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.array if isinstance(value, _StandIn) else value
