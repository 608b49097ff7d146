import os

from threadpoolctl import threadpool_limits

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
    threadpool_limits(1)  # as the application does; parallel test processes would otherwise fight over the cores
