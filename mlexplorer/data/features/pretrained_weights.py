"""Where ResNet-18's weights come from. Only `download` uses the network, and only the user may ask for that."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import Any

from mlexplorer.core.errors import Cancelled, InputError, NoWeightsError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.numerics.extractors import ResNet18

_REPOSITORY, _REVISION = "timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf"
_FILE, _BYTES = "model.safetensors", 46_807_446
_SHA256 = "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"
"""Features that a project holds would mean nothing beside those of any other weights."""
SIZE = f"{_BYTES / 1e6:.0f} MB"
MISSING = f"This needs the weights of ResNet-18 ({SIZE}, from huggingface.co), which are not on this computer."
_IN_A_SCRIPT = "Add --download or --weights FOLDER; or in Python, call mlexplorer.pretrained(download=True)."
_BY_HAND = f"On another computer, save {_FILE} from huggingface.co/{_REPOSITORY}, and choose the folder that holds it."

_chosen: list[Path] = []


def resnet() -> ResNet18:
    if (path := _path()) is None:
        raise NoWeightsError(f"{MISSING} {_IN_A_SCRIPT}")
    return _read(path)


def are_at_hand() -> bool:
    return _path() is not None


def use_folder(folder: Path) -> None:
    """Until the program ends."""
    if not (path := folder.expanduser() / _FILE).is_file():
        raise InputError(f"'{folder.name or folder}' holds no {_FILE}. {_BY_HAND}")
    _read(path)
    _chosen[:] = [path]


def recall_folder(folder: Path) -> None:
    """One that was chosen on an earlier day. It is not read until it is needed."""
    if (folder / _FILE).is_file():
        _chosen[:] = [folder / _FILE]


def download(progress: Progress = unwatched) -> None:
    """Into Hugging Face's own cache, unless they are at hand."""
    if are_at_hand():
        return
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    class Reporting(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True, initial=options.get("initial", 0))

        def update(self, n: float) -> None:
            self.n += n
            progress(self.n / _BYTES)

    constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE = True, 2**18  # or Cancel would go unheard for long
    try:
        hf_hub_download(_REPOSITORY, _FILE, revision=_REVISION, token=False, tqdm_class=Reporting)
    except Cancelled:
        raise
    except Exception as error:  # its HTTP library raises errors of its own
        raise InputError(f"The weights could not be downloaded. Is this computer offline? {_BY_HAND}") from error


def _path() -> Path | None:
    if _chosen:
        return _chosen[0]
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(_REPOSITORY, _FILE, revision=_REVISION)
    return Path(cached) if isinstance(cached, str) else None


@lru_cache(maxsize=1)
def _read(path: Path) -> ResNet18:
    from safetensors.numpy import load

    with path.open("rb") as file:
        content = file.read(_BYTES + 1)
    if hashlib.sha256(content).hexdigest() != _SHA256:
        raise InputError(f"'{path}' is damaged, or holds other weights than those of {_REPOSITORY}.")
    return ResNet18.of(load(content))
