"""For a long run: MONKEY_SEEDS=100-199 MONKEY_ACTIONS=500 python3 scripts/start.py test -k monkey

In one process and with --capture=tee-sys, it ends by printing what it reached. With -s, Qt's warnings would pass.
"""

import math
import os
from collections import Counter

import pytest
from PySide6.QtGui import QDesktopServices, QPainter
from PySide6.QtWidgets import QGraphicsSimpleTextItem

from mlexplorer.gui.shell.pane import all_views
from mlexplorer.learners import registry
from tests.gui.errands import ERRANDS
from tests.gui.monkey import Monkey

FIRST, LAST = map(int, os.environ.get("MONKEY_SEEDS", "0-1").split("-"))
ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "100"))


def overheard(method, listener):
    def spy(*arguments):
        for argument in arguments:
            if isinstance(argument, str):
                listener(argument)
        return method(*arguments)

    return spy


@pytest.fixture(scope="module")
def reached():
    yield (counts := Counter())
    places = [*(f"model {name}" for name in registry()), *(f"view {name}" for name in all_views())]
    print("\nErrands done:", {errand.__name__: counts[errand.__name__] for errand in ERRANDS})
    print("Never reached:", ", ".join(place for place in places if not counts[place]) or "nothing")


@pytest.fixture
def let_loose(hub, app, tmp_path, monkeypatch, reached):
    """Whatever it clicks, it stays on this computer and in its own folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeys = []

    def monkey_of(seed, **options):
        monkeys.append(monkey := Monkey(app, seed, tmp_path / "files", **options))
        monkeypatch.setattr(QPainter, "drawText", overheard(QPainter.drawText, monkey.saw))
        monkeypatch.setattr(QGraphicsSimpleTextItem, "setText", overheard(QGraphicsSimpleTextItem.setText, monkey.saw))
        return monkey

    yield monkey_of
    for monkey in monkeys:
        reached.update(monkey.reached)
        for window in filter(None, [monkey.dialog()]):
            window.hide()


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_random_use_breaks_nothing(app, let_loose, seed):
    """It fails on an exception, a Qt warning, NaN on screen, an empty board, a stale frame or a hang."""
    monkey = let_loose(seed)
    monkey.data()
    monkey.act(ACTIONS, ERRANDS)
    monkey.come_to_rest()

    app.window.transport.set_speed(math.inf)
    app.session.play()
    app.qtbot.wait(30)
    app.close()
    assert app.session.trainer.isFinished()


@pytest.mark.parametrize("errand", dict.fromkeys(ERRANDS))
def test_left_in_peace_it_gets_through_each_errand(let_loose, errand):
    """Or a renamed button would cut an errand short for good, and nobody would know."""
    errand(monkey := let_loose(0, is_restless=False))
    monkey.come_to_rest()
