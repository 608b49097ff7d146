"""How fine a grid the model can afford: coarse while it moves, and sharp once it holds still."""

_SIDES = 16, 24, 36, 52, 72, 104, 150, 220, 320
_MOVING_SECONDS, _STILL_SECONDS = 0.005, 0.05
"""How long one picture may take to build."""
_SLOW_FRAMES_BORNE = 5


class Detail:
    """While moving it only ever gets coarser, and at rest only finer, so the picture never flickers between two."""

    def __init__(self) -> None:
        self._moving = self._still = _SIDES.index(72)
        self._slow_frames = 0
        self._is_moving = False

    def side(self, moving: bool, flat_out: bool) -> int:
        self._is_moving = moving
        if flat_out:
            self._moving = min(self._moving, _SIDES.index(52))
        return _SIDES[self._moving if moving else self._still]

    def learn(self, side: int, seconds: float) -> bool:
        """Says whether another side is now wanted."""
        level = _SIDES.index(side)
        if self._is_moving and level == self._moving:
            self._slow_frames = self._slow_frames + 1 if seconds > _MOVING_SECONDS else 0
            floor = _SIDES.index(52) if seconds < _STILL_SECONDS else 0
            if self._slow_frames >= _SLOW_FRAMES_BORNE and level > floor:
                self._moving, self._slow_frames = level - 1, 0
                return True
        elif not self._is_moving and level == self._still:
            affordable = [i for i, other in enumerate(_SIDES) if seconds * (other / side) ** 2 <= _STILL_SECONDS]
            self._still = max([level, *affordable])
            return self._still > level
        return False
