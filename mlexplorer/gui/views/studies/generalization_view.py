"""What every view of generalization has in common, whether or not it runs a study."""

from typing import ClassVar

from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.folds import objection_to
from mlexplorer.gui.views.view import GENERALIZATION, View

UNTRAINED = "The model has learned nothing yet: press Play."
CRAMPED = 280
"""In a pane lower than this, only the plots are shown."""


def is_untrained(snapshot: Snapshot) -> bool:
    return not snapshot.step and not snapshot.outcome


class GeneralizationView(View):
    """The Generalization menu offers each of these."""

    group = GENERALIZATION
    is_tall = True
    is_wide: ClassVar[bool] = False
    """It holds several plots, so the menu gives it the whole board."""

    @classmethod
    def objection(cls, snapshot: Snapshot) -> str | None:
        """Why it cannot show this model."""
        reason = objection_to(snapshot.learner) or snapshot.stage.obstacle
        if not reason and not isinstance(snapshot.model, Classifier | Regressor):
            return f"{snapshot.learner.title} makes no predictions to score."
        return reason

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return cls.objection(snapshot) is None

    def run(self) -> None:
        """The user has asked for it."""
