"""One state of gradient descent, seen as a model."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense
from mlexplorer.core.capabilities.differentiable import PARAMETERS, Parametric, Phase
from mlexplorer.core.exhibits import Highlight, Overlay
from mlexplorer.core.model import Classifier, Explains, Regressor, ShowsStep
from mlexplorer.core.scores import ACCURACY, MSE, R2, Measure, Scores, class_scores, number_scores, share_explained
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import subscript
from mlexplorer.core.worksheet import Formula, Handle, Worksheet
from mlexplorer.learners.descent import explanations
from mlexplorer.learners.descent.batches import training_in
from mlexplorer.learners.descent.coming_step import ComingStep, coming_step
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.descent.shortcuts import outputs_on
from mlexplorer.learners.descent.step_sheet import learning_loop, step_sheet
from mlexplorer.numerics.autodiff.modes import Training
from mlexplorer.numerics.losses import ABSOLUTE, chances_of, winners_of

_LONGEST_TRACE = 1_000


@dataclass(frozen=True, eq=False)
class DescentModel(Parametric, ShowsStep):
    learner: DescentLearner
    state: DescentState
    task: Samples

    @abstractmethod
    def formulas(self) -> tuple[Formula, ...]:
        """How the prediction is computed."""

    @abstractmethod
    def describe(self, scores: Array, row: int) -> tuple[str, str]:
        """The prediction from one row of scores, and that training row's truth, in a few characters each."""

    def remarks(self) -> tuple[str, ...]:
        """Whatever else is needed to check a step by hand."""
        return ()

    def outputs(self, x: Matrix) -> Array:
        return np.asarray(
            self.learner.graph(self.task, self.parameters.astype(self.learner.float_type)).predict(x), float
        )

    def outputs_on(self, samples: Samples) -> Array:
        """For scoring, which asks about the same rows at every point of a curve. They last until the next call."""
        return outputs_on(samples, self.learner, self.task, self.parameters)

    @property
    def parameters(self) -> Array:
        return self.state.parameters

    def at(self, parameters: Array) -> Self:
        return replace(self, state=replace(self.state, parameters=parameters))

    def parameter_name(self, index: int) -> str:
        """For a stack of layers, each a matrix, a bias and perhaps a gain."""
        layout = self.learner.layout(self.task)
        array, place = layout.locate(index)
        layer = sum(len(shape) > 1 for _, shape in layout.shapes[: array + 1]) - 1
        source, unit, last = place[0] if place[1:] else None, place[-1], layer == len(layout.units) - 1
        into = f"h{subscript(layer + 1)},{subscript(unit + 1)}"
        if last and len(self.task.classes) > 2:
            into = self.task.classes[unit]
        elif last:
            into = "output" if layer else ""
        if source is None:
            kind = "gain" if layout.shapes[array][0].startswith("g") else "bias"
            return f"{kind} of {into}" if into else kind
        out_of = f"h{subscript(layer)},{subscript(source + 1)}" if layer else self.task.space.names[source]
        out_of = f"scaled {out_of}" if self.shows_scaled_inputs and self.task.width == 1 else out_of
        return f"weight {out_of} → {into}" if into else f"weight of {out_of}"

    def objective_at(self, parameters: Array) -> Array:
        loss, targets = self.learner.criterion(self.task), self.learner.targets(self.task)
        theta = self.parameters.copy()
        graph, values = self.learner.graph(self.task, theta), np.empty(len(parameters))
        for index, candidate in enumerate(parameters):
            theta[:] = candidate
            values[index] = loss.average(graph.run(self.task.x), targets)
        return values * self.times_mean + self.penalty_at(parameters)

    def penalty_at(self, parameters: Array) -> Array:
        return self.learner.penalty_of(self.task).value(parameters) * self.times_mean

    @property
    def times_mean(self) -> int:
        return self.learner.times_mean(self.task.rows)

    @property
    def objective_cost(self) -> int:
        return self.task.rows * len(self.parameters) + 20_000

    def gradient(self) -> Array:
        penalty, graph = self.learner.penalty_of(self.task), self.learner.graph(self.task, self.parameters)
        smooth = graph.gradient(self.task.x, self.learner.targets(self.task)) + penalty.smooth_gradient(self.parameters)
        return penalty.steepest_slope(self.parameters, smooth) * self.times_mean

    def score_gradient(self, x: Array, amounts: Array) -> Array | None:
        return self.learner.graph(self.task, self.parameters).input_gradient(x, amounts)

    def coming_batch(self) -> tuple[Indices, Matrix]:
        batch = self.learner.next_batch(self.state, self.task)
        rows, rng = np.arange(self.task.rows) if batch is None else batch, self.coming_mode().rng
        return rows, self.learner.batch_as_seen(self.task.x[rows], self.task, rng)

    def coming_mode(self) -> Training:
        return training_in(self.state.seed, self.state.step)

    def trace(self) -> Array | None:
        return self.parameters if len(self.parameters) <= _LONGEST_TRACE else None

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        batch = self.learner.next_batch(self.state, self.task)
        return () if batch is None else (Highlight("next batch", batch),)

    @cached_property
    def coming(self) -> ComingStep:
        return coming_step(self.learner, self.state, self.task)

    def this_step(self) -> Worksheet:
        return step_sheet(self.coming, self.formulas(), self.parameter_name, self.remarks())

    def loop(self) -> tuple[Phase, ...]:
        return learning_loop(self.coming, self.formulas(), self.parameter_name, self.describe)

    def loss_measure(self) -> Measure:
        return Measure("loss", "Loss", self.learner.criterion(self.task).label)

    def mean_loss(self, outputs: Array, samples: Samples) -> float:
        return self.learner.criterion(self.task).average(outputs, self.learner.targets(samples))

    def batch_scores(self) -> Scores | None:
        rows, loss, misses = self.state.tally
        return self.scores_from(loss / rows, misses / rows) if rows and np.isfinite(self.parameters).all() else None

    @abstractmethod
    def scores_from(self, loss: float, misses: float) -> Scores:
        """On the training rows, from the means of a tally."""

    def baseline_loss(self, samples: Samples) -> float:
        return self.mean_loss(np.tile(self.learner.flat_bias(self.task), (samples.rows, 1)), samples)

    @property
    def shows_scaled_inputs(self) -> bool:
        return self.task.space.is_scaled and len(self.learner.layout(self.task).units) == 1

    def last_layer(self, query: Array) -> tuple[tuple[str, ...], Array, Array, Array]:
        """The names and values of what the scores are summed from, with their weights and biases."""
        graph = self.learner.graph(self.task, self.parameters)
        graph.run(query)
        *_, weights, bias = self.learner.layout(self.task).named(self.parameters).values()
        if not graph.hidden:
            return self.task.space.names, dense(query)[0], weights, bias
        names = tuple(f"h{subscript(len(graph.hidden))},{subscript(unit + 1)}" for unit in range(len(weights)))
        return names, graph.hidden[-1].value[0], weights, bias


