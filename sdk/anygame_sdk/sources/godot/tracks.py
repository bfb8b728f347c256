"""What is remembered of an entity between frames: its body, its heading and its usual colour."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from anygame_sdk.frame import Rgb
from anygame_sdk.sources.swatch import Swatch

QUARTER = math.pi / 2
NO_TINT = (0, 0, 0, 0)

_WOBBLE = 0.2  # bounds that change by less than this share are an animation
_DISTINCT = 48  # the least change in one channel that is a tint
_LONGEST_TINT = 1.5  # seconds, after which a colour is the usual one
_LEAST_VOTES = 5


@dataclass
class Kind:
    swatch: Swatch = field(default_factory=Swatch)  # the latest measured, which stands in for a newcomer's
    votes: list[int] = field(default_factory=lambda: [0] * 5)  # for each quarter turn, and for none

    def nose(self, default: int) -> int:
        """The quarter turns from its own x axis to the way that it travels."""
        best = max(self.votes[:4])
        return self.votes.index(best) if best >= max(0.7 * sum(self.votes), _LEAST_VOTES) else default


@dataclass
class Track:
    kind: Kind
    bounds: list[float]  # its lowest and highest corner, in its own coordinates
    paint: Rgb  # what the game usually multiplies its picture by
    seen: float
    swatch: Swatch = field(default_factory=Swatch)
    turns: bool = False  # the game has rotated it
    travel: float | None = None
    _tail: tuple[float, float] | None = None
    _painted: float | None = None  # since when its paint has been unusual

    def hold(self, bounds: list[float]) -> list[float]:
        """Its bounds, unmoved by limbs and barrels."""
        if bounds != self.bounds:
            slack = _WOBBLE * max(
                high - low for low, high in zip(self.bounds[:3], self.bounds[3:], strict=True)
            )
            if any(abs(new - old) > slack for new, old in zip(bounds, self.bounds, strict=True)):
                self.bounds = bounds
        return self.bounds

    def heading(
        self, place: tuple[float, float], stride: float, turn: float, nose: int, still: float
    ) -> float:
        """From the game's rotation, else the way that it last went a `stride`, else `still`."""
        self.turns |= abs(turn) > 0.02
        self._tail = self._tail or place
        across, along = place[0] - self._tail[0], place[1] - self._tail[1]
        if math.hypot(across, along) > stride:
            self._tail, self.travel = place, math.atan2(along, across)
            if self.turns:
                quarters = (self.travel - turn) / QUARTER
                self.kind.votes[round(quarters) % 4 if abs(quarters - round(quarters)) < 0.3 else 4] += 1
        if self.turns:
            return math.remainder(turn + self.kind.nose(nose) * QUARTER, math.tau)
        return still if self.travel is None else self.travel

    def tint(self, paint: Rgb, time: float) -> tuple[int, int, int, int]:
        """A passing colour, such as a hit flash. `paint` may be over 255, which brightens."""
        gap = max(abs(now - usual) for now, usual in zip(paint, self.paint, strict=True))
        if gap < _DISTINCT:
            self._painted = None
            return NO_TINT
        self._painted = time if self._painted is None else self._painted
        if time - self._painted > _LONGEST_TINT:
            self.paint, self.swatch, self._painted = paint, Swatch(), None
            return NO_TINT
        red, green, blue = (min(channel, 255) for channel in paint)
        return red, green, blue, min(gap, 200)
