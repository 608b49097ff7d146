"""A graph that joins each row to its nearest neighbors, and the eigenvectors of its Laplacian.

    wᵢⱼ = exp(−a dᵢⱼ² / σᵢσⱼ) · sᵢⱼᵇ

σᵢ is the geometric mean of row i's mean distance to its neighbors and that of all rows, so sparse regions hold
together while outliers stay far. sᵢⱼ is the share of their neighborhoods that the two rows have in common: a chance
link across a gap has little, a link along a curve much.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.randomness import generator
from mlexplorer.numerics.fast.centers import chunks
from mlexplorer.numerics.fast.neighbors import Search, nearest, search_among
from mlexplorer.numerics.fast.reuse import reused

_WEAKEST = 1e-9
_LARGEST_DENSE = 1_000
_LANCZOS_RESTARTS = 100
_TINY = 1e-300


@dataclass(frozen=True)
class Weighting:
    a: int
    b: int

    @property
    def latex(self) -> str:
        return rf"w_{{ij}} = e^{{-{self.a if self.a != 1 else ''}d_{{ij}}^2 / \sigma_i \sigma_j}}\, s_{{ij}}^{self.b}"


BROAD = Weighting(1, 4)
"""For spreading, which needs links that carry a label over the gaps within a shape."""
NARROW = Weighting(2, 3)
"""For cutting, which needs weak links between shapes that lie close, such as the arms of a spiral."""


@dataclass(frozen=True, eq=False)
class NeighborGraph:
    weights: Any
    """W: a symmetric CSR array."""
    neighbors: Indices
    """(rows, n): each row's nearest other rows. The next three arrays match it."""
    distances: Array
    shared: Array
    links: Array
    widths: Array
    """σ"""
    pieces: Indices
    """Which connected piece each row is in. The largest is 0."""
    originals: Indices
    """For each row, the first row at the very same place."""
    search: Search

    @property
    def piece_count(self) -> int:
        return int(self.pieces.max()) + 1

    @cached_property
    def degrees(self) -> Array:
        """D: the summed weight of each row's links."""
        return np.asarray(self.weights.sum(axis=1))

    def votes(self, x: Matrix) -> tuple[Array, Indices, Array]:
        """Distances, rows and shares of each query's neighbors. Shares go as 1/d², so a row speaks for its place."""
        distances, rows = self.search.nearest(x, self.neighbors.shape[1])
        shares = np.divide(distances[:, :1], distances, out=np.ones_like(distances), where=distances > 0) ** 2
        return distances, rows, shares / shares.sum(axis=1, keepdims=True)

    def blend(self, values: Array, x: Matrix) -> Array:
        """For each query, the mean of its neighbors' rows of `values`, weighted by their votes."""
        _, rows, shares = reused((x,), "votes", self, lambda: self.votes(x), most=2)
        return np.asarray(sum(share[:, None] * values[row] for row, share in zip(rows.T, shares.T, strict=True)))


def neighbor_graph(x: Matrix, n: int, weighting: Weighting, copies_as_one: bool = False) -> NeighborGraph:
    settings = n, weighting, copies_as_one
    return reused((x,), "graph", settings, lambda: _linked(x, *settings), most=4)


def _linked(x: Matrix, n: int, weighting: Weighting, copies_as_one: bool = False) -> NeighborGraph:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    search, own = search_among(x), np.arange(x.shape[0])
    distances, neighbors, originals = _nearest_others(search, x, n)
    if copies_as_one and not distances.all() and len(places := np.unique(originals)) > n:
        return _with_copies(_linked(x[places], n, weighting), places, originals, search)

    def spread_out(values: Array, columns: Indices) -> Any:
        starts = np.arange(0, columns.size + 1, columns.shape[1])
        return csr_array((values.flatten(), columns.flatten(), starts), (len(own), len(own))).sorted_indices()

    around = spread_out(np.ones((len(own), n + 1)), np.column_stack([own, neighbors]))
    common = [
        (around[np.repeat(own[chunk], n)] * around[neighbors[chunk].ravel()]).sum(axis=1)
        for chunk in chunks(len(own), n)
    ]
    shared = np.concatenate(common).reshape(-1, n) / (n + 1)
    widths = np.sqrt(distances.mean(axis=1) * distances.mean())
    scales = np.maximum(widths[:, None] * widths[neighbors], distances**2 / 100 + _TINY)
    links = np.maximum(np.exp(-weighting.a * distances**2 / scales) * shared**weighting.b, _WEAKEST)
    directed = spread_out(links, neighbors)
    weights = directed.maximum(directed.T).tocsr()
    pieces = connected_components(weights, directed=False)[1]
    by_size = np.argsort(np.argsort(-np.bincount(pieces), kind="stable"))
    return NeighborGraph(weights, neighbors, distances, shared, links, widths, by_size[pieces], originals, search)


