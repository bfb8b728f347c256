"""The settings that the video backends share."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from anygame_sdk.errors import ConfigError
from anygame_sdk.sizes import parse_size
from anygame_server.backend import Settings
from anygame_server.devices import DeviceName
from anygame_server.restyler.anchors import Role

_SIDES = range(32, 2049)


def _parse_size(value: object) -> tuple[int, int]:
    size = parse_size(str(value))
    if not size or not all(side in _SIDES for side in size):
        raise ValueError(f"write a width and height from {_SIDES[0]} to {_SIDES[-1]}, as in 960x544")
    return size


class VideoSettings(Settings):
    steps: Annotated[int, Field(ge=1, le=200)] = 20
    seed: Annotated[int, Field(ge=0, lt=1 << 62)] = 42
    size: Annotated[tuple[int, int], BeforeValidator(_parse_size)] | None = None
    window: int | None = None
    anchor_role: Literal["auto", Role] = "auto"
    hold_color: bool = True
    device: DeviceName = "auto"
    skip_checks: bool = False

    def window_among(self, lengths: range, default: int) -> int:
        if self.window is None:
            return default
        if self.window not in lengths:
            raise ConfigError(
                f"The setting window is {self.window}, but this model takes {lengths[0]}, {lengths[1]}, "
                f"{lengths[2]} and so on up to {lengths[-1]} frames."
            )
        return self.window
