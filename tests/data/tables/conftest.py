import pytest

from mlexplorer.data.tables.options import ReadOptions
from mlexplorer.data.tables.reader import read_table


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes as a file, and reads it."""

    def saved_and_read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, ReadOptions.create(**options))

    return saved_and_read
