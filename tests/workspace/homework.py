"""An assignment with every kind of item, and students who take it without a window."""

from mlexplorer.engine import own_code
from mlexplorer.engine.race import Race
from mlexplorer.engine.run import Run
from mlexplorer.engine.setups import with_learner
from mlexplorer.workspace.homework import answers
from mlexplorer.workspace.homework.answers import Answers, Attempt, Replay
from mlexplorer.workspace.homework.items import for_student
from mlexplorer.workspace.lessons.handwritten import parse

TEXT = """
format = 3
title = "Homework"
recap = "SECRET recap"
is_assignment = true
own_seeds = true

[[steps]]
title = "Choose"
text = "Look."
set = { data = "wingspan", model = "linear", learning_rate = 0.01 }
controls = ["learning_rate"]
question = { ask = "Which way?", choices = ["Up", "Down", "Flat"], answer = "Up", explanation = "SECRET why" }
number = { ask = "How many?", answer = 4321.5, tolerance = 0.5, explanation = "SECRET sum", points = 2 }

[[steps]]
title = "Read"
text = "Play."
number = { ask = "The validation loss?", fact = "validation.loss", tolerance = 0.001, is_relative = true, points = 4 }

[[steps]]
title = "Hurry"
text = "Play."
[steps.challenge]
text = "Be quick."
goal = [["train.loss", "<", 6]]
within = 5
solution = [{ set = { learning_rate = 0.54321 }, play = 5 }]
points = 8

[[steps]]
title = "Explain"
text = "Think."
written = { ask = "Why?", explanation = "SECRET model answer", points = 16 }

[[steps]]
title = "Write"
text = "Code."
challenge = { text = "Fit it.", goal = [["train.loss", "<", 6]], starter = "# here", points = 32 }
"""
LESSON = parse(TEXT, "homework.toml")


def run_of(student, index, steps=None, source=None, lesson=LESSON, **settings):
    step = for_student(lesson, student).steps[index]
    learner = own_code.run_source("mine.py", source)() if source else step.experiment.learner.edit(**settings)
    run = Run(
        with_learner(step.experiment, learner) if source else step.experiment.edit(learner=learner), step.dataset()
    )
    run.finish() if steps is None else run.advance(steps)
    return Race(run).snapshot()


def good_attempts(student):
    read = run_of(student, 1)
    return {
        "1 choice": Attempt(text="Up"),
        "1 number": Attempt(text="4321"),
        "2 number": Attempt(text=f"{read.scores['validation']['loss']:.5g}", run=Replay.of(read)),
        "3 challenge": Attempt(run=Replay.of(run_of(student, 2, 5, learning_rate=0.5))),
    }


def hand_in(path, student, *rounds, lesson=LESSON):
    sheet = Answers.blank(lesson, student)
    for key, attempt in (pair for attempts in rounds for pair in attempts.items()):
        sheet = sheet.with_attempt(key, attempt)
    path.parent.mkdir(exist_ok=True)
    answers.save(path.with_suffix(".mlanswers"), sheet)
    return path.with_suffix(".mlanswers")
