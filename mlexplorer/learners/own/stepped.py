"""The state of an algorithm that keeps a dict, and what such a dict may hold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from mlexplorer.core.arrays import Values, read_only
from mlexplorer.learn import State, Tree
from mlexplorer.learners.own.guard import bad_result, called, not_a_number
from mlexplorer.numerics.gaussians import Covariance

_SIMPLE = bool, int, float, str, np.bool_, np.integer, np.floating, type(None)
_data = WeakValueDictionary[int, Values]()


@dataclass(frozen=True)
class Stepped:
    values: State
    seed: int
    step: int = 0
    kept: State = field(default_factory=dict)
    """What the program notes beside it, such as a trail."""


def next_state(function: Callable[..., Any], arguments: Callable[[], tuple[Any, ...]]) -> State:
    """What the function returns, once it is known to be a state. `arguments` must give fresh ones each time."""
    state = called(function, *arguments())
    if not isinstance(state, dict):
        raise bad_result(function, f"must return the state, a dict, and returned {kind_of(state)}")
    for name, value in state.items():
        is_array = isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and value.dtype.itemsize <= 8
        is_tuple = _are_covariances(value) or (are_trees(value) and all(map(_seal, value[-1:])))
        if not isinstance(name, str) or not (is_array or isinstance(value, _SIMPLE) or is_tuple):
            problem = f"put {kind_of(value)} in the state as {name!r}; use np.array, or a name for each part"
            raise bad_result(function, problem)
        if (is_array or isinstance(value, float | np.floating)) and not is_data(value) and np.isnan(value).any():
            raise not_a_number(function, f"'{name}'", *arguments())
    return dict(state)


def copied(state: State) -> State:
    """For a function that may change it in place."""
    return {
        name: value.copy() if isinstance(value, np.ndarray) and not is_data(value) else value
        for name, value in state.items()
    }


def locked(state: State) -> State:
    """For a function that may only read it."""
    return {
        name: read_only(value) if isinstance(value, np.ndarray) and not is_data(value) else value
        for name, value in state.items()
    }


def are_same(first: State, second: State) -> bool:
    return first.keys() == second.keys() and all(_is_same(first[name], second[name]) for name in first)


def _is_same(first: Any, second: Any) -> bool:
    if _are_covariances(first) and _are_covariances(second):
        return len(first) == len(second) and all(are_same(vars(a), vars(b)) for a, b in zip(first, second, strict=True))
    if are_trees(first) and are_trees(second):
        return len(first) == len(second) and all(map(Tree.is_same, first, second))
    return np.array_equal(first, second)


def are_trees(value: Any) -> bool:
    """A tuple of them, which may still be empty."""
    return isinstance(value, tuple) and all(type(each) is Tree for each in value)


def _seal(tree: Tree) -> bool:
    """Says whether it is sound. States share their trees, so none may be written to once it has joined one."""
    if is_sound := tree.is_sound(np.inf):
        for array in vars(tree).values():
            array.flags.writeable = False
    return is_sound


def _are_covariances(value: Any) -> bool:
    return isinstance(value, tuple) and bool(value) and all(type(each) is Covariance for each in value)


def as_data(array: Values) -> Values:
    """Read-only, and known as such: a state may hold it, and it is not copied for each step."""
    view: Values = read_only(array)
    _data[id(view)] = view
    return view


def is_data(value: Any) -> bool:
    return id(value) in _data


def kind_of(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"the shape {value.shape}" if value.dtype.kind in "biuf" else f"an array of {value.dtype}"
    return "nothing" if value is None else f"a {type(value).__name__}"


def numbers_from(function: Callable[..., Any], shapes: list[tuple[int, ...]], *arguments: Any) -> Any:
    """What the function returns, once it is known to be an array of one of these shapes."""
    result = called(function, *arguments)
    try:
        array = np.asarray(result)
    except ValueError:  # a ragged list
        array = np.asarray(None)
    if array.dtype.kind not in "biuf" or array.shape not in shapes:
        wanted = " or ".join(f"the shape {shape}" if shape else "one number" for shape in shapes[:3])
        wanted += ", and so on" * (len(shapes) > 3)
        raise bad_result(
            function, f"must return {wanted}, and returned {kind_of(array if array.dtype != object else result)}"
        )
    if np.isnan(array).any():
        raise not_a_number(function, "its result", *arguments)
    return array
