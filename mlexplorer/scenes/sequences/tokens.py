"""How a text becomes tokens and pairs to learn from; and the tokens' embeddings as a map."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.settings import given
from mlexplorer.core.wording import counted
from mlexplorer.core.worksheet import Table, Worksheet
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.sequences.asking import Asking, model_of

_MOST_TOKENS, _MOST_ON_THE_MAP = 12, 60


@dataclass(frozen=True, eq=False)
class TokenMap:
    names: tuple[str, ...]
    points: Array
    shares: Array
    """Of the embeddings' spread, along each of the two directions."""
    remark: str


def tokens_sheet(snapshot: Snapshot, asking: Asking) -> Worksheet:
    model, prompt = asking.of(snapshot)
    text = model.task
    tokens = np.append(prompt.tokens, np.zeros(int(not text.is_running), int))[:_MOST_TOKENS].tolist()
    sees = len(tokens) if model.sees is None else model.sees
    contexts = [tokens[max(0, place - sees) : place] for place in range(1, len(tokens))]
    pairs = tuple(
        (text.spelled(np.array(before, int)) or "(none)", text.name(token, True), " ".join(map(str, before)), token)
        for before, token in zip(contexts, tokens[1:], strict=True)
    )
    mark = "the line break" if text.is_running else "the mark that begins (▸) and ends each item"
    return (
        Table(("character", *(text.name(t, place > 0) for place, t in enumerate(tokens))), (("token", *tokens),)),
        Table(("context", "next", "x", "y"), pairs, bold=1),
        f"The {counted(len(text.alphabet) - 1, 'character')} of the training text are numbered in order, and 0 is "
        f"{mark}. That text makes {counted(text.size, 'such pair')}. {asking.remark(prompt)}".strip(),
    )


def token_map(snapshot: Snapshot) -> TokenMap:
    """Along their first two principal components."""
    model = model_of(snapshot)
    text, tokens = model.task, model.task.commonest(_MOST_ON_THE_MAP)
    vectors = given(model.embeddings)[tokens]
    left, lengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points, spread = (
        np.pad(each, [*[(0, 0)] * (each.ndim - 1), (0, 1)])[..., :2] for each in (left * lengths, lengths**2)
    )
    points *= np.where(text.counts[tokens] @ points < 0, -1, 1)  # whichever sign the SVD gave
    some = f", for the {len(tokens)} commonest tokens" if len(tokens) < len(text.alphabet) else ""
    remark = f"{min(2, vectors.shape[1])} of {counted(vectors.shape[1], 'direction')}{some}"
    return TokenMap(tuple(map(text.name, tokens.tolist())), points, spread / (lengths @ lengths or 1), remark)
