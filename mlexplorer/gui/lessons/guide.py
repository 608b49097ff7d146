"""Takes the window through a lesson. The user's own work is set aside meanwhile, whole, and comes back afterwards."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from mlexplorer.core.settings import given
from mlexplorer.data.sources import DataFile, Given
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.race import Race
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.lessons.boxes import NumberBox
from mlexplorer.gui.lessons.card import Card
from mlexplorer.gui.lessons.prose import typeset_ahead
from mlexplorer.gui.lessons.walk import Walk
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.shell.window import MainWindow
from mlexplorer.gui.tools.answers import Answers as HiddenAnswers
from mlexplorer.gui.tools.pins import Pins
from mlexplorer.gui.tools.projects import Aside, Projects
from mlexplorer.gui.widgets.basic import discard
from mlexplorer.scenes.data.query import first_query
from mlexplorer.workspace.arrangement import Arrangement
from mlexplorer.workspace.history import History
from mlexplorer.workspace.homework.answers import Answers, Attempt, Replay
from mlexplorer.workspace.homework.items import Item
from mlexplorer.workspace.homework.judging import Verdict, judge
from mlexplorer.workspace.lessons import patches
from mlexplorer.workspace.lessons.conditions import has_tried, is_met, off_limits_in_words
from mlexplorer.workspace.lessons.lesson import Lesson, Step
from mlexplorer.workspace.lessons.playing import opened, with_allowed_code
from mlexplorer.workspace.project import Project

_GOALS = "challenge", "learner"


@dataclass(frozen=True)
class _Own:
    project: Project
    history: History
    speed: float


class Guide(QObject):
    moved = Signal()
    """To another step, or into or out of a lesson."""
    finished = Signal(object)
    """Finish was pressed on this Walk, which stays on screen."""
    wants_code = Signal(str)

    def __init__(self, window: MainWindow, sidebar_holder: QWidget) -> None:
        super().__init__(window)
        self.window, self.session = window, window.session
        self.walk: Walk | None = None
        self.card: Card | None = None
        self._own: _Own | None = None
        self._bound_for: tuple[Walk, int] | None = None
        """The newest step asked for, which may still be training."""
        self._job: Job | None = None
        self._speed_due: float | None = None
        self._has_nudged = False
        self._opened_at = 0
        self._judged: Snapshot | None = None
        self._watched: Experiment | None = None
        self._model = ""
        """The one that the step's views were last arranged for."""
        self._sidebar_holder = sidebar_holder
        self.session.may_train = self._may_train
        self.session.framed.connect(self._follow)
        self.session.changed.connect(self._watch_the_data)
        self.session.stopped.connect(self._note_work)
        window.theme_changed.connect(self._lay_out)

    def start(self, lesson: Lesson, name: str | None = None, index: int = 0, is_bare: bool = False) -> Walk:
        """With nothing kept of it."""
        return self.follow(Walk(lesson, Answers.blank(lesson), name, is_bare, index))

    def follow(self, walk: Walk) -> Walk:
        self._go(walk, walk.index)
        return walk

    def turn(self, way: int, may_finish: bool = True) -> None:
        """It counts from the step last asked for, so quick presses add up, and a step that fails can be passed."""
        if not (walk := self.walk):
            return
        newest = self._bound_for[1] if self._bound_for and self._bound_for[0] is walk else walk.index
        index = newest + way
        if 0 <= index < len(walk.lesson.steps):
            self._go(walk, index)
        elif index > 0 and may_finish:
            self._note_work()
            self.finished.emit(walk)

    def restart(self) -> None:
        if walk := self.walk:
            self._go(walk, walk.index)
            if not walk.lesson.is_assignment:
                walk.answers.pop(walk.index, None)
                walk.explained.discard(walk.index)
                walk.met.discard(walk.index)

    def take_up_code(self) -> None:
        """The user has let a learner of the lesson's run."""
        if walk := self.walk:
            walk.lesson = with_allowed_code(walk.lesson)
            self._go(walk, walk.index)

    def leave(self) -> None:
        self._note_work()
        if self._job:
            self._job.cancel()
        own, self._own, self.walk, self._bound_for = self._own, None, None, None
        if own:
            self.window.tool(Projects).aside = None
            self.session.adopt(own.project.race, own.history)
            self.window.board.restore(own.project.layout)
            self._speed_due = own.speed
            self._lay_out()
            self.moved.emit()

    def take_over(self, label: str = "lesson", with_views: bool = True) -> None:
        """Leave, but keep what is on screen as a change to the user's own work, which Undo takes back."""
        session, layout = self.session, self.window.board.current_layout()
        experiment, dataset, step = session.experiment, session.dataset, session.step if with_views else None
        self.leave()
        session.apply(experiment, label, dataset, step=step)
        self.window.board.restore(layout if with_views else Arrangement())
        self._speed_due = None

    def _go(self, walk: Walk, index: int) -> None:
        self._note_work()
        step, place = walk.lesson.steps[index], (walk, index)
        self._bound_for = place

        def typeset(race: Race) -> Race:
            typeset_ahead(step.script.texts_and_choices)
            return race

        def trained(new: Race) -> None:
            self.session.pause()
            self.session.ask(typeset, partial(self._arrive, place, new))

        self._job = self.session.read("Preparing the lesson's step", partial(opened, step), trained)

    def _arrive(self, place: tuple[Walk, int], new: Race, old: Race) -> None:
        if place is not self._bound_for:
            return
        self._flush()
        window, (walk, index) = self.window, place
        projects = window.tool(Projects)
        speed = window.transport.steps_per_second
        self._own = self._own or _Own(projects.on_screen(old), self.session.history, speed)
        projects.aside = Aside(self._own.project, walk.lesson.title, self.leave)
        self.walk = walk
        walk.go_to(index)
        self._has_nudged, self._model, self._opened_at = False, "", new.run.step
        self._speed_due = walk.step.script.speed or (None if new.run.stage.obstacle else new.run.stage.pace)
        self.session.adopt(new)
        self._lay_out()
        self.moved.emit()

    def _lay_out(self) -> None:
        window = self.window
        walk = self.walk if self.walk and not self.walk.is_bare else None
        if self.card:
            self._flush()
            window.columns.removeWidget(self.card)
            discard(self.card)
        self.card, self._judged, self._watched = None, None, None
        self._sidebar_holder.setVisible(walk is None)
        pins = window.tool(Pins)
        buttons = {
            patches.SEED: window.transport.new_seed,
            patches.PIN: pins.pin_button,
            patches.RACE: pins.race_button,
        }
        for name, widget in buttons.items():
            widget.setEnabled(walk is None or name in walk.step.script.controls)
        if walk:
            card = self.card = Card(self.session, walk)
            card.turned.connect(self.turn)
            card.restarted.connect(self.restart)
            card.left.connect(self.leave)
            card.controls.wants_action.connect(window.sidebar.wants_action)
            self._listen(walk, card)
            if card.question:
                card.question.answered.connect(self._withhold_answers)
                card.question.answered.connect(self._watch_the_experiment)
                card.question.explained.connect(partial(walk.explained.add, walk.index))
            window.columns.insertWidget(0, card)
        self._withhold_answers()

    def _listen(self, walk: Walk, card: Card) -> None:
        if box := card.question or card.choice:
            box.answered.connect(partial(self._choose, walk, walk.item("choice")))
        if card.number:
            card.number.answered.connect(partial(self._give_number, walk, walk.item("number"), walk.step, card.number))
        if card.written:
            item = walk.item("written")
            card.written.answered.connect(lambda text: walk.record(item, Attempt(text=text)))
        if card.challenge:
            card.challenge.wants_code.connect(partial(self._ask_for_code, walk))

    def _choose(self, walk: Walk, item: Item, choice: str) -> None:
        walk.answers[item.index] = choice
        is_right = None if walk.lesson.is_assignment else judge(walk.step, item, Attempt(text=choice)).is_right
        walk.record(item, Attempt(text=choice, seemed_right=is_right))

    def _give_number(self, walk: Walk, item: Item, step: Step, box: NumberBox, text: str) -> None:
        attempt = Attempt(text=text, run=Replay.of(self.session.snapshot))
        if walk.lesson.is_assignment:
            walk.record(item, attempt)
            return

        def tell(verdict: Verdict) -> None:
            walk.record(item, attempt.edit(seemed_right=verdict.is_right))
            if self.card and self.card.number is box:
                box.show_verdict(verdict.is_right, verdict.remark)

        self.session.jobs.start("Checking your answer", partial(judge, step, item, attempt), tell)

    def _ask_for_code(self, walk: Walk) -> None:
        last = walk.last("learner")
        self.wants_code.emit(
            (last and last.run and last.run.source) or given(given(walk.step.script.challenge).starter)
        )

    def _flush(self) -> None:
        for box in (self.card.number, self.card.written) if self.card else ():
            if box:
                box.flush()

    def _note_work(self) -> None:
        """Before the step's run goes: what was typed, and how far an unmet challenge has got."""
        self._flush()
        walk, snapshot = self.walk, self._judged
        if walk and snapshot and self.card and self.card.challenge:
            last = walk.last(*_GOALS)
            has_tried = snapshot.experiment != walk.step.experiment or snapshot.step != self._opened_at
            is_own = walk.item(*_GOALS).kind == "challenge" or snapshot.learner.source is not None
            if has_tried and is_own and not (last and last.seemed_right):
                walk.record(walk.item(*_GOALS), Attempt(run=Replay.of(snapshot), seemed_right=False))

    def _withhold_answers(self) -> None:
        """Until a question has been predicted, or a challenge met."""
        walk, card = self.walk, self.card
        is_open = (
            walk
            and card
            and ((card.question and walk.index not in walk.answers) or (card.challenge and walk.index not in walk.met))
        )
        is_homework = walk and card and walk.lesson.is_assignment and (card.choice or card.number)
        self.window.tool(HiddenAnswers).withhold(bool(is_open or is_homework))

    def _watch_the_experiment(self) -> None:
        walk, box = self.walk, self.card and self.card.question
        is_waiting = box and box.answer is not None and not box.is_explained
        if walk and box and is_waiting and has_tried(walk.step, self.session.snapshot, self._opened_at):
            box.explain()

    def _arrange(self, layout: Arrangement) -> None:
        """With new views, so that no tool, zoom or query is left over from another step."""
        self.window.board.set_views([None])
        if isinstance(problem := self.session.snapshot.problem, TableProblem):
            self.session.focus.set(query=first_query(problem))
        self.window.board.restore(layout)

    def _may_train(self) -> bool:
        """It asks once, so that a lecturer who has asked the room can go straight on."""
        card, walk = self.card, self.walk
        if not (card and walk and card.question) or walk.index in walk.answers or self._has_nudged:
            return True
        self._has_nudged = True
        card.reveal(card.question)
        self.window.flash("Predict first: choose an answer. Or press again to go on without one.")
        return False

    def _watch_the_data(self) -> None:
        """Data that the user opens is work of their own, and must be looked after as such."""
        if not self.walk:
            return
        step, source = self.walk.step, self.session.experiment.data
        if isinstance(source, DataFile | Given):
            is_foreign = self.session.dataset is not step.carried
        else:
            may_choose = self.walk.is_bare or patches.DATA in step.script.controls
            is_foreign = source.name != getattr(step.experiment.data, "name", None) and not may_choose
        if is_foreign:
            self.take_over("choice of data", with_views=False)

    def _follow(self) -> None:
        if not self.session.is_current:
            return
        if self._speed_due:  # only now, after the toolbar has taken up the new model's own pace
            self.window.transport.set_speed(self._speed_due)
            self._speed_due = None
        walk, card, snapshot = self.walk, self.card, self.session.snapshot
        if walk and snapshot.learner.name != self._model and (card or not self._model):
            self._model = snapshot.learner.name  # another model would fill the board with its own companions
            self._arrange(walk.step.script.layout)
        self._judge()
        self._watch_the_controls()
        self._watch_the_experiment()

    def _watch_the_controls(self) -> None:
        walk, card, snapshot = self.walk, self.card, self.session.snapshot
        if walk and card and snapshot.experiment is not self._watched:
            self._watched = snapshot.experiment
            for box in filter(None, (card.number, None if walk.index in walk.met else card.challenge)):
                box.show_off_limits(off_limits_in_words(walk.step, snapshot))

    def _judge(self) -> None:
        walk, card, snapshot = self.walk, self.card, self.session.snapshot
        if not walk or not card or not card.challenge or walk.index in walk.met or snapshot is self._judged:
            return
        self._judged = snapshot
        if is_met(walk.step, snapshot):
            walk.met.add(walk.index)
            walk.record(walk.item(*_GOALS), Attempt(run=Replay.of(snapshot), seemed_right=True))
            card.challenge.tick()
            self._withhold_answers()
            card.reveal(card.challenge)
