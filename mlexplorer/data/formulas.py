"""Formulas over a table's columns. They are parsed and worked out here, and never run as code."""

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array
from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import GAP_LEVEL, Column, Dataset
from mlexplorer.data.spelling import folded

Value: TypeAlias = Column | str | float | Array

LONGEST = 300
GAP = "gap"
_BARE = re.compile(r"\d*[^\W\d][\w. ]*( \([^()]*\))?")
"""A name that needs no backticks: words, and perhaps a unit in brackets."""
_QUOTING = 'text in quotes, as "1st", and a name with signs in it in backticks, as `a-b`'
_SIGNS = {"^": "**", "×": "*", "·": "*", "÷": "/", "−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "=": "=="}
_SIGNS |= {"&&": " and ", "&": " and ", "||": " or ", "|": " or ", "!": " not ", "²": "**2", "³": "**3"}
_SIGNS |= {sign: sign for sign in ("==", "<=", ">=", "!=")} | {"\n": " ", "\r": " "}
_ARITHMETIC = {ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide, ast.Pow: np.power}
_ARITHMETIC |= {ast.Mod: np.mod}
_COMPARISONS = {ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal}
_COMPARISONS |= {ast.Eq: np.equal, ast.NotEq: np.not_equal}
_OF_ONE: dict[str, Callable[[Any], Any]] = {
    "log": np.log,
    "ln": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "floor": np.floor,
    "round": lambda x: np.trunc(x + np.copysign(0.5, x)),
    "sin": np.sin,
    "cos": np.cos,
}
_OF_A_DATE: dict[str, Callable[[Any], Any]] = {
    "year": lambda when: when.astype("M8[Y]").astype(int) + 1970,
    "month": lambda when: when.astype("M8[M]").astype(int) % 12 + 1,
    "day": lambda when: (when.astype("M8[D]") - when.astype("M8[M]")).astype(int) + 1,
    "weekday": lambda when: (when.astype("M8[D]").astype(int) + 3) % 7 + 1,
    "hour": lambda when: when.astype("M8[h]").astype(int) % 24,
}
_ARGUMENTS = dict.fromkeys([*_OF_ONE, *_OF_A_DATE, "missing", "length"], 1) | {
    "min": 2,
    "max": 2,
    "contains": 2,
    "if": 3,
}
_WORDS = "and", "or", "not", GAP
_LAST_DAY = 3e6


def columns_in(formula: str, table: Dataset) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column.name for column in _parsed(formula, table)[1].values()))


def allows_gaps(formula: str, table: Dataset) -> bool:
    return any(isinstance(node, ast.Name) and node.id == GAP for node in ast.walk(_parsed(formula, table)[0]))


def evaluate(formula: str, table: Dataset) -> Array:
    """A number for each row: 1 or 0 for a comparison, and NaN where there is none."""
    tree, columns = _parsed(formula, table)
    with np.errstate(all="ignore"):
        values = _numbers(_value(tree, columns))
    return np.where(np.isfinite(values), values, np.full(table.rows, np.nan))


def is_condition(formula: str, table: Dataset) -> bool:
    values = evaluate(formula, table)
    return bool(np.isin(values[~np.isnan(values)], (0, 1)).all())


def as_written(name: str) -> str:
    """A column's name as it can stand in a formula."""
    return (
        name if re.fullmatch(r"[^\W\d][\w.]*", name) and name.lower() not in _WORDS else f"`{name.replace('`', '``')}`"
    )


