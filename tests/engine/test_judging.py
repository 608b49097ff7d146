import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

import mlexplorer
from mlexplorer import InputError
from mlexplorer.cli import main
from mlexplorer.core.progress import unwatched
from mlexplorer.data.split import Part
from mlexplorer.engine.comparison import chance_of_gap
from mlexplorer.engine.inference import inference
from mlexplorer.scenes.exploring.columns import glance, links
from mlexplorer.scenes.exploring.pairs import correlations, pairs
from mlexplorer.scenes.judging.fit_checks import calibration, residuals
from mlexplorer.scenes.judging.influence import dependence, importance
from mlexplorer.scenes.judging.sheets import group_sheet
from mlexplorer.scenes.studies.part_scores import key_of, part_scores

ALL = {"split": "100/0/0"}


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(1)
    a, b, idle = rng.normal(50, 10, 600), rng.uniform(0, 1, 600), rng.normal(size=600)
    group, s = rng.choice(["p", "q"], 600), (a - 50) / 10 + b
    targets = {
        "amount": 3 * a + 20 * b + rng.normal(0, np.where(group == "q", 20, 2)),
        "rare": np.where(2 * s + rng.logistic(size=600) > 4.5, "fraud", "ok"),
        "even": np.where(s + rng.logistic(size=600) > 0.5, "yes", "no"),
        "three": np.array(["low", "mid", "top"])[np.digitize(s + rng.normal(size=600), [0, 1.5])],
        "count": rng.poisson(np.exp(2 + s / 3)),
        "wild": rng.negative_binomial(1, 0.05, 600),
        "size": rng.gamma(5, np.exp(s / 2)),
    }
    return pd.DataFrame({"a": a, "b": b, "idle": idle, "group": group, **targets})


def train(frame, model, target, features=("a", "b", "idle"), **options):
    return mlexplorer.train(frame, model=model, target=target, features=features, **options)


def rows_of(run, frame, part=Part.VALIDATION):
    return frame.iloc[run.run.snapshot().table.rows(part)]


@pytest.mark.parametrize(("target", "positive"), [("even", "yes"), ("rare", "fraud"), ("three", None)])
@pytest.mark.parametrize("model", ["logistic", "knn", "forest"])
def test_class_measures_agree_with_scikit_learn(frame, model, target, positive):
    run = train(frame, model, target)
    rows, found = rows_of(run, frame), run.report()
    y, called, chances = rows[target], run.predict(rows), run.probabilities(rows)
    how = {"pos_label": positive, "average": "binary"} if positive else {"average": "macro"}
    expected = dict(
        zip(
            ("precision", "recall", "f1"),
            metrics.precision_recall_fscore_support(y, called, zero_division=0, **how),
            strict=False,
        )
    )
    if positive:
        expected["auc"] = metrics.roc_auc_score(y == positive, chances[:, found["classes"].index(positive)])
    else:
        expected["auc"] = metrics.roc_auc_score(y, chances, multi_class="ovr")
    assert found.get("positive") == positive
    assert {key: found["metrics"]["validation"][key] for key in expected} == pytest.approx(expected)
    assert {key: run.score(rows)[key] for key in expected} == pytest.approx(expected)
    assert found["baseline"]["validation"]["auc"] == 0.5


def test_number_measures_agree_with_scikit_learn(frame):
    run = train(frame, "tree", "amount")
    rows, found = rows_of(run, frame), run.report()["metrics"]["validation"]
    assert found["rmse"] == pytest.approx(metrics.root_mean_squared_error(rows.amount, run.predict(rows)))
    assert found["mae"] == pytest.approx(metrics.mean_absolute_error(rows.amount, run.predict(rows)))


@pytest.mark.parametrize(("target", "leader"), [("rare", "f1"), ("even", "accuracy")])
def test_studies_lead_with_f1_only_for_a_rare_class(frame, target, leader):
    run = train(frame, "knn", target)
    assert run.sweep({"k": [1, 9]}).attrs["measure"] == run.compare("tree").attrs["measure"] == leader


