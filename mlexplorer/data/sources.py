"""Where an experiment's data comes from, as a value."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from pydantic import Field, SkipValidation

from mlexplorer.core.errors import InputError, reason_of
from mlexplorer.core.paths import is_there
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.randomness import LARGEST_SEED
from mlexplorer.core.settings import Control, Settings
from mlexplorer.core.wording import listed
from mlexplorer.data.builtin import Recipe, catalog
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.files import read_path
from mlexplorer.data.folders import is_media
from mlexplorer.data.plain_text import may_be_text
from mlexplorer.data.tables.options import ReadOptions
from mlexplorer.data.worlds import World, worlds


class Builtin(Settings):
    """A dataset that comes with the program. Size, noise and seed apply to the simulated ones."""

    kind: Literal["builtin"] = "builtin"
    name: str
    points: Annotated[
        int | None,
        Control("Points", "How many points to simulate.", low=10, high=1_000_000, span=(10, 5_000), log=True),
    ] = None
    noise: Annotated[
        float | None,
        Control("Noise", "The standard deviation of the scatter around the true pattern.", 0, 100, span=(0, 3)),
    ] = None
    seed: Annotated[
        int, Control("Data seed", "Another seed draws other points.", 0, LARGEST_SEED, span=(0, 20), rare=True)
    ] = 0

    def recipe(self) -> Recipe | None:
        usual = catalog()[self.name].recipe
        if usual is None:
            return None
        return Recipe(self.points or usual.points, usual.noise if self.noise is None else self.noise, self.seed)

    def load(self, progress: Progress = unwatched) -> Dataset:
        if self.name not in catalog():
            raise InputError(f"There is no built-in dataset named '{self.name}'.")
        recipe = self.recipe()
        return catalog()[self.name].load(recipe) if recipe else replace(_read_once(self.name))


@cache
def _read_once(name: str) -> Dataset:
    """Each opening gets a dataset of its own, but they share the columns, since Undo keeps them all."""
    return catalog()[name].load(None)


class DataFile(Settings):
    kind: Literal["file"] = "file"
    path: SkipValidation[str]  # it need not be valid Unicode
    options: ReadOptions = ReadOptions()

    def load(self, progress: Progress = unwatched) -> Dataset:
        return read_path(Path(self.path), self.options, progress)

    def for_language(self) -> "DataFile":
        """A text file is plain text to a language model, unless the options say otherwise."""
        is_open = self.options.read_as is None and may_be_text(Path(self.path))
        return self.edit(options=self.options.edit(read_as="text")) if is_open else self


class Given(Settings):
    """Data that was handed over in memory: arrays, a DataFrame or pasted cells."""

    kind: Literal["given"] = "given"
    title: str = "Data"
    options: ReadOptions = ReadOptions()

    def load(self, progress: Progress = unwatched) -> Dataset:
        raise InputError(f"'{self.title}' was given in memory, so there is nowhere to read it from again.")


class Embedded(Given):
    """Data that came out of a project or a lesson. Where it was first read from is not known."""

    was_a_file: bool = False


Source: TypeAlias = Annotated[Builtin | DataFile | Given | World, Field(discriminator="kind")]


def is_table_file(source: Source) -> bool:
    """Whether it can be read again with other options, given the file."""
    if isinstance(source, DataFile):
        return not is_media(Path(source.path))
    return isinstance(source, Embedded) and source.was_a_file


def source_named(name: str) -> Builtin | DataFile | World:
    """What a user means by DATA: a file if there is one, or else a built-in dataset or world."""
    path = Path(name).expanduser()
    try:
        exists, is_file = is_there(path), path.is_file()
    except OSError as error:
        raise InputError(f"'{name}' cannot be read: {reason_of(error)}.") from None
    if name in catalog() and not is_file:
        return Builtin(name=name)
    if name in worlds() and not is_file:
        return worlds()[name].world
    if not exists:
        hint = (
            f" The built-in datasets are {listed(list(catalog()), most=50)}; the worlds are {listed(list(worlds()))}."
        )
        raise InputError(f"There is no file named '{name}'.{'' if path.suffix else hint}")
    return DataFile(path=str(path))
