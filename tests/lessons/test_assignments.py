"""The bundled assignments are fair under any student's name."""

import re
from dataclasses import replace

import pytest

from mlexplorer.engine.own_code import run_source
from mlexplorer.engine.race import Race
from mlexplorer.workspace.homework.answers import Attempt, Replay
from mlexplorer.workspace.homework.items import for_student, items_of
from mlexplorer.workspace.homework.judging import judge
from mlexplorer.workspace.lessons.checker import faults
from mlexplorer.workspace.lessons.conditions import is_met
from mlexplorer.workspace.lessons.facts import Facts
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.playing import acted, bring_to, opened, passing
from mlexplorer.workspace.lessons.shelf import assignment_names

STUDENTS = "Ada Okafor", "Bao Nguyen", "Chloé Martin", "Dmitri Volkov", "Esha Rao", "李明"
LEARNERS = "a3-write-a-learner"
FILLINGS = {
    "Write the gradient": [
        "misses = self.predict(state, x) - y; for_w = 2 * misses @ x / len(y); for_b = 2 * misses.mean()"
    ],
    "Write a classifier": [
        "means = np.array([x[y == c].mean(axis=0) for c in range(self.classes)])",
        "scores = -((x[:, None] - state['means']) ** 2).sum(axis=2)",
    ],
}

each_assignment = pytest.mark.parametrize("name", assignment_names())
each_student = pytest.mark.parametrize("student", STUDENTS)


def tasks(name, student, kind):
    lesson = for_student(bundled(name), student)
    return [(lesson.steps[item.index], item) for item in items_of(lesson) if item.kind == kind]


def finished(step):
    challenge = step.script.challenge
    run = acted(step, opened(step).run, challenge.solution if challenge else ())
    bring_to(run, "end")
    return run


def is_right(step, item, run, text=""):
    return judge(step, item, Attempt(text=text, run=Replay.of(Race(run).snapshot())), trust_code=True).is_right


def run_of_code(step, source):
    learner = run_source("mine.py", source)()
    return opened(replace(step, experiment=step.experiment.edit(learner=learner))).run


def filled_in(step):
    source = step.script.challenge.starter
    for filling in FILLINGS[step.script.title]:
        source = re.sub(r"# GAP.*?# END OF THE GAP", filling, source, count=1, flags=re.DOTALL)
    return source


def test_there_are_three():
    assert assignment_names() == ["a1-regression", "a2-classification", LEARNERS]


@each_assignment
def test_an_assignment_has_its_parts(name):
    lesson = bundled(name)
    items = items_of(lesson)
    assert lesson.summary
    assert lesson.is_assignment
    assert lesson.own_seeds
    assert len(lesson.steps) == 5
    assert sum(item.part.points for item in items) == 10
    assert sum(item.part.points for item in items if item.kind == "choice") <= 1
    assert all(item.part.fact for item in items if item.kind == "number")
    for index, step in enumerate(lesson.steps):
        assert 1 <= sum(item.index == index for item in items) <= 2, step.script.title
        assert 2 <= sum(map(bool, step.script.layout.views)) <= 3, step.script.title


@each_assignment
@pytest.mark.parametrize("student", [None, *STUDENTS])
def test_its_steps_are_sound_and_its_challenges_need_their_solutions(name, student):
    lesson = for_student(bundled(name), student) if student else bundled(name)
    found = [f"Step {n}: {fault}" for n, step in enumerate(lesson.steps, 1) for fault in faults(step)]
    assert not found, "\n".join(found)


@each_assignment
@each_student
def test_a_solution_earns_its_points_and_play_alone_does_not(name, student):
    for step, item in tasks(name, student, "challenge"):
        assert is_right(step, item, finished(step)), item.key
        played = opened(step).run
        bring_to(played, "end")
        assert not is_right(step, item, played), item.key


@each_assignment
def test_a_number_is_right_to_three_digits_and_most_classmates_have_another(name):
    for namesakes in zip(*(tasks(name, student, "number") for student in STUDENTS), strict=True):
        runs = [finished(step) for step, _ in namesakes]
        typed = [f"{Facts(run.snapshot()).get(namesakes[0][1].part.fact):.3g}" for run in runs]
        for (step, item), run, own in zip(namesakes, runs, typed, strict=True):
            assert is_right(step, item, run, own), item.key
        step, item = namesakes[0]
        assert sum(is_right(step, item, runs[0], copied) for copied in typed) <= len(STUDENTS) / 2, item.key


@each_student
def test_a_starter_runs_but_meets_its_goal_only_once_it_is_filled_in(student):
    to_write = tasks(LEARNERS, student, "learner")
    assert len(to_write) == len(FILLINGS)
    for step, item in to_write:
        starter = run_of_code(step, item.part.starter)
        assert not any(is_met(step, starter.snapshot()) for _ in passing(starter, "end")), item.key
        assert starter.outcome.status in ("converged", "stopped"), item.key
        solved = run_of_code(step, filled_in(step))
        bring_to(solved, "end")
        assert is_right(step, item, solved), item.key
