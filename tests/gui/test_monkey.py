"""For a long run: MONKEY_SEEDS=100-199 MONKEY_ACTIONS=500 python3 scripts/start.py test -k monkey"""

import math
import os

import pytest
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsSimpleTextItem

from tests.gui.monkey import Monkey

FIRST, LAST = map(int, os.environ.get("MONKEY_SEEDS", "0-2").split("-"))
ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "200"))


def overheard(method, listener):
    def spy(*arguments):
        for argument in arguments:
            if isinstance(argument, str):
                listener(argument)
        return method(*arguments)

    return spy


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_random_use_breaks_nothing(app, seed, tmp_path, monkeypatch):
    """It fails on an exception, a Qt warning, NaN on screen, a stale frame or a hang."""
    monkey = Monkey(app, seed, tmp_path / "files")
    monkeypatch.setattr(QPainter, "drawText", overheard(QPainter.drawText, monkey.saw))
    monkeypatch.setattr(QGraphicsSimpleTextItem, "setText", overheard(QGraphicsSimpleTextItem.setText, monkey.saw))
    monkey.data()
    monkey.act(ACTIONS)
    monkey.come_to_rest()

    app.window.transport.set_speed(math.inf)
    app.session.play()
    app.qtbot.wait(30)
    app.close()
    assert app.session.trainer.isFinished()
