"""Uses the window at random: whatever buttons, menus, sliders, fields and pictures happen to be on screen."""

import gc
import random
import re
import sys
import time
import traceback
from collections import Counter, deque
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QTextEdit,
    QWidget,
)

from mlexplorer.data.builtin import catalog
from mlexplorer.data.sources import source_named
from mlexplorer.data.worlds import worlds
from mlexplorer.engine import own_code
from mlexplorer.gui.code.editor import Editor as CodeEditor
from mlexplorer.gui.grading.window import GradingWindow
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.shell.pane import views_for
from mlexplorer.gui.shell.picker import Card

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
NOT_A_NUMBER = re.compile(r"(?<![A-Za-z_])(nan|inf)(?![A-Za-z_])", re.IGNORECASE)
TYPED = "0", "1", "2", "3", "7", "40", "0.5", "0,02", "-1", "1e-9", "1e9", "3,3", "", "auto", "all", "<b>x", "good film"
KEYS = [getattr(Qt.Key, f"Key_{name}") for name in ("Space", "Left", "Right", "Up", "Down", "Home", "End", "Tab")]
FILES = {
    "clean.csv": "a,b,kind\n" + "".join(f"{i % 7},{i * 37 % 11 / 2},{'xy'[i % 7 > 3]}\n" for i in range(60)),
    "gaps.csv": "<i>x</i>;when;c&d;y\n"
    + "".join(f"{i},5;2020-01-{i + 1:02};{'pq?'[i % 3]};{i * i % 13}\n" for i in range(28)),
    "tiny.csv": "x,y\n1,2\n2,5\n3,4\n",
    "one class.csv": "x,y\n1,a\n2,a\n3,a\n4,a\n",
    "empty.csv": "",
    "rhyme.txt": "one fish, <b>two</b> fish,\nrød fish, blue fish. " * 40,
}
PATIENCE = 3
"""Seconds that it waits for a result before it goes on regardless."""


class Lost(Exception):
    """What an errand needs next is not on screen."""


class _Tired(Exception):
    pass


def name_of(widget):
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else type(widget).__name__)


def is_writable(widget):
    return isinstance(widget, QLineEdit | QPlainTextEdit | QTextEdit) and not widget.isReadOnly()


