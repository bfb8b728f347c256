"""The game's strokes that are no entities: those that the user's backdrop shows, or a picture stands for."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from PIL import Image

from anygame_sdk.frame import BakedBackdrop, Blit, Box, Picture, Rgb, Shape
from anygame_sdk.looks.art.index import index_of
from anygame_sdk.looks.art.values import ArtFile, UserArt
from anygame_sdk.looks.finishes import Finish
from anygame_sdk.looks.finishes.finish import finished
from anygame_sdk.looks.user_cels import Dye, Placing, paint_cel, squared

Part = TypeVar("Part", bound=Shape | Blit | BakedBackdrop)

LARGEST = 160  # pixels a side, of a shape that a picture may stand for
#: Holds the place of a stroke that is not to show, since a layer's order is given by places.
GONE = Blit(
    "hud", None, None, (-9999, -9999, 1, 1), None, 255, "normal",
    Picture.of(np.zeros((1, 1, 4), np.uint8)), None, False,
)  # fmt: skip
_NEAR = 1.3  # times the side in a file's name, or the file's proportions, within which a shape has them
_MAX_DETAILS = 12


class UserShapes:
    """For a window of `size`."""

    def __init__(self, art: UserArt, finish: Finish, size: tuple[int, int]) -> None:
        self._art, self._finish, self._size, self._files = art, finish, size, index_of(art).shapes
        self._replaced: dict[Rgb | None, list[Box]] = {}
        for path in index_of(art).paths["backdrop"]:
            for color, box in art.files[path].replaces:
                self._replaced.setdefault(color, []).append(box)
        self._layers: dict[str, tuple[object, tuple]] = {}

    def layer(self, name: str, parts: tuple[Part, ...]) -> tuple[Part | Blit, ...]:
        """`swapped`, and the same tuple for as long as `parts` is."""
        if not (self._files or self._replaced):
            return parts
        if name not in self._layers or self._layers[name][0] is not parts:
            self._layers[name] = parts, tuple(self.swapped(parts))
        return self._layers[name][1]

    def swapped(self, parts: Sequence[Part]) -> Sequence[Part | Blit]:
        """Each in its place, with GONE for those that are not to show."""
        if not (self._files or self._replaced):
            return parts
        new: list[Part | Blit] = [GONE if self.is_replaced(each) else each for each in parts]
        for start, stop, box in things_in(new, self._files):
            first = new[start]
            assert isinstance(first, Shape)
            if path := self.path_for(first.color, box):
                new[start:stop] = [self._blit(first, path, box), *[GONE] * (stop - start - 1)]
        return new

    def is_replaced(self, part: Shape | Blit | BakedBackdrop) -> bool:
        """Words never are, nor is the window's fill."""
        if not isinstance(part, Shape):
            return type(part) is Blit and part.box in self._replaced.get(None, ())
        x, y, width, height = part.box
        if not part.width and width >= self._size[0] and height >= self._size[1]:
            return False
        return any(
            left - 1 <= x <= left + across - width + 1 and top - 1 <= y <= top + down - height + 1
            for left, top, across, down in self._replaced.get(part.color, ())
        )

    def path_for(self, color: Rgb, box: Box) -> str:
        """The picture for a thing of this colour and size, or ""."""
        side = max(box[2:])
        misses = [
            (max(own / side, side / own) if own else _NEAR, path) for own, path in self._files.get(color, ())
        ]
        miss, path = min(misses, key=lambda each: each[0], default=(0, ""))
        return path if miss <= _NEAR else ""

    def _blit(self, first: Shape, path: str, box: Box) -> Blit:
        picture = _picture(self._finish, self._art.files[path], box[2:], first.color)
        width, height = picture.size
        place = box[0] + (box[2] - width) // 2, box[1] + (box[3] - height) // 2, width, height
        return Blit(
            first.layer, first.entity, None, place, first.clip, first.alpha, "normal", picture, None, False
        )


def things_in(
    parts: Sequence[Shape | Blit | BakedBackdrop], colors: Container[Rgb] | None = None
) -> Iterator[tuple[int, int, Box]]:
    """The start, stop and box of each small shape of one of `colors`, with those that overlap it."""
    stop = 0
    for start, first in enumerate(parts):
        if start < stop or not isinstance(first, Shape) or (colors is not None and first.color not in colors):
            continue
        box, stop = first.box, start + 1
        if min(box[2:]) < 3 or max(box[2:]) > LARGEST:
            continue
        for other in parts[stop : stop + _MAX_DETAILS]:
            left, top = (min(box[axis], other.box[axis]) for axis in (0, 1))
            right, bottom = (max(each[axis] + each[axis + 2] for each in (box, other.box)) for axis in (0, 1))
            whole = left, top, right - left, bottom - top
            shared = (box[side] + other.box[side] - whole[side] for side in (2, 3))
            is_twin = isinstance(other, Shape) and _is_twin(first, other)
            if not isinstance(other, Shape) or min(shared) <= is_twin * min(first.box[2:]) / 8:
                break
            if max(whole[2:]) > 2.2 * max(first.box[2:]):
                break
            box, stop = whole, stop + 1
        yield start, stop, box


def _is_twin(one: Shape, other: Shape) -> bool:
    """Such as the next cell of a row, which may overlap by a little."""
    return one.form == other.form == "rect" and one.box[2:] == other.box[2:]


@lru_cache(maxsize=512)
def _picture(finish: Finish, file: ArtFile, size: tuple[int, int], color: Rgb) -> Picture:
    """It fills `size` if it has nearly those proportions, and otherwise lies within it."""
    left, top, right, bottom = file.box
    across, down = size[0] / (right - left), size[1] / (bottom - top)
    if not 1 / _NEAR < across / down < _NEAR:
        across = down = min(across, down)
    side = max(size) + 2 * finish.margin(size) * (file.style == "finished")
    placing = Placing(complex(left + right, top + bottom) / 2, across, down)
    pixels = squared(finish, finished(paint_cel(finish, file, 0, placing, Dye(color))), side)
    image = Image.frombytes("RGBa", (side, side), pixels.tobytes(), "raw", "BGRa")
    return Picture.of(np.asarray(image.convert("RGBA")))
