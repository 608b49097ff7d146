"""A table or a text on its way in, from a file or pasted. Its methods run off the window's thread, imports included."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.files import read_path
from mlexplorer.data.plain_text import PASTED_TEXT, looks_like_text, may_be_text, start_of, text_dataset
from mlexplorer.data.sources import DataFile, Given
from mlexplorer.data.spelling import shown
from mlexplorer.data.tables.options import AUTOMATIC, PASTED, ReadOptions
from mlexplorer.data.tables.preview import Preview
from mlexplorer.data.typed import as_worked_if_tiny
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.first_try import FirstTry, first_try
from mlexplorer.engine.guesses import first_features

_LINES_SHOWN = 200
_READING = 0.9  # of the progress bar


@dataclass(frozen=True, eq=False)
class Incoming:
    origin: Path | str
    """A path, or the pasted text."""
    options: ReadOptions = AUTOMATIC
    """Only those that the user has set."""
    target: str | None = None
    """None leaves it to be guessed."""
    features: FeatureChoice | None = None
    """Those in use, when the open table is read again."""

    @property
    def title(self) -> str:
        return shown(self.origin.name) if isinstance(self.origin, Path) else PASTED_TEXT if self._is_text() else PASTED

    def preview(self, progress: Progress) -> tuple["Incoming", Preview]:
        """Also itself, less what it says of columns that the other options have renamed."""
        if self._is_text():
            return replace(self, target=None), self._text_preview(progress)
        incoming, plain = self, self._preview(self.options.edit(kinds=()), progress)
        if plain.dataset:
            names = {name.casefold() for name in plain.dataset.names}
            kinds = [pair for pair in self.options.kinds if pair[0].casefold() in names]
            target = self.target if self.target in plain.dataset.names else None
            incoming = replace(self, options=self.options.edit(kinds=kinds), target=target)
        return incoming, self._preview(incoming.options, progress) if incoming.options.kinds else plain

    def load(self, before: Experiment, progress: Progress) -> "Loaded":
        from mlexplorer.data.tables.reader import read_pasted

        def reading(share: float) -> None:
            progress(_READING * share)

        source: DataFile | Given
        options = self.options.edit(read_as="text") if (is_text := self._is_text()) else self.options
        if isinstance(self.origin, Path):
            source, dataset = DataFile(path=str(self.origin), options=options), read_path(self.origin, options, reading)
        else:
            source = Given(title=PASTED, options=options)
            dataset = text_dataset(PASTED_TEXT, self.origin) if is_text else read_pasted(self.origin, options, reading)
        dataset = as_worked_if_tiny(dataset)
        return Loaded(self, dataset, first_try(source, dataset, before, self._features_for(dataset), progress))

    def _is_text(self) -> bool:
        """Unless the user has said, by how it begins. Any option that only a table has says that it is one."""
        if self.options.edit(encoding=None) != AUTOMATIC:
            return self.options.read_as == "text"
        if isinstance(self.origin, Path):
            return may_be_text(self.origin) and looks_like_text(start_of(self.origin))
        return looks_like_text(self.origin)

    def _text_preview(self, progress: Progress) -> Preview:
        options, origin = self.options.edit(read_as="text"), self.origin
        try:
            whole = (
                read_path(origin, options, progress) if isinstance(origin, Path) else text_dataset(PASTED_TEXT, origin)
            )
        except InputError as error:
            return Preview(options, problem=error.args[0])
        top = whole.take(np.arange(min(whole.rows, _LINES_SHOWN)))
        cells = tuple((line,) for line in top.columns[0].values)
        return Preview(options, cells, dataset=top, is_partial=whole.rows > top.rows)

    def _preview(self, options: ReadOptions, progress: Progress) -> Preview:
        from mlexplorer.data.tables.previewer import preview_pasted, preview_table

        if isinstance(self.origin, Path):
            return preview_table(self.origin, options, progress)
        return preview_pasted(self.origin, options)

    def _features_for(self, dataset: Dataset) -> FeatureChoice | None:
        if self.target not in dataset.names:
            return None
        if self.features and self.features.target == self.target and self.features.columns != ():
            try:
                self.features.spelled_out(dataset)
            except InputError:  # its columns are gone
                return first_features(dataset, self.target)
            return self.features
        return first_features(dataset, self.target)


@dataclass(frozen=True, eq=False)
class Loaded:
    incoming: Incoming
    dataset: Dataset
    start: FirstTry
