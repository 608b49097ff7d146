"""A world with what a learner makes of it: one layer of numbers, the policy, and the routes taken."""

from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.acting import Acts, Roams, ValuesActions
from mlexplorer.core.mdp import Mdp, Transition
from mlexplorer.core.wording import counted
from mlexplorer.data.worlds import World
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.world_problem import WorldProblem
from mlexplorer.numerics import bellman

LAYERS = {
    "values": "Values and policy",
    "q": "Q of each action",
    "visits": "Visit counts",
    "exact": "Exact solution",
    "gap": "Gap to exact",
}


@dataclass(frozen=True)
class Scale:
    name: str
    low: float
    high: float
    is_count: bool = False

    def shares(self, numbers: Array) -> Array:
        """From -1 to 1, with 0 at 0. Counts go by their logarithms, or the start would outshine all else."""
        if self.is_count:
            return np.asarray(np.log1p(numbers) / np.log1p(self.high))
        return np.clip(np.nan_to_num(numbers), self.low, self.high) / max(-self.low, self.high)


@dataclass(frozen=True)
class GhostRoute:
    name: str
    color: int
    cells: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class WorldPicture:
    """Only the world itself is there while it cannot be solved."""

    world: World
    mdp: Mdp
    numbers: Array | None = None
    """One for each cell, or for each cell and action. NaN where there is none."""
    scale: Scale | None = None
    policy: Array | None = None
    best_route: tuple[int, ...] = ()
    position: int | None = None
    trail: tuple[Transition, ...] = ()
    """Each distinct move once."""
    progress: str = ""
    ghosts: tuple[GhostRoute, ...] = ()


def problem_of(snapshot: Snapshot) -> WorldProblem:
    assert isinstance(snapshot.problem, WorldProblem)
    return snapshot.problem


def layers_for(snapshot: Snapshot) -> list[str]:
    """The first is the one that suits the model best."""
    model = snapshot.model
    layers = [name for name in LAYERS if name != "visits" or isinstance(model, Roams)]
    return sorted(layers, key=lambda name: name != "q") if isinstance(model, ValuesActions) else layers


def world_picture(snapshot: Snapshot, layer: str) -> WorldPicture:
    problem, model = problem_of(snapshot), snapshot.model
    mdp = problem.mdp
    if not isinstance(model, Acts):
        return WorldPicture(problem.world, mdp)
    picture = WorldPicture(
        problem.world,
        mdp,
        *_layer(model, mdp, layer),
        policy=bellman.solution(mdp, model.discount).policy if layer == "exact" else model.policy(),
        best_route=model.best_route() if layer in ("exact", "gap") else (),
        ghosts=tuple(
            GhostRoute(ghost.name, ghost.color, likeliest_route(mdp, ghost.snapshot.model.policy()))
            for ghost in snapshot.ghosts
            if isinstance(ghost.snapshot.model, Acts)
        ),
    )
    if not isinstance(model, Roams) or layer == "exact":
        return picture
    trail = model.trail()
    progress = f"episode {model.trail_episode:,}: {counted(len(trail), 'move')}" if trail else ""
    return replace(picture, position=model.position, trail=tuple(dict.fromkeys(trail)), progress=progress)


def likeliest_route(mdp: Mdp, policy: Array) -> tuple[int, ...]:
    """From the start, until it ends, repeats itself, or comes to where the policy has no preference at all."""
    route, onward = [mdp.start], mdp.successors[:, :, mdp.chances.argmax()]
    while mdp.active[cell := route[-1]] and route.count(cell) == 1:
        if np.ptp(policy[cell]) == 0 and np.ptp(onward[cell]) > 0:
            break
        route.append(int(onward[cell, policy[cell].argmax()]))
    return tuple(route)


def _layer(model: Acts, mdp: Mdp, layer: str) -> tuple[Array, Scale]:
    """Colors go by the exact values, so that they hold still while it learns."""
    exact = model.exact_values()
    low, high = min(float(np.nanmin(exact)), 0.0), max(float(np.nanmax(exact)), 0.0)
    high = high if high > low else 1.0
    if layer == "visits" and isinstance(model, Roams):
        visits = np.where(mdp.active | mdp.ends, model.visits(), np.nan)
        return visits, Scale("visits", 0, 10 ** np.ceil(np.log10(max(np.nanmax(visits), 10))), is_count=True)
    if layer == "q":
        return _action_values(model, mdp), Scale("Q(s, a)", low, high)
    if layer == "gap":
        reach = max(-low, high) / 2
        return model.values() - exact, Scale("V − V*", -reach, reach)
    return (exact, Scale("V*(s)", low, high)) if layer == "exact" else (model.values(), Scale("V(s)", low, high))


def _action_values(model: Acts, mdp: Mdp) -> Array:
    if isinstance(model, ValuesActions):
        return model.action_values()
    q = bellman.action_values(mdp, np.where(mdp.active | mdp.ends, model.values(), 0), model.discount)
    return np.where(mdp.active[:, None], q, np.nan)
