"""Which columns a model relies on, and how its answer follows one of them."""

from functools import partial

import numpy as np

from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.scores import AUC
from mlexplorer.core.wording import number
from mlexplorer.engine.comparison import usual_measure
from mlexplorer.engine.measures import positive_class, rare_class
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import LineLayer, ShapeLayer, circle
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.inquiry import Inquiry, InquiryView
from mlexplorer.gui.views.studies.generalization_view import UNTRAINED, is_untrained
from mlexplorer.gui.views.studies.pickers import MeasureChoice
from mlexplorer.gui.views.view import JUDGE
from mlexplorer.gui.widgets.basic import Choice
from mlexplorer.gui.widgets.ranking import Ranked, Ranking
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds, plottable, span
from mlexplorer.scenes.data.lines import NO_LINES, joined, upright
from mlexplorer.scenes.data.telling_axes import usual_axes
from mlexplorer.scenes.judging.influence import SHUFFLES, dependence, importance
from mlexplorer.workspace.arrangement import Choices
from mlexplorer.workspace.csv_export import as_number


class _OfColumns(InquiryView):
    group = JUDGE

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Classifier | Regressor) and bool(plottable(snapshot.table))

    def say(self, caption: str) -> None:
        self.caption.setText(UNTRAINED if is_untrained(self.snapshot) else caption)


def _model_of(snapshot: Snapshot) -> tuple[object, ...]:
    return snapshot.stage, snapshot.step, snapshot.threshold


class ImportanceView(_OfColumns):
    name, title, rank = "importance", "Permutation importance", 83
    summary = "Which columns the model relies on."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ranking, self.measure = Ranking(self.title), MeasureChoice()
        self.tools.addWidget(self.measure)
        self.lay_out(self.ranking)
        self.measure.chosen.connect(self.ask_again)
        self.ranking.picked.connect(
            lambda at: self.wants_view_with.emit("dependence", {"column": self.ranking.rows[at].name})
        )

    def inquiry(self, snapshot: Snapshot) -> Inquiry:
        usual = usual_measure(snapshot.table) if rare_class(snapshot.table) is None else AUC
        metric = self.measure.follow(snapshot.table, usual.key)
        return (*_model_of(snapshot), metric), partial(importance, snapshot, metric)

    def present(self) -> None:
        found, measure = self.answer, self.answer.measure
        show = (
            measure.show
            if measure.is_share
            else partial(_rounded_like, max(abs(v.mean()) for v in found.losses.values()))
        )
        rows = [
            Ranked(name, each.tolist(), show(each.mean()), tip="Click to see how the answer follows it.")
            for name, each in found.losses.items()
        ]
        axis = f"{'fall' if measure.higher_is_better else 'rise'} in {measure.label} when shuffled"
        self.ranking.show_rows(rows, axis, 0, measure.is_share)
        self.say(
            f"From {measure.show(found.score)} on the {found.part.name.lower()} rows. "
            f"A dot is one of {SHUFFLES} shuffles. This is what the model relies on, not what causes the target. "
            "Columns that can stand in for each other may each look small."
        )

    def table(self) -> list[list[str]]:
        losses = self.answer.losses if self.answer else {}
        return [
            ["column", "mean", "SD"],
            *([name, as_number(each.mean()), as_number(each.std())] for name, each in losses.items()),
        ]

    def choices(self) -> Choices:
        return self.measure.choice()

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.measure.wanted = choices.get("measure")
        self.ask_again()


def _rounded_like(largest: float, value: float) -> str:
    """With as many decimals as the largest has, so that they can be read down the column."""
    text = number(largest, 3)
    return number(value, 3) if "e" in text else f"{value:z,.{len(text.partition('.')[2])}f}"


class DependenceView(_OfColumns):
    name, title, rank = "dependence", "Partial dependence", 84
    summary = "How the answer follows one column."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look, plot = theme(), Plot(self.title)
        self.plot, self.key = plot, Key()
        self.column = Choice("Column", "The column that is given each value in turn.", "quiet")
        self.of_class = Choice("Class", "Whose probability is drawn.", "quiet")
        self._rows, self._rug = LineLayer(plot, look.pen(look.muted, 1, 0.3)), LineLayer(plot, look.pen(look.text, 1.2))
        self.line = LineLayer(plot, look.pen(look.model, 2.5))
        self.dots = ShapeLayer(plot, circle(5), look.pen(look.card), look.model)
        for choice in self.column, self.of_class:
            self.tools.addWidget(choice)
            choice.chosen.connect(self.ask_again)
        self.lay_out(self.key, plot)

    def bind(self, snapshot: Snapshot) -> None:
        problem = snapshot.table
        names, rare = plottable(problem), rare_class(problem)
        self.column.offer(
            [(name, name) for name in names], self.column.value if self.column.value in names else usual_axes(problem).x
        )
        usual = rare if rare is not None else positive_class(problem) or 0
        self.of_class.offer(list(enumerate(problem.classes)), usual)
        self.of_class.setVisible(len(problem.classes) > 2)
        super().bind(snapshot)

    def inquiry(self, snapshot: Snapshot) -> Inquiry:
        asked = self.column.value, self.of_class.value or 0
        return (*_model_of(snapshot), *asked), partial(dependence, snapshot, *asked)

    def present(self) -> None:
        found, problem, model, plot, look = self.answer, self.snapshot.table, self.snapshot.model, self.plot, theme()
        column = problem.table.column(self.column.value)
        has_levels = column.kind == "category"
        x = np.arange(len(found.values), dtype=float) if has_levels else found.values
        plot.x_axis.names = [column.text_of(value) for value in found.values] if has_levels else ()
        plot.x_axis.scale_kind = "date" if column.kind == "date" else "linear"
        plot.y_axis.scale_kind, up = "linear", f"predicted {problem.choice.target}"
        if isinstance(model, Classifier):
            name = problem.classes[self.of_class.value]
            plot.y_axis.scale_kind, up = (
                "percent",
                f"{'probability of' if model.has_probabilities else 'share called'} '{name}'",
            )
        plot.name_axes(column.label, up)
        home = Bounds(*span(x, 0.2 if has_levels else 0.04), *span(np.append(found.rows, found.mean)))
        plot.set_home(home, go=not plot.is_zoomed)
        self._rows.show(joined([np.column_stack([x, row]) for row in found.rows]))
        self.line.show(NO_LINES if has_levels else np.column_stack([x, found.mean]))
        self.dots.show(np.column_stack([x, found.mean]) if has_levels else NO_LINES)
        self._rug.show(upright(found.deciles, home.bottom, home.bottom + home.height / 30))
        rug = [] if has_levels else [Entry("ticks: tenths of the rows", "")]
        self.key.show_entries(
            [
                Entry("mean", "marker" if has_levels else "solid", look.model),
                Entry("single rows", "faint", look.muted),
                *rug,
            ]
        )
        self.say(
            f"Training rows are given each {column.name} in turn, and computed columns follow it. That "
            "can make rows that could not exist, and it shows the model's answer, not a cause."
        )

    def choices(self) -> Choices:
        return {"column": self.column.value, "class": self.of_class.currentText()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.column.select(choices.get("column"))
        self.of_class.setCurrentText(str(choices.get("class")))
        self.ask_again()
