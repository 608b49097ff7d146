"""The worksheet of the user's own drive."""

from mlexplorer.core.driving import Drive
from mlexplorer.core.worksheet import Worksheet
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.typeset import prepared


def drive_sheet(snapshot: Snapshot, drive: Drive) -> Worksheet:
    return prepared(drive.worksheet())
