import os
from contextlib import suppress
from pathlib import Path

import pytest

from mlexplorer.core import blas
from mlexplorer.core.errors import InputError
from mlexplorer.data.features import pretrained_weights

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


_SLOW = (
    "tests/gui/",
    "test_contract.py",
    "test_extremes.py",
    "test_fixtures.py",
    "test_bundled.py",
    "cli/test_export.py",
    "test_script_export.py",
    "test_copies.py",
)


def pytest_itemcollected(item):
    """The window, and whatever goes over every model, lesson or saved file."""
    if any(part in item.nodeid for part in _SLOW):
        item.add_marker("slow")


def pytest_collection_finish():
    blas.use_one_thread()  # as the application does; parallel test processes would otherwise fight over the cores


@pytest.fixture(autouse=True, scope="session")
def _profile_of_child_processes(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).with_name("child_processes")), prepend=os.pathsep)
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("profile")))
        yield


@pytest.fixture
def resnet_weights():
    """The real ones. They are fetched only where MLEXPLORER_TESTS_DOWNLOAD is set, as in CI."""
    if os.environ.get("MLEXPLORER_TESTS_DOWNLOAD"):
        with suppress(InputError):
            pretrained_weights.download()
    if not pretrained_weights.are_at_hand():
        pytest.skip("ResNet-18's weights are not on this computer")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    from tests.model_hub import serving

    with serving(tmp_path, monkeypatch) as stand_in:
        yield stand_in
