"""Stretches of sound as a clip's records."""

from __future__ import annotations

import numpy as np

from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.frame.sound import MAX_SOUND_SECONDS, RATES, Stretch
from anygame_sdk.proto import clip_pb2

_MAX_STRETCHES = 40 * MAX_SOUND_SECONDS
_MAX_STRETCH_SECONDS = 10


def encode_stretch(stretch: Stretch) -> clip_pb2.ClipRecord:
    time, rate, samples = stretch
    data = samples.astype("<i2", copy=False).tobytes()
    return clip_pb2.ClipRecord(
        sound=clip_pb2.Sound(time=time, sample_rate=rate, channels=samples.shape[1], samples=data)
    )


def check_stretch(sound: clip_pb2.Sound, earlier: int) -> None:
    """Raise FrameError if it breaks the format's rules, after so many `earlier` ones."""
    if earlier >= _MAX_STRETCHES:
        raise FrameError(f"it is in over {_MAX_STRETCHES:,} stretches")
    if sound.channels not in (1, 2) or sound.sample_rate not in RATES:
        raise FrameError(f"it must be mono or stereo, at {RATES[0]:,} to {RATES[-1]:,} samples a second")
    count, rest = divmod(len(sound.samples), 2 * sound.channels)
    if rest or not 0 < count <= _MAX_STRETCH_SECONDS * sound.sample_rate:
        raise FrameError(f"a stretch must have whole samples, for up to {_MAX_STRETCH_SECONDS} seconds")
    if not abs(sound.time) <= MAX_SOUND_SECONDS:
        raise FrameError(f"a stretch must begin within {MAX_SOUND_SECONDS:,} seconds")


def decode_stretch(sound: clip_pb2.Sound) -> Stretch:
    samples = np.frombuffer(sound.samples, "<i2").reshape(-1, sound.channels)
    return Stretch(sound.time, sound.sample_rate, samples)
