"""A window that shows the running learner's own source, and the files that it leans on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QSyntaxHighlighter, QTextCharFormat, QTextDocument
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit

from mlexplorer.gui.dialogs import Dialog, size_within
from mlexplorer.gui.theme import theme
from mlexplorer.gui.widgets import ElidedLabel, button, column, label, row, tooltip
from mlexplorer.gui.window import MainWindow
from mlexplorer.workspace.source_files import SourceFile, Span, sources_of, spans_of


class CodeViewer(Dialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.session = window.session
        self.files, self.code = QListWidget(), QPlainTextEdit(readOnly=True)
        self.files.setAccessibleName("Files")
        self.files.setToolTip(tooltip("The model's own file, and then the files that it leans on."))
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.files.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.files.currentRowChanged.connect(self._show_file)
        self.code.setAccessibleName("Source code")
        self.code.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._path, self._highlighter = ElidedLabel(bold=True), _Highlighter(self.code.document())
        close = button("Close", self.close, "Close this window (Escape).")
        layout = row(
            column(label("This model, and what it leans on", "muted"), self.files, close),
            column(self._path, self.code),
            spacing=10,
        )
        layout.setStretch(1, 1)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(size_within(window.screen().availableSize() * 0.96, 1_280, 760))
        self.addActions([window.commands[f"{size}-text"] for size in ("larger", "smaller", "usual")])
        self._learner: type | None = None
        self._sources: list[SourceFile] = []
        self.session.framed.connect(self._follow)
        window.theme_changed.connect(self._restyle)
        self._follow()
        self._restyle()

    def _follow(self) -> None:
        learner = self.session.snapshot.learner
        if type(learner) is self._learner:
            return
        self._learner, self._sources = type(learner), sources_of(type(learner))
        self.setWindowTitle(f"The code of: {learner.title}")
        self.files.clear()
        for source in self._sources:
            QListWidgetItem(source.path.removeprefix("learners/"), self.files).setToolTip(tooltip(source.summary))
        self.files.setCurrentRow(0)

    def _show_file(self, index: int) -> None:
        if index >= 0:
            source = self._sources[index]
            self._path.setText(f"mlexplorer/{source.path}")
            self._highlighter.spans = spans_of(source.text)
            self.code.setPlainText(source.text)

    def _restyle(self) -> None:
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.code.setStyleSheet(f'QPlainTextEdit {{ font-family: "{family}"; font-size: {theme().px(13)}px; }}')
        self.files.setFixedWidth(theme().px(230))
        self._highlighter.rehighlight()


class _Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.spans: dict[int, list[Span]] = {}

    def highlightBlock(self, text: str) -> None:
        look = theme()
        colors = {"keyword": look.positive, "definition": look.accent, "string": look.validation, "number": look.model}
        for start, stop, style in self.spans.get(self.currentBlock().blockNumber(), []):
            letters = QTextCharFormat()
            letters.setForeground(QColor(colors.get(style, look.muted)))
            letters.setFontWeight(QFont.Weight.Bold if style == "definition" else QFont.Weight.Normal)
            first, length = (len(part.encode("utf-16-le")) // 2 for part in (text[:start], text[start:stop]))
            self.setFormat(first, length, letters)  # Qt counts in UTF-16
