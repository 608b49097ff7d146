"""An n-gram's table, with the row that a prompt looks up."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.language import Counts
from mlexplorer.core.wording import percent, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.numerics.autodiff.sequences import softmax
from mlexplorer.scenes.sequences.asking import Asking


@dataclass(frozen=True, eq=False)
class CountTable:
    contexts: tuple[str, ...]
    nexts: tuple[str, ...]
    counts: Array
    totals: Array
    """Of each row, over all the tokens and not only those shown."""
    chances: Array
    asked: int
    """The prompt's row."""
    smoothing: float
    tokens: int
    extent: str

    def worked(self, row: int, column: int) -> str:
        count, total, chance = self.counts[row, column], self.totals[row], self.chances[row, column]
        head, a = f"p({self.nexts[column]} | {self.contexts[row]})".replace(" | )", ")"), short(self.smoothing)
        if not np.isclose(chance * (total + self.smoothing * self.tokens), count + self.smoothing):
            return f"{head} = {percent(chance)}, from a count of {count:,.0f} in {total:,.0f}"
        shown = percent(chance) if chance >= 0.001 else f"{short(100 * chance, 2)}%"
        return f"{head} = ({count:,.0f} + {a}) / ({total:,.0f} + {a} × {self.tokens:,}) = {shown}"


def count_table(snapshot: Snapshot, asking: Asking, most_rows: int, most_columns: int) -> CountTable:
    model, prompt = asking.of(snapshot)
    assert isinstance(model, Counts)
    text, (own, own_counts) = model.task, model.counts_after(prompt.tokens)
    contexts, counts = model.table(most_rows)
    if not len(contexts) and len(own) == 1:  # nothing is counted yet
        contexts = text.commonest(most_rows)[:, None]
        counts = np.zeros((len(contexts), len(text.alphabet)))
    rows = dict(zip(map(tuple, contexts.tolist()), counts, strict=True)) | {tuple(own.tolist()): own_counts}
    order, columns = sorted(rows), _columns(text.counts, own_counts, most_columns)
    counts, before = np.array([rows[each] for each in order]), np.array([(0, *each) for each in order], np.intp)
    parts = [
        *[f"the {most_rows} commonest contexts and the prompt's"]
        * (len(contexts) == most_rows < len(text.alphabet) ** len(own)),
        *[f"{len(columns)} of the {len(text.alphabet):,} tokens"] * (len(columns) < len(text.alphabet)),
    ]
    return CountTable(
        tuple(text.spelled(row[1:]) for row in before),
        tuple(text.name(token, is_next=True) for token in columns.tolist()),
        counts[:, columns],
        counts.sum(axis=1),
        softmax(model.next_scores(before))[:, columns],
        order.index(tuple(own.tolist())),
        model.smoothing,
        len(text.alphabet),
        f"Shown: {', and '.join(parts)}." if parts else "",
    )


def _columns(overall: Indices, after_prompt: Array, most: int) -> Indices:
    """The commonest, and among them what most often follows the prompt."""
    is_top = (after_prompt == after_prompt.max()) & (after_prompt > 0)
    return np.sort(np.lexsort((-overall, ~is_top))[:most])
