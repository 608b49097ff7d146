"""Models and pinned runs on the same folds, in one table."""

from functools import partial
from math import isfinite

from PySide6.QtWidgets import QMenu

from mlexplorer.core.wording import NO_VALUE
from mlexplorer.engine.comparison import USUAL_MODELS, Entrant, compare, entrant_of, suitable_models, usual_measure
from mlexplorer.engine.differences import own_name
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.sweep_axes import basis
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.pickers import FoldChoice, MeasureChoice
from mlexplorer.gui.views.studies.results import Study
from mlexplorer.gui.views.studies.study_view import StudyView
from mlexplorer.gui.widgets.basic import button, caption
from mlexplorer.gui.widgets.ranking import Ranked, Ranking
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.studies.study_words import WAYS_TO_COMPARE, comparison_verdict, trial_readout
from mlexplorer.workspace.arrangement import Choices
from mlexplorer.workspace.csv_export import as_number


class CompareView(StudyView):
    name, title, rank = "compare", "Compare models", 69
    summary = "Different models, each trained to its end on the same folds."
    shows_the_open_model = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.models = set(USUAL_MODELS)
        self._own: list[Entrant] = []
        """The open model as the user had set it. It stays in the table when a click opens another."""
        self._entrants: list[Entrant] = []
        self._pins: object = None
        self.ranking, self.folds, self.measure = Ranking(self.title), FoldChoice(), MeasureChoice()
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.chooser = button("Models", tip="Which models to compare, each with its usual settings.", role="quiet")
        self.chooser.setMenu(self.menu)
        self.chooser.setStyleSheet(f"padding-right: {theme().px(16)}px;")
        for tool in self.chooser, self.measure, self.folds:
            self.tools.addWidget(tool)
        self.lay_out(self.ranking)
        self.folds.chosen.connect(self.run)
        self.measure.chosen.connect(self.run)
        self.ranking.picked.connect(self._open)

    def request(self, snapshot: Snapshot) -> None:
        if (
            pins := (snapshot.experiment.threshold, [(ghost.key, ghost.name) for ghost in snapshot.ghosts])
        ) != self._pins:
            self._pins, self._followed = pins, None
        super().request(snapshot)

    def plan(self, snapshot: Snapshot) -> Study:
        opened = basis(snapshot)
        if opened not in (entrant.experiment for entrant in self._entrants):
            self._own = [
                Entrant(own_name(snapshot) + (f", {snapshot.threshold}" if snapshot.threshold else ""), opened)
            ]
        base = self._own[0].experiment
        usual = [m for name, m in suitable_models(base, snapshot.dataset).items() if name in self.models]
        entrants = [Entrant(model.title, entrant_of(base, model)) for model in usual]
        entrants += [
            Entrant(f"pin: {ghost.name}", _on_the_rows_of(base, basis(ghost.snapshot))) for ghost in snapshot.ghosts
        ]
        self._entrants = list({each.experiment: each for each in (*self._own, *entrants)}.values())
        metric = self.measure.follow(snapshot.table, usual_measure(snapshot.table).key)
        return Study(compare, base, snapshot.dataset, (tuple(self._entrants), self.folds.value, metric))

    def present(self) -> None:
        if not (result := self.result):
            self.ranking.show_rows([Ranked(each.name, (), "", "waiting") for each in self._entrants], "", 0, False)
            return
        rows, show, opened = [], result.measure.show, basis(self.snapshot)
        for index in result.ranking:
            entrant, trial = result.entrants[index], result.trials[index]
            spread = f" ± {show(trial.std())}" * (len(trial.scores) > 1)
            standing = result.standing(index) if self.state == "done" or trial.status != "scored" else ""
            standing = standing.replace("no better than the baseline", "baseline or worse")
            tip = trial_readout(trial, result.measure)
            rows.append(
                Ranked(
                    entrant.name,
                    trial.values(),
                    show(trial.mean()) + spread,
                    standing,
                    tip,
                    entrant.experiment == opened,
                )
            )
        baseline = Ranked("baseline", (), show(result.baseline), tip="It ignores the features.")
        axis = f"{result.measure.label}: {'higher' if result.measure.higher_is_better else 'lower'} is better"
        self.ranking.show_rows([*rows, baseline], axis, result.baseline, result.measure.is_share)
        if self.state == "done":
            self.verdict.setText(comparison_verdict(result))

    def notes(self) -> tuple[str, ...]:
        failed = [f"{trial.settings['model']}: {trial.trouble}" for trial in self.result.trials if trial.trouble]
        key = "A dot is a fold, the bar their mean, and ± their SD. Click a row to open that model."
        gaps = (
            "Gaps to the best are judged fold by fold, so a steady one can count where a larger, uneven one does not."
        )
        return key, *[gaps] * (self.result.folds > 1), *failed[:2], *self.result.notes, f"\n{WAYS_TO_COMPARE}"

    def table(self) -> list[list[str]]:
        found = self.result.report()["results"] if self.result else []
        numbers = (
            ([as_number(v) if isfinite(v) else NO_VALUE for v in (each["mean"], each["std"])], each) for each in found
        )
        return [["model", "mean", "SD", ""], *([each["model"], *cells, each["standing"]] for cells, each in numbers)]

    def choices(self) -> Choices:
        return {"models": [*sorted(self.models)], "folds": self.folds.value, **self.measure.choice()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        if isinstance(models := choices.get("models"), list):
            self.models = set(map(str, models))
        self.folds.restore(choices.get("folds"))
        self.measure.wanted = choices.get("measure")
        self.replan()

    def _fill_menu(self) -> None:
        self.menu.clear()
        for name, model in suitable_models(self.snapshot.experiment, self.snapshot.dataset).items():
            action = self.menu.addAction(caption(model.title), partial(self._toggle, name))
            action.setCheckable(True)
            action.setChecked(name in self.models)
        self.menu.addSeparator()
        self.menu.addAction("The open model and pinned runs always take part").setEnabled(False)

    def _toggle(self, name: str) -> None:
        self.models ^= {name}
        self.run()

    def _open(self, place: int) -> None:
        result, session = self.result, self.session
        if result and place < len(result.trials) and result.trials[index := result.ranking[place]].status == "scored":
            session.apply(result.entrants[index].experiment, "choice of model")
            session.train_to_the_end()
            self.wants_view.emit("scores")


def _on_the_rows_of(base: Experiment, pinned: Experiment) -> Experiment:
    """Or a click on it would unseal test rows."""
    return pinned.edit(
        split=base.split
        if pinned.split_seed == base.split_seed == pinned.seed
        else base.split.edit(seed=base.split_seed)
    )
