"""How each learner's state is written in a file, and what shape it must have to be read.

The quoted names belong to the format. If an algorithm calls one otherwise, it is translated here. What follows from the
task, such as the training rows, is not written.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.mdp import ACTIONS, Mdp
from mlexplorer.core.task import UNLABELED, Samples
from mlexplorer.core.text import Text
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.descent.tally import Tally
from mlexplorer.learners.ensembles.growth import Grown
from mlexplorer.learners.own.stepped import Stepped, are_trees
from mlexplorer.learners.reinforcement.experience import Experience
from mlexplorer.learners.unsupervised.spectral.explain import CLUSTERS
from mlexplorer.numerics.duals import next_unsolved
from mlexplorer.numerics.fast.reuse import Reusing
from mlexplorer.numerics.gaussians import Covariance
from mlexplorer.numerics.optimizers import OPTIMIZERS, Memory
from mlexplorer.workspace.project.archive import require
from mlexplorer.workspace.project.records import ANY, WORD, Fields, Record
from mlexplorer.workspace.project.tree_arrays import packed, read_trees


@dataclass(frozen=True)
class Form:
    write: Callable[[Any], Fields]
    read: Callable[[Record, Any, Any], Any]
    """Given the record, the learner with its automatic settings filled in, and its task."""


def _as_named(*names: str, **renamed: str) -> Callable[[State], Fields]:
    """Writes these of a state, as far as it has them. A keyword is the stored name of the key that it is given."""
    keys = dict(zip(names, names, strict=True)) | renamed
    return lambda state: {stored: _plain(state[key]) for stored, key in keys.items() if key in state}


def _plain(value: Any) -> Any:
    """A tuple in a state holds covariances, or trees. A list of trees is told by the None that it begins with."""
    if not isinstance(value, tuple):
        return value
    if are_trees(value):
        return [None, *map(packed, value)]
    return [{"axes": c.axes, "variances": c.variances, "units": c.units, "ridge": c.ridge} for c in value]


def _memory(saved: Record, count: int, size: int) -> Memory:
    items = saved.items("memory", count)
    return tuple(items.floats(index, size) for index in range(count))


def _write_descent(state: DescentState) -> Fields:
    position = {"step": state.step, "updates": state.updates, "epoch": state.epoch, "position": state.position}
    return {
        "parameters": state.parameters,
        "memory": state.memory,
        "seed": state.seed,
        "tally": state.tally,
        **position,
    }


def _read_descent(saved: Record, learner: DescentLearner, task: Samples) -> DescentState:
    size, tally = learner.layout(task).size, saved.items("tally", 3) if saved.has("tally") else None
    return DescentState(
        parameters=saved.floats("parameters", size),
        memory=_memory(saved, len(learner.blank_memory(0)), size),
        seed=saved.whole("seed"),
        step=saved.whole("step"),
        updates=saved.whole("updates"),
        epoch=saved.whole("epoch"),
        position=saved.whole("position"),
        tally=Tally(tally.whole(0), tally.number(1), tally.number(2)) if tally else Tally(),
    )


def _write_smo(state: State) -> Fields:
    return _as_named("beta", "slope", "turn")(state) | {"unsolved": state["pairs"][:, 0] >= 0}


def _read_smo(saved: Record, learner: AnyLearner, task: Samples) -> State:
    machine = as_algorithm(learner, task)
    with Reusing(task):
        duals = machine.problems(task.x, task.y)
    beta, slope = (saved.floats(name, duals[-1].span.stop) for name in ("beta", "slope"))
    pairs = np.full((len(duals), 2), -1)
    for index in np.flatnonzero(saved.flags("unsolved", len(duals))):
        pairs[index] = machine.best_pair(dual := duals[index], beta[dual.span], slope[dual.span])
    turn = next_unsolved(pairs, saved.whole("turn", below=len(duals)))
    return {"x": task.x, "y": task.y, "beta": beta, "slope": slope, "pairs": pairs, "turn": turn}


def _read_lms(saved: Record, learner: AnyLearner, task: Samples) -> State:
    first: State = learner.start(task, 0)
    return first | {name: saved.floats(name, len(first[name])) for name in ("theta", "beta", "errors")}


def _read_solution(saved: Record, learner: object, task: Samples) -> State:
    beta, singular = saved.floats("beta", task.rows), saved.one_of("singular", False, True)
    return {"x": task.x, "y": task.y, "beta": beta, "singular": singular}


def _read_covariances(saved: Record, width: int, *counts: int, key: str = "covariances") -> tuple[Covariance, ...]:
    def read(one: Record) -> Covariance:
        axes = one.floats("axes", width, ANY)
        variances, units = one.floats("variances", axes.shape[1]), one.floats("units", width)
        return Covariance(axes=axes, variances=variances, units=units, ridge=one.number("ridge"))

    items = saved.items(key, *counts)
    return tuple(read(items.record(index)) for index in range(len(items)))


def _read_gaussians(saved: Record, learner: object, task: Samples) -> State:
    classes = len(task.classes)
    state = {"priors": saved.floats("priors", classes), "means": saved.floats("means", classes, task.width)}
    return state | {"covariances": _read_covariances(saved, task.width, 1, classes)}


def _read_naive(saved: Record, learner: Any, task: Samples) -> State:
    classes = len(task.classes)
    state = {"n": np.bincount(task.y, minlength=classes)[:, None], "priors": saved.floats("priors", classes)}
    if saved.has("covariances") and learner.distribution != "multinomial":  # until format 3
        variances = np.array([each.units**2 for each in _read_covariances(saved, task.width, classes)])
        return state | {"means": saved.floats("means", classes, task.width), "variances": variances}
    names = ("counts", "theta") if learner.distribution == "multinomial" else ("means", "variances")
    return state | {name: saved.floats(name, classes, task.width) for name in names}


def _write_centers(state: State) -> Fields:
    fields = _as_named("trail", "seed", "inertia", "changed", "shift", coming="next")(state)
    return fields | {"members": state["cluster"] if np.ndim(state["cluster"]) else None}


def _read_centers(saved: Record, learner: Any, task: Samples) -> State:
    trail = saved.floats("trail", learner.k, range(1, ANY.stop), task.width)
    state = {"trail": trail, "centers": trail[:, -1], "seed": saved.whole("seed"), "cluster": -1, "next": "assign"}
    if saved.one_of("coming", "assign", "move", "done") != "assign":
        state["next"] = "move"
    if saved.has("members") or state["next"] == "move":
        state["cluster"] = saved.indices("members", task.rows, below=learner.k)
        state |= {"inertia": saved.number("inertia"), "changed": saved.whole("changed")}
    return state | ({"shift": saved.number("shift")} if saved.has("shift") else {})


def _write_mixture(state: State) -> Fields:
    mixture = _as_named("weights", "covariances", "floored", means="centers")(state)
    return _as_named("trail", "seed", "gain", held="r", coming="next")(state) | {"mixture": mixture}


def _read_mixture(saved: Record, learner: Any, task: Samples) -> State:
    k, mixture = learner.k, saved.record("mixture")
    state = {
        "weights": mixture.floats("weights", k),
        "centers": mixture.floats("means", k, task.width),
        "covariances": _read_covariances(mixture, task.width, k),
        "floored": mixture.flags("floored", k),
        "trail": saved.floats("trail", k, range(1, ANY.stop), task.width),
        "seed": saved.whole("seed"),
        "next": saved.one_of("coming", "E", "M"),
        "gain": saved.number("gain"),
    }
    return state | ({"r": saved.floats("held", k, task.rows)} if saved.has("held") or state["next"] == "M" else {})


def _read_components(saved: Record, learner: Any, task: Samples) -> State:
    directions = saved.floats("directions", range(min(learner.k, task.rows, task.width), task.width + 1), task.width)
    return {
        "mean": saved.floats("mean", task.width),
        "directions": directions,
        "variances": saved.floats("variances", len(directions)),
        "total_variance": saved.number("total_variance"),
    }


def _read_map(saved: Record, learner: object, task: Samples) -> State:
    arrays: State = {name: saved.floats(name, task.rows, 2) for name in ("points", "velocity", "gains")}
    return arrays | {"step": saved.whole("step")}


def _write_propagation(state: State) -> Fields:
    return _as_named("amounts", "shares", "change")(state) | {"labeled": np.flatnonzero(state["y"] != UNLABELED)}


def _read_propagation(saved: Record, learner: object, task: Samples) -> State:
    y, labeled = np.full(task.rows, UNLABELED), saved.indices("labeled", ANY, below=task.rows)
    y[labeled] = task.y[labeled]
    tables = {name: saved.floats(name, task.rows, len(task.classes)) for name in ("amounts", "shares")}
    return {"x": task.x, "y": y, "change": saved.number("change")} | tables


def _read_round(saved: Record, learner: object, task: Mdp) -> State:
    tables = {"values": saved.floats("values", task.cells), "policy": saved.floats("policy", task.cells, len(ACTIONS))}
    return tables | {name: saved.whole(name) for name in ("evaluations", "improvements")}


def _write_moves(state: Experience) -> Fields:
    episode = {"cell": state.cell, "chosen": state.chosen, "episode": state.episode, "payoff": state.payoff}
    tables = {"tries": state.tries, "visits": state.visits, "trail": state.trail}
    return {**tables, **episode, "seed": state.seed, "moves": state.moves, "returns": state.returns}


def _read_moves(saved: Record, learned: State, task: Mdp) -> Experience:
    chosen, returns = saved.items("chosen", 2) if saved.has("chosen") else None, saved.items("returns")
    return Experience(
        learned,
        tries=saved.indices("tries", task.cells, len(ACTIONS)),
        visits=saved.indices("visits", task.cells),
        trail=saved.indices("trail", ANY, 4, below=(task.cells, len(ACTIONS), len(ACTIONS), 2)),
        seed=saved.whole("seed"),
        cell=saved.whole("cell", below=task.cells) if saved.has("cell") else None,
        chosen=(chosen.whole(0, below=len(ACTIONS)), chosen.one_of(1, False, True)) if chosen else None,
        moves=saved.whole("moves"),
        episode=saved.whole("episode"),
        payoff=saved.number("payoff"),
        returns=tuple(returns.number(index) for index in range(len(returns))),
    )


def _read_table(saved: Record, learner: object, task: Mdp) -> Experience:
    shape = task.cells, len(ACTIONS)
    learned = {
        "q": saved.floats("q", *shape),
        "tries": saved.indices("tries", *shape),
        "episodes": saved.whole("episode"),
    }
    return _read_moves(saved, learned, task)


def _write_policy(state: State) -> Fields:
    layers = [value for name, value in state.items() if name[0] in "wb" and name[1:].isdigit()]
    network = {"parameters": np.concatenate(layers, axis=None), "memory": tuple(state.get("memory", ()))}
    return network | _as_named("baseline", "visits", "trail", "earned", "last_batch", "seed", "step", "episodes")(state)


def _read_policy(saved: Record, learner: Any, task: Mdp) -> State:
    layout, kept = learner.layout(task), len(OPTIMIZERS[learner.optimizer].memory_names)
    state: State = layout.named(saved.floats("parameters", layout.size))
    state |= {name: saved.whole(name) for name in ("seed", "step", "episodes", "last_batch")}
    state |= {"baseline": saved.floats("baseline", task.cells), "visits": saved.indices("visits", task.cells)}
    state["trail"] = saved.indices("trail", ANY, 3, below=(task.cells, len(ACTIONS), len(ACTIONS)))
    if state["step"]:
        state["memory"] = np.reshape(_memory(saved, kept, layout.size), (-1, layout.size))
        state["earned"] = saved.number("earned")
    return state


def _read_stage(saved: Record, learner: AnyLearner, task: Samples) -> Any:
    return learner.advance(learner.start(task, saved.whole("seed")), task, saved.whole("stage", below=CLUSTERS + 1))


def _write_ensemble(state: Grown) -> Fields:
    return {"trees": [*map(packed, state.values["trees"])], "seed": state.growth.seed}


def _read_ensemble(saved: Record, learner: Any, task: Samples) -> Grown:
    """The states of a run share their trees again, as they did when they were saved."""
    trees, seed = read_trees(saved.items("trees"), task.width), saved.whole("seed")
    growth = task.remember(("saved trees", learner, seed), lambda: learner.start(task, seed).growth)
    outputs = learner.view(Grown(growth, 0), task).outputs(task.x[:1]).shape[1]
    is_sound = len(trees) <= learner.trees and all(tree.values.shape[1] == outputs for tree in trees)
    require(is_sound, "a saved tree does not fit its model")
    growth.adopt(trees)
    return Grown(growth, len(trees))


def _write_own(values: State) -> Fields:
    return {name: WORD + value if isinstance(value, str) else _plain(value) for name, value in values.items()}


def _read_own(saved: Record, task: Any) -> State:
    """Any names. A list is of covariances, or of trees."""

    def read_list(name: str) -> tuple[Any, ...]:
        items = saved.items(name)
        return _read_covariances(saved, task.width, key=name) if items.has(0) else read_trees(items, task.width, 1)

    return saved.simple(read_list)


def _write_stepped(state: Stepped) -> Fields:
    return {"values": _write_own(state.values), "kept": _write_own(state.kept), "seed": state.seed, "step": state.step}


def _read_stepped(saved: Record, learner: Any, task: Any) -> Stepped:
    values, kept = (_read_own(saved.record(name), task) for name in ("values", "kept"))
    return Stepped(values, saved.whole("seed"), saved.whole("step"), kept)


def _read_own_agent(saved: Record, learner: object, task: Mdp) -> Experience:
    learned = _read_own(saved.record("values"), task)
    require(np.shape(learned.get("q", ())) == (task.cells, len(ACTIONS)), "a saved agent has no values")
    if not saved.has("kept"):
        return _read_moves(saved, learned, task)
    kept = saved.record("kept")  # until format 3
    return Experience(
        learned,
        tries=kept.indices("tries", task.cells, len(ACTIONS)),
        visits=kept.indices("visits", task.cells),
        trail=kept.indices("trail", ANY, 4, below=(task.cells, len(ACTIONS), len(ACTIONS), 2)),
        seed=saved.whole("seed"),
        cell=None if kept.number("cell") < 0 else kept.whole("cell", below=task.cells),
        moves=saved.whole("step"),
        episode=kept.whole("episodes"),
        payoff=kept.number("payoff"),
        returns=tuple(kept.floats("returns", ANY).tolist()),
    )


def _read_perceptron(saved: Record, learner: object, task: Samples) -> Stepped:
    values = saved.record("values")
    line = {"w": values.floats("w", task.width), "b": values.number("b")}
    return Stepped(
        line | ({"row": values.whole("row")} if values.has("row") else {}), saved.whole("seed"), saved.whole("step")
    )


def _read_on_text(saved: Record, learner: Any, task: Text, values: State) -> Stepped:
    state = _read_stepped(saved, learner, task)
    samples = np.asarray(state.kept.get("samples"))
    is_sound = samples.dtype.kind == "i" and samples.ndim == 3 and samples.max(initial=0) < len(task.alphabet)
    require(is_sound, "a saved sample does not fit its model")
    return replace(state, values=values)


def _read_counts(saved: Record, learner: Any, task: Text) -> Stepped:
    values, tokens = saved.record("values"), len(task.alphabet)
    cells = values.indices("cells", ANY, below=tokens**learner.n)
    table = {"V": values.one_of("V", tokens), "cells": cells, "counts": values.indices("counts", len(cells))}
    return _read_on_text(saved, learner, task, table)


def _read_weights(saved: Record, learner: Any, task: Text) -> Stepped:
    """In the algorithm's own order, which is that of the optimizer's memory."""
    values, first = saved.record("values"), task.remember(("start", learner), lambda: learner.first_values(task, 0))
    shapes = {name: each.shape for name, each in first.items() if name != "step"}
    if values.whole("step"):
        shapes["memory"] = len(OPTIMIZERS[learner.optimizer].memory_names), sum(map(prod, shapes.values()))
    weights = {name: values.floats(name, *shape).astype(np.float32) for name, shape in shapes.items()}
    return _read_on_text(saved, learner, task, weights | {"step": values.whole("step")})


DESCENT = Form(_write_descent, _read_descent)
STEPPED = Form(_write_stepped, _read_stepped)
OWN_AGENT = Form(lambda state: _write_moves(state) | {"values": _write_own(state.learned)}, _read_own_agent)
_TABLE = Form(lambda state: _write_moves(state) | {"q": state.learned["q"]}, _read_table)
FORMS: dict[str, Form] = {
    "perceptron": Form(_write_stepped, _read_perceptron),
    "knn": Form(
        _as_named("k"), lambda saved, _, task: {"x": task.x, "y": task.y, "k": saved.whole("k", task.rows + 1)}
    ),
    "tree": Form(_as_named("splits"), lambda saved, *_: {"splits": saved.whole("splits")}),
    **dict.fromkeys(("forest", "boosting"), Form(_write_ensemble, _read_ensemble)),
    "svm": Form(_write_smo, _read_smo),
    "kernel-lms": Form(_as_named("theta", "beta", "errors"), _read_lms),
    "kernel-ridge": Form(_as_named("beta", "singular"), _read_solution),
    "gda": Form(_as_named("priors", "means", "covariances"), _read_gaussians),
    "naive-bayes": Form(_as_named("priors", "means", "variances", "counts", "theta"), _read_naive),
    "kmeans": Form(_write_centers, _read_centers),
    "gmm": Form(_write_mixture, _read_mixture),
    "spectral": Form(_as_named("seed", "stage"), _read_stage),
    "pca": Form(_as_named("mean", "directions", "variances", "total_variance"), _read_components),
    "tsne": Form(_as_named("points", "velocity", "gains", "step"), _read_map),
    "label-propagation": Form(_write_propagation, _read_propagation),
    "ngram": Form(_write_stepped, _read_counts),
    **dict.fromkeys(("rnn", "transformer"), Form(_write_stepped, _read_weights)),
    "value-iteration": Form(_as_named("values"), lambda saved, _, task: {"values": saved.floats("values", task.cells)}),
    "policy-iteration": Form(_as_named("values", "policy", "evaluations", "improvements"), _read_round),
    "q-learning": _TABLE,
    "sarsa": _TABLE,
    "policy-gradient": Form(_write_policy, _read_policy),
}
"""By the model's name."""