@pytest.mark.parametrize("target", ["rare", "three"])
@pytest.mark.parametrize("optimizer", ["newton", "sgd"])
def test_class_weights_agree_with_scikit_learn(frame, target, optimizer):
    run = train(frame, "logistic", target, class_weight="balanced", optimizer=optimizer, **ALL)
    x = frame[["a", "b", "idle"]]
    peer = LogisticRegression(C=np.inf, class_weight="balanced", solver="newton-cg", tol=1e-10).fit(x, frame[target])
    assert run.report()["status"] == "converged"
    np.testing.assert_allclose(run.probabilities(x), peer.predict_proba(x), atol=1e-4)


def test_class_weights_make_a_network_find_more_of_a_rare_class(frame):
    plain, balanced = (
        train(frame, "mlp", "rare", class_weight=w, epochs=30, **ALL).report() for w in ("none", "balanced")
    )
    assert balanced["metrics"]["train"]["recall"] > plain["metrics"]["train"]["recall"] + 0.15


@pytest.mark.parametrize("scale", ["standard", "none"])
@pytest.mark.parametrize(
    ("model", "target", "options", "family"),
    [
        ("linear", "amount", {}, None),
        ("linear", "amount", {"loss": "half-squared", "reduction": "sum"}, None),
        ("glm", "amount", {"family": "gaussian"}, None),
        ("logistic", "even", {}, sm.families.Binomial()),
        ("glm", "count", {"family": "poisson"}, sm.families.Poisson()),
        ("glm", "size", {"family": "gamma"}, sm.families.Gamma(sm.families.links.Log())),
    ],
)
def test_standard_errors_agree_with_statsmodels(frame, model, target, options, family, scale):
    found = train(
        frame,
        model,
        target,
        ("a", "b", "idle", "group"),
        scale=scale,
        optimizer="newton" if scale == "none" else None,
        **options,
        **ALL,
    ).report()
    x = sm.add_constant(frame[["a", "b", "idle"]].assign(**{"group=q": 1.0 * (frame.group == "q")}))
    y = 1.0 * (frame.even == "yes") if target == "even" else frame[target]
    peer = sm.GLM(y, x, family).fit(tol=1e-12, use_t=target == "size") if family else sm.OLS(y, x).fit()
    assert {"const": found["intercept_standard_error"], **found["standard_errors"]} == pytest.approx(
        dict(peer.bse), rel=1e-4
    )
    assert found["p_values"] == pytest.approx(dict(peer.pvalues[1:]), rel=2e-3, abs=1e-20)
    np.testing.assert_allclose(list(found["intervals"].values()), peer.conf_int()[1:], rtol=1e-3)


@pytest.mark.parametrize(
    ("model", "target", "options", "reason"),
    [
        ("linear", "amount", {"penalty": "l2"}, "penalty"),
        ("linear", "amount", {"loss": "huber"}, "likelihood"),
        ("linear", "amount", {"epochs": 2}, "only at the optimum"),
        ("linear", "amount", {"add": {"c": "a + b"}, "features": ("a", "b", "c")}, "combinations"),
        ("linear", "amount", {"split_by_group": "count"}, "not independent"),
        ("logistic", "three", {}, "more than two"),
        ("logistic", "rare", {"class_weight": "balanced"}, "Class weights"),
        ("logistic", "big", {"add": {"big": "a > 50"}}, "separable"),
        ("glm", "wild", {"family": "poisson"}, "times as much as Poisson"),
    ],
)
def test_where_they_do_not_hold_there_is_the_reason_instead(frame, model, target, options, reason):
    run = train(frame, model, target, **options)
    assert "standard_errors" not in run.report()
    assert reason in inference(run.run.snapshot())


