"""A learner is frozen settings and pure functions over an immutable state."""

import inspect
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, Self, TypeAlias, TypeVar

from mlexplorer.core.arrays import Array
from mlexplorer.core.model import Model
from mlexplorer.core.settings import Settings
from mlexplorer.core.task import Task

TaskT = TypeVar("TaskT", bound=Task)
StateT = TypeVar("StateT")

Paradigm: TypeAlias = Literal["supervised", "unsupervised", "semi-supervised", "reinforcement", "language"]
TargetKind: TypeAlias = Literal["numbers", "classes"]


@dataclass(frozen=True)
class Remedy:
    """A setting that would get a run out of trouble, offered as a button."""

    label: str
    setting: str
    value: Any


@dataclass(frozen=True)
class Outcome:
    """Why a run does not go on."""

    status: Literal["converged", "stopped", "diverged", "waiting"]
    message: str
    remedy: Remedy | None = None
    resumable: bool = False

    @property
    def is_end(self) -> bool:
        """A run that only waits for something has not ended."""
        return self.status != "waiting"


class Learner(Settings, Generic[TaskT, StateT]):
    """A state is a frozen dataclass of arrays, numbers and tuples of those. No method may write to one."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    rank: ClassVar[int]
    """Its place in the chooser. Only classes that state one are offered."""
    listed_under: ClassVar[str] = ""
    """Its group in the chooser. Without one, it stands with others of its paradigm."""
    algorithm: ClassVar[Any] = None
    """The class of `mlexplorer.learn` that it runs. A copy of that is a working learner."""
    source: ClassVar[str | None] = None
    """The text of a learner that is not ours."""
    is_unrun: ClassVar[bool] = False
    """That text came in a file, and the user has not said that it may run."""
    paradigm: ClassVar[Paradigm] = "supervised"
    step_name: ClassVar[str] = "step"
    follows_edits: ClassVar[bool] = False
    """Its state stays valid when rows change, so it keeps learning. Others are fitted again."""
    refits: ClassVar[bool] = False
    """Once a run has finished, a changed setting shows the new finished fit at once."""
    every_level: ClassVar[bool] = False
    """One-hot columns keep the reference level too, as distances between categories need."""
    scales_levels: ClassVar[bool] = False
    """One-hot columns are scaled like the numbers. Only for a weighted sum: they would swamp any distance."""
    holds_out: ClassVar[bool] = True
    """False for a description of the rows at hand, which uses all of them unless it is asked not to."""
    measures_distance: ClassVar[bool] = False
    """Between rows, so that its pictures must keep lengths and angles. Every learner without labels is taken to."""
    reads_pictures: ClassVar[bool] = False
    """Its features are the pixels of one picture, from 0 to 1. A mean for each pixel would tell it where things are."""
    makes_rows: ClassVar[bool] = False
    """Its features are number columns, standardized and without gaps: it would learn a filled gap as a real value."""
    keep_parameters: ClassVar[tuple[str, ...]] = ()
    """The settings across whose change a start that was put by hand still fits."""
    fewest_rows: ClassVar[int] = 2
    """Of a worked example."""
    race: ClassVar[tuple[str, tuple[str, ...]] | None] = None
    """A setting, and the values of it that are worth racing."""

    def predicts(self) -> tuple[TargetKind, ...]:
        """The kinds of target it takes, with these settings."""
        return ("numbers", "classes")

    def fixed_features(self) -> dict[str, Any]:
        """The settings of the features that it takes in one way only, and so are not offered."""
        if self.makes_rows:
            return {"terms": (), "degree": 1, "scale": "standard", "missing": "drop"}
        return {"scale": "minmax", "image_features": "pixels"} if self.reads_pictures else {}

    def step_title(self, step: int) -> str:
        """As the status line begins."""
        return f"{self.step_name.capitalize()} {step:,}"

    def check(self, task: TaskT) -> None:
        """Raise an InputError, at once, if the task does not suit."""

    def settled(self, task: TaskT) -> Self:
        """These settings with each automatic one filled in. All methods below are called on the result."""
        return self

    @abstractmethod
    def start(self, task: TaskT, seed: int) -> StateT: ...

    def advance(self, state: StateT, task: TaskT, steps: int) -> StateT:
        """The state `steps` later, the same however they are chunked. A finished state stays as it is."""
        return state

    @abstractmethod
    def view(self, state: StateT, task: TaskT) -> Model: ...

    def outcome(self, state: StateT, task: TaskT) -> Outcome | None:
        """Whether there is nothing left to do. A learner that does not iterate says so of its first state."""
        return None

    def moved(self, state: StateT, task: TaskT, handle: str, values: Array) -> StateT:
        """The state after the user has put one of the model's handles at `values`."""
        return state

    def for_algorithm(self, task: TaskT) -> dict[str, Any]:
        """Settings of its algorithm that are not simply its own fields of the same names."""
        return {}

    def code(self, task: TaskT) -> tuple[Any, ...]:
        """The modules and functions that a reader should see, in order."""
        return (inspect.getmodule(self.algorithm),)

    def rehearsal(self, state: StateT, task: TaskT, seed: int) -> Callable[[], object]:
        """What runs the lines of the coming step, for someone who is watching them."""
        return lambda: self.advance(state, task, 1)

    def companions(self, task: TaskT) -> tuple[str, ...]:
        """The views that open beside the data, best first. Those that decline the model are passed over."""
        return ()

    def spans(self, task: TaskT) -> dict[str, tuple[float, float]]:
        """For sliders and sweeps: the useful range of each setting for which that depends on the data."""
        return {}

    def notes(self, task: TaskT) -> tuple[str, ...]:
        """What the user should know about this learner on this task."""
        return ()

    def steps_per_epoch(self, task: TaskT) -> int:
        return 1

    def epochs_done(self, state: StateT, task: TaskT, step: int) -> float:
        return step / self.steps_per_epoch(task)

    def step_limit(self, task: TaskT) -> int:
        """Where a run stops if it has no outcome by then."""
        return 1_000

    def at_limit(self, state: StateT, task: TaskT) -> tuple[str, Remedy | None]:
        """Why the limit came first, and what would help."""
        return "", None

    def after_blow_up(self, task: TaskT) -> tuple[str, Remedy | None]:
        """Why the numbers exploded, and what would help."""
        return "the numbers grew too large", None

    def curve_stride(self, task: TaskT) -> int:
        """The fewest steps between two points of a curve. More than one where scoring dwarfs a step."""
        return 1

    def early_points(self, task: TaskT) -> tuple[int, ...]:
        """Steps that get a point on the curves as well, where much is learned before the first stride."""
        return ()

    def is_slow_to_score(self, task: TaskT) -> bool:
        """While it plays, the scores shown are then those of the curves' latest point."""
        return False

    def averages_batches(self, task: TaskT) -> bool:
        """Whether its training curves are the model's `batch_scores`."""
        return False

    def stops_early(self, task: TaskT) -> bool:
        """Whether it overfits so readily that early stopping is on unless turned off."""
        return False

    def pace(self, task: TaskT) -> float:
        """Steps per second at which a good fit takes about five seconds to watch."""
        return 2.0


AnyLearner: TypeAlias = Learner[Any, Any]
