"""The standalone script for linear, logistic and network models.

`numpy_script.template` holds its features and its loop. The model, the loss, the optimizer and the autodiff are
excerpts of the code that ran, so they round alike: a network magnifies any difference.
"""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from mlexplorer.core.progress import Progress
from mlexplorer.data.dataset import Column
from mlexplorer.data.features.encoders import Numbers, OneHot
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.descent.settings import NEWTON
from mlexplorer.learners.supervised.linear.defaults import LinearRegression
from mlexplorer.learners.supervised.logistic.defaults import LogisticRegression
from mlexplorer.learners.supervised.mlp.defaults import Network
from mlexplorer.numerics.optimizers import OPTIMIZERS
from mlexplorer.workspace.script_export.excerpts import excerpt
from mlexplorer.workspace.script_export.literals import array, enclosed, literal, needs_packing
from mlexplorer.workspace.script_export.replay import Replay, cells_of
from mlexplorer.workspace.script_export.template import filled, shown_in_the_app

_BORROWED = {
    name: f"mlexplorer.{module}"
    for module, names in {
        "core.randomness": ["generator"],
        "numerics.autodiff.tape": ["Node", "Tape"],
        "numerics.losses": [
            "SQUARED",
            "HALF_SQUARED",
            "ABSOLUTE",
            "huber",
            "LOGISTIC",
            "SOFTMAX",
            "HINGE",
            "MULTICLASS_HINGE",
        ],
        "numerics.newton": ["LinearObjective"],
        "numerics.optimizers": list(OPTIMIZERS),
        "numerics.parameters": ["ParameterLayout"],
        "numerics.penalties": ["Penalty"],
    }.items()
    for name in names
}
"""The module of each name that the template may use."""
_TRACED = "np.matmul", "np.add", "np.tanh"
_NO_DATA = dict.fromkeys(("table", "part", "start", "moves", "edits"), "None")

Filling = tuple[set[str], dict[str, object]]
"""Flags and values for the template."""


def needs_only_numpy(snapshot: Snapshot) -> bool:
    learner, live = snapshot.learner, snapshot.experiment.live_settings(snapshot.step)
    if isinstance(learner, Network) and (not learner.is_plain or "dropout" in live):
        return False
    if snapshot.experiment.features.is_prepared or dict(learner).get("class_weight") == "balanced":
        return False
    return type(learner) in (LinearRegression, LogisticRegression, Network) and all(
        isinstance(encoder, Numbers | OneHot) for encoder in snapshot.table.features.encoders
    )


def numpy_script(snapshot: Snapshot, progress: Progress) -> str:
    replay = Replay.of(snapshot, progress)
    flags: set[str] = set()
    values: dict[str, object] = {
        "title": snapshot.learner.title,
        "steps": snapshot.step,
        "seed": snapshot.experiment.seed,
        "shown": shown_in_the_app(snapshot),
    }
    for own_flags, own_values in (
        _data(replay),
        _features(snapshot.table, replay),
        _model(snapshot),
        _training(snapshot, replay),
    ):
        flags |= own_flags
        values |= own_values
    glue = filled("numpy_script", flags, values | _NO_DATA | dict.fromkeys(("imports", "algorithm", "helpers"), ""))
    algorithm = as_algorithm(snapshot.learner, snapshot.table.task)
    borrowed = excerpt(algorithm, glue, _BORROWED, _TRACED if "network" in flags else ())
    return filled("numpy_script", flags, values | vars(borrowed))


def _chosen(**flags: object) -> set[str]:
    return {name for name, holds in flags.items() if holds}


def _data(replay: Replay) -> Filling:
    packed = needs_packing(column.values for column in replay.columns)

    def source(column: Column) -> str:
        if packed and column.kind == "category":
            return f"{array(np.array([*column.levels, ''], dtype=object), 2)}[{array(column.values, 2, packed)}]"
        return array(cells_of(column), 2, packed)

    return _chosen(packed=packed, moves=replay.moves, edits=replay.edits), {
        "table": enclosed("{}", (f"{literal(column.name)}: {source(column)}" for column in replay.columns), 1),
        "part": array(replay.parts, 1, packed),
        "start": enclosed("{}", (f"{literal(name)}: {array(each, 2)}" for name, each in replay.start.items()), 1),
        "moves": literal(replay.moves, 1),
        "edits": enclosed(
            "{}",
            (
                f"{step}: {enclosed('[]', (enclosed('()', map(literal, edit), 3) for edit in edits), 2)}"
                for step, edits in replay.edits.items()
            ),
            1,
        ),
    }


