"""A support vector machine for classes, seen as a model. Each two classes have a duel, and the duels vote."""

from functools import partial

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense
from mlexplorer.core.capabilities.lift import Height
from mlexplorer.core.exhibits import Levels, Lines, Markers, Overlay
from mlexplorer.core.model import Classifier
from mlexplorer.core.scores import ACCURACY, Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import NO_VALUE, number
from mlexplorer.core.worksheet import ClassName, Formula, Table, Worksheet
from mlexplorer.learners.supervised.svm.explain import DUAL, SCORE, SUPPORT, LinearMachine, Machine
from mlexplorer.numerics.duals import NEVER_WINS
from mlexplorer.numerics.kernels import WIDE
from mlexplorer.numerics.losses import softmax

_MOST_DUELS, _MOST_MARGINS, _MOST_CLASS_ROWS = 6, 4, 10
_MOST_DIRECTIONS = 45


class Margin(Machine, Classifier):
    @property
    def has_probabilities(self) -> bool:
        return False

    def standings(self, x: Matrix) -> tuple[Array, Array]:
        """For each class: the duels that it wins, and its score in its worst one."""
        if len(self.task.classes) > 2:
            return self.ask(self.algorithm.standings, x)
        worst = self.score(x)[:, None] * np.array([-1.0, 1.0])
        return (worst > 0).astype(float), worst

    def probabilities(self, x: Matrix) -> Array:
        """Only for shading."""
        return softmax(self.ask(self.algorithm.scores, x) if len(self.task.classes) > 2 else self.standings(x)[1])

    def measures(self) -> tuple[Measure, ...]:
        return ACCURACY, DUAL, SUPPORT

    def scores(self, samples: Samples) -> Scores:
        return super().scores(samples) | self.progress(samples)

    def width(self, index: int) -> float | None:
        """2 / |w|, measured in the kernel's feature space."""
        return 2 / self.squared_norm(index) ** 0.5 if self.squared_norm(index) > 0 else None

    def heights(self) -> tuple[Height, ...]:
        along_w = (
            Height(f"w·φ(x) + b, {self._title(k)}", partial(self.score, index=k), 0.0, (-1.0, 1.0), dual.classes)
            for k, dual in enumerate(self.duals[:_MOST_DIRECTIONS])
        )
        return *along_w, *super().heights()

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        if not len(self.support) or len(self.task.classes) > _MOST_MARGINS:
            return super().overlays(query)
        if len(self.task.classes) == 2:
            label = "margin" if (width := self.width(0)) is None else f"margin, {number(width, 3)} wide{self._where}"
            margins = [Levels(label, self.score, (-1.0, 1.0), is_band=self.kernel.name == "linear")]
        else:
            margins = [Levels("margin", partial(self._worst, k), (1.0,), k) for k in np.unique(self.task.y).tolist()]
        return *margins, *self._slack_marks(), *super().overlays(query)

    def _worst(self, k: int, x: Matrix) -> Array:
        return self.standings(x)[1][:, k]

    def _slack_marks(self) -> list[Overlay]:
        """With a linear kernel, the way back to the margin. Otherwise that way is in feature space, so just a mark."""
        if self.task.width > WIDE:
            return []
        starts, ends, rows = [], [], []
        for index, dual in enumerate(self.duals):
            inside, (support, beta) = self.with_slack(index), self.expansion(index)
            if self.width(index):
                along = self.task.x[support].T @ beta / self.squared_norm(index)
                rows.append(dual.rows[inside])
                starts.append(dense(self.task.x[rows[-1]]))
                ends.append(starts[-1] + np.outer((dual.signs * self.slack(index))[inside], along))
        if not rows:
            return []
        groups = self.task.y[np.concatenate(rows)]
        if self.kernel.name == "linear":
            return [Lines("slack", np.stack([np.vstack(starts), np.vstack(ends)], axis=1), groups)]
        return [Markers("slack", np.vstack(starts), groups, "cross")]

    @property
    def _where(self) -> str:
        if self.kernel.name != "linear":
            return " in feature space"
        return " in scaled units" if self.task.space.is_scaled else ""

    def _title(self, index: int) -> str:
        negative, positive = self.duals[index].classes
        return f"{self.task.classes[positive]} (+1) against {self.task.classes[negative]} (−1)"

    def problem(self, index: int) -> Worksheet:
        latex = r"W = \sum_i \alpha_i - \frac{1}{2} \sum_{i,j} \beta_i \beta_j K_{ij}"
        width = self.width(index)
        return (
            Formula(r"\beta_i = \alpha_i y_i,\; 0 \le \alpha_i \le C"),
            Formula(latex, f"= {number(self.objective(index))}"),
            *([Formula(r"\text{margin} = 2 / \|w\|", f"= {number(width)}{self._where}")] if width else []),
            f"This machine is {self._title(index)}.",
        )

    def summary(self) -> tuple[Table, ...]:
        rows = tuple(
            (self._title(k), len(self.expansion(k)[0]), len(self.with_slack(k)), self.width(k) or NO_VALUE)
            for k in range(min(len(self.duals), _MOST_DUELS))
        )
        first = f"first {len(rows)} of {len(self.duals):,} machines" if len(rows) < len(self.duals) else ""
        return (Table((first, "support vectors", "with slack", f"width{self._where}"), rows),)

    def report(self) -> dict[str, object]:
        widths = {self._title(index): self.width(index) for index in range(len(self.duals))}
        return super().report() | {"margin_width": widths if len(self.task.classes) > 2 else self.width(0)}

    def why(self, query: Array, truth: float | None) -> Worksheet:
        classes, (votes, worst) = self.task.classes, (part[0] for part in self.standings(query))
        order = [k for k in np.lexsort((-worst, -votes)).tolist() if worst[k] > NEVER_WINS / 2]
        index = next(k for k, dual in enumerate(self.duals) if set(dual.classes) == set(order[:2]))
        sheet: Worksheet = SCORE, Formula(self.kernel.latex)
        if len(classes) > 2:
            lines = tuple((ClassName(classes[k], k), int(votes[k]), float(worst[k])) for k in order[:_MOST_CLASS_ROWS])
            sheet += (
                Table(("", "duels won", "worst score"), lines, bold=1),
                "The class that wins most duels is chosen, and the worst score breaks a tie. Below, the top two.",
            )
        sheet += (
            self.terms(query, *self.expansion(index), ("βᵢ = αᵢ yᵢ", "bias b", "f(x)"), float(self.biases[index])),
            f"The sign of f decides {self._title(index)}. The prediction is {classes[order[0]]}."
            + ("" if truth is None else f" The truth is {classes[int(truth)]}."),
        )
        if truth is not None and int(truth) in self.duals[index].classes:
            sign = 1 if int(truth) == self.duals[index].classes[1] else -1
            slack = max(0.0, 1 - sign * float(self.score(query, index)[0]))
            sheet += (Formula(r"\xi = \max(0, 1 - y f)", f"= {number(slack)}"),)
        return *sheet, self.constants()


class LinearMargin(Margin, LinearMachine):
    pass