def test_a_comparison_scores_each_model_as_a_sweep_would(frame):
    run = train(frame, "linear", "amount")
    tree = train(frame, "tree", "amount", max_depth=1)
    table = run.compare("knn", tree, metric="mae")
    assert list(table.scores[2]) == list(tree.sweep({"max_depth": [1]}, metric="mae").scores[0])
    assert (table.standing[0], table.standing[2]) == ("best", "worse")
    assert run.compare(train(frame, "linear", "amount", ("a", "b"))).standing.tolist().count("within the noise") == 1


def test_a_comparison_reads_no_test_row(frame):
    run = train(frame, "linear", "amount")
    spoiled = frame.copy()
    spoiled.loc[rows_of(run, frame, Part.TEST).index, ["a", "amount"]] *= -7
    assert list(train(spoiled, "linear", "amount").compare("tree")["mean"]) == list(run.compare("tree")["mean"])


def test_a_model_of_other_rows_or_another_target_is_not_ranked(frame):
    others = train(frame, "linear", "amount", where="b > 0.5"), train(frame, "linear", "size")
    table = train(frame, "linear", "amount").compare(*others)
    assert list(table.status) == ["scored", "refused", "refused"]
    assert "leaves out rows" in table.reason[1] and "predicts 'size'" in table.reason[2]


def test_the_noise_test_is_the_paired_t_test_with_a_wider_error():
    first, second = [0.8, 0.82, 0.85, 0.79, 0.9], [0.78, 0.81, 0.8, 0.79, 0.84]
    t = stats.ttest_rel(first, second).statistic / np.sqrt(1 + 5 / 4)
    assert chance_of_gap(first, second) == pytest.approx(2 * stats.t.sf(t, 4))
    assert chance_of_gap(first, first) == 1


def test_the_compare_command(capsys):
    words = ["compare", "iris", "--models", "knn,tree", "--set", "tree.max_depth=1", "--metric", "F1"]
    assert main([*words, "--json"]) == 0
    results = json.loads(capsys.readouterr().out)["results"]
    assert [(each["model"], each["standing"]) for each in results] == [("knn", "best"), ("tree", "worse")]
    assert main(words) == 0
    assert "Best: knn, macro F1" in capsys.readouterr().out
    for wrong, cause in (
        (["--metric", "rmse"], "scored by"),
        (["--set", "k=3"], "MODEL.KEY"),
        (["--models", "knn,linear"], "predicts numbers"),
    ):
        assert main([*words[:4], *wrong]) == 2
        assert cause in capsys.readouterr().err


def test_predicting_on_a_file_with_the_truth_scores_it(frame, tmp_path, capsys):
    old, new, saved = tmp_path / "old.csv", tmp_path / "new.csv", tmp_path / "p.mlexp"
    frame[:400].to_csv(old, index=False)
    frame[400:].to_csv(new, index=False)
    run = train(old, "logistic", "even")
    run.save(saved)
    assert main(["predict", str(saved), str(new)]) == 0
    right = np.mean(run.predict(new) == frame.even[400:])
    assert (
        f"200 rows with a known 'even', with the baseline in brackets: accuracy {100 * right:.3g}%"
        in capsys.readouterr().err
    )
    with pytest.raises(InputError, match="rows that the model was made from"):
        run.score(old)
    with pytest.raises(InputError, match="does not know"):
        run.score(frame[400:].assign(even="maybe"))


def test_importance_finds_what_is_used_even_through_a_computed_column(frame):
    snapshot = train(frame, "linear", "amount", ("twice", "b", "idle"), add={"twice": "2 * a"}).run.snapshot()
    losses = {name: each.mean() for name, each in importance(snapshot, "r2", unwatched).losses.items()}
    assert min(losses["a"], losses["twice"]) > 1 and losses["b"] > 0.02 > abs(losses["idle"])


def test_the_dependence_of_a_line_is_its_slope(frame):
    run = train(frame, "linear", "amount", ("a", "b", "twice"), add={"twice": "b * b"})
    found, weights = dependence(run.run.snapshot(), "b", 0, unwatched), run.report()["coefficients"]
    expected = weights["b"] * found.values + weights["twice"] * found.values**2
    np.testing.assert_allclose(np.diff(found.mean), np.diff(expected))


