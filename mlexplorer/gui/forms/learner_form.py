"""Some of the learner's own fields, as form rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from mlexplorer.core.settings import Control
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.forms.form import Form
from mlexplorer.gui.runtime.session import Session


class LearnerForm(Form):
    def __init__(self, session: Session, belongs: Callable[[Control], bool]) -> None:
        super().__init__()
        self._belongs = belongs
        self.edited.connect(session.set_setting)

    def controls(self, snapshot: Snapshot) -> dict[str, Control]:
        """What cannot change during a run comes first."""
        controls = {key: control for key, control in snapshot.learner.applicable().items() if self._belongs(control)}
        spans = snapshot.stage.spans
        controls |= {key: _reaching(control, spans[key]) for key, control in controls.items() if key in spans}
        return dict(sorted(controls.items(), key=lambda item: item[1].live))

    def show_state(self, snapshot: Snapshot) -> None:
        experiment = snapshot.experiment
        typed = experiment.learner.edit(**experiment.live_settings(snapshot.step))
        self.show_settings(snapshot.learner, self.controls(snapshot), typed)


@lru_cache(maxsize=64)  # a row lasts as long as its control is the same object
def _reaching(control: Control, span: tuple[float, float]) -> Control:
    """With a slider that also covers the range that matters for this data."""
    low, high = control.span or span
    return replace(control, span=(min(low, span[0]), max(high, span[1])))
