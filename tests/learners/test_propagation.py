import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.semi_supervised import LabelPropagation

from mlexplorer.core.worksheet import Table
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange
from tests.helpers import finished, run_of, same_state, table
from tests.learners.without_labels import end_of, sentences

MODEL = "label-propagation"


def test_with_one_label_a_moon_it_succeeds_where_the_line_fails():
    for seed in range(10):
        end = finished("moons", MODEL, per_class=1, seed=seed)
        assert len(end.model.labeled_rows()) == 2
        if seed == 8:  # the lot falls on an outlier
            assert "A sit on stray points" in end.outcome.message
            end = finished("moons", MODEL, per_class=end.outcome.remedy.value, seed=seed)
        assert end.outcome.remedy is None
        assert end.scores["train"]["accuracy"] > 0.95 > end.scores["train"]["line_accuracy"], seed
        assert end.scores["validation"]["accuracy"] > 0.9


def test_it_agrees_with_scikit_learn_on_the_same_graph():
    end = finished("three-blobs", MODEL, tolerance=1e-9)
    task, kept = end.problem.task, end.model.labeled_rows()
    weights, y = end.model.graph.weights.toarray(), np.full(task.rows, -1)
    y[kept] = task.y[kept]
    oracle = LabelPropagation(kernel=lambda a, b: weights.copy(), tol=1e-9, max_iter=20_000).fit(task.x, y)
    np.testing.assert_allclose(end.model.memberships(), oracle.label_distributions_, atol=1e-5)
    np.testing.assert_allclose(end.model.probabilities(task.x), end.model.memberships(), atol=1e-12)


def test_the_line_is_logistic_regression_on_the_kept_labels():
    end = run_of("moons", MODEL, per_class=3).snapshot()
    task, kept = end.problem.task, end.model.labeled_rows()
    oracle = LogisticRegression(tol=1e-10).fit(task.x[kept], task.y[kept])
    np.testing.assert_allclose(end.model.rival().probabilities(task.x), oracle.predict_proba(task.x), atol=1e-5)


def test_hidden_labels_change_nothing():
    run = run_of("moons", MODEL, per_class=2)
    learner, task = run.stage.learner, run.stage.problem.task
    spoiled = task.take(np.arange(task.rows))
    hidden = np.setdiff1d(np.arange(task.rows), run.snapshot().model.labeled_rows())
    spoiled.y[hidden] = 1 - spoiled.y[hidden]
    ends = [learner.view(learner.advance(run.state, each, 20), each) for each in (task, spoiled)]
    assert same_state(ends[0].state, ends[1].state)
    assert (ends[0].rival().probabilities(task.x) == ends[1].rival().probabilities(task.x)).all()


def test_the_settings_say_how_many_labels_are_kept():
    def kept(**settings):
        return set(run_of("moons", MODEL, **settings).snapshot().model.labeled_rows())

    assert [len(kept(**s)) for s in ({"fraction": 0}, {}, {"fraction": 0.5}, {"keep": "all"})] == [2, 14, 72, 144]
    assert kept(per_class=1) < kept(per_class=3) < kept()


def test_rows_can_be_labeled_and_unlabeled_by_hand():
    run = run_of("rings", MODEL, per_class=0)
    assert run.outcome.status == "waiting" and run.snapshot().model.rival() is None
    y = run.stage.problem.task.y
    for row in np.argmax(y == 0), 77, np.argmax(y == 1), 77:
        model = run.snapshot().model
        run = run_of("rings", MODEL, per_class=0, **model.showing(int(row), row not in model.labeled_rows()))
    end = end_of(run)
    assert sorted(y[end.model.labeled_rows()]) == [0, 1]
    assert end.scores["train"]["accuracy"] == 1


def test_erasing_and_dragging_rows_moves_no_label_to_another():
    def labeled(run):
        return set(run.stage.problem.rows(Part.TRAIN)[run.snapshot().model.labeled_rows()].tolist())

    def edited(run, **edit):
        run.revise(run.experiment.with_change(DataChange(step=0, point=PointEdit(**edit))))

    plain = run_of("moons", MODEL, per_class=3)
    rows, index = plain.stage.problem.rows(Part.TRAIN).tolist(), int(plain.snapshot().model.labeled_rows()[3])
    run = run_of("moons", MODEL, per_class=3, **plain.snapshot().model.showing(index, None))
    run = run_of("moons", MODEL, per_class=3, **run.snapshot().model.showing(143, True))
    wanted = labeled(plain) | {rows[143]}
    edited(run, row=next(row for row in rows if row not in wanted), part=Part.UNUSED)
    edited(run, row=rows[index], cells=(("x1", 0.123),))
    assert labeled(run) == wanted
    edited(run, row=rows[143], part=Part.UNUSED)
    assert labeled(run) == labeled(plain)


def test_a_partly_empty_column_is_used_as_it_is_and_a_cut_off_piece_is_explained():
    x = np.concatenate([np.linspace(start, start + 1, 8) for start in (0, 10, 30)])
    labels = ["a", "a"] + [None] * 6 + ["b"] + [None] * 15
    end = finished(table(x=x, y=labels), MODEL, split="100/0/0")
    assert end.model.labeled_rows().tolist() == [0, 1, 8]
    assert end.model.memberships().tolist() == [[1, 0]] * 8 + [[0, 1]] * 8 + [[0, 0]] * 8
    assert "No label can reach 8 rows" in end.outcome.message
    assert "the classes tie" in sentences(end.model.why(end.problem.task.x[-1:], None))


def test_the_table_works_out_the_coming_step():
    run = run_of("three-blobs", MODEL)
    run.advance(4)
    before = run.state["amounts"]
    sums = next(block for block in run.snapshot().model.this_step() if isinstance(block, Table))
    run.advance(1)
    row = np.abs(run.state["amounts"] - before).max(axis=1).argmax()
    assert sums.rows[-1][2:] == pytest.approx(tuple(run.state["shares"][row]))
    assert sum(line[2] for line in sums.rows[:-2]) == pytest.approx(sums.rows[-2][2])
