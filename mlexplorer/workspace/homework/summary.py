"""What a student is told at the end. Of an assignment, only what has been answered."""

from mlexplorer.core.errors import InputError
from mlexplorer.workspace.homework.answers import Answers
from mlexplorer.workspace.homework.items import Item, items_of
from mlexplorer.workspace.homework.judging import typed_number
from mlexplorer.workspace.lessons.lesson import Challenge, Lesson

RIGHT, MET = "✓ right", "✓ met"


def standing(lesson: Lesson, item: Item, answers: Answers) -> str:
    answer = answers.given.get(item.key)
    if isinstance(item.part, Challenge):
        return MET if answer and answer.last.seemed_right else "not met"
    if not answer or not answer.last.text.strip():
        return "no answer"
    if item.kind == "number" and not _is_a_number(answer.last.text):
        return "✗ cannot be read as a number"
    if lesson.is_assignment or item.kind == "written":
        return "answered"
    return RIGHT if answer.first.seemed_right else "right at a later try" if answer.last.seemed_right else "✗ wrong"


def in_a_few_words(lesson: Lesson, answers: Answers) -> str:
    found = [
        standing(lesson, item, answers) for item in items_of(lesson) if lesson.is_assignment or item.kind != "written"
    ]
    done = sum(each in (RIGHT, MET, "answered") for each in found)
    words = f"{done} of {len(found)} {'done' if lesson.is_assignment else 'right'}" if found else "finished"
    return f"✓ {words}" if done == len(found) else words


def _is_a_number(text: str) -> bool:
    try:
        typed_number(text)
    except InputError:
        return False
    return True
