"""Short ways to make experiments and compare states."""

import dataclasses

import numpy as np

from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.sources import Given, source_named
from mlexplorer.data.split import Split
from mlexplorer.data.worlds import World, mdp_of
from mlexplorer.data.worlds.driving import Drive
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.engine.run import Run
from mlexplorer.learners import learner_named
from mlexplorer.numerics import bellman


def table(**columns):
    """A dataset whose last column is the target."""
    made = [
        Column.of_labels(name, values) if isinstance(values[0], str) else Column.of_numbers(name, values)
        for name, values in columns.items()
    ]
    return Dataset("table", tuple(made), target=made[-1].name)


def run_of(data, model, *, split="60/20/20", seed=0, features=None, stop=None, **settings):
    """A run at step 0, on a dataset, a world, or the name of a built-in one."""
    source = Given() if isinstance(data, Dataset) else data if isinstance(data, World) else source_named(data)
    experiment = Experiment(
        data=source,
        learner=learner_named(model).create(**settings),
        features=FeatureChoice.create(**features or {}),
        split=Split().with_shares(split),
        seed=seed,
        stop=StopRule.create(**stop or {}),
    )
    return Run(experiment, data if isinstance(data, Dataset) else source.load())


def finished(data, model, **options):
    """The last snapshot of a run."""
    run = run_of(data, model, **options)
    run.finish()
    return run.snapshot()


def demonstrated(name, times=3, mistakes=0.1):
    """A built-in world with simulated drives to its end, in which a share of the keys are pressed at random."""
    world, rng = source_named(name), np.random.default_rng(0)
    drive = Drive(mdp_of(world), world.discount)
    best = bellman.solution(drive.mdp, world.discount).policy.argmax(axis=1)
    for _ in range(times):
        while not drive.is_over:
            drive = drive.moved(int(rng.integers(4) if rng.random() < mistakes else best[drive.position]))
        world, drive = world.with_demonstration(drive.choices), drive.restarted()
    return world


def same_state(first, second):
    """To the bit."""
    if first is second:
        return True
    if dataclasses.is_dataclass(first):
        names = [field.name for field in dataclasses.fields(first)]
        return type(first) is type(second) and all(same_state(getattr(first, n), getattr(second, n)) for n in names)
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(same_state(first[name], second[name]) for name in first)
    if isinstance(first, tuple):
        return len(first) == len(second) and all(map(same_state, first, second))
    if isinstance(first, np.ndarray):
        return np.array_equal(first, second, equal_nan=first.dtype.kind == "f")
    return first == second
