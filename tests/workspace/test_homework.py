"""The students' copy, their answer files, and the grade sheet."""

import csv
import io
import json
import shutil
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from mlexplorer.cli import main
from mlexplorer.core.errors import InputError
from mlexplorer.engine import own_code
from mlexplorer.learners.own import loading
from mlexplorer.workspace.homework import answers
from mlexplorer.workspace.homework.answers import Answers, Attempt, ProgressFolder, Replay
from mlexplorer.workspace.homework.grading import CODE_NOT_RUN, grade
from mlexplorer.workspace.homework.items import for_student, form_of, items_of, shuffled
from mlexplorer.workspace.homework.judging import typed_number
from mlexplorer.workspace.homework.summary import standing
from mlexplorer.workspace.lessons import file
from mlexplorer.workspace.lessons.handwritten import bundled, parse
from mlexplorer.workspace.lessons.shelf import bundled_names
from tests.workspace.homework import LESSON, TEXT, good_attempts, hand_in, run_of

FIXTURES = Path(__file__).parent / "fixtures"


def points(folder, lesson=LESSON, **options):
    sheet = grade(lesson, folder, **options)
    return {paper.student: [sheet.points(paper, item) for item in sheet.items] for paper in sheet.papers}


def manifest(path):
    with zipfile.ZipFile(path) as archive:
        return archive.read("manifest.json").decode()


def printed(capsys, folder, *options):
    (lesson := folder / "homework.toml").write_text(TEXT)
    assert main(["grade", str(lesson), str(folder), *options]) == 0
    return {row["file"]: row for row in csv.DictReader(io.StringIO(capsys.readouterr().out))}


def test_the_students_copy_holds_no_answers_and_cannot_be_graded_with(tmp_path):
    file.save(own := tmp_path / "own.mllesson", LESSON)
    file.save_handout(copy := tmp_path / "copy.mllesson", LESSON)
    for secret in "SECRET", "4321.5", "0.54321", "validation.loss", '"Up",':
        assert secret in manifest(own)
        assert secret not in manifest(copy)
    assert form_of(file.load(copy)) == form_of(file.load(own)) == form_of(LESSON)
    with pytest.raises(InputError, match="students' copy"):
        grade(file.load(copy), tmp_path)
    with pytest.raises(InputError, match="with its answers"):
        file.save_handout(own, LESSON)


def test_the_students_copy_is_the_same_whichever_choice_is_right(tmp_path):
    other = parse(TEXT.replace('["Up", "Down", "Flat"], answer = "Up"', '["Flat", "Up", "Down"], answer = "Down"'), "")
    for name, lesson in ("a", LESSON), ("b", other):
        file.save_handout(tmp_path / f"{name}.mllesson", lesson)
    assert manifest(tmp_path / "a.mllesson") == manifest(tmp_path / "b.mllesson")


def test_an_answer_file_holds_the_name_the_answers_and_nothing_else(tmp_path):
    path = hand_in(tmp_path / "a", "Ada", good_attempts("Ada"))
    assert set(json.loads(manifest(path))["answers"]) == {"lesson", "form", "student", "given"}
    with zipfile.ZipFile(path) as archive:
        assert [(each.filename, each.date_time[0]) for each in archive.infolist()] == [("manifest.json", 1980)]
    assert path.stat().st_size < 3_000


def test_each_student_is_judged_by_their_own_run(tmp_path):
    hand_in(tmp_path / "a", "Ada", good_attempts("Ada"))
    hand_in(tmp_path / "b", "Ben", good_attempts("Ben") | {"1 number": Attempt(text="4320")})
    hand_in(tmp_path / "c", "Cy", good_attempts("Ada"))
    copied = good_attempts("Di")["2 number"].edit(text=good_attempts("Ada")["2 number"].text)
    hand_in(tmp_path / "d", "Di", {"2 number": copied})
    assert points(tmp_path) == {
        "Ada": [1, 2, 4, 8, 0, 0],
        "Ben": [1, 0, 4, 8, 0, 0],
        "Cy": [1, 2, 0, 0, 0, 0],
        "Di": [0, 0, 0, 0, 0, 0],
    }


def test_a_name_has_the_same_seed_however_it_is_typed():
    seeds = [for_student(LESSON, name).steps[0].experiment.seed for name in ("Zoë Ng", " ZOE\u0308  ng", "Zoe Ng")]
    assert seeds[0] == seeds[1] != seeds[2]


