"""Trains a network or a loss of one's own, with all the views of gradient descent."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense, read_only, thinned
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import Remedy, TargetKind
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import Formula, Worksheet
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.descent import explanations, network
from mlexplorer.learners.descent.conditioning import target_scale, target_unit
from mlexplorer.learners.descent.convolutions import USUAL_BATCH, ConvolvingModel, chain_of, rate_on_pictures
from mlexplorer.learners.descent.deep import AugmentingLearner
from mlexplorer.learners.descent.graph import Graph
from mlexplorer.learners.descent.learner import DescentState
from mlexplorer.learners.descent.model import DescentClassifier, DescentModel, DescentRegressor
from mlexplorer.learners.own.guard import bad_result, called, muted
from mlexplorer.learners.own.stepped import locked, next_state, numbers_from
from mlexplorer.learners.own.stepping import check_size
from mlexplorer.learners.unsupervised.codes import check_varies
from mlexplorer.learners.unsupervised.rebuilding import Rebuilding, RebuildingLearner
from mlexplorer.numerics.autodiff import Node, grad
from mlexplorer.numerics.families import Family
from mlexplorer.numerics.losses import LOGISTIC, SOFTMAX, SQUARED, Loss
from mlexplorer.numerics.parameters import ParameterLayout
from mlexplorer.numerics.starts import log_unit

_MOST_ROWS_TRIED, _FEW_ROWS = 1_000, 7
_SQUASHED = "returns probabilities, and must return scores: the program applies the sigmoid or the softmax itself"
_NOISY = "gave two different results for the same rows; noise must be an input, and cannot be drawn in it"


class _Rows(np.ndarray[Any, Any]):
    def dot(self, other: Any) -> Any:  # type: ignore[override]
        """An array's own method would not let a Node answer."""
        return np.dot(self, other)


class RetracedGraph(Graph):
    """For a forward that looks at shapes or values: it is traced again for every batch."""

    def _trace(self) -> Node:
        return Node("untraced")

    def gradient(self, x: Matrix, targets: Array) -> Array:
        self.leaves = {name: Node(name, leaf.value, is_eager=True) for name, leaf in self.leaves.items()}
        output = self._learner.forward(dict(self.leaves), read_only(dense(x)).view(_Rows), self._task)
        self.output = output if isinstance(output, Node) else Node("s", output)
        vars(self).pop("tape", None)
        self.targets.value = targets
        return np.concatenate(self.tape.of_parameters(self.tape.backward()), axis=None)

    def writing_to(self, flat: Array) -> Callable[[Array, Array], Array]:
        return self.gradient

    def _scores(self, x: Matrix) -> Array:
        p = locked({name: leaf.value for name, leaf in self.leaves.items()})
        with muted():
            return np.asarray(self._learner.forward(p, dense(x), self._task))

    def input_gradient(self, x: Array, amounts: Array) -> None:
        """Its code is used to plain rows, and may do anything with them."""