def _nearest_others(search: Search, x: Matrix, n: int) -> tuple[Array, Indices, Indices]:
    """Each row's distances to its n nearest other rows; those rows; and the first row at its own place."""
    distances, found = search.nearest(x, n + 1)
    others = found != np.arange(len(found))[:, None]
    others[others.all(axis=1), -1] = False  # among many copies, a row may not have found itself
    return distances[others].reshape(-1, n), found[others].reshape(-1, n), found[:, 0]


def _with_copies(of_places: NeighborGraph, places: Indices, originals: Indices, search: Search) -> NeighborGraph:
    """Copies would be one another's only neighbors, and so an island. Here each hangs from its original instead."""
    from scipy.sparse import coo_array

    rows, place = len(originals), np.searchsorted(places, originals)
    copies, links = np.flatnonzero(originals != np.arange(rows)), of_places.weights.tocoo()
    # Together they weigh as much as the original's other links, so that a large crowd does not shut itself off.
    ties = (of_places.degrees / np.bincount(place))[place[copies]]
    starts = np.concatenate([places[links.row], copies, originals[copies]])
    ends = np.concatenate([places[links.col], originals[copies], copies])
    weights = coo_array((np.concatenate([links.data, ties, ties]), (starts, ends)), (rows, rows)).tocsr()
    return NeighborGraph(
        weights,
        neighbors=places[of_places.neighbors][place],
        distances=of_places.distances[place],
        shared=of_places.shared[place],
        links=of_places.links[place],
        widths=of_places.widths[place],
        pieces=of_places.pieces[place],
        originals=originals,
        search=search,
    )


def laplacian_eigenvectors(graph: NeighborGraph, count: int) -> tuple[Array, Array]:
    """The `count` smallest eigenvalues of L = I − D^−½ W D^−½, rising, and their eigenvectors as columns.

    Each piece of the graph brings an eigenvalue of 0, and iterative solvers miss repeats. So the pieces are solved
    one by one, and where there are `count` or more, the largest supply the vectors.
    """
    root = np.sqrt(graph.degrees)
    normalized = (graph.weights * (1 / root) * (1 / root)[:, None]).tocsr()
    spare, found = count - graph.piece_count, []
    for piece in range(min(count, graph.piece_count)):
        rows = np.flatnonzero(graph.pieces == piece)
        found.append((0.0, rows, root[rows] / np.linalg.norm(root[rows])))
        if spare > 0:
            values, vectors = _largest(normalized[rows][:, rows], min(spare + 1, len(rows)))
            found += [(max(1 - values[j], _TINY), rows, vectors[:, j]) for j in np.argsort(-values)[1:]]
    found = sorted(found, key=lambda each: each[0])[:count]
    columns = np.zeros((len(root), count))
    for column, (_, rows, vector) in zip(columns.T, found, strict=True):
        column[rows] = vector * np.sign(vector[np.abs(vector).argmax()])
    return np.array([value for value, _, _ in found]).round(15), columns


def every_row_placed(points: Array, graph: NeighborGraph, x: Matrix) -> Array:
    """Two repairs to the eigenvectors' rows, which a connected graph of distinct rows does not need."""
    k, points = points.shape[1], points.copy()
    placed = graph.pieces < k
    if not placed.all():  # a piece with no eigenvector of its own goes with the nearest that has one
        gaps, found = nearest(x[np.flatnonzero(placed)], x[np.flatnonzero(~placed)], 1)
        pieces = graph.pieces[~placed] - k
        by_gap = np.argsort(gaps[:, 0], kind="stable")
        closest = by_gap[np.unique(pieces[by_gap], return_index=True)[1]]
        points[~placed] = points[placed][found[closest, 0]][pieces]
    totals = np.zeros_like(points)
    np.add.at(totals, graph.originals, points)  # copies of a row have links of their own, but must not be parted
    return totals[graph.originals]


def _largest(matrix: Any, count: int) -> Any:
    """Lanczos is slow on long, thin graphs. Those are the ones that are cheap to factorize."""
    from scipy.linalg import eigh
    from scipy.sparse.linalg import ArpackNoConvergence, eigsh

    size = matrix.shape[0]
    if size <= _LARGEST_DENSE:
        return eigh(matrix.toarray(), subset_by_index=(size - count, size - 1))
    start = generator(0, "eigenvectors").normal(size=size)
    try:
        return eigsh(matrix, count, which="LA", v0=start, ncv=2 * count + 30, maxiter=_LANCZOS_RESTARTS, tol=1e-12)
    except ArpackNoConvergence:
        return eigsh(matrix.tocsc(), count, sigma=1 + 1e-7, v0=start, tol=1e-9)
