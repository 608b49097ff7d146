"""Rows in a model's own space, and the directions that span it."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mlexplorer.core.arrays import Array, Indices, thinned
from mlexplorer.core.capabilities.clustering import HasCenters
from mlexplorer.core.capabilities.embedding import Decomposes, Embeds, Encodes, Places
from mlexplorer.core.wording import percent
from mlexplorer.core.worksheet import Bar, Cell, Table, Worksheet
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.axes import jitter
from mlexplorer.scenes.data.rows import visible_rows
from mlexplorer.scenes.pictures import examples
from mlexplorer.scenes.pictures.examples import Example

_MOST_DOTS, _MOST_LOADINGS = 20_000, 20
_FEWEST_PICTURES, _MOST_PICTURES = 11, 96


@dataclass(frozen=True)
class Placed:
    """Training rows, and then validation rows if the model can place those."""

    points: Array
    rows: Indices
    held_out: int
    axes: tuple[str, ...]
    """All that there are."""
    shown: tuple[int, int]
    groups: Indices
    colored_by: Literal["clusters", "classes", ""]
    radius: float | None


def placed(snapshot: Snapshot, chosen: tuple[int, int] | None) -> Placed | None:
    problem, model = snapshot.table, snapshot.model
    if not isinstance(model, Embeds) or (embedding := model.embedding()) is None:
        return None
    (rows, training), codes, count = visible_rows(problem), embedding.points, len(embedding.axes)
    if isinstance(model, Encodes) and len(rows) > training:
        codes = np.vstack([codes, model.encode(problem.samples(Part.VALIDATION).x)])
    rows, some = rows[: len(codes)], thinned(len(codes), _MOST_DOTS)
    across, up = chosen if chosen and max(chosen) < count else embedding.telling
    heights = codes[some, up] if count > 1 else jitter("code", rows[some])
    groups = np.full(len(rows), -1)
    colored_by: Literal["clusters", "classes", ""] = ""
    if embedding.groups is not None:
        groups, colored_by = embedding.groups, "clusters"
    elif isinstance(model, Encodes | Places) and problem.target and problem.classes:
        groups, colored_by = problem.target.values[rows], "classes"
    points, held_out = np.column_stack([codes[some, across], heights]), int((some >= training).sum())
    return Placed(
        points, rows[some], held_out, embedding.axes, (across, up), groups[some], colored_by, embedding.radius
    )


def variance_shares(snapshot: Snapshot) -> tuple[Array, int]:
    """And how many components are kept."""
    assert isinstance(snapshot.model, Decomposes)
    return snapshot.model.components().shares.clip(0, 1), snapshot.model.kept


def component_pictures(snapshot: Snapshot) -> list[Example]:
    problem, model = snapshot.table, snapshot.model
    if isinstance(model, HasCenters):
        centers = examples.of_features(problem, model.centers()[:_MOST_PICTURES])
        return [replace(center, caption=str(j), class_index=j) for j, center in enumerate(centers)]
    assert isinstance(model, Decomposes)
    found = model.components()
    directions = found.directions[: min(max(model.kept, _FEWEST_PICTURES), _MOST_PICTURES)]
    names = [f"PC{j + 1}" for j in range(len(directions))]
    return [*examples.of_features(problem, found.mean, ["mean"]), *examples.of_weights(problem, directions, names)]


def loadings(snapshot: Snapshot, most: int) -> Worksheet:
    """Of the first `most` components. Among many features, those that weigh most in them."""
    model, names = snapshot.model, snapshot.table.features.space.names
    assert isinstance(model, Decomposes)
    found = model.components()
    directions = found.directions[: min(most, max(model.kept, 2))]
    shown = np.sort(np.argsort(-np.abs(directions).max(axis=0), kind="stable")[:_MOST_LOADINGS])
    headers = [text for j in range(len(directions)) for text in (f"PC{j + 1}", " ")]
    rows = [(names[i], *_loading_cells(directions[:, i])) for i in shown]
    rows.append(("variance", *(cell for share in found.shares[: len(directions)] for cell in (percent(share), ""))))
    features = "centered, scaled features" if snapshot.table.features.space.is_scaled else "centered features"
    said = f"A component is the sum of the {features} times these loadings."
    if len(shown) < len(names):
        said += f" These are the {len(shown)} of {len(names):,} features that weigh most."
    return Table(("", *headers), tuple(rows)), said


def _loading_cells(values: Array) -> list[Cell]:
    """Each as a number and as a bar."""
    return [cell for value in values.tolist() for cell in (f"{value:z.3f}".replace("-", "−"), Bar(value))]
