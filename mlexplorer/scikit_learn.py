"""Our models as scikit-learn estimators. Nothing else in the package imports scikit-learn."""

import os
from dataclasses import replace
from functools import cache
from inspect import Parameter, Signature
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from mlexplorer.core.arrays import Array, Values
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice, Features
from mlexplorer.data.sources import Given
from mlexplorer.data.split import Part
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.engine.studies.fits import fit
from mlexplorer.learners import learner_asked_for

_GENERAL = {"scale": "standard", "degree": 1, "epochs": None, "random_state": 0}


def estimator_of(model: str, target_kind: str | None = None, **settings: Any) -> "_Estimator":
    kind = learner_asked_for(model)
    learner = kind.create(**{key: value for key, value in settings.items() if key not in _GENERAL})
    if kind.paradigm != "supervised" or kind.reads_pictures:
        raise InputError(f"{kind.title} is no classifier or regressor for tables, so it has no estimator.")
    wanted = target_kind or ("classes" if "classes" in learner.predicts() else "numbers")
    if wanted not in learner.predicts():
        raise InputError(f"{kind.title} predicts {' or '.join(learner.predicts())}, not {wanted}.")
    return _class_for(os.fspath(model), wanted)(**settings)


@cache
def _class_for(model: str, wanted: str) -> type["_Estimator"]:
    """scikit-learn reads an estimator's parameters from its signature, so each model needs a class of its own."""
    kind = learner_asked_for(model)
    defaults = {key: field.default for key, field in kind.model_fields.items()} | _GENERAL

    def initialize(self: Any, **settings: Any) -> None:
        for key, value in (defaults | settings).items():
            setattr(self, key, value)

    named = (Parameter(key, Parameter.KEYWORD_ONLY, default=value) for key, value in defaults.items())
    vars(initialize)["__signature__"] = Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *named])
    base = Classifier if wanted == "classes" else Regressor
    members = {"__init__": initialize, "__doc__": kind.summary, "__module__": __name__, "made_for": (model, wanted)}
    return type(kind.name.title().replace("-", "") + base.__name__, (base,), members)


def _blank(model: str, wanted: str) -> "_Estimator":
    return _class_for(model, wanted)()


class _Estimator(BaseEstimator):  # type: ignore[misc]
    made_for: ClassVar[tuple[str, str]]

    def __reduce__(self) -> tuple[Any, ...]:
        """Its class is made again, and its task goes without its caches."""
        learner, state, task = getattr(self, "_fitted", (None, None, None))
        return _blank, self.made_for, vars(self) | ({"_fitted": (learner, state, replace(task))} if task else {})

    @property
    def _model(self) -> Any:
        learner, state, task = self._fitted
        return learner.view(state, task)

    def _learner(self) -> AnyLearner:
        own = {key: value for key, value in self.get_params().items() if key not in _GENERAL}
        return learner_asked_for(self.made_for[0]).create(**own)

    def _fit(self, x: Array, target: Column) -> Self:
        """On every row. A model that stops early sets a fifth of them aside for that."""
        if len(x) < 2:
            raise InputError("Learning needs at least 2 rows, and there is 1 sample.")
        columns = tuple(Column.of_numbers(f"x{index + 1}", values) for index, values in enumerate(x.T))
        experiment = Experiment.create(
            data=Given(),
            learner=self._learner(),
            features=FeatureChoice.create(
                target=target.name,
                target_kind="classes" if target.levels else "numbers",
                columns=[column.name for column in columns],
                scale=self.scale,
                degree=self.degree,
            ),
            seed=self.random_state or 0,
            stop=StopRule.create(epochs=self.epochs),
        )
        fitted = fit(experiment, Dataset("Data", (*columns, target)), np.full(len(x), Part.TRAIN))
        self.features_: Features = fitted.table.features
        self._fitted = fitted.learner, fitted.state, fitted.table.task
        return self

    def _checked(self, *arrays: Any, **options: Any) -> Any:
        return validate_data(self, *arrays, dtype=float, ensure_all_finite="allow-nan", **options)

    def _encoded(self, x: Any) -> Any:
        check_is_fitted(self)
        x = self._checked(x, reset=False)
        return self.features_.transform({f"x{index + 1}": values for index, values in enumerate(x.T)}, len(x))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        x, y = self._checked(X, y)
        if type_of_target(y) == "continuous":
            raise InputError("The target is continuous. For a regressor, ask for target_kind='numbers'.")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return self._fit(x, Column("y", "category", codes, tuple(map(str, range(len(self.classes_))))))

    def predict(self, X: Any) -> Values:
        x = self._encoded(X)
        return np.asarray(self.classes_[self._model.predict(x)])

    @available_if(lambda self: not hasattr(self, "features_") or self._model.has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        x = self._encoded(X)
        return np.asarray(self._model.probabilities(x))


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        x, y = self._checked(X, y, y_numeric=True)
        return self._fit(x, Column.of_numbers("y", y))

    def predict(self, X: Any) -> Array:
        x = self._encoded(X)
        return np.asarray(self._model.predict(x))
