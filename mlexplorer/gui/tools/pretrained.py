"""Getting the pretrained network's weights, once the user has said how."""

import os
from contextlib import suppress
from pathlib import Path

from mlexplorer.core.errors import NoWeightsError
from mlexplorer.data.features import pretrained_weights
from mlexplorer.gui.runtime.notice import Offer
from mlexplorer.gui.shell.file_dialogs import ask_to_open, own_folder
from mlexplorer.gui.shell.window import MainWindow, Tool


class PretrainedWeights(Tool):
    rank = 36

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._record = own_folder() / "weights-folder.txt"
        self._offers = (f"Download {pretrained_weights.SIZE}", self._download), ("Choose a folder…", self._ask)
        self.session.advisers.append(self._offers_for)
        with suppress(OSError, ValueError):
            pretrained_weights.recall_folder(Path(os.fsdecode(self._record.read_bytes())))

    def _offers_for(self, error: BaseException) -> tuple[Offer, ...]:
        return self._offers if isinstance(error, NoWeightsError) else ()

    def _download(self) -> None:
        self.window.banner.dismiss()
        label = f"Downloading ResNet-18 ({pretrained_weights.SIZE})"
        self.session.jobs.start(label, pretrained_weights.download, self._arrived, self._failed)

    def _ask(self) -> None:
        ask_to_open(self.window, "The folder that holds model.safetensors", Path.home(), None, self._read)

    def _read(self, folder: Path) -> None:
        def read(_: object) -> None:
            pretrained_weights.use_folder(folder)
            with suppress(OSError):  # it is then asked for again another day
                self._record.parent.mkdir(parents=True, exist_ok=True)
                self._record.write_bytes(os.fsencode(folder))

        self.window.banner.dismiss()
        self.session.jobs.start("Reading ResNet-18", read, self._arrived, self._failed)

    def _arrived(self, _: object) -> None:
        self.window.board.rebuild()
        self.session.try_again()

    def _failed(self, error: Exception) -> None:
        self.session.report(error, *self._offers)
