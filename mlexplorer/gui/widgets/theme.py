"""Colors and sizes. Classes have color-blind-safe colors (Okabe and Ito's first); nothing else uses those."""

from dataclasses import dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPen
from PySide6.QtWidgets import QApplication

_CLASSES = (
    *("#0072b2", "#e69f00", "#009e73", "#56b4e9", "#c9b800", "#8c510a"),
    *("#f28cb1", "#7fbf3f", "#5e6a9c", "#a6a6a6"),
)


@dataclass(frozen=True)
class Theme:
    name: str
    is_dark: bool
    backdrop: str
    card: str
    border: str
    grid: str
    text: str
    muted: str
    accent: str
    accent_wash: str
    on_accent: str
    trouble_wash: str
    model: str
    """The fitted line, the path on the loss surface: whatever is the model itself."""
    validation: str
    positive: str
    negative: str
    live: str
    classes: tuple[str, ...]
    pins: tuple[str, ...]
    text_scale: float = 1.0
    line_scale: float = 1.0

    @property
    def key(self) -> str:
        """For settings files and the command line."""
        return "-".join(self.name.lower().replace(",", "").split())

    def __hash__(self) -> int:
        """Fonts are cached by theme, and hashing every color for each word drawn would cost more than drawing it."""
        return hash((self.name, self.text_scale, self.line_scale))

    def class_color(self, index: int) -> str:
        return self.muted if index < 0 else self.classes[index % len(self.classes)]

    def pin_color(self, index: int) -> str:
        return self.pins[index % len(self.pins)]

    def sign_color(self, value: float) -> str:
        return self.positive if value >= 0 else self.negative

    def px(self, size: float) -> int:
        """A length that grows with the text."""
        return round(size * self.text_scale)

    def font(self, size: float = 13, bold: bool = False) -> QFont:
        font = QApplication.font()
        font.setPixelSize(max(1, self.px(size)))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        font.setFeature(QFont.Tag("tnum"), 1)  # digits of one width do not shiver as they change
        return font

    def pen(self, color: str, width: float = 1, alpha: float = 1, dashed: bool = False) -> QPen:
        pen = QPen(faded(color, alpha), width * self.line_scale)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if dashed:
            pen.setDashPattern([4, 3])
        return pen


def faded(color: str, alpha: float) -> QColor:
    result = QColor(color)
    result.setAlphaF(alpha)
    return result


LIGHT = Theme(
    name="Light",
    is_dark=False,
    backdrop="#f2f4f7",
    card="#ffffff",
    border="#d9dee5",
    grid="#eef1f4",
    text="#1c2733",
    muted="#5f6e7e",
    accent="#0072b2",
    accent_wash="#e1eff8",
    on_accent="#ffffff",
    trouble_wash="#fdeedd",
    model="#d55e00",
    validation="#b8478c",
    positive="#8a5cc0",
    negative="#96875f",
    live="#009e73",
    classes=_CLASSES,
    pins=("#7b4fc9", "#0f9aa8", "#6b7a1f", "#c2334d", "#7d8794"),
)
DARK = replace(
    LIGHT,
    name="Dark",
    is_dark=True,
    backdrop="#14181d",
    card="#1e242c",
    border="#39434f",
    grid="#29313b",
    text="#e8edf2",
    muted="#9eabb9",
    accent="#4aa8e0",
    accent_wash="#203a4d",
    on_accent="#0d1318",
    trouble_wash="#4a3319",
    model="#ff8440",
    validation="#ea83bf",
    positive="#b48cf0",
    negative="#c2b280",
    live="#2fc99c",
    classes=("#3d9be0", "#f0ad1f", "#1fbf8f", "#a5dcf7", *_CLASSES[4:5], "#c48a4a", *_CLASSES[6:]),
    pins=("#b08cff", "#3fd0de", "#b5c94a", "#ff7088", "#aab4c0"),
)
HIGH_CONTRAST = replace(
    LIGHT,
    name="High contrast",
    backdrop="#ffffff",
    border="#000000",
    grid="#d0d0d0",
    text="#000000",
    muted="#222222",
    accent="#003f8a",
    model="#b83b00",
    validation="#a3006e",
    positive="#5b1fa8",
    negative="#6b5a1e",
    live="#00684a",
    classes=(
        *("#00559c", "#b87800", "#00785a", "#2b93d1", "#857a00", "#6b3a00"),
        *("#d4568a", "#4f8f12", "#3d4777", "#707070"),
    ),
    pins=("#5a22b8", "#006f7a", "#4d5a08", "#a3102c", "#4a5561"),
    line_scale=1.4,
)
HIGH_CONTRAST_DARK = replace(
    DARK,
    name="High contrast, dark",
    backdrop="#000000",
    card="#000000",
    border="#ffffff",
    grid="#454545",
    text="#ffffff",
    muted="#e4e4e4",
    accent="#7cccff",
    on_accent="#000000",
    line_scale=1.4,
)
THEMES = LIGHT, DARK, HIGH_CONTRAST, HIGH_CONTRAST_DARK

_in_use = [LIGHT]


def theme() -> Theme:
    return _in_use[0]


def use_theme(new: Theme) -> None:
    """`MainWindow.set_theme` calls this, and then has everything drawn again."""
    _in_use[0] = new
