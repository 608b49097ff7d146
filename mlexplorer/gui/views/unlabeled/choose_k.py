"""How well each number of clusters does: the method's own cost, and the silhouette."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from mlexplorer.core.capabilities.clustering import ChoosesK, Trial
from mlexplorer.core.wording import number
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.counts import CountPlot
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import SCORES, View
from mlexplorer.gui.widgets.basic import ElidedLabel, button, column, tooltip
from mlexplorer.scenes.data.axes import span
from mlexplorer.scenes.unlabeled.cluster_counts import subject, try_each_k

_POLL_MS = 150


class ChooseKView(View):
    name, title, rank, group = "choose-k", "How many clusters?", 16, SCORES
    summary = "The cost and the silhouette for each number of clusters."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cost, self.silhouette = CountPlot("Cost against k"), CountPlot("Silhouette against k")
        self.caption = ElidedLabel(muted=True)
        self.caption.setFixedHeight(self.caption.sizeHint().height())
        self._go_on = button("Go on", self._start, "Fit the remaining numbers of clusters.", "quiet")
        self.tools.addWidget(self._go_on)
        self._plots = column(self.cost, self.silhouette, spacing=0)
        self.setLayout(column(self._plots, self.caption, spacing=0))
        self.trials: dict[int, Trial] = {}
        self._snapshot, self._k = session.snapshot, 0
        self._subject: tuple[object, ...] | None = None
        self._job: Job | None = None
        self._complete = False
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show)
        for plot in self.cost, self.silhouette:
            plot.picked.connect(self._set_k)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, ChoosesK)

    def draw(self, snapshot: Snapshot, scene: None) -> None:
        model = snapshot.model
        if not isinstance(model, ChoosesK) or (snapshot.stage is self._snapshot.stage and self._job):
            return
        self._snapshot, self._k = snapshot, getattr(snapshot.learner, model.k_setting)
        cost, silhouette = model.cost_measure(), model.silhouette_measure()
        for plot, measure in (self.cost, cost), (self.silhouette, silhouette):
            plot.name_axes("clusters k", measure.title)
            plot.setToolTip(tooltip(f"The {measure.label} of a finished fit with each k. Click to use that k."))
        is_new = subject(snapshot) != self._subject
        if is_new:
            self._subject, self.trials, self._complete = subject(snapshot), {}, False
        if is_new or not self._job or (self._complete and self._k not in self.trials):
            self._start()
        self._show()

    def release(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None
        self._poll.stop()

    def showEvent(self, event: object) -> None:
        if self._subject and not self._job:  # it was hidden behind an enlarged view
            self.draw(self.session.snapshot, None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        beside = self.width() > 1.6 * self.height()
        self._plots.setDirection(QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom)

    def _start(self) -> None:
        self.release()
        self._complete = False
        work = partial(try_each_k, self._snapshot, self.trials)
        self._job = self.session.jobs.start("Trying each k", work, self._finish, self._fail)
        self._poll.start()

    def _finish(self, _: None) -> None:
        self._complete = True
        if self._k in self.trials:
            self._show()
        else:
            self._start()

    def _fail(self, error: Exception) -> None:
        if self._job:
            self._job.cancel()
        self.session.report(error)

    def _set_k(self, k: int) -> None:
        self.session.set_setting(ChoosesK.k_setting, k)

    def _show(self) -> None:
        trials = [trial for _, trial in sorted(self.trials.copy().items())]
        scored = [(trial.k, trial.silhouette) for trial in trials if trial.silhouette is not None]
        last = max([self._k, *(trial.k for trial in trials)])
        for plot, pairs in (self.cost, [(trial.k, trial.cost) for trial in trials]), (self.silhouette, scored):
            points, own = np.array(pairs, dtype=float).reshape(-1, 2), dict(pairs).get(self._k)
            plot.show_counts(points, span(points[:, 1], 0.15), last)
            value = "" if own is None else f": {number(own, 3 if abs(own) > 1e-3 else 2)}"
            plot.mark(self._k, f"k = {self._k}{value}")
        stopped = not self._complete and (not self._job or self._job.cancelled)
        self._go_on.setVisible(stopped)
        if self._complete or stopped:
            self._poll.stop()
        best = f"Best silhouette: k = {max(scored, key=lambda pair: pair[1])[0]}. " if scored else ""
        working = "Stopped before every k was tried." if stopped else "Fitting each k…"
        self.caption.setText(
            f"{best}Each k is fitted afresh, so yours may differ. Click to set k." if self._complete else working
        )
