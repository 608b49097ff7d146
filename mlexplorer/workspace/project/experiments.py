"""An experiment as it is stored: the same JSON as ever, but never with a path."""

from typing import Any

from mlexplorer.data.builtin import catalog
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import DataFile, Given, Source
from mlexplorer.data.tables.options import ReadOptions
from mlexplorer.engine.experiment import Experiment
from mlexplorer.learners import registry
from mlexplorer.workspace.project.archive import Json, Refusal, require

_CONVENTIONS = {"missing_markers", "date_order"}


class Embedded(Given):
    """Data that came out of a project. Where it was first read from is not known."""

    options: ReadOptions = ReadOptions()


def conventions_of(source: Source) -> dict[str, Any]:
    """The reading options that say what the data's values mean, and so hold for more rows of the same kind."""
    options = source.options if isinstance(source, DataFile | Embedded) else ReadOptions()
    return options.model_dump(mode="json", include=_CONVENTIONS, exclude_none=True)


def store_experiment(experiment: Experiment, dataset: Dataset) -> Json:
    """Every setting is spelled out, so that a later change of default alters nothing."""
    source = experiment.data
    data = source.model_dump(mode="json")
    if isinstance(source, DataFile | Given):
        data = {"kind": "embedded", "title": dataset.title, "options": conventions_of(source)}
    return {"data": data, **experiment.model_dump(mode="json", exclude={"data"})}


def restore_experiment(stored: Json) -> Experiment:
    data, model = stored["data"], stored["learner"]["name"]
    require(data["kind"] in ("embedded", "builtin", "world"), "it points to data outside itself")
    if model not in registry():
        raise Refusal(f"The file needs the model '{model:.40}', which this version of mlexplorer does not have.")
    if data["kind"] == "embedded":
        data = Embedded.create(title=data["title"], options=data["options"])
    elif data["kind"] == "builtin" and data["name"] not in catalog():
        data = Embedded.create(title=data["name"])
    return Experiment.create(**{**stored, "data": data})
