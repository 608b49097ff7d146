"""A report as one HTML page, with nothing outside itself. It keeps to the HTML that Qt can also print."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import count

from mlexplorer.core.settings import Control, Settings
from mlexplorer.core.wording import counted, listed, number
from mlexplorer.core.worksheet import Bar, Cell, ClassName, Formula, Table, Worksheet
from mlexplorer.data.notes import shareable
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.sealed import NO_TEST_ROWS, looks_in_words
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.explanations.sheets import scores
from mlexplorer.scenes.studies.part_scores import key_of, part_scores
from mlexplorer.workspace.write_up import Grid, Item, WriteUp

PAGE_WIDTH = 660
_MOST_NAMES, _UNBROKEN = 100, 32
_STYLE = f"""
body {{ font-family: sans-serif; font-size: 14px; color: #1c2733; max-width: {PAGE_WIDTH}px; margin: auto; }}
h2 {{ margin-top: 24px; }}
table {{ border-collapse: collapse; margin-top: 6px; margin-bottom: 10px; }}
th, td {{ font-size: 12px; padding: 3px 7px; border-bottom: 1px solid #d9dee5; }}
img {{ max-width: 100%; }}
.short {{ white-space: nowrap; }}
.own {{ white-space: pre-wrap; }}
.muted, th {{ color: #5f6e7e; font-weight: normal; }}
"""


def report_page(snapshot: Snapshot, write_up: WriteUp, looks: int, is_revealed: bool) -> str:
    """The test rows are scored only if the user has revealed this very model's score."""
    title = write_up.title.strip() or snapshot.dataset.title
    parts = [f"<h1>{escape(title)}</h1>", _paragraph(write_up.author, "muted")]
    numbers = count(1), count(1)
    sections = {
        "Question": _paragraph(write_up.question, "own"),
        "Data": _list(_about_the_data(snapshot)),
        "Steps taken": _list(_steps(snapshot), "ol"),
        "Figures and tables": "".join(_item(item, numbers[bool(item.png)]) for item in write_up.items),
        "Result": _result(snapshot, looks, is_revealed),
        "Conclusion": _paragraph(write_up.conclusion, "own"),
    }
    parts += [f"<h2>{heading}</h2>\n{body}" for heading, body in sections.items() if body]
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}</style>'
    return "\n".join(["<!DOCTYPE html>", f'<html lang="en"><head>{head}</head><body>', *parts, "</body></html>\n"])


def blocks_of(sheet: Worksheet) -> tuple[Grid | str, ...]:
    """As plain text, without its bars and formulas."""
    return tuple(
        tuple(tuple(map(_text, row)) for row in (block.headers, *block.rows))
        if isinstance(block, Table)
        else str(block)
        for block in sheet
        if not isinstance(block, Formula)
    )


def as_html(blocks: Iterable[Grid | str]) -> str:
    return "\n".join(_paragraph(block, "muted") if isinstance(block, str) else _table(block) for block in blocks)


def source_of(snapshot: Snapshot) -> str:
    learner, problem = snapshot.learner, snapshot.problem
    inputs = f" on {listed(problem.choice.inputs, 6)}" if isinstance(problem, TableProblem) else ""
    return f"{learner.title}{inputs}, at {learner.step_name} {snapshot.step:,}"


def _about_the_data(snapshot: Snapshot) -> Iterator[str]:
    dataset = snapshot.dataset
    shape = f": {counted(dataset.rows, 'row')} and {counted(len(dataset.columns), 'column')}" * bool(dataset.columns)
    yield f"{dataset.title}{shape}."
    yield from map(shareable, dataset.notes)


def _steps(snapshot: Snapshot) -> Iterator[str]:
    experiment, problem, learner = snapshot.experiment, snapshot.problem, snapshot.learner
    if isinstance(problem, TableProblem):
        choice = problem.choice
        yield from (f"Computed the column '{each.name}' as {each.formula}." for each in choice.computed)
        if choice.left_out:
            yield f"Left out by hand: row {listed([f'{row + 1}' for row in choice.left_out], _MOST_NAMES)}."
        if edited := {change.point.row for change in experiment.changes if isinstance(change, DataChange)}:
            yield f"Changed, added or erased {counted(len(edited), 'row')} by hand."
        sizes = problem.summary.replace(" (sealed)", "")
        yield f"Split the rows {problem.split} with seed {experiment.split_seed}: {sizes}."
        goal = f"Predicted {problem.target_name} from" if problem.paradigm == "supervised" else "Learned from"
        yield f"{goal} {listed([*(choice.columns or ()), *(term.name for term in choice.terms)], _MOST_NAMES)}."
        if choice.target and (
            unused := [c.name for c in snapshot.dataset.columns if c.name not in (*choice.inputs, choice.target)]
        ):
            yield f"Not among the features: {listed(unused, _MOST_NAMES)}."
        if encoding := _settings(choice, choice.offered(snapshot.dataset, learner.fixed_features())):
            yield f"Encoded the features{encoding}."
    yield from map(shareable, problem.notes)
    ending = snapshot.outcome.message if snapshot.outcome else "It had not reached its end."
    how_far = f"with seed {experiment.seed}, to {learner.step_name} {snapshot.step:,}"
    yield f"Trained {learner.title}{_settings(learner, learner.applicable())} {how_far}. {ending}"
    yield from (
        f"At {learner.step_name} {mark.step:,}: {mark.text}." for mark in snapshot.marks[:_MOST_NAMES] if mark.step
    )
    yield from snapshot.stage.notes[len(problem.notes) :]
    if snapshot.threshold:
        yield f"Set the threshold: {snapshot.threshold}."


def _settings(owner: Settings, controls: Mapping[str, Control]) -> str:
    each = "; ".join(
        f"{control.label.lower()}: {control.show(getattr(owner, key))}" for key, control in controls.items()
    )
    return f" ({each})" * bool(each)


def _result(snapshot: Snapshot, looks: int, is_revealed: bool) -> str:
    sheet = part_scores(snapshot, key_of(snapshot)) if is_revealed else scores(snapshot) if snapshot.scores else ()
    if not isinstance(snapshot.problem, TableProblem):
        return as_html(blocks_of(sheet))
    said = looks_in_words(looks) if looks or len(snapshot.table.rows(Part.TEST)) else NO_TEST_ROWS
    said += " This model's own test score was not revealed." * (looks > 0 and not is_revealed)
    return f"{as_html(blocks_of(sheet))}\n<p><b>{escape(said)}</b></p>"


def _item(item: Item, numbers: Iterator[int]) -> str:
    picture = (
        f'<img src="data:image/png;base64,{item.png}" width="{min(item.width, PAGE_WIDTH)}" alt="{escape(item.title)}">'
    )
    if item.png:
        body = f"<p>{picture}</p>\n{_paragraph(f'Figure {next(numbers)}. {item.source or item.title}', 'muted')}"
    else:
        heading = f"<h3>Table {next(numbers)}. {escape(item.title)}</h3>"
        body = f"{heading}\n{as_html(item.blocks)}\n{_paragraph(item.source, 'muted')}"
    return body + _paragraph(item.words, "own")


def _text(cell: Cell) -> str:
    if isinstance(cell, Bar | ClassName):
        return cell.name if isinstance(cell, ClassName) else ""
    return cell if isinstance(cell, str) else number(cell) if isinstance(cell, float) else f"{cell:,}"


def _paragraph(text: str, kind: str) -> str:
    return f'<p class="{kind}">{escape(text.strip())}</p>\n' if text.strip() else ""


def _list(items: Iterable[str], tag: str = "ul") -> str:
    return f"<{tag}>" + "".join(f"<li>{escape(item)}</li>\n" for item in items) + f"</{tag}>"


def _table(grid: Grid) -> str:
    """Qt would sooner break a name in the middle than widen its column."""

    def cell(text: str, tag: str, is_first: bool) -> str:
        kind = ' class="short"' * (tag == "td" and len(text) <= _UNBROKEN)
        return f'<{tag}{kind} align="{"left" if is_first else "right"}">{escape(text)}</{tag}>'

    def line(cells: tuple[str, ...], tag: str) -> str:
        return f"<tr>{''.join(cell(text, tag, not index) for index, text in enumerate(cells))}</tr>\n"

    head, body = "".join(line(cells, "th") for cells in grid[:1]), "".join(line(cells, "td") for cells in grid[1:])
    return f"<table><thead>{head}</thead>{body}</table>"
