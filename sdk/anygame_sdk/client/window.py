"""Which frame a Live stream sends next, and when."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass

from anygame_sdk.frame import Array, Frame

IN_FLIGHT = 2  # one being rendered and one on its way
_LEAD_SECONDS = 0.012  # time for a frame to be encoded and arrive
_LEAD_SHARE = 0.25  # of a render's time, which varies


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


class Window:
    """Holds the newest frame until the server is about to need one, so it is neither idle nor behind.

    Every frame that is put here ends as `latest` or is counted in `dropped`.
    """

    def __init__(self) -> None:
        self.latest: Styled | None = None
        self.dropped = 0
        self.stream = 0  # rises whenever a stream ends
        self._changed = threading.Condition()
        self._sequence = 0
        self._waiting: Submitted | None = None
        self._in_flight: list[Submitted] = []
        self._busy_since = 0.0
        self._render_seconds = 0.0

    def put(self, frame: Frame) -> None:
        with self._changed:
            self.dropped += self._waiting is not None
            self._sequence += 1
            self._waiting = Submitted(self._sequence, frame, time.perf_counter())
            self._changed.notify_all()

    def take(self, stream: int) -> Submitted | None:
        """Wait for the next frame to send, or return None once `stream` has ended."""
        with self._changed:
            while stream == self.stream:
                delay = self._delay()
                if self._waiting and delay is not None and delay <= 0:
                    taken, self._waiting = self._waiting, None
                    if not self._in_flight:
                        self._busy_since = time.perf_counter()
                    self._in_flight.append(taken)
                    return taken
                self._changed.wait(delay if self._waiting else None)
            return None

    def give_up(self, submitted: Submitted) -> None:
        """Forget a frame that was taken and could not be sent."""
        with self._changed:
            if submitted in self._in_flight:
                self._in_flight.remove(submitted)
                self.dropped += 1

    def settle(self, sequence: int, picture: Array, render_seconds: float) -> None:
        """Record an answer, which also settles the earlier frames that the server skipped."""
        with self._changed:
            while self._in_flight and self._in_flight[0].sequence <= sequence:
                sent = self._in_flight.pop(0)
                if sent.sequence == sequence:
                    self.latest = Styled(sent.frame, picture, sent.at)
                else:
                    self.dropped += 1
            self._busy_since = time.perf_counter()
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
        return self._render_seconds * (1 - _LEAD_SHARE) - _LEAD_SECONDS - self.unanswered_seconds()