class DescentRegressor(DescentModel, Regressor, Explains):
    def from_scores(self, scores: Array) -> Array:
        """Scores as predictions, in the target's units."""
        return scores[:, 0]

    def predict(self, x: Matrix) -> Array:
        return self.from_scores(self.outputs(x))

    def measures(self) -> tuple[Measure, ...]:
        return self.loss_measure(), R2

    def scores(self, samples: Samples) -> Scores:
        outputs = self.outputs_on(samples)
        return {"loss": self.mean_loss(outputs, samples)} | number_scores(self.from_scores(outputs), samples.y)

    def scores_from(self, loss: float, misses: float) -> Scores:
        unit, variance = float(np.diff(self.from_scores(np.array([[0.0], [1.0]])))[0]), float(self.task.y.var())
        squared, power = misses * unit**2, 1 if self.learner.criterion(self.task) is ABSOLUTE else 2
        return {"loss": loss * unit**power, MSE.key: squared, R2.key: share_explained(squared, variance)}

    def describe(self, scores: Array, row: int) -> tuple[str, str]:
        return explanations.number_pair(self.from_scores(scores[None])[0], self.task.y[row])

    def why(self, query: Array, truth: float | None) -> Worksheet:
        prediction, loss = float(self.predict(query)[0]), self.learner.criterion(self.task)
        charge = None
        if truth is not None:
            charge = self.mean_loss(self.outputs(query), Samples(query, np.array([truth]), self.task.space))
        return (
            *self.formulas(),
            explanations.contributions(*self.last_layer(query), ("score",), self.shows_scaled_inputs),
            *explanations.number_verdict(self.task.target, prediction, truth, loss, charge),
            *self.remarks(),
        )


class DescentClassifier(DescentModel, Classifier, Explains):
    @property
    def has_probabilities(self) -> bool:
        return self.learner.criterion(self.task).curvature is not None

    def probabilities(self, x: Matrix) -> Array:
        return chances_of(self.outputs(x))

    def likeliest(self, x: Matrix) -> Indices:
        return winners_of(self.outputs(x))

    def measures(self) -> tuple[Measure, ...]:
        return self.loss_measure(), ACCURACY

    def scores(self, samples: Samples) -> Scores:
        outputs = self.outputs_on(samples)
        return {"loss": self.mean_loss(outputs, samples)} | class_scores(winners_of(outputs), samples.y)

    def scores_from(self, loss: float, misses: float) -> Scores:
        return {"loss": loss, ACCURACY.key: 1 - misses}

    def squashing(self) -> tuple[Formula, ...]:
        """How scores become probabilities, where they do."""
        if not self.has_probabilities:
            return ()
        return (Formula(r"p_k = e^{s_k} / \sum_j e^{s_j}" if len(self.task.classes) > 2 else r"p = 1 / (1 + e^{-s})"),)

    def describe(self, scores: Array, row: int) -> tuple[str, str]:
        truth = int(self.task.y[row])
        chances = chances_of(scores[None])[0] if self.has_probabilities else None
        return explanations.class_pair(self.task.classes, scores, chances, truth)

    def why(self, query: Array, truth: float | None) -> Worksheet:
        scores, classes = self.outputs(query), self.task.classes
        label, charge = None if truth is None else int(truth), None
        if label is not None:
            charge = self.mean_loss(scores, Samples(query, np.array([label]), self.task.space, classes))
        chances = chances_of(scores)[0] if self.has_probabilities else None
        shown = (
            np.argsort(-scores[0], kind="stable")[: explanations.MOST_CLASSES] if len(classes) > 2 else np.array([0])
        )
        shown.sort()
        names, values, weights, bias = self.last_layer(query)
        outputs = tuple(classes[k] for k in shown) if len(classes) > 2 else ("score",)
        loss, by_bias = self.learner.criterion(self.task), partial(self._score_handle, scores[0])
        return (
            *self.formulas(),
            *explanations.class_verdict(classes, scores[0], chances, label, loss, charge, by_bias),
            explanations.contributions(
                names, values, weights[:, shown], bias[shown], outputs, self.shows_scaled_inputs
            ),
            *self.remarks(),
        )

    def _score_handle(self, scores: Array, output: int) -> Handle:
        def parameters(typed: Array) -> Array:
            moved = self.parameters.copy()
            moved[output - len(scores)] += typed[0] - scores[output]
            return moved

        return Handle(PARAMETERS, parameters, "Type a score. Its bias is changed to give it.")
