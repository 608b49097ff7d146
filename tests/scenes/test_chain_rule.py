"""What is on the blackboard multiplies out on a calculator, and is the gradient that training uses."""

import math
import re

import numpy as np
import pytest

from mlexplorer.engine.changes import Move
from mlexplorer.scenes.descent.chain_rule import blackboard
from tests.helpers import run_of

KEYS = {"tanh": math.tanh, "exp": math.exp, "ln": math.log, "max": max, "abs": abs}
CASES = [
    ("wingspan", "linear", {"loss": loss, "batch_size": 3}) for loss in ("squared", "half-squared", "absolute")
] + [
    ("wingspan", "linear", {"reduction": "sum", "penalty": "l2", "strength": 3}),
    ("moons", "logistic", {}),
    ("moons", "logistic", {"loss": "hinge"}),
    ("iris", "logistic", {"batch_size": 2}),
    ("wine", "mlp", {"hidden": "12,3"}),
    *(("moons", "mlp", {"hidden": "2,2", "activation": each}) for each in ("tanh", "relu", "sigmoid", "linear")),
    ("sine", "mlp", {"hidden": "1,2", "optimizer": "sgd"}),
]


def calculator(text):
    text = re.sub(r" from ([\d,]+ more|the penalty)", "", text)
    text = re.sub(r"\|(.*)\|", r"abs(\1)", re.sub(r"ln ([\d.e-]+)", r"ln(\1)", re.sub(r"(?<=\d),(?=\d)", "", text)))
    for sign, key in {"−": "-", "×": "*", "²": "**2", "½": "0.5 *"}.items():
        text = text.replace(sign, key)
    return eval(text, KEYS)


def board_of(data, model, settings):
    run = run_of(data, model, **settings)
    run.advance(3)
    return run, blackboard(run.snapshot(), 1)


@pytest.mark.parametrize(("data", "model", "settings"), CASES)
def test_every_link_can_be_checked_from_the_numbers_shown(data, model, settings):
    _, board = board_of(data, model, settings)
    for link in board.links:
        terms = [calculator(term.numbers) for term in link.terms]
        value = math.prod(terms) if link.operator == "×" else sum(terms)
        assert value == pytest.approx(link.result, rel=4e-3, abs=2e-3 * sum(map(abs, terms)) * (link.operator == "+"))
        for line in board.onward(link.parameter) if link.parameter else ():
            if found := re.search(r"(?:g =|←) (.*) = (.*)", line):
                assert calculator(found[1]) == pytest.approx(calculator(found[2]), rel=2e-3, abs=0.02)


@pytest.mark.parametrize(("data", "model", "settings"), CASES)
def test_an_examples_gradient_is_the_slope_of_its_own_loss(data, model, settings):
    run, board = board_of(data, model, settings)
    fit, task, row = run.snapshot().model, run.stage.problem.task, board.batch.rows[[1]]
    learner = fit.learner

    def loss(index, nudge):
        moved = fit.at(fit.parameters + nudge * (np.arange(len(fit.parameters)) == index))
        return learner.criterion(task).average(moved.outputs(task.x[row]), learner.targets(task)[row])

    links = [link for link in board.links if link.parameter]
    assert len({link.subject for link in links}) == len(links) > 1
    for link in links:
        index = link.parameter.index
        assert link.result == pytest.approx((loss(index, 1e-6) - loss(index, -1e-6)) / 2e-6, abs=1e-6)
        assert link.parameter.value == fit.parameters[index]


def test_a_textbook_example_with_its_whole_path():
    run = run_of("worked-example", "mlp", features={"scale": "none"}, split="100/0/0", learning_rate=0.1)
    start = Move(step=0, handle="parameters", values=(0.5, -0.3, 0.2, 0.4, 0.1, 0, 1, -0.5, 0.2))
    run.revise(run.experiment.with_change(start))
    board = blackboard(run.snapshot(), 0)
    link = next(link for link in board.links if link.subject == "w₂₁")
    assert [term.symbol for term in link.terms] == ["∂L/∂ŷ", "∂ŷ/∂h₁", "∂h₁/∂z₁", "∂z₁/∂w₂₁"]
    assert [term.numbers for term in link.terms] == ["-1.539", "1", "0.42", "2"]
    assert link.path == {("ŷ", "L"), ("h₁", "ŷ"), ("z₁", "h₁"), ("x₂", "z₁")}
    assert board.onward(link.parameter) == ("w₂₁ ← 0.2 − 0.1 × (-1.293) = 0.3293",)


def test_paths_that_meet_are_added():
    _, board = board_of(*CASES[-1])
    link = next(link for link in board.links if link.is_backward and link.subject == "h₁")
    assert (link.operator, [term.symbol for term in link.terms]) == ("+", ["∂L/∂z₂ × u₁₂", "∂L/∂z₃ × u₁₃"])
