"""The very text of an algorithm, and of all that it needs from mlexplorer, to be put into a script.

Only what is used is taken: of a module the definitions, and of a class the methods.
"""

import ast
import importlib
import inspect
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

from mlexplorer.workspace.script_export.literals import literal

_DEFINITIONS = ast.FunctionDef, ast.ClassDef


@dataclass(frozen=True)
class _Module:
    lines: list[str]
    statements: list[ast.stmt]


@dataclass(frozen=True)
class _Statement:
    module: str
    node: ast.stmt


@dataclass(frozen=True)
class Excerpt:
    imports: str
    algorithm: str
    helpers: str
    """Definitions, and then the constants that are made with them."""


def excerpt(algorithm: Any, glue: str, names: Mapping[str, str], traced: Iterable[str] = ()) -> Excerpt:
    """`glue` is the rest of the script, `names` the module of each name that it takes from mlexplorer, and `traced` the
    operations, such as np.tanh, whose rules the autodiff will need."""
    page = _defining(type(algorithm).__module__, type(algorithm).__name__)
    assert isinstance(page, _Statement)
    tree = ast.parse(glue)
    wanted = [_defining(names[name], name) for name in _names_in([tree]) if name in names]
    found = dict.fromkeys([page, *wanted, *_rules_of(traced)])
    methods, before = _attributes_in([tree]), (0, 0)
    while before != (before := (len(found), len(methods))):
        for each in [each for each in found if isinstance(each, _Statement)]:
            parts = _parts(each.node, methods, is_page=each is page)
            methods |= _attributes_in(parts)
            found |= dict.fromkeys(filter(None, (_defining(each.module, name) for name in _names_in(parts))))
    statements = [each for each in found if isinstance(each, _Statement) and each is not page]
    definitions = [_text(each, methods) for each in statements if isinstance(each.node, _DEFINITIONS)]
    constants = [_text(each, methods) for each in _in_order(statements) if not isinstance(each.node, _DEFINITIONS)]
    return Excerpt(
        _imports({each for each in found if isinstance(each, str)} - {"import numpy as np"}),
        _page(algorithm, page, methods),
        "\n\n\n".join([*definitions, "\n".join(constants)]),
    )


def _imports(lines: set[str]) -> str:
    by_module = groupby(sorted(line.rpartition(" ") for line in lines), key=lambda words: words[0])
    return "\n".join(f"{start} {', '.join(name for *_, name in words)}" for start, words in by_module)


@cache
def _module(name: str) -> _Module:
    source = inspect.getsource(importlib.import_module(name))
    return _Module(source.splitlines(), ast.parse(source).body)


@cache
def _defining(module: str, name: str) -> _Statement | str | None:
    """The statement of ours that defines it, the line that imports it from elsewhere, or None for a local name."""
    for node in _module(module).statements:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in (alias for alias in node.names if (alias.asname or alias.name) == name):
                if isinstance(node, ast.Import):
                    return ast.unparse(ast.Import([alias]))
                if str(node.module).startswith("mlexplorer"):
                    return _defining(str(node.module), alias.name)
                return ast.unparse(ast.ImportFrom(node.module, [alias], 0))
        elif name in _names_bound(node):
            return _Statement(module, node)
    return None


def _names_bound(node: ast.stmt) -> list[str]:
    if isinstance(node, _DEFINITIONS):
        return [node.name]
    return _names_in([node], ast.Store) if isinstance(node, ast.Assign | ast.AnnAssign) else []


def _rules_of(operations: Iterable[str]) -> Iterator[_Statement]:
    module = "mlexplorer.numerics.autodiff.operations"
    starts = tuple(start for name in operations for start in (f"define({name},", f"TRACERS[{name}] ="))
    return (_Statement(module, node) for node in _module(module).statements if ast.unparse(node).startswith(starts))


def _is_used(member: ast.stmt, methods: set[str]) -> bool:
    return not isinstance(member, ast.FunctionDef) or member.name in methods or member.name.startswith("__")


def _parts(node: ast.stmt, methods: set[str], is_page: bool = False) -> list[ast.AST]:
    if not isinstance(node, ast.ClassDef):
        return [node]
    members: list[ast.AST] = [member for member in node.body if _is_used(member, methods)]
    if is_page:
        return [member for member in members if isinstance(member, ast.FunctionDef)]
    return [*node.bases, *node.decorator_list, *members]


def _names_in(parts: Iterable[ast.AST], context: type = ast.Load) -> list[str]:
    """Those that are read count only if they are not a function's own."""
    names = []
    for part in parts:
        nodes = list(ast.walk(part))
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context) and n.id not in own]
    return names


def _attributes_in(parts: Iterable[ast.AST]) -> set[str]:
    """Other than NumPy's."""
    nodes = (node for part in parts for node in ast.walk(part) if isinstance(node, ast.Attribute))
    return {node.attr for node in nodes if getattr(node.value, "id", "") != "np"}


def _in_order(statements: list[_Statement]) -> list[_Statement]:
    """Each after those that it needs."""
    order: list[_Statement] = []
    waiting = set(statements)

    def visit(statement: _Statement) -> None:
        waiting.remove(statement)
        for name in _names_in([statement.node]):
            if isinstance(needed := _defining(statement.module, name), _Statement) and needed in waiting:
                visit(needed)
        order.append(statement)

    for statement in statements:
        if statement in waiting:
            visit(statement)
    return order


def _span(node: ast.stmt) -> range:
    first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
    return range(first - 1, node.end_lineno or first)


def _text(statement: _Statement, methods: set[str]) -> str:
    node, lines = statement.node, _module(statement.module).lines
    unused = (
        [_span(member) for member in node.body if not _is_used(member, methods)]
        if isinstance(node, ast.ClassDef)
        else []
    )
    left_out = {line for span in unused for line in (span.start - 1, *span)}
    return "\n".join(lines[line] for line in _span(node) if line not in left_out)


def _page(algorithm: Any, page: _Statement, methods: set[str]) -> str:
    """As a plain class, with its formula, and the values of the settings that it reads."""
    kind, used = type(algorithm), _parts(page.node, methods, is_page=True)
    formula = str(inspect.getdoc(inspect.getmodule(kind))).replace("\n", "\n    ").replace("\n    \n", "\n\n")
    settings = [
        f"    {key} = {literal(getattr(algorithm, key))}" for key in kind.settings() if key in _attributes_in(used)
    ]
    texts = [_text(_Statement(page.module, member), methods) for member in used if isinstance(member, ast.stmt)]
    return "\n\n".join(filter(None, [f'class {kind.__name__}:\n    """{formula}"""', "\n".join(settings), *texts]))
