"""The README, the changelog and docs/: their examples run, and their links lead somewhere.

The examples of a page run in order, in one folder. A `console` block must print what it shows, and so must a Python
line that ends in `# prints ...`. A block in `text` is not an example.
"""

import importlib.util
import re
import runpy
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from mlexplorer.cli import main
from mlexplorer.learners import registry
from mlexplorer.workspace.homework.answers import Attempt
from mlexplorer.workspace.lessons.checker import faults
from mlexplorer.workspace.lessons.handwritten import bundled, parse
from mlexplorer.workspace.lessons.shelf import assignment_names, bundled_names
from tests.workspace.homework import hand_in

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```\n", re.DOTALL | re.MULTILINE)
SHELLS = "", "sh", "console"
# These train for many seconds, so here they are cut short.
SHORTER = {"convnet": "--epochs 1 --sample 64", "diffusion": "--epochs 1", "transformer": "--set steps=5"}


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose_of(page):
    return FENCE.sub("", text_of(page))


def blocks(page, *languages):
    return [(language, body) for language, body in FENCE.findall(text_of(page)) if language in languages]


def commands_of(page):
    """Each with what it must print, or None. One within a sentence counts unless it has a PLACEHOLDER."""
    found = []
    for language, body in blocks(page, *SHELLS):
        if language == "console":
            found += [tuple(part.split("\n", 1)) for part in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]]
        else:
            found += [(line.strip(), None) for line in body.splitlines() if line.strip()]
    quoted = re.findall(r"`(mlexplorer [^`]+)`", prose_of(page))
    return found + [(line, None) for line in quoted if not re.search(r"\b[A-Z]{3,}\b", line)]


def each_page(having=text_of):
    pages = [page for page in PAGES if having(page)]
    return pytest.mark.parametrize("page", pages, ids=[page.relative_to(ROOT).as_posix() for page in pages])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the files that the manual takes the reader to have."""
    monkeypatch.chdir(tmp_path)
    Path("trees.csv").write_text("kind;mass\n;kg\nelm;1,5\noak;lost\noak;2,5\n")
    Path("new.csv").write_text("bill length,flipper length\n39,181\n47,217\n")
    for shade, animal in enumerate(("cat", "dog")):
        Path("pets", animal).mkdir(parents=True)
        for number, noise in enumerate(np.random.default_rng(shade).integers(0, 99, (10, 16, 16), np.uint8), 1):
            Image.fromarray(noise + 150 * shade).save(f"pets/{animal}/{number}.jpg")
    attempts = {"1 choice": Attempt(text="Pounds")}
    hand_in(Path("handed-in", "simulated"), "Simulated student", attempts, lesson=bundled("a1-regression"))
    return tmp_path


@pytest.fixture
def without_a_desktop(monkeypatch):
    """What the window would open is only loaded, and this computer's list of programs is left alone."""

    def run(source, lesson=None, **_):
        assert bundled(lesson).steps if lesson else source is None or source.load() is not None
        return 0

    monkeypatch.setattr("mlexplorer.gui.app.run", run)
    for change in "add", "remove":
        monkeypatch.setattr(f"mlexplorer.gui.desktop.{change}", lambda: "")
    monkeypatch.setattr("mlexplorer.cli.window._check_linux_desktop", lambda: None)


def run_mlexplorer(words):
    model = words[words.index("--model") + 1] if "--model" in words else None
    try:
        status = main(words + SHORTER.get(model, "").split())
    except SystemExit as stop:  # as --help does
        status = stop.code
    assert status == 0, words


def is_setup(words):
    """It installs, builds, measures or tests the whole program, which takes minutes or a network; or needs a bundle."""
    is_script = words[0] == "python" and (Path(words[1]).is_file() or words[1] == "scripts/lesson_facts.py")
    return "--python" in words or not (words[0] == "mlexplorer" or is_script)


@each_page(commands_of)
def test_the_commands_run(page, folder, without_a_desktop, capsys, monkeypatch):
    for line, shown in commands_of(page):
        words = shlex.split(line.partition(" > ")[0], comments=True) or ["#"]
        if is_setup(words):
            for name in re.findall(r"(?<![\w/])(?:scripts|tests)/[\w/.-]+", line):
                assert (ROOT / name).exists(), line
            for name in re.findall(r"python3? -m (\S+)", line):
                assert importlib.util.find_spec(name), line
            assert shown is None, f"Nothing checks what this prints: {line}"
            continue
        if re.fullmatch(r"mlexplorer \w+ --[\w-]+", line):  # it only names an option
            run_mlexplorer([words[1], "--help"])
            assert words[2] in capsys.readouterr().out, line
        elif words[0] == "mlexplorer":
            run_mlexplorer(words[1:])
        else:
            monkeypatch.setattr(sys, "argv", words[1:])
            runpy.run_path(words[1] if Path(words[1]).exists() else str(ROOT / words[1]), run_name="__main__")
        printed = capsys.readouterr().out
        assert shown in (None, printed), f"{line}\n{printed}"
        assert printed or " > " not in line, f"This leaves an empty file: {line}"


@each_page(lambda page: blocks(page, "python"))
def test_the_python_runs(page, folder, capsys):
    code = "\n".join(body for _, body in blocks(page, "python"))
    Path("example.py").write_text(code, encoding="utf-8")
    runpy.run_path("example.py")
    assert capsys.readouterr().out.splitlines() == re.findall(r"# prints (.+)", code)


@each_page(lambda page: blocks(page, "toml"))
def test_the_lessons_are_true(page):
    for _, body in blocks(page, "toml"):
        assert [fault for step in parse(body, "example.toml").steps for fault in faults(step)] == []


def test_no_example_is_in_a_language_that_nothing_runs():
    used = {language for page in PAGES for language, _ in FENCE.findall(text_of(page))}
    assert used <= {*SHELLS, "python", "toml", "text"}


def links_of(page):
    """Each relative one, as a file and an anchor."""
    prose = re.sub(r"(`+).+?\1", "", prose_of(page))
    targets = [target.partition("#") for target in re.findall(r"\]\(([^)\s]+)\)", prose) if "://" not in target]
    return [((page.parent / name).resolve() if name else page, anchor) for name, _, anchor in targets]


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page(links_of)
def test_the_links_and_pictures_resolve(page):
    broken = [
        (to, anchor) for to, anchor in links_of(page) if not to.exists() or (anchor and anchor not in anchors_of(to))
    ]
    assert broken == []


def test_the_index_has_every_page_and_some_page_has_every_picture():
    index = DOCS / "README.md"
    assert set(DOCS.rglob("*.md")) - {index, *(to for to, _ in links_of(index))} == set()
    assert set((DOCS / "images").iterdir()) - {to for page in PAGES for to, _ in links_of(page)} == set()


def test_the_pages_that_the_code_names_exist():
    sources = [path for name in ("mlexplorer", "benchmarks", "scripts") for path in (ROOT / name).rglob("*.py")]
    named = {name for path in sources for name in re.findall(r"docs/[\w/-]+\.md", text_of(path))}
    assert named
    assert {name for name in named if not (ROOT / name).exists()} == set()


def test_every_model_lesson_and_assignment_is_described_and_counted():
    models, course = "".join(map(text_of, (DOCS / "models").iterdir())), text_of(DOCS / "teaching.md")
    assert [name for name in registry() if f"`{name}`" not in models] == []
    assert [name for name in bundled_names() if f"| {bundled(name).title} |" not in course] == []
    assert [name for name in assignment_names() if f"`{name}`" not in course] == []
    counts = re.findall(r"(\d+) (?:models|guided lessons)", text_of(ROOT / "README.md"))
    assert counts == [str(len(registry())), str(len(bundled_names()))]
