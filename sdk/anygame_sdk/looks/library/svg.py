"""Reads a drawing from the library's subset of SVG."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from PIL import ImageColor

from anygame_sdk.frame import Array
from anygame_sdk.looks.finishes.contours import Contour, ellipse, rectangle
from anygame_sdk.looks.library.paths import numbers, path_points


class Limb(NamedTuple):
    """A group of shapes that moves."""

    name: str  # leg, wing and so on
    pivot: complex
    rank: int  # how many of that name come before it


@dataclass(frozen=True, eq=False)
class Artwork:
    """One view of a drawing, in its own units. It faces right, and stands on the bottom of its box."""

    size: complex
    plan: str
    contours: tuple[Contour, ...]  # back to front
    limbs: tuple[Limb, ...]


@lru_cache(maxsize=256)
def read_artwork(path: Path) -> Artwork:
    root = ElementTree.fromstring(path.read_bytes())
    contours, limbs = list[Contour](), list[Limb]()
    for element in root:
        name, limb = element.get("class", ""), None
        if pivot := element.get("data-pivot"):
            limb = len(limbs)
            limbs.append(Limb(name, complex(_points(pivot)[0]), sum(other.name == name for other in limbs)))
        contours += [_contour(shape, limb) for shape in element.iter() if _tag(shape) != "g"]
    size = complex(_points(root.attrib["viewBox"])[1])
    return Artwork(size, root.get("data-plan", "still"), tuple(contours), tuple(limbs))


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _points(text: str) -> Array:
    return np.array(numbers(text), np.float64).view(np.complex128)


def _contour(element: ElementTree.Element, limb: int | None) -> Contour:
    classes, is_line = element.get("class", "").split(), element.get("fill") == "none"
    red, green, blue = ImageColor.getrgb(element.attrib["stroke" if is_line else "fill"])[:3]
    return Contour(
        tuple(_paths(element)),
        (red, green, blue),
        float(element.get("stroke-width", 1)) * is_line,
        flat="flat" in classes,
        glow="glow" in classes,
        dye=next((dye for dye in ("team", "tint") if dye in classes), ""),
        limb=limb,
    )


def _paths(element: ElementTree.Element) -> Iterator[Array]:
    def number(name: str) -> float:
        return float(element.get(name, 0))

    match _tag(element):
        case "rect":
            corner = complex(number("x"), number("y"))
            yield rectangle(corner, corner + complex(number("width"), number("height")), (number("rx"),) * 4)
        case "circle" | "ellipse":
            radius = number("r")
            yield ellipse(complex(number("cx"), number("cy")), radius or number("rx"), radius or number("ry"))
        case "polygon":
            points = _points(element.attrib["points"])
            yield np.append(points, points[0])
        case "path":
            yield from path_points(element.attrib["d"])
        case other:
            raise ValueError(f"A drawing may not hold <{other}>.")
