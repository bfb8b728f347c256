"""Adding up what a game's voices play, in game time. The sums are left to whoever reads the result."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.frame.sound import MAX_SOUND_SECONDS, Stretch
from anygame_sdk.messages import note

STRETCH_SECONDS = 0.1  # how much is gathered at a time, and so what a kill can lose

Gains = tuple[float, float]  # left and right


class Span(NamedTuple):
    """One voice for a while, with gains that move evenly from `first` to `last`."""

    start: int  # in samples
    length: int
    #: Gives floats (count, channels) from one place in the span up to another, or fewer if the voice ends.
    read: Callable[[int, int], Array]
    first: Gains
    last: Gains


class Mixdown:
    def __init__(self, rate: int, start: int = 0, time: float = 0.0) -> None:
        """Sample number `start` is the first, and is played at `time`, in game seconds."""
        self.rate = rate
        self.spans: list[Span] = []
        self._done, self._zero = start, time - start / rate
        self._limit = round((MAX_SOUND_SECONDS - self._zero) * rate)

    def take(self, position: int) -> Iterator[Stretch] | None:
        """The sound up to that sample, if anything played. It is mixed as it is read, on any thread."""
        spans, start = self.spans, self._done
        self.spans = [span for span in spans if span.start + span.length > position]
        self._done = max(position, start)
        if start <= self._limit < position:
            note(f"A clip holds the sound of {MAX_SOUND_SECONDS // 60} minutes. The rest will be silent.")
        end = min(position, self._limit, max((span.start + span.length for span in spans), default=start))
        return self._stretches(spans, start, end) if start < end else None

    def _stretches(self, spans: Sequence[Span], start: int, end: int) -> Iterator[Stretch]:
        for first in range(start, end, self.rate):
            samples = _mixed(spans, first, min(first + self.rate, end))
            if samples.any():
                is_mono = np.array_equal(samples[:, 0], samples[:, 1])
                yield Stretch(self._zero + first / self.rate, self.rate, samples[:, : 2 - is_mono])


def _mixed(spans: Sequence[Span], start: int, end: int) -> Array:
    total = np.zeros((2, end - start), np.float32)  # NumPy is slow along a short last axis
    for span in spans:
        low, high = max(start - span.start, 0), min(end - span.start, span.length)
        if low < high:
            samples = np.ascontiguousarray(span.read(low, high)[:, :2].T)
            count, gains = samples.shape[1], np.array(span.first, np.float32)[:, None]
            if span.first != span.last:
                shares = np.arange(low, low + count, dtype=np.float32) / span.length
                gains = gains + (np.array(span.last, np.float32)[:, None] - gains) * shares
            total[:, span.start + low - start :][:, :count] += samples * gains
    return np.rint(np.nan_to_num(total).clip(-1, 32767 / 32768) * 32768).astype(np.int16).T
