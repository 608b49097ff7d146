"""A learner whose code came in a file, and has not been run. It shows what was saved, and computes nothing."""

from dataclasses import dataclass
from typing import Annotated, Any, NoReturn, get_args

from pydantic import BeforeValidator, create_model

from mlexplorer.core.capabilities.clustering import AGREEMENT
from mlexplorer.core.capabilities.embedding import EXPLAINED
from mlexplorer.core.errors import InputError, UnrunCodeError
from mlexplorer.core.learner import Learner, Paradigm
from mlexplorer.core.model import Recorded
from mlexplorer.core.scores import ACCURACY, MSE, R2, Measure
from mlexplorer.core.settings import Control, given
from mlexplorer.learners.reinforcement.agent import EARNED, ERROR, ROUTE_ERROR
from mlexplorer.learners.unsupervised.clusters import INERTIA, INERTIA_PER_ROW

_LOSS = Measure("loss", "Loss", "loss")
_MEASURES = _LOSS, EXPLAINED, ACCURACY, MSE, R2, INERTIA_PER_ROW, INERTIA, AGREEMENT, ROUTE_ERROR, EARNED, ERROR
_HIDDEN = Control("Setting", "Its code has not been run.", live=True, when=lambda _: False)


@dataclass(frozen=True)
class Curves(Recorded):
    keys: tuple[str, ...] = ()

    def having(self, keys: set[str]) -> "Curves":
        return Curves(tuple(keys))

    def measures(self) -> tuple[Measure, ...]:
        return tuple(measure for measure in _MEASURES if measure.key in self.keys)


class Unrun(Learner[Any, Any]):
    is_unrun = True

    def start(self, task: Any, seed: int) -> NoReturn:
        raise UnrunCodeError(self.name, given(self.source))

    def view(self, state: Any, task: Any) -> Curves:
        return Curves()

    def notes(self, task: Any) -> tuple[str, ...]:
        return ("Its code has not been run. To let it, press Run it… in the Code view.",)

    def companions(self, task: Any) -> tuple[str, ...]:
        return "code", "curves"


def unrun_learner(file: str, source: str, paradigm: Any, keys: list[str]) -> type[Unrun]:
    if paradigm not in get_args(Paradigm) or not all(map(is_free, keys)):
        raise InputError(f"The settings of {file} cannot be read.")
    fields: dict[str, Any] = dict.fromkeys(keys, (Annotated[Any, BeforeValidator(_hashable), _HIDDEN], None))
    kind: type[Unrun] = create_model("Unrun", __base__=Unrun, **fields)
    kind.name, kind.title, kind.summary, kind.source, kind.paradigm = (
        file,
        file,
        "Its code has not been run.",
        source,
        paradigm,
    )
    return kind


def _hashable(value: Any) -> Any:
    if isinstance(value, dict):
        raise ValueError("A setting is a number, a word or a list of numbers.")
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def is_free(key: str, base: type = Unrun) -> bool:
    """Whether a setting may have this name."""
    taken = key in ("name", "title", "summary", "rank") or hasattr(base, key)
    return key.isidentifier() and not key.startswith(("_", "model_")) and not taken
