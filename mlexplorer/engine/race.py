"""The open run, with the runs pinned beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import DataFile, Given
from mlexplorer.data.worlds import World
from mlexplorer.engine.differences import own_name, run_name
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.problem import Problem
from mlexplorer.engine.run import Run
from mlexplorer.engine.snapshot import Ghost, Snapshot

MOST_PINS = 5
MOST_KEPT = 20
"""With those that are set aside."""


@dataclass(eq=False)
class Pin:
    key: int
    run: Run
    color: int
    name: str | None = None
    """None only until a race takes it in. After that, only the user renames it."""
    racing: bool = False
    """It plays in step with the open run. Otherwise it stays where it was pinned."""
    automatic: bool = False
    """A fork or a race made it, so it may give way to another."""


class Race:
    def __init__(self, run: Run, pins: Sequence[Pin] = ()) -> None:
        self.run = run
        self.pins = list(pins)
        self._keys = count(max((pin.key + 1 for pin in pins), default=0))
        for pin in self.pins:
            pin.name = pin.name or self._name_for(pin.run)

    @property
    def shown_pins(self) -> list[Pin]:
        """Pins on other data are kept out of sight, and come back with their data."""
        return [pin for pin in self.pins if _comparable(pin.run, self.run)]

    @property
    def set_aside(self) -> list[Pin]:
        """The user's own pins on this data that predict another column. They come back with it."""
        own = [pin for pin in self.pins if not pin.automatic and pin.run.dataset is self.run.dataset]
        return [pin for pin in own if _target_of(pin.run) != _target_of(self.run)]

    @property
    def runners(self) -> list[Run]:
        return [self.run, *(pin.run for pin in self.shown_pins if pin.racing)]

    @property
    def clock(self) -> int:
        return max(runner.step for runner in self.runners)

    @property
    def has_ended(self) -> bool:
        return all(runner.outcome for runner in self.runners)

    def catch_up(self, most: int) -> bool:
        """Train those that have not yet got as far as the clock, by at most `most` steps. Says whether that is all."""
        for runner in self._stragglers():
            runner.advance(min(most, self.clock - runner.step))
        return not self._stragglers()

    def _stragglers(self) -> list[Run]:
        return [runner for runner in self.runners if runner.step < self.clock and not runner.has_an_end]

    def advance(self, steps: int) -> None:
        going = [runner for runner in self.runners if not runner.outcome]
        goal = min((runner.step for runner in going), default=0) + steps
        for runner in going:
            runner.advance(max(0, goal - runner.step))

    def seek(self, step: int) -> None:
        for runner in self.runners:
            runner.seek(step)

    def open(
        self,
        experiment: Experiment,
        dataset: Dataset,
        afresh: bool = False,
        fork: bool = False,
        prepared: Problem | None = None,
    ) -> None:
        """Make `experiment` the open one. If it is refused, nothing has changed.

        With `fork`, a change behind the frontier keeps the future that it cuts off as a pin.
        """
        old = self.run
        if afresh or dataset is not old.dataset or not experiment.same_setup(old.experiment):
            self.run = Run(experiment, dataset, prepared=prepared)
            if experiment.learner.name != old.experiment.learner.name:
                self.end_race()
        else:
            differs = old.first_difference(experiment)
            forks = fork and differs is not None and old.step < old.frontier and differs < old.frontier
            self.run = old.branch()
            try:
                self.run.revise(experiment)
            except Exception:
                self.run = old
                raise
            if forks and self._make_room():
                old.seek(old.frontier)
                self._add(old, automatic=True)
        for runner in self.runners[1:]:
            runner.seek(self.run.step)

    def pin(self, run: Run | None = None, name: str | None = None, racing: bool = False) -> None:
        if not self._make_room():
            also = f", and {MOST_KEPT} with those that are set aside" if self.set_aside else ""
            raise InputError(f"There is room for {MOST_PINS} pinned runs{also}. Remove one first.")
        self._add(run or self.run.branch(), name=name, racing=racing)

    def unpin(self, key: int) -> None:
        self.pins = [pin for pin in self.pins if pin.key != key]

    def clear(self) -> None:
        """Those in sight; or, if there are none, those that are set aside."""
        cleared = self.shown_pins or self.set_aside
        self.pins = [pin for pin in self.pins if pin not in cleared]

    def rename(self, key: int, name: str) -> None:
        for pin in self.pins:
            if pin.key == key:
                pin.name, pin.automatic = name.strip() or self._name_for(pin.run), False

    def set_racing(self, racing: bool) -> None:
        """A race starts everyone from step 0."""
        for pin in self.shown_pins:
            pin.racing = racing
        if racing:
            self.seek(0)

    def start_race(self, rivals: list[Experiment]) -> None:
        """Rivals take the places of automatic pins, never of ones that the user made."""
        room = MOST_PINS - sum(not pin.automatic for pin in self.shown_pins)
        runs = [Run(rival, self.run.dataset) for rival in rivals[:room]]
        self.pins = [pin for pin in self.pins if not (pin.automatic and pin in self.shown_pins)]
        self._forget_old_hidden_pins()
        for run in runs:
            self._add(run, racing=True, automatic=True)
        self.seek(0)

    def end_race(self) -> None:
        self.pins = [pin for pin in self.pins if not (pin.automatic and pin.racing)]

    def snapshot(self, in_passing: bool = False) -> Snapshot:
        main, pins = self.run.snapshot(in_passing), self.shown_pins
        if aside := self.set_aside:
            main = replace(main, set_aside=tuple((pin.key, _target_of(pin.run) or "nothing") for pin in aside))
        if not pins:
            return main
        ghosts = tuple(
            Ghost(p.key, p.name or "", p.color, p.racing, p.run.snapshot(in_passing and p.racing), p.automatic)
            for p in pins
        )
        return replace(main, ghosts=ghosts)

    def _forget_old_hidden_pins(self) -> None:
        kept = [*self.shown_pins, *self.set_aside]
        for hidden in [pin for pin in self.pins if pin not in kept][:-MOST_PINS]:
            self.unpin(hidden.key)

    def _make_room(self) -> bool:
        self._forget_old_hidden_pins()
        shown = self.shown_pins
        if len(shown) >= MOST_PINS and (oldest := next((pin for pin in shown if pin.automatic), None)):
            self.unpin(oldest.key)
        return len(self.shown_pins) < MOST_PINS and len(self.shown_pins) + len(self.set_aside) < MOST_KEPT

    def _add(self, run: Run, name: str | None = None, racing: bool = False, automatic: bool = False) -> None:
        color = min(set(range(MOST_PINS + 1)) - {pin.color for pin in self.shown_pins})
        self.pins.append(Pin(next(self._keys), run, color, name or self._name_for(run), racing, automatic))

    def _name_for(self, run: Run) -> str:
        """By what sets it apart from the open run, if anything does; and otherwise by what it is."""
        snapshot, others = run.snapshot(), [pin for pin in self.shown_pins if pin.run is not run]
        name = (_comparable(run, self.run) and run_name(snapshot, self.run.snapshot())) or own_name(snapshot)
        taken = {pin.name: pin.run for pin in others}
        if name in taken:
            name += f", {run_name(snapshot, taken[name].snapshot()) or f'{snapshot.learner.step_name} {run.step:,}'}"
        return next(each for each in chain([name], (f"{name} ({n})" for n in count(2))) if each not in taken)


