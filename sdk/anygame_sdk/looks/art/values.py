"""The user's files, once they have been read."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Box, Rgb
from anygame_sdk.names import printable

FOLDER_NAME = "agr-art"
BITMAP_SUFFIXES = (".png", ".apng", ".webp", ".jpg", ".jpeg", ".gif", ".bmp")
PICTURE_SUFFIXES = (".svg", *BITMAP_SUFFIXES, ".json")

#: `finished` is lit by the look's finish, `smooth` is shown as it is, and so is `pixels`, with hard edges.
Style = Literal["finished", "smooth", "pixels"]

_SOLID = 96  # the alpha from which a pixel is part of the figure, and not its glow or shadow


@dataclass(frozen=True, eq=False)
class Layer:
    """One shape of an SVG, or the whole of a bitmap."""

    pixels: Array  # uint8 straight RGBA
    corner: tuple[int, int] = (0, 0)  # on its file's canvas
    flat: bool = False
    glow: bool = False
    dye: Literal["", "team", "tint"] = ""
    limb: int | None = None  # an index of its file's limbs

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], len(self.pixels)

    @cached_property
    def color(self) -> Rgb:
        """The median of what is most solid."""
        sample = self.pixels.reshape(-1, 4)[:: self.pixels.size // 16384 | 1]
        red, green, blue = np.median(sample[sample[:, 3] >= sample[:, 3].max() * 0.9, :3], axis=0)
        return int(red), int(green), int(blue)


@dataclass(frozen=True, eq=False)
class Cel:
    """One picture of an animation."""

    layers: tuple[Layer, ...]  # back to front
    seconds: float = 0.1


@dataclass(frozen=True)
class Joint:
    """A group of layers that moves."""

    name: str  # leg, wing and so on
    x: float  # its pivot on the canvas
    y: float


@dataclass(frozen=True, eq=False)
class ArtFile:
    """A picture or an animation. Lengths are in its canvas's pixels."""

    size: tuple[int, int]
    cels: tuple[Cel, ...]
    style: Style = "smooth"
    unit: float = 1.0  # canvas pixels to one of the file's own
    plan: str = ""  # how its body moves, if it says
    role: str = ""
    limbs: tuple[Joint, ...] = ()
    #: What the game draws that a backdrop shows instead: shapes of a colour within a box, or with no colour,
    #: a picture at exactly that box.
    replaces: tuple[tuple[Rgb | None, Box], ...] = ()

    def image(self, cel: int = 0) -> Image.Image:
        """A cel as it was drawn, in straight RGBA."""
        image = Image.new("RGBA", self.size)
        for layer in self.cels[cel].layers:
            image.alpha_composite(Image.fromarray(layer.pixels), layer.corner)
        return image

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        """The left, top, right and bottom of the figure in its first cel that has one."""
        for cel in range(len(self.cels)):
            alpha = self.image(cel).getchannel(3)
            if box := alpha.point(lambda level: level >= _SOLID).getbbox() or alpha.getbbox():
                return box
        return 0, 0, *self.size

    @cached_property
    def color(self) -> Rgb:
        """The mean of what shows."""
        red, green, blue, _ = np.asarray(self.image().resize((1, 1), Image.Resampling.BOX), np.uint8).reshape(
            4
        )
        return int(red), int(green), int(blue)


@dataclass(frozen=True, eq=False)
class Glyph:
    mask: Array  # uint8 coverage
    corner: tuple[int, int]  # from where the pen is on the baseline
    advance: float

    @property
    def size(self) -> tuple[int, int]:
        return self.mask.shape[1], len(self.mask)


@dataclass(frozen=True, eq=False)
class UserArt:
    """A folder of art, with the files that `agr.toml` names."""

    #: By path within the folder. A frame of a JSON sheet is `SHEET.json/NAME`. The key of a file that only
    #: `agr.toml` names begins with `./`.
    files: Mapping[str, ArtFile] = field(default_factory=dict)
    named: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # a path in agr.toml -> its `files`
    font: Mapping[str, Glyph] = field(default_factory=dict)  # by character
    problems: tuple[str, ...] = ()  # a sentence for each file that could not be read

    def __bool__(self) -> bool:
        return bool(self.files or self.named or self.font or self.problems)

    def over(self, other: UserArt) -> UserArt:
        """With whatever `other` has and this lacks."""
        if not other:
            return self
        files = {**self.files, **{path: file for path, file in other.files.items() if path not in self.files}}
        kept = {typed: paths for typed, paths in other.named.items() if paths and not self.named.get(typed)}
        mended = tuple(f"agr.toml names {printable(typed)}," for typed in kept)
        problems = tuple(problem for problem in self.problems if not problem.startswith(mended))
        return UserArt(files, {**self.named, **kept}, self.font or other.font, problems)


def names_file(art: str) -> bool:
    """Whether a value under `[casting]` is a path."""
    return "/" in art or "\\" in art or art.strip().lower().endswith(PICTURE_SUFFIXES)
