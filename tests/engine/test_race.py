import numpy as np
import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.engine.changes import Move, SettingChange
from mlexplorer.engine.differences import differences
from mlexplorer.engine.race import MOST_PINS, Race, rivals_of
from tests.helpers import run_of


def slower(race):
    change = SettingChange(step=race.run.step, setting="learning_rate", value=0.001)
    race.open(race.run.experiment.with_change(change), race.run.dataset, fork=True)


def test_a_change_at_the_frontier_does_not_fork_and_one_after_a_rewind_does():
    race = Race(run_of("line", "linear"))
    race.advance(10)
    slower(race)
    assert not race.pins
    race.advance(10)
    race.seek(4)
    slower(race)
    snapshot = race.snapshot()
    assert (snapshot.frontier, [ghost.snapshot.step for ghost in snapshot.ghosts]) == (4, [20])


def test_six_optimizers_start_from_the_same_place_and_keep_step():
    race = Race(run_of("line", "linear"))
    race.open(race.run.experiment.with_change(Move(step=0, handle="parameters", values=(-3, 4))), race.run.dataset)
    own, rivals = rivals_of(race.snapshot())
    race.open(own, race.run.dataset, afresh=True)
    race.start_race(rivals)
    assert [runner.state.parameters.tolist() for runner in race.runners] == [[-3, 4]] * 6
    race.advance(7)
    race.seek(5)
    runners = race.snapshot().runners
    assert [runner.step for runner in runners] == [5] * 6
    assert len(np.unique([runner.model.parameters[0] for runner in runners])) == 6
    assert next(iter(differences(runners))) == "Optimizer"


def test_the_users_own_pins_never_give_way():
    race = Race(run_of("line", "linear"))
    for number in range(MOST_PINS):
        race.pin(name=f"mine {number}")
    with pytest.raises(InputError, match="Remove one"):
        race.pin()
    race.start_race(rivals_of(race.snapshot())[1])
    assert [pin.name for pin in race.pins] == [f"mine {number}" for number in range(MOST_PINS)]


def test_pins_hide_on_other_data_and_come_back_with_their_own():
    race, other = Race(run_of("line", "linear")), run_of("sine", "linear")
    first = race.run
    race.pin()
    race.open(other.experiment, other.dataset)
    assert not race.snapshot().ghosts
    race.open(first.experiment, first.dataset)
    assert len(race.snapshot().ghosts) == 1


def test_a_refused_experiment_leaves_the_run_as_it_was():
    race = Race(run_of("line", "linear"))
    race.advance(3)
    experiment = race.run.experiment
    with pytest.raises(InputError, match="no column named 'z'"):
        race.open(experiment.edit(features=experiment.features.edit(columns=("z",))), race.run.dataset)
    assert (race.run.experiment, race.run.step) == (experiment, 3)