def rivals_of(snapshot: Snapshot) -> tuple[Experiment, list[Experiment]]:
    """The open experiment from its start, and the same with each other value of its learner's race setting.

    Each gets its own automatic rate. If a hand has moved the model, they all start from there.
    """
    assert snapshot.learner.race
    key, values = snapshot.learner.race
    own, resets = getattr(snapshot.learner, key), snapshot.learner.controls()[key].resets
    move = snapshot.experiment.last_move(snapshot.step)

    def entrant(value: str) -> Experiment:
        start = snapshot.experiment.restarted(snapshot.step, without=() if value == own else resets)
        start = start.edit(learner=start.learner.edit(**{key: value}))
        return start.with_change(move.edit(step=0)) if move else start

    return entrant(own), [entrant(value) for value in values if value != own]


def _comparable(pinned: Run, run: Run) -> bool:
    first, second = pinned.experiment, run.experiment
    if isinstance(first.data, World) and isinstance(second.data, World):
        return first.data.without_demonstrations() == second.data.without_demonstrations()
    if first.data != second.data or (isinstance(first.data, DataFile | Given) and pinned.dataset is not run.dataset):
        return False
    return _target_of(pinned) == _target_of(run)


def _target_of(run: Run) -> str | None:
    features = run.experiment.features
    target = features.target or run.dataset.target
    return f"log({target})" if features.target_scale == "log" else target
