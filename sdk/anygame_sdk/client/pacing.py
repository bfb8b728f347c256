"""Which frame a Live stream sends next, and when."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass, field

from anygame_sdk.frame import Array, Frame

IN_FLIGHT = 2  # one being rendered and one on its way
_LEAD_SHARE = 0.15  # of a render's time, which varies: a frame aims to arrive this much before its turn
_FRESH_BEATS = 0.3  # of the time between frames: one that was held for longer gives way to the next
_OVERDUE_BEATS, _OVERDUE_SECONDS = 1.5, 0.05  # after the less of these, the next frame is not waited for


@dataclass(frozen=True, eq=False)
class Styled:
    """A frame and its picture."""

    frame: Frame
    picture: Array  # uint8 RGB, without effects or HUD
    submitted_at: float  # time.perf_counter


@dataclass(frozen=True, eq=False)
class Submitted:
    sequence: int
    frame: Frame
    at: float
    held: bool  # the server was not ready for it
    encoded: threading.Event = field(default_factory=threading.Event)


class FramePacer:
    """Holds the newest frame until the server is about to need one, so it is neither idle nor behind.

    Every frame that is put here ends in `recent` or is counted in `dropped`.
    """

    def __init__(self) -> None:
        self.recent: tuple[Styled, ...] = ()  # the last two, oldest first
        self.dropped = 0
        self.patience = (
            0.0  # seconds that a frame may wait at the pace of the last picture, with some to spare
        )
        self.stream = 0  # rises whenever a stream ends
        self._changed = threading.Condition()
        self._sequence = 0
        self._waiting: Submitted | None = None
        self._in_flight: dict[Submitted, float] = {}  # with the time when each was taken
        self._put_at = self._beat = 0.0
        self._busy_since = 0.0
        self._render_seconds = 0.0
        self._travel_seconds = 0.0  # of a round trip, what is neither rendering nor waiting for it

    @property
    def latest(self) -> Styled | None:
        recent = self.recent
        return recent[-1] if recent else None

    def put(self, frame: Frame) -> Submitted:
        with self._changed:
            self.dropped += self._waiting is not None
            self._sequence += 1
            now, delay = time.perf_counter(), self._delay()
            self._beat, self._put_at = now - self._put_at, now
            self._waiting = Submitted(self._sequence, frame, now, held=delay is None or delay > 0)
            self._changed.notify_all()
            return self._waiting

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
                    delay = self._wait_for_fresher(self._waiting)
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
        submitted.encoded.set()
        with self._changed:
            if submitted in self._in_flight:
                del self._in_flight[submitted]
                self.dropped += 1

    def settle(self, sequence: int, picture: Array, render_seconds: float, waited_seconds: float = 0) -> None:
        """Record an answer, which also settles the earlier frames that the server skipped."""
        with self._changed:
            self._busy_since = time.perf_counter()
            for sent in [sent for sent in self._in_flight if sent.sequence <= sequence]:
                travel = self._busy_since - self._in_flight.pop(sent) - render_seconds - waited_seconds
                if sent.sequence == sequence:
                    self.recent = (*self.recent[-1:], Styled(sent.frame, picture, sent.at))
                    self._travel_seconds += 0.2 * (travel - self._travel_seconds)
                else:
                    self.dropped += 1
            self.patience = (IN_FLIGHT + 1) * render_seconds
            # Quick to fall and slow to rise: one slow frame must not leave the server idle after it.
            self._render_seconds = min(render_seconds, 0.7 * self._render_seconds + 0.3 * render_seconds)
            self._changed.notify_all()

    def await_picture(self, shown: Styled, seconds: float) -> None:
        """Wait up to `seconds` for a picture to follow `shown`."""
        with self._changed:
            self._changed.wait_for(lambda: self.latest is not shown, seconds)

    def end_stream(self) -> None:
        with self._changed:
            self.stream += 1
            self.dropped += len(self._in_flight)
            self._in_flight.clear()
            self.recent = ()
            self._changed.notify_all()

    def unanswered_seconds(self) -> float:
        return time.perf_counter() - self._busy_since if self._in_flight else 0.0

    def _wait_for_fresher(self, waiting: Submitted) -> float:
        """Seconds to give the game's next frame to take this one's place."""
        age = time.perf_counter() - waiting.at
        if not waiting.held or age <= _FRESH_BEATS * self._beat:
            return 0.0
        return min(_OVERDUE_BEATS * self._beat, _OVERDUE_SECONDS) - age

    def _delay(self) -> float | None:
        """Seconds until another frame should go, or None while the window is full."""
        if len(self._in_flight) >= IN_FLIGHT:
            return None
        if not self._in_flight:
            return 0.0
        # Its render began on its arrival, or when the one before ended. Both are timed as if at this end.
        began = max(*self._in_flight.values(), self._busy_since - self._travel_seconds)
        return began + self._render_seconds * (1 - _LEAD_SHARE) - time.perf_counter()
