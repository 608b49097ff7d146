"""A tree of an ensemble as one array, with a row for each node. The many states that hold a tree store it once."""

from weakref import WeakValueDictionary

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.workspace.project.archive import require
from mlexplorer.workspace.project.records import ANY, Record

_WHOLE, _REAL = ("parent", "yes", "depth", "rows", "feature"), ("impurity", "threshold", "gap")
"""The first columns, in this order. The node's values follow."""
_FIRST_VALUE = len(_WHOLE) + len(_REAL)
_MISFIT = "a saved tree does not fit its model"

_packed = WeakValueDictionary[Tree, Array]()
"""For as long as the file that is being written holds the array."""
_unpacked = WeakValueDictionary[int, Tree]()
"""By the array's id, which stays its own since the tree holds views of it."""


def packed(tree: Tree) -> Array:
    if (array := _packed.get(tree)) is None:
        columns = [getattr(tree, name) for name in (*_WHOLE, *_REAL)]
        array = _packed[tree] = np.column_stack([*columns, tree.values]).astype(float, copy=False)
    return array


def read_trees(items: Record, width: int, first: int = 0) -> tuple[Tree, ...]:
    """The items from `first` on. `width` is the number of features."""
    columns = range(_FIRST_VALUE + 1, ANY.stop)
    return tuple(_tree(items.floats(index, ANY, columns), width) for index in range(first, len(items)))


def _tree(array: Array, width: int) -> Tree:
    if (tree := _unpacked.get(id(array))) is None:
        require(np.isfinite(array).all() and np.abs(array[:, : len(_WHOLE)]).max(initial=0) < 2**53, _MISFIT)
        arrays = {name: array[:, j].astype(np.intp) for j, name in enumerate(_WHOLE)}
        real = {name: array[:, j] for j, name in enumerate(_REAL, len(_WHOLE))}
        tree = Tree.of(arrays | real | {"values": array[:, _FIRST_VALUE:]})
        require(tree.is_sound(width), _MISFIT)
        _unpacked[id(array)] = tree
    return tree
