"""One state of a language model: how it is scored, probed, and made to write."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, Self

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask, Values
from mlexplorer.core.capabilities.language import ANSWERS, ATTENTION, LOSS, POSITIONS, STATE, VECTORS, Ablation, Writes
from mlexplorer.core.errors import CodeError
from mlexplorer.core.model import ShowsStep
from mlexplorer.core.randomness import generator
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.text import EQUALS, MARK, NOTHING, SHORT_ITEM, Text
from mlexplorer.core.wording import counted, number
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.language.batches import batch_at, scoring_batches
from mlexplorer.learners.own.guard import called, muted
from mlexplorer.learners.own.stepped import Stepped, locked, numbers_from
from mlexplorer.numerics.autodiff import grad
from mlexplorer.numerics.autodiff.sequences import cross_entropy, surprises
from mlexplorer.numerics.probes import probed_by

MILESTONES = 0, 1, 3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000
"""The steps at which what it writes is kept."""
START = np.array([MARK])

_PASSAGE, _PAIRS_SHOWN = 90, 10


@dataclass(frozen=True, eq=False)
class LanguageFit(Writes, ShowsStep):
    learner: Any
    state: Stepped
    task: Text
    ablation: Ablation = field(default=Ablation())

    @cached_property
    def algorithm(self) -> Any:
        return as_algorithm(self.learner, self.task)

    @property
    def sees(self) -> int | None:
        context: int | None = self.algorithm.context
        return context

    @property
    def probes(self) -> frozenset[str]:
        return frozenset(str(self.state.kept.get("probes", "")).split())

    @property
    def embeddings(self) -> Array | None:
        found = np.asarray(self.state.values.get("embeddings"))
        is_table = found.dtype.kind == "f" and found.ndim == 2 and len(found) == len(self.task.alphabet) and found.size
        return found.astype(float) if is_table else None

    def without(self, ablation: Ablation) -> Self:
        return replace(self, ablation=ablation)

    def _scores(self, x: Indices, found: dict[str, list[Any]] | None = None) -> Values:
        layers, off = count(), self.ablation

        def prober(name: str, value: Any) -> Any:
            if found is not None:
                found[name].append(np.asarray(value))
            if name == ATTENTION and off.heads:
                layer = next(layers)
                return (
                    value * np.array([(layer, head) not in off.heads for head in range(value.shape[1])])[:, None, None]
                )
            return 0 * value if name == POSITIONS and off.positions else value

        shape = *x.shape, len(self.task.alphabet)
        with muted(), probed_by(prober):
            scores: Values = numbers_from(self.algorithm.scores, [shape], locked(self.state.values), x.copy())
        return scores.astype(float) if scores.dtype.kind != "f" else scores

    def _latest(self, before: Indices) -> Indices:
        return before if self.sees is None else before[..., -max(self.sees, 1) :]

    def next_scores(self, before: Indices) -> Array:
        return np.asarray(self._scores(self._latest(before))[:, -1], float)

    def probed(self, before: Indices) -> dict[str, list[Any]]:
        found = defaultdict[str, list[Any]](list)
        self._scores(self._latest(before)[None], found)
        return dict(found)

    def sound_probes(self) -> list[str]:
        """Those that have the shapes that the views expect."""
        before = self._latest(np.full(3, MARK))
        found, length = self.probed(before), len(before)
        shapes = {name: [np.shape(value) for value in values] for name, values in found.items()}
        heads = [shape[1:2] for shape in shapes.get(ATTENTION, ())]
        wanted = {
            ATTENTION: [(1, *heads[0], length, length)] * len(heads) if heads else None,
            STATE: [(1, np.size(found.get(STATE, [0])[0]))] * length,
            POSITIONS: shapes.get(POSITIONS),
        }
        wanted |= {name: [(1, *h, length, *shapes[name][0][-1:]) for h in heads] for name in VECTORS if name in shapes}
        return [name for name in shapes if shapes[name] == wanted.get(name)]

    def sees_the_future(self) -> bool:
        """Whether changing the last token of a row changes the scores before it."""
        x = self.coming_batch()[0][:1]
        other = np.hstack([x[:, :-1], (x[:, -1:] + 1) % len(self.task.alphabet)])
        return not np.allclose(self._scores(x)[:, :-1], self._scores(other)[:, :-1], rtol=1e-5, atol=1e-6)

    def gradients_in_time(self, before: Indices, token: int) -> Array | None:
        x, states = self._latest(before)[None], self.probed(before)[STATE]
        y = np.append(np.full(x.size - 1, NOTHING), token)[None]

        def loss(nudges: dict[str, Any]) -> Any:
            coming = iter(nudges.values())
            with muted(), probed_by(lambda name, value: value + next(coming) if name == STATE else value):
                return cross_entropy(called(self.algorithm.scores, locked(self.state.values), x), y)

        try:
            gradient = grad(loss)({str(t): np.zeros(h.shape) for t, h in enumerate(states)})
        except CodeError:
            return None
        return np.array([np.linalg.norm(each) for each in gradient.values()])

    def along(self, text: Text) -> tuple[Array, Mask]:
        surprise, is_right = np.zeros(len(text.tokens)), np.zeros(len(text.tokens), bool)
        for x, y, places in scoring_batches(text, self.algorithm.context):
            scores = self._scores(x)
            surprise[places] = surprises(scores, y)[y >= 0]
            is_right[places] = (scores.argmax(axis=-1) == y)[y >= 0]
        return surprise, is_right

    def measures(self) -> tuple[Measure, ...]:
        return (LOSS, ANSWERS) if self.task.has_answers else (LOSS,)

    def scores(self, samples: Samples) -> Scores:
        assert isinstance(samples, Text)
        if not (text := samples.scored).size:
            return {}
        surprise, is_right = self.along(text)
        return {LOSS.key: float(surprise.sum()) / text.size} | (_answers(text, is_right) if text.has_answers else {})

    def report(self) -> dict[str, object]:
        return {"tokens": len(self.task.alphabet)}

    def written(self, before: Indices, count: int, length: int, temperature: float, seed: int) -> Values:
        """Adding Gumbel noise and taking the highest is a draw from the softmax, and one that moves little with it."""
        rng, rows = generator(seed, "write"), np.arange(count)
        tokens = np.hstack([np.tile(before, (count, 1)), np.full((count, length), NOTHING)])
        for place in range(len(before), len(before) + length):
            noise = rng.gumbel(size=(count, len(self.task.alphabet)))[rows]
            drawn = (self.next_scores(tokens[rows, :place]) + temperature * noise).argmax(axis=1)
            goes_on = (drawn != MARK) | self.task.is_running
            rows = rows[goes_on]
            tokens[rows, place] = drawn[goes_on]
            if not len(rows):
                break
        return tokens[:, len(before) :].astype(np.int16)

    def samples(self, temperature: float) -> Values:
        count, length = (16, SHORT_ITEM) if self.task.has_short_items else (3, _PASSAGE)
        return self.written(START, count, length, temperature, self.state.seed)

    def earlier_samples(self) -> dict[int, Values]:
        kept = np.asarray(self.state.kept.get("samples"))
        is_sound = kept.dtype.kind == "i" and kept.ndim == 3 and kept.max(initial=0) < len(self.task.alphabet)
        return dict(zip(MILESTONES, kept, strict=False)) if is_sound else {}

    def coming_batch(self) -> tuple[Indices, Indices]:
        return batch_at(self.task, self.algorithm, self.state.seed, self.state.step)

    def this_step(self) -> Worksheet:
        x, y = self.coming_batch()
        surprise, text = surprises(self._scores(x), y), self.task
        rows = tuple(
            (
                text.spelled(x[0, : t + 1]),
                text.name(y[0, t], is_next=True),
                float(np.exp(-surprise[0, t])),
                surprise[0, t],
            )
            for t in np.flatnonzero(y[0] >= 0)[:_PAIRS_SHOWN]
        )
        return (
            Formula(
                r"L = \text{mean} \text{ of } {-\ln p(\text{next})}",
                f"= {number(surprise[y >= 0].mean())}",
                is_answer=True,
            ),
            Table(("context", "next", "p(next)", "−ln p"), rows, bold=3, answers=(3,)),
            f"These are the first of the {counted(int((y >= 0).sum()), 'pair')} in this step's batch. The step "
            "changes the model so as to lower their mean.",
        )


def _answers(text: Text, is_right: Mask) -> Scores:
    """An answer is right if each of its characters, and then its end, is the likeliest."""
    signs = np.flatnonzero(text.tokens == text.alphabet.index(EQUALS))
    stops = text.x[:, 1]
    starts = np.append(signs, len(text.tokens) - 1)[np.searchsorted(signs, text.x[:, 0])]
    wrong = np.cumsum(~is_right)
    return {ANSWERS.key: float(np.mean((starts < stops) & (wrong[stops] == wrong[starts])))}
