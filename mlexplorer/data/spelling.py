"""Names and labels as they are compared and shown."""

import re
import unicodedata

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_CLOSING_STOP = re.compile(r"(?<=[^.]{2}[^\W\d_])\.$")  # after a word, so not that of "1." or "a.m."


def folded(label: str) -> str:
    """Without its letter case, spacing, full-width forms and closing full stop."""
    return _CLOSING_STOP.sub("", " ".join(label.translate(_FULL_WIDTH).casefold().split()))


def shown(name: str) -> str:
    """A file's name as text: without undecodable bytes, and with accents spelled alike on every system."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