class OwnNetwork(AugmentingLearner):
    @property
    def is_replayable(self) -> bool:
        return False

    def predicts(self) -> tuple[TargetKind, ...]:
        return tuple(kind for kind in super().predicts() if kind in self.algorithm.predicts)

    def unit_and_mean(self, task: Samples) -> tuple[float, float]:
        """Of the target, if it is learned in standard deviations from its mean."""
        if task.classes or self.algorithm.weighted_sum or self.family_for(task):
            return 1.0, 0.0
        return target_scale(task)

    def targets(self, task: Samples) -> Array:
        plain, (unit, mean) = super().targets(task), self.unit_and_mean(task)
        return task.remember(("targets", unit, mean), lambda: (plain - mean) / unit)

    def _parameters(self, task: Samples, rng: Callable[[], np.random.Generator]) -> State:
        algorithm, targets = as_algorithm(self, task), self.targets(task)
        if "parameters" in vars(self.algorithm) and "start" not in vars(self.algorithm):
            function, arguments = algorithm.parameters, (task.width, targets.shape[1])
        else:
            function, arguments = algorithm.start, (read_only(dense(task.x)), read_only(targets))
        found = next_state(function, lambda: (*arguments, rng()))
        if not found or any(
            np.asarray(value).dtype.kind not in "iuf" or not np.size(value) for value in found.values()
        ):
            raise bad_result(function, "must return at least one parameter, and only numbers")
        return {name: np.asarray(value, float) for name, value in found.items()}

    def layout(self, task: Samples) -> ParameterLayout:
        def measure() -> ParameterLayout:
            with muted():
                found = self._parameters(task, lambda: generator(0, "start"))
            return ParameterLayout.of(found)

        return task.remember(("layout", self.graph_key()), measure)

    def initial(self, task: Samples, rng: np.random.Generator) -> Array:
        found = self._parameters(task, lambda: rng)
        if ParameterLayout.of(found) != self.layout(task):
            raise InputError(f"The shapes of the parameters of {self.title} must not depend on chance.")
        return np.concatenate(list(found.values()), axis=None)

    def forward(self, p: State, x: Any, task: Samples) -> Any:
        scores = called(as_algorithm(self, task).forward, p, x)
        is_traced_blind = isinstance(scores, Node) and not scores.is_eager
        return scores[:, None] if not is_traced_blind and np.ndim(scores) == 1 else scores

    def graph(self, task: Samples, parameters: Array) -> Graph:
        kind = task.remember(("graph", self.graph_key()), lambda: self._kind_of_graph(task, parameters))
        return kind(self, task, parameters)

    def _kind_of_graph(self, task: Samples, parameters: Array) -> type[Graph]:
        """Traced once if that gives the scores of plain NumPy. A forward that prints, peeks or branches raises."""
        x = task.x[thinned(task.rows, _FEW_ROWS)]
        if not isinstance(x, np.ndarray):
            return RetracedGraph
        try:
            with muted():
                traced, plain = (kind(self, task, parameters).run(x) for kind in (Graph, RetracedGraph))
        except Exception:
            return RetracedGraph
        return Graph if np.shape(traced) == plain.shape and np.allclose(traced, plain) else RetracedGraph

    def family_for(self, task: Samples) -> Family | None:
        method = as_algorithm(self, task).exponential_family
        if not isinstance(family := called(method), Family | None):
            raise bad_result(method, "must return one of FAMILIES")
        return family

    def criterion(self, task: Samples) -> Loss:
        if hasattr(self.algorithm, "loss"):
            return _own_loss(as_algorithm(self).loss)
        if family := self.family_for(task):
            return family.loss
        return SQUARED if not task.classes else SOFTMAX if len(task.classes) > 2 else LOGISTIC

    def check(self, task: Samples) -> None:
        check_size(task)
        super().check(task)
        family = self.family_for(task)
        if family and not task.classes and family.impossible(task.y).any():
            raise InputError(f"The {family.title} family cannot give some values of '{task.target}'.")

    def start(self, task: Samples, seed: int) -> DescentState:
        """It tries the code out on plain arrays and then on traced ones, so that a mistake shows at its line."""
        state, forward = super().start(task, seed), as_algorithm(self, task).forward
        p, outputs = self.layout(task).named(state.parameters), self.targets(task).shape[1]
        counts = min(self.rows_per_step(task), _MOST_ROWS_TRIED), _FEW_ROWS
        with muted():
            for rows in (np.resize(np.arange(task.rows), count) for count in counts):
                x, shapes = read_only(dense(task.x[rows])), [(len(rows), outputs), *[(len(rows),)] * (outputs == 1)]
                first, second = (numbers_from(forward, shapes, locked(p), x) for _ in range(2))
                if not np.array_equal(first, second):
                    raise bad_result(forward, _NOISY)
                graph = RetracedGraph(self, task, state.parameters)
                called(graph.gradient, x, self.targets(task)[rows], file=forward.__code__.co_filename)
                self.criterion(task).average(graph.output.value, self.targets(task)[rows])
            if (
                task.classes
                and not hasattr(self.algorithm, "loss")
                and self._gives_chances(task, len(state.parameters))
            ):
                raise bad_result(forward, _SQUASHED)
        return state

    def _gives_chances(self, task: Samples, size: int) -> bool:
        """Whatever its parameters are."""
        x, rng = task.x[thinned(task.rows, _MOST_ROWS_TRIED // 10)], generator(0, "chances")
        scores = np.concatenate([RetracedGraph(self, task, rng.normal(size=size)).run(x) for _ in range(8)])
        add_up = scores.shape[1] == 1 or np.allclose(scores.sum(axis=1), 1)
        return bool(add_up and ((scores >= 0) & (scores <= 1)).all())

    def settled(self, task: Samples) -> Self:
        """A weighted sum is trained as the built-in ones are."""
        exact = {"precision": "double", "training_curve": "exact"} if self.algorithm.weighted_sum else {}
        usual = {"batch_size": USUAL_BATCH} if self.reads_pictures else {}
        return AugmentingLearner.settled(self.filled(decay=0.0, **exact, **usual), task)

    def averages_batches(self, task: Samples) -> bool:
        """A loss of one's own need not give one number for each row."""
        return super().averages_batches(task) and not hasattr(self.algorithm, "loss") and not self.family_for(task)

    def usual_rate(self, task: Samples) -> float:
        if self.reads_pictures:
            return rate_on_pictures(self, task)
        family, is_in_units = self.family_for(task), self.algorithm.weighted_sum and self.rule().adaptive
        unit = log_unit(task.y) if family and family.log_link else target_unit(task)
        return (unit if is_in_units else 1.0) * self.rate_for(task, self.layout(task).widest)

    def view(self, state: DescentState, task: Samples) -> "OwnNetworkModel":
        def convolves() -> bool:
            graph = self.graph(task, state.parameters)
            graph.run(task.x[:2])
            return bool(chain := chain_of(graph)) and chain[0].inputs[0][0].value.shape[1:] == task.space.image_shape

        if task.classes and self.reads_pictures and task.remember(("convolves", self.graph_key()), convolves):
            return OwnConvolvingClassifier(self, state, task)
        return (OwnNetworkClassifier if task.classes else OwnNetworkRegressor)(self, state, task)

    def rows_per_block(self, task: Samples) -> int:
        """Its maps may be far larger than its parameters let on."""
        return USUAL_BATCH if self.reads_pictures else super().rows_per_block(task)

    def code(self, task: Samples) -> tuple[Any, ...]:
        model, loss, update = super().code(task)
        return (model, update) if hasattr(self.algorithm, "loss") else (model, loss, update)

    def plain_forward(self, p: State, x: Matrix, task: Samples) -> Any:
        return self.forward(locked(p), dense(x), task)

    def at_limit(self, state: DescentState, task: Samples) -> tuple[str, Remedy | None]:
        reason, remedy = super().at_limit(state, task)
        return "" if reason == network.NO_OPTIMUM else reason, remedy

    def is_slow_to_score(self, task: Samples) -> bool:
        return self.reads_pictures

    def stops_early(self, task: Samples) -> bool:
        return not self.algorithm.weighted_sum

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "code", "curves", "surface", "step"


def _own_loss(function: Callable[..., Any]) -> Loss:
    """It may return one number for each score, for each row, or their mean."""

    def value(s: Array, y: Array) -> Array:
        if not np.isfinite(s).all():  # the run has blown up, which is no fault of the loss
            return np.full(len(s), np.nan)
        with muted():
            found = numbers_from(function, list(dict.fromkeys([(), (len(s),), s.shape])), read_only(s), read_only(y))
        return np.asarray(np.broadcast_to(found.sum(axis=1) if found.ndim == 2 else found, len(s)), float)

    def summed(p: State, y: Array) -> Any:
        found = called(function, p["s"], read_only(y))
        return np.sum(found) if np.ndim(found) else found * len(y)

    return Loss("its own loss", r"\text{loss}(s, y)", value, lambda s, y: grad(summed)({"s": s}, y)["s"], None, 1.0)


@dataclass(frozen=True, eq=False)
class OwnNetworkModel(DescentModel):
    learner: OwnNetwork

    def formulas(self) -> tuple[Formula, ...]:
        return (Formula(r"s = \text{forward}(\theta, x)"),)

    def parameter_name(self, index: int) -> str:
        array, place = (layout := self.learner.layout(self.task)).locate(index)
        return layout.shapes[array][0] + (str(list(place)) if place else "")


class OwnNetworkClassifier(OwnNetworkModel, DescentClassifier):
    def why(self, query: Array, truth: float | None) -> Worksheet:
        chances = self.probabilities(query)[0] if self.has_probabilities else None
        label, loss = None if truth is None else int(truth), self.learner.criterion(self.task)
        verdict = explanations.class_verdict(self.task.classes, self.outputs(query)[0], chances, label, loss, None)
        return *self.formulas(), *self.squashing(), *verdict, *scaling_remark(self.task)


class OwnConvolvingClassifier(OwnNetworkClassifier, ConvolvingModel):
    pass


class OwnNetworkRegressor(OwnNetworkModel, DescentRegressor):
    def from_scores(self, scores: Array) -> Array:
        (unit, mean), family = self.learner.unit_and_mean(self.task), self.learner.family_for(self.task)
        return np.asarray(family.mean(scores)[:, 0] if family else scores[:, 0] * unit + mean)

    def mean_loss(self, outputs: Array, samples: Samples) -> float:
        """The squared error in the target's units, so that it compares with any other model's."""
        loss, (unit, mean) = self.learner.criterion(self.task), self.learner.unit_and_mean(self.task)
        return loss.average(outputs, (samples.y[:, None] - mean) / unit) * (unit**2 if loss is SQUARED else 1)

    def remarks(self) -> tuple[str, ...]:
        unit, mean = self.learner.unit_and_mean(self.task)
        rescaled = f"The predicted {self.task.target} is {number(unit)} × s + {number(mean)}."
        return *[rescaled] * ((unit, mean) != (1, 0)), *scaling_remark(self.task)

    def why(self, query: Array, truth: float | None) -> Worksheet:
        said = f"The predicted {self.task.target} is {number(self.predict(query)[0])}."
        return *self.formulas(), Formula("s", f"= {number(self.outputs(query)[0, 0])}"), said, *self.remarks()


class OwnAutoencoder(RebuildingLearner, OwnNetwork):
    def predicts(self) -> tuple[TargetKind, ...]:
        return "numbers", "classes"

    def check(self, task: Samples) -> None:
        check_varies(task)
        super().check(task)

    def stops_early(self, task: Samples) -> bool:
        return False

    def view(self, state: DescentState, task: Samples) -> "OwnRebuilding":
        return OwnRebuilding(self, state, task)

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "code", "curves", "embedding", "reconstruction"


class OwnRebuilding(OwnNetworkModel, Rebuilding):
    def through(self, half: Callable[..., Any], rows: Matrix) -> Array:
        p, widths = (
            locked(self.learner.layout(self.task).named(self.parameters)),
            range(1, self.learner.layout(self.task).widest + self.task.width),
        )
        with muted():
            return np.asarray(
                numbers_from(half, [(rows.shape[0], n) for n in widths], p, read_only(dense(rows))), float
            )
