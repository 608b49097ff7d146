"""The size, noise and seed of simulated data, as form rows."""

from typing import Any

from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import Builtin
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.forms.form import Form
from mlexplorer.gui.runtime.session import Session


def show_recipe(form: Form, snapshot: Snapshot, rare: bool) -> None:
    source = snapshot.experiment.data
    if isinstance(source, Builtin) and (recipe := source.recipe()):
        controls = {key: control for key, control in source.controls().items() if control.rare == rare}
        form.show_settings(source.edit(points=recipe.points, noise=recipe.noise), controls, source)
    else:
        form.show_settings(source, {})


def change_recipe(session: Session, key: str, value: Any, gesture: object) -> None:
    """Hand edits named rows of the old points, so they go with them."""
    before = session.experiment.data
    source = before.edit(**{key: value})

    def loaded(dataset: Dataset) -> None:
        experiment = session.experiment.restarted(session.step)
        settings = tuple(change for change in experiment.changes if not isinstance(change, DataChange))
        label = source.controls()[key].label.lower()
        session.apply(
            experiment.edit(data=source, changes=settings), label, dataset, gesture=gesture, is_same_data=True
        )

    if source != before:
        session.load(source, "Simulating", loaded)
