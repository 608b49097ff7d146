"""100 trees against scikit-learn's, on simulated data and one core. Our fits are whole runs, with their curves.

python -m benchmarks.ensembles [small] [large] [window]
"""

import sys
import time

from sklearn import ensemble
from sklearn.datasets import make_classification, make_regression

from benchmarks.common import dataset_of, experiment_of, report, seconds, side_by_side
from mlexplorer.engine.run import Run

PEERS = {  # for classes, and for numbers
    "forest": (ensemble.RandomForestClassifier, ensemble.RandomForestRegressor),
    "boosting": (ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor),
}
SIZES = {"small": (1_000, 10, 4, 5), "large": (20_000, 20, 1.5, 1)}
"""Rows, features, the most times scikit-learn's time, and the rounds of which the best counts."""
WATCHED = 8


def fit(model, kind, rows, features, most, rounds):
    is_class = kind == "classes"
    x, y = (make_classification if is_class else make_regression)(rows, features, random_state=0)
    dataset, experiment = dataset_of(x, y), experiment_of(model)
    peer = PEERS[model][not is_class](n_estimators=100, random_state=0)
    first = seconds(lambda: Run(experiment, dataset).advance(1))
    ours, theirs = side_by_side(lambda: Run(experiment, dataset).finish(), lambda: peer.fit(x, y), rounds=rounds)
    measured = f"{ours / theirs:.1f} times its time ({ours:.2f} against {theirs:.2f} s)"
    measured += f"; first tree after {1000 * first:.0f} ms"
    report(f"`{model}`, {rows:,} x {features}, {kind}", measured, f"at most {most} times", ours / theirs <= most)


def window():
    """Fast enough that each frame has a new tree to show."""
    from benchmarks.stage import Stage

    cases = [(data, model, {}) for model in PEERS for data in ("moons", "sine", "penguins")]
    with Stage() as stage:
        for data, model, settings in (*cases, ("moons", "boosting", {"method": "adaboost"})):
            stage.open(data, model, trees=1_000, **settings)
            stage.window.transport.set_speed(60)
            stage.session.play()
            stage.watch(1)
            first, started = stage.session.snapshot.step, time.perf_counter()
            rate, lags = stage.frames_while(lambda: stage.watch(WATCHED))
            speed = (stage.session.snapshot.step - first) / (time.perf_counter() - started)
            measured = f"{rate:.0f} frames a second, longest pause {lags.max():.0f} ms, {speed:.0f} trees a second"
            work = f"`{settings.get('method', model)}` and its companions, playing: `{data}`"
            report(work, measured, "30, 100 ms", rate >= 30 and lags.max() <= 100)


if __name__ == "__main__":
    wanted = sys.argv[1:] or [*SIZES, "window"]
    for size in (size for size in SIZES if size in wanted):
        for model in PEERS:
            for kind in "classes", "numbers":
                fit(model, kind, *SIZES[size])
    if "window" in wanted:
        window()
