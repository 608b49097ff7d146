"""Something to tell the user, in the banner."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass

from mlexplorer.core.errors import NoWeightsError, sentence_for
from mlexplorer.data.features import pretrained_weights

Offer = tuple[str, Callable[[], object]]
"""A button's label, and what it does."""


@dataclass(frozen=True)
class Notice:
    text: str
    offers: tuple[Offer, ...] = ()
    is_trouble: bool = True
    details: str = ""
    """For an error nobody expected: what to copy into a report."""


def notice_of(error: BaseException) -> Notice:
    if isinstance(error, NoWeightsError):
        return Notice(pretrained_weights.MISSING, is_trouble=False)
    if sentence := sentence_for(error):
        return Notice(sentence)
    return Notice(
        "Something went wrong that should not have. Your experiment is still open.",
        details="".join(traceback.format_exception(error)),
    )
