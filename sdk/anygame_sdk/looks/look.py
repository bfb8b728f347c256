"""What a look is made of."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from anygame_sdk.config.values import Role as Role
from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.art.values import UserArt
from anygame_sdk.looks.prepared import NOTHING, Prepared

#: Art is modelled in one of the samples' styles, or fitted to pictures of a game.
Origin = Literal["modelled", "fitted"]
FinishName = Literal["storybook", "clay", "neon", "ink", "pixel"]
#: `spacecraft` suits space and little else, `niche` suits few games, and `points_up` does so until steered.
Tag = Literal["spacecraft", "niche", "points_up"]

#: A subject's picture spans this many times its entity's body, so that art can reach past the proxy.
REACH = 2.0
MAX_REACH = 8.0  # for a fitted subject whose limbs go further
#: 3D scenery is textured as if a metre were this many pixels of a 2D world.
PIXELS_PER_METRE = 24.0
#: The sky's rows run between these elevations, top to bottom, in radians.
SKY_TOP, SKY_BOTTOM = 0.9, -0.1
#: Learned numbers for each material, which tell the network what meets what.
FEATURES = 4
#: The materials that lie behind everything, and are not ground.
SKY, SPACE = "sky", "space"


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
    origin: Origin = "fitted"
    tags: tuple[Tag, ...] = ()
    spare_of: str = (
        ""  # if it is kept for kinds that the look's clip never showed: its name where it came from
    )
    reach: float = REACH  # its picture spans this many times its entity's body
    aspect: float = (
        1.0  # if it is `stretched`: the width over the height of the body that it was learned from
    )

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


@dataclass(frozen=True)
class Calibration:
    """What the scenery network was measured to do on a look's art, which lets it run in 8-bit integers."""

    peaks: tuple[tuple[float, ...], ...]  # for each hidden layer, the most that each channel reached
    paint: tuple[float, float]  # the least and the most that it added to a colour, in levels of 255
    gain: tuple[float, float]  # the least and the most that it multiplied a colour by
    spares_sky: bool = False  # it paints next to nothing on open sky, so need not be asked there
    accurate: bool = True  # integers paint what floats do


@dataclass(frozen=True, eq=False)
class Look:
    """Art for a game: subjects for its kinds, textures for its materials, and a network that joins those."""

    name: str
    subjects: dict[str, Subject]
    materials: dict[str, Texture]  # the most widespread first
    period: int  # world pixels after which every tile repeats
    network: dict[str, Array]  # see `network.SHAPES`
    sky: Array | None = None  # uint8 RGB panorama: a full turn across, SKY_TOP to SKY_BOTTOM down
    murals: tuple[Mural, ...] = ()
    backdrop: Array | None = None  # uint8 RGB: the sky of a side view, a window high, wrapping left to right
    origin: Origin = "fitted"  # of its scenery
    finish: FinishName | None = None  # how it paints drawings and a game's own shapes. A fitted look has none
    art: UserArt = field(default_factory=UserArt)  # the user's files, which win over all of that
    prepared: Prepared = NOTHING  # what shipping has finished of one game's art
    #: Known for a stored look. It is no argument, so that a copy with other art is measured afresh.
    calibration: Calibration | None = field(default=None, init=False, repr=False)

    def with_art(self, art: UserArt) -> Look:
        """With `art` over any that it has. Nothing is decoded or measured again."""
        if not art:
            return self
        look = copy(self)
        vars(look)["art"] = art.over(self.art)
        return look

    def with_prepared(self, data: bytes | None) -> Look:
        """With the art that `Prepared.data` gave, or for None, gathering all that is finished from now on."""
        look = copy(self)
        vars(look)["prepared"] = Prepared(data or b"", self.art.files, keeps=data is None)
        return look

    @cached_property
    def has_sky(self) -> bool:
        """A stored look answers this, and `has_backdrop`, without decoding the picture."""
        return self.sky is not None

    @cached_property
    def has_backdrop(self) -> bool:
        return self.backdrop is not None

    @property
    def material_names(self) -> list[str]:
        return [*self.materials, *([SKY] if self.has_sky or self.has_backdrop else [])]