def _parsed(formula: str, table: Dataset) -> tuple[ast.expr, dict[str, Column]]:
    """Columns give way to placeholders first, since their names may hold spaces and dots, or be Python's own words."""
    limits.refuse_above(len(formula), LONGEST, "characters in a formula")
    columns: dict[str, Column] = {}

    def translated(found: re.Match[str]) -> str:
        if found["text"]:
            return repr(found["text"][1:-1])
        if name := found["bare"] or (found["quoted"] or "").replace("``", "`"):
            placeholder = f"c{len(columns)}".ljust(LONGEST + 1, "_")  # too long to have been typed
            columns[placeholder] = table.column(name)
            return f" {placeholder} "
        if word := (found["word"] or "").lower():
            return found["word"] if word not in (*_ARGUMENTS, *_WORDS) else word.replace("if", "if_")
        return _SIGNS[found["sign"]]

    typed = formula.casefold()
    names = [
        name
        for name in table.names
        if name.casefold() in typed and name.lower() not in _WORDS and _BARE.fullmatch(name)
    ]
    bare = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    signs = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))
    pattern = (
        r"""(?P<text>"[^"]*"|'[^']*'|“[^”]*”)|`(?P<quoted>(?:[^`]|``)+)`"""
        rf"|(?<![\w.])(?P<bare>{bare})(?![^\W²³]| *\()|(?P<sign>{signs})|(?<!\d)(?P<word>[^\W\d][^\W²³]*)"
    )
    plain = re.sub(pattern, translated, formula, flags=re.IGNORECASE).strip()
    if not plain:
        raise InputError("The formula is empty.")
    try:
        if "#" in re.sub(pattern, "", formula):  # Python would pass over the rest as a comment
            raise SyntaxError
        return ast.parse(plain, mode="eval").body, columns
    except (SyntaxError, ValueError):
        raise InputError(f"'{formula}' cannot be read as a formula. Check its brackets, and put {_QUOTING}.") from None


def _value(node: ast.expr, columns: dict[str, Column]) -> Value:
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Constant(value=int(number) | float(number)):
            return float(number) if number < 2**1023 else np.inf
        case ast.Name(id=name):
            if name not in columns and name != GAP:
                raise InputError(f"There is no column named '{name}'. Put {_QUOTING}.")
            return columns.get(name, np.nan)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() | ast.Not() as sign):
            x = _numbers(_value(node.operand, columns))
            return 1 - np.abs(np.sign(x)) if isinstance(sign, ast.Not) else -x if isinstance(sign, ast.USub) else x
        case ast.BinOp(op=sign) if type(sign) in _ARITHMETIC:
            left, right = (_numbers(_value(side, columns)) for side in (node.left, node.right))
            return _unless_gaps(_ARITHMETIC[type(sign)](left, right), left, right)
        case ast.BoolOp(op=sign):
            return _joined([_numbers(_value(each, columns)) for each in node.values], isinstance(sign, ast.Or))
        case ast.Compare(ops=signs) if all(type(each) in _COMPARISONS for each in signs):
            sides = [_value(each, columns) for each in (node.left, *node.comparators)]
            return _joined([_compared(*each) for each in zip(sides, signs, sides[1:], strict=False)], either=False)
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            return _called(name.removesuffix("_"), [_value(each, columns) for each in node.args])
        case ast.Tuple():
            raise InputError("A comma only parts the arguments of a function. Write numbers like 1500 and 2.5.")
    raise InputError(
        "A formula is arithmetic only: columns, numbers, + - * / ^, comparisons, and functions such as log."
    )


def _called(name: str, arguments: list[Value]) -> Array:
    if name not in _ARGUMENTS:
        raise InputError(f"There is no function named '{name}'. The functions are {listed(list(_ARGUMENTS), 30)}.")
    if len(arguments) != _ARGUMENTS[name]:
        raise InputError(f"{name}() takes {_ARGUMENTS[name]} in its brackets, and has {len(arguments)}.")
    first = arguments[0]
    if name == "missing":
        return np.asarray(_gaps(first), dtype=float)
    if name in ("length", "contains"):
        if not (isinstance(first, Column) and _is_text(first) and (name == "length" or isinstance(arguments[1], str))):
            raise InputError('length and contains take a column of text, as in contains(Name, "Mrs").')
        sought = str(arguments[-1]).casefold()
        return _for_each_text(first, len if name == "length" else lambda text: sought in text.casefold())
    if name in _OF_A_DATE:
        if not (isinstance(first, Column) and first.kind == "date"):
            raise InputError(f"{name}() takes a column of dates.")
        when = np.round(np.nan_to_num(first.values).clip(-_LAST_DAY, _LAST_DAY) * 86_400).astype("M8[s]")
        return _unless_gaps(_OF_A_DATE[name](when), first.values)
    x, *others = map(_numbers, arguments)
    if name == "if":
        return _unless_gaps(np.where(x != 0, *others), x)
    return np.asarray((_OF_ONE | {"min": np.minimum, "max": np.maximum})[name](x, *others))


