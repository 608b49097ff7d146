"""Text for language models: reading it, its two forms, its split and its alphabet."""

import unicodedata

import pandas as pd
import pytest

import mlexplorer
from mlexplorer.cli import main
from mlexplorer.core.errors import InputError
from mlexplorer.data import plain_text
from mlexplorer.data.plain_text import looks_like_text
from mlexplorer.data.split import Part

ITEMS = [f"{first}{last}" for first in ("José ", "Zoë ", "NA", "null, ", '"Ré') for last in "abcdefghijklmnop"]
LINE = "It is a truth universally acknowledged, that a single man, in possession of {} pounds,"
WRAPPED = [LINE.format(n) for n in range(300)]
VERSE = [line for n in range(30) for line in (f"The sea was calm on night {n},", f"and calm the morning {n} too", "")]
PARTS = Part.TRAIN, Part.VALIDATION, Part.TEST


def problem_of(data, **options):
    return mlexplorer.start(data, model="ngram", **options).run.stage.problem


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: f"\n{text}\n\n".replace("\n", " \n\n").encode(),
    ],
    ids=["plain", "windows", "utf-16", "western", "decomposed", "double-spaced"],
)
def test_a_list_gives_the_same_items_and_split_however_it_was_saved(saved, tmp_path):
    (tmp_path / "list.txt").write_bytes(saved("\n".join(ITEMS)))
    found, clean = problem_of(tmp_path / "list.txt"), problem_of(ITEMS)
    assert sorted(item for part in PARTS for item in found.texts(part)) == sorted(ITEMS)
    assert [found.texts(part) for part in PARTS] == [clean.texts(part) for part in PARTS]


@pytest.mark.parametrize("words", ["αβγ δέ", "سلام دنیا", "नमस्ते", "天地玄黄", "😀🙂🙃"])
def test_any_script_comes_back_as_it_went_in(words, tmp_path, capsys):
    (text := tmp_path / "a.txt").write_text(f"{words}\n", "utf-8")
    assert main(["train", str(text), "--model", "ngram", "--set", "n=4", "--save", str(tmp_path / "a.mlexp")]) == 0
    capsys.readouterr()
    assert main(["generate", str(tmp_path / "a.mlexp"), "--temperature", "0", "--count", "1"]) == 0
    assert capsys.readouterr().out == f"{words}\n"


@pytest.mark.parametrize("lines", [WRAPPED, VERSE, [" ".join(WRAPPED)], ["x" * 999 + "y" * 4_000]])
def test_running_text_is_cut_in_blocks_that_lose_nothing(lines):
    problem = problem_of(lines)
    assert problem.is_running and all(len(problem.rows(part)) for part in PARTS)
    assert "".join(problem.column.values) == "\n".join(lines).strip() + "\n"


def test_the_form_can_be_chosen():
    assert not problem_of(WRAPPED, text_as="items").is_running
    assert problem_of(ITEMS, text_as="running").is_running
    with pytest.raises(InputError, match="as running text"):
        problem_of([" ".join(WRAPPED)], text_as="items")


def test_copies_of_an_item_stay_in_one_part_whatever_else_their_rows_hold():
    problem = problem_of(pd.DataFrame({"name": ITEMS * 3, "year": range(240)}), features="name")
    train, validation, test = (set(problem.texts(part)) for part in PARTS)
    assert len(train) + len(validation) + len(test) == len(ITEMS) and validation and test


def test_held_out_text_changes_neither_the_alphabet_nor_the_model():
    first = mlexplorer.start(ITEMS, model="transformer").advance(3)
    parts = first.run.stage.problem.parts
    spoiled = [
        item if part == Part.TRAIN else f"{item}Ω long" * (1 + part) for item, part in zip(ITEMS, parts, strict=True)
    ]
    second = mlexplorer.start(spoiled, model="transformer").advance(3)
    assert second.report()["metrics"]["train"] == first.report()["metrics"]["train"]
    assert "Ω" not in second.run.stage.problem.alphabet
    assert any("lacks" in note and "Ω" in note for note in second.report()["notes"])


def test_a_table_gives_its_text_column_or_the_one_that_is_named():
    assert problem_of("reviews").column.name == "text"
    assert set(problem_of("penguins", features="island").column.values) == {"Biscoe", "Dream", "Torgersen"}
    for features, words in (None, "none here"), ("body mass", "holds number"), (["sex", "island"], "one column"):
        with pytest.raises(InputError, match=words):
            problem_of("penguins", features=features)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b" \r\n\n", "is empty"),
        (bytes(range(256)) * 20, "cannot be read as plain text"),
        ("\n".join(map(chr, range(0x4E00, 0x4E00 + 11_000))).encode(), "different characters; the limit is 6,000"),
    ],
    ids=["empty", "blank", "binary", "alphabet"],
)
def test_what_is_no_text_to_learn_from_gets_a_sentence(content, words, tmp_path):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(InputError, match=words):
        problem_of(tmp_path / "a.txt")


def test_a_text_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(plain_text, "read_texts", None)
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(plain_text.MOST_BYTES + 1)
    with pytest.raises(InputError, match="limit is 20 MB"):
        problem_of(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("lines", "is_text"),
    [
        (ITEMS, True),
        (["31415926=62951413", "12+30=42"], True),
        (
            ["One paragraph of prose, with a comma or two in it, as it is pasted from a page of some book or other."],
            True,
        ),
        (VERSE[1::3], True),
        (["name,kind", "ann,a", "bo,b"], False),
        (["Title", *(f"{item}\tyes" for item in ITEMS)], False),
        (["x y", "1 2.5", "3 4"], False),
        (["@relation r", "@attribute a {x,y}", "@data", "x"], False),
    ],
)
def test_the_window_tells_text_from_a_table(lines, is_text):
    assert looks_like_text("\n".join(lines)) == is_text
