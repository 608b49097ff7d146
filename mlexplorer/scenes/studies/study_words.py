"""What a sweep has found, in sentences."""

from math import isfinite
from typing import Literal, TypeAlias

from mlexplorer.core.scores import Measure
from mlexplorer.core.wording import counted, listed
from mlexplorer.engine.comparison import Comparison
from mlexplorer.engine.studies.trials import Trial, baseline_of
from mlexplorer.engine.sweep import Sweep

Way: TypeAlias = Literal["training", "validation", "test", "folds"]


WAYS_TO_COMPARE = (
    "Pin keeps a run in sight. Race plays optimizers side by side. Sweep tries the values of one model's setting. "
    "Compare trains different models to their ends, on the same folds."
)


def trial_readout(trial: Trial, measure: Measure) -> str:
    if trial.status != "scored":
        return f"{trial.status}. {trial.trouble}" if trial.trouble else "not fitted yet"
    train = f"train {measure.show(trial.mean('train'))}"
    if not isfinite(trial.mean()):
        return f"{train}, baseline {measure.show(trial.mean('train_baseline'))}"
    return f"{train}, validation {_with_spread(trial, measure)}, baseline {measure.show(trial.mean('baseline'))}"


def verdict(result: Sweep) -> str:
    best, measure = result.best(), result.measure
    if not best:
        return ""
    how = f"over {result.folds} folds" if result.folds > 1 else "on the validation rows"
    baseline = measure.show(baseline_of(result.trials))
    found = f"{result.name(best)}, {measure.label} {_with_spread(best, measure)} {how} (baseline {baseline})."
    if not result.beats_baseline:
        return f"No value beats the baseline. The nearest is {found}"
    if edges := listed([axis.name for axis in result.edges]):
        return f"Best so far: {found} It lies at the edge of the range: try values of {edges} beyond it."
    if ties := len(result.ties):
        return f"Best: {found} {counted(ties, 'other is', 'others are')} as good, within the folds' noise."
    return f"Best: {found}"


def verdict_by(way: Way, result: Sweep) -> str:
    if way == "training":
        return _verdict_of_training_rows(result)
    moral = {
        "validation": "That score flatters it a little, since the same rows chose the winner.",
        "test": "The test rows had no say in the choice, so they can judge it.",
        "folds": "" if result.ties else "Each fold validates in turn, so one lucky split cannot decide.",
    }
    return f"{verdict(result)} {moral[way]}".strip() if result.beats_baseline else verdict(result)


def _verdict_of_training_rows(result: Sweep) -> str:
    chosen, fair, show = result.best("train"), result.best(), result.measure.show
    if not chosen:
        return ""
    said = (
        f"The training rows choose {result.name(chosen)}, {result.measure.label} {show(chosen.mean('train'))} "
        f"(baseline {show(chosen.mean('train_baseline'))}). This misleads: it rewards memorizing, noise and all."
    )
    if not fair:
        return said
    unseen = f"On rows it has not seen it scores {show(chosen.mean())}"
    if chosen.mean() == fair.mean():
        return f"{said} {unseen}, which this time no other beats."
    return f"{said} {unseen}, where {result.name(fair)} scores {show(fair.mean())}."


def _with_spread(trial: Trial, measure: Measure) -> str:
    mean = measure.show(trial.mean())
    return f"{mean} ± {measure.show(trial.std())}" if len(trial.scores) > 1 else mean


def comparison_verdict(result: Comparison) -> str:
    names: dict[str, list[str]] = {}
    for index in result.ranking:
        names.setdefault(result.standing(index), []).append(result.entrants[index].name)
    if "best" not in names:
        return "No model beats the baseline." if isfinite(result.baseline) else ""
    best = result.trials[result.ranking[0]]
    said = f"Best: {names['best'][0]}, {result.measure.label} {_with_spread(best, result.measure)}."
    if result.folds < 2:
        return f"{said} One split cannot tell a difference from noise: use folds."
    if close := names.get("within the noise"):
        return f"{said} Its lead over {listed(close, 4)} is within the noise of the folds."
    return f"{said} Its lead is more than the noise of the folds." if len(result.trials) > 1 else said
