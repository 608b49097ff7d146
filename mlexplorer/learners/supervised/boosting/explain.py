"""Boosting after some of its trees: its answers, and how it comes to them."""

from functools import cached_property

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.capabilities.ensembles import Boosted, Lack
from mlexplorer.core.exhibits import Overlay, Sizes
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.scores import ACCURACY, Measure, Scores, class_scores
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import class_standings, number_answer
from mlexplorer.core.wording import number, short
from mlexplorer.core.worksheet import Cell, Formula, Table, Worksheet
from mlexplorer.learners.ensembles.model import EnsembleModel, listed_trees
from mlexplorer.learners.supervised.boosting.step_sheets import Round, residual_sheet, weight_sheet
from mlexplorer.numerics.losses import LOGISTIC, SOFTMAX, chances_of, winners_of


class BoostedModel(EnsembleModel, Boosted):
    @property
    def current(self) -> int:
        return self.coming

    @cached_property
    def _sum_before(self) -> Array:
        """F on the training rows, without the current tree."""
        return np.asarray(self.algorithm.scores(self.state.growth.after(self.current), self.task.x))

    @property
    def lack(self) -> Lack:
        algorithm, before, y = self.algorithm, self._sum_before, self.task.y
        if algorithm.reweights():
            return Lack(None, algorithm.weights(before, y))
        return Lack(algorithm.targets(y) - algorithm.expected(before), algorithm.class_weights(y))

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        if not self.algorithm.reweights():
            return ()
        return (Sizes("area = weight", self.algorithm.weights(self.outputs(self.task.x), self.task.y)),)

    def this_step(self) -> Worksheet:
        coming = Round(self, self.member(self.current), self._sum_before, self.lack)
        return weight_sheet(coming) if self.algorithm.reweights() else residual_sheet(coming)

    def why(self, query: Array, truth: float | None) -> Worksheet:
        task, total, answers = self.task, self.outputs(query), self.each_answer(query)
        rate = short(self.algorithm.learning_rate)
        if self.algorithm.reweights():
            return (
                Formula(r"F_k = \eta \sum_{\text{trees that say } k} \alpha", f"with η = {rate}"),
                Formula(r"p_k = e^{F_k} / \sum e^F"),
                *class_standings(task, {"F": total[0].tolist()}, "p", chances_of(total)[0], truth),
                *self._votes(answers),
            )
        k = int(total.argmax())
        formula = Formula(r"F = F_0 + \eta \sum h(x)", f"= {number(total[0, k])}, with η = {rate}")
        sums = self._sums(answers[:, k] if len(answers) else np.zeros(0), float(self.values["F0"][k]))
        if not task.classes:
            return formula, number_answer(task, float(total[0, 0]), truth), sums
        if len(task.classes) == 2:
            link, working, meaning = r"p = 1 / (1 + e^{-F})", {}, f"F is the log-odds of {task.classes[1]}."
        else:
            link, working = r"p_k = e^{F_k} / \sum e^F", {"F": total[0].tolist()}
            meaning = f"Each class has its own F. This is the sum for {task.classes[k]}."
        standings = class_standings(task, working, "p", chances_of(total)[0], truth)
        return formula, Formula(link), *standings, meaning, sums

    def _sums(self, answers: Array, first: float) -> Table:
        rate, rows = self.algorithm.learning_rate, list[tuple[Cell, ...]]([("start F₀", "", "", first)])
        for name, some in listed_trees(len(answers)):
            h = float(answers[some].sum())
            rows.append((name, h, rate * h, first + rate * float(answers[: some.stop].sum())))
        return Table(("", "h(x)", "η h(x)", "sum so far"), tuple(rows), bold=3)

    def _votes(self, answers: Array) -> Worksheet:
        rows: list[tuple[Cell, ...]] = []
        for name, some in listed_trees(len(answers)):
            says = answers[some].sum(axis=0)
            rows += [(name, self.class_name(k), float(says[k])) for k in np.flatnonzero(says)]
        return (Table(("", "says", "say α"), tuple(rows), bold=2),) if rows else ()


class BoostedClasses(BoostedModel, Classifier):
    def probabilities(self, x: Matrix) -> Array:
        return chances_of(self.outputs(x))

    def likeliest(self, x: Matrix) -> Indices:
        return winners_of(self.outputs(x))

    def measures(self) -> tuple[Measure, ...]:
        """Early stopping watches the first, and with a rare class accuracy can stand still for many trees."""
        return (ACCURACY,) if self.algorithm.reweights() else (Measure("loss", "Loss", LOGISTIC.label), ACCURACY)

    def scores(self, samples: Samples) -> Scores:
        outputs = self.outputs(samples.x)
        own = class_scores(winners_of(outputs), samples.y)
        return own if self.algorithm.reweights() else {"loss": self._loss(outputs, samples)} | own

    def baseline_loss(self, samples: Samples) -> float | None:
        return (
            None if self.algorithm.reweights() else self._loss(np.tile(self.values["F0"], (samples.rows, 1)), samples)
        )

    def _loss(self, outputs: Array, samples: Samples) -> float:
        return (SOFTMAX if len(samples.classes) > 2 else LOGISTIC).average(outputs, self.algorithm.targets(samples.y))


class BoostedNumbers(BoostedModel, Regressor):
    def predict(self, x: Matrix) -> Array:
        return self.outputs(x)[:, 0]
