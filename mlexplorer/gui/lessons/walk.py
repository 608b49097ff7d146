"""One time through a lesson: where the student is, and what they have answered."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mlexplorer.workspace.homework.answers import Answers, Attempt
from mlexplorer.workspace.homework.items import Item, items_of
from mlexplorer.workspace.lessons.lesson import Lesson, Step


@dataclass(eq=False)
class Walk:
    lesson: Lesson
    sheet: Answers
    name: str | None = None
    """Of a bundled lesson."""
    is_bare: bool = False
    """No card and every control, for an author who is changing a step."""
    index: int = 0
    keep: Callable[[Answers], object] = lambda _: None
    """Is given the sheet whenever it changes."""
    answers: dict[int, str] = field(default_factory=dict)
    """The choices on the cards. Restarting a practice step clears one here, and never on the sheet."""
    explained: set[int] = field(default_factory=set)
    met: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        for item in items_of(self.lesson):
            last = self.sheet.last(item.key)
            if last and item.kind == "choice":
                self.answers[item.index] = last.text
                self.explained.add(item.index)
            elif last and last.seemed_right and item.kind in ("challenge", "learner"):
                self.met.add(item.index)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    def item(self, *kinds: str) -> Item:
        return next(each for each in items_of(self.lesson) if each.index == self.index and each.kind in kinds)

    def last(self, *kinds: str) -> Attempt | None:
        return self.sheet.last(self.item(*kinds).key)

    def go_to(self, index: int) -> None:
        self.index = index
        self._write(self.sheet.edit(place=index))

    def record(self, item: Item, attempt: Attempt) -> None:
        self._write(self.sheet.with_attempt(item.key, attempt, is_draft=item.kind == "written"))

    def _write(self, sheet: Answers) -> None:
        if sheet != self.sheet:
            self.sheet = sheet
            self.keep(sheet)
