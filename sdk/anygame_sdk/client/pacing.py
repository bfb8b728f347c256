"""Which frame a Live stream sends next, and when."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass

from anygame_sdk.frame import Array, Frame
from anygame_sdk.styler import Styled

IN_FLIGHT = 2  # one being rendered and one on its way
_LEAD_SHARE = 0.15  # of a render's time, which varies: a frame aims to arrive this much before its turn


@dataclass(frozen=True, eq=False)
class Submitted:
    sequence: int
    frame: Frame
    at: float


class FramePacer:
    """Holds the newest frame until the server is about to need one, so it is neither idle nor behind.

    Every frame that is put here ends in `latest` or is counted in `dropped`.
    """

    def __init__(self) -> None:
        self.latest: Styled | None = None
        self.dropped = 0
        self.patience = 0.0  # seconds that a frame may wait at the last picture's pace, with some to spare
        self.stream = 0  # rises whenever a stream ends
        self._changed = threading.Condition()
        self._sequence = 0
        self._waiting: Submitted | None = None
        self._in_flight: dict[Submitted, float] = {}  # with the time when each was taken
        self._busy_since = 0.0
        self._render_seconds = 0.0
        self._travel_seconds = 0.0  # of a round trip, what is neither rendering nor waiting for it

    def put(self, frame: Frame) -> None:
        with self._changed:
            self.dropped += self._waiting is not None
            self._sequence += 1
            self._waiting = Submitted(self._sequence, frame, time.perf_counter())
            self._changed.notify_all()

    def repeat(self) -> None:
        """Send the newest frame again, unless a newer one is waiting: the game may never make another."""
        with self._changed:
            newest = next(reversed(self._in_flight), None) or self.latest
            if newest is not None and self._waiting is None:
                self.put(newest.frame)

    def take(self, stream: int) -> Submitted | None:
        """Wait for the next frame to send, or return None once `stream` has ended."""
        with self._changed:
            while stream == self.stream:
                delay = self._delay()
                if self._waiting and delay is not None and delay <= 0:
                    taken, self._waiting = self._waiting, None
                    if not self._in_flight:
                        self._busy_since = time.perf_counter()
                    self._in_flight[taken] = time.perf_counter()
                    return taken
                self._changed.wait(delay if self._waiting else None)
            return None

    def give_up(self, submitted: Submitted) -> None:
        """Forget a frame that was taken and could not be sent."""
        with self._changed:
            if submitted in self._in_flight:
                del self._in_flight[submitted]
                self.dropped += 1

    def settle(
        self,
        sequence: int,
        picture: Array,
        render_seconds: float,
        waited_seconds: float = 0,
        has_hud: bool = False,
    ) -> None:
        """Record an answer, which also settles the earlier frames that the server skipped."""
        with self._changed:
            self._busy_since = time.perf_counter()
            for sent in [sent for sent in self._in_flight if sent.sequence <= sequence]:
                travel = self._busy_since - self._in_flight.pop(sent) - render_seconds - waited_seconds
                if sent.sequence == sequence:
                    self.latest = Styled(sent.frame, picture, sent.at, has_hud)
                    self._travel_seconds += 0.2 * (travel - self._travel_seconds)
                else:
                    self.dropped += 1
            self.patience = (IN_FLIGHT + 1) * render_seconds
            # Quick to fall and slow to rise: one slow frame must not leave the server idle after it.
            self._render_seconds = min(render_seconds, 0.7 * self._render_seconds + 0.3 * render_seconds)
            self._changed.notify_all()

    def end_stream(self) -> None:
        with self._changed:
            self.stream += 1
            self.dropped += len(self._in_flight)
            self._in_flight.clear()
            self.latest = None
            self._changed.notify_all()

    def unanswered_seconds(self) -> float:
        return time.perf_counter() - self._busy_since if self._in_flight else 0.0

    def _delay(self) -> float | None:
        """Seconds until another frame should go, or None while the window is full."""
        if len(self._in_flight) >= IN_FLIGHT:
            return None
        if not self._in_flight:
            return 0.0
        # Its render began on its arrival, or when the one before ended. Both are timed as if at this end.
        began = max(*self._in_flight.values(), self._busy_since - self._travel_seconds)
        return began + self._render_seconds * (1 - _LEAD_SHARE) - time.perf_counter()
