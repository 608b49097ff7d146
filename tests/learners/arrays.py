"""Learners run straight on arrays, to set beside scikit-learn."""

import numpy as np
from scipy.sparse import csr_array

from mlexplorer.core.task import FeatureSpace, Samples
from mlexplorer.learners import learner_named


def samples(x, y, image_shape=None):
    """Whole numbers in `y` are classes."""
    width, y = x.shape[1], np.asarray(y)
    space = FeatureSpace(tuple(f"x{j}" for j in range(width)), np.zeros(width), np.ones(width), image_shape)
    return Samples(x, y, space, tuple(f"c{k}" for k in range(y.max() + 1)) if y.dtype.kind == "i" else (), "y")


def fitted(model, task, steps=10**6, **settings):
    learner = learner_named(model).create(**settings)
    learner.check(task)
    learner = learner.settled(task)
    return learner.view(learner.advance(learner.start(task, 0), task, steps), task)


def cloud(rows, width, classes, seed=0):
    """Overlapping classes, or with no classes a noisy number."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, width)).astype(np.float32).astype(float)  # scikit-learn's trees round to float32
    signal = np.sin(2 * x[:, 0]) + x[:, -1] + random.normal(0, 0.5, rows)
    return x, np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes)) if classes else signal


def word_counts(rows, words, classes, seed=0):
    random = np.random.default_rng(seed)
    y, rates = random.integers(classes, size=rows), random.gamma(0.3, 20 / words, (classes, words))
    return csr_array(random.poisson(rates[y]).astype(float)), y
