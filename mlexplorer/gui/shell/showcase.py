"""For each view, a run on built-in data that has it. scripts/make_thumbnails.py finds them as it draws the views."""

import json
from dataclasses import dataclass, field
from typing import Any

from mlexplorer.core.resources import RESOURCES
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import Builtin
from mlexplorer.data.worlds import World, worlds
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.setups import experiment_on, learners, with_learner

EXAMPLES = RESOURCES / "thumbnails" / "examples.json"


@dataclass(frozen=True)
class Example:
    data: str
    model: str
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def source(self) -> Builtin | World:
        return worlds()[self.data].world if self.data in worlds() else Builtin(name=self.data)

    def experiment(self, dataset: Dataset) -> Experiment:
        return with_learner(experiment_on(self.source, dataset), learners()[self.model].create(**self.settings))


def example_of(view: str) -> Example:
    return Example(**json.loads(EXAMPLES.read_text("utf-8"))[view])
