"""The tokens of the prompt, and all tokens on a map of their embeddings."""

import unicodedata

import numpy as np
from PySide6.QtCore import Qt

from mlexplorer.core.capabilities.language import Writes
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import text_pool
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.scores.curves import round_up
from mlexplorer.gui.views.sequences.prompt import PromptField, prompt_choices, restore_prompt
from mlexplorer.gui.views.view import THE_DATA, View
from mlexplorer.gui.widgets.basic import column
from mlexplorer.gui.widgets.sheet import SheetView
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.sequences.tokens import TokenMap, token_map, tokens_sheet
from mlexplorer.workspace.arrangement import Choices

_STEPS = 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10


class TokensView(SheetView):
    name, title, rank, group = "tokens", "Tokens and pairs", 8, THE_DATA
    summary = "How text becomes tokens, and pairs of context and next token."
    shows_prompt = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.field = PromptField(session)
        self.body.insertWidget(0, self.field)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Writes)

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self.field.follow()

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(tokens_sheet, (self.focus.asking,), period=1.0)

    def choices(self) -> Choices:
        return prompt_choices(self.focus)

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        restore_prompt(self.focus, choices)


class TokenMapView(View):
    name, title, rank = "token-map", "Embeddings", 9
    summary = "Every token on a map, near those that are used alike."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.key = Plot(self.title, grid=False), Key()
        self.plot.name_axes("first principal direction", "second direction")
        self.letters, self._reach = text_pool(self.plot), np.zeros(4)
        self._points = np.zeros(0)
        self.setLayout(column(self.key, self.plot, spacing=2))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Writes) and snapshot.model.embeddings is not None

    def bind(self, snapshot: Snapshot) -> None:
        self.plot.clear_layers()
        self._reach = np.zeros(4)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(token_map, period=READABLE)

    def draw(self, snapshot: Snapshot, scene: TokenMap) -> None:
        look, vowels = theme(), [unicodedata.normalize("NFD", name.lower())[0] in "aeiouy" for name in scene.names]
        points = scene.points
        if self._points.shape == points.shape:  # the sign of a direction means nothing, so it stays as it was
            points = points * np.where((points * self._points).sum(axis=0) < 0, -1, 1)
        self._points = points
        reach = 1.12 * np.abs([points.min(axis=0), points.max(axis=0)]).T.ravel()
        self._reach = np.maximum(self._reach, [round_up(each, _STEPS) or 1 for each in reach])
        self.plot.set_home(Bounds(*(self._reach * (-1, 1, -1, 1)).tolist()))
        key = [Entry("a, e, i, o, u, y", color=look.model)] * any(vowels)
        self.key.show_entries([*key, Entry(f"{scene.remark}: {scene.shares.sum():.0%} of the spread", "")])
        for layer, name, point, is_vowel in zip(
            self.letters.take(len(vowels)), scene.names, points, vowels, strict=True
        ):
            layer.item.setBrush(Qt.BrushStyle.NoBrush)
            layer.show(name, tuple(point), (0, 0), (0.5, 0.5), look.model if is_vowel else look.text)
