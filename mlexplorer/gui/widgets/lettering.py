"""How any text is set on screen. The program's strings keep the hyphen, which other programs can read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MINUS = re.compile(r"(?:^|(?<=[\s(\[])|(?<=\de))-(?=\.?\d)")
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT = re.compile(rf"{_LETTER}(?:[ _.'\"-]*{_LETTER})*")
_LEFT_TO_RIGHT = "\u200e"
_INSTRUCTION = re.compile(r"(?:^|(?<=\. ))(?:Click|Drag|Press|Point at|Type) [^.]*\.(?: |$)")
_is_figure = ContextVar("is_figure", default=False)


def lettered(text: str) -> str:
    """With a true minus, and with Hebrew or Arabic names kept from pulling the numbers beside them out of order."""
    if is_figure():
        text = _INSTRUCTION.sub("", text)
    if "-" in text:
        text = _MINUS.sub("−", text)
    if not text.isascii() and _RIGHT_TO_LEFT.search(text):
        text = _LEFT_TO_RIGHT + _RIGHT_TO_LEFT.sub(lambda name: name[0] + _LEFT_TO_RIGHT, text)
    return text


def is_figure() -> bool:
    return _is_figure.get()


@contextmanager
def without_instructions() -> Iterator[None]:
    """An instruction is a sentence that begins with Click, Drag, Press, Point at or Type."""
    token = _is_figure.set(True)
    try:
        yield
    finally:
        _is_figure.reset(token)
