"""Generalized linear models as they are offered: the choice of family, and what each can be fitted to."""

from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import TargetKind
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted, short
from mlexplorer.learners.descent.learner import DescentState
from mlexplorer.learners.descent.linear_family import LinearFamily
from mlexplorer.learners.supervised.glm import algorithm
from mlexplorer.learners.supervised.glm.explain import GlmClassifier, GlmModel, GlmRegressor, pearson_dispersion
from mlexplorer.learners.supervised.glm.usual_family import usual_family
from mlexplorer.numerics.families import FAMILIES, Family
from mlexplorer.numerics.losses import Loss
from mlexplorer.numerics.starts import log_unit

BERNOULLI, POISSON, GAMMA = FAMILIES["bernoulli"], FAMILIES["poisson"], FAMILIES["gamma"]
_ROWS_TO_JUDGE_SPREAD = 20


class GeneralizedLinearModel(LinearFamily):
    name: ClassVar[str] = "glm"
    title: ClassVar[str] = "Generalized linear model"
    summary: ClassVar[str] = "Predicts a whole distribution, for measurements, classes, counts or amounts."
    listed_under = "Weighted sums and networks"
    rank: ClassVar[int] = 25
    algorithm = algorithm.GeneralizedLinearModel

    family: Annotated[
        Literal["gaussian", "bernoulli", "multinomial", "poisson", "gamma"] | None,
        Control(
            "Family",
            "The distribution of the target: Gaussian for measurements, Bernoulli or multinomial for classes, "
            "Poisson for counts, gamma for positive amounts.",
            choices={name: family.title for name, family in FAMILIES.items()},
            resets=("learning_rate",),
        ),
    ] = None

    def predicts(self) -> tuple[TargetKind, ...]:
        if self.family is None:
            return "numbers", "classes"
        return ("numbers",) if FAMILIES[self.family].scatter else ("classes",)

    def family_for(self, task: Samples) -> Family:
        if len(task.classes) == 2:
            return BERNOULLI  # which is the multinomial with two classes
        return FAMILIES[self.family] if self.family else task.remember("family", lambda: FAMILIES[usual_family(task)])

    def criterion(self, task: Samples) -> Loss:
        return self.family_for(task).loss

    def check(self, task: Samples) -> None:
        self._check_target(task)
        super().check(task)

    def _check_target(self, task: Samples) -> None:
        family = self.family_for(task)
        if family is BERNOULLI and len(task.classes) > 2:
            raise InputError(
                f"The Bernoulli family takes two classes, and '{task.target}' has {len(task.classes)}: use multinomial."
            )
        impossible = task.y[family.impossible(task.y)]
        if len(impossible):
            rule, fault = ("counts", "negative") if family is POISSON else ("amounts above 0", "0 or less")
            raise InputError(
                f"The {family.title} family is for {rule}, and '{task.target}' is {fault} in "
                f"{counted(len(impossible), 'training row')} (as low as {short(impossible.min())}): use Gaussian."
            )

    def settled(self, task: Samples) -> Self:
        self._check_target(task)  # again, since a point may have been edited after the family was chosen
        family = self.family_for(task)
        learner = self.filled(family=family.title.lower())
        # A random start is exponentiated too, and can land where the loss is far too steep for any usual rate.
        return LinearFamily.settled(learner.filled(start_from="flat") if family.log_link else learner, task)

    def flat_bias(self, task: Samples) -> Array:
        return np.log(super().flat_bias(task)) if self.family_for(task).log_link else super().flat_bias(task)

    def score_unit(self, task: Samples) -> float:
        if not self.family_for(task).log_link:
            return super().score_unit(task)
        return task.remember("log unit", lambda: log_unit(task.y))

    def steepest(self, task: Samples) -> float:
        """Poisson's curvature is μ and gamma's is y / μ. Neither has a bound, but the largest y shows its size."""
        if self.family_for(task) is POISSON:
            return float(task.y.max())
        if self.family_for(task) is GAMMA:
            return max(2.0, float(task.y.max() / task.y.mean()))
        return super().steepest(task)

    def can_run_away(self, task: Samples) -> bool:
        return not self.penalty_of(task) and bool(
            task.classes or (self.family_for(task) is POISSON and task.y.min() == 0)
        )

    def view(self, state: DescentState, task: Samples) -> GlmModel:
        return (GlmClassifier if task.classes else GlmRegressor)(self, state, task, self.family_for(task))

    def notes(self, task: Samples) -> tuple[str, ...]:
        notes, survey, family = list(super().notes(task)), self.survey(task), self.family_for(task)
        if family.log_link:
            notes.append(f"In the {family.title} family, the coefficients add up to the logarithm of the mean.")
        if survey and survey.optimum is None:
            rows = "separable from the other classes" if task.classes else "all zero and separable from the rest"
            notes.append(
                f"Some training rows are {rows}, so no optimum exists and the weights grow without end. "
                "An L2 penalty gives the loss a lowest point."
            )
        if family is POISSON and (task.y % 1).any():
            notes.append(f"Some values of {task.target} are not whole numbers, so only the mean is to be trusted.")
        parameters = task.width + 1
        if (
            family is POISSON
            and survey
            and survey.optimum is not None
            and task.rows > parameters + _ROWS_TO_JUDGE_SPREAD
        ):
            ratio = pearson_dispersion(family, self.objective(task).scores(survey.optimum), task.y, parameters)
            if not 0.5 < ratio < 2:
                notes.append(
                    f"Around the best fit, {task.target} has {short(ratio, 2)} times the variance of Poisson counts, "
                    f"so the predicted distribution is too {'narrow' if ratio > 1 else 'wide'}."
                )
        return tuple(notes)

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "distribution", "curves", "step" if task.width == 1 else "coefficients", "why", "confusion", "predicted"
