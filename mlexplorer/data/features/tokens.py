"""Cuts a text into words, in any script."""

import re
import unicodedata
from functools import cache
from itertools import groupby, pairwise

_UNSPACED = (
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece"  # Thai and Lao
    "\u1000-\u103f\u1780-\u17d3"  # Myanmar and Khmer
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff"  # kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Chinese characters
)
_PLAIN_WORD = re.compile(r"[a-z0-9]+(?:'[a-z0-9]+)*")
_INVISIBLE = re.compile("[\u00ad\u2060\ufeff]")  # soft hyphens, word joiners and byte order marks split no word


def words_of(text: str) -> list[str]:
    """Runs of letters and digits in lower case, with their accents and inner apostrophes, and each emoji.

    A script written without spaces would need a dictionary, so it gives each character and each pair of neighbors.
    """
    text = text.replace("’", "'")
    if text.isascii():
        return _PLAIN_WORD.findall(text.lower())
    folded = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    token, character = _patterns()
    words: list[str] = []
    for unspaced, word in token.findall(unicodedata.normalize("NFC", folded.replace("i\u0307", "i"))):  # Turkish İ
        if unspaced:
            characters = character.findall(unspaced)
            words += [*characters, *map("".join, pairwise(characters))]
        else:
            words.append(word)
    return words


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """`re` has no class for combining marks, without which a Hindi or a Thai word falls apart at each vowel."""
    marks, symbols, start = "", "", 0
    for category, run in groupby(unicodedata.category(chr(code)) for code in range(0x20000)):
        end = start + len(list(run))
        span, start = f"{chr(start)}-{chr(end - 1)}", end
        marks += span if category.startswith("M") else ""
        symbols += span if category == "So" else ""
    # These classes are long and slow to search, so spaces and punctuation are turned away first.
    mark, symbol = f"(?:(?![ -~])[{marks}])", f"(?![ -~])[{symbols}]"
    character = f"[{_UNSPACED}]{mark}*"
    letters = rf"(?:[^\W_{_UNSPACED}]++{mark}*+)++"
    word = f"{letters}(?:['\u200c\u200d]{letters})*"  # Persian and Indic words hold joiners
    return re.compile(f"((?:{character})++)|({word}|{symbol})"), re.compile(character)
