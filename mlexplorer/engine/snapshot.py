"""One moment of a run. Nothing in it changes afterwards, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mlexplorer.core.learner import AnyLearner, Outcome
from mlexplorer.core.model import Classifier, Model, Regressor
from mlexplorer.core.scores import MSE, Measure, Scores
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.split import Part
from mlexplorer.engine.curves import Curves
from mlexplorer.engine.experiment import Experiment, Threshold
from mlexplorer.engine.measures import baseline_on, further_scores, measures_of
from mlexplorer.engine.problem import Problem
from mlexplorer.engine.stages import Mark, Stage
from mlexplorer.engine.table_problem import TableProblem


@dataclass(frozen=True, eq=False)
class Snapshot:
    experiment: Experiment
    dataset: Dataset
    stage: Stage
    model: Model
    """A bare Model while the run waits for data."""
    step: int
    epoch: float
    frontier: int
    """The furthest step reached."""
    scores: Mapping[str, Scores]
    curves: Curves
    marks: tuple[Mark, ...]
    outcome: Outcome | None
    ghosts: tuple["Ghost", ...] = ()
    set_aside: tuple[tuple[int, str], ...] = ()
    """The key and the target of each pin that is out of sight because it predicts another column."""
    state: Any = None
    """The learner's own, for whoever has it rehearse its next step."""

    @property
    def problem(self) -> Problem:
        return self.stage.problem

    @property
    def learner(self) -> AnyLearner:
        """As it is at this step: live changes applied, automatic settings filled in."""
        return self.stage.learner

    @property
    def table(self) -> TableProblem:
        """The problem, for a view that has accepted it as a table."""
        assert isinstance(self.problem, TableProblem)
        return self.problem

    @property
    def threshold(self) -> Threshold | None:
        """The experiment's, if the model is one that it applies to."""
        return self.experiment.threshold if isinstance(self.model, Classifier) and self.model.threshold else None

    @property
    def averages_batches(self) -> bool:
        """Whether the training curves are means over batches, and so not quite the scores."""
        return not self.stage.obstacle and self.learner.averages_batches(self.problem.task)

    @cached_property
    def all_scores(self) -> dict[str, Scores]:
        """By every measure. It predicts all the rows again, so it is not for the window's thread."""
        if not isinstance(self.problem, TableProblem):
            return dict(self.scores)
        further = {part: further_scores(self.table, self.model, Part[part.upper()]) for part in self.scores}
        return {part: {**own, **further[part], **own} for part, own in self.scores.items()}

    @property
    def own_measures(self) -> tuple[Measure, ...]:
        """The model's, which have curves. Of a log target, the loss alone is not in the original units."""
        is_logged = isinstance(self.problem, TableProblem) and self.problem.is_logged
        return tuple(
            replace(each, title="Loss on the log", label=f"{each.label} of the log")
            if is_logged and each.key == "loss"
            else each
            for each in self.model.measures()
        )

    @property
    def measures(self) -> tuple[Measure, ...]:
        """The model's own, and then those that any model of its kind has."""
        own = self.own_measures
        if not isinstance(self.model, Classifier | Regressor):
            return own
        has_loss = any(measure.key == "loss" for measure in own)
        further = (m for m in measures_of(self.table) if m not in own and not (m is MSE and has_loss))
        return *own, *further

    def baseline(self, part: Part) -> Scores:
        """The scores, the model's own loss among them, of ignoring the features. Empty without labeled rows."""
        if not isinstance(self.problem, TableProblem) or not (scores := baseline_on(self.problem, part)):
            return {}
        samples = self.problem.samples(part)
        loss = samples.remember(("baseline", self.learner), lambda: self.model.baseline_loss(samples))
        return scores if loss is None else {"loss": loss} | scores

    @property
    def runners(self) -> list["Snapshot"]:
        """This run and the pinned ones that play in step with it."""
        return [self, *(ghost.snapshot for ghost in self.ghosts if ghost.racing)]

    @property
    def clock(self) -> int:
        """Where the timeline stands. In a race it goes on after this run has ended."""
        return max(runner.step for runner in self.runners)

    @property
    def horizon(self) -> int:
        return max(runner.frontier for runner in self.runners)


@dataclass(frozen=True)
class Ghost:
    """A pinned run."""

    key: int
    name: str
    color: int
    racing: bool
    snapshot: Snapshot
    automatic: bool = False
