"""The code that really runs, with the lines of the coming step marked, and each name's value under the pointer."""

import re

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent

from mlexplorer.engine.listings import Listing, Page
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.code.consent import visible
from mlexplorer.gui.code.text import CodeText
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import ElidedLabel, button, column
from mlexplorer.gui.widgets.sheet import Sheet
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.explanations.code import CodeScene, code
from mlexplorer.scenes.scene import READABLE, Scene

_NAME = re.compile(r"""self\.\w+|\w+\[["']\w+["']\]|[^\W\d]\w*""")
_HINT = "Marked: the coming step. Point at a name for its value."


class CodeView(View):
    name, title, rank = "code", "Code", 32
    summary = "The algorithm that really runs, with its values."
    is_tall = is_long = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.formulas, self.text, self.value = Sheet("Formula"), CodeText("Code"), ElidedLabel(muted=True)
        self.formulas.setFixedHeight(theme().px(46))
        self.formulas.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.value.setFixedHeight(self.value.sizeHint().height())
        self.text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.text.viewport().setMouseTracking(True)
        self.text.viewport().installEventFilter(self)
        self.edit = button("", self.session.code_wanted.emit, role="quiet")
        self.tools.addWidget(self.edit)
        self.setLayout(column(self.formulas, self.text, self.value, spacing=2))
        self._listing = Listing((), {})
        self._places: list[tuple[str, int] | None] = []
        """For each line on show, its file and its number there."""
        self._pointer: QPoint | None = None

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return True

    def bind(self, snapshot: Snapshot) -> None:
        learner = snapshot.learner
        words = "Run it…" if learner.is_unrun else "Edit a copy" if learner.source is None else "Edit"
        self.edit.setText(words)
        self.edit.setAccessibleName(words)
        self.edit.setToolTip("Decide whether it may run." if learner.is_unrun else "Change it, and see what it does.")

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(code, period=3 * READABLE)

    def draw(self, snapshot: Snapshot, scene: CodeScene) -> None:
        self.formulas.show_blocks(scene.formulas)
        self.formulas.setVisible(bool(scene.formulas))
        if is_new := scene.listing.pages != self._listing.pages:
            self._show_pages(scene.listing.pages)
        self._listing = scene.listing
        marked = [line for line, place in enumerate(self._places) if place in scene.listing.coming]
        if is_new or marked != self.text.marked:
            self.text.mark(marked, theme().accent)
            if is_new or not self.session.frame.playing:
                self._reveal()
        self._show_value()

    def _show_pages(self, pages: tuple[Page, ...]) -> None:
        lines, self._places = list[str](), []
        for page in pages:
            heading = [*[""] * bool(lines), f"# {page.title}"] if len(pages) > 1 else []
            own = visible(page.text).rstrip().split("\n")
            lines += heading + own
            self._places += [None] * len(heading) + [(page.file, page.first + index) for index in range(len(own))]
        self.text.numbers = [place and place[1] for place in self._places]
        self.text.show_code("\n".join(lines))

    def _reveal(self) -> None:
        """From the step if that runs, and otherwise from the first function that does. At the end, any may count."""
        lines = self.text.toPlainText().split("\n")
        starts = [self._function_around(line).start for line in self.text.marked]
        starts = starts or [index for index, text in enumerate(lines) if text.lstrip().startswith("def ")]
        steps = [start for start in starts if re.match(r"\s*def (step|act)\(", lines[start])]
        if starts:
            self.text.verticalScrollBar().setValue(self.text.top_of((steps or starts)[0]) - 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._reveal()

    def _function_around(self, line: int) -> range:
        lines = self.text.toPlainText().split("\n")
        starts = [index for index, text in enumerate(lines) if text.lstrip().startswith("def ")]
        return range(
            max((s for s in starts if s <= line), default=0), next((s for s in starts if s > line), len(lines))
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.MouseMove, QEvent.Type.Leave):
            self._pointer = event.position().toPoint() if isinstance(event, QMouseEvent) else None
            self._show_value()
        return False

    def _show_value(self) -> None:
        self.value.setText(self._pointed_at() or (_HINT if self.text.marked else ""))

    def _pointed_at(self) -> str:
        if self._pointer is None or not self._places:
            return ""
        cursor = self.text.cursorForPosition(self._pointer)
        line, at = cursor.blockNumber(), cursor.positionInBlock()
        name = next(
            (m[0].replace("'", '"') for m in _NAME.finditer(cursor.block().text()) if m.start() <= at <= m.end()), ""
        )
        ran = [each for each in self._function_around(line) if each in self.text.marked]
        place = self._places[max((each for each in ran if each <= line), default=ran[0])] if ran else None
        value = self._listing.coming[place].get(name) if place else None
        return f"{name} = {value}" if value else ""
