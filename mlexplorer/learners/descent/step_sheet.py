"""The coming step of gradient descent, written out for a student."""

from collections.abc import Callable

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.differentiable import PARAMETERS, Phase
from mlexplorer.core.wording import counted, number, short
from mlexplorer.core.worksheet import Cell, Formula, Handle, Table, Worksheet
from mlexplorer.learners.descent.coming_step import ComingStep
from mlexplorer.learners.descent.linear_family import LinearFamily
from mlexplorer.learners.descent.settings import NEWTON
from mlexplorer.numerics import newton

Namer = Callable[[int], str]
_MOST_PARAMETERS = 12
_MOST_FOR_HESSIAN = 3
_LOOP_LINES = 2
_ANY_UPDATE = r"\theta \leftarrow \theta + \Delta\theta"


def step_sheet(step: ComingStep, model: tuple[Formula, ...], name_of: Namer, remarks: tuple[str, ...]) -> Worksheet:
    penalty, shown = step.learner.penalty_of(step.task), _shown(step, _MOST_PARAMETERS)
    losses = [Formula(_loss_latex(step), f"= {number(step.data_loss)}")]
    if penalty:
        share = r"\frac{N}{N_\text{all}} " if step.learner.sums_losses and len(step.rows) < step.task.rows else ""
        losses += [
            Formula(f"R = {share}{penalty.latex}", f"= {number(step.penalty)}"),
            Formula("L + R", f"= {number(step.data_loss + step.penalty)}"),
        ]
    columns = {"now": step.now.parameters, "gradient g": step.gradient}
    if step.learner.optimizer != NEWTON:
        names = step.learner.rule().memory_names
        columns |= {f"new {name}": values for name, values in zip(names, step.after.memory, strict=True)}
    columns["update"] = step.change
    if penalty.l1 and step.learner.optimizer != NEWTON:
        columns["L1 shrink"] = step.shrinkage
    columns["next"] = step.after.parameters
    rows: tuple[tuple[Cell, ...], ...] = tuple(
        (name_of(index), *(_cell(values[index]) for values in columns.values())) for index in shown
    )
    handles = {(row, 1): Handle.of(PARAMETERS, step.now.parameters, index) for row, index in enumerate(shown)}
    sentences = [_constants(step), *remarks]
    if step.learner.sums_losses:
        sentences.append("The curves and scores show the mean, so that parts of different sizes compare.")
    if len(shown) < len(step.gradient):
        sentences.append(f"The table shows {len(shown)} of the {len(step.gradient):,} parameters.")
    rule = [Formula(_gradient_latex(step)), *map(Formula, _update_latex(step))]
    if step.learner.decay and step.learner.optimizer != NEWTON:
        rule.append(Formula(r"\alpha = \alpha_0 / (1 + \text{decay} \times \text{step})", f"= {number(step.rate)}"))
    return (
        *model,
        *losses,
        *rule,
        Table(("", *columns), rows, len(columns), handles, answers=tuple(range(2, len(columns) + 1))),
        *_hessian(step, name_of),
        " ".join(sentences),
    )


def _cell(value: float) -> Cell:
    """In single precision, the very next step can overflow."""
    return float(value) if np.isfinite(value) else "too large"


