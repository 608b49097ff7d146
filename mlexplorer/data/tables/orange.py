"""Orange's headers: three rows of names, types and roles, or one row of names such as cD#species."""

import re

from mlexplorer.data.tables.cells import Row, as_text, tidy
from mlexplorer.data.tables.grid import Heading, TableLayout
from mlexplorer.data.tables.options import ColumnKind

_TYPES: dict[str, ColumnKind | None] = {
    **dict.fromkeys(("c", "continuous"), "number"),
    **dict.fromkeys(("d", "discrete"), "category"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time", ""), None),
}
_TARGET, _ASIDE = {"c", "class"}, {"m", "meta", "i", "ignore", "w", "weight"}
_GAPS = "~", "."
_FLAGGED = re.compile(r"([cmi]?)([CDST]?)#(.+)")


def orange_layout(head: list[Row]) -> TableLayout | None:
    if len(head) < 2:
        return None
    width = len(head[0])
    names, types, roles = ([*(tidy(as_text(cell)) for cell in row), *[""] * width][:width] for row in [*head, ()][:3])
    flags = [set(role.replace("\\ ", "_").split()) for role in roles]
    if (
        len(head) > 3
        and any(kind in _TYPES for kind in types if kind)
        and all(kind in _TYPES or " " in kind for kind in types)  # a list of levels has spaces
        and all(flag in _TARGET | _ASIDE or "=" in flag for each in flags for flag in each)
        and not (all(roles) and all(len(role) == 1 for role in roles))  # data, in letters
    ):
        headings = tuple(
            Heading(name, "", _TYPES.get(kind, "category"), bool(each & _TARGET), bool(each & _ASIDE), _levels(kind))
            for name, kind, each in zip(names, types, flags, strict=True)
        )
        return TableLayout(
            headings, 1, 3, ("Rows 2 and 3 give each column's kind and role, as Orange writes them.",), _GAPS
        )
    matches = [match if (match := _FLAGGED.fullmatch(name)) and match[1] + match[2] else None for name in names]
    if sum(map(bool, matches)) > width / 2:
        headings = tuple(
            Heading(m[3], "", _TYPES[m[2].lower()], m[1] == "c", m[1] in ("m", "i")) if m else Heading(name)
            for name, m in zip(names, matches, strict=True)
        )
        return TableLayout(
            headings, 1, 1, ("The header gives each column's kind and role, as Orange writes them.",), _GAPS
        )
    return None


def _levels(kind: str) -> tuple[str, ...]:
    return () if kind in _TYPES else tuple(level.replace("\\ ", " ") for level in re.split(r"(?<!\\) +", kind))
