"""One state of an algorithm that takes its own steps, seen as a model."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense, read_only
from mlexplorer.core.capabilities.clustering import AGREEMENT, AssignsRows
from mlexplorer.core.capabilities.embedding import (
    EXPLAINED,
    RECONSTRUCTION,
    TRUSTWORTHINESS,
    Embedding,
    Encodes,
    reconstruction_scores,
)
from mlexplorer.core.capabilities.ensembles import Ensemble
from mlexplorer.core.capabilities.generative import DISTANCE_RATIO, NEAR_DATA, Denoises
from mlexplorer.core.capabilities.trees import Branching, Tree
from mlexplorer.core.exhibits import Highlight, Overlay
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.model import Classifier, Clusterer, Model, Regressor, ShowsStep
from mlexplorer.core.randomness import generator
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.task import UNLABELED, Samples
from mlexplorer.core.wording import NO_VALUE, glimpse
from mlexplorer.core.worksheet import Table, Worksheet
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.own.guard import bad_result, called, looking_ahead, muted
from mlexplorer.learners.own.stepped import Stepped, is_data, locked, numbers_from
from mlexplorer.learners.unsupervised import clusters, codes
from mlexplorer.learners.unsupervised.clusters import INERTIA, INERTIA_PER_ROW
from mlexplorer.learners.unsupervised.placing import Placing
from mlexplorer.numerics.fast.reuse import Reusing
from mlexplorer.numerics.likeness import Spacing
from mlexplorer.numerics.losses import chances_of, winners_of

OWN_LOSS = Measure("loss", "Loss", "its own loss")
_MOST_LISTED, _JUDGED = 12, 300


def state_table(now: State, after: State) -> Table:
    names = [name for name in now | after if not is_data(now.get(name))][:_MOST_LISTED]
    rows = (
        (name, *(glimpse(state[name], 4) if name in state else NO_VALUE for state in (now, after))) for name in names
    )
    return Table(("state", "now", "next"), tuple(rows), bold=2)


@dataclass(frozen=True, eq=False)
class SteppedModel(ShowsStep, Model):
    learner: AnyLearner
    state: Stepped
    task: Samples
    data: tuple[Any, ...]
    """What the algorithm was shown."""

    @cached_property
    def algorithm(self) -> Any:
        return as_algorithm(self.learner, self.task)

    @cached_property
    def after(self) -> Stepped:
        """The very same state if it is done."""
        with looking_ahead():
            after: Stepped = self.learner.advance(self.state, self.task, 1)
        return after

    def answers(self, method: str, x: Matrix, *widths: int) -> Any:
        """One number for each row, or else a row of one of these widths."""
        shapes = [(x.shape[0], *([width] if width else [])) for width in widths]
        with muted(), Reusing(self.task, *self.data):  # it is asked about every pixel of every frame
            return numbers_from(getattr(self.algorithm, method), shapes, locked(self.state.values), read_only(dense(x)))

    def this_step(self) -> Worksheet:
        return self.learner.summary, state_table(self.state.values, self.after.values)

    def with_loss(self, measures: tuple[Measure, ...]) -> tuple[Measure, ...]:
        return (OWN_LOSS, *measures) if hasattr(self.algorithm, "loss") else measures

    def loss_on(self, samples: Samples) -> Scores:
        if not hasattr(self.algorithm, "loss"):
            return {}
        data = self.data if samples.x is self.task.x else (read_only(dense(samples.x)), read_only(samples.y))
        with muted(), Reusing(self.task, *self.data):
            loss = numbers_from(self.algorithm.loss, [()], locked(self.state.values), *data[: len(self.data)])
        return {OWN_LOSS.key: float(loss)}


class SteppedClassifier(SteppedModel, Classifier):
    @property
    def has_probabilities(self) -> bool:
        return bool(self.algorithm.scores_are_log_odds or self.algorithm.scores_are_probabilities)

    def _scores(self, x: Matrix) -> Array:
        count = len(self.task.classes)
        scores = self.answers("scores", x, *([0, 1, 2] if count == 2 else [count]))
        return np.asarray(scores if scores.ndim == 2 else scores[:, None], float).clip(-1e300, 1e300)

    def probabilities(self, x: Matrix) -> Array:
        scores = self._scores(x)
        if not self.algorithm.scores_are_probabilities:
            return chances_of(scores)
        chances = scores if scores.shape[1] > 1 else np.hstack([1 - scores, scores])
        if chances.min(initial=0) < 0 or not np.allclose(chances.sum(axis=1), 1):
            raise bad_result(self.algorithm.scores, "must return probabilities, which add up to 1 in each row")
        return chances

    def misreading(self) -> str:
        """A sentence if its one score looks like a probability."""
        scores = self._scores(self.task.x)
        if self.algorithm.scores_are_probabilities or scores.shape[1] > 1 or not 0 < scores.min() <= scores.max() <= 1:
            return ""
        return f"Its scores are all above 0, which means {self.task.classes[1]}. From a probability, subtract 0.5."

    def likeliest(self, x: Matrix) -> Indices:
        return winners_of(self.probabilities(x) if self.algorithm.scores_are_probabilities else self._scores(x))

    def measures(self) -> tuple[Measure, ...]:
        return self.with_loss(super().measures())

    def scores(self, samples: Samples) -> Scores:
        known = samples if samples.labeled.all() else samples.take(samples.labeled)
        return self.loss_on(samples) | (super().scores(known) if known.rows else {})

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        return (Highlight("labeled", np.flatnonzero(self.data[1] != UNLABELED)),) * bool(self.algorithm.few_labels)


class SteppedRegressor(SteppedModel, Regressor):
    def predict(self, x: Matrix) -> Array:
        return np.asarray(self.answers("predict", x, 0, 1), float).ravel()

    def measures(self) -> tuple[Measure, ...]:
        return self.with_loss(super().measures())

    def scores(self, samples: Samples) -> Scores:
        return self.loss_on(samples) | super().scores(samples)


def holds_a_tree(values: State, task: Samples) -> bool:
    """The arrays of `Tree`, as the built-in tree's algorithm keeps them."""
    if not all(isinstance(values.get(field.name), np.ndarray) for field in fields(Tree)):
        return False
    tree = Tree.of(values)
    return tree.is_sound(task.width) and tree.values.shape[1] == (len(task.classes) or 1)


