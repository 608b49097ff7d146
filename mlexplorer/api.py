"""The Python API, for notebooks and scripts. It runs the same engine as the window."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, Values, spread_over
from mlexplorer.core.capabilities.language import Writes
from mlexplorer.core.errors import InputError, InputWarning
from mlexplorer.core.model import Classifier, Partition, Regressor
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.features import FeatureChoice, pretrained_weights, usable_as_feature
from mlexplorer.data.features.choice import usual_scale
from mlexplorer.data.plain_text import text_dataset
from mlexplorer.data.sources import DataFile, Given, Source, source_named
from mlexplorer.data.split import Split
from mlexplorer.data.tables.frames import from_frame
from mlexplorer.data.tables.options import ReadOptions
from mlexplorer.data.worlds import World
from mlexplorer.engine.changes import SettingChange
from mlexplorer.engine.comparison import Entrant, compare, entrant_of
from mlexplorer.engine.differences import own_name
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.engine.guesses import first_features
from mlexplorer.engine.race import Race
from mlexplorer.engine.report import report
from mlexplorer.engine.run import Run
from mlexplorer.engine.setups import experiment_on
from mlexplorer.engine.studies.folds import USUAL_FOLDS
from mlexplorer.engine.studies.sweep_axes import SweepAxis
from mlexplorer.engine.sweep import sweep
from mlexplorer.learners import learner_asked_for
from mlexplorer.scenes.explanations.sheets import scores
from mlexplorer.workspace import project
from mlexplorer.workspace.generated import Writing, generated
from mlexplorer.workspace.new_rows import read_for
from mlexplorer.workspace.other_process import Figure, figure_of, open_window
from mlexplorer.workspace.predictions import (
    NewRows,
    columns_read,
    inputs_for,
    notes_on_answers,
    require_predictor,
    scored,
)
from mlexplorer.workspace.project import Project
from mlexplorer.workspace.report_page import as_html, blocks_of, source_of

Model: TypeAlias = str | os.PathLike[str] | type
"""Its name, a .py file, or a class of `mlexplorer.learn`."""
_windows: list[object] = []
"""Kept, or Python would warn that their processes still run."""


class Training:
    """A run that can be stepped, changed and rewound. Every property describes the step it is at."""

    def __init__(self, run: Run, opened: Project | None = None) -> None:
        if run.stage.obstacle:
            raise InputError(run.stage.obstacle)
        self.run, self._project = run, opened or Project(Race(run))

    def advance(self, steps: int = 1) -> Self:
        self.run.resume()
        self.run.advance(steps)
        return self

    def finish(self) -> Self:
        self.run.finish()
        return self

    def rewind(self, step: int = 0) -> Self:
        if not 0 <= step <= self.run.frontier:
            raise InputError(f"The run has steps 0 to {self.run.frontier:,}, so it cannot rewind to {step:,}.")
        self.run.seek(step)
        return self

    def set(self, **settings: Any) -> Self:
        """Change live settings from this step on."""
        experiment = self.run.experiment
        for key, value in settings.items():
            parsed = getattr(experiment.learner.edit(**{key: value}), key)
            if not experiment.learner.controls()[key].live:
                raise InputError(f"'{key}' cannot change in the middle of a run.")
            experiment = experiment.with_change(SettingChange(step=self.run.step, setting=key, value=parsed))
        self.run.revise(experiment)
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """As a project file (.mlexp), with its data. One that was loaded keeps its pins and layout."""
        path = Path(path).expanduser()
        project.check_destination(path)
        if path.exists() and not project.holds_project(path):
            raise InputError(f"'{path.name}' already exists and is not a sound project, so it is not replaced.")
        project.save(path, self._project)

    def report(self) -> dict[str, Any]:
        """What `mlexplorer train --json` prints."""
        return report(self.run.snapshot())

    @property
    def step(self) -> int:
        return self.run.snapshot().step

    @property
    def curves(self) -> dict[str, Values]:
        """ "step", and keys such as "train loss". Ready for `pandas.DataFrame`."""
        curves = self.run.snapshot().curves
        return {"step": curves.steps.copy()} | {" ".join(key): values.copy() for key, values in curves.series.items()}

    def predict(self, data: Any) -> Values:
        """Numbers, class names or cluster numbers."""
        snapshot = self.run.snapshot()
        if not isinstance(snapshot.model, Regressor | Partition):
            raise InputError(f"{snapshot.learner.title} makes no predictions.")
        if isinstance(snapshot.model, Regressor):
            return snapshot.table.in_original_units(self._answers(data, snapshot.model.predict, np.nan))
        if not isinstance(snapshot.model, Classifier):
            return self._answers(data, snapshot.model.predict, -1)
        predicted = self._answers(data, snapshot.model.predict, -1)
        classes = np.array(snapshot.table.classes)
        were_numbers = (
            snapshot.table.choice.extended(snapshot.dataset).column(snapshot.table.task.target).kind == "number"
        )
        names = np.append(classes.astype(float), np.nan) if were_numbers else np.append(classes, "")
        return np.asarray(names[predicted.astype(int)])

    def probabilities(self, data: Any) -> Array:
        """One column for each class, in the order of `report()["classes"]`."""
        snapshot = self.run.snapshot()
        if not isinstance(snapshot.model, Partition) or not snapshot.model.has_probabilities:
            raise InputError(f"{snapshot.learner.title} gives no probabilities with these settings.")
        return self._answers(data, snapshot.model.probabilities, np.nan)

    def generate(
        self,
        count: int | None = None,
        *,
        prompt: str = "",
        temperature: float = 1.0,
        length: int | None = None,
        seed: int = 0,
    ) -> Any:
        """A DataFrame of new rows; or from a language model, a list of texts that begin with the prompt."""
        import pandas as pd

        snapshot = self.run.snapshot()
        table = generated(snapshot, count, seed, writing=Writing(prompt, temperature, length))
        for note in table.notes:
            warnings.warn(note, InputWarning, stacklevel=2)
        if isinstance(snapshot.model, Writes):
            return table.columns[0].values.tolist()
        return pd.DataFrame(
            {c.name: c.values if c.kind == "number" else [*map(c.text_of, c.values.tolist())] for c in table.columns}
        )

    def score(self, data: Any) -> dict[str, float]:
        """Every measure, on new rows that hold the target too."""
        snapshot = self.run.snapshot()
        require_predictor(snapshot)
        return scored(snapshot, self._new_rows(data))[0]

    def sweep(self, vary: Mapping[str, Iterable[Any]], *, folds: int = USUAL_FOLDS, metric: str | None = None) -> Any:
        """A DataFrame with a row for each value of one setting, or each pair of two."""
        run = self.run
        axes = [SweepAxis.of(run.experiment, key, values) for key, values in vary.items()]
        *_, result = sweep(run.experiment, run.dataset, axes, folds, metric=metric)
        return _frame_of(result.report())

    def compare(self, *others: "Model | Training", folds: int = USUAL_FOLDS, metric: str | None = None) -> Any:
        """A DataFrame of this model and the others, on its folds. A name takes this run's features."""
        run = self.run
        entrants = [Entrant(own_name(run.snapshot()), run.experiment)]
        for other in others:
            if isinstance(other, Training):
                entrants.append(Entrant(own_name(other.run.snapshot()), other.run.experiment))
            else:
                learner = learner_asked_for(other)()
                entrants.append(Entrant(learner.title, entrant_of(run.experiment, learner)))
        *_, result = compare(run.experiment, run.dataset, entrants, folds, metric)
        return _frame_of(result.report())

    def show(self) -> None:
        """Open a copy of it in the window, and return while that stays open."""
        _windows.append(open_window(self._project))

    def figure(self, view: str | None = None, *, size: tuple[int, int] = (800, 500), theme: str = "light") -> Figure:
        """One view by its name, or else the model's own."""
        return figure_of(self._project, view, size, theme)

    def _repr_html_(self) -> str:
        snapshot = self.run.snapshot()
        try:
            picture = self.figure(size=(960, 560))._repr_html_()
        except InputError as error:
            picture = as_html([f"There is no picture. {error}"])
        return as_html([f"{source_of(snapshot)}. {snapshot.problem.summary}", *blocks_of(scores(snapshot))]) + picture

    def _new_rows(self, data: Any) -> Dataset:
        snapshot = self.run.snapshot()
        source = source_named(os.fspath(data)) if isinstance(data, str | os.PathLike) else None
        if isinstance(source, DataFile):
            return read_for(snapshot, source)
        _, new = _dataset(data, None, ReadOptions(), unnamed=columns_read(snapshot, snapshot.table.choice.inputs))
        return _in_units_of(snapshot.dataset, new)

    def _answers(self, data: Any, answer: Callable[[Matrix], Values], gap: float) -> Values:
        """One for each row, with `gap` for a file's empty rows. It warns of all that `mlexplorer predict` notes."""
        snapshot, new = self.run.snapshot(), self._new_rows(data)
        inputs = inputs_for(snapshot, new)
        with np.errstate(all="ignore"):
            answers = answer(snapshot.table.features.of_table(inputs))
        is_lost = np.asarray(~np.isfinite(answers).all(axis=tuple(range(1, answers.ndim))))
        for note in *inputs.notes, *notes_on_answers(is_lost):
            warnings.warn(note, InputWarning, stacklevel=3)
        answers = np.where(np.isfinite(answers), answers, gap)
        return spread_over(answers, new.is_read, gap) if isinstance(new, NewRows) else answers

    def __repr__(self) -> str:
        result = report(self.run.snapshot(), every_measure=False)
        return f"<Training {result['model']}: {result['status']} at step {result['steps']:,}, {result['metrics']}>"