def test_calibration_agrees_with_scikit_learn(frame):
    run = train(frame, "logistic", "even")
    rows, found = rows_of(run, frame), calibration(run.run.snapshot(), Part.VALIDATION)
    observed, claimed = calibration_curve(rows.even == "yes", run.probabilities(rows)[:, 1], n_bins=10)
    np.testing.assert_allclose([found.claimed, found.observed], [claimed, observed])
    interval = stats.binomtest(round(observed[3] * found.counts[3]), found.counts[3]).proportion_ci(method="wilson")
    assert (found.low[3], found.high[3]) == pytest.approx(tuple(interval), abs=1e-4)


def test_residuals_belong_to_their_rows_and_groups_show_who_is_failed(frame):
    run = train(frame, "linear", "amount")
    rows, snapshot = rows_of(run, frame), run.run.snapshot()
    found, missed = residuals(snapshot, Part.VALIDATION), rows.amount - run.predict(rows)
    np.testing.assert_allclose(found.residuals, missed[found.rows])
    assert found.expected[found.residuals.argmax()] == pytest.approx(stats.norm.ppf(1 - 0.5 / len(rows)))
    table = group_sheet(snapshot, "group", Part.VALIDATION)[0]
    expected = [*missed.abs().groupby(rows.group).mean(), missed.abs().mean()]
    assert list(map(float, table.column("MAE"))) == pytest.approx(expected, rel=1e-3)
    assert sum(group_sheet(snapshot, "a", Part.VALIDATION)[0].column("rows")) == 2 * len(rows)


def test_looking_first_reads_no_test_row(frame):
    run = train(frame, "linear", "amount")
    problem, seen = run.run.snapshot().table, frame.drop(rows_of(run, frame, Part.TEST).index)
    assert links(problem, unwatched)["a"] == pytest.approx(seen.a.corr(seen.amount))
    found = pairs(problem, 4, unwatched)
    np.testing.assert_allclose(found.correlations, seen[list(found.names)].corr())
    cards = {card.name: card for card in glance(problem, True, unwatched).cards}
    np.testing.assert_allclose(cards["group"].shares[0], seen.group.value_counts(normalize=True).sort_index())
    np.testing.assert_allclose(cards["a"].shares[0], np.histogram(seen.a, 16)[0] / len(seen))


def test_correlations_use_the_rows_that_have_both_values():
    table = np.random.default_rng(0).normal(1e6, 1, (50, 3)).cumsum(axis=1)
    table[:9, 0] = table[5:20, 1] = np.nan
    np.testing.assert_allclose(correlations(table), pd.DataFrame(table).corr())


def test_the_test_result_is_only_for_the_model_whose_look_was_counted(frame):
    run = train(frame, "logistic", "rare")
    snapshot, rows = run.run.snapshot(), rows_of(run, frame, Part.TEST)
    _, every, confusion = part_scores(snapshot, key_of(snapshot))
    assert len(every.rows) == 5
    assert [list(row[1:]) for row in confusion.rows] == metrics.confusion_matrix(rows.rare, run.predict(rows)).tolist()
    (sealed,) = part_scores(run.rewind(1).run.snapshot(), key_of(snapshot))
    assert sealed.rows[-1][2:] == ("sealed", "sealed")


def test_the_comparison_in_the_project_lesson_comes_out_as_it_says():
    features = "income", "amount", "years in job", "late before", "region", "burden"
    run = mlexplorer.start("loans", model="logistic", add={"burden": "amount / income"}, features=features)
    assert list(run.compare("tree", "boosting").standing) == ["within the noise", "worse", "best"]
    assert (
        next(iter(links(mlexplorer.start("loans", model="logistic").run.snapshot().table, unwatched))) == "letters sent"
    )