def _features(problem: TableProblem, replay: Replay) -> Filling:
    features, flags = problem.features, set[str]()
    formulas: list[str] = []
    for encoder in features.encoders:
        if isinstance(encoder, Numbers):
            numbers = {name: f"table[{literal(name)}]" for name in encoder.fill}
            for name, mean in encoder.fill.items():
                if any(isinstance(cell, float) and math.isnan(cell) for cell in replay.values_of(name)):
                    numbers[name] = f"filled({numbers[name]}, {literal(mean)})"
                    flags.add("gaps")
            for term in encoder.terms:
                product = " * ".join(numbers[name] for name in term.columns)
                formulas.append(f"np.sin({product})" if term.kind == "sine" else product)
        elif isinstance(encoder, OneHot):
            flags.add("categories")
            levels, cells = encoder.column.levels, f"table[{literal(encoder.column.name)}]"
            seen = [levels[code] for code in encoder.seen]
            has_others = bool(set(replay.values_of(encoder.column.name)) - set(seen))
            for code in encoder.encoded:
                if has_others and code == encoder.commonest:
                    flags.add("unseen")
                    rest = [level for level in seen if level != levels[code]]
                    formulas.append(f"1 - among({cells}, {literal(rest, 2)})")
                else:
                    formulas.append(f"among({cells}, {literal([levels[code]], 2)})")
    named = (f"({literal(name)}, {formulas[j]})" for name, j in zip(features.space.names, features.kept, strict=True))
    scaled = problem.choice.scale != "none"
    flags |= (
        {"scaled", "canvas" if problem.table.extent or problem.table.is_worked else problem.choice.scale}
        if scaled
        else set()
    )
    space = features.space
    unscaled = [
        j for category in space.categories for j in category.features if (space.offset[j], space.scale[j]) == (0, 1)
    ]
    return flags | _chosen(plain_levels=unscaled), {
        "first_level": min(unscaled, default=0),
        "features": enclosed("[]", named, 1),
        "offset": literal(features.space.offset.tolist(), 1),
        "scale": literal(features.space.scale.tolist(), 1),
        "scaling": ", offset, scale" if scaled else "",
        "target": literal(problem.task.target),
        "classes": literal(problem.classes),
    }


def _model(snapshot: Snapshot) -> Filling:
    learner: Any = snapshot.learner
    task, threshold = snapshot.table.task, snapshot.threshold
    kind = "numbers" if not task.classes else "two" if len(task.classes) == 2 else "many"
    names = {"log": "SOFTMAX", "hinge": "MULTICLASS_HINGE"} if kind == "many" else {"log": "LOGISTIC"}
    loss = learner.loss or "log"
    is_network = isinstance(learner, Network)
    flags = _chosen(
        worked=task.is_worked,
        sum=learner.sums_losses,
        network=is_network,
        linear=not is_network,
        threshold=threshold,
        single=learner.float_type is np.float32,
    )
    return flags | {kind}, {
        "threshold": threshold and f"CLASSES.index({literal(threshold.positive)}), {literal(threshold.value)}",
        "model": learner.algorithm.__name__,
        "loss": f"huber({literal(learner.delta)})"
        if loss == "huber"
        else names.get(loss, loss.upper().replace("-", "_")),
        "training_loss": f"huber({literal(learner.delta)} / unit)" if is_network and loss == "huber" else "loss",
    }


def _training(snapshot: Snapshot, replay: Replay) -> Filling:
    learner: Any = snapshot.learner
    optimizer, task = learner.optimizer, snapshot.table.task
    stages = {step: _settings(each) for step, each in replay.learners.items()}
    idle = {"l1": 0, "l2": 0, "decay": 0, "batch_size": "all"}
    keys = [key for key in stages[0] if any(stage[key] != idle.get(key) for stage in stages.values())]
    changes = {
        step: changed
        for (_, old), (step, new) in pairwise(stages.items())
        if (changed := {key: new[key] for key in keys if new[key] != old[key]})
    }
    share = " / len(x)" if learner.sums_losses else ""
    rows = "[batch]" if "batch_size" in keys else ""
    batch = [
        f"x{rows}",
        f"((t{rows} - center) / unit)" if isinstance(learner, Network) and not task.classes else f"t{rows}",
    ]
    if learner.float_type is np.float32:
        batch = [f"{each}.astype(np.float32)" for each in batch]
    return _chosen(live=changes, batches=rows) | {optimizer, *keys}, {
        "settings": literal({key: stages[0][key] for key in keys}),
        "changes": literal(changes),
        "optimizer": optimizer,
        "rows": f"len(x{rows})",
        "memory": len(learner.blank_memory(0)),
        "beta": 'settings["momentum"]' if "momentum" in keys else "0",
        "batch": ", ".join(batch),
        "penalty": ", ".join(f'{key}=settings["{key}"]{share}' for key in ("l1", "l2") if key in keys) or "l2=0",
    }


def _settings(learner: Any) -> dict[str, Any]:
    penalty = {key: learner.strength if learner.penalty == key else 0 for key in ("l1", "l2")}
    if learner.optimizer == NEWTON:
        return penalty
    keys = ["learning_rate", "batch_size", "decay"]
    if OPTIMIZERS[learner.optimizer].uses_beta:
        keys.append("momentum")
    return {key: getattr(learner, key) for key in keys} | penalty