def start(
    data: Any,
    y: Any = None,
    *,
    model: Model,
    target: str | None = None,
    target_kind: str | None = None,
    features: Sequence[str] | None = None,
    categorical: Sequence[str] = (),
    add: Mapping[str, str] | None = None,
    where: str | None = None,
    degree: int = 1,
    scale: str | None = None,
    missing: str = "impute",
    split: str | None = None,
    split_by_time: str | None = None,
    split_by_group: str | None = None,
    split_by_row: bool = False,
    seed: int = 0,
    epochs: int | None = None,
    early_stop: str | None = None,
    patience: int | None = None,
    missing_codes: str | None = None,
    **settings: Any,
) -> Training:
    """A run at step 0. `data` is a DataFrame, an array (with `y`), a path, or the name of a built-in dataset."""
    kind, options = learner_asked_for(model), ReadOptions.create(missing_codes=missing_codes)
    if kind.paradigm == "language" and y is None and features is None:
        source, dataset = _text(data) or _dataset(data, y, options)
    else:
        source, dataset = _dataset(data, y, options)
    encoding = {key: settings.pop(key) for key in FeatureChoice.controls() if key in settings}
    experiment = Experiment.create(
        data=source,
        learner=kind.create(**settings),
        features=FeatureChoice.create(
            target=target,
            target_kind=target_kind,
            columns=[features] if isinstance(features, str) else features,
            categorical=[categorical] if isinstance(categorical, str) else categorical,
            computed=[{"name": name, "formula": formula} for name, formula in (add or {}).items()],
            where=where,
            degree=degree,
            scale=scale or usual_scale(dataset),
            missing=missing,
            **encoding,
        ),
        split=Split.typed(split, split_by_time, split_by_group, split_by_row),
        seed=seed,
        stop=StopRule.create(epochs=epochs, early=early_stop, patience=patience),
    )
    return Training(Run(experiment, dataset))


