"""Where the monkey goes on purpose. On the way it fiddles with whatever it finds, and so it often gets lost."""

import re

from PySide6.QtWidgets import QComboBox, QMessageBox, QPushButton, QTextEdit

from mlexplorer.data.builtin import catalog
from mlexplorer.data.formulas import as_written
from mlexplorer.data.worlds import worlds
from mlexplorer.engine import own_code
from mlexplorer.engine.setups import learners
from mlexplorer.gui.code.editor import Editor
from mlexplorer.gui.grading.window import GradingWindow
from mlexplorer.gui.lessons.ends import Ending
from mlexplorer.gui.tools.code import OwnCode
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.workspace.lessons.shelf import assignment_names, bundled_names
from tests.gui.monkey import TYPED, Lost, name_of
from tests.learners.test_contract import TEXTS, accepts
from tests.learners.test_own import DATA
from tests.workspace.homework import TEXT

TABLES = "iris", "penguins", "auto-mpg", "loans", "diabetes", "moons", "sine", "clean.csv"
FORMULAS = "{0} * {1}", "{0} / {1}", "log({0})", "{0}^9", "exp({0})", "{0} - {0}", "if({0} > 3, {1}, gap)", "{0} +"
FILTERS = "{0} > 2", "{0} < {1}", "not missing({0})", "{0} != {0}", "{0} = 1", "round({0}) % 2 = 0", "{0}", ""
SLIPS = [
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r" \* ", " @ "),
    (r" / ", " * "),
    (r"axis=\d", "axis=None"),
    (r"return ", "return 0 * "),
    (r"return ", "return None, "),
    (r"return ", "print('here'); "),
    (r"self\.", ""),
    (r"\)\n", "\n"),
]


def a_model_and_its_views(monkey):
    name = monkey.random.choice(list(learners()))
    _open_with(monkey, _data_for(monkey, name), name)
    for _ in range(4):
        monkey.order(monkey.random.choice(["step", "play"]))
        monkey.do("view", monkey.view)
        monkey.fiddle(6)
        monkey.come_to_rest()


def a_formula_and_a_filter(monkey):
    monkey.open(monkey.random.choice(TABLES))
    monkey.order("prepare")
    for field, forms in [("Formula", FORMULAS), ("Filter", FILTERS)] * 2:
        names = monkey.session.experiment.features.extended(monkey.session.dataset).names
        monkey.fill(field, monkey.random.choice(forms).format(*map(as_written, monkey.random.sample(names, 2))))
        monkey.fiddle(monkey.random.randrange(2))
    monkey.press("Close")
    monkey.order("play")
    monkey.wander(10)


def a_comparison_and_a_report(monkey):
    monkey.open(monkey.random.choice(TABLES))
    monkey.fiddle(3)
    judgments = [name for name in monkey.window.commands if name.startswith("analyze-")]
    for name in "analyze-compare", monkey.random.choice(judgments):
        monkey.order(name)
        monkey.fiddle(4)
        monkey.come_to_rest()
        monkey.do("open the views", monkey.push, monkey.random.choice(monkey.panes()).title)
        monkey.press("Add to the report")
    monkey.order("report")
    monkey.press("Add the views on screen")
    monkey.fiddle(3)
    monkey.press("Save as HTML…", "Save as PDF…")
    monkey.give_file(None)


def a_learner_of_ones_own(monkey):
    """From a template, or a copy of a model. It is run as it is, and then with slips in it."""
    name = monkey.random.choice(monkey.random.choice([list(own_code.TEMPLATES), list(learners())]))
    menu = monkey.window.tool(OwnCode).menu
    if name in own_code.TEMPLATES:
        monkey.open(DATA[name])
        entry = next(each for each in menu.actions() if each.text() == own_code.TEMPLATES[name])
        monkey.do(f"write {name}", entry.trigger)
    else:
        _open_with(monkey, _data_for(monkey, name), name)
        monkey.do(f"copy {name}", monkey.session.code_wanted.emit)
    source = monkey.find(QTextEdit, lambda w: name_of(w) == "Your code").toPlainText()
    monkey.press("Save and run")
    monkey.give_file("mine.py")
    for _ in range(2):
        monkey.order("step")
        pattern, slip = monkey.random.choice([each for each in SLIPS if re.search(each[0], source)])
        place = monkey.random.choice(list(re.finditer(pattern, source)))
        monkey.trail.append(f"slip {slip!r} after {source[max(0, place.start() - 60) : place.start()]!r}")
        monkey.fill("Your code", source[: place.start()] + slip + source[place.end() :])
        monkey.press("Save and run")
    monkey.press("Close")
    for _ in range(3):
        monkey.order("step")
        monkey.do("view", monkey.view)
        monkey.fiddle(3)


