"""The checker must find each kind of fault, and a challenge must not be met by a trick."""

import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.workspace.lessons.checker import faults
from mlexplorer.workspace.lessons.conditions import compare, is_met, off_limits
from mlexplorer.workspace.lessons.formulas import drawn
from mlexplorer.workspace.lessons.handwritten import parse
from mlexplorer.workspace.lessons.lesson import Action
from mlexplorer.workspace.lessons.markup import Span, paragraphs
from mlexplorer.workspace.lessons.playing import acted, opened

LESSON = """
format = 3
title = "Rates"
[[steps]]
title = "Small steps"
text = "At a rate of 0.1 it converges in **64 steps**, by $w - \\\\alpha g^2$."
set = { data = "wingspan", model = "linear", learning_rate = 0.1 }
controls = ["learning_rate"]
[steps.challenge]
text = "Get the loss under 4.1 within 5 steps."
goal = [["train.loss", "<", 4.1]]
within = 5
solution = [{ set = { learning_rate = 0.5 }, play = 5 }]
[[steps.claims]]
quote = "converges in 64 steps"
at = "end"
other = { at = "end", set = { learning_rate = 0.3 } }
holds = [["step", "=", 64], ["step", ">", { other = "step", times = 2 }]]
"""


def step_with(old="", new=""):
    assert old in LESSON
    return parse(LESSON.replace(old, new), "rates").steps[0]


def test_a_true_lesson_has_no_faults():
    assert faults(step_with()) == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("64", "63", "step is 64, not = 63"),
        ("times = 2", "times = 5", "is false"),
        ("**64 steps**", "**64 epochs**", "No text says"),
        ("At a rate", "With 95% luck and a rate", "covers the number 95%"),
        ("rate of 0.1", "rate of 0.2", "covers the number 0.2"),
        ("g^2", "g + 0.7", "covers the number 0.7"),
        ("g^2", "\\\\left( g", "cannot be drawn"),
        ('["step", "=", 64]', '["stepp", "=", 64]', "stepp is None"),
        ('at = "end"\nother', "at = 500\nother", "its run ends at 64"),
        ('["learning_rate"]', '["learning_rate", "speed"]', "no control named 'speed'"),
        ('["learning_rate"]', "[]", "uses learning_rate"),
        ("4.1", "41", "met as the step opens"),
        ("within = 5", "within = 50\nhint = '5'", "just pressing Play"),
        ("learning_rate = 0.5", "learning_rate = 0.05", "does not meet"),
    ],
)
def test_each_kind_of_fault_is_found(old, new, fault):
    assert any(fault in found for found in faults(step_with(old, new)))


def after(step, *actions):
    return acted(step, opened(step).run, [Action(**action) for action in actions]).snapshot()


def test_a_deadline_is_judged_on_the_curves_however_late_the_frame_comes():
    step = step_with()
    assert is_met(step, late := after(step, {"set": {"learning_rate": 0.3}, "play": "end"}))
    assert late.step > 5
    assert not is_met(step, after(step, {"play": 5}, {"set": {"learning_rate": 0.5}, "play": "end"}))


@pytest.mark.parametrize(
    ("action", "control"),
    [
        ({"set": {"data": {"noise": 0.1}}}, "data.noise"),
        ({"set": {"data": "sine"}}, "data"),
        ({"set": {"features": {"target": "height", "columns": ["wingspan"]}}}, "features.target"),
        ({"set": {"split": "80/20/0"}}, "split"),
        ({"set": {"seed": 4}}, "seed"),
        ({"set": {"optimizer": "newton"}}, "optimizer"),
        ({"move": {"parameters": [3.07, 82.06]}}, "move"),
        ({"points": [{"row": 0, "part": -1}]}, "points"),
    ],
)
def test_what_the_step_does_not_offer_does_not_count(action, control):
    step = step_with('["learning_rate"]', '["learning_rate", "data", "features.target", "features.columns"]')
    snapshot = after(step, action, {"set": {"learning_rate": 0.5}, "play": 3})
    assert off_limits(step, snapshot) == {control}
    assert not is_met(step, snapshot)


def test_a_step_inherits_until_data_or_model_is_named():
    later = '[[steps]]\ntitle = "b"\nset.features.degree = 2\n[[steps]]\ntitle = "c"\nset.data = "sine"\n'
    _, second, third, fourth = parse(LESSON + later + '[[steps]]\ntitle = "d"\nset.model = "linear"', "x").steps
    assert (second.experiment.features.degree, second.script.controls) == (2, ("learning_rate",))
    assert second.script.challenge is None
    assert (third.experiment.features.degree, third.experiment.learner.learning_rate) == (1, 0.1)
    assert fourth.experiment.learner.learning_rate is None


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 3", "format = 4", "newer mlexplorer"),
        ('"wingspan"', '"pyproject.toml"', "no built-in dataset"),
        ('"wingspan"', '{ kind = "file", path = "pyproject.toml" }', "must set 'data'"),
        ("learning_rate = 0.1", "rate = 0.1", "no setting named 'rate'"),
        ('"<"', '"under"', "at challenge.goal.1.2"),
        ("within = 5", "within = ", "line 12"),
        ("controls =", "views = 3\ncontrols =", "Step 1"),
    ],
)
def test_a_miswritten_lesson_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        step_with(old, new)


def test_rounding_is_to_the_digits_written():
    assert compare(2.696, "~", "2.70")
    assert compare(2.66, "~", 2.7)
    assert not compare(2.66, "~", "2.70")
    assert not compare(2.66, "~", "two")
    assert not compare(None, "!=", 3)


def test_markup_leaves_money_and_html_alone():
    assert paragraphs("<b>$5</b> or $6,\n**or $x$**\n- \\$y") == [
        [Span("<b>$5</b> or $6, "), Span("or ", "bold"), Span("x", "formula")],
        [Span("• $y")],
    ]


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1",
        "x+" * 200,
        r"\frac{" * 6 + "x+" * 100 + "}{y}" * 6,
        r"\left(" * 15 + "x" + r"\right)" * 15,
        r"\newcommand{\a}{\a\a}\a",
        r"\overbrace{\hspace{999999em}}",
    ],
)
def test_a_bad_or_huge_formula_is_not_drawn(latex):
    assert drawn(latex) is None
