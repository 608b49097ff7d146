"""The ends of every setting's range, awkward tables, and what a run owes its user on any of them."""

import dataclasses
import itertools
import json
import re
from functools import cache

import numpy as np

from mlexplorer.core.arrays import dense
from mlexplorer.core.capabilities.acting import Acts
from mlexplorer.core.errors import InputError
from mlexplorer.core.exhibits import Curves, Gaussians, Levels, Spread
from mlexplorer.core.model import Explains, Partition, Regressor, ShowsStep
from mlexplorer.core.wording import NO_VALUE
from mlexplorer.core.worksheet import Table
from mlexplorer.data.sources import source_named
from mlexplorer.engine.report import report
from tests.helpers import run_of, table

_NOT_A_NUMBER = re.compile(rf"\b(nan|inf)\b|(^|[\s(=]){NO_VALUE}($|[\s).,])", re.IGNORECASE)


def ends(settings, key):
    """Every choice, or both ends of what can be typed and of the slider."""
    control = settings.controls()[key]
    if control.choices:
        return list(control.choices)
    if settings.takes(key, bool):
        return [False, True]
    if control.low is None:
        return []
    numbers = sorted({control.low, control.high, *(control.span or ())})
    if settings.takes(key, tuple):
        return [(), *((int(number),) for number in numbers)]
    return [*map(float if settings.takes(key, float) else int, numbers), *([control.top] if control.top else [])]


def switches_for(key, kind, settled):
    """The fewest choices under which `key` applies, one for each way of getting there. `settled` may refuse."""
    switches = [other for other, control in kind.controls().items() if control.high is None and other != key]
    options = [(other, value) for other in switches for value in ends(kind, other)]
    for count in range(3):
        found = []
        for chosen in map(dict, itertools.combinations(options, count)):
            try:
                found += [chosen] * (key in settled(chosen).applicable())
            except InputError:
                continue
        if found:
            return found
    return []


@cache
def few_rows(name):
    dataset = source_named(name).load()
    return dataset.take(np.random.default_rng(0).permutation(dataset.rows)[:40])


def awkward_tables(classes):
    """By name. The target holds classes or numbers."""
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 24))
    signal = a + b / 2 + rng.normal(size=24) / 5
    a[:2], signal[:2] = (-1, 1), (-1, 1)

    def made(a, b, y, unit=1.0):
        return table(a=a, b=b, y=np.where(y > 0, "yes", "no").tolist() if classes else (y + 5.5) * unit)

    tables = {
        "two rows": made(a[:2], b[:2], signal[:2]),
        "three rows": made(a[:3], b[:3], signal[:3]),
        "duplicates": made(*(np.tile(values[:2], 12) for values in (a, b, signal))),
        "contradictions": made(np.repeat(a[:2], 12), np.repeat(b[:2], 12), np.tile(signal[:2], 12)),
        "equal columns": made(a, a, signal),
        "a constant column": made(a, 0 * b, signal),
        "an outlier": made(np.append(a[:-1], 1e12), b, signal),
        "far from zero": made(a + 1e12, b - 1e12, signal),
        "huge units": made(a * 1e15, b * 1e15, signal, 1e15),
        "tiny units": made(a * 1e-15, b * 1e-15, signal, 1e-15),
        "mixed units": made(a * 1e-9, b * 1e9, signal),
        "the largest units": made(a * 1e99, b * 1e99, signal, 1e99),
        "the smallest units": made(a * 1e-99, b * 1e-99, signal, 1e-99),
    }
    if classes:
        tables["one row in a class"] = table(a=a, b=b, y=[*np.where(signal[1:] > 0, "yes", "no").tolist(), "odd"])
        tables["a class for each row"] = table(a=a[:6], b=b[:6], y=list("uvwxyz"))
    return tables


def assert_finite(shown, where):
    """Of every number and sentence within."""
    if isinstance(shown, str):
        assert not _NOT_A_NUMBER.search(shown), f"{where}: {shown}"
    elif isinstance(shown, float | np.ndarray):
        assert np.isfinite(shown).all(), f"{where}: {shown}"
    elif dataclasses.is_dataclass(shown):
        assert_finite(tuple(vars(shown).values()), f"{where}, {type(shown).__name__} {getattr(shown, 'label', '')}")
    elif isinstance(shown, tuple | list):
        for part in shown:
            assert_finite(part, where)


def _with_values(sheet):
    """Without the cells that are a dash: a wall has no value, and a machine with no weights no margin."""
    rows = [row for block in sheet for row in (block.rows if isinstance(block, Table) else [[block]])]
    return [cell for row in rows for cell in row if cell != NO_VALUE]


@np.errstate(all="ignore")  # as on the training thread
def assert_presentable(snapshot):
    """All that the window or the command line would show of this moment."""
    model, task = snapshot.model, snapshot.problem.task
    reported = report(snapshot)
    json.dumps(reported, allow_nan=False)
    assert_finite(reported["notes"], "notes")
    assert_finite(_with_values(model.summary()), "summary")
    if isinstance(model, ShowsStep):
        assert_finite(_with_values(model.this_step()), "this step")
    if isinstance(model, Acts):
        assert_finite(model.policy(), "policy")
        assert_finite([_with_values(model.backup(cell)) for cell in (task.start, 0, task.cells - 1)], "backup")
        return
    rows = task.x[:20]
    query = dense(rows[:1])
    if isinstance(model, Explains):
        assert_finite(model.why(query, float(task.y[0]) if task.labeled[0] else None), "why")
        assert_finite(model.why(query + 0.37, None), "why, off the rows")
    if isinstance(model, Regressor):
        assert_finite(model.predict(rows), "predictions")
    if isinstance(model, Partition):
        np.testing.assert_allclose(model.probabilities(rows).sum(axis=1), 1, rtol=1e-6)
    for overlay in model.overlays(query):
        assert_finite(overlay, "overlays")
        if isinstance(overlay, Levels):  # NaN is how a contour is told where to end
            assert overlay.function(rows).shape == rows.shape[:1]
        elif isinstance(overlay, Curves):
            assert_finite(overlay.function(rows), overlay.label)
        elif isinstance(overlay, Spread):
            assert_finite(overlay.density(query), overlay.label)
        elif isinstance(overlay, Gaussians):
            assert_finite(overlay.marginals((0,)), overlay.label)


def tried(data, model, steps, /, **options):
    """The first and last snapshots, each checked; or None if it was refused, which must be before any step."""
    try:
        run = run_of(data, model, **options)
    except InputError as error:
        assert str(error).endswith(".")
        assert_finite(str(error), "refusal")
        return None
    if run.stage.obstacle:
        return None
    snapshots = [run.snapshot()]
    for count in 1, steps - 1:
        if not run.outcome:
            run.advance(count)
            snapshots.append(run.snapshot())
    for snapshot in snapshots:
        assert_presentable(snapshot)
    return snapshots[0], snapshots[-1]
