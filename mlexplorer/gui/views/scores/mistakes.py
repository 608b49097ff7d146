"""The pictures, texts or rows in one cell of the confusion matrix, or in all that are off its diagonal."""

from dataclasses import replace

from mlexplorer.core.model import Classifier
from mlexplorer.core.wording import counted
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import SCORES, View
from mlexplorer.gui.widgets.basic import ElidedLabel, button, column, row
from mlexplorer.gui.widgets.browsing import Pager
from mlexplorer.gui.widgets.examples import ExampleGrid
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.data.rows import visible_parts
from mlexplorer.scenes.pictures.examples import Example, input_of_kind, of_rows
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.scores.mistakes import Mistakes, mistakes
from mlexplorer.workspace.arrangement import Choices

_MOST_ON_A_PAGE, _PERIOD = 60, 0.25


class MistakesView(View):
    name, title, rank, group = "mistakes", "Mistakes", 41, SCORES
    summary = "The rows, pictures or texts that the model gets wrong."
    is_tall = uses_query = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self.pager = ExampleGrid("Mistakes", smallest=56), Pager()
        self.tally, self.hint = ElidedLabel(), ElidedLabel(muted=True)
        self.all = button("All mistakes", self._show_all, "Show the mistakes of every cell.", "quiet")
        self.tools.addWidget(self.all)
        self.setLayout(column(self.tally, self.grid, row(self.hint, self.pager), spacing=2))
        self._shown: tuple[Snapshot, Mistakes] | None = None
        self.grid.clicked.connect(self._ask_about)
        for signal in self.grid.resized, self.pager.turned, self.focus.changed:
            signal.connect(self._fill)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Classifier)

    def bind(self, snapshot: Snapshot) -> None:
        self._shown = None
        self.grid.show_examples(())

    def request(self, snapshot: Snapshot) -> Scene:
        if chosen := self.focus.confusion_cell:
            return Scene(mistakes, (Part(chosen[0]), chosen[1:]), _PERIOD)
        return Scene(mistakes, (visible_parts(snapshot.table)[0], None), _PERIOD)

    def draw(self, snapshot: Snapshot, scene: Mistakes) -> None:
        if not self._shown or (self._shown[1].part, self._shown[1].cell) != (scene.part, scene.cell):
            self.pager.reset()
        self._shown, problem = (snapshot, scene), snapshot.table
        rows = counted(len(scene.rows), f"{scene.part.name.lower()} {_noun(problem)}")
        if scene.cell:
            truth, predicted = (problem.classes[k] for k in scene.cell)
            taken = "rightly taken" if truth == predicted else "taken"
            self.tally.setText(f"{rows} of {truth} {taken} for {predicted}")
        else:
            key = " (truth → prediction)" if len(scene.rows) else ""
            self.tally.setText(f"{rows} predicted wrongly{key}")
        self.hint.setText(
            "Click one to inspect it." if len(scene.rows) else "Each cell of the confusion matrix can be clicked."
        )
        self.all.setVisible(scene.cell is not None)
        self._fill()

    def choices(self) -> Choices:
        return {"cell": [*self.focus.confusion_cell] if self.focus.confusion_cell else None}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        classes = range(len(snapshot.table.classes))
        match choices.get("cell"):
            case [Part.TRAIN | Part.VALIDATION as part, int(truth), int(guess)] if (
                truth in classes and guess in classes
            ):
                self.focus.set(confusion_cell=(part, truth, guess))

    def _fill(self) -> None:
        if not self._shown:
            return
        (snapshot, scene), page = self._shown, slice(self.pager.first, self.pager.first + _MOST_ON_A_PAGE)
        rows, names = scene.rows[page], snapshot.table.classes
        if scene.cell:
            captions = [f"row {at + 1:,}" for at in rows]
        else:
            pairs = zip(scene.truth[page], scene.predicted[page], strict=True)
            captions = [f"{names[truth]}\n→ {names[predicted]}" for truth, predicted in pairs]
        examples = [replace(example, class_index=None) for example in of_rows(snapshot.table, rows, captions)]
        self.grid.show_examples(examples, self.focus.query.row)
        self.pager.show_page(len(self.grid.cells()), len(scene.rows))

    def _show_all(self) -> None:
        self.focus.set(confusion_cell=None)

    def _ask_about(self, example: Example) -> None:
        self.focus.set(query=Query(example.row))


def _noun(problem: TableProblem) -> str:
    if input_of_kind(problem, "image"):
        return "picture"
    return "text" if input_of_kind(problem, "text") else "row"