def train(data: Any, y: Any = None, *, model: Model, **options: Any) -> Training:
    """`start`, run to its end."""
    return start(data, y, model=model, **options).finish()


def show(data: Any, y: Any = None, *, target: str | None = None) -> None:
    """Open the window on this data, and return while it stays open. `start(...).show()` takes every option."""
    source, dataset = _dataset(data, y, ReadOptions())
    features = first_features(dataset, dataset.column(target).name) if target else None
    _windows.append(open_window(Project(Race(Run(experiment_on(source, dataset, None, features), dataset)))))


def estimator(model: str, **settings: Any) -> Any:
    """A scikit-learn classifier or regressor. A model that can be either is a regressor with target_kind="numbers"."""
    try:
        from mlexplorer.scikit_learn import estimator_of
    except ModuleNotFoundError as error:
        raise InputError(f"An estimator needs scikit-learn 1.6 or later ({error}).") from None
    return estimator_of(model, **settings)


def load(path: str | os.PathLike[str], trust_code: bool = False) -> Training:
    """The open run of a project file, at the step at which it was saved."""
    opened = project.load(path, trust_code=trust_code)
    opened.require_code("pass trust_code=True")
    for note in opened.notes:
        warnings.warn(note, InputWarning, stacklevel=2)
    return Training(opened.race.run, opened)