def a_lesson(monkey):
    monkey.order("lessons")
    monkey.take_card(monkey.random.choice(bundled_names()))
    if isinstance(monkey.dialog(), QMessageBox):
        monkey.press("Go on", "Start again")
    for _ in range(4):
        monkey.fiddle(5)
        monkey.come_to_rest()
        monkey.order("lesson-next")


def an_assignment_taken_and_graded(monkey):
    own = "homework.toml"
    name = monkey.random.choice([own, monkey.random.choice(assignment_names())]) if monkey.is_restless else own
    (monkey.folder / own).write_text(TEXT)
    (monkey.folder / (handed_in := f"class of {name[:2]}")).mkdir(exist_ok=True)
    if name == own:
        monkey.open(own)
    else:
        monkey.order("lessons")
        monkey.take_card(name)
    monkey.fill("Your name", monkey.random.choice(["Ada", "<b>Bo", "=1+1", "Zoë"]))
    while not isinstance(monkey.dialog(), Ending):
        _answer(monkey)
        monkey.come_to_rest()
        monkey.order("lesson-next")
    monkey.press("Save my answers…")
    monkey.give_file(f"{handed_in}/{monkey.random.randrange(3)}.mlanswers")
    monkey.press("Leave the lesson")

    monkey.order("grade")
    monkey.give_file(handed_in)
    if name == own:
        monkey.press("Open it…")
        monkey.give_file(own)
    if not isinstance(sheet := monkey.dialog(), GradingWindow):
        raise Lost(monkey.story("no grade sheet"))
    if sheet.run_code.isVisible():
        monkey.press("Run their code…")
        monkey.press("Run it")
    monkey.press("Save as CSV…")
    monkey.give_file(None)
    for _ in range(4):
        monkey.do("a grade", monkey.cell)
        monkey.fiddle(1)


ERRANDS = [
    *[a_model_and_its_views] * 5,
    a_formula_and_a_filter,
    a_comparison_and_a_report,
    a_learner_of_ones_own,
    a_lesson,
    an_assignment_taken_and_graded,
]


def _answer(monkey):
    if not (card := monkey.window.tool(Lessons).guide.card):
        raise Lost(monkey.story("no lesson"))
    if card.choice:
        monkey.press(*map(name_of, card.choice.choices))
    if card.written:
        monkey.fill("Your answer", monkey.random.choice(TYPED))
    if card.number:
        monkey.fill("Your number", monkey.random.choice(TYPED))
    if "Open the code" in map(name_of, monkey.visible(QPushButton)):
        monkey.press("Open the code")
        if isinstance(editor := monkey.dialog(), Editor) and "class " not in editor.text.toPlainText():
            monkey.fill("Your code", own_code.template("regressor"))
        monkey.press("Save and run")
        monkey.give_file("homework.py")
        monkey.press("Close")
    monkey.order("step")
    monkey.fiddle(monkey.random.randrange(3))


def _kinds_of_data(paradigm):
    """Pictures and words have views of their own, so they come up more often than their share."""
    if paradigm == "reinforcement":
        return [list(worlds())]
    if paradigm == "language":
        return [sorted(TEXTS)]
    special = ["digits", "digits", "tiles", "reviews", "reviews", "fashion"]
    return [special, *[[name for name in catalog() if name not in {*TEXTS, *special, "mnist"}]] * 2]


def _data_for(monkey, model):
    kinds = _kinds_of_data(learners()[model].paradigm)
    while not accepts(model, name := monkey.random.choice(monkey.random.choice(kinds))):
        pass
    return name


def _open_with(monkey, data, model):
    monkey.open(data)
    monkey.do("open the models", monkey.find(QComboBox, lambda w: name_of(w) == "Model").showPopup)
    monkey.take_card(model)
