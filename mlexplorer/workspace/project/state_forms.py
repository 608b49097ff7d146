"""How each learner's state is written in a file, and what shape it must have to be read.

The quoted names belong to the format and never change. The classes are free to: these functions are the only link
between the two.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mlexplorer.core.capabilities.embedding import Components
from mlexplorer.core.mdp import ACTIONS, Mdp
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.learners.bayes.gaussian_classes import GaussianFit
from mlexplorer.learners.bayes.word_classes import WordFit
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.kernel.duals import SmoState
from mlexplorer.learners.own.stepped import Stepped
from mlexplorer.learners.reinforcement import value_iteration
from mlexplorer.learners.reinforcement.policy_gradient import PolicyGradient
from mlexplorer.learners.reinforcement.policy_iteration import Round
from mlexplorer.learners.reinforcement.policy_network import PolicyState
from mlexplorer.learners.reinforcement.q_table import Experience
from mlexplorer.learners.semi_supervised.propagation import PropagationState
from mlexplorer.learners.supervised import knn
from mlexplorer.learners.supervised.kernel_lms import BothForms, KernelLms
from mlexplorer.learners.supervised.kernel_ridge import Solution
from mlexplorer.learners.supervised.svm import SupportVectorMachine
from mlexplorer.learners.supervised.tree import Growth
from mlexplorer.learners.unsupervised.gmm import MixtureState
from mlexplorer.learners.unsupervised.kmeans.defaults import KMeansState
from mlexplorer.learners.unsupervised.spectral import SpectralState
from mlexplorer.learners.unsupervised.spectral_model import CLUSTERS
from mlexplorer.numerics.gaussians import Covariance
from mlexplorer.numerics.mixtures import Mixture
from mlexplorer.numerics.optimizers import OPTIMIZERS, Memory
from mlexplorer.workspace.project.records import ANY, WORD, Fields, Record


@dataclass(frozen=True)
class Form:
    write: Callable[[Any], Fields]
    read: Callable[[Record, Any, Any], Any]
    """Given the record, the learner with its automatic settings filled in, and its task."""


def _memory(saved: Record, count: int, size: int) -> Memory:
    items = saved.items("memory", count)
    return tuple(items.floats(index, size) for index in range(count))


def _write_descent(state: DescentState) -> Fields:
    position = {"step": state.step, "updates": state.updates, "epoch": state.epoch, "position": state.position}
    return {"parameters": state.parameters, "memory": state.memory, "seed": state.seed, **position}


def _read_descent(saved: Record, learner: DescentLearner, task: Samples) -> DescentState:
    size = learner.layout(task).size
    return DescentState(
        parameters=saved.floats("parameters", size),
        memory=_memory(saved, len(learner.blank_memory(0)), size),
        seed=saved.whole("seed"),
        step=saved.whole("step"),
        updates=saved.whole("updates"),
        epoch=saved.whole("epoch"),
        position=saved.whole("position"),
    )


def _write_smo(state: SmoState) -> Fields:
    return {"beta": state.beta, "slope": state.slope, "unsolved": state.unsolved, "turn": state.turn}


def _read_smo(saved: Record, learner: SupportVectorMachine, task: Samples) -> SmoState:
    duals = learner.duals(task)
    size = sum(len(dual.targets) for dual in duals)
    return SmoState(
        beta=saved.floats("beta", size),
        slope=saved.floats("slope", size),
        unsolved=saved.flags("unsolved", len(duals)),
        turn=saved.whole("turn", below=len(duals)),
    )


def _write_lms(state: BothForms) -> Fields:
    return {"theta": state.theta, "beta": state.beta, "errors": state.errors}


def _read_lms(saved: Record, learner: KernelLms, task: Samples) -> BothForms:
    theta = saved.floats("theta", learner.lifted(task).shape[1])
    return BothForms(theta=theta, beta=saved.floats("beta", task.rows), errors=saved.floats("errors", task.rows))


def _write_solution(state: Solution) -> Fields:
    return {"beta": state.beta, "singular": state.singular}


def _read_solution(saved: Record, learner: object, task: Samples) -> Solution:
    return Solution(beta=saved.floats("beta", task.rows), singular=saved.one_of("singular", False, True))


def _write_covariances(covariances: tuple[Covariance, ...]) -> list[Fields]:
    return [{"axes": c.axes, "variances": c.variances, "units": c.units, "ridge": c.ridge} for c in covariances]


def _read_covariances(saved: Record, width: int, *counts: int) -> tuple[Covariance, ...]:
    def read(one: Record) -> Covariance:
        axes = one.floats("axes", width, ANY)
        variances, units = one.floats("variances", axes.shape[1]), one.floats("units", width)
        return Covariance(axes=axes, variances=variances, units=units, ridge=one.number("ridge"))

    items = saved.items("covariances", *counts)
    return tuple(read(items.record(index)) for index in range(len(items)))


def _write_bayes(state: GaussianFit | WordFit) -> Fields:
    if isinstance(state, WordFit):
        return {"priors": state.priors, "counts": state.counts, "theta": state.theta}
    return {"priors": state.priors, "means": state.means, "covariances": _write_covariances(state.covariances)}


def _read_bayes(saved: Record, learner: object, task: Samples) -> GaussianFit | WordFit:
    classes = len(task.classes)
    priors, shape = saved.floats("priors", classes), (classes, task.width)
    if saved.has("theta"):
        return WordFit(priors=priors, counts=saved.floats("counts", *shape), theta=saved.floats("theta", *shape))
    covariances = _read_covariances(saved, task.width, 1, classes)
    return GaussianFit(priors=priors, means=saved.floats("means", *shape), covariances=covariances)


def _write_centers(state: KMeansState) -> Fields:
    progress = {"inertia": state.inertia, "coming": state.coming, "changed": state.changed, "shift": state.shift}
    return {"trail": state.trail, "seed": state.seed, "members": state.members, **progress}


def _read_centers(saved: Record, learner: Any, task: Samples) -> KMeansState:
    has_members = saved.has("members") or saved.one_of("coming", "assign") != "assign"
    return KMeansState(
        trail=saved.floats("trail", learner.k, range(1, ANY.stop), task.width),
        seed=saved.whole("seed"),
        members=saved.indices("members", task.rows, below=learner.k) if has_members else None,
        inertia=saved.number("inertia"),
        coming=saved.one_of("coming", "assign", "move", "done"),
        changed=saved.whole("changed"),
        shift=saved.number("shift"),
    )


def _write_mixture(state: MixtureState) -> Fields:
    mixture = state.mixture
    return {
        "mixture": {
            "weights": mixture.weights,
            "means": mixture.means,
            "covariances": _write_covariances(mixture.covariances),
            "floored": mixture.floored,
        },
        "trail": state.trail,
        "seed": state.seed,
        "fresh": state.fresh,
        "likelihood": state.likelihood,
        "held": state.held,
        "coming": state.coming,
        "gain": state.gain,
    }


def _read_mixture(saved: Record, learner: Any, task: Samples) -> MixtureState:
    k, mixture = learner.k, saved.record("mixture")
    has_shares = saved.has("held") or saved.one_of("coming", "E") != "E"
    return MixtureState(
        mixture=Mixture(
            weights=mixture.floats("weights", k),
            means=mixture.floats("means", k, task.width),
            covariances=_read_covariances(mixture, task.width, k),
            floored=mixture.flags("floored", k),
        ),
        trail=saved.floats("trail", k, range(1, ANY.stop), task.width),
        seed=saved.whole("seed"),
        fresh=saved.floats("fresh", k, task.rows),
        likelihood=saved.number("likelihood"),
        held=saved.floats("held", k, task.rows) if has_shares else None,
        coming=saved.one_of("coming", "E", "M"),
        gain=saved.number("gain"),
    )


def _write_components(state: Components) -> Fields:
    spread = {"variances": state.variances, "total_variance": state.total_variance}
    return {"mean": state.mean, "directions": state.directions, **spread}


def _read_components(saved: Record, learner: Any, task: Samples) -> Components:
    directions = saved.floats("directions", range(min(learner.k, task.rows, task.width), task.width + 1), task.width)
    return Components(
        mean=saved.floats("mean", task.width),
        directions=directions,
        variances=saved.floats("variances", len(directions)),
        total_variance=saved.number("total_variance"),
    )


def _write_propagation(state: PropagationState) -> Fields:
    return {"amounts": state.amounts, "shares": state.shares, "labeled": state.labeled, "change": state.change}


def _read_propagation(saved: Record, learner: object, task: Samples) -> PropagationState:
    return PropagationState(
        amounts=saved.floats("amounts", task.rows, len(task.classes)),
        shares=saved.floats("shares", task.rows, len(task.classes)),
        labeled=saved.indices("labeled", ANY, below=task.rows),
        change=saved.number("change"),
    )


def _write_round(state: Round) -> Fields:
    counts = {"evaluations": state.evaluations, "improvements": state.improvements}
    return {"values": state.values, "policy": state.policy, **counts}


def _read_round(saved: Record, learner: object, task: Mdp) -> Round:
    return Round(
        values=saved.floats("values", task.cells),
        policy=saved.floats("policy", task.cells, len(ACTIONS)),
        evaluations=saved.whole("evaluations"),
        improvements=saved.whole("improvements"),
    )


def _write_experience(state: Experience) -> Fields:
    tables = {"q": state.q, "tries": state.tries, "visits": state.visits, "trail": state.trail}
    episode = {"cell": state.cell, "chosen": state.chosen, "episode": state.episode, "payoff": state.payoff}
    return {**tables, **episode, "seed": state.seed, "moves": state.moves, "returns": state.returns}


def _read_experience(saved: Record, learner: object, task: Mdp) -> Experience:
    chosen, returns = saved.items("chosen", 2) if saved.has("chosen") else None, saved.items("returns")
    return Experience(
        q=saved.floats("q", task.cells, len(ACTIONS)),
        tries=saved.indices("tries", task.cells, len(ACTIONS)),
        visits=saved.indices("visits", task.cells),
        trail=saved.indices("trail", ANY, 4, below=(task.cells, len(ACTIONS), len(ACTIONS), 2)),
        seed=saved.whole("seed"),
        cell=saved.whole("cell", below=task.cells) if saved.has("cell") else None,
        chosen=(chosen.whole(0, below=len(ACTIONS)), chosen.one_of(1, False, True)) if chosen else None,
        moves=saved.whole("moves"),
        episode=saved.whole("episode"),
        payoff=saved.number("payoff"),
        returns=tuple(returns.number(index) for index in range(len(returns))),
    )


def _write_policy(state: PolicyState) -> Fields:
    network = {"parameters": state.parameters, "memory": state.memory, "baseline": state.baseline}
    played = {"visits": state.visits, "trail": state.trail, "earned": state.earned, "last_batch": state.last_batch}
    return {**network, **played, "seed": state.seed, "step": state.step, "episodes": state.episodes}


def _read_policy(saved: Record, learner: PolicyGradient, task: Mdp) -> PolicyState:
    size = learner.layout(task).size
    return PolicyState(
        parameters=saved.floats("parameters", size),
        memory=_memory(saved, len(OPTIMIZERS[given(learner.optimizer)].memory_names), size),
        baseline=saved.floats("baseline", task.cells),
        visits=saved.indices("visits", task.cells),
        trail=saved.indices("trail", ANY, 3, below=(task.cells, len(ACTIONS), len(ACTIONS))),
        seed=saved.whole("seed"),
        step=saved.whole("step"),
        episodes=saved.whole("episodes"),
        earned=saved.number("earned") if saved.has("earned") else None,
        last_batch=saved.whole("last_batch"),
    )


def _write_neighbors(state: knn.Sweep) -> Fields:
    return {"k": state.k}


def _write_growth(state: Growth) -> Fields:
    return {"splits": state.splits}


def _write_stage(state: SpectralState) -> Fields:
    return {"seed": state.seed, "stage": state.stage}


def _read_stage(saved: Record, learner: object, task: Samples) -> SpectralState:
    return SpectralState(seed=saved.whole("seed"), stage=saved.whole("stage", below=CLUSTERS + 1))


def _write_values(state: value_iteration.Sweep) -> Fields:
    return {"values": state.values}


def _read_values(saved: Record, learner: object, task: Mdp) -> value_iteration.Sweep:
    return value_iteration.Sweep(saved.floats("values", task.cells))


def _write_stepped(state: Stepped) -> Fields:
    values, kept = (
        {name: WORD + value if isinstance(value, str) else value for name, value in each.items()}
        for each in (state.values, state.kept)
    )
    return {"values": values, "kept": kept, "seed": state.seed, "step": state.step}


def _read_stepped(saved: Record, learner: Any, task: Any) -> Stepped:
    return Stepped(
        saved.record("values").simple(), saved.whole("seed"), saved.whole("step"), saved.record("kept").simple()
    )


def _read_perceptron(saved: Record, learner: object, task: Samples) -> Stepped:
    values = saved.record("values")
    line = {"w": values.floats("w", task.width), "b": values.number("b")}
    return Stepped(
        line | ({"row": values.whole("row")} if values.has("row") else {}), saved.whole("seed"), saved.whole("step")
    )


STEPPED = Form(_write_stepped, _read_stepped)
FORMS: dict[str, Form] = {
    **dict.fromkeys(("linear", "logistic", "glm", "mlp", "autoencoder"), Form(_write_descent, _read_descent)),
    **dict.fromkeys(("gda", "naive-bayes"), Form(_write_bayes, _read_bayes)),
    **dict.fromkeys(("q-learning", "sarsa"), Form(_write_experience, _read_experience)),
    "perceptron": Form(_write_stepped, _read_perceptron),
    "knn": Form(_write_neighbors, lambda saved, *_: knn.Sweep(saved.whole("k"))),
    "tree": Form(_write_growth, lambda saved, *_: Growth(saved.whole("splits"))),
    "svm": Form(_write_smo, _read_smo),
    "kernel-lms": Form(_write_lms, _read_lms),
    "kernel-ridge": Form(_write_solution, _read_solution),
    "kmeans": Form(_write_centers, _read_centers),
    "gmm": Form(_write_mixture, _read_mixture),
    "spectral": Form(_write_stage, _read_stage),
    "pca": Form(_write_components, _read_components),
    "label-propagation": Form(_write_propagation, _read_propagation),
    "value-iteration": Form(_write_values, _read_values),
    "policy-iteration": Form(_write_round, _read_round),
    "policy-gradient": Form(_write_policy, _read_policy),
}
"""By the model's name."""
