"""File menu: using the model on a new file, and curves, predictions and generated rows as CSV."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TextIO

from mlexplorer.core.capabilities.embedding import Places
from mlexplorer.core.capabilities.language import Writes
from mlexplorer.core.progress import Progress
from mlexplorer.data.sources import DataFile
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.shell.file_dialogs import ANY_FILE, TABLES, ask_to_open, ask_to_save, file_stem
from mlexplorer.gui.shell.predictions_dialog import PredictionsDialog
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.workspace import generated, predictions
from mlexplorer.workspace.atomic import replacing_text
from mlexplorer.workspace.csv_export import curves_csv, table_csv

Fill = Callable[[TextIO, Progress], object]
_FOR_SPREADSHEETS = "utf-8-sig"
"""Without the mark at its start, Excel reads a CSV in the system's old code page."""


class Predicting(Tool):
    rank = 14

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.menus["File"].addSeparator()
        self._predict = window.add_command("predict", "File", "&Predict on a file…", self._ask_for_file)
        self._folder = window.add_command("predict-folder", "File", "Predict on a fo&lder…", self._ask_for_folder)
        self._own = window.add_command("predictions-csv", "File", "Export predictions as CSV…", self._export_own)
        self._new = window.add_command("generated-csv", "File", "Export generated rows as CSV…", self._export_generated)
        self._curves = window.add_command("curves-csv", "File", "Export curves as CSV…", self._export_curves)
        self._stage: object = None
        self.session.framed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        snapshot = self.session.snapshot
        stage = snapshot.stage, type(snapshot.model)
        if stage != self._stage:
            self._stage, can_predict = stage, not predictions.objection(snapshot)
            self._predict.setEnabled(can_predict)
            is_a_map = isinstance(snapshot.model, Places)
            self._own.setEnabled(can_predict or is_a_map)
            self._own.setText(f"Export {'coordinates' if is_a_map else 'predictions'} as CSV…")
            self._new.setVisible(not generated.objection(snapshot))
            self._new.setText(f"Export generated {'text' if isinstance(snapshot.model, Writes) else 'rows as CSV'}…")
            self._curves.setEnabled(bool(snapshot.curves.series))
            self._folder.setVisible(can_predict and _takes_media(snapshot))

    def _ask_for_file(self) -> None:
        kinds = [ANY_FILE] if _takes_media(self.session.snapshot) else [TABLES, ANY_FILE]
        ask_to_open(self.window, "Predict on a file", self.window.tool(Projects).folder, kinds, self._predict_on)

    def _ask_for_folder(self) -> None:
        ask_to_open(self.window, "Predict on a folder", self.window.tool(Projects).folder, None, self._predict_on)

    def _predict_on(self, path: Path) -> None:
        from mlexplorer.workspace.new_rows import read_for

        snapshot = self.session.snapshot

        def predict(progress: Progress) -> predictions.Predicted:
            predictions.require_predictor(snapshot)
            new = read_for(snapshot, DataFile(path=str(path)), lambda share: progress(share / 2))
            return predictions.predicted(snapshot, new, lambda share: progress((1 + share) / 2))

        def show(table: predictions.Predicted) -> None:
            suggested = path.with_name(f"{file_stem(path.name)} predictions.csv")
            dialog = PredictionsDialog(table, snapshot, self.window)
            dialog.save.clicked.connect(lambda: self._export(suggested, partial(table_csv, table), dialog))
            dialog.open()

        self.session.jobs.start(f"Predicting on {path.name}", predict, show)

    def _export_own(self) -> None:
        snapshot = self.session.snapshot

        def fill(file: TextIO, progress: Progress) -> None:
            table = predictions.predicted_on_own_rows(snapshot, lambda share: progress(share / 2))
            table_csv(table, file, lambda share: progress((1 + share) / 2))

        self._export(self._suggested("coordinates" if isinstance(snapshot.model, Places) else "predictions"), fill)

    def _export_generated(self) -> None:
        snapshot, writing = self.session.snapshot, generated.Writing(temperature=self.session.focus.temperature)

        def rows(file: TextIO, progress: Progress) -> None:
            table_csv(generated.generated(snapshot, progress=progress), file)

        def lines(file: TextIO, progress: Progress) -> None:
            count = None if model.task.is_running else generated.USUAL_COUNT
            file.write(generated.as_lines(snapshot, generated.generated(snapshot, count, 0, progress, writing)))

        if isinstance(snapshot.model, Writes):
            model = snapshot.model
            self._export(self._suggested("generated").with_suffix(".txt"), lines)
        else:
            self._export(self._suggested("generated"), rows)

    def _export_curves(self) -> None:
        snapshot = self.session.snapshot
        self._export(self._suggested("curves"), lambda file, _: curves_csv(snapshot, file))

    def _suggested(self, what: str) -> Path:
        return self.window.tool(Projects).folder / f"{file_stem(self.session.dataset.title)} {what}.csv"

    def _export(self, suggested: Path, fill: Fill, dialog: PredictionsDialog | None = None) -> None:
        def write(path: Path, progress: Progress) -> None:
            with replacing_text(path, _FOR_SPREADSHEETS) as file:
                fill(file, progress)

        def start(path: Path) -> None:
            def failed(error: Exception) -> None:
                self.session.report(error, ("Save elsewhere…", partial(self._export, suggested, fill)))

            saved = f"Saved '{path.name}'."
            self.session.jobs.write(path, partial(write, path), lambda _: self.window.flash(saved), failed)
            if dialog:
                dialog.accept()

        kind = "CSV" if suggested.suffix == ".csv" else "text"
        ask_to_save(dialog or self.window, f"Save as {kind}", suggested, f"{kind[0].upper()}{kind[1:]} files", start)


def _takes_media(snapshot: Snapshot) -> bool:
    problem = snapshot.table
    return [problem.table.column(name).kind for name in problem.features.inputs] in (["image"], ["text"])
