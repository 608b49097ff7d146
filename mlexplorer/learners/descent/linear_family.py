"""Models whose scores are s = x w + b. Their loss is convex, so the optimum can be found and recognized."""

from dataclasses import replace
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core.arrays import Array, dense, is_sparse
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded
from mlexplorer.learners.descent.conditioning import spread, strength_span, target_unit
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.descent.regression_loss import delta_span
from mlexplorer.learners.descent.settings import NEWTON
from mlexplorer.learners.descent.stalls import TOO_STRONG, stalled
from mlexplorer.learners.descent.survey import TOLERANCE, Survey, survey_of
from mlexplorer.learners.diagnostics import explained
from mlexplorer.numerics.newton import LinearObjective
from mlexplorer.numerics.optimizers import OPTIMIZERS
from mlexplorer.numerics.parameters import ParameterLayout

NEWTON_PARAMETERS, _NEWTON_WORK = 2_000, 5e9
_SURVEY_PARAMETERS, _SURVEY_WORK = 300, 2e9
_PATIENT_STEPS, _ROWS_FOR_A_PARAMETER, _FEW_ROWS = 10_000, 10, 0.25
_TOO_STRAIGHT = "A weighted sum of these features may be too simple: try a higher degree, or a model that can bend."


class LinearFamily(DescentLearner):
    scales_levels: ClassVar[bool] = True

    start_from: Annotated[
        Literal["random", "flat", "zeros"] | None,
        Control(
            "Start",
            "Where the parameters begin: at random, as the best model that ignores the features, or all at zero.",
            choices={"random": "Random", "flat": "Flat", "zeros": "Zeros"},
            section="training",
            rare=True,
        ),
    ] = None

    def outputs(self, task: Samples) -> int:
        return len(task.classes) if len(task.classes) > 2 else 1

    def layout(self, task: Samples) -> ParameterLayout:
        shapes = ("w", (task.width, self.outputs(task))), ("b", (self.outputs(task),))
        return task.remember(shapes, lambda: ParameterLayout(shapes))

    def score_unit(self, task: Samples) -> float:
        return target_unit(task)

    def steepest(self, task: Samples) -> float:
        """How sharply the loss of one row curves. For a kink, the slope over the distance to be travelled."""
        loss = self.criterion(task)
        return loss.steepest if loss.curvature else 2 / self.score_unit(task)

    def check(self, task: Samples) -> None:
        super().check(task)
        if self.optimizer != NEWTON:
            return
        if not self.criterion(task).curvature:
            raise InputError(f"Newton's method needs a smooth loss, and {self.criterion(task).label} has a kink.")
        if (size := self.layout(task).size) > NEWTON_PARAMETERS:
            raise InputError(f"Newton's method takes up to {NEWTON_PARAMETERS:,} parameters, and this has {size:,}.")
        if task.rows > (most := int(_NEWTON_WORK / self._work_per_row(task))):
            message = f"With {size:,} parameters, Newton's method takes up to {most:,} training rows"
            raise TooManyRowsError(f"{message}, and there are {task.rows:,}.", most)

    def settled(self, task: Samples) -> Self:
        wide = not self._surveyable(task)
        if self.learning_rate is not None or self.batch_size is not None:
            optimizer = "sgd"
        elif self._needs_newton(task):
            optimizer = NEWTON
        else:
            optimizer = "adam" if wide else "sgd"
        return self.filled(
            optimizer=optimizer,
            batch_size=128 if wide and task.rows > 1_000 else "all",
            start_from="random" if task.width <= 2 else "flat",
        ).with_usual_rate(task)

    def _needs_newton(self, task: Samples) -> bool:
        """Where there are coefficients to be found, and descent would stop short of them."""
        if task.is_worked and self.criterion(task).curvature:  # it stays unscaled, and may have fewer rows than weights
            widths = np.linalg.svd(self.objective(task).design, compute_uv=False) ** 2
            return bool(-np.log(TOLERANCE) * widths[0] / widths[widths > 1e-24 * widths[0]][-1] > _PATIENT_STEPS)
        if not (survey := self.survey(task)):
            size, is_table = self.layout(task).size, not (is_sparse(task.x) or task.space.image_shape)
            is_long = _ROWS_FOR_A_PARAMETER * size <= task.rows <= _NEWTON_WORK / self._work_per_row(task)
            return is_table and is_long and self.criterion(task).curvature is not None
        if survey.optimum is None:  # the weight of one rare level runs away, and holds up all the others
            return survey.runaway_share < _FEW_ROWS
        return survey.steps_needed > _PATIENT_STEPS

    def spans(self, task: Samples) -> dict[str, tuple[float, float]]:
        return {"strength": strength_span(task, self.penalty), "delta": delta_span(task)}

    def usual_rate(self, task: Samples) -> float:
        if self.optimizer == NEWTON:
            return 1.0
        x, size = spread(task), self.rows_per_step(task)
        if OPTIMIZERS[given(self.optimizer)].adaptive:
            reach = self.score_unit(task) * min(0.05, 0.3 / x.mean_row_sum)
            return (
                reach * {"adagrad": 8.0, "rmsprop": 0.4, "adam": 2.0 if task.width < 50 else 1.0}[given(self.optimizer)]
            )
        # Steps above 2 / curvature diverge. A small batch can curve as sharply as its most extreme row.
        bend = x.largest_eigenvalue + (x.largest_row / size if size < task.rows else 0)
        rate = 1 / (self.steepest(task) * bend + 2 * self.penalty_of(task).l2)
        # On a round bowl that rate would arrive in one step, with nothing to watch.
        survey = self.survey(task)
        if survey:
            rate = min(rate, 0.2 * survey.stretch / (self.steepest(task) * x.largest_eigenvalue))
        return (
            rate if self.optimizer == "sgd" else rate * max(1 - self.momentum, 0.02) * (3 if size == task.rows else 1)
        )

    def objective(self, task: Samples) -> LinearObjective:
        design = task.remember("design", lambda: np.column_stack([dense(task.x), np.ones(task.rows)]))
        return LinearObjective(design, self.targets(task), self.criterion(task), self.penalty_of(task))

    def advance(self, state: DescentState, task: Samples, steps: int) -> DescentState:
        if self.optimizer != NEWTON:
            return super().advance(state, task, steps)
        parameters, objective = state.parameters, self.objective(task)
        for _ in range(steps):
            parameters, _ = objective.step(parameters)
        return replace(state, parameters=parameters, step=state.step + steps)

    def outcome(self, state: DescentState, task: Samples) -> Outcome | None:
        """A small gradient is not enough, since the floor of a ravine has one. The distance left must be small."""
        if not self.criterion(task).curvature or self.layout(task).size > NEWTON_PARAMETERS:
            return None
        if task.rows * self._work_per_row(task) > _NEWTON_WORK:
            return None
        theta, survey = state.parameters, self.survey(task)
        if survey:
            gap = self.objective(task).value(theta) - survey.lowest
            if survey.optimum is None:
                near = gap < (1e-6 if self.optimizer == NEWTON else 1e-3)
                lowest = Outcome("stopped", "The loss is about as low as it gets.", resumable=True)
                return self._explained(lowest, state, task) if near else None
            if gap > 1e-8 * max(abs(survey.lowest), self.steepest(task) * self.score_unit(task) ** 2):
                return None
        else:
            penalty = self.penalty_of(task)
            smooth = self.graph(task, theta).gradient(task.x, self.targets(task)) + penalty.smooth_gradient(theta)
            slope = np.abs(penalty.steepest_slope(theta, smooth)).max() / self.score_unit(task)
            if slope > TOLERANCE:
                return None
            is_flat = self.optimizer == NEWTON and self.can_run_away(task) and slope < TOLERANCE / 100
            if is_flat and not self._arrived(task, theta, self.objective(task).direction(theta)):
                return Outcome("stopped", "The loss is about as low as it gets.", resumable=True)
        if self._arrived(task, theta, self.objective(task).direction(theta)):
            return self._explained(Outcome("converged", "No other parameters give a lower training loss."), state, task)
        return None

    def _explained(self, outcome: Outcome, state: DescentState, task: Samples) -> Outcome:
        return explained(outcome, self.view(state, task), task, TOO_STRONG if self.penalty_of(task) else _TOO_STRAIGHT)

    def _arrived(self, task: Samples, parameters: Array, distance: Array) -> bool:
        """Judged in standardized units, so that the answer does not depend on scaling."""
        x = spread(task)
        weights, left = (vector.reshape(task.width + 1, -1) for vector in (parameters, distance))
        size = max(self.score_unit(task), np.abs(weights[:-1] * x.deviation[:, None]).max())
        moves = np.vstack([left[:-1] * x.deviation[:, None], left[-1] + x.mean @ left[:-1]])
        if len(moves[-1]) > 1:
            moves[-1] -= moves[-1].mean()  # one number added to every class's score changes nothing
        return bool(np.abs(moves).max() <= TOLERANCE * size)

    def _surveyable(self, task: Samples) -> bool:
        return self.layout(task).size <= _SURVEY_PARAMETERS and task.rows * self._work_per_row(task) <= _SURVEY_WORK

    def _work_per_row(self, task: Samples) -> int:
        """Of one Hessian, in multiplications. The curvature between two classes costs as much as hundreds."""
        return self.layout(task).size ** 2 + 500 * (self.outputs(task) ** 2 - 1)

    def loss_key(self) -> tuple[object, ...]:
        """The settings that the training loss depends on."""
        return tuple(getattr(self, key) for key, control in self.controls().items() if control.section == "model")

    def survey(self, task: Samples) -> Survey | None:
        if not self.criterion(task).curvature or not self._surveyable(task):
            return None
        return task.remember((self.name, self.loss_key()), lambda: self._survey(task))

    def _survey(self, task: Samples) -> Survey:
        scale = self.steepest(task), self.score_unit(task)
        return survey_of(self.objective(task), spread(task), self.flat_bias(task), *scale, self.can_run_away(task))

    def can_run_away(self, task: Samples) -> bool:
        """Whether the loss might keep falling as the weights grow without end."""
        return False

    def step_limit(self, task: Samples) -> int:
        if self.optimizer == NEWTON:
            return 100
        survey = self.survey(task)
        reachable = survey and survey.optimum is not None and self.rows_per_step(task) == task.rows
        affordable = int(3e10 / (self.rows_per_step(task) * self.layout(task).size))
        return max(200, min(20_000 if reachable else 5_000, int(rounded(affordable, 1))))

    def at_limit(self, state: DescentState, task: Samples) -> tuple[str, Remedy | None]:
        if setback := stalled(self, state, task, _TOO_STRAIGHT):
            return setback
        survey = self.survey(task)
        if not self.criterion(task).curvature:
            return "This loss has a kink at its lowest point, which shrinking steps close in on but never reach.", None
        if not survey:
            return "", None
        if survey.optimum is None:
            remedy = Remedy("Add an L2 penalty", "penalty", "l2")
            return "There is no optimum to reach: larger weights would go on lowering the loss.", remedy
        if self.rows_per_step(task) < task.rows:
            remedy = Remedy("Use all rows in each step", "batch_size", "all")
            return "Each batch pulls its own way, so the parameters keep moving around the optimum.", remedy
        if given(self.learning_rate) > 2 * self.suitable_rate(task) or self.optimizer in ("rmsprop", "adam"):
            return "The steps are too large to settle exactly on the optimum.", Remedy(
                "Let the rate decay", "decay", 0.01
            )
        reason = "It has not reached the optimum: the loss is a long, nearly flat ravine."
        if not task.space.is_scaled:
            reason += " Scaling the features would make it rounder."
        return reason, Remedy("Use Newton's method", "optimizer", NEWTON) if self.optimizer != NEWTON else None

    def notes(self, task: Samples) -> tuple[str, ...]:
        survey = self.survey(task)
        if survey and survey.redundant and self.penalty != "l2":
            if task.rows <= task.width:
                return ("With more parameters than rows, other coefficients would fit as well.",)
            return ("Some features are (almost) combinations of others, so other coefficients would fit as well.",)
        if self.stops_early(task):
            return ("A model this large is stopped early or at a limit, so its coefficients are not the optimum's.",)
        return ()

    def stops_early(self, task: Samples) -> bool:
        return not self._surveyable(task) and self.optimizer != NEWTON

    def pace(self, task: Samples) -> float:
        if self.optimizer == NEWTON:
            return 2.0
        survey = self.survey(task)
        steps = min(survey.steps_needed, 2_000) if survey else 400
        return max(8.0, steps / 12) * (1 if self.optimizer == "sgd" else 2) * min(self.steps_per_epoch(task), 3)
