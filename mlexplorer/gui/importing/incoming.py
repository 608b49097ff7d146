"""A table on its way in: a file, or pasted cells. Its methods run off the window's thread, imports included."""

from dataclasses import dataclass, replace
from pathlib import Path

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.files import read_path
from mlexplorer.data.sources import DataFile, Given
from mlexplorer.data.spelling import shown
from mlexplorer.data.tables.options import AUTOMATIC, PASTED, ReadOptions
from mlexplorer.data.tables.preview import Preview
from mlexplorer.data.typed import as_worked_if_tiny
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.first_try import FirstTry, first_try
from mlexplorer.engine.guesses import first_features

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
        return shown(self.origin.name) if isinstance(self.origin, Path) else PASTED

    def preview(self, progress: Progress) -> tuple["Incoming", Preview]:
        """Also itself, less what it says of columns that the other options have renamed."""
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
        if isinstance(self.origin, Path):
            source = DataFile(path=str(self.origin), options=self.options)
            dataset = read_path(self.origin, self.options, reading)
        else:
            source, dataset = Given(title=PASTED, options=self.options), read_pasted(self.origin, self.options, reading)
        dataset = as_worked_if_tiny(dataset)
        return Loaded(self, dataset, first_try(source, dataset, before, self._features_for(dataset), progress))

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
