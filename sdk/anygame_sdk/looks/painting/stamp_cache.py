"""Keeps actors' stamps, and makes those that are missing: at once, or in play a little in each frame."""

from __future__ import annotations

import math
from collections.abc import Hashable

from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.finishes import Finish
from anygame_sdk.looks.finishes.finish import Steps, finished
from anygame_sdk.looks.painting.actors import Request
from anygame_sdk.looks.painting.masters import Master, stamped
from anygame_sdk.looks.painting.stamps import Stamp
from anygame_sdk.looks.prepared import NOTHING, Prepared

_MAX_WAITING = 512
_MAX_FAMILIES = 2048
#: A step's seconds on a laptop, and more for each pixel of its figure. Reckoned time makes a run repeatable.
_STEP_SECONDS, _PIXEL_SECONDS = 1.6e-4, 6e-8
_FIRST_FRAME = 12  # it may take this many frames' share, since a look's first frame is slow anyway


class StampCache:
    """`seconds` is about the most that a frame may spend on making stamps."""

    def __init__(self, finish: Finish, seconds: float = math.inf, prepared: Prepared = NOTHING) -> None:
        self._prepared = prepared
        self._finish, self._seconds, self._left = finish, seconds, _FIRST_FRAME * seconds
        self.stamps: BoundedCache[Request, Stamp] = BoundedCache.of_values(_stamp_bytes, 96 << 20)
        self._masters: BoundedCache[Hashable, Master] = BoundedCache.of_values(_master_bytes, 48 << 20)
        # The newest request of each family and direction. Those with nothing to stand in for them go first.
        self._urgent: dict[Hashable, Request] = {}
        self._waiting: dict[Hashable, Request] = {}
        self._working: Steps[Stamp] | None = None
        self.stood_in = False  # `missing` has given something other than what was asked for
        self._step = 0.0  # the seconds of each of its steps
        self._recent: dict[Hashable, dict[int, Stamp]] = {}  # by family and direction

    def end_frame(self) -> None:
        """Spend what is left of this frame's time. A debt is carried over."""
        self._work()
        self._left = min(self._left, 0) + self._seconds

    def missing(self, request: Request) -> Stamp | None:
        """A stamp that `stamps` lacks, or one that can stand in for it, or else None."""
        if self._seconds == math.inf:
            return finished(self._make(request))
        actor, direction = request[0], request[3]
        recent = self._recent.get(actor.family)
        queue = self._waiting if recent and direction in recent else self._urgent
        if len(queue) < _MAX_WAITING:
            queue[actor.family, direction] = request
        if self._left > 0:
            self._work()
            if stamp := self.stamps.get(request):
                return stamp
        self.stood_in = True
        if not recent:
            return None
        count = actor.directions
        return (
            recent.get(direction)
            or recent[min(recent, key=lambda d: abs((d - direction + count / 2) % count - count / 2))]
        )

    def _work(self) -> None:
        while self._left > 0 and (self._working or self._urgent or self._waiting):
            if self._working is None:
                queue = self._urgent or self._waiting
                request = queue.pop(next(iter(queue)))
                size = request[0].size
                self._working = self._make(request)
                self._step = _STEP_SECONDS + _PIXEL_SECONDS * min(size.real * size.imag, 1e6)
            working, self._working = self._working, None  # so that an error ends it
            if next(working, True) is None:
                self._working = working
            self._left -= self._step

    def _make(self, request: Request) -> Steps[Stamp]:
        actor, action, beat, direction, entrance, wash = request
        if (stamp := self.stamps.get(request)) is None:
            pose = actor.art.pose(action, beat, direction)
            if (master := self._masters.get(key := (actor.art.key, pose))) is None:
                master = self._prepared.get(key) or (yield from actor.art.master(pose))
                self._prepared.keep(key, self._masters.put(key, master))
            yield
            stamp = self.stamps.put(request, stamped(master, self._finish, *actor.staging(request)))
        if len(self._recent) > _MAX_FAMILIES:
            del self._recent[next(iter(self._recent))]
        recent = self._recent.setdefault(actor.family, {})
        if direction not in recent or (action in ("idle", "move") and not entrance and not wash):
            recent[direction] = stamp
        return stamp


def _stamp_bytes(stamp: Stamp) -> int:
    return stamp[0].pixels.nbytes


def _master_bytes(master: Master) -> int:
    return 4 * master.picture.width * master.picture.height
