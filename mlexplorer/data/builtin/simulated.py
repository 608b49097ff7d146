"""Simulated data. The patterns on a plane span about -5 to 5, wide enough for sin x to be a useful feature."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import given
from mlexplorer.data.builtin import Entry, Recipe
from mlexplorer.data.dataset import Column, Dataset

SHELF = "Simulated"
Simulation = Callable[[Generator, Recipe], Dataset]
Pattern = Callable[[Generator, Indices], Array]


def _wingspan(rng: Generator, recipe: Recipe) -> Dataset:
    height = rng.normal(77.7, 3.4, recipe.points)
    wingspan = 0.991 * height + 5.38 + rng.normal(0, recipe.noise, recipe.points)
    weight = 215 + 5.5 * (height - 77.7) + rng.normal(0, 17, recipe.points)
    role = np.digitize(height + rng.normal(0, 1.2, recipe.points), [76.5, 81])
    columns = (
        Column.of_numbers("height", height.round(2), "in"),
        Column.of_numbers("weight", weight.round(1), "lb"),
        Column.of_labels("position", np.array(["guard", "forward", "center"])[role]),
        Column.of_numbers("wingspan", wingspan.round(2), "in"),
    )
    return Dataset("", columns, target="wingspan", features=("height",), truth=lambda c: 0.991 * c["height"] + 5.38)


def _loans(rng: Generator, recipe: Recipe) -> Dataset:
    """The risk follows the amount over the income. The letters are sent after the fact, which makes them a leak."""
    rows = recipe.points
    income, amount = rng.lognormal(3.9, 0.6, rows).round(1) + 5, rng.lognormal(2.4, 0.6, rows).round(1) + 1
    years, late = rng.gamma(2, 3.5, rows).round(), rng.poisson(0.5, rows)
    risk = 8 * amount / income + 0.7 * late - 0.08 * years - 6.8
    defaulted = risk + rng.logistic(0, recipe.noise, rows) > 0
    columns = (
        Column.of_numbers("income", income.round(1), "k$"),
        Column.of_numbers("amount", amount.round(1), "k$"),
        Column.of_numbers("years in job", years),
        Column.of_numbers("late before", late),
        Column.of_labels("region", rng.choice(["north", "south", "east", "west"], rows)),
        Column.of_numbers("letters sent", rng.poisson(np.where(defaulted, 4.5, 0.1))),
        Column.of_labels("defaulted", np.where(defaulted, "yes", "no")),
    )
    return Dataset("", columns, target="defaulted")


def _curve(shape: Callable[[Array], Array]) -> Simulation:
    def simulate(rng: Generator, recipe: Recipe) -> Dataset:
        x = rng.uniform(-5, 5, recipe.points)
        y = shape(x) + rng.normal(0, recipe.noise, recipe.points)
        columns = Column.of_numbers("x", x), Column.of_numbers("y", y)
        return Dataset("", columns, target="y", truth=lambda inputs: shape(inputs["x"]))

    return simulate


def _hills(rng: Generator, recipe: Recipe) -> Dataset:
    def height(x1: Array, x2: Array) -> Array:
        hill, hollow = (x1 - 2) ** 2 + (x2 - 2) ** 2, (x1 + 2) ** 2 + (x2 + 1) ** 2
        return np.asarray(3 * np.exp(-hill / 8) - 3 * np.exp(-hollow / 6))

    x1, x2 = rng.uniform(-5, 5, (2, recipe.points))
    y = height(x1, x2) + rng.normal(0, recipe.noise, recipe.points)
    columns = Column.of_numbers("x1", x1), Column.of_numbers("x2", x2), Column.of_numbers("y", y)
    return Dataset("", columns, target="y", truth=lambda inputs: height(inputs["x1"], inputs["x2"]))


def _plane(points: Array, labels: Indices, classes: int) -> Dataset:
    label = Column("class", "category", labels, tuple("ABC"[:classes]))
    return Dataset(
        "", (Column.of_numbers("x1", points[:, 0]), Column.of_numbers("x2", points[:, 1]), label), target="class"
    )


def _classes(pattern: Pattern, classes: int) -> Simulation:
    def simulate(rng: Generator, recipe: Recipe) -> Dataset:
        labels = np.arange(recipe.points) % classes
        return _plane(pattern(rng, labels) + rng.normal(0, recipe.noise, (recipe.points, 2)), labels, classes)

    return simulate


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _evenly(rng: Generator, labels: Indices) -> Array:
    """Places from 0 to 1 along each class's curve, random but without wide gaps."""
    classes = int(labels.max()) + 1
    return (np.arange(len(labels)) // classes + rng.random(len(labels))) / np.bincount(labels)[labels]


def _two_blobs(rng: Generator, labels: Indices) -> Array:
    return np.array([[-1.8, -1.2], [1.8, 1.2]])[labels]


def _three_blobs(rng: Generator, labels: Indices) -> Array:
    return np.array([[-2.6, -1.6], [2.6, -1.2], [0.0, 2.6]])[labels]


def _rings(rng: Generator, labels: Indices) -> Array:
    return _polar(np.array([1.6, 4.2])[labels], 2 * np.pi * _evenly(rng, labels))


def _xor(rng: Generator, labels: Indices) -> Array:
    side = rng.choice([-1.0, 1.0], len(labels))
    return np.asarray(rng.uniform(0.3, 4.5, (len(labels), 2)) * np.column_stack([side, side * (1 - 2 * labels)]))


def _moons(rng: Generator, labels: Indices) -> Array:
    upper = _polar(3.0, np.pi * _evenly(rng, labels)) - [1.5, 0.75]
    return np.where(labels[:, None] == 0, upper, -upper)


def _spirals(arms: int, turns: float) -> Pattern:
    def pattern(rng: Generator, labels: Indices) -> Array:
        along = _evenly(rng, labels) ** 0.75
        return _polar(0.4 + 4.6 * along, 2 * np.pi * (turns * along + labels / arms))

    return pattern


def _entry(name: str, title: str, teaches: str, simulate: Simulation, points: int, noise: float) -> Entry:
    def load(recipe: Recipe | None) -> Dataset:
        simulated = simulate(generator(given(recipe).seed, f"data/{name}"), given(recipe))
        return replace(simulated, title=f"{title} (simulated)")

    return Entry(name, title, teaches, load, Recipe(points, noise), SHELF)


def _canvas(name: str, title: str, teaches: str, blank: Dataset) -> Entry:
    return Entry(name, title, teaches, lambda _: replace(blank, title=title, extent=(-3, 3)), section="Draw your own")


def _worked(_: Recipe | None) -> Dataset:
    columns = tuple(Column.of_numbers(name, [value]) for name, value in {"x1": 1, "x2": 2, "y": 1.5}.items())
    return Dataset("Worked example", columns, target="y", is_worked=True)


_NO_POINTS, _NO_LABELS = np.zeros((0, 2)), np.zeros(0, np.intp)
_NO_CURVE = Dataset("", (Column.of_numbers("x", []), Column.of_numbers("y", [])), target="y")

ENTRIES = (
    _entry("wingspan", "Height and wingspan", "A first straight-line fit.", _wingspan, 120, 2.2),
    _entry("line", "Line", "The slope and intercept are known: 2 and 1.", _curve(lambda x: 2 * x + 1), 100, 1.5),
    _entry("sine", "Sine", "A curve that a line cannot follow.", _curve(lambda x: 2 * np.sin(x)), 100, 0.5),
    _entry("hills", "Hill and hollow", "A number that depends on two inputs.", _hills, 400, 0.2),
    _entry("blobs", "Two blobs", "Two overlapping classes that a line divides.", _classes(_two_blobs, 2), 200, 1.7),
    _entry("three-blobs", "Three blobs", "Three classes, or three clusters.", _classes(_three_blobs, 3), 240, 1.4),
    _entry("rings", "Rings", "No line divides them, until squares are added.", _classes(_rings, 2), 240, 0.3),
    _entry("xor", "XOR", "Neither input helps alone; their product does.", _classes(_xor, 2), 240, 0.3),
    _entry("moons", "Moons", "A gently curved boundary.", _classes(_moons, 2), 240, 0.25),
    _entry("spirals", "Two spirals", "A hard boundary for a network.", _classes(_spirals(2, 1.3), 2), 420, 0.15),
    _entry("three-spirals", "Three spirals", "Three winding classes.", _classes(_spirals(3, 0.8), 3), 360, 0.18),
    _entry("loans", "Loans", "A whole project, with a rare class and a leak to find.", _loans, 4_000, 1.0),
    _canvas("canvas", "Blank canvas, 2 classes", "Paint two classes.", _plane(_NO_POINTS, _NO_LABELS, 2)),
    _canvas("canvas-3", "Blank canvas, 3 classes", "Paint three classes.", _plane(_NO_POINTS, _NO_LABELS, 3)),
    _canvas("canvas-curve", "Blank canvas, curve", "Paint points for a curve to follow.", _NO_CURVE),
    Entry(
        "worked-example",
        "Worked example",
        "Type a few rows of your own, to be worked by hand.",
        _worked,
        section="Draw your own",
    ),
)