def pretrained(folder: str | os.PathLike[str] | None = None, *, download: bool = False) -> None:
    """Make ResNet-18 ready for `image_features="pretrained"`: from a folder, or with leave to fetch it."""
    if folder is not None:
        pretrained_weights.use_folder(Path(folder))
    elif download:
        pretrained_weights.download()
    pretrained_weights.resnet()


def _frame_of(report: dict[str, Any]) -> Any:
    """A study's results, with the rest of its report in `attrs`."""
    import pandas as pd

    frame = pd.DataFrame([result.pop("settings", {}) | result for result in report.pop("results")])
    frame.attrs = report
    return frame


def _text(data: Any) -> tuple[Source, Dataset] | None:
    """A text file, or a list of strings, as it stands."""
    if isinstance(data, list | tuple) and all(isinstance(item, str) for item in data):
        return Given(), text_dataset(Given().title, "\n".join(data))
    if isinstance(data, str | os.PathLike) and isinstance(source := source_named(os.fspath(data)), DataFile):
        return source.for_language(), source.for_language().load()
    return None


def _dataset(data: Any, y: Any, options: ReadOptions, unnamed: Sequence[str] | None = None) -> tuple[Source, Dataset]:
    """The columns of an array are named `unnamed`, or else x1, x2, ..."""
    if isinstance(data, World):
        return data, data.load()
    if isinstance(data, str | os.PathLike):
        if y is not None:
            raise InputError("A file or a built-in dataset holds its own target: name it with target=, not y.")
        source = source_named(os.fspath(data))
        source = source.edit(options=options) if isinstance(source, DataFile) else source
        return source, source.load()
    import pandas as pd

    if not isinstance(data, pd.DataFrame | pd.Series | dict):
        if np.ndim(data) not in (1, 2):
            raise InputError("An array must have one row for each example, and one column for each feature.")
        data = pd.DataFrame(data)
        if unnamed is not None and len(unnamed) != data.shape[1]:
            raise InputError(f"The model takes {len(unnamed)} columns, and the array has {data.shape[1]}.")
        data.columns = unnamed or [f"x{index + 1}" for index in range(data.shape[1])]
    frame = pd.DataFrame(data).rename(columns=str)
    given, keeps_codes = Given(options=options), options.missing_codes == "keep"
    if y is None:
        return given, from_frame(frame, given.title, unnamed is None, keeps_codes)
    labels = pd.DataFrame(y)
    if labels.shape != (len(frame), 1):
        raise InputError(f"y must hold one value for each of the {len(frame):,} rows, and its shape is {np.shape(y)}.")
    name = str(getattr(y, "name", None) or "y")
    if name in frame.columns:
        raise InputError(f"The features already hold a column named '{name}'. Name it with target=, and leave out y.")
    frame[name] = labels.iloc[:, 0].array
    dataset = from_frame(frame, given.title, keeps_codes=keeps_codes)
    handed_over = tuple(column.name for column in dataset.columns[:-1] if usable_as_feature(column))
    return given, replace(dataset, target=name, features=handed_over or None)


def _in_units_of(trained: Dataset, new: Dataset) -> Dataset:
    """Numbers in memory can carry no unit. They count as in the training one, but 0.25 is in doubt for %."""
    units = {column.name: column.unit for column in trained.columns if column.unit != "%"}
    return new.with_columns(*(replace(c, unit=c.unit or units.get(c.name, "")) for c in new.columns))
