"""As much of a tree as a pane has room for. The rest is folded into the nodes that it hangs from."""

import heapq
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense
from mlexplorer.core.capabilities.ensembles import Boosted, ShowsMembers
from mlexplorer.core.capabilities.trees import Branching, Tree
from mlexplorer.core.model import Model
from mlexplorer.core.task import FeatureSpace
from mlexplorer.core.wording import counted, number, percent, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.axes import target_span
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.trees.members import favors

_MOST_CLASSES_TOLD = 4
_OUTSIDE = -0.12
"""A faint shade for all that lies outside a node's region."""


@dataclass(frozen=True, eq=False)
class Node:
    number: int
    parent: int | None
    """None at the top of the diagram."""
    is_yes: bool
    """The answer that leads to it."""
    across: float
    """From 0 to 1."""
    level: int
    text: str
    """Its question, or a leaf's answer."""
    feature: str | None
    """What it asks about. None at a leaf."""
    rows: int
    values: Array
    """Class shares, or one mean."""
    folded: int
    """How many nodes below it are not drawn."""
    details: str


@dataclass(frozen=True)
class Diagram:
    nodes: dict[int, Node]
    top: int
    above: int | None
    """The parent of the top node."""
    path: frozenset[int]
    """The nodes that the query passes through."""
    newest: int | None
    summary: str


def tree_diagram(snapshot: Snapshot, query: Query, top: int, most_ends: int, most_levels: int) -> Diagram:
    """From `top` down, or from the root while the tree has no such node."""
    model, problem = snapshot.model, snapshot.table
    tree, space = _tree_of(model), problem.features.space
    top, path = top if top < tree.size else 0, frozenset(tree.path_of(query.features(problem)))
    opened = _opened(tree, top, path, most_ends, most_levels)
    across = _places(tree, space, top, opened)
    folded, is_leaf, nodes = _folded(tree, np.array(list(across))), tree.is_leaf, {}
    for n, place in across.items():
        values, rows = tree.values[n], int(tree.rows[n])
        answer = problem.classes[int(values.argmax())] if problem.classes else number(values[0])
        contents = _contents(values, problem.classes)
        if isinstance(model, Boosted):
            answer, values = _correction(tree, n, problem)
            contents = answer if is_leaf[n] else ""
        text, hidden = answer if is_leaf[n] else tree.question(n, space), 0 if n in opened else int(folded[n])
        details = [
            f"Leaf: {answer}" if is_leaf[n] else f"{text}?",
            f"{counted(rows, 'row')}: {contents}".removesuffix(": "),
        ]
        if isinstance(model, Branching):
            details.append(f"{model.impurity_name} {number(tree.impurity[n])}")
        if hidden:
            details.append(f"{counted(hidden, 'more node')} below: click to open")
        nodes[n] = Node(
            number=n,
            parent=None if n == top else int(tree.parent[n]),
            is_yes=n > 0 and tree.answer(n, space) == "yes",
            across=place,
            level=int(tree.depth[n] - tree.depth[top]),
            text=text,
            feature=None if is_leaf[n] else space.names[tree.feature[n]],
            rows=rows,
            values=values,
            folded=hidden,
            details="\n".join(details),
        )
    summary = f"{counted(tree.splits + 1, 'leaf', 'leaves')}, depth {tree.depth.max()}"
    newest = int(tree.split_order[-1]) if tree.splits and not snapshot.outcome else None
    if isinstance(model, ShowsMembers):
        summary, newest = f"tree {model.current + 1:,}: {counted(tree.splits + 1, 'leaf', 'leaves')}", None
    return Diagram(nodes, top, int(tree.parent[top]) if top else None, path, newest, summary)


def region(model: Model, x: Matrix, space: FeatureSpace, node: int, by_answer: bool) -> Array:
    """Positive in the node's region, or only on its yes side if `by_answer`.

    Questions about a feature that all of x shares are passed over: a slice would miss most regions altogether.
    """
    tree, x = _tree_of(model), dense(x)
    if node >= tree.size:
        return np.zeros(len(x))
    inside = np.ones(len(x), dtype=bool)
    for feature, (low, high) in tree.bounds(node).items():
        if np.ptp(values := x[:, feature]):
            inside &= (low < values) & (values <= high)
    if by_answer and not tree.is_leaf[node]:
        child = tree.yes[node] + (x[:, tree.feature[node]] > tree.threshold[node])
        return np.where(child == tree.sides(node, space)[0], 1.0, -1.0) * inside
    return np.where(inside, 1.0, _OUTSIDE) * inside.any()


def _tree_of(model: Model) -> Tree:
    if isinstance(model, ShowsMembers):
        return model.member(model.current)
    assert isinstance(model, Branching)
    return model.tree


def _correction(tree: Tree, node: int, problem: TableProblem) -> tuple[str, Array]:
    """What a boosted tree adds there; and values that have the color of the class that it favors, or of its sign."""
    if problem.classes:
        favor = favors(tree)[node]
        k = int(favor.argmax())
        return f"{problem.classes[k]} +{short(favor[k], 3)}", np.eye(len(favor))[k]
    value, reach = float(tree.values[node, 0]), float(np.abs(tree.values).max()) or 1.0
    return f"{'+' * (value > 0)}{short(value, 3)}", np.interp([value], (-reach, reach), target_span(problem))


def _opened(tree: Tree, top: int, path: frozenset[int], most_ends: int, most_levels: int) -> set[int]:
    """The nodes whose children are drawn: those on the query's path first, and then in the order they were split."""
    opened, waiting = set[int](), [(False, int(tree.yes[top]), top)]
    while waiting and len(opened) + 2 <= most_ends:
        _, yes, node = heapq.heappop(waiting)
        if yes > 0 and tree.depth[node] - tree.depth[top] + 2 <= most_levels:
            opened.add(node)
            for child in yes, yes + 1:
                heapq.heappush(waiting, (child not in path, int(tree.yes[child]), child))
    return opened


def _places(tree: Tree, space: FeatureSpace, top: int, opened: set[int]) -> dict[int, float]:
    """The ends are evenly spaced, and each other node is midway between its children."""
    places, ends = dict[int, float](), iter(range(len(opened) + 1))

    def place(node: int) -> float:
        if node in opened:
            places[node] = sum(map(place, tree.sides(node, space))) / 2
        else:
            places[node] = (next(ends) + 0.5) / (len(opened) + 1)
        return places[node]

    place(top)
    return places


def _folded(tree: Tree, drawn: Indices) -> Indices:
    """For each drawn node, how many others have it as their nearest drawn ancestor."""
    owner = tree.parent.clip(0)
    owner[drawn] = drawn
    while not np.array_equal(owner, further := owner[owner]):
        owner = further
    return np.bincount(owner, minlength=tree.size) - 1


def _contents(values: Array, classes: tuple[str, ...]) -> str:
    if not classes:
        return f"mean {number(values[0])}"
    present = [k for k in np.argsort(-values, kind="stable") if values[k]]
    told = [f"{percent(values[k])} {classes[k]}" for k in present[:_MOST_CLASSES_TOLD]]
    return ", ".join([*told, "…"] if len(present) > len(told) else told)
