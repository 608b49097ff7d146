"""The three language models: against counting by hand and PyTorch, and what they write."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import mlexplorer
from mlexplorer.cli import main
from mlexplorer.core.capabilities.language import Ablation
from mlexplorer.core.errors import CodeError, InputError, InputWarning
from mlexplorer.core.prompts import Prompt
from mlexplorer.core.worksheet import Table
from mlexplorer.data.sources import Builtin
from mlexplorer.data.split import Part
from mlexplorer.learn import cross_entropy, grad, softmax
from mlexplorer.learners.language.batches import batch_at
from mlexplorer.learners.language.rnn.algorithm import Recurrent
from mlexplorer.learners.language.transformer.algorithm import Transformer
from mlexplorer.scenes.sequences.asking import Asking
from mlexplorer.scenes.sequences.attention import attention, row_by_hand
from mlexplorer.scenes.sequences.counts import count_table
from mlexplorer.scenes.sequences.next_token import next_token
from mlexplorer.scenes.sequences.states import states
from mlexplorer.scenes.sequences.surprise import surprise
from mlexplorer.scenes.sequences.writing import writing
from tests.learners.test_copies import copied

pytestmark = pytest.mark.filterwarnings("ignore:The model is used as it is")
MODELS = "ngram", "rnn", "transformer"
NAMES = Builtin(name="names").load().columns[0].values[::149][:200].tolist()
PROSE = Builtin(name="novel").load().columns[0].values[3:40].tolist()
PYTORCH = np.load(Path(__file__).parent.parent / "numerics" / "fixtures" / "pytorch.npz")


@pytest.fixture(scope="module")
def reverser():
    return mlexplorer.train("reverse", model="transformer", layers=1, heads=1)


@pytest.mark.parametrize(("case", "model"), [("rnn", Recurrent(units=8)), ("transformer", Transformer(width=8))])
def test_values_and_gradients_are_those_of_pytorch(case, model):
    x, y, prefix = PYTORCH["text x"], PYTORCH["text y"], f"{case} parameter "
    p = {key.removeprefix(prefix): PYTORCH[key] for key in PYTORCH if key.startswith(prefix)}
    np.testing.assert_allclose(model.scores(p, x), PYTORCH[f"{case} scores"], atol=1e-10)
    assert cross_entropy(model.scores(p, x), y) == pytest.approx(PYTORCH[f"{case} loss"])
    for name, found in grad(lambda p: cross_entropy(model.scores(p, x), y))(p).items():
        np.testing.assert_allclose(found, PYTORCH[f"{case} gradient {name}"], atol=1e-10)


@pytest.mark.parametrize("shift", [0, 1e4, -1e4])
def test_softmax_is_the_same_far_from_zero(shift):
    scores = np.float32([[0, 1, -np.inf], [2, 2, 2]]) + np.float32([[shift], [0]])
    np.testing.assert_allclose(softmax(scores), [[1 / (1 + np.e), 1 / (1 + 1 / np.e), 0], [1 / 3] * 3], rtol=1e-6)


@pytest.mark.parametrize("model", MODELS)
def test_no_position_sees_the_future(model):
    fitted = mlexplorer.start(NAMES, model=model).advance(20).run.snapshot().model
    x = np.random.default_rng(0).integers(1, 20, (4, 9))
    scores = fitted.algorithm.scores(fitted.state.values, x)
    for place in range(1, 9):
        other = np.hstack([x[:, :place], x[:, place:] % 19 + 1])
        changed = fitted.algorithm.scores(fitted.state.values, other)
        np.testing.assert_allclose(changed[:, :place], scores[:, :place], atol=1e-6)
        assert not np.allclose(changed[:, place], scores[:, place])


def test_a_copy_that_sees_the_future_is_refused_unless_it_means_to():
    run = mlexplorer.start(NAMES, model="transformer").run
    with pytest.raises(CodeError, match="later tokens"):
        copied(run, " + future", "")
    cheat = copied(run, "\n\n    def scores(", "\n\n    may_see_the_future = True\n\n    def scores(")
    assert copied(cheat, " + future", "").snapshot().model.sees_the_future()


@pytest.mark.parametrize("n", [1, 2, 4])
def test_the_ngram_loss_is_that_of_counting_by_hand(n):
    snapshot = mlexplorer.train(NAMES, model="ngram", n=n, smoothing=0.3).run.snapshot()
    problem = snapshot.problem

    def grams(part):
        padded = [
            "\n" * (n - 1) + "".join(c for c in name if c in problem.alphabet) + "\n" for name in problem.texts(part)
        ]
        return [name[place : place + n] for name in padded for place in range(len(name) - n + 1)]

    counts, totals = Counter(grams(Part.TRAIN)), Counter(gram[:-1] for gram in grams(Part.TRAIN))
    chances = [(counts[g] + 0.3) / (totals[g[:-1]] + 0.3 * len(problem.alphabet)) for g in grams(Part.VALIDATION)]
    assert snapshot.scores["validation"]["loss"] == pytest.approx(-np.log(chances).mean())
    assert snapshot.outcome.status == "converged"


def test_the_baseline_is_counting_single_characters():
    snapshot = mlexplorer.train(PROSE, model="ngram", n=1, smoothing=1e-6).run.snapshot()
    assert snapshot.baseline(Part.TRAIN)["loss"] == pytest.approx(snapshot.scores["train"]["loss"], abs=1e-3)


def test_a_cell_of_the_table_is_worked_from_its_count():
    snapshot = mlexplorer.train(["ab", "ab.", "ac"], model="ngram", n=2, smoothing=1, split="100/0/0").run.snapshot()
    table = count_table(snapshot, Asking("a"), 30, 30)
    assert table.worked(table.asked, table.nexts.index("b")) == "p(b | a) = (2 + 1) / (3 + 1 × 5) = 37.5%"
    np.testing.assert_allclose(table.chances.sum(axis=1), 1)


@pytest.mark.parametrize("data", [NAMES, PROSE], ids=["items", "running"])
def test_an_epoch_predicts_each_token_once(data):
    training = mlexplorer.start(data, model="rnn", context=5, batch_size=7)
    model, steps = training.run.snapshot().model, training.run.stage.steps_per_epoch
    for epoch in 0, 1:
        ys = [batch_at(model.task, model.algorithm, 0, epoch * steps + step)[1] for step in range(steps)]
        seen = Counter(model.task.decoded(np.concatenate([y[y >= 0] for y in ys])))
        end = "" if data is PROSE else "\n"
        assert seen == Counter("".join(row + end for row in training.run.stage.problem.texts(Part.TRAIN)))


def test_running_text_is_scored_with_at_least_half_of_the_context():
    model = mlexplorer.start(PROSE, model="transformer", context=8).advance(30).run.snapshot().model
    text, surprises = model.task, model.along(model.task)[0]
    start, stop = text.x[2]
    for place in range(start + 1, stop + 1):
        firsts = range(max(start, place - 8), max(start, place - 4) + 1)
        rows = (text.tokens[None, first:place].astype(int) for first in firsts)
        plain = [-np.log(softmax(model.next_scores(row))[0, text.tokens[place]]) for row in rows]
        assert np.isclose(plain, surprises[place], atol=1e-4).any()


@pytest.mark.parametrize("model", MODELS)
def test_defaults_suit_200_items(model):
    snapshot = mlexplorer.train(NAMES, model=model).run.snapshot()
    assert snapshot.scores["validation"]["loss"] < snapshot.baseline(Part.VALIDATION)["loss"] - 0.05
    assert snapshot.scores["validation"]["loss"] < 1.03 * snapshot.curves.series["validation", "loss"].min()


def test_one_head_learns_the_mirror_and_needs_the_positions(reverser):
    snapshot = reverser.run.snapshot()
    assert snapshot.scores["validation"]["accuracy"] >= 0.99
    assert reverser.generate(1, prompt="31415926=", temperature=0) == ["31415926=62951413"]
    weights = attention(snapshot, Asking("31415926=6295141"), (0, 0), None).weights[0, 0]
    assert weights[9:].argmax(axis=1).tolist() == [8, 7, 6, 5, 4, 3, 2, 1]
    for ablation in Ablation(positions=True), Ablation(frozenset([(0, 0)])):
        assert snapshot.model.without(ablation).scores(snapshot.table.samples(Part.VALIDATION))["accuracy"] < 0.01


def test_answers_right_counts_what_it_would_write(reverser):
    early = mlexplorer.Training(reverser.run.branch())
    steps, shares = early.curves["step"], early.curves["validation accuracy"]
    early.rewind(int(steps[np.abs(shares - 0.5).argmin()]))
    model, items = early.run.snapshot().model, early.run.stage.problem.texts(Part.VALIDATION)[:60]
    right = [early.generate(1, prompt=item[:9], temperature=0) == [item] for item in items]
    assert model.scores(model.task.like(items))["accuracy"] == np.mean(right)


def test_the_row_by_hand_adds_up(reverser):
    keys, values = (b for b in row_by_hand(reverser.run.snapshot(), Asking("3141"), (0, 0), 3) if isinstance(b, Table))
    row = attention(reverser.run.snapshot(), Asking("3141"), (0, 0), 3).row
    scores = np.array(keys.column("s")[1:], float)
    np.testing.assert_allclose(scores, row.keys @ row.query / 32**0.5, atol=0.006)
    np.testing.assert_allclose(np.array(keys.column("w")[1:], float), softmax(scores), atol=0.006)
    mixed = np.array(values.column("w")[:-1], float) @ np.array(values.column("1")[:-1], float)
    assert float(values.column("1")[-1]) == pytest.approx(mixed, abs=0.02)


def test_the_gradient_fades_back_through_time_as_the_chain_rule_says():
    snapshot = mlexplorer.start(PROSE, model="rnn", units=16).advance(3).run.snapshot()
    seen, p = states(snapshot, Asking("it is a truth")), snapshot.state.values
    chances = softmax(seen.values[-1] @ p["out"])
    g, lengths = p["out"] @ (chances - (chances == chances.max())), []
    for h in seen.values[::-1]:
        lengths.insert(0, np.linalg.norm(g))
        g = p["W"] @ (g * (1 - h**2))
    np.testing.assert_allclose(seen.gradients, np.divide(lengths, lengths[-1]), rtol=1e-3)
    assert seen.gradients[0] < 0.01


@pytest.mark.parametrize("temperature", [0.5, 1, 2])
def test_it_draws_by_the_chances_that_it_shows(temperature):
    training = mlexplorer.train(NAMES, model="ngram", n=2)
    shown = next_token(training.run.snapshot(), Asking("ma"), temperature)
    with pytest.warns(InputWarning, match="had not ended|only the last"):
        drawn = Counter(
            text[2:] or "\n" for text in training.generate(4_000, prompt="ma", temperature=temperature, length=1)
        )
    shares = [drawn[training.run.stage.problem.alphabet[token]] / 4_000 for token in shown.tokens]
    np.testing.assert_allclose(shares, shown.chances, atol=0.025)


def test_surprise_is_minus_the_log_of_the_chance_shown():
    snapshot = mlexplorer.start(NAMES, model="transformer").advance(20).run.snapshot()
    shown = next_token(snapshot, Asking("ann"), 1)
    chance = shown.chances[shown.tokens == snapshot.problem.alphabet.index("a")].item()
    assert surprise(snapshot, Asking("anna")).prompt.surprises[-1] == pytest.approx(-np.log(chance), abs=1e-5)


def test_earlier_samples_are_what_it_wrote_then_and_copies_are_marked():
    training = mlexplorer.train(NAMES, model="ngram", n=6, smoothing=1e-4)
    now, items = writing(training.run.snapshot(), Asking(), 1, 3), training.run.stage.problem.texts(Part.TRAIN)
    assert [sample.is_copied.all() for sample in now.samples[-1]] == [each.text in items for each in now.samples[-1]]
    assert any(sample.text in items for sample in now.samples[-1])
    then = writing(training.rewind(now.steps[1]).run.snapshot(), Asking(), 1, 0)
    assert [sample.text for sample in then.samples[-1]] == [sample.text for sample in now.samples[1]]


def test_in_running_text_long_stretches_are_marked_as_copied():
    snapshot = mlexplorer.train(PROSE, model="ngram", n=8, smoothing=1e-6).run.snapshot()
    samples = writing(snapshot, Asking(), 1, 0).samples[-1]
    assert any(is_copied.any() for _, is_copied in samples)
    for text, is_copied in samples:
        starts = [start for start in range(len(text) - 19) if text[start : start + 20] in snapshot.problem.task.written]
        assert set(np.flatnonzero(is_copied)) == {start + step for start in starts for step in range(20)}


def test_the_command_prints_what_python_gives_and_a_project_rewinds(reverser, tmp_path, capsys):
    reverser.save(path := tmp_path / "a.mlexp")
    assert main(["generate", str(path), "--count", "3", "--prompt", "12", "--seed", "4"]) == 0
    assert capsys.readouterr().out.splitlines() == reverser.generate(3, prompt="12", seed=4)
    earlier = mlexplorer.Training(reverser.run.branch()).rewind(37)
    assert mlexplorer.load(path).rewind(37).report() == earlier.report()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"prompt": "12x"}, "has no 'x'"),
        ({"prompt": "1\n2"}, "no line break"),
        ({"prompt": "1" * 3_000}, "limit is 2,000"),
        ({"temperature": -1}, "temperature must be"),
        ({"temperature": float("nan")}, "temperature must be"),
        ({"length": 0}, "length must be"),
        ({"count": 90_000}, "fewer or shorter"),
    ],
)
def test_what_cannot_be_written_gets_a_sentence(reverser, options, words):
    with pytest.raises(InputError, match=words):
        reverser.generate(**options)


def test_a_prompt_past_the_context_is_cut_and_says_so(reverser):
    with pytest.warns(InputWarning) as said:
        (text,) = reverser.generate(1, prompt="1" * 30)
    assert text.startswith("1" * 30) and "only the last 18 characters" in str(said[0].message)
    assert Prompt.of("1" * 18, reverser.run.snapshot().model).cut_short == ""


def test_a_model_of_rows_takes_no_prompt():
    with pytest.raises(InputError, match="no prompt"):
        mlexplorer.train("faithful", model="gmm").generate(prompt="a")


@pytest.mark.parametrize(("rate", "cause"), [(1e-7, "so low"), (10, "too high")])
def test_a_rate_far_off_is_named(rate, cause):
    training = mlexplorer.train(NAMES, model="rnn", units=16, steps=40, learning_rate=rate)
    assert cause in training.run.outcome.message and training.run.outcome.remedy


def test_the_curve_follows_the_first_steps_in_which_most_is_learned():
    training = mlexplorer.start("names", model="rnn").advance(100)
    steps, losses = training.curves["step"], training.curves["validation loss"]
    for step in 12, 30, 70:
        truth = training.rewind(step).report()["metrics"]["validation"]["loss"]
        assert np.interp(step, steps, losses) == pytest.approx(truth, abs=0.05)