class Monkey:
    def __init__(self, app, seed, folder, is_restless=True):
        self.app, self.window, self.session, self.folder = app, app.window, app.session, folder
        self.random, self.is_restless = random.Random(seed), is_restless
        self.trail = deque(maxlen=40)
        self.bad_texts = []
        self.actions, self.most_actions = 0, None
        self.reached, self._offered = Counter(), Counter()
        self.window.commands["quit"].setEnabled(False)
        folder.mkdir()
        for name, text in FILES.items():
            (folder / name).write_text(text, "utf-8")

    def saw(self, text):
        if NOT_A_NUMBER.search(text):
            self.bad_texts.append(text)

    def act(self, count, errands):
        """Stretches of aimless use, and errands to the places that those would seldom reach."""
        self.most_actions = self.actions + count
        with suppress(_Tired):
            while True:
                errand = self.random.choice(errands)
                self.trail.append(f"errand {errand.__name__}")
                with suppress(Lost):
                    errand(self)
                    self.reached[errand.__name__] += 1
                self.come_to_rest()
                self.wander(20)
                self.come_to_rest()
                gc.collect()

    def wander(self, count):
        elsewhere = {self.command: 12, self.view: 9, self.model: 5, self.data: 3, self.resize: 1}
        self.fiddle(count, elsewhere)

    def fiddle(self, count, more=()):
        """With what is on screen."""
        weights = {self.click: 22, self.point: 20, self.choose: 10, self.key: 8, self.slide: 7, self.type: 6}
        weights |= {self.cell: 2, **dict(more)}
        for _ in range(count * self.is_restless):
            if not (self.answer_dialog() or self.answer_menu()):
                self.random.choices(list(weights), list(weights.values()))[0]()
            self.app.qtbot.wait(self.random.choice([1, 1, 5, 20, 40]))
            self._count()

    def do(self, words, action, *arguments):
        """One step of an errand, whose result it waits for."""
        self.trail.append(words)
        action(*arguments)
        deadline = time.monotonic() + (PATIENCE if self.is_restless else 120)
        self.app.qtbot.wait(1)
        while time.monotonic() < deadline and not self.app.surprises and not self._has_caught_up():
            self.app.qtbot.wait(5)
        self._count()

    def _has_caught_up(self):
        if self.session.frame.playing:
            return self.session.is_current and not self.session.jobs.running
        return self.window.is_settled

    def _count(self):
        assert not self.app.surprises, self.story(self.app.surprises[0])
        assert not self.bad_texts, self.story(f"on screen: {self.bad_texts[0]}")
        self.reached[f"model {self.session.snapshot.learner.name}"] += 1
        self.reached.update(f"view {pane.view.name}" for pane in self.panes() if pane.drawn is not None)
        self.actions += 1
        if self.actions == self.most_actions:
            raise _Tired

    def story(self, failure):
        return "\n".join([*self.trail, self.session.experiment.model_dump_json()[:1500], failure])

    def come_to_rest(self):
        """At rest, everything on screen must be of the experiment and the step that were asked for."""
        while dialog := QApplication.activePopupWidget() or self.dialog():
            if isinstance(dialog, QMessageBox) and isinstance(dialog.parent(), CodeEditor):
                self.give_up_code(dialog)
            else:
                dialog.reject() if dialog.isModal() else dialog.close()
            self.app.qtbot.wait(1)
            if dialog is self.dialog():
                self.answer_dialog()
        was_playing = self.session.frame.playing

        def is_still():
            if own_code.longest_call() > PATIENCE:  # as the banner offers
                own_code.stop_all()
            for job in self.session.jobs.running:
                job.cancel()
            if self.session.frame.playing or (self.session.frame.busy and self.session.is_current):
                self.session.pause()
            return self.app.window.is_settled and not self.session.frame.playing

        try:
            self.app.wait_until(is_still)
        except Exception as error:
            raise AssertionError(self.story(f"it did not come to rest: {error}\n{self._unrest()}")) from None
        snapshot = self.session.snapshot
        stale = {key: shown for key, shown in snapshot.experiment if shown != getattr(self.session.experiment, key)}
        assert not stale, self.story(f"a stale experiment, with {stale}")
        assert self.panes(), self.story("no view is on screen")
        for pane in self.panes():
            assert getattr(pane.drawn, "snapshot", pane.drawn) is snapshot, self.story(f"{pane.view.name} is stale")
        for label in self.visible(QLabel):
            self.saw(label.text())
        self.window.grab()
        if was_playing:
            self.session.resume()

    def _unrest(self):
        session, frame = self.session, self.session.frame
        state = {"current": session.is_current, "playing": frame.playing, "busy": frame.busy}
        state |= {"session": session.is_settled, "board": self.app.board.is_settled, "window": self.window.is_settled}
        state |= {"orders": (frame.orders_done, session.trainer.orders_sent), "views": self.app.board.names}
        state |= {"jobs": [job.label for job in session.jobs.running]}
        stacks = ("".join(traceback.format_stack(top, 5)) for top in sys._current_frames().values())
        return "\n".join([str(state), *stacks])

    def give_up_code(self, box):
        """Cancel would leave the editor open, to ask again for ever."""
        discards = [each for each in box.buttons() if box.buttonRole(each) == QMessageBox.ButtonRole.DestructiveRole]
        discards[0].click() if discards else box.reject()

    def panes(self):
        return [pane for pane in self.app.board.panes if pane.view and pane.isVisible()]

    def dialog(self):
        shown = [w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog | GradingWindow) and w.isVisible()]
        popups = [each for each in shown if each is QApplication.activePopupWidget()]
        return next(iter(popups), QApplication.activeModalWidget() or min(shown, key=QWidget.windowTitle, default=None))

    def answer_dialog(self, name=None):
        """A file dialog only ever gets a name in the monkey's own folder."""
        dialog = self.dialog()
        if not isinstance(dialog, QFileDialog):
            return False
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            name = name or f"saved.{dialog.defaultSuffix() or 'out'}"
        name = name or self.random.choice(sorted(self.folder.iterdir())).name
        self.trail.append(f"answer {dialog.windowTitle()}: {name}")
        dialog.fileSelected.emit(str(self.folder / name))
        dialog.reject()
        return True

    def answer_menu(self):
        if is_open := isinstance(menu := QApplication.activePopupWidget(), QMenu):
            menu.close()
            self.take_from(menu)
        return is_open

    def take_from(self, menu):
        menu.aboutToShow.emit()
        if actions := [each for each in menu.actions() if each.isEnabled() and each.isVisible() and each.text()]:
            action = self.random.choice(actions)
            self.trail.append(f"  {action.text()}")
            self.take_from(action.menu()) if action.menu() else action.trigger()

    def visible(self, kind):
        return [w for w in (self.dialog() or self.window).findChildren(kind) if w.isVisible() and w.isEnabled()]

    def pick(self, kind, verb, suits=lambda widget: True):
        widgets = [widget for widget in self.visible(kind) if suits(widget)]
        widget = self.random.choice(widgets) if widgets else None
        self.trail.append(f"{verb} {widget and (name_of(widget))}")
        return widget

    def find(self, kind, suits):
        """The one that an errand needs."""
        if not (widgets := [widget for widget in self.visible(kind) if suits(widget)]):
            raise Lost(self.story(f"no such {kind.__name__}"))
        return self.random.choice(widgets)

    def press(self, *names):
        button = self.find(QAbstractButton, lambda w: name_of(w) in names)
        self.do(f"click {name_of(button)}", self.push, button)

    def take_card(self, key):
        self.do(f"take {key}", self.push, self.find(Card, lambda card: card.entry.key == key))

    def fill(self, name, text):
        field = self.find(QWidget, lambda w: is_writable(w) and name_of(w) == name)
        self.do(f"type in {name}", self.write, field, text)

    def give_file(self, name):
        if not isinstance(self.dialog(), QFileDialog):
            raise Lost(self.story("no file is asked for"))
        self.do("", self.answer_dialog, name)

    def order(self, name):
        if QApplication.activeModalWidget() or not self.window.commands[name].isEnabled():
            raise Lost(self.story(f"{name} is out of reach"))
        self.do(f"menu {name}", self.window.commands[name].trigger)

    def open(self, name):
        source = source_named(str(self.folder / name) if (self.folder / name).exists() else name)
        self.do(f"open {name}", self.window.open_source, source)

    def click(self):
        if button := self.pick(QAbstractButton, "click"):
            self.push(button)

    def push(self, button):
        if isinstance(button, QPushButton) and button.menu():  # a click would not return until the menu closed
            self.take_from(button.menu())
        else:
            QTest.mouseClick(button, LEFT)

    def cell(self):
        if table := self.pick(QAbstractItemView, "click a cell of", lambda w: w.model() and w.model().rowCount()):
            port = table.viewport()
            spot = QPoint(self.random.randint(1, max(1, port.width())), self.random.randint(1, 80))
            QTest.mouseClick(port, LEFT, pos=spot)
            if self.random.random() < 0.3:
                QTest.mouseDClick(port, LEFT, pos=spot)

    def choose(self):
        if combo := self.pick(QComboBox, "choose in", lambda w: w.count()):
            self.select(combo, self.random.randrange(combo.count()))

    def select(self, combo, index):
        self.trail.append(f"  {combo.itemText(index)}")
        combo.setCurrentIndex(index)
        combo.activated.emit(index)

    def slide(self):
        if slider := self.pick(QSlider, "slide"):
            share = self.random.choice([0, 1, self.random.random(), self.random.random()])
            self.trail.append(f"  to {share:.2f}")
            QTest.mouseClick(slider, LEFT, pos=QPoint(1 + round(share * (slider.width() - 2)), slider.height() // 2))

    def type(self):
        if field := self.pick(QWidget, "type in", is_writable):
            self.write(field, self.random.choice(TYPED))

    def write(self, field, text):
        self.trail.append(f"  {text[:200]!r}")
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        if not isinstance(field, QLineEdit):
            field.insertPlainText(text)
        else:
            QTest.keyClicks(field, text) if text.isascii() else field.insert(text)
            QTest.keyClick(field, Qt.Key.Key_Return)

    def key(self):
        key = self.random.choice(KEYS)
        self.trail.append(f"press {key.name}")
        QTest.keyClick(QApplication.focusWidget() or self.window, key)

    def command(self):
        actions = [(name, a) for name, a in self.window.commands.items() if a.isEnabled()]
        favorites = [(name, a) for name, a in actions if name in ("play", "undo", "redo", "step", "pin")]
        if not self.dialog():
            name, action = self.random.choice(self.random.choice([actions, favorites]))
            self.trail.append(f"menu {name}")
            action.trigger()

    def view(self):
        """The less often a view is on offer, the likelier it is taken when it is."""
        self._offered.update(names := list(views_for(self.session.snapshot)))
        (name,) = self.random.choices(names, [self._offered[each] ** -2 for each in names])
        if self.panes() and not self.dialog():
            self.push(self.random.choice(self.panes()).title)
            self._take_any(lambda entry: entry.key == name)

    def model(self):
        if combo := self.pick(QComboBox, "choose in", lambda w: name_of(w) == "Model"):
            combo.showPopup()
            self._take_any(lambda entry: entry.suits)

    def _take_any(self, suits):
        if card := self.pick(Card, "take", lambda card: suits(card.entry)):
            self.push(card)

    def data(self):
        name = self.random.choice([*catalog(), *worlds(), *(str(self.folder / name) for name in FILES)])
        if not self.dialog():
            self.trail.append(f"open {name}")
            self.window.open_source(source_named(name))

    def resize(self):
        size = self.random.randrange(900, 1900), self.random.randrange(560, 1050)
        self.trail.append(f"resize to {size}")
        self.window.resize(*size)

    def point(self):
        """A click, a drag, a hover or the wheel, anywhere in a view."""
        views = [pane.view for pane in self.panes()]
        if self.dialog() or not views:
            return
        view = self.random.choice(views + views[:1])
        spot = QPoint(self.random.randrange(max(1, view.width())), self.random.randrange(max(1, view.height())))
        target: QWidget = view.childAt(spot) or view
        if isinstance(target, QAbstractButton | QComboBox):
            return
        at, how = QPointF(target.mapFrom(view, spot)), self.random.choice(["click", "drag", "drag", "hover", "wheel"])
        self.trail.append(f"{how} in {view.name} at {spot.toTuple()}")
        send = partial(self.app.mouse, target)
        if how == "hover":
            send(QEvent.Type.MouseMove, at, NO_BUTTON)
        elif how == "wheel":
            turn, plain = QPoint(0, self.random.choice([-2400, -120, 120, 2400])), Qt.KeyboardModifier.NoModifier
            phase = Qt.ScrollPhase.NoScrollPhase
            QApplication.sendEvent(
                target, QWheelEvent(at, target.mapToGlobal(at), QPoint(), turn, NO_BUTTON, plain, phase, False)
            )
        else:
            if isinstance(plot := target.parent(), Plot) and (grips := self.handles(plot)) and how == "drag":
                at = plot.widget_point(*self.random.choice(grips))
            send(QEvent.Type.MouseButtonPress, at)
            for _ in range(3 * (how == "drag")):
                at += QPointF(self.random.gauss(0, 60), self.random.gauss(0, 60))
                send(QEvent.Type.MouseMove, at)
            send(QEvent.Type.MouseButtonRelease, at, NO_BUTTON)

    def handles(self, plot):
        """Small things drawn on a plot, which a blind press would seldom hit."""
        drawn = [layer.points.tolist() for layer in plot.layers if hasattr(layer, "shape")]
        return [point for points in drawn for point in points[:5] if plot.bounds.contains(*point)]
