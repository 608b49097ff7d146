"""Standard errors, intervals and p-values of the coefficients, in the user's own units."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.inference import Infers
from mlexplorer.core.wording import number
from mlexplorer.engine.snapshot import Snapshot

_SMALLEST_P = 1e-4


@dataclass(frozen=True, eq=False)
class Inference:
    """In each array the intercept comes first."""

    names: tuple[str, ...]
    estimates: Array
    errors: Array
    p_values: Array
    margins: Array
    """Half the width of a 95% interval."""
    freedom: int | None

    def report(self) -> dict[str, Any]:
        intervals = np.column_stack([self.estimates - self.margins, self.estimates + self.margins])
        found = {
            "standard_errors": self.errors.tolist(),
            "p_values": self.p_values.tolist(),
            "intervals": intervals.tolist(),
        }
        own = {key: dict(zip(self.names, values[1:], strict=True)) for key, values in found.items()}
        return own | {f"intercept_{key.removesuffix('s')}": values[0] for key, values in found.items()}


@np.errstate(all="ignore")
def inference(snapshot: Snapshot) -> Inference | str:
    """Or the reason why there is none."""
    from scipy import special

    model, problem = snapshot.model, snapshot.table
    if not isinstance(model, Infers):
        return f"{snapshot.learner.title} is not fitted by maximum likelihood."
    if problem.split.by == "group":
        return f"Rows of one {problem.split.column} are not independent, so the usual errors would be too small."
    if isinstance(sampling := model.sampling(), str) and snapshot.outcome:
        return sampling
    if isinstance(sampling, str) or not snapshot.outcome or snapshot.outcome.status != "converged":
        return "They hold only at the optimum, and this run is not there. Train it to the end."
    space, weights = problem.features.space, model.exact_weights()
    unscaling = np.vstack(
        [
            np.append(-space.offset / space.scale, 1),
            np.eye(len(space.scale), len(space.scale) + 1) / space.scale[:, None],
        ]
    )
    estimates = unscaling @ np.append(weights.matrix, weights.bias)
    errors = np.sqrt(((unscaling @ sampling.covariance) * unscaling).sum(axis=1))
    size, freedom = np.abs(estimates / errors), sampling.freedom
    tail = special.ndtr(-size) if freedom is None else special.stdtr(freedom, -size)
    reach = special.ndtri(0.975) if freedom is None else special.stdtrit(freedom, 0.975)
    return Inference(space.names, estimates, errors, 2 * tail, reach * errors, freedom)


def p_in_words(p: float) -> str:
    return f"< {_SMALLEST_P}" if p < _SMALLEST_P else number(p, 3)
