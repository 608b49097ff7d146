"""The look of the ordinary widgets, from the theme."""
# ruff: noqa: E501

from PySide6.QtGui import QColor, QPalette

from mlexplorer.core.resources import RESOURCES
from mlexplorer.gui.widgets.theme import Theme


def _dimmed(t: Theme) -> str:
    """For what is disabled. In high contrast, borders and muted text are as strong as any other text."""
    return "#77828e" if t.is_dark else "#8f99a5"


def palette(t: Theme) -> QPalette:
    role, result = QPalette.ColorRole, QPalette(QColor(t.card), QColor(t.card))
    for color, roles in [
        (t.card, (role.Window, role.Base, role.Button, role.ToolTipBase)),
        (t.backdrop, (role.AlternateBase,)),
        (t.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (t.muted, (role.PlaceholderText,)),
        (t.accent, (role.Highlight, role.Link, role.Accent)),
        (t.on_accent, (role.HighlightedText,)),
    ]:
        for each in roles:
            result.setColor(each, QColor(color))
    for each in role.WindowText, role.Text, role.ButtonText, role.PlaceholderText:
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(_dimmed(t)))
    return result


def style_sheet(t: Theme) -> str:
    """A widget picks a look by its `role` property."""
    arrow = (RESOURCES / "icons" / "arrow-down.svg").as_posix()
    px, dimmed = t.px, _dimmed(t)
    return f"""
    QWidget {{ font-size: {px(14)}px; }}
    QToolTip {{ color: {t.text}; background: {t.card}; border: 1px solid {t.border}; padding: 5px; }}
    QMenuBar {{ background: {t.card}; padding: 2px 6px; }}
    QMenuBar::item {{ padding: 4px 10px; border-radius: 4px; }}
    QMenuBar::item:selected {{ background: {t.accent_wash}; }}
    QMenu {{ background: {t.card}; border: 1px solid {t.border}; padding: 4px; }}
    QMenu::item {{ padding: 5px 24px 5px 14px; border-radius: 4px; }}
    QMenu::item:selected {{ background: {t.accent_wash}; color: {t.text}; }}
    QMenu::item:disabled {{ color: {dimmed}; }}
    QMenu::separator {{ height: 1px; background: {t.border}; margin: 4px 8px; }}

    [role="toolbar"] {{ background: {t.card}; border-bottom: 1px solid {t.border}; }}
    [role="sidebar"] {{ background: {t.card}; border: none; border-right: 1px solid {t.border}; }}
    [role="backdrop"] {{ background: {t.backdrop}; }}
    [role="card"] {{ background: {t.card}; border: 1px solid {t.border}; border-radius: 8px; }}
    [role="popup"] {{ background: {t.card}; border: 1px solid {t.muted}; }}
    [role="trouble"] {{ background: {t.trouble_wash}; border: 1px solid {t.model}; border-radius: 8px; }}
    [role="news"] {{ background: {t.accent_wash}; border: 1px solid {t.border}; border-radius: 8px; }}
    QLabel[role="muted"] {{ color: {t.muted}; font-size: {px(13)}px; }}
    QLabel[role="heading"] {{ font-weight: 600; }}
    QLabel[role="badge"] {{
        color: {t.accent}; background: {t.accent_wash}; font-weight: 600; border-radius: {px(10)}px;
        min-width: {px(21)}px; max-width: {px(21)}px; min-height: {px(21)}px; max-height: {px(21)}px;
    }}

    QPushButton {{ background: {t.card}; border: 1px solid {t.border}; border-radius: 6px; padding: {px(5)}px {px(12)}px; }}
    QPushButton:hover {{ background: {t.accent_wash}; }}
    QPushButton:disabled {{ color: {dimmed}; }}
    QPushButton:checked {{ color: {t.accent}; background: {t.accent_wash}; border-color: {t.accent}; }}
    QPushButton:focus, QComboBox:focus, QLineEdit:focus {{ border-color: {t.accent}; }}
    QPushButton::menu-indicator {{ image: url("{arrow}"); subcontrol-position: right center; right: 3px; }}
    [role="toolbar"] QPushButton {{ padding: {px(8)}px {px(12)}px; }}
    QPushButton[role="primary"] {{ color: {t.on_accent}; background: {t.accent}; border-color: {t.accent}; font-weight: 600; }}
    QPushButton[role="primary"]:focus {{ border-color: {t.text}; }}
    QPushButton[role="chip"] {{ border-radius: {px(11)}px; padding: {px(3)}px {px(9)}px; font-size: {px(13)}px; }}
    QPushButton[role="tile"] {{ padding: 3px; }}
    QPushButton[role="tile"]:checked {{ background: {t.card}; border: 2px solid {t.accent}; padding: 2px; }}
    QPushButton[role="quiet"], QPushButton[role="title"] {{ border-color: transparent; background: transparent; padding: 2px {px(5)}px; }}
    QPushButton[role="quiet"] {{ color: {t.muted}; font-size: {px(13)}px; }}
    QPushButton[role="title"] {{
        font-weight: 600; text-align: left; padding-right: {px(20)}px;
        background-image: url("{arrow}"); background-repeat: no-repeat; background-position: right center; background-origin: border;
    }}
    QPushButton[role="quiet"]:checked, QPushButton[role="quiet"]:hover, QPushButton[role="title"]:hover {{
        color: {t.accent}; background-color: {t.accent_wash};
    }}
    QPushButton[role="quiet"]:focus, QPushButton[role="title"]:focus {{ border-color: {t.accent}; }}

    QTabWidget::pane {{ border: 1px solid {t.border}; border-radius: 6px; }}
    QTabBar::tab {{ color: {t.muted}; border-bottom: 2px solid transparent; padding: {px(5)}px {px(6)}px; }}
    QTabBar::tab:selected, QTabBar::tab:hover {{ color: {t.accent}; }}
    QTabBar::tab:selected {{ border-color: {t.accent}; }}

    QComboBox, QLineEdit {{ background: {t.card}; border: 1px solid {t.border}; border-radius: 6px; padding: {px(4)}px {px(8)}px; }}
    QComboBox {{ combobox-popup: 0; padding-right: 0; }}
    QComboBox[role="quiet"] {{ color: {t.muted}; font-size: {px(13)}px; padding: 1px 0 1px {px(6)}px; }}
    QComboBox::drop-down {{ border: none; width: {px(20)}px; }}
    QComboBox::down-arrow {{ image: url("{arrow}"); }}
    QComboBox QAbstractItemView {{
        background: {t.card}; border: 1px solid {t.border}; outline: none;
        selection-background-color: {t.accent_wash}; selection-color: {t.text};
    }}
    QComboBox QAbstractItemView::item {{ padding: 2px 6px; }}
    QLineEdit[role="value"] {{ border-color: transparent; padding: 1px 0; }}
    QLineEdit[role="value"]:hover {{ border-color: {t.border}; }}
    QLineEdit[role="value"]:focus {{ border-color: {t.accent}; }}

    QSlider {{ min-height: {px(20)}px; }}
    QSlider::groove:horizontal {{ height: 4px; background: {t.border}; border-radius: 2px; }}
    QSlider::handle:horizontal {{ background: {t.accent}; width: 14px; margin: -5px 0; border-radius: 7px; }}
    QSlider::handle:horizontal:focus {{ background: {t.text}; }}
    QSlider[role="timeline"]::sub-page:horizontal {{ background: {t.accent}; border-radius: 2px; }}
    QProgressBar {{ border: none; background: {t.border}; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: 3px; }}
    QCheckBox::indicator:unchecked {{ background: {t.card}; border: 1px solid {t.muted}; border-radius: 2px; }}
    QScrollArea {{ border: none; }}
    QTextEdit, QPlainTextEdit, QListWidget {{ border: 1px solid {t.border}; border-radius: 6px; padding: 4px; }}
    QListWidget::item:selected {{ color: {t.text}; background: {t.accent_wash}; }}
    QScrollBar {{ background: transparent; border: none; }}
    QScrollBar:vertical {{ width: 9px; }}
    QScrollBar:horizontal {{ height: 9px; }}
    QScrollBar::handle {{ background: {t.border}; border-radius: 3px; margin: 1px; min-height: 24px; min-width: 7px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    """
