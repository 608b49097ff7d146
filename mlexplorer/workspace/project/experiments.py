"""An experiment as it is stored: the same JSON as ever, but never with a path."""

from mlexplorer.core.errors import InputError
from mlexplorer.data.builtin import catalog
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import DataFile, Embedded, Given, is_table_file
from mlexplorer.engine.experiment import Experiment
from mlexplorer.learners import registry
from mlexplorer.learners.own.loading import from_stored, run_source
from mlexplorer.workspace.project.archive import Json, Refusal, require


def store_experiment(experiment: Experiment, dataset: Dataset) -> Json:
    """Every setting is spelled out, so that a later change of default alters nothing."""
    if experiment.learner.source == "":
        raise InputError(f"The class of {experiment.learner.name} is in no file, so it cannot be saved. Put it in one.")
    source = experiment.data
    data: Json
    if isinstance(source, DataFile | Given):
        options = source.options.model_dump(mode="json", exclude_defaults=True)
        data = {"kind": "embedded", "title": dataset.title, "options": options, "file": is_table_file(source)}
    else:
        data = source.model_dump(mode="json")
    return {"data": data, **experiment.model_dump(mode="json", exclude={"data"})}


def restore_experiment(stored: Json, trust_code: bool = False) -> Experiment:
    data, model = stored["data"], stored["learner"]["name"]
    require(data["kind"] in ("embedded", "builtin", "world"), "It points to data outside itself.")
    if "source" in stored["learner"]:
        if trust_code and from_stored(model, stored["learner"]["source"], stored["learner"]["paradigm"], []).is_unrun:
            run_source(model, stored["learner"]["source"])
    elif model not in registry():
        raise Refusal(f"The file needs the model '{model!s:.40}', which this version of mlexplorer does not have.")
    if data["kind"] == "embedded":
        data = Embedded.create(title=data["title"], options=data["options"], was_a_file=data.get("file", False))
    elif data["kind"] == "builtin" and data["name"] not in catalog():
        data = Embedded.create(title=data["name"])
    return Experiment.create(**{**stored, "data": data})
