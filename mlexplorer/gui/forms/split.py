"""The split, in one list: its shares, and under them the ways of choosing the held-out rows."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QMenu

from mlexplorer.data.dataset import Column
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import Choice, caption, clipped
from mlexplorer.workspace import revisions

SPLIT_TIP = "The shares of rows to train on, to validate with, and to keep sealed for a final test; and which rows."
_SHARES = {shares: shares.replace("/", " / ") for shares in ("60/20/20", "80/10/10", "80/20/0", "50/50/0")}
_SHARES["100/0/0"] = "All for training"
_SHUFFLE, _AT_RANDOM, _TIME, _GROUP = "Shuffle again", "At random", "By time…", "By group…"
_MOST_OFFERED = 60


class SplitChoice(Choice):
    def __init__(self, session: Session) -> None:
        super().__init__("Split", SPLIT_TIP)
        self._session = session
        self.chosen.connect(self._choose)

    def show_state(self, snapshot: Snapshot) -> None:
        split = snapshot.table.split
        shares = {str(split): str(split)} | _SHARES if str(split) not in _SHARES else _SHARES
        ways = [*([] if split.by == "time" else [_SHUFFLE]), *([_AT_RANDOM] if split.column else [])]
        ways += [_TIME, _GROUP] * (len(snapshot.dataset.columns) > 1)
        self.offer([*shares.items(), *((way, way) for way in ways if split.train < 100)], str(split))

    def _choose(self, choice: str) -> None:
        session = self._session
        if choice in (_TIME, _GROUP):
            self._ask_for_column("time" if choice == _TIME else "group")
        elif choice == _SHUFFLE:
            session.apply(revisions.reshuffled(session.experiment, session.step), "shuffle")
        elif choice == _AT_RANDOM:
            self._change(by="repeats", column=None)
        elif (
            choice != str(session.snapshot.table.split)
            or session.experiment.split.sample
            or session.experiment.split.fold
        ):
            shared = session.experiment.split.with_shares(choice)
            self._change(
                **{key: getattr(shared, key) for key in ("train", "validation", "test", "is_asked")}, sample=None
            )
        self.show_state(session.snapshot)

    def _ask_for_column(self, by: str) -> None:
        problem, menu = self._session.snapshot.table, QMenu(self)
        columns = [c for c in self._session.dataset.columns if c.name != problem.target_name and _can_split(c, by)]
        columns.sort(key=lambda column: column.kind != "date" if by == "time" else column.is_numeric)
        menu.addAction("Hold out the latest rows by:" if by == "time" else "Hold out whole groups of:").setEnabled(
            False
        )
        for column in columns[:_MOST_OFFERED]:
            action = menu.addAction(caption(clipped(column.name, 40)))
            action.triggered.connect(lambda _=False, name=column.name: self._change(by=by, column=name))
        if not columns:
            menu.addAction("No column will do").setEnabled(False)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _change(self, **changes: Any) -> None:
        session = self._session
        session.apply(revisions.with_split(session.experiment, session.step, **changes), "split")


def _can_split(column: Column, by: str) -> bool:
    if by == "time":
        return column.is_numeric
    return column.kind != "image" and not (column.kind == "number" and np.nansum(column.values[:1_000] % 1))