class SteppedTree(SteppedModel, Branching):
    @property
    def tree(self) -> Tree:
        return Tree.of(self.state.values)

    @property
    def impurity_name(self) -> str:
        return "impurity"


class SteppedClassTree(SteppedTree, SteppedClassifier):
    pass


class SteppedNumberTree(SteppedTree, SteppedRegressor):
    pass


class SteppedEnsemble(SteppedModel, Ensemble):
    @property
    def trees(self) -> tuple[Tree, ...]:
        return tuple(self.state.values["trees"])


class SteppedClassEnsemble(SteppedEnsemble, SteppedClassifier):
    pass


class SteppedNumberEnsemble(SteppedEnsemble, SteppedRegressor):
    pass


class SteppedEncoder(SteppedModel, Encodes):
    def encode(self, x: Matrix) -> Array:
        return np.asarray(self.answers("encode", x, *range(1, self.task.width + 1)), float)

    def decode(self, codes: Array) -> Array:
        return np.asarray(self.answers("decode", codes, self.task.width), float)

    def embedding(self) -> Embedding:
        return codes.embedding(self.encode(self.task.x))

    def measures(self) -> tuple[Measure, ...]:
        return RECONSTRUCTION, EXPLAINED

    def scores(self, samples: Samples) -> Scores:
        missed = float(((self.reconstruct(samples.x) - dense(samples.x)) ** 2).sum()) / samples.rows
        return reconstruction_scores(missed, codes.spread_of(samples, self.task))

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        return codes.projections(self, self.task, query)


class SteppedMap(SteppedModel, Placing):
    @property
    def points(self) -> Array:
        return np.asarray(self.state.values["points"], float)

    def measures(self) -> tuple[Measure, ...]:
        return self.with_loss((TRUSTWORTHINESS,))

    def scores(self, samples: Samples) -> Scores:
        return self.loss_on(samples) | self.trust() if samples.x is self.task.x else {}


