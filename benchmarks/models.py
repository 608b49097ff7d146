"""Grids and fits against scikit-learn, on simulated data. Our fits are whole runs, with their curves."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_classification, make_moons
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from benchmarks.common import dataset_of, experiment_of, report, side_by_side
from mlexplorer.engine.run import Run


def grid(work, model, settings, peer, target):
    run = Run(experiment_of(model, **settings), dataset_of(*make_moons(2_000, noise=0.3, random_state=0)))
    run.finish()
    task, fitted = run.stage.problem.task, run.snapshot().model
    peer.fit(task.x, task.y)
    points = np.stack(np.meshgrid(*[np.linspace(-3, 3, 200)] * 2), axis=-1).reshape(-1, 2)
    shifts = iter(np.arange(100) * 1e-3)  # another grid each time, so that nothing remembered can answer
    ours, theirs = side_by_side(lambda: fitted.predict(points + next(shifts)), lambda: peer.predict(points))
    measured = f"{theirs / ours:.1f} times ({1000 * ours:.0f} against {1000 * theirs:.0f} ms)"
    report(work, measured, f"{target} times", theirs / ours >= target)


def fit(work, model, settings, data, peer, per_round=False):
    """With `per_round` it also says how many rounds each took, since the two stop by different rules."""
    dataset, experiment = dataset_of(*data), experiment_of(model, **settings)
    task, rounds = Run(experiment, dataset).stage.problem.task, []

    def whole_run():
        run = Run(experiment, dataset)
        run.finish()
        rounds.append(run.step / 2)

    ours, theirs = side_by_side(whole_run, lambda: peer.fit(task.x, data[1]))
    measured = f"{ours / theirs:.1f} times its time ({1000 * ours:.0f} against {1000 * theirs:.0f} ms"
    measured += f"; {rounds[-1]:.0f} against {peer.n_iter_} rounds)" if per_round else ")"
    report(work, measured, "at most 2 times", ours / theirs <= 2)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    grid("kNN on a 200x200 grid, 2,000 points", "knn", {"k": 5}, KNeighborsClassifier(5), 2)
    grid("RBF SVM on a 200x200 grid, 2,000 points", "svm", {"kernel": "rbf", "c": 1, "gamma": 0.5}, SVC(gamma=0.5), 8)
    blobs = make_blobs(100_000, 16, centers=8, cluster_std=6, random_state=0)
    start = Run(experiment_of("kmeans", k=8), dataset_of(*blobs)).state["centers"]
    fit(
        "k-means, 100,000 x 16, from the same centers", "kmeans", {"k": 8}, blobs, KMeans(8, init=start), per_round=True
    )
    blobs = make_blobs(20_000, 8, centers=5, cluster_std=7, random_state=0)
    fit("Mixture, 20,000 x 8", "gmm", {"k": 5}, blobs, GaussianMixture(5, random_state=0), per_round=True)
    fit("Tree, 20,000 x 20", "tree", {}, make_classification(20_000, random_state=0), DecisionTreeClassifier())
    moons = make_moons(2_000, noise=0.3, random_state=0)
    fit("RBF SVM, 2,000 points", "svm", {"kernel": "rbf", "c": 1, "gamma": 0.5}, moons, SVC(gamma=0.5))
