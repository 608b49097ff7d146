"""A view whose picture is worked out in the background, again and again as the run goes on."""

from typing import Any

from mlexplorer.data.features.extracted import Pretrained
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.background import Background
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.pictures.weights_button import weights_button
from mlexplorer.gui.views.view import View


class FollowingView(View):
    """`request` asks `background` for its work. It lays out `missing` itself."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.background, self.missing = Background(session, self._arrived), weights_button(session)
        self.result: Any = None

    def present(self) -> None:
        """Show the `result`, which may be None."""
        raise NotImplementedError

    def label_if_slow(self, snapshot: Snapshot, label: str) -> str:
        """For a bar with Cancel, which would flicker for work that is done again and again."""
        return label if snapshot.table.features.has(Pretrained) and not self.session.frame.playing else ""

    def bind(self, snapshot: Snapshot) -> None:
        self.background.cancel()
        self.result = None
        self.missing.hide()
        self.present()

    def release(self) -> None:
        self.background.cancel()

    def _arrived(self, result: Any) -> None:
        self.result = result
        self.missing.setVisible(result is None)
        self.present()
