"""Carrying the sound of a clip, or of one video, into another."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import OutputContainer

from anygame_sdk.frame import Array
from anygame_sdk.frame.sound import MAX_SOUND_SECONDS, Stretch
from anygame_sdk.video.reading import opened

BIT_RATE = 192_000

_RATE = 48_000
_SLACK = _RATE // 50  # samples; containers round their timestamps, so a smaller gap or overlap is not real

#: Runs of float stereo samples (2, count) at `_RATE`, each with its time, or None if it follows the last.
_Runs = Iterator[tuple[float | None, Array]]


class Sound(NamedTuple):
    """A sound track, which is read when a video is written."""

    runs: Callable[[], _Runs]
    start: float  # its own time at the first picture, in seconds
    end: float = math.inf  # nothing comes after this
    slack: int = 0  # a gap or overlap of fewer samples is closed

    def after(self, seconds: float) -> Sound:
        """For pictures that start so much later."""
        return self._replace(start=self.start + seconds)


def sound_of(path: Path, start: float) -> Sound | None:
    """The first sound track of a video whose first picture is at `start`."""
    with opened(path) as container:
        tracks = container.streams.audio
        has_sound = tracks and tracks[0].codec_context
        return Sound(partial(_video_runs, path), start, slack=_SLACK) if has_sound else None


def recorded_sound(stretches: Iterable[Stretch], start: float) -> Sound:
    """A game's sound, whose first frame is at `start`. `stretches` may be gone through more than once."""
    return Sound(partial(_recorded_runs, stretches), start, MAX_SOUND_SECONDS)


class Dub:
    """Writes a sound as stereo AAC, in step with the pictures and no longer than them."""

    def __init__(self, container: OutputContainer, sound: Sound) -> None:
        self._container = container
        self._stream = container.add_stream("aac", _RATE, layout="stereo", bit_rate=BIT_RATE)
        self._runs = _gapless(sound)
        self._seconds = min(sound.end - sound.start, sound.end)
        self._waiting: Array = np.zeros((2, 0), np.float32)
        self._written = 0

    def play_until(self, seconds: float) -> None:
        while (wanted := round(min(seconds, self._seconds) * _RATE) - self._written) > 0:
            if not self._waiting.size:
                self._waiting = next(self._runs)
            run, self._waiting = self._waiting[:, :wanted], self._waiting[:, wanted:]
            frame = _audio_frame(run, _RATE)
            frame.pts, frame.time_base = self._written, Fraction(1, _RATE)
            self._container.mux(self._stream.encode(frame))
            self._written += run.shape[1]

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))


def _audio_frame(run: Array, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(run), "fltp", "stereo")
    frame.sample_rate = rate
    return frame


def _gapless(sound: Sound) -> Iterator[Array]:
    """Runs of samples from the first picture on, with silence wherever there are none, without end."""
    done = gap = 0
    for time, run in sound.runs():
        if time is not None:
            gap = round((time - sound.start) * _RATE) - done
            gap = 0 if done and abs(gap) < sound.slack else gap
        for start in range(0, gap, _RATE):
            yield np.zeros((2, min(_RATE, gap - start)), np.float32)
        kept = run[:, max(-gap, 0) :]
        done, gap = done + max(gap, 0) + kept.shape[1], min(gap + run.shape[1], 0)
        if kept.size:
            yield kept
    while True:
        yield np.zeros((2, _RATE), np.float32)


def _video_runs(path: Path) -> _Runs:
    form = None
    with opened(path) as container, suppress(av.FFmpegError):  # the file may break off
        for packet in container.demux(container.streams.audio[0]):
            with suppress(av.InvalidDataError):
                for frame in packet.decode():
                    if form != (form := (frame.format.name, frame.layout.name, frame.sample_rate)):
                        resampler = av.AudioResampler("fltp", "stereo", _RATE)
                    for run in resampler.resample(frame):
                        yield run.time, run.to_ndarray()


def _recorded_runs(stretches: Iterable[Stretch]) -> _Runs:
    """Stretches that follow each other are resampled as one, so that no click comes between them."""
    resampler, last_rate, end = av.AudioResampler(), 0, 0.0
    for time, rate, samples in stretches:
        if rate != last_rate or abs(time - end) * rate > 0.5:
            yield from _resampled(resampler, None)
            resampler = av.AudioResampler("fltp", "stereo", _RATE)
            yield time, np.zeros((2, 0), np.float32)
        last_rate, end = rate, time + len(samples) / rate
        stereo = np.broadcast_to(samples.T, (2, len(samples))).astype(np.float32, order="C") / 32768
        yield from _resampled(resampler, _audio_frame(stereo, rate))
    yield from _resampled(resampler, None)


def _resampled(resampler: av.AudioResampler, frame: av.AudioFrame | None) -> _Runs:
    return ((None, run.to_ndarray()) for run in resampler.resample(frame) if run is not None)