@pytest.mark.parametrize(
    "settings", [{}, {"learning_rate": 0.5, "penalty": "l2", "strength": 1e-6}], ids=["too slow", "not offered"]
)
def test_a_challenge_is_replayed_and_not_believed(tmp_path, settings):
    boast = Attempt(run=Replay.of(run_of("Ada", 2, 5, **settings)), seemed_right=True)
    hand_in(tmp_path / "a", "Ada", {"3 challenge": boast})
    assert points(tmp_path)["Ada"][3] == 0


def test_the_last_attempt_counts_in_an_assignment_and_the_first_in_practice(tmp_path):
    for lesson, earned in (LESSON, 1), (replace(LESSON, is_assignment=False), 0):
        rounds = ({"1 choice": Attempt(text=text)} for text in ("Down", "Flat", "Up"))
        answer = answers.load(hand_in(tmp_path / "a", "Ada", *rounds, lesson=lesson)).given["1 choice"]
        assert (answer.first.text, answer.last.text) == ("Down", "Up")
        assert points(tmp_path, lesson)["Ada"][0] == earned


def test_files_can_still_be_graded_after_a_right_answer_is_corrected(tmp_path):
    hand_in(tmp_path / "a", "Ada", {"1 choice": Attempt(text="Down")})
    assert points(tmp_path, parse(TEXT.replace('answer = "Up"', 'answer = "Down"'), ""))["Ada"][0] == 1


def test_each_bad_file_is_a_row_with_its_problem_and_the_rest_are_graded(tmp_path, capsys):
    good = hand_in(tmp_path / "ada", "Ada", good_attempts("Ada"))
    shutil.copy(good, tmp_path / "ada (1).mlanswers")
    (tmp_path / "cut.mlanswers").write_bytes(good.read_bytes()[:200])
    (tmp_path / "._ada.mlanswers").write_bytes(b"what a Mac leaves in a zip")
    file.save(tmp_path / "lesson.mllesson", LESSON)
    (tmp_path / "lesson.mllesson").rename(tmp_path / "renamed.mlanswers")
    hand_in(tmp_path / "other", "Ben", lesson=replace(LESSON, title="Last week"))
    hand_in(tmp_path / "cy1", "Cy", {"1 choice": Attempt(text="Up")})
    hand_in(tmp_path / "late" / "cy2", "cy", {"1 choice": Attempt(text="Down")})
    nonsense = Replay(experiment={"learner": 3}, step=0, has_ended=False)
    hand_in(tmp_path / "odd", "Di", {"3 challenge": Attempt(run=nonsense)})
    rows = printed(capsys, tmp_path)
    assert [rows["ada.mlanswers"][key] for key in ("student", "score", "out of", "problem")] == ["Ada", "15", "63", ""]
    problems = {"ada (1)": "copy", "cut": "damaged", "renamed": "not an", "other": "Last week", "odd": "replayed"}
    for name, word in (problems | {"cy1": "late/cy2", "late/cy2": "cy1"}).items():
        row = rows.pop(f"{name}.mlanswers")
        assert word in row["problem"] and not row["score"], row
    assert list(rows) == ["ada.mlanswers"]


def test_names_stay_text_in_the_grade_sheet(tmp_path, capsys):
    hand_in(tmp_path / "a", '=HYPERLINK("x"), Jr')
    assert printed(capsys, tmp_path)["a.mlanswers"]["student"] == '\'=HYPERLINK("x"), Jr'


def test_a_mark_is_kept_until_its_answer_changes(tmp_path):
    hand_in(tmp_path / "a", "Ada", {"4 written": Attempt(text="Because.")})
    sheet = grade(LESSON, tmp_path)
    (paper,) = sheet.papers
    assert sheet.score(paper) is None and "not been marked" in sheet.problem(paper)
    sheet.marks.give(paper.answers, sheet.items[4], 7.5)
    assert sheet.score(paper) == points(tmp_path)["Ada"][4] == 7.5
    hand_in(tmp_path / "a", "Ada", {"4 written": Attempt(text="For another reason.")})
    assert points(tmp_path)["Ada"][4] is None


