"""Step, rewind and touch learning algorithms. See docs/reference/python-api.md."""

from typing import TYPE_CHECKING, Any

from mlexplorer.core.errors import InputError, InputWarning

if TYPE_CHECKING:
    from mlexplorer.api import Training, estimator, load, pretrained, show, start, train

__all__ = ["InputError", "InputWarning", "Training", "estimator", "load", "pretrained", "show", "start", "train"]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `mlexplorer --help` need not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'mlexplorer' has no attribute '{name}'")
    from mlexplorer import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
