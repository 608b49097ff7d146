"""Whatever an answer file holds, it is read or refused in a sentence, and the rest of the class is graded."""

import copy
import io
import json
import re
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlexplorer.core.errors import InputError
from mlexplorer.workspace.csv_export import rows_csv
from mlexplorer.workspace.homework import answers
from mlexplorer.workspace.homework.answers import Answers, Attempt
from mlexplorer.workspace.homework.grading import grade
from mlexplorer.workspace.homework.items import for_student
from mlexplorer.workspace.homework.judging import step_of
from tests.data.tables.test_properties import SEEDED
from tests.workspace.homework import LESSON, good_attempts, hand_in

WORDS = ["", "auto", "\ud800", "\0", "=1+1", "1e999", "٣", "mlp", "kmeans", "ngram", "sarsa", "world", "embedded"]
KEYS = ["name", "kind", "source", "step", "first", "learner", "1 choice", "5 learner", "self", "cls"]
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 7, 0.5, 1e308, 10**6, 10**400, *WORDS]) | st.text(max_size=3),
    lambda value: st.lists(value, max_size=2) | st.dictionaries(st.sampled_from(KEYS), value, max_size=2),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """The bytes of one student's file. The folder `class` holds another's."""
    folder = tmp_path_factory.mktemp("answers")
    hand_in(folder / "class" / "Ada", "Ada", {"1 choice": Attempt(text="Up")})
    return folder / "class", hand_in(folder / "Ben", "Ben", good_attempts("Ben")).read_bytes()


def zipped(manifest):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", manifest)
    return content.getvalue()


def manifest_of(content):
    return json.loads(zipfile.ZipFile(io.BytesIO(content)).read("manifest.json"))


def places_in(value):
    """Each (container, key), but for first attempts, which an assignment does not grade."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key]) if key != "first" else ()


def graded_with(folder, content):
    """All that the grading window does with a file. Returns its paper."""
    (folder / "Ben.mlanswers").write_bytes(content)
    sheet = grade(LESSON, folder, seconds=0.2)
    ada, ben = sheet.papers
    assert sheet.score(ada) == 1
    assert sheet.score(ben) is not None or sheet.problem(ben).endswith(".")
    assert not re.search(r"[a-z]Error\b", sheet.problem(ben)), sheet.problem(ben)
    rows_csv(sheet.rows(), text := io.StringIO())
    text.getvalue().encode()
    for item in sheet.items:
        "".join(sheet.tally(item)).encode()
        if (attempt := sheet.attempt(ben, item)) and attempt.run:
            with suppress(InputError):
                step_of(for_student(LESSON, ben.student).steps[item.index], attempt.run)
    return ben


@settings(SEEDED, max_examples=150)
@given(data=st.data())
def test_damaged_bytes_are_refused_or_change_nothing(sound, data):
    folder, content = sound
    start = data.draw(st.integers(0, len(content)))
    damaged = (
        content[:start]
        + data.draw(st.binary(max_size=4))
        + content[start + data.draw(st.integers(0, 4) | st.just(10**6)) :]
    )
    paper = graded_with(folder, damaged)
    assert paper.answers in (None, Answers.model_validate(manifest_of(content)["answers"]))


@settings(SEEDED, max_examples=300)
@given(data=st.data())
def test_any_value_in_any_place_is_graded_or_named_as_a_problem(sound, data):
    folder, content = sound
    manifest = manifest_of(content)
    for _ in range(data.draw(st.integers(1, 2))):
        places = list(places_in(manifest))
        holder, key = places[data.draw(st.integers(0, 10**6)) % len(places)]
        change = data.draw(st.sampled_from(["replace", "replace", "replace", "add", "remove"]))
        if change == "remove":
            del holder[key]
        else:
            is_new = change == "add" and isinstance(holder, dict)
            holder[data.draw(st.sampled_from(KEYS)) if is_new else key] = copy.deepcopy(data.draw(VALUES))
    graded_with(folder, zipped(json.dumps(manifest)))


@settings(SEEDED, max_examples=100)
@given(student=st.text(max_size=20), text=st.text())
def test_whatever_is_typed_comes_back(tmp_path, student, text):
    sheet = Answers.blank(LESSON, student).with_attempt("4 written", Attempt(text=text))
    answers.save(path := tmp_path / "a.mlanswers", sheet)
    assert answers.load(path) == sheet


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(('"changes": []', f'"changes": {"[" * depth}{"]" * depth}') for depth in (200, 900, 100_000)),
        ('"name": "linear"', '"name": 1'),
        ('"kind": "builtin"', '"kind": "file"'),
    ],
    ids=lambda text: text[:20],
)
def test_a_senseless_run_is_one_students_problem(sound, old, new):
    folder, content = sound
    text = json.dumps(manifest_of(content)).replace(old, new)
    paper = graded_with(folder, zipped(text))
    assert paper.trouble or isinstance(paper.verdicts["3 challenge"], str)


def test_a_small_file_that_unpacks_to_a_large_one_is_refused(sound):
    folder, content = sound
    assert (
        "the limit is 10 MB" in graded_with(folder, zipped(json.dumps(manifest_of(content)) + " " * 11_000_000)).trouble
    )
