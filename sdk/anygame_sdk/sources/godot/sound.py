"""The game's sound as the addon sends it, checked and mixed. sound.gd writes it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from anygame_sdk.frame import Array
from anygame_sdk.frame.sound import RATES, Stretch
from anygame_sdk.sources.godot.bridge import BridgeError
from anygame_sdk.sources.mixdown import STRETCH_SECONDS, Mixdown, Span

_LATE_SECONDS = 0.1  # what is taken from the Master bus may be placed this long before its frame

_Count = Annotated[int, Field(ge=0, lt=1 << 53)]
_Gains = tuple[Annotated[float, Field(ge=0, le=1e6)], Annotated[float, Field(ge=0, le=1e6)]]


class _Header(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    #: For each voice: its first sample's number, how many follow, and its gains at the first and the last.
    sound: Annotated[list[tuple[_Count, _Count, _Gains, _Gains]], Field(max_length=256)]
    rate: Annotated[int, Field(ge=RATES[0], le=RATES[-1])]


def is_sound(header: bytes) -> bool:
    return header.startswith(b'{"sound":')


class SoundMixer:
    def __init__(self, write: Callable[[Iterable[Stretch]], None]) -> None:
        self._write = write
        self._mixdown: Mixdown | None = None
        self._time = 0.0  # up to which the sound is written

    def add(self, text: bytes, body: Array) -> None:
        try:
            header = _Header.model_validate_json(text)
        except ValidationError as error:
            raise BridgeError(f"in its sound, {error.errors()[0]['msg']:.100}") from None
        if len(body) != 8 * sum(length for _, length, *_ in header.sound):
            raise BridgeError("its sound is not as long as its header says")
        self._mixdown = self._mixdown or Mixdown(header.rate)
        samples = body.view("<f4").reshape(-1, 2)
        for start, length, first, last in header.sound:
            own, samples = np.split(samples, [length])
            self._mixdown.spans.append(Span(start, length, partial(_part, own), first, last))

    def reach(self, time: float) -> None:
        """A frame with this game time has been written."""
        if time - _LATE_SECONDS >= self._time + STRETCH_SECONDS:
            self._time = time - _LATE_SECONDS
            self._write_until(self._time)

    def finish(self, time: float) -> None:
        self._write_until(time)

    def _write_until(self, time: float) -> None:
        if self._mixdown and (stretches := self._mixdown.take(round(time * self._mixdown.rate))):
            self._write(stretches)


def _part(samples: Array, low: int, high: int) -> Array:
    return samples[low:high]
