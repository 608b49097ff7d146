"""One model computed twice: with its feature map, and with its kernel."""

from mlexplorer.core.capabilities.lift import Form, HasTwoForms
from mlexplorer.core.wording import number
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import View
from mlexplorer.gui.widgets.basic import ElidedLabel, column, row
from mlexplorer.gui.widgets.sheet import Sheet
from mlexplorer.scenes.kernels.lift import both_forms
from mlexplorer.scenes.scene import READABLE, Scene


class FormsView(View):
    name, title, rank = "forms", "Feature map and kernel", 29
    summary = "One model computed twice, with features and with a kernel."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.titles = ElidedLabel(bold=True), ElidedLabel(bold=True)
        self.sheets = Sheet("With the feature map"), Sheet("With the kernel")
        self.agreement = ElidedLabel()
        sides = row(*(column(*side, spacing=2) for side in zip(self.titles, self.sheets, strict=True)), spacing=12)
        sides.setStretch(0, 45)
        sides.setStretch(1, 55)
        self.setLayout(column(sides, self.agreement, spacing=2))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, HasTwoForms)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(both_forms, period=READABLE)

    def draw(self, snapshot: Snapshot, scene: tuple[tuple[Form, Form], float | None]) -> None:
        forms, gap = scene
        for title, sheet, form in zip(self.titles, self.sheets, forms, strict=True):
            title.setText(form.title)
            sheet.show_blocks(form.sheet)
        self.agreement.setVisible(gap is not None)
        self.agreement.setText("" if gap is None else f"Their predictions differ by at most {number(gap, 2)}.")
