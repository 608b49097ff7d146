"""Values as Python source. Users' text enters a script only through here, and only inside a string literal."""

import base64
import io
import math
from collections.abc import Iterable, Mapping

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Values

WIDTH = 116
MOST_CELLS_SPELLED_OUT = 50_000
MOST_MEGABYTES = 200
_INDENT = "    "


def literal(value: object, depth: int = 0) -> str:
    """On one line if it fits. `depth` is how far the line that it starts on is indented."""
    if isinstance(value, Mapping):
        return enclosed("{}", (f"{literal(key)}: {literal(item, depth + 1)}" for key, item in value.items()), depth)
    if isinstance(value, list | tuple):
        flat = not any(isinstance(item, Mapping | list | tuple) for item in value)
        return enclosed("[]", (literal(item, depth + 1) for item in value), depth, fill=flat)
    if isinstance(value, float):
        return repr(float(value)) if math.isfinite(value) else f"np.{value}".replace("np.-", "-np.")
    if isinstance(value, str):
        quoted = repr(str(value))
        return quoted if '"' in value or "'" in value else f'"{quoted[1:-1]}"'
    return repr(value)


def enclosed(brackets: str, items: Iterable[str], depth: int, fill: bool = False) -> str:
    """One item to a line where they do not all fit on one; with `fill`, as many as fit."""
    texts, room = list(items), WIDTH - len(_INDENT) * (depth + 1)
    if sum(len(text) + 2 for text in texts) < room - 30 and not any("\n" in text for text in texts):
        return f"{brackets[0]}{', '.join(texts)}{brackets[1]}"
    lines: list[str] = []
    for text in texts:
        if fill and lines and len(lines[-1]) + len(text) < room:
            lines[-1] += f" {text},"
        else:
            lines.append(f"{text},")
    return (
        "".join([brackets[0], *(f"\n{_INDENT * (depth + 1)}{line}" for line in lines), f"\n{_INDENT * depth}"])
        + brackets[1]
    )


def array(values: Values, depth: int, packed: bool = False) -> str:
    """Of numbers or of strings. Packed numbers need the script's `unpacked`."""
    if values.dtype == object:
        return f"np.array({literal(values.tolist(), depth)}, dtype=object)"
    if not packed:
        return f"np.array({literal(values.tolist(), depth)})"
    buffer = io.BytesIO()
    np.savez_compressed(buffer, values=values)
    return f'unpacked("{base64.b64encode(buffer.getvalue()).decode()}")'


def needs_packing(arrays: Iterable[Values]) -> bool:
    """Python takes long to read a million numbers that are spelled out, and nobody else would."""
    held = list(arrays)
    megabytes = sum(values.nbytes for values in held) // 10**6
    limits.refuse_above(megabytes, MOST_MEGABYTES, "megabytes of data for a script", "Save a project instead.")
    return sum(values.size for values in held) > MOST_CELLS_SPELLED_OUT
