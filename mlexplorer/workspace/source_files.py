"""The source of a learner, and of the files that it leans on."""

import ast
import inspect
import io
import keyword
import sys
import tokenize
from dataclasses import dataclass
from types import ModuleType
from typing import Literal, TypeAlias

Style: TypeAlias = Literal["keyword", "definition", "string", "number", "comment"]
Span: TypeAlias = tuple[int, int, Style]
"""(start, stop, style) within a line"""
_ALGORITHMS = "mlexplorer.learners.", "mlexplorer.numerics."


@dataclass(frozen=True)
class SourceFile:
    path: str
    """Inside the package."""
    summary: str
    text: str


def sources_of(learner: type) -> list[SourceFile]:
    """Its own file, those of the classes it builds on, the numerics that they use, and then their other helpers."""
    # A base such as Learner[Samples, StateT] claims the module that happened to spell it first.
    modules = dict.fromkeys(base.__module__ for base in learner.__mro__ if "[" not in base.__name__)
    own = [name for name in modules if name.startswith(_ALGORITHMS)]
    used = [name for module in own for name in _imports(sys.modules[module])]
    numerics = [name for name in used if name.startswith(_ALGORITHMS[1])]
    numerics += [name for module in numerics for name in _imports(sys.modules[module])]
    return [_source(sys.modules[name]) for name in dict.fromkeys([*own, *numerics, *used])]


def _imports(module: ModuleType) -> list[str]:
    """`from a import b` names the module a.b if there is one, and otherwise a."""
    found = [
        name if (name := f"{node.module}.{alias.name}") in sys.modules else str(node.module)
        for node in ast.parse(inspect.getsource(module)).body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]
    return [name for name in dict.fromkeys(found) if name.startswith(_ALGORITHMS)]


def _source(module: ModuleType) -> SourceFile:
    path = f"{module.__name__.partition('.')[2].replace('.', '/')}.py"
    return SourceFile(path, (module.__doc__ or "").partition("\n")[0], inspect.getsource(module))


def spans_of(text: str) -> dict[int, list[Span]]:
    """What to highlight, by line, counted from 0."""
    spans: dict[int, list[Span]] = {}
    lines, previous = text.split("\n"), ""
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if style := _style(token, previous):
            (first, start), (last, stop) = token.start, token.end
            for line in range(first, last + 1):
                span = start if line == first else 0, stop if line == last else len(lines[line - 1]), style
                spans.setdefault(line - 1, []).append(span)
        previous = token.string
    return spans


def _style(token: tokenize.TokenInfo, previous: str) -> Style | None:
    kind = tokenize.tok_name[token.type]
    if kind == "NAME" and keyword.iskeyword(token.string):
        return "keyword"
    if kind == "NAME":
        return "definition" if previous in ("def", "class") else None
    if "STRING" in kind:  # from Python 3.12 on, an f-string comes in parts
        return "string"
    return "number" if kind == "NUMBER" else "comment" if kind == "COMMENT" else None
