"""A support vector machine for numbers, seen as a model."""

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense
from mlexplorer.core.capabilities.lift import Height
from mlexplorer.core.exhibits import Curves, Lines, Overlay
from mlexplorer.core.model import Regressor
from mlexplorer.core.scores import MSE, R2, Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import number_answer
from mlexplorer.core.wording import number, short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.supervised.svm.explain import DUAL, SCORE, SUPPORT, LinearMachine, Machine


class Tube(Machine, Regressor):
    @property
    def epsilon(self) -> float:
        return self.algorithm.epsilon

    def predict(self, x: Matrix) -> Array:
        return self.score(x)

    def measures(self) -> tuple[Measure, ...]:
        return MSE, R2, DUAL, SUPPORT

    def scores(self, samples: Samples) -> Scores:
        return super().scores(samples) | self.progress(samples)

    def heights(self) -> tuple[Height, ...]:
        return Height("prediction, a flat function of φ(x)", self.predict), *super().heights()

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        tube = Curves(f"tube, ε = {short(self.epsilon)}", self.predict, (-self.epsilon, self.epsilon))
        if not self.task.space.is_curve:
            return tube, *super().overlays(query)
        dual, outside = self.duals[0], self.with_slack()
        x, y = dense(self.task.x[dual.rows[outside]]), self.task.y[dual.rows[outside]]
        edge = y - (dual.signs * self.slack())[outside]
        return (
            tube,
            Lines("slack", np.stack([np.column_stack([x, y]), np.column_stack([x, edge])], axis=1), style="faint"),
            *super().overlays(query),
        )

    def problem(self, index: int) -> Worksheet:
        latex = r"W = \sum_i (\beta_i y_i - \epsilon |\beta_i|) - \frac{1}{2} \sum_{i,j} \beta_i \beta_j K_{ij}"
        return (
            Formula(latex, f"= {number(self.objective(index))}"),
            Formula(r"-C \le \beta_i \le C"),
            Formula(r"\epsilon", f"= {short(self.epsilon)}"),
        )

    def summary(self) -> tuple[Table, ...]:
        row = len(self.support), len(self.with_slack()), 2 * self.epsilon
        return (Table(("support vectors", "outside the tube", "tube width"), (row,)),)

    def why(self, query: Array, truth: float | None) -> Worksheet:
        prediction = float(self.predict(query)[0])
        slack = [] if truth is None else [max(0.0, abs(truth - prediction) - self.epsilon)]
        return (
            SCORE,
            Formula(self.kernel.latex),
            self.terms(query, *self.expansion(), ("βᵢ", "bias b", "f(x)"), float(self.biases[0])),
            number_answer(self.task, prediction, truth),
            *(Formula(r"\xi = \max(0, |y - f| - \epsilon)", f"= {number(value)}") for value in slack),
            self.constants(f"ε = {short(self.epsilon)}"),
        )


class LinearTube(Tube, LinearMachine):
    pass
