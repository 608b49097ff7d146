"""A tree drawn over the data: its cuts, and the leaf that holds the query."""

from functools import partial

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, is_sparse
from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.core.exhibits import Highlight, Levels, Lines, Overlay
from mlexplorer.core.task import Samples

_MOST_CUTS, _MOST_RINGED = 100, 25
_MARGIN = 3


def tree_overlays(tree: Tree, task: Samples, query: Matrix | None, coming: Tree | None) -> tuple[Overlay, ...]:
    """`coming` is the tree after one more split, if there is one to make."""
    overlays: list[Overlay] = []
    is_flat = not is_sparse(task.x) and (task.width == 2 or (task.width == 1 and not task.classes))
    if is_flat and tree.splits:
        cuts = np.array([_cut(tree, task, node) for node in tree.split_order[:_MOST_CUTS].tolist()])
        overlays.append(Lines("cuts", cuts, style="faint"))
    if coming is not None and is_flat:
        overlays.append(Lines("next split", _cut(coming, task, int(coming.split_order[-1]))[None], style="dashed"))
    elif coming is not None and not is_sparse(task.x):
        overlays.append(Levels("next split", partial(_side, coming), (0.0,)))
    if query is None or not tree.splits:
        return tuple(overlays)

    leaf = int(tree.leaves_of(query)[0])
    if tree.rows[leaf] <= _MOST_RINGED:
        overlays.append(Highlight("", np.flatnonzero(tree.reaches(leaf, task.x))))
    if is_flat:
        (left, bottom), (right, top) = _box(tree, task, leaf)
        outline = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
        overlays.append(Lines("query's leaf", np.array([outline]), style="bold"))
    elif not is_sparse(task.x):
        overlays.append(Levels("query's leaf", lambda x: tree.reaches(leaf, x).astype(float), (0.5,), style="bold"))
    return tuple(overlays)


def _side(tree: Tree, x: Array) -> Array:
    """How far past the newest threshold each row is. NaN outside the node that asks, so the line ends there."""
    node = int(tree.split_order[-1])
    return np.where(tree.reaches(node, x), x[:, tree.feature[node]] - tree.threshold[node], np.nan)


def _box(tree: Tree, task: Samples, node: int) -> Array:
    """Its lowest and highest corner, far past the data where it is open. Over a curve, the target is second."""

    def extent() -> Array:
        points = task.x if task.width == 2 else np.column_stack([task.x, task.y])
        margin = _MARGIN * np.ptp(points, axis=0)
        return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])

    box = task.remember("extent of a tree", extent).copy()
    for feature, (low, high) in tree.bounds(node).items():
        box[:, feature] = max(low, box[0, feature]), min(high, box[1, feature])
    return box


def _cut(tree: Tree, task: Samples, node: int) -> Array:
    ends = _box(tree, task, node)
    ends[:, tree.feature[node]] = tree.threshold[node]
    return ends