def _compared(left: Value, sign: ast.cmpop, right: Value) -> Array:
    column, text = (left, right) if isinstance(right, str) else (right, left)
    if not (isinstance(column, Column) and _is_text(column) and isinstance(text, str)):
        a, b = (
            _as_date(side) if isinstance(side, str) and _is_date(column) else _numbers(side) for side in (left, right)
        )
        return _unless_gaps(_COMPARISONS[type(sign)](a, b), a, b)
    if not isinstance(sign, ast.Eq | ast.NotEq):
        raise InputError(f"'{column.name}' holds names, which can only be compared with = or !=.")
    if column.kind == "category" and folded(text) not in map(folded, column.levels):
        raise InputError(f"'{column.name}' is never '{text}'. It is {listed(column.levels, last='or')}.")
    return _for_each_text(column, lambda cell: (folded(cell) == folded(text)) == isinstance(sign, ast.Eq))


def _joined(conditions: list[Array], either: bool) -> Array:
    """One that settles it does so even if another is unknown: `missing(Age) or Age > 10` has no gaps."""
    settled = reduce(np.logical_or, (np.abs(each) > 0 if either else each == 0 for each in conditions))
    return np.where(settled, either, _unless_gaps(not either, *conditions))


def _numbers(value: Value) -> Array:
    if isinstance(value, str):
        raise InputError(
            f"'{value}' is text, which can only be compared with a column. A column's name goes `like this`."
        )
    if not isinstance(value, Column):
        return np.where(np.isfinite(value), value, np.nan)  # or exp(log(0)) would have a value again
    if value.is_numeric:
        return value.values
    if value.kind == "category" and all(re.fullmatch(r"-?\d+(\.\d+)?", each) for each in {*value.levels} - {GAP_LEVEL}):
        return _for_each_text(value, float)
    example = f' Compare it with one, as in {as_written(value.name)} = "{value.levels[0]}".' if value.levels else ""
    raise InputError(f"'{value.name}' holds {'names' if value.levels else value.kind}, not numbers.{example}")


def _as_date(text: str) -> Array:
    """NumPy would also take "today", with which a run could not be had again tomorrow."""
    if re.fullmatch(r"\d{4}(-\d\d){0,2}([T ][\d:]+)?", text := text.strip(), re.ASCII):
        with suppress(ValueError):
            return np.asarray(np.datetime64(text, "s").astype(float) / 86_400)
    raise InputError(f"Write a date like 2024-12-31, not '{text}'.")


def _for_each_text(column: Column, function: Callable[[str], float]) -> Array:
    texts = column.levels if column.kind == "category" else column.values
    found = np.array([*(np.nan if text in ("", GAP_LEVEL) else function(text) for text in texts), np.nan], dtype=float)
    return found[column.values] if column.kind == "category" else found[:-1]


def _gaps(value: Value) -> Any:
    if isinstance(value, Column) and _is_text(value):
        return np.isnan(_for_each_text(value, len))
    return ~np.isfinite(_numbers(value))


def _unless_gaps(result: Any, *operands: Array) -> Array:
    """A comparison with a gap, or with the result of a division by 0, is unknown rather than false."""
    return np.where(reduce(np.logical_and, map(np.isfinite, operands)), result, np.nan)


def _is_text(column: Column) -> bool:
    return column.kind in ("category", "text")


def _is_date(value: Value) -> bool:
    return isinstance(value, Column) and value.kind == "date"
