from mlexplorer.data.tables.options import ReadOptions
from mlexplorer.data.tables.previewer import preview_pasted, preview_table
from mlexplorer.data.tables.reader import read_table
from tests.data.tables.helpers import contents, xlsx


def test_it_shows_the_top_and_what_was_decided(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("Survey\nx;k\n" + "1,5;a\n" * 5_000, encoding="utf-16")
    preview = preview_table(path)
    assert preview.cells[:3] == (("Survey", ""), ("x", "k"), ("1,5", "a"))
    assert preview.dataset.rows == len(preview.cells) - 2 < 1_000
    decided = preview.options
    assert (decided.encoding, decided.separator, decided.decimal, decided.header_row) == (
        "utf-16",
        "semicolon",
        "comma",
        2,
    )
    saved = ReadOptions.model_validate_json(decided.model_dump_json())
    assert contents(read_table(path, saved)) == contents(read_table(path))


def test_an_ambiguous_table_still_has_cells_to_show():
    preview = preview_pasted("a\tb\n1,234\t5\n")
    assert (preview.dataset, preview.cells[1], preview.options.header_row) == (None, ("1,234", "5"), 1)
    assert "decimal mark" in preview.problem


def test_a_wrong_sheet_still_lists_the_sheets(tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(xlsx(One=[["a"], [1]], Two=[]))
    for sheet in "Two", "Three":
        preview = preview_table(path, ReadOptions(sheet=sheet))
        assert (preview.sheets, preview.dataset, bool(preview.problem)) == (("One", "Two"), None, True)


def test_kinds_are_set_several_at_once():
    options = ReadOptions().with_kind(("a", "b"), "category").with_kind(("b",), None)
    assert [column.kind for column in preview_pasted("a,b\n1,2\n", options).dataset.columns] == ["category", "number"]
