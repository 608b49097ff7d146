"""Any text gives numbers or a sentence, and a sound formula gives what Python's own arithmetic does, row by row."""

import math
import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.formulas import LONGEST, as_written, columns_in, evaluate
from tests.data.tables.test_properties import SEEDED
from tests.data.test_formulas import TABLE

pytestmark = pytest.mark.filterwarnings("error")

NAMES = st.sampled_from([*TABLE.names, "`km/h`", "gap"])
TEXTS = st.sampled_from(["", "male", "2024-02-30", "2024", "today", "NaT", "2024-01-01T00:00Z", "9" * 30, "\\"])
NUMBERS = st.sampled_from(["0", "2.5", "1e999", "1_0", "007", "1j", "0x" + "f" * 270, "9" * 290, "True", "None", "..."])
SIGNS = st.sampled_from([*"+-*/^%<>=!&|,.×²", "<=", "!=", "//", " and ", " or ", "or ", " not ", " in ", " is ", "if "])
FUNCTIONS = st.sampled_from(["log", "round", "if", "year", "weekday", "missing", "length", "contains", "min", "a"])
WORDS = NAMES | NUMBERS | TEXTS.map('"{}"'.format)
SALAD = st.lists(WORDS | SIGNS | FUNCTIONS | st.sampled_from("()`\"'[]:{}\\ #\n\0") | st.text(max_size=2), max_size=12)
WELL_BRACKETED = st.recursive(
    WORDS,
    lambda part: (
        st.builds("({}{}{})".format, part, SIGNS, part)
        | st.builds("{}({})".format, FUNCTIONS, st.lists(part, max_size=3).map(",".join))
    ),
    max_leaves=5,
)
DEEP = st.builds(
    lambda before, after: before * (times := (LONGEST - 1) // len(before + after)) + "a" + after * times,
    st.sampled_from(["(", "-", "!", "-(", "!(", "abs(", "a^", "a<", "`", "["]),
    st.sampled_from(["", ")", "²", "]"]),
)


@settings(SEEDED, max_examples=1_500)
@given(SALAD.map("".join) | WELL_BRACKETED | DEEP)
@example("a" + "²" * (LONGEST - 1))
def test_anything_typed_gives_numbers_or_a_sentence(formula):
    try:
        values = evaluate(formula, TABLE)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert values.shape == (3,) and not np.isinf(values).any()


@pytest.mark.parametrize("text", ["", "NaT", "today", "now", "2024-01-01T00:00+02:00"])
def test_a_date_is_one_that_means_the_same_tomorrow_and_elsewhere(text):
    with pytest.raises(InputError, match="2024-12-31"):
        evaluate(f'sold > "{text}"', TABLE)


@settings(SEEDED, max_examples=300)
@given(st.lists(st.text("aAeE1_ .`²(é)ßİ\n#'", min_size=1, max_size=4).filter(str.strip), min_size=1, unique=True))
def test_any_column_can_be_named_among_any_others(names):
    table = Dataset("t", tuple(Column.of_numbers(name, [place]) for place, name in enumerate(names)))
    for place, name in enumerate(names):
        assert evaluate(f"1e1 + {as_written(name)}", table) == [10 + place]
        assert columns_in(as_written(name), table) == (name,)


ROWS = [{"x": x, "x y": y} for x, y in [(0, 0), (1, -2), (-3, 0.5), (2, 2), (None, 0), (4, None), (-0.5, 800)]]
NUMBERED = Dataset("t", tuple(Column.of_numbers(key, np.array([row[key] for row in ROWS], float)) for key in ROWS[0]))
OR, AND, NOT, COMPARISON, SUM, PRODUCT, MINUS, POWER, ATOM = range(9)


class Term(NamedTuple):
    text: str
    binding: int
    value: Callable
    """Of a row. None is a gap."""

    def __repr__(self):
        return self.text

    def within(self, binding):
        return self.text if self.binding >= binding else f"({self.text})"


def strictly(function, *terms):
    def value(row):
        arguments = [term.value(row) for term in terms]
        try:
            result = math.nan if None in arguments else float(function(*arguments))
        except (ArithmeticError, ValueError):
            return None
        return result if math.isfinite(result) else None

    return value


OPERATORS = [
    *((sign, SUM, operator.sub) for sign in "-−"),
    *((sign, PRODUCT, operator.mul) for sign in "*×·"),
    *((sign, PRODUCT, operator.truediv) for sign in "/÷"),
    *((sign, POWER, math.pow) for sign in ("^", "**")),
    *((sign, COMPARISON, operator.ne) for sign in ("!=", "<>", "≠")),
    ("+", SUM, operator.add),
    ("%", PRODUCT, operator.mod),
    ("=", COMPARISON, operator.eq),
    ("<", COMPARISON, operator.lt),
    ("≥", COMPARISON, operator.ge),
]
CALLS = {"log": math.log, "LOG2": math.log2, "exp": math.exp, "sqrt": math.sqrt, "abs": abs, "floor": math.floor}
CALLS |= {"round": lambda x: math.copysign(math.floor(abs(x) + 0.5), x)}


def infix(left, how, right, space):
    sign, binding, function = how
    text = left.within(binding + (binding in (POWER, COMPARISON))), sign, right.within(binding + (binding != POWER))
    return Term(space.join(text), binding, strictly(function, left, right))


def joined(left, sign, right):
    either = sign.strip() in ("or", "|")

    def value(row):
        known = [bool(each) for each in (left.value(row), right.value(row)) if each is not None]
        return float(either) if either in known else float(not either) if len(known) == 2 else None

    return Term(left.within(binding := OR if either else AND) + sign + right.within(binding), binding, value)


def called(name, *terms):
    def value(row):
        first = terms[0].value(row)
        if name == "missing":
            return float(first is None)
        return None if first is None else terms[1 if first else 2].value(row)

    function = (CALLS | {"min": min, "max": max}).get(name)
    text = f"{name}({', '.join(term.text for term in terms)})"
    return Term(text, ATOM, strictly(function, *terms) if function else value)


def larger(term):
    return st.one_of(
        st.builds(infix, term, st.sampled_from(OPERATORS), term, st.sampled_from(["", " "])),
        st.builds(joined, term, st.sampled_from([" or ", "|", " AND ", "&"]), term),
        st.builds(called, st.sampled_from([*CALLS, "missing"]), term),
        st.builds(called, st.sampled_from(["min", "max"]), term, term),
        st.builds(called, st.just("if"), term, term, term),
        term.map(lambda t: Term(f"-{t.within(MINUS)}", MINUS, strictly(operator.neg, t))),
        term.map(lambda t: Term(f"not {t.within(NOT)}", NOT, strictly(operator.not_, t))),
        term.map(lambda t: Term(f"{t.within(ATOM)}²", POWER, strictly(lambda x: x * x, t))),
    )


LEAVES = [
    *(Term(text, ATOM, operator.itemgetter(text.strip("`").lower())) for text in ("x", "X", "x y", "`x y`")),
    *(Term(text, ATOM, lambda _, text=text: float(text)) for text in ("0", "1", "2", ".5", "3e2")),
    Term("gap", ATOM, lambda _: None),
]


@settings(SEEDED, max_examples=1_000)
@given(st.recursive(st.sampled_from(LEAVES), larger, max_leaves=6).filter(lambda term: len(term.text) <= LONGEST))
def test_a_sound_formula_agrees_with_plain_arithmetic(term):
    expected = np.array([term.value(row) for row in ROWS], float)
    np.testing.assert_allclose(evaluate(term.text, NUMBERED), expected, rtol=1e-9, atol=1e-9)
