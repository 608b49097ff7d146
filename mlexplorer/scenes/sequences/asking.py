"""What the views of a language model ask it: a prompt, with perhaps some of the model switched off."""

from collections import Counter
from typing import NamedTuple

from mlexplorer.core.arrays import thinned
from mlexplorer.core.capabilities.language import Ablation, Writes
from mlexplorer.core.prompts import Prompt
from mlexplorer.core.text import Text
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.text_problem import TextProblem

_SHORT_PROMPT, _LONG_PROMPT, _ROWS_READ = 5, 14, 6_000


class Asking(NamedTuple):
    typed: str | None = None
    """None is the usual prompt."""
    ablation: Ablation = Ablation()

    def text(self, snapshot: Snapshot) -> str:
        return usual_prompt(held_out(snapshot)) if self.typed is None else self.typed

    def of(self, snapshot: Snapshot) -> tuple[Writes, Prompt]:
        model = model_of(snapshot)
        return model.without(self.ablation), Prompt.of(self.text(snapshot), model)

    def remark(self, prompt: Prompt) -> str:
        passed_over = prompt.unknown and f"{prompt.unknown[:-1]}, so it is passed over."
        return " ".join(filter(None, (passed_over, prompt.cut_short, self.switched_off)))

    @property
    def switched_off(self) -> str:
        return f"With {self.ablation} switched off." if self.ablation else ""


def model_of(snapshot: Snapshot) -> Writes:
    assert isinstance(snapshot.model, Writes)
    return snapshot.model


def held_out(snapshot: Snapshot) -> Text:
    """The validation text; or with none, the training text."""
    problem = snapshot.problem
    assert isinstance(problem, TextProblem)
    return validation if (validation := problem.samples(Part.VALIDATION)).size else problem.task


def usual_prompt(text: Text) -> str:
    """The commonest beginning of its rows. A question comes with nearly all of its answer."""

    def choose() -> str:
        rows = [text.row(index).partition("\n")[0] for index in thinned(text.rows, _ROWS_READ).tolist()]
        if text.has_answers:
            return rows[len(rows) // 2][:-1]
        length = _SHORT_PROMPT if text.has_short_items else _LONG_PROMPT
        length = min(length, max(map(len, rows)) - (not text.is_running))
        return Counter(row[:length] for row in rows if len(row) >= length).most_common(1)[0][0]

    return text.remember("usual prompt", choose)
