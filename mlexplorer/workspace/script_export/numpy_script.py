"""The standalone script for linear, logistic and network models. Its code is in `numpy_script.template`.

The template does its arithmetic in the learners' own order. A network magnifies any difference in rounding.
"""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from mlexplorer.core.progress import Progress
from mlexplorer.core.randomness import generator
from mlexplorer.data.dataset import Column
from mlexplorer.data.features.encoders import Numbers, OneHot
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.learners.descent.settings import NEWTON
from mlexplorer.learners.supervised.linear.defaults import LinearRegression
from mlexplorer.learners.supervised.logistic.defaults import LogisticRegression
from mlexplorer.learners.supervised.mlp.defaults import Network
from mlexplorer.numerics.optimizers import OPTIMIZERS
from mlexplorer.workspace.script_export.literals import array, enclosed, literal, needs_packing
from mlexplorer.workspace.script_export.replay import Replay, cells_of
from mlexplorer.workspace.script_export.template import filled, shown_in_the_app

Filling = tuple[set[str], dict[str, object]]
"""Flags and values for the template."""


def needs_only_numpy(snapshot: Snapshot) -> bool:
    return type(snapshot.learner) in (LinearRegression, LogisticRegression, Network) and all(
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
    return filled("numpy_script", flags, values)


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
        "start": array(replay.start, 1),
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
    flags |= {"scaled", "canvas" if problem.table.extent else problem.choice.scale} if scaled else set()
    space = features.space
    unscaled = [
        j for category in space.categories for j in category.features if (space.offset[j], space.scale[j]) == (0, 1)
    ]
    return flags | _chosen(by_column=np.isfortran(np.asarray(problem.task.x)), plain_levels=unscaled), {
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
    task, is_network = snapshot.table.task, isinstance(snapshot.learner, Network)
    layout, loss = learner.layout(task), learner.loss or "log"
    flags = {loss, "numbers" if not task.classes else "two" if len(task.classes) == 2 else "many"}
    flags |= {"network", learner.activation.replace("linear", "identity")} if is_network else {"linear"}
    threshold = snapshot.threshold
    return flags | _chosen(threshold=threshold), {
        "threshold": threshold and f"CLASSES.index({literal(threshold.positive)}), {literal(threshold.value)}",
        "loss_label": learner.criterion(task).label,
        "delta": literal(getattr(learner, "delta", None)),
        "delta_argument": ", delta" if is_network and loss == "huber" else "",
        "widths": literal(layout.widths),
        "outputs": layout.widths[-1],
        "size": layout.size,
        "start_key": _spawn_key("start"),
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
    penalties = [key for key in ("l1", "l2") if key in keys]
    memory = [] if optimizer == NEWTON else list(OPTIMIZERS[optimizer].memory_names)
    if optimizer == "adam":
        memory.append("updates")
    rows = "[batch]" if "batch_size" in keys else ""
    targets = f"t{rows}"
    if isinstance(learner, Network) and not task.classes:
        targets = f"({targets} - center) / unit"
        if learner.loss == "huber":
            targets += ", DELTA / unit"
    flags = _chosen(
        settings=keys,
        live=changes,
        batches=rows,
        decay="decay" in keys,
        memory=memory,
        least_squares=optimizer == NEWTON and "l1" not in keys and len(task.classes) <= 2,
    )
    terms = {"l1": " + l1 * np.abs(at) @ mask", "l2": " + l2 * at**2 @ mask"}
    return flags | {optimizer, *penalties}, {
        "settings": literal({key: stages[0][key] for key in keys}),
        "changes": literal(changes),
        "memory": " = ".join(memory),
        "batch": f"x{rows}, {targets}",
        "shuffle_stream": _spawn_key("shuffle")[0],
        "gain": {"sgd": "rate", "momentum": "rate / (1 - beta)", "nesterov": "rate / (1 - beta)"}.get(
            optimizer, "gain"
        ),
        "penalty_arguments": "".join(f", {name}" for name in ["mask", *penalties]) if penalties else "",
        "penalty_settings": "".join([", mask", *(f', settings["{key}"]' for key in penalties)]) if penalties else "",
        "penalty_terms": "".join(terms[key] for key in penalties),
    }


def _settings(learner: Any) -> dict[str, Any]:
    penalty = {key: learner.strength if learner.penalty == key else 0 for key in ("l1", "l2")}
    if learner.optimizer == NEWTON:
        return penalty
    keys = ["learning_rate", "batch_size", "decay"]
    if OPTIMIZERS[learner.optimizer].uses_beta:
        keys.append("momentum")
    return {key: getattr(learner, key) for key in keys} | penalty


def _spawn_key(stream: str) -> tuple[int, ...]:
    sequence = generator(0, stream).bit_generator.seed_seq
    assert isinstance(sequence, np.random.SeedSequence)
    return tuple(sequence.spawn_key)
