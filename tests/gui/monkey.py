"""Uses the window at random: whatever buttons, menus, sliders, fields and pictures happen to be on screen."""

import gc
import random
import re
from collections import deque
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QSlider,
    QWidget,
)

from mlexplorer.data.builtin import catalog
from mlexplorer.data.sources import source_named
from mlexplorer.data.worlds import worlds
from mlexplorer.engine.setups import learners, objection
from mlexplorer.gui.code.editor import Editor as CodeEditor
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.shell.pane import views_for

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
}


class Monkey:
    def __init__(self, app, seed, folder):
        self.app, self.window, self.session, self.folder = app, app.window, app.session, folder
        self.random = random.Random(seed)
        self.trail = deque(maxlen=25)
        self.bad_texts = []
        folder.mkdir()
        for name, text in FILES.items():
            (folder / name).write_text(text)

    def saw(self, text):
        if NOT_A_NUMBER.search(text):
            self.bad_texts.append(text)

    def act(self, count):
        weights = {
            self.click: 22,
            self.point: 20,
            self.command: 12,
            self.choose: 10,
            self.view: 9,
            self.key: 8,
            self.slide: 7,
            self.type: 5,
            self.model: 5,
            self.data: 3,
            self.resize: 1,
        }
        for index in range(count):
            if not self.answer_dialog():
                self.random.choices(list(weights), list(weights.values()))[0]()
            self.app.qtbot.wait(self.random.choice([1, 1, 5, 20, 40]))
            if index % 20 == 19:
                self.come_to_rest()
                gc.collect()
            assert not self.app.surprises, self.story(self.app.surprises[0])
            assert not self.bad_texts, self.story(f"on screen: {self.bad_texts[0]}")

    def story(self, failure):
        return "\n".join([*self.trail, self.session.experiment.model_dump_json()[:1500], failure])

    def come_to_rest(self):
        """At rest, everything on screen must be of the experiment and the step that were asked for."""
        while dialog := self.dialog():
            if isinstance(dialog, QMessageBox) and isinstance(dialog.parent(), CodeEditor):
                self.give_up_code(dialog)
            else:
                dialog.reject() if dialog.isModal() else dialog.close()
            self.app.qtbot.wait(1)
            if dialog is self.dialog():
                self.answer_dialog()
        was_playing = self.session.frame.playing

        def is_still():
            for job in self.session.jobs.running:
                job.cancel()
            if self.session.frame.playing or (self.session.frame.busy and self.session.is_current):
                self.session.pause()
            return self.app.window.is_settled and not self.session.frame.playing

        try:
            self.app.wait_until(is_still)
        except Exception as error:
            raise AssertionError(self.story(f"it did not come to rest: {error}")) from None
        snapshot = self.session.snapshot
        stale = {key: shown for key, shown in snapshot.experiment if shown != getattr(self.session.experiment, key)}
        assert not stale, self.story(f"a stale experiment, with {stale}")
        for pane in (pane for pane in self.app.board.panes if pane.view and pane.isVisible()):
            assert getattr(pane.drawn, "snapshot", pane.drawn) is snapshot, self.story(f"{pane.view.name} is stale")
        for label in self.visible(QLabel):
            self.saw(label.text())
        self.window.grab()
        if was_playing:
            self.session.resume()

    def give_up_code(self, box):
        """Cancel would leave the editor open, to ask again for ever."""
        discards = [each for each in box.buttons() if box.buttonRole(each) == QMessageBox.ButtonRole.DestructiveRole]
        discards[0].click() if discards else box.reject()

    def dialog(self):
        shown = [w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog) and w.isVisible()]
        return QApplication.activeModalWidget() or next(iter(shown), None)

    def answer_dialog(self):
        """A file dialog only ever gets a name in the monkey's own folder."""
        dialog = self.dialog()
        if not isinstance(dialog, QFileDialog):
            return False
        saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        name = (
            f"saved.{dialog.defaultSuffix() or 'out'}"
            if saving
            else self.random.choice(sorted(self.folder.iterdir())).name
        )
        self.trail.append(f"answer {dialog.windowTitle()}: {name}")
        dialog.fileSelected.emit(str(self.folder / name))
        dialog.reject()
        return True

    def visible(self, kind):
        return [w for w in (self.dialog() or self.window).findChildren(kind) if w.isVisible() and w.isEnabled()]

    def pick(self, kind, verb, suits=lambda widget: True):
        widgets = [widget for widget in self.visible(kind) if suits(widget)]
        widget = self.random.choice(widgets) if widgets else None
        self.trail.append(f"{verb} {widget and (widget.accessibleName() or type(widget).__name__)}")
        return widget

    def click(self):
        if button := self.pick(QAbstractButton, "click", lambda w: not (isinstance(w, QPushButton) and w.menu())):
            QTest.mouseClick(button, LEFT)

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
        if field := self.pick(QLineEdit, "type in", lambda w: not w.isReadOnly()):
            text = self.random.choice(TYPED)
            self.trail.append(f"  {text!r}")
            field.selectAll()
            QTest.keyClick(field, Qt.Key.Key_Delete)
            QTest.keyClicks(field, text)
            QTest.keyClick(field, Qt.Key.Key_Return)

    def key(self):
        key = self.random.choice(KEYS)
        self.trail.append(f"press {key.name}")
        QTest.keyClick(QApplication.focusWidget() or self.window, key)

    def command(self):
        actions = [(name, a) for name, a in self.window.commands.items() if a.isEnabled() and name != "quit"]
        favorites = [(name, a) for name, a in actions if name in ("play", "undo", "redo", "step", "pin")]
        if not self.dialog():
            name, action = self.random.choice(self.random.choice([actions, favorites]))
            self.trail.append(f"menu {name}")
            action.trigger()

    def view(self):
        name, slot = self.random.choice(list(views_for(self.session.snapshot))), self.random.randrange(4)
        if self.app.board.panes[slot].isVisible() and not self.dialog():
            self.trail.append(f"view {name} in {slot}")
            self.app.board.panes[slot].chosen.emit(name)

    def model(self):
        session = self.session
        suitable = [
            i
            for i, kind in enumerate(learners().values())
            if not objection(kind(), session.experiment, session.dataset)
        ]
        if suitable and (
            combo := self.pick(QComboBox, "choose in", lambda w: w.accessibleName() == "Model" and w.count())
        ):
            self.select(combo, self.random.choice(suitable))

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
        views = [pane.view for pane in self.app.board.panes if pane.view and pane.isVisible()]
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
