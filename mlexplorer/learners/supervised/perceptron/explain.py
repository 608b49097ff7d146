"""The perceptron's line, and the mistake that it is about to learn from."""

import numpy as np

from mlexplorer.core.arrays import Array, dense
from mlexplorer.core.exhibits import Highlight, Overlay
from mlexplorer.core.model import Explains, Linear, Weights
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import counted, number
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.descent.explanations import contributions
from mlexplorer.learners.own.stepped_models import SteppedClassifier

_SCORE = Formula(r"s = w \cdot x + b")
_UPDATE = Formula(r"w \leftarrow w + \alpha\, y\, x"), Formula(r"b \leftarrow b + \alpha\, y")
_MOST_WEIGHTS = 11


class PerceptronModel(SteppedClassifier, Linear, Explains):
    def weights(self) -> Weights:
        values = self.state.values
        return Weights(values["w"][:, None], np.array([float(values["b"])]), self.task.classes[1:])

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        return () if self.after is self.state else (Highlight("next mistake", np.array([self.after.values["row"]])),)

    def this_step(self) -> Worksheet:
        if self.after is self.state:
            return _SCORE, "Every training row is on its own side of the line, so nothing changes."
        now, after, task = self.state.values, self.after.values, self.task
        x, label = dense(task.x[[after["row"]]])[0], int(task.y[after["row"]])
        rows = [*zip(task.space.names, x.tolist(), now["w"].tolist(), after["w"].tolist(), strict=True)]
        rows = [*rows[:_MOST_WEIGHTS], ("bias", 1.0, float(now["b"]), float(after["b"]))]
        wrong = int(np.count_nonzero((2 * task.y - 1) * (task.x @ now["w"] + now["b"]) <= 0))
        said = (
            f"Of {counted(wrong, 'mistake')}, the ringed one is drawn at random. It is {task.classes[label]}, so "
            f"y = {'+1' if label else '−1'}, and its score is {number(x @ now['w'] + now['b'])}."
        )
        return _SCORE, *_UPDATE, said, Table(("", "x", "now", "next"), tuple(rows), bold=3), *scaling_remark(task)

    def why(self, query: Array, truth: float | None) -> Worksheet:
        weights, classes, space = self.weights(), self.task.classes, self.task.space
        table = contributions(space.names, dense(query)[0], weights.matrix, weights.bias, ("score",), space.is_scaled)
        said = f"A score above 0 means {classes[1]}, so the prediction is {classes[self.predict(query)[0]]}."
        return _SCORE, table, said, *scaling_remark(self.task)
