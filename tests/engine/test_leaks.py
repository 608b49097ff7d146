"""Nothing that is held out may reach the model by another way. All the tables are simulated."""

import numpy as np
import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.repeats import repeats_in
from mlexplorer.data.split import Part
from mlexplorer.data.tables.reader import read_pasted
from mlexplorer.engine.run import Run
from mlexplorer.workspace import revisions
from tests.helpers import finished, run_of, table

PARTS = Part.TRAIN, Part.VALIDATION, Part.TEST


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def typed(**columns):
    """As if read from a file."""
    return read_pasted(
        "\n".join(",".join(map(str, row)) for row in [list(columns), *zip(*columns.values(), strict=True)])
    )


def problem_of(data, model="knn", features=None, **split):
    experiment = run_of(data, model, features=features).experiment
    return Run(experiment.edit(split=experiment.split.edit(**split)), data).stage.problem


def crosses(problem, groups):
    parts = [set(groups[problem.rows(part)]) for part in PARTS]
    return sum(map(len, parts)) > len(set.union(*parts))


def noise_in_copies(rng):
    original = rng.permutation(np.repeat(np.arange(100), 4))
    x, y = rng.normal(size=(100, 3))[original], rng.choice(["a", "b"], 100)[original].tolist()
    return original, table(u=x[:, 0], v=x[:, 1], w=x[:, 2], y=y)


def test_copies_of_a_row_stay_in_one_part_so_noise_scores_as_noise(rng):
    original, data = noise_in_copies(rng)
    last = finished(data, "knn", k=1)
    assert not crosses(last.table, original) and last.scores["validation"]["accuracy"] < 0.75
    assert "300 rows repeat an earlier one" in " ".join(last.stage.notes)
    assert crosses(problem_of(data, by="rows"), original)


def test_copies_stay_in_one_fold(rng):
    original, data = noise_in_copies(rng)
    folds = [problem_of(data, fold=(i, 5)) for i in range(5)]
    assert not any(crosses(fold, original) for fold in folds)
    validated = np.concatenate([fold.rows(Part.VALIDATION) for fold in folds])
    assert sorted([*validated, *folds[0].rows(Part.TEST)]) == list(range(400))


def test_copies_are_found_behind_an_identifier_and_among_pictures(rng):
    original = np.repeat(np.arange(40), 2)
    x = rng.normal(size=(40, 2)).round(5)[original]
    assert (repeats_in(typed(id=range(1, 81), x=x[:, 0], y=x[:, 1])) == 2 * original).all()
    pictures = Column("image", "image", rng.integers(256, size=(40, 4, 4, 1), dtype=np.uint8)[original])
    album = Dataset("album", (pictures, Column.of_labels("class", ["ab"[n % 2] for n in original])), target="class")
    assert not crosses(problem_of(album), original)


def test_rows_alike_by_chance_are_split_one_by_one(rng):
    data = table(**{name: rng.choice(["p", "q", "r"], 500).tolist() for name in ("deck", "age", "sex", "lived")})
    problem = problem_of(data)
    assert problem.split.by == "rows" and [len(problem.rows(part)) for part in PARTS] == [300, 100, 100]


def dated(rng):
    days = rng.permutation(np.repeat(np.arange(100), 2))
    return days, typed(day=np.datetime64("2020-01-01") + days, sales=(days + rng.normal(size=200)).round(3))


def test_with_a_date_as_a_feature_the_latest_rows_are_held_out(rng):
    days, data = dated(rng)
    problem = problem_of(data, features={"target": "sales"})
    assert problem.choice.inputs == ("day",)
    assert [(days[problem.rows(part)].min(), days[problem.rows(part)].max()) for part in PARTS] == [
        (0, 59),
        (60, 79),
        (80, 99),
    ]
    assert "latest rows" in problem.questions[0].cause


def test_folds_by_time_train_on_the_past_alone(rng):
    days, data = dated(rng)
    for i in range(4):
        fold = problem_of(data, features={"target": "sales"}, fold=(i, 4))
        assert days[fold.rows(Part.TRAIN)].max() < days[fold.rows(Part.VALIDATION)].min()
        assert days[fold.rows(Part.VALIDATION)].max() < days[fold.rows(Part.TEST)].min()


def test_whole_groups_are_held_out(rng):
    patient = rng.integers(30, size=300)
    data = table(patient=[f"p{n}" for n in patient], x=rng.normal(size=300), y=rng.normal(size=300))
    for fold in None, (0, 3), (2, 3):
        problem = problem_of(data, by="group", column="patient", fold=fold)
        assert not crosses(problem, patient) and all(len(problem.rows(part)) > 30 for part in PARTS)
    with pytest.raises(InputError, match="needs dates or numbers"):
        problem_of(data, by="time", column="patient")


@pytest.mark.parametrize("recoded", [lambda y: y * 2.54 + 1, np.log, lambda y: -y])
def test_the_target_in_other_units_is_no_feature(recoded, rng):
    y = rng.uniform(1, 9, 100)
    problem = problem_of(table(x=rng.normal(size=100), near=y + rng.normal(0, 0.1, 100), again=recoded(y), y=y))
    assert problem.choice.inputs == ("x", "near") and "'again' is 'y' in another form" in problem.questions[0].cause


def test_the_target_as_codes_is_no_feature_unless_chosen(rng):
    code = rng.integers(3, size=100)
    data = table(x=rng.normal(size=100), code=code, y=["cab"[n] for n in code])
    assert problem_of(data).choice.inputs == ("x",)
    assert problem_of(data, features={"columns": ("x", "code")}).choice.inputs == ("x", "code")


@pytest.mark.parametrize("name", ["Roll No", "Sr.", "Seat"])
def test_a_running_number_is_no_feature(name, rng):
    data = typed(x=rng.normal(size=60), **{name: range(101, 161)}, y=np.sort(rng.normal(size=60)))
    assert problem_of(data, features={"target": "y"}).choice.inputs == ("x",)


@pytest.mark.parametrize("rule", [np.add, np.multiply, lambda a, b: np.where(a > b, "home", "away").tolist()])
def test_the_few_columns_that_determine_the_target_are_named(rule, rng):
    a, b, other = rng.uniform(1, 9, (3, 200))
    (question,) = problem_of(table(a=a, other=other, b=b, y=rule(a, b))).questions
    assert "'a' and 'b'" in question.cause and question.features == {"columns": ("other",)}


def test_a_good_fit_is_not_called_a_giveaway(rng):
    a, b, other = rng.uniform(1, 9, (3, 200))
    assert not problem_of(table(a=a, other=other, b=b, y=a + b + rng.normal(0, 0.05, 200))).questions


def test_a_new_seed_keeps_the_rows_and_a_shuffle_keeps_the_seed():
    run = run_of("iris", "mlp")
    seeded = Run(revisions.with_seed(run.experiment, 9, 0), run.dataset)
    shuffled = Run(revisions.reshuffled(run.experiment, 0), run.dataset)
    sealed = [set(each.stage.problem.rows(Part.TEST)) for each in (run, seeded, shuffled)]
    assert sealed[0] == sealed[1] != sealed[2]
    assert (run.state.parameters == shuffled.state.parameters).all()
    assert (run.state.parameters != seeded.state.parameters).any()