def test_a_students_code_runs_only_when_asked_apart_and_for_a_limited_time(tmp_path, monkeypatch):
    trace = tmp_path / "ran.txt"
    for student, more in ("Ada", f"open({str(trace)!r}, 'w').close()"), ("Ben", "while True: pass"), ("Cy", "1 / 0"):
        replay = Replay.of(run_of(student, 4, source=own_code.template("regressor")))
        learner = replay.experiment["learner"] | {"source": f"{replay.source}\n{more}\n"}
        replay = replay.edit(experiment=replay.experiment | {"learner": learner})
        hand_in(tmp_path / student / "a", student, {"5 learner": Attempt(run=replay)})
    monkeypatch.setattr(loading, "_has_run", {})
    sheet = grade(LESSON, tmp_path)
    assert [paper.verdicts["5 learner"] for paper in sheet.papers] == [CODE_NOT_RUN] * 3
    assert not trace.exists() and sheet.score(sheet.papers[0]) is None

    assert points(tmp_path / "Ada", run_code=True)["Ada"][5] == 32
    assert trace.exists() and not loading._has_run
    for student, seconds, words in ("Ben", 2, "not finished after 2 seconds"), ("Cy", 60, "division by zero"):
        verdict = grade(LESSON, tmp_path / student, run_code=True, seconds=seconds).papers[0].verdicts["5 learner"]
        assert not verdict.is_right and words in verdict.remark


def test_a_built_in_model_is_no_learner_of_ones_own(tmp_path):
    hand_in(tmp_path / "a", "Ada", {"5 learner": Attempt(run=Replay.of(run_of("Ada", 4, learning_rate=0.5)))})
    assert points(tmp_path)["Ada"][5] == 0


def test_the_tally_counts_each_student_once(tmp_path):
    for name, text in ("a", "Up"), ("b", "Up"), ("c", "Down"), ("d", ""):
        path = hand_in(tmp_path / name, name, {"1 choice": Attempt(text=text)})
        shutil.copy(path, path.with_stem(f"{name} again"))
    sheet = grade(LESSON, tmp_path)
    assert sheet.tally(sheet.items[0]) == {"Up": 2, "Down": 1, "Flat": 0, "(no answer)": 1}


def test_progress_is_kept_by_name_and_what_cannot_be_read_is_put_aside(tmp_path):
    folder, blank = ProgressFolder(tmp_path), Answers.blank(LESSON, "Ada")
    folder.keep(kept := blank.with_attempt("1 choice", Attempt(text="Up")).edit(place=3))
    assert folder.resumed(Answers.blank(LESSON, "ADA")) == kept
    assert folder.resumed(Answers.blank(LESSON, "Ben")).given == {}
    next(tmp_path.iterdir()).write_text("damaged")
    assert folder.resumed(blank) == blank
    assert [path.read_text() for path in tmp_path.glob("*.unreadable")] == ["damaged"]


def test_the_place_of_a_choice_says_nothing_of_the_answer():
    questions = [item.part for name in bundled_names() for item in items_of(bundled(name)) if item.kind == "choice"]
    places = Counter(shuffled(each, "").index(each.answer) / (len(each.choices) - 1) for each in questions)
    by_chance = sum(1 / len(each.choices) for each in questions)
    assert [places[0], places[1]] == pytest.approx([by_chance] * 2, abs=2.5 * by_chance**0.5)


@pytest.mark.parametrize(
    ("text", "value"), {" 0.25 ": 0.25, "0,25": 0.25, "85 %": 0.85, "−3": -3, "1,234.5": 1234.5, "1e-3": 0.001}.items()
)
def test_a_number_is_read_as_people_type_it(text, value):
    assert typed_number(text) == pytest.approx(value)


@pytest.mark.parametrize("text", ["", "nan", "inf", "about 3", "3 cm"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError, match="is not a number"):
        typed_number(text)


def test_a_saved_answer_file_still_earns_its_points():
    assert points(FIXTURES / "answers-v1") == {"Ada": [1, 2, 4, 8, None, 0]}


def test_the_summary_does_not_pass_an_unreadable_number_as_answered():
    item, blank = items_of(LESSON)[1], Answers.blank(LESSON)
    said = [standing(LESSON, item, blank.with_attempt(item.key, Attempt(text=text))) for text in ("8855", "8,855")]
    assert said == ["answered", "✗ cannot be read as a number"]
