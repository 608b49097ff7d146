import os

from threadpoolctl import threadpool_limits

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def pytest_collection_finish():
    threadpool_limits(1)  # as the application does; parallel test processes would otherwise fight over the cores