class SteppedDenoiser(SteppedModel, Denoises):
    def _ask(self, method: str, shape: tuple[int, ...], *arguments: Any) -> Array:
        with muted():
            return np.asarray(numbers_from(getattr(self.algorithm, method), [shape], *arguments), float)

    def noisy(self, x: Array, noise: Array, level: float) -> Array:
        return self._ask("noisy", x.shape, x.copy(), noise.copy(), np.full((len(x), 1), level))

    def way_back(self, z: Array, level: float) -> Array:
        return self._ask("way_back", z.shape, locked(self.state.values), z.copy(), np.full((len(z), 1), level))

    def paths(self, count: int, seed: int) -> tuple[Array, Array]:
        with muted():
            levels = self._ask("levels", (max(2, np.size(called(self.algorithm.levels))),))
        if (np.diff(levels) >= 0).any():
            raise bad_result(self.algorithm.levels, "must return numbers that fall from 1 to 0")
        noise = generator(seed, "sample/noise").normal(size=(count, self.task.width))
        return levels, self._ask("paths", (len(levels), *noise.shape), locked(self.state.values), noise)

    def measures(self) -> tuple[Measure, ...]:
        return self.with_loss((NEAR_DATA, DISTANCE_RATIO))

    def scores(self, samples: Samples) -> Scores:
        """New rows are set against the training rows alone: fewer rows lie farther apart, and would score otherwise."""
        spacing = (
            samples.remember("spacing", lambda: Spacing.of(dense(samples.x))) if samples.x is self.task.x else None
        )
        if spacing is None:
            return self.loss_on(samples)
        near, ratio = spacing.likeness(self.paths(_JUDGED, self.state.seed)[1][-1])
        return self.loss_on(samples) | {NEAR_DATA.key: near, DISTANCE_RATIO.key: ratio}


class SteppedClusterer(SteppedModel, Clusterer, AssignsRows):
    @cached_property
    def _members(self) -> Indices:
        """−1 for a training row that has no cluster yet."""
        given = np.asarray(self.state.values.get("cluster"))
        if given.dtype.kind in "iu" and given.shape in ((), (self.task.rows,)) and given.max() < clusters.MOST_CLUSTERS:
            return np.broadcast_to(given, self.task.rows).clip(-1).astype(np.intp)
        return self.predict(self.task.x)

    @property
    def groups(self) -> int:
        trail = self.state.kept.get("trail")
        return max(1, int(self._members.max()) + 1, 0 if trail is None else len(trail))

    @property
    def has_probabilities(self) -> bool:
        return False

    def predict(self, x: Matrix) -> Indices:
        found = self.answers("predict", x, 0)
        if len(found) and ((found % 1).any() or not 0 <= found.min() <= found.max() < clusters.MOST_CLUSTERS):
            raise bad_result(
                self.algorithm.predict, f"must return whole numbers from 0 to {clusters.MOST_CLUSTERS - 1}"
            )
        return np.asarray(found, np.intp)

    def probabilities(self, x: Matrix) -> Array:
        """A cluster that has no training row and no center is left unshaded."""
        return self._shares(self.predict(x))

    def memberships(self) -> Array:
        return self._shares(self._members)

    def _shares(self, members: Indices) -> Array:
        return np.asarray(members[:, None] == np.arange(self.groups), float)

    def measures(self) -> tuple[Measure, ...]:
        return self.with_loss((INERTIA_PER_ROW, INERTIA, AGREEMENT) if "trail" in self.state.kept else (AGREEMENT,))

    def scores(self, samples: Samples) -> Scores:
        is_assigned = samples.x is self.task.x and self._members.min() >= 0
        members = self._members if is_assigned else self.predict(samples.x)
        scores, trail = self.loss_on(samples) | clusters.agreement(members, samples), self.state.kept.get("trail")
        if trail is None or members.max() >= len(trail):
            return scores
        inertia = float(((dense(samples.x) - trail[members, -1]) ** 2).sum())
        return {INERTIA.key: inertia, INERTIA_PER_ROW.key: inertia / samples.rows} | scores

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        return clusters.center_overlays(self.state.kept["trail"]) if "trail" in self.state.kept else ()
