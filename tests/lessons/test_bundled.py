"""Every bundled lesson is played without a display. `-k learning-rate` picks one."""

import re

import pytest

from mlexplorer.workspace.lessons.checker import faults
from mlexplorer.workspace.lessons.formulas import drawn
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.markup import FORMULA, formulas_in
from mlexplorer.workspace.lessons.shelf import bundled_names

each_lesson = pytest.mark.parametrize("name", bundled_names())


@each_lesson
def test_a_lesson_has_its_parts(name):
    lesson = bundled(name)
    scripts = [step.script for step in lesson.steps]
    assert lesson.summary
    assert lesson.recap
    assert not re.search(r"\d", FORMULA.sub("", lesson.recap)), "No claim checks a number in a recap."
    assert all(drawn(latex) for latex in formulas_in(lesson.recap))
    assert 4 <= len(scripts) <= 8
    assert any(script.question for script in scripts)
    assert any(script.challenge for script in scripts)
    for script in scripts:
        assert script.text, script.title
        assert script.layout.views, script.title
        assert not script.question or script.question.explanation, script.title
        assert not script.challenge or script.challenge.hint, script.title


@each_lesson
def test_what_a_lesson_says_is_true_and_its_challenges_are_fair(name, request):
    if "pretrained" in repr([step.script.claims for step in bundled(name).steps]):
        request.getfixturevalue("resnet_weights")
    found = [f"Step {n}: {fault}" for n, step in enumerate(bundled(name).steps, 1) for fault in faults(step)]
    assert not found, "\n".join(found)