def learning_loop(
    step: ComingStep, model: tuple[Formula, ...], name_of: Namer, describe: Callable[[Array, int], tuple[str, str]]
) -> tuple[Phase, ...]:
    shown, first = _shown(step, _LOOP_LINES), step.task.x[step.rows[:1]]
    prediction, truth = describe(step.scores[0], int(step.rows[0]))
    batch = f"{len(step.rows):,} of {counted(step.task.rows, 'row')}"

    def each(values: Array) -> tuple[str, ...]:
        return tuple(f"{name_of(index).replace('weight of', 'w of', 1)}: {number(values[index])}" for index in shown)

    inputs = ", ".join(number(first[0, j], 3) for j in range(min(2, step.task.width)))
    inputs += ", …" if step.task.width > 2 else ""
    reduction = "sum" if step.learner.sums_losses else "mean"
    is_plain = step.learner.optimizer == NEWTON or not step.learner.rule().adaptive
    changes = tuple(f"{number(step.now.parameters[i])} → {number(step.after.parameters[i])}" for i in shown)
    return (
        Phase("Data", "(x, y)", (batch, f"first x: {inputs}"), "Take the next batch of training rows."),
        Phase("Model", model[0].latex, each(step.now.parameters), "Run each row through the model as it is now."),
        Phase("Prediction", r"\hat{y}", ("first row:", prediction), "That gives one prediction for each row."),
        Phase(
            "Loss",
            step.learner.criterion(step.task).latex,
            (f"first truth: {truth}", f"{reduction}: {number(step.data_loss)}"),
            f"Charge each prediction for how far it is from the truth, and take the {reduction}.",
        ),
        Phase(
            "Gradient",
            _gradient_latex(step),
            each(step.gradient),
            "Work backward to find how the loss changes when each parameter rises.",
        ),
        Phase(
            "Update",
            _update_latex(step)[-1] if is_plain else _ANY_UPDATE,
            changes,
            "Move each parameter against its gradient, and go round again.",
        ),
    )


def _hessian(step: ComingStep, name_of: Namer) -> tuple[Table, ...]:
    """While it is small enough to invert by hand."""
    learner = step.learner
    if not isinstance(learner, LinearFamily) or learner.optimizer != NEWTON or len(step.gradient) > _MOST_FOR_HESSIAN:
        return ()
    hessian = learner.objective(step.task).hessian(step.scores) * learner.times_mean(step.task.rows)
    hessian[np.abs(hessian) < 1e-12 * hessian.diagonal().min()] = 0  # rounding noise
    names = [name_of(index) for index in range(len(hessian))]
    return (Table(("H", *names), tuple((name, *row) for name, row in zip(names, hessian.tolist(), strict=True))),)


def _shown(step: ComingStep, most: int) -> list[int]:
    """The first weights and the last biases: the same ones at every step, so that they can be followed."""
    size, biases = len(step.gradient), min(step.scores.shape[1], most // 2)
    return list(range(size)) if size <= most else [*range(most - biases), *range(size - biases, size)]


def _loss_latex(step: ComingStep) -> str:
    latex = step.learner.criterion(step.task).latex
    share = "" if step.learner.sums_losses else r"\frac{1}{N} "
    return rf"L = {share}\sum {f'({latex})' if latex.startswith('-') else latex}"


def _gradient_latex(step: ComingStep) -> str:
    return (
        r"g = \partial (L + R) / \partial \theta"
        if step.learner.penalty_of(step.task).l2
        else r"g = \partial L / \partial \theta"
    )


def _update_latex(step: ComingStep) -> tuple[str, ...]:
    return (newton.LATEX,) if step.learner.optimizer == NEWTON else step.learner.rule().latex


def _constants(step: ComingStep) -> str:
    learner, penalty = step.learner, step.learner.penalty_of(step.task)
    whole = np.size(step.rows) == step.task.rows
    parts = [f"N = {len(step.rows):,} ({'all training rows' if whole else 'this batch'})", f"α = {short(step.rate)}"]
    if learner.optimizer != NEWTON and learner.rule().uses_beta:
        parts.append(f"β = {short(learner.momentum)}")
    if learner.optimizer == "adam":
        parts.append(f"t = {step.now.updates + 1:,}")
    if penalty:
        parts.append(f"λ = {short(learner.strength)}")
    text = ", ".join(parts) + "."
    if learner.optimizer == NEWTON:
        text += " H holds the second derivatives."
        return f"{text} With L1, the step minimizes that quadratic plus R." if penalty.l1 else text
    return f"{text} L1 then pulls each weight towards 0, and stops at exactly 0." if penalty.l1 else text
