import base64
import io
import re
import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox, QWidget

from mlexplorer.gui.export import svg
from mlexplorer.gui.export.figure_dialog import FigureDialog
from mlexplorer.gui.export.gif import MOST_FRAMES, steps_to_film
from mlexplorer.gui.export.picture_job import PictureJob
from mlexplorer.gui.widgets.theme import DARK, theme


def save_as(app, path):
    (dialog,) = [dialog for dialog in app.window.findChildren(QFileDialog) if dialog.isVisible()]
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def count_of(image, color):
    return int((np.array(image.convert("RGB")) == QColor(color).getRgb()[:3]).all(axis=2).sum())


def export(app, path, size=None, slot=0):
    if slot is None:
        app.command("export-figure")
    else:
        app.from_title("Export as a figure…", slot)
    (dialog,) = [each for each in app.window.findChildren(FigureDialog) if each.isVisible()]
    if size:
        app.choose("Size", size, dialog)
    app.wait_until(lambda: dialog.is_ready)
    assert dialog.preview.pixmap().width() > 300
    app.click(f"Save {path.suffix[1:].upper()}…", dialog)
    save_as(app, path)
    app.settle()


def test_a_view_as_png_at_a_chosen_size_and_on_the_clipboard(app, tmp_path):
    pane = app.board.panes[0]
    place = pane.geometry()
    export(app, tmp_path / "rate 0.1.png", "Slide")
    image = Image.open(tmp_path / "rate 0.1.png")
    assert image.size == (2560, 1440)
    assert count_of(image, theme().model) > 2_000 and count_of(image, theme().classes[0]) > 2_000
    assert "rate 0.1.png" in app.window.news.text()
    assert pane.enlarge.isVisible() and pane.view.layers.grips.item.isVisible()
    app.wait_until(lambda: pane.geometry() == place)
    app.from_title("Copy as a picture")
    assert QGuiApplication.clipboard().image().size() == 2 * pane.size()
    app.press("Ctrl+Shift+C")
    assert QGuiApplication.clipboard().image().size() == 2 * app.window.size()
    QGuiApplication.clipboard().clear()


def test_views_that_are_replaced_behind_the_figure_dialog_come_back(app):
    app.command("export-figure")
    (dialog,) = app.window.findChildren(FigureDialog)
    app.board.set_views(["table", "curves"])
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    dialog.reject()
    app.settle()
    assert app.board.isVisible() and app.board.panes[0].enlarge.isVisible()


def test_an_svg_is_a_figure_of_vectors_with_users_text_as_text(app, tmp_path):
    name = "<b>&url(#x)"
    rows = "".join(f"{x},{2 * x + x % 3}\n" for x in np.linspace(0.5, 9, 40))
    (tmp_path / "odd.csv").write_text(f"{name},y\n{rows}")
    app.open(tmp_path / "odd.csv")
    export(app, tmp_path / "view.svg")
    export(app, tmp_path / "all.svg", slot=None)
    view, every = (ElementTree.parse(tmp_path / f"{each}.svg") for each in ("view", "all"))
    texts = [text.text for text in view.iterfind(".//{*}text")]
    assert name in texts and {"2", "4", "6", "Data and fit"} <= set(texts)
    points = [g for g in view.iterfind(".//{*}g") if g.get("fill") == theme().classes[0]]
    assert sum(len(group.findall("{*}path")) for group in points) >= 24
    words = " ".join(text.text or "" for text in every.iterfind(".//{*}text"))
    assert "Loss surface" in words and not re.search("Inspect|Paint|Click|log scale|⤢", words)
    assert all(text.get("font-family").endswith("sans-serif") for text in every.iterfind(".//{*}text"))
    ids = [element.get("id") for element in every.iter() if element.get("id")]
    assert len(ids) == len(set(ids))


def test_a_pdf_is_one_page_of_the_chosen_size_with_its_fonts(app, tmp_path):
    export(app, tmp_path / "view.pdf", "Page")
    content = (tmp_path / "view.pdf").read_bytes()
    assert re.search(rb"/MediaBox \[0 0 540(\.0*)? 360(\.0*)?\]", content) and b"/FontFile" in content
    assert b"/Count 1" in content


def test_a_table_is_copied_with_every_digit_and_no_formula(app, tmp_path):
    (tmp_path / "odd.csv").write_text("=cmd(),y\n" + "".join(f"{x / 7},{x % 5 - x / 3}\n" for x in range(40)))
    app.open(tmp_path / "odd.csv")
    app.view("coefficients")
    app.from_title("Copy as a table", app.board.names.index("coefficients"))
    header, slope, _ = (line.split("\t") for line in QGuiApplication.clipboard().text().splitlines())
    assert (header[1], slope[0], float(slope[2])) == ("coefficient", "'=cmd()", app.snapshot.model.parameters[0])
    app.view("table")
    app.from_title("Copy as a table", app.board.names.index("table"))
    assert len(QGuiApplication.clipboard().text().splitlines()) == 1 + 32
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize("horizon", [1, 7, 59, 60, 61, 20_000])
def test_a_film_goes_from_the_first_step_to_the_last_without_repeats(horizon):
    steps = steps_to_film(horizon)
    assert (steps[0], steps[-1], len(steps)) == (0, horizon, min(horizon + 1, MOST_FRAMES))
    assert steps == sorted(set(steps))


