"""What can be said of one moment of a run, by name: `validation.loss`, `step`, `coefficients.height`."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from mlexplorer.core.capabilities.differentiable import Deep
from mlexplorer.core.capabilities.language import ATTENTION, Ablation, Writes
from mlexplorer.core.errors import InputError
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.text import MARK, SHORT_ITEM
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange, Move, SettingChange
from mlexplorer.engine.report import report
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.shifts import can_be_shifted, shifted_accuracy
from mlexplorer.engine.table_problem import TableProblem

STEADY = "model", "settings", "features", "data", "seed", "edits", "rows", "pins"
"""The groups of facts that training does not alter."""


class Facts:
    """The costly ones are worked out only if asked for, since a challenge asks at every frame."""

    def __init__(self, snapshot: Snapshot, point: Mapping[str, float | str] | None = None) -> None:
        self.snapshot, self._point = snapshot, point

    def get(self, name: str) -> Any:
        """None if this run has no such fact."""
        group = name.partition(".")[0]
        if group == "shifted":
            pixels = name.partition(".")[2]
            is_known = pixels.isdecimal() and len(pixels) < 4 and can_be_shifted(self.snapshot)
            return shifted_accuracy(self.snapshot, int(pixels)) if is_known else None
        if group in ("copied", "without"):
            return _at(self._written, name) if isinstance(self.snapshot.model, Writes) else None
        if group == "layers":
            return _at(self._layers, name)
        if group in self.snapshot.scores and _at(self._plain, name) is None:
            return _at(self.snapshot.all_scores, name)
        if group in self._plain:
            return _at(self._plain, name)
        return _at(self._curves if group == "curve" else self._reported, name)

    def listed(self) -> dict[str, Any]:
        return dict(_leaves(self._reported | self._plain | self._curves | self._layers))

    @cached_property
    def _plain(self) -> dict[str, Any]:
        snapshot, experiment = self.snapshot, self.snapshot.experiment
        changes = [change for change in experiment.replayed_changes() if change.step <= snapshot.step]
        features: dict[str, Any] = {}
        if isinstance(problem := snapshot.problem, TableProblem):
            features = dict(problem.choice) | {"terms": [term.name for term in problem.choice.terms]}
            features["computed"] = [each.name for each in problem.choice.computed]
            features["count"] = len(problem.features.space.names)
        return {
            "step": snapshot.step,
            "epoch": snapshot.epoch,
            "status": snapshot.outcome.status if snapshot.outcome else "paused",
            "train": snapshot.scores.get("train", {}),
            "validation": snapshot.scores.get("validation", {}),
            "model": snapshot.learner.name,
            "settings": dict(snapshot.learner),
            "features": features,
            "data": {key: value for key, value in experiment.data if key in ("name", *experiment.data.controls())},
            "seed": experiment.seed,
            "pins": len(snapshot.ghosts),
            "edits": {
                "points": len({change.point.row for change in changes if isinstance(change, DataChange)}),
                "moves": sum(isinstance(change, Move) for change in changes),
                "settings": sum(isinstance(change, SettingChange) for change in changes),
                "demonstrations": len(getattr(experiment.data, "demonstrations", ())),
            },
        }

    @cached_property
    def _layers(self) -> dict[str, Any]:
        signals = model.signals() if isinstance(model := self.snapshot.model, Deep) else ()
        sizes = [{"size": each.size, "gradient": each.gradient_size} for each in signals]
        return {"layers": {str(number): each for number, each in enumerate(sizes, 1)}}

    @cached_property
    def _written(self) -> dict[str, Any]:
        model = self.snapshot.model
        assert isinstance(model, Writes)
        items = [model.task.decoded(row[row >= 0]) for row in model.written(np.array([MARK]), 200, SHORT_ITEM, 1.0, 0)]
        text, first_head = self.snapshot.table.samples(Part.VALIDATION), frozenset([(0, 0)])
        ablations = (
            {"positions": Ablation(positions=True), "head": Ablation(first_head)} if ATTENTION in model.probes else {}
        )
        return {
            "copied": float(np.mean([item in model.task.items for item in items])),
            "without": {name: model.without(ablation).scores(text) for name, ablation in ablations.items()},
        }

    @cached_property
    def _curves(self) -> dict[str, Any]:
        curves, found = self.snapshot.curves, dict[str, Any]()
        for (part, measure), series in curves.series.items():
            known = np.isfinite(series) & (curves.steps <= self.snapshot.step)
            steps, values = curves.steps[known], series[known]
            if len(values):
                moves = np.diff(values) / np.maximum(np.abs(values[:-1]), 1e-12)
                found.setdefault(part, {})[measure] = {
                    "first": float(values[0]),
                    "lowest": float(values.min()),
                    "highest": float(values.max()),
                    "lowest_at": int(steps[values.argmin()]),
                    "highest_at": int(steps[values.argmax()]),
                    "rises": int((moves > 1e-9).sum()),
                    "falls": int((moves < -1e-9).sum()),
                }
        return {"curve": found}

    @cached_property
    def _reported(self) -> dict[str, Any]:
        if self.snapshot.stage.obstacle:
            return {}
        repeated = "metrics", "steps"
        return {
            key: value for key, value in report(self.snapshot, every_measure=False).items() if key not in repeated
        } | self._predicted()

    def _predicted(self) -> dict[str, Any]:
        model, problem = self.snapshot.model, self.snapshot.problem
        if not self._point or not isinstance(problem, TableProblem):
            return {}
        if set(self._point) != set(problem.features.inputs):
            raise InputError(f"A point needs a value for each of {', '.join(problem.features.inputs)}.")
        cells = tuple(self._point.items())
        table = problem.edited([PointEdit(row=problem.table.rows, cells=cells, part=Part.UNUSED)]).table
        x = problem.features.transform({name: table.column(name).values[-1:] for name in problem.features.inputs}, 1)
        if isinstance(model, Classifier):
            shares = model.probabilities(x)[0].tolist() if model.has_probabilities else []
            return {
                "prediction": problem.classes[int(model.predict(x)[0])],
                "probability": dict(zip(problem.classes, shares, strict=False)),
            }
        return {"prediction": float(model.predict(x)[0])} if isinstance(model, Regressor) else {}


def _at(value: Any, path: str) -> Any:
    """A key may itself hold a dot, as a column's name can. A list is indexed from 0, and has a `count`."""
    if isinstance(value, list | tuple):
        value = {"count": len(value), **{str(index): item for index, item in enumerate(value)}}
    if not isinstance(value, Mapping):
        return None
    if path in value:
        return list(value[path]) if isinstance(value[path], tuple) else value[path]
    inner = (_at(item, path[len(key) + 1 :]) for key, item in value.items() if path.startswith(f"{key}."))
    return next((found for found in inner if found is not None), None)


def _leaves(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        elif value is not None:
            yield f"{prefix}{key}", value
