"""A forest after some of its trees: its answers, its out-of-bag score and its worksheets."""

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.capabilities.ensembles import OUT_OF_BAG_ACCURACY, OUT_OF_BAG_R2, Bagged
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import class_standings, number_answer
from mlexplorer.core.wording import counted, number, percent, short
from mlexplorer.core.worksheet import Answer, Formula, Table, Worksheet
from mlexplorer.learners.ensembles.model import EnsembleModel, listed_trees
from mlexplorer.learners.supervised.forest.out_of_bag import OutOfBag, no_votes, out_of_bag
from mlexplorer.numerics.fast.tree_growth import gains

_MOST_TIMES, _MOST_LISTED = 4, 12


class ForestModel(EnsembleModel, Bagged):
    @property
    def current(self) -> int:
        return max(self.state.count - 1, 0)

    def times_drawn(self, index: int) -> Indices:
        return np.asarray(self.algorithm.resample(self.task.y, self.state.growth.luck(index)))

    @property
    def out_of_bag(self) -> OutOfBag:
        growth = self.state.growth
        votes = growth.note("votes", lambda: no_votes(self.task))
        return growth.note(("out of bag", self.state.count), lambda: out_of_bag(self, self.task, votes))

    def scores(self, samples: Samples) -> Scores:
        return super().scores(samples) | (self.out_of_bag.scores(self.task) if samples.x is self.task.x else {})

    def this_step(self) -> Worksheet:
        task, index, chances = self.task, self.coming, self.algorithm.chances(self.task.y)
        times = np.bincount(self.times_drawn(index).clip(max=_MOST_TIMES), minlength=_MOST_TIMES + 1).tolist()
        expected = r"\text{mean of } (1 - p_i)^N" if np.ptp(chances) else r"(1 - 1/N)^N"
        tried = self.algorithm.features_tried(task.width)
        features = f"{tried:,} of the {task.width:,} features" if tried < task.width else "all features: bagging"
        which = f"Tree {index + 1:,}, the {'next' if index == self.state.count else 'last'},"
        return (
            f"{which} draws N = {task.rows:,} rows with replacement. Each split tries {features}.",
            Table(
                ("times drawn", *map(str, range(_MOST_TIMES)), f"{_MOST_TIMES} or more"),
                (("rows", *times),),
                bold=1,
                answers=tuple(range(1, _MOST_TIMES + 2)),
            ),
            Formula(rf"P(\text{{left out}}) = {expected}", f"= {number(np.mean((1 - chances) ** task.rows))}"),
            Answer(f"It leaves out {percent(times[0] / task.rows)}. {self.shape_of(self.member(index))}"),
            *self._out_of_bag_sheet(),
        )

    def _out_of_bag_sheet(self) -> Worksheet:
        found = self.out_of_bag
        if not (scores := found.scores(self.task)):
            return ()
        (score,) = scores.values()
        if self.task.classes:
            latex, working = r"\text{out-of-bag accuracy}", f"{found.rows - int(found.missed):,} / {found.rows:,}"
        else:
            latex = r"\text{out-of-bag } R^2 = 1 - \sum (y - \hat{y})^2 / \sum (y - \bar{y})^2"
            working = f"1 − {number(found.missed)} / {number(found.spread)}"
        return (
            Formula(latex, f"= {working} = {number(score)}"),
            f"It is over the {counted(found.rows, 'row')} left out so far, each predicted by the trees that did not "
            "draw it.",
        )

    def why(self, query: Array, truth: float | None) -> Worksheet:
        task, answers, mean, count = self.task, self.each_answer(query), self.outputs(query)[0], self.state.count
        if not count:
            opening = f"With no tree yet, it answers with the {'class shares' if task.classes else 'mean'}."
            if task.classes:
                return opening, *class_standings(task, {}, "share", mean, truth)
            return opening, number_answer(task, float(mean[0]), truth)
        if task.classes:
            votes = answers.sum(axis=0)
            is_split = bool((answers.max(axis=1) < 1).any())
            return (
                Formula(r"p_k = \text{votes}_k / T", f"with T = {counted(count, 'tree')}"),
                *class_standings(task, {"votes": [short(each, 5) for each in votes]}, "share", mean, truth),
                *["A tree whose leaf is mixed divides its vote by the class shares there."] * is_split,
            )
        lines = tuple((name, float(answers[some].sum())) for name, some in listed_trees(count))
        working = f"= {number(answers.sum(), 6)} / {count:,} = {number(mean[0])}"
        return (
            Formula(r"\hat{y} = \frac{1}{T} \sum \text{tree}(x)", working),
            number_answer(task, float(mean[0]), truth),
            Table(("", "answer"), lines, bold=1),
        )

    def _importances(self) -> dict[str, float]:
        """Each feature's share of a tree's gain, averaged over the trees; the largest first."""
        totals = np.zeros(self.task.width)
        for tree in self.trees:
            own = np.bincount(tree.feature[tree.split_order], gains(tree)[tree.split_order], self.task.width)
            totals += own / (own.sum() or 1)
        order = np.argsort(-totals, kind="stable")
        return {self.task.space.names[j]: float(totals[j] / totals.sum()) for j in order if totals[j] > 0}

    def report(self) -> dict[str, object]:
        return super().report() | {"importances": self._importances()}

    def summary(self) -> tuple[Table, ...]:
        rows = tuple(self._importances().items())[:_MOST_LISTED]
        return (Table(("feature", "share of the gain"), rows),) if rows else ()


class ClassForest(ForestModel, Classifier):
    def probabilities(self, x: Matrix) -> Array:
        return self.outputs(x)

    def measures(self) -> tuple[Measure, ...]:
        return *super().measures(), OUT_OF_BAG_ACCURACY


class NumberForest(ForestModel, Regressor):
    def predict(self, x: Matrix) -> Array:
        return self.outputs(x)[:, 0]

    def measures(self) -> tuple[Measure, ...]:
        return *super().measures(), OUT_OF_BAG_R2
