"""What PCA and the autoencoder share: how a row and its reconstruction are shown."""

import numpy as np

from mlexplorer.core.arrays import Array, dense, thinned
from mlexplorer.core.capabilities.embedding import Embedding, Encodes
from mlexplorer.core.errors import InputError
from mlexplorer.core.exhibits import Lines, Markers, Overlay
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import number, subscript
from mlexplorer.core.worksheet import Cell, Formula, Table, Worksheet
from mlexplorer.learners.unsupervised.clusters import cloud_of, coordinates
from mlexplorer.numerics.fast.centers import Cloud, distinct_rows

_MOST_PROJECTIONS = 300
_MOST_FEATURES = 8


def usual_k(task: Samples) -> int:
    """Two can be drawn, but fewer than the features are needed for anything to be squeezed."""
    return max(1, min(2, task.width - 1))


def check_varies(task: Samples) -> None:
    if distinct_rows(task.x, 2) < 2:
        raise InputError("All the training rows are the same, so there is no variance to explain.")


def embedding(codes: Array) -> Embedding:
    return Embedding(codes, tuple(f"z{subscript(j + 1)}" for j in range(codes.shape[1])))


def spread_of(samples: Samples, task: Samples) -> float:
    """Their mean squared distance from the mean of the training rows."""
    return samples.remember(("around", task), lambda: float(Cloud(samples.x, cloud_of(task).origin).squares.mean()))


def projections(model: Encodes, task: Samples, query: Array | None) -> tuple[Overlay, ...]:
    rows = dense(task.x[thinned(task.rows, _MOST_PROJECTIONS)])
    overlays: list[Overlay] = [Lines("projections", np.stack([rows, model.reconstruct(rows)], 1), style="faint")]
    if query is not None:
        rebuilt = model.reconstruct(query)
        overlays.append(Lines("error", np.stack([dense(query), rebuilt], 1), style="dashed"))
        overlays.append(Markers("reconstruction", rebuilt, shape="cross"))
    return tuple(overlays)


def round_trip(model: Encodes, task: Samples, query: Array) -> Worksheet:
    """One row beside its reconstruction. Beyond a few features, those that miss least are summed."""
    row, code = dense(query)[0], model.encode(query)
    rebuilt = model.decode(code)[0]
    misses = (row - rebuilt) ** 2
    shown = np.sort(np.argsort(-misses, kind="stable")[:_MOST_FEATURES])
    rows: list[tuple[Cell, ...]] = [
        (task.space.names[j], float(row[j]), float(rebuilt[j]), float(misses[j])) for j in shown
    ]
    if len(shown) < len(row):
        rows.append((f"{len(row) - len(shown):,} others", "", "", float(np.delete(misses, shown).sum())))
    return (
        f"The code is z = {coordinates(code[0])}.",
        Table(("", "x", "rebuilt", "squared miss"), tuple(rows), bold=2),
        Formula(r"\|\hat{x} - x\|^2", f"= {number(misses.sum())}"),
    )
