"""Fills in a script's template, keeping only the lines that this experiment needs.

    #if a b|c !d        the lines up to the matching #end, if a and (b or c) and not d
    code  #? a          one line, likewise
    $name               a value

Values go in last and in one pass, so nothing in a user's text is ever read as a marker.
"""

import re
from collections.abc import Mapping, Set
from importlib.resources import files
from string import Template

from mlexplorer.engine.snapshot import Snapshot


def filled(name: str, flags: Set[str], values: Mapping[str, object]) -> str:
    def holds(condition: str) -> bool:
        return all(any((f.lstrip("!") in flags) != f.startswith("!") for f in c.split("|")) for c in condition.split())

    kept: list[str] = []
    open_blocks: list[bool] = []
    for line in files(__package__).joinpath(f"{name}.template").read_text(encoding="utf-8").splitlines():
        code, _, condition = line.partition("  #? ")
        if line.startswith("#if "):
            open_blocks.append(holds(line.removeprefix("#if ")))
        elif line == "#end":
            open_blocks.pop()
        elif all(open_blocks) and holds(condition):
            kept.append(code)
    text = Template("\n".join(kept) + "\n").substitute(values)
    return re.sub(r"(?m)^(?!@)(.+)\n+(?=def |class )", r"\1\n\n\n", text)  # two blank lines, whatever was left out


def shown_in_the_app(snapshot: Snapshot) -> str:
    """For a script's docstring, so that its reader can compare."""
    return "\n".join(
        f"    {part}: {', '.join(f'{key} {value:.6g}' for key, value in scores.items())}"
        for part, scores in snapshot.scores.items()
    )
