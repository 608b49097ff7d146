"""Where the timeline goes, and whether it plays, once the open experiment has been changed."""

import math
from dataclasses import dataclass

from mlexplorer.engine.changes import Move
from mlexplorer.engine.experiment import Experiment


@dataclass(frozen=True)
class Motion:
    playing: bool = False
    goal: float | None = None
    """A step to reach at once; infinity for the end."""
    played_to_end: bool = False


@dataclass(frozen=True)
class Change:
    old: Experiment
    new: Experiment
    afresh: bool = False
    old_had_ended: bool = False
    old_was_waiting: bool = False
    """For data, as on a blank canvas."""
    step_kept: int = 0
    """How far the new run has come with the history that still holds."""
    step_asked: int | None = None


def motion_after(change: Change, before: Motion) -> Motion:
    old, new = change.old, change.new
    if new.threshold != old.threshold and new.trains_like(old) and change.step_asked is None:
        return before
    same_model = new.data == old.data and new.learner.name == old.learner.name
    playing = before.playing and (same_model or not change.old_was_waiting)
    if change.step_asked is not None:
        return Motion(playing, change.step_asked)
    same_setup = new.same_setup(old) and not change.afresh
    by_hand = same_setup and bool(new.changes) and isinstance(new.changes[-1], Move)
    goal: float | None = None
    if same_model and not by_hand and new.learner.refits and (change.old_had_ended or before.goal == math.inf):
        goal = math.inf
    elif same_setup:
        goal = max(change.step_kept, before.goal or 0, new.changes[-1].step if new.changes else 0)
    # Someone who watched it learn to the end, and then changes something, wants to see what follows.
    watched = before.played_to_end and same_model and not by_hand
    return Motion(playing or (watched and goal != math.inf), goal, watched)
