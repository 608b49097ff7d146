"""The user's own hand in a world: edits, and the drive under way. It outlives any view."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from mlexplorer.core.capabilities.acting import Acts, Imitates
from mlexplorer.core.errors import InputError
from mlexplorer.data.worlds import World
from mlexplorer.data.worlds.driving import Drive
from mlexplorer.engine.world_problem import WorldProblem
from mlexplorer.gui.runtime.session import Session


class WorldController(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.drive: Drive | None = None
        self.records = self.shows_demonstrations = True
        self._problem: WorldProblem | None = None
        self._kept: Drive | None = None
        self._had_finished = False
        session.framed.connect(self._follow)
        self._follow()

    @classmethod
    def of(cls, session: Session) -> "WorldController":
        return session.findChild(cls) or cls(session)

    @property
    def world(self) -> World | None:
        """The newest one asked for."""
        data = self.session.experiment.data
        return data if isinstance(data, World) else None

    @property
    def is_kept(self) -> bool:
        """The drive on screen is among the demonstrations."""
        drive, kept, world = self.drive, self._kept, self.world
        if not (drive and kept and world):
            return False
        return (drive.attempt, drive.moves) == (kept.attempt, kept.moves) and drive.choices in world.demonstrations

    def edit(self, world: World, label: str, gesture: object = None, without: tuple[str, ...] = ()) -> None:
        """Learning starts again. If it had finished, a planner shows its new solution, and any other plays anew."""
        session, snapshot = self.session, self.session.snapshot
        experiment = session.experiment.restarted(session.step, without).edit(data=world)
        if world == self.world and not without:
            return
        solves = self._had_finished and snapshot.learner.refits
        end = snapshot.learner.step_limit(snapshot.problem.task) if solves else None
        session.apply(experiment, label, world.load(), gesture=gesture, step=end)
        if self._had_finished and not solves:
            session.resume()

    def steer(self, action: int) -> None:
        """After the end of a drive, it begins the next."""
        if self.drive:
            drive = (self.drive.restarted() if self.drive.is_over else self.drive).moved(action)
            self._show(drive)
            if drive.has_ended and self.records:
                self.keep()

    def take_back(self) -> None:
        if self.drive and not self.is_kept:
            self._show(self.drive.undone())

    def restart(self) -> None:
        if self.drive:
            self._show(self.drive.restarted())

    def keep(self) -> None:
        if not (self.drive and self.drive.moves and self.world) or self.is_kept:
            return
        try:
            world = self.world.with_demonstration(self.drive.choices)
        except InputError as error:
            self.session.report(error)
            return
        self._kept = self.drive
        self._demonstrate(world, "demonstration")
        # Going on with it would record its first moves a second time.
        self._show(self.drive if self.drive.is_over else self.drive.restarted())

    def clear_demonstrations(self) -> None:
        if self.world and self.world.demonstrations:
            self._demonstrate(self.world.without_demonstrations(), "clearing of the demonstrations")

    def set_options(self, records: bool, shows_demonstrations: bool) -> None:
        self.records, self.shows_demonstrations = records, shows_demonstrations
        self.changed.emit()

    def _demonstrate(self, world: World, label: str) -> None:
        """A learner that takes no notice of demonstrations is brought back to the step that it was at."""
        session = self.session
        if isinstance(session.snapshot.model, Imitates):
            self.edit(world, label)
        else:
            session.apply(session.experiment.edit(data=world), label, world.load(), step=session.step)

    def _show(self, drive: Drive | None) -> None:
        self.drive = drive
        self.changed.emit()

    def _follow(self) -> None:
        frame, old = self.session.frame, self._problem
        snapshot, problem = frame.snapshot, frame.snapshot.problem
        if not isinstance(problem, WorldProblem):
            self._problem, self.drive, self._had_finished = None, None, False
            return
        # An edit may pass through a world with no solution, or come before the last one's has been found.
        if self.session.is_current and not snapshot.stage.obstacle and (snapshot.outcome or not frame.busy):
            self._had_finished = snapshot.outcome is not None
        discount = snapshot.model.discount if isinstance(snapshot.model, Acts) else problem.mdp.discount
        if problem is old and self.drive and self.drive.discount == discount:
            return
        self._problem = problem
        if old is None or (old.world.name, old.mdp.shape) != (problem.world.name, problem.mdp.shape):
            self.session.focus.set(cell=None)
        if self.drive and old and _rules(old.world) == _rules(problem.world):
            self._show(replace(self.drive, mdp=problem.mdp, discount=discount, seed=snapshot.experiment.seed))
        else:
            self._show(Drive(problem.mdp, discount, snapshot.experiment.seed))


def _rules(world: World) -> World:
    """All that decides what a move leads to."""
    return world.edit(demonstrations=(), discount=1)
