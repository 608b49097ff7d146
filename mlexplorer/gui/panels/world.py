"""2, for learning from reward: which world, its size and its rules."""

from typing import Any

from mlexplorer.core.errors import InputError
from mlexplorer.data.worlds import BLANK, World, worlds
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.world_problem import WorldProblem
from mlexplorer.gui.forms.form import Form
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.panel import Panel
from mlexplorer.gui.views.worlds.controller import WorldController
from mlexplorer.gui.widgets.basic import Choice
from mlexplorer.scenes.worlds.world_picture import problem_of


class WorldPanel(Panel):
    title, rank = "World", 21

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.controller = WorldController.of(session)
        self.worlds = Choice("Choose a world", "Open a built-in world, or a blank one to paint.")
        self.form = Form()
        self._drag: tuple[object, World] | None = None
        self.body.addWidget(self.worlds)
        self.body.addWidget(self.form)
        self.worlds.chosen.connect(self._open)
        self.form.edited.connect(self._change)

    def applies(self, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.problem, WorldProblem)

    def show_state(self, snapshot: Snapshot) -> None:
        world = problem_of(snapshot).world
        offered = [(known, known.title) for known in (*(entry.world for entry in worlds().values()), BLANK)]
        bare = world.without_demonstrations()
        edited = [] if any(bare == known for known, _ in offered) else [(bare, f"{world.title} (edited)")]
        self.worlds.offer([*edited, *offered], bare)
        self.form.show_settings(world, world.controls())

    def _open(self, world: World) -> None:
        if self.controller.world and world != self.controller.world.without_demonstrations():
            self.session.open_data(world, world.load())

    def _change(self, key: str, value: Any, gesture: object) -> None:
        """All of one drag starts from the same world, so that shrinking it on the way loses no cell."""
        if not self.controller.world:
            return
        if gesture is None or not self._drag or self._drag[0] is not gesture:
            self._drag = gesture, self.controller.world
        try:
            world = self._drag[1].edit(**{key: value})
        except InputError as error:
            self.session.report(error)
            return
        # The model's own setting of the same name would hide the change.
        overridden = getattr(self.session.experiment.learner, key, None) is not None
        without = (key,) if overridden or key in self.session.experiment.live_settings() else ()
        self.controller.edit(world, world.controls()[key].label.lower(), gesture, without)
