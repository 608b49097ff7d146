"""A lesson as a value."""

import base64
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, Field, JsonValue, model_validator

from mlexplorer.core.settings import Settings
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.sources import Source
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.race import MOST_PINS
from mlexplorer.workspace.arrangement import Arrangement

MOST_STEPS, MOST_CHOICES, MOST_CONDITIONS, MOST_PICTURES = 40, 6, 12, 3
MOST_POINTS, LARGEST_PICTURE, LONGEST_STARTER = 1_000, 1_000, 20_000
LONGEST_LINE, LONGEST_TEXT, LATEST_STEP = 200, 3_000, 10_000_000

_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
"""How every PNG begins. Its width and height follow."""

Line = Annotated[str, Field(max_length=LONGEST_LINE)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Count = Annotated[int, Field(ge=0, le=LATEST_STEP)]
Points = Annotated[float, Field(ge=0, le=MOST_POINTS)]
Moment: TypeAlias = Count | Literal["end"]
Patch: TypeAlias = dict[str, JsonValue]
"""What differs from another experiment. See patches.py."""


class Reference(Settings):
    """A fact to compare with: of the same run (`own`), or of a claim's second run (`other`)."""

    own: Line | None = None
    other: Line | None = None
    times: float = 1

    @model_validator(mode="after")
    def _names_one_fact(self) -> Self:
        if (self.own is None) == (self.other is None):
            raise ValueError("A comparison names one fact, as 'own' or as 'other'.")
        return self


Relation: TypeAlias = Literal["<", "<=", ">", ">=", "=", "!=", "~", "has", "lacks"]
Plain: TypeAlias = bool | int | float | Line
Condition: TypeAlias = tuple[Line, Relation, Plain | list[Plain] | Reference]
Conditions = Annotated[tuple[Condition, ...], Field(min_length=1, max_length=MOST_CONDITIONS)]


class Question(Settings):
    ask: Text
    choices: Annotated[tuple[Line, ...], Field(min_length=2, max_length=MOST_CHOICES)]
    answer: Line | None
    """None in the students' copy."""
    experiment: Text = ""
    """What to do once the prediction is made. The explanation waits for it."""
    seen: Conditions | None = None
    """When the experiment has been done. By default, once a run that has changed or moved is at its end."""
    explanation: Text = ""
    points: Points = 1

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if self.answer is not None and self.choices.count(self.answer) != 1:
            raise ValueError("The answer must be exactly one of the choices.")
        return self


class Number(Settings):
    ask: Text
    answer: float | None = None
    fact: Line | None = None
    """In place of an answer: what the student's own run says."""
    at_end: bool = True
    """Otherwise the fact is of the step that is on screen when they answer."""
    tolerance: Annotated[float, Field(ge=0)] = 0
    is_relative: bool = False
    explanation: Text = ""
    points: Points = 1


class Written(Settings):
    ask: Text
    explanation: Text = ""
    """What a good answer says."""
    points: Points = 1


class Picture(Settings):
    png: Annotated[str, Field(max_length=4_000_000)]
    """In base 64."""
    description: Line = ""

    @model_validator(mode="after")
    def _is_a_modest_png(self) -> Self:
        head = self.content[:24]
        if not head.startswith(_PNG) or max(int.from_bytes(head[16:20]), int.from_bytes(head[20:])) > LARGEST_PICTURE:
            raise ValueError(f"A picture must be a PNG of at most {LARGEST_PICTURE:,} pixels a side.")
        return self

    @property
    def content(self) -> bytes:
        return base64.b64decode(self.png)


class Action(Settings):
    """One thing that a pupil does. Its parts happen in this order."""

    rewind: Count | None = None
    set: Patch = Field(default_factory=dict)
    move: dict[str, tuple[float, ...]] = Field(default_factory=dict)
    points: tuple[PointEdit, ...] = ()
    play: Moment | None = None


class Challenge(Settings):
    text: Text
    goal: Conditions
    within: Count | None = None
    hint: Text = ""
    solution: tuple[Action, ...] = ()
    play_is_enough: bool = False
    starter: Annotated[str, Field(max_length=LONGEST_STARTER)] | None = None
    """Code to begin from. With it, only a learner of the student's own can meet the goal."""
    points: Points = 1


class Variant(Settings):
    """The step's run, or one that differs from it, at some moment."""

    set: Patch = Field(default_factory=dict)
    at: Moment | None = None
    """None is where the step opens."""
    do: tuple[Action, ...] = ()
    point: dict[str, float | str] = Field(default_factory=dict)
    """The input that the facts `prediction` and `probability` are about."""


class Claim(Variant):
    quote: Text
    holds: Conditions
    other: Variant | None = None


class Script(BaseModel):
    """All of a step but its runs."""

    model_config = Settings.model_config

    title: Line
    text: Text = ""
    at: Moment = 0
    speed: Annotated[float, Field(gt=0)] | None = None
    """Steps a second. None is the model's own pace."""
    layout: Arrangement = Arrangement()
    controls: Annotated[tuple[Line, ...], Field(max_length=100)] = ()
    race: bool = False
    question: Question | None = None
    number: Number | None = None
    written: Written | None = None
    challenge: Challenge | None = None
    pictures: Annotated[tuple[Picture, ...], Field(max_length=MOST_PICTURES)] = ()
    claims: tuple[Claim, ...] = ()
    given: tuple[float, ...] = ()
    """Numbers in its texts that state nothing about a run."""

    def edit(self, **changes: Any) -> Self:
        return self.model_validate(dict(self) | changes)

    @property
    def texts(self) -> list[str]:
        """All that is put to the pupil as true, which the wrong choices are not."""
        question, challenge = self.question, self.challenge
        return [
            *(self.title, self.text),
            *((question.ask, question.answer or "", question.experiment, question.explanation) if question else ()),
            *(text for each in (self.number, self.written) if each for text in (each.ask, each.explanation)),
            *((challenge.text, challenge.hint) if challenge else ()),
        ]

    @property
    def texts_and_choices(self) -> list[str]:
        return [*self.texts, *(self.question.choices if self.question else ())]


@dataclass(frozen=True)
class Pinned:
    experiment: Experiment
    at: Moment = "end"
    name: str | None = None


@dataclass(frozen=True)
class Step:
    script: Script
    experiment: Experiment
    pins: tuple[Pinned, ...] = ()
    carried: Dataset | None = None
    """Data that comes with the lesson rather than with the program."""

    def __post_init__(self) -> None:
        if len(self.pins) > MOST_PINS:
            raise ValueError(f"A step has room for {MOST_PINS} pinned runs.")

    def with_each_run(self, change: Callable[[Experiment], Experiment]) -> "Step":
        pins = tuple(replace(pin, experiment=change(pin.experiment)) for pin in self.pins)
        return replace(self, experiment=change(self.experiment), pins=pins)

    def dataset(self, experiment: Experiment | None = None) -> Dataset:
        """Its own, or that of a variant."""
        source = (experiment or self.experiment).data
        return self.carried if self.carried and source == self.experiment.data else _loaded(source)


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str = ""
    steps: tuple[Step, ...] = ()
    recap: str = ""
    is_assignment: bool = False
    """Nothing is said of an answer until it is graded."""
    own_seeds: bool = False
    is_handout: bool = False
    """The students' copy, which holds no answers."""

    @property
    def cover(self) -> dict[str, Any]:
        """All but its steps."""
        return {key: value for key, value in vars(self).items() if key != "steps"}


@lru_cache(maxsize=8)
def _loaded(source: Source) -> Dataset:
    return source.load()
