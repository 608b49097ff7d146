"""One example of the coming batch, worked by hand."""

import numpy as np

from mlexplorer.core.capabilities.generative import DISTANCE_RATIO, NEAR_DATA
from mlexplorer.core.randomness import generator
from mlexplorer.core.scores import Measure
from mlexplorer.core.wording import counted, number, short
from mlexplorer.core.worksheet import Cell, Formula, Table, Worksheet
from mlexplorer.learners.own.stepped_models import SteppedDenoiser
from mlexplorer.learners.own.stepping import Stepping
from mlexplorer.learners.unsupervised.diffusion.algorithm import RIGHT_ANGLE

ERROR = Measure("loss", "Loss", "squared error", can_reach_zero=False)
_MOST_FEATURES = 4
_LINES = "row x", "noise ε", "z", "back", "v(z, t)", "miss²"
_TELLING_LEVEL = 0.3
"""Where both the row and the noise can be seen in z."""


class DiffusionModel(SteppedDenoiser):
    def measures(self) -> tuple[Measure, ...]:
        return ERROR, NEAR_DATA, DISTANCE_RATIO

    def this_step(self) -> Worksheet:
        algorithm, step = self.algorithm, self.state.step
        rng = generator(self.state.seed, Stepping.random_stream, step)
        batch = algorithm.examples(self.task.x, algorithm.batch_size, rng)
        telling = np.abs(batch[2] - _TELLING_LEVEL).argmin()
        x, noise, t = (each[[telling]] for each in batch)
        z = self.noisy(x, noise, t.item())
        v = self.way_back(z, t.item())
        back, angle = algorithm.back(x, noise, t), t.item() * RIGHT_ANGLE
        misses = (v - back) ** 2
        names, table = self.task.space.names, np.vstack([x, noise, z, back, v, misses])[:, :_MOST_FEATURES].tolist()
        rows: list[tuple[Cell, ...]] = [(line, *row) for line, row in zip(_LINES, table, strict=True)]
        if others := len(names[_MOST_FEATURES:]):
            names = *names[:_MOST_FEATURES], counted(others, "other")
            rows = [*((*row, "") for row in rows[:-1]), (*rows[-1], float(misses[0, _MOST_FEATURES:].sum()))]
        return (
            Formula("t", f"= {number(t.item())}"),
            Formula(r"c = \cos(90°\,t)", f"= {number(np.cos(angle))}"),
            Formula(r"s = \sin(90°\,t)", f"= {number(np.sin(angle))}"),
            Formula(r"z = c\,x + s\,\varepsilon"),
            Formula(r"\text{back} = s\,x - c\,\varepsilon"),
            Table(("", *names), tuple(rows)),
            Formula(r"\|v(z, t) - \text{back}\|^2", f"= {number(misses.sum())}", is_answer=True),
            f"One of the {counted(algorithm.batch_size, 'example')} in this step, with x scaled. The network v sees "
            f"only z and t. Adam lowers their mean error, at a rate of {short(algorithm.rate(step), 2)}.",
        )
