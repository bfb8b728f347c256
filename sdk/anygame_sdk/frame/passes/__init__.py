"""Derives passes from what a frame stores, in one place, so that training and playback agree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from anygame_sdk.frame.passes import colors, geometry
from anygame_sdk.frame.passes.colors import kind_color, over
from anygame_sdk.frame.passes.pictures import view
from anygame_sdk.frame.values import Array

if TYPE_CHECKING:
    from anygame_sdk.frame.frame import Frame

__all__ = ["PASS_NAMES", "Passes", "kind_color", "over", "view"]


def _blank(dtype: str, *channels: int) -> Callable[[Frame], Array]:
    return lambda frame: np.zeros((frame.size[1], frame.size[0], *channels), dtype)


_DERIVE: Mapping[str, Callable[[Frame], Array]] = {
    "color": _blank("uint8", 3),
    "effects": _blank("uint8", 4),
    "hud": _blank("uint8", 4),
    "instance": _blank("uint32"),
    "material": _blank("uint16"),
    "depth": geometry.depth,
    "scenery_depth": geometry.scenery_depth,
    "depth_valid": lambda frame: frame.passes["depth"] > 0,
    "normal": geometry.normal,
    "final": colors.final,
    "primitive": colors.primitive,
    "semantic": colors.semantic,
    "basecolor": colors.basecolor,
    "roughness": colors.roughness,
    "metallic": colors.metallic,
    "motion": geometry.motion,
    "local": geometry.local,
    "world": geometry.world,
}

PASS_NAMES = (*_DERIVE, "target")


class Passes(Mapping[str, Array]):
    """A frame's passes by name. `target` is present only where the frame stores it."""

    def __init__(self, frame: Frame, derived: dict[str, Array]) -> None:
        self._frame = frame
        self._derived = derived  # the frame holds this, not us: a cycle would keep its arrays alive

    def __getitem__(self, name: str) -> Array:
        if name in self._frame.stored:
            return self._frame.stored[name]
        if name not in self._derived:
            if name not in _DERIVE:
                raise KeyError(f"This frame has no '{name}' pass. It has: {', '.join(self)}.")
            self._derived[name] = _DERIVE[name](self._frame)
        return self._derived[name]

    def __contains__(self, name: object) -> bool:
        return name in _DERIVE or name in self._frame.stored

    def __iter__(self) -> Iterator[str]:
        return (name for name in PASS_NAMES if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
