"""What a look is made of."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from anygame_sdk.frame import Array, Rgb

Role = Literal["hero", "enemy", "tower", "vehicle", "shot", "pickup", "prop", "burst"]

#: A subject's picture spans this many times its entity's body, so that art can reach past the proxy.
REACH = 2.0
#: 3D scenery is textured as if a metre were this many pixels of a 2D world.
PIXELS_PER_METRE = 24.0
#: The sky's rows run between these elevations, top to bottom, in radians.
SKY_TOP, SKY_BOTTOM = 0.9, -0.1
#: Learned numbers for each material, which tell the network what meets what.
FEATURES = 4
SKY = "sky"


@dataclass(frozen=True, eq=False)
class Subject:
    """The art that plays a kind."""

    name: str
    role: Role
    bulk: float  # the size of the kind it was learned from, as a share of the window's height
    sheet: Array  # uint8 straight RGBA, (facings, phases, side, side, 4). Facing 0 is right, then clockwise
    stride: float = 0.0  # body lengths travelled in one cycle of its phases
    turns: bool = False  # its one facing is rotated to the heading, like an arrow
    solid: bool = False  # it was learned from 3D play, where a body is measured more generously
    stretched: bool = False  # it was learned from a long body, such as a paddle, and takes its entity's shape
    borrowed: bool = False  # no painting showed it, so it came from a bundled look
    aliases: tuple[str, ...] = ()  # other names that it answers to in casting

    @property
    def _glimpse(self) -> Array:
        """A few thousand texels: casting asks about every subject while the game waits for a picture."""
        facings, _, side = self.sheet.shape[:3]
        return self.sheet[:: max(facings // 4, 1), 0, :: side // 32 + 1, :: side // 32 + 1]

    @cached_property
    def fullness(self) -> float:
        """The share of its picture that is solid."""
        return float((self._glimpse[..., 3] > 200).mean())

    @cached_property
    def breadth(self) -> float:
        """The share of its picture's width that is solid, in its broadest facing."""
        return float((self._glimpse[..., 3] > 200).any(axis=1).mean(axis=1).max())

    @cached_property
    def fullest_facing(self) -> int:
        """The facing that shows the most of it, such as a coin's face."""
        return int((self.sheet[..., 3] > 200).sum(axis=(1, 2, 3)).argmax())

    @cached_property
    def color(self) -> Rgb:
        pixels = self._glimpse.reshape(-1, 4)
        weights = (pixels[:, 3] / 255.0) ** 4 * (np.ptp(pixels[:, :3], axis=1) + 1.0) + 1e-9
        red, green, blue = np.average(pixels[:, :3], axis=0, weights=weights)
        return int(red), int(green), int(blue)


@dataclass(frozen=True, eq=False)
class Texture:
    """The art that plays a material."""

    name: str
    tile: Array  # uint8 RGB, square and seamless
    features: Array  # uint8, (FEATURES,)
    borrowed: bool = False  # as in Subject

    @cached_property
    def color(self) -> Rgb:
        red, green, blue = self.tile.mean(axis=(0, 1))
        return int(red), int(green), int(blue)


@dataclass(frozen=True, eq=False)
class Mural:
    """Finished 2D scenery that stays where it was painted. It shows where the level is still the same."""

    corner: tuple[int, int]  # the world pixel at its top left
    picture: Array  # uint8 straight RGBA, a texel to a world pixel. Alpha fades it into the tiles
    layout: (
        Array  # uint8, the picture's height and width: the material that lay there, as an index of `names`
    )
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Look:
    name: str
    subjects: dict[str, Subject]
    materials: dict[str, Texture]  # the most widespread first
    period: int  # world pixels after which every tile repeats
    network: dict[str, Array]  # see `network.SHAPES`
    sky: Array | None = None  # uint8 RGB panorama: a full turn across, SKY_TOP to SKY_BOTTOM down
    murals: tuple[Mural, ...] = ()
    backdrop: Array | None = None  # uint8 RGB: the sky of a side view, a window high, wrapping left to right

    @property
    def is_fitted(self) -> bool:
        """Whether its scenery was learned from a game. If not, it is a style's own, as in a bundled look."""
        return "cliff" not in self.materials or any(texture.borrowed for texture in self.materials.values())

    @property
    def material_names(self) -> list[str]:
        return [*self.materials, *([] if self.sky is None and self.backdrop is None else [SKY])]