def test_a_gif_shows_every_step_and_leaves_the_timeline_alone(app, tmp_path):
    app.command("export-gif")
    assert "nothing to animate" in app.window.banner.notice.text
    app.press("Right", 5)
    app.press("Left", 3)
    seen = set()
    app.session.framed.connect(lambda: seen.add(app.snapshot.step))
    app.from_title("Export its timeline as a GIF…")
    save_as(app, tmp_path / "film.gif")
    app.wait_until(lambda: app.session.jobs.running)
    app.command("theme-dark")
    film = Image.open(tmp_path / "film.gif")
    assert film.n_frames == 6 and seen == {2}
    lines = []
    for index in range(6):
        film.seek(index)
        assert count_of(film, DARK.card) > film.width * film.height / 2
        lines.append((np.array(film.convert("RGB")) == QColor(DARK.model).getRgb()[:3]).all(axis=2).tobytes())
    assert len(set(lines)) == 6
    app.wait_until(lambda: not app.window.findChildren(PictureJob))


def test_cancel_keeps_the_old_file_and_stopping_ends_a_film(app, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    app.play_to_end()
    app.command("export-gif")
    save_as(app, folder / "film.gif")
    (folder / "film.gif").write_text("old")
    app.wait_until(lambda: app.window.job_bar.isVisible() and app.window.job_bar.bar.value() > 0)
    app.click(app.window.job_bar.cancel)
    app.wait_until(lambda: not app.window.findChildren(PictureJob))
    assert [path.read_text() for path in folder.iterdir()] == ["old"]

    app.command("export-gif")
    save_as(app, folder / "other.gif")
    app.wait_until(lambda: app.session.jobs.running and app.session.jobs.running[0].share > 0)
    trainer = app.window.findChild(PictureJob)._studio.session.trainer
    for tool in app.window.tools:
        tool.may_close = lambda: True
    app.window.close()
    assert trainer.isFinished() and not (folder / "other.gif").exists()


def test_quitting_waits_for_an_export(app, tmp_path):
    app.press("Right", 5)
    app.command("export-gif")
    save_as(app, tmp_path / "film.gif")
    app.wait_until(lambda: app.session.jobs.running)
    assert not app.window.close()
    app.wait_until(app.window.isHidden)
    assert Image.open(tmp_path / "film.gif").n_frames == 6


def test_the_script_repeats_the_step_on_screen_and_overwrites_no_data(app, tmp_path):
    app.press("Right", 3)
    app.command("export-script")
    save_as(app, tmp_path / "data.csv")
    app.settle()
    assert not (tmp_path / "data.csv").exists()
    result = runpy.run_path(str(tmp_path / "data.csv.py"), run_name="__main__")["result"]
    assert result["train"] == pytest.approx(app.snapshot.scores["train"])
    app.command("export-script")
    save_as(app, tmp_path / "data.csv")
    assert "already exists" in app.window.findChild(QMessageBox).text()


def test_a_film_of_a_race_draws_the_rivals_too(app, tmp_path):
    app.command("race")
    app.session.pause()
    app.session.ask(lambda race: race.start_race([pin.run.experiment for pin in race.pins[:1]]))
    app.command("reset")
    app.press("Right", 3)
    app.command("export-gif")
    save_as(app, tmp_path / "race.gif")
    app.settle()
    film = Image.open(tmp_path / "race.gif")
    film.seek(3)
    pixels = np.array(film.convert("RGB"), dtype=int)
    rival = QColor(theme().pin_color(app.snapshot.ghosts[0].color)).getRgb()[:3]
    assert film.n_frames == 4 and (np.abs(pixels - rival).max(axis=2) < 20).sum() > 50


def test_an_svg_stores_a_small_picture_enlarged_so_that_no_program_blurs_its_pixels(qtbot):
    class Checks(QWidget):
        def paintEvent(self, event):
            with QPainter(self) as painter:
                painter.drawImage(self.rect(), QImage(b"\0\xff\xff\0", 2, 2, 2, QImage.Format.Format_Grayscale8))

    qtbot.addWidget(checks := Checks())
    checks.resize(60, 40)
    (image,) = ElementTree.fromstring(svg.composed(svg.pieces_of(checks), "")).iterfind(".//{*}image")
    stored = Image.open(io.BytesIO(base64.b64decode(image.get("{http://www.w3.org/1999/xlink}href").split(",")[1])))
    assert np.array_equal(stored.convert("L"), np.kron([[0, 255], [255, 0]], np.ones((40, 60))))
