"""The strokes of a drawing: shapes, pictures and text. Every place and length is in window pixels.

Frames share strokes, so never change one. They are not frozen only because that triples their cost.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from anygame_sdk.frame.picture import Picture
from anygame_sdk.frame.values import Box, Rgb

LAYERS = ("scenery", "entities", "effects", "hud")
BLENDS = ("normal", "add", "subtract", "multiply", "min", "max", "premultiplied")

Polygon = tuple[tuple[float, float], ...]  # its corners in order


@dataclass(slots=True, unsafe_hash=True)
class Placed:
    """What all strokes have."""

    layer: str  # one of LAYERS
    entity: int | None  # the id of the entity that it is part of, or whose effect it is
    material: int | None  # scenery's index into Frame.materials; None for texture, and for several at once
    box: Box  # where it lies, before any clipping
    clip: Box | None  # nothing is drawn outside this
    alpha: int  # 0 to 255
    blend: str  # one of BLENDS
    body: bool = field(default=False, kw_only=True)  # it is its entity's body, not a limb, weapon or marker


@dataclass(slots=True, unsafe_hash=True)
class Shape(Placed):
    """A shape in one colour.

    | `form` | `points` | Also |
    |---|---|---|
    | rect | Its top-left and bottom-right corners | `radii` |
    | ellipse, arc | The same, of the rect around the ellipse | An arc's `angles` |
    | circle | Its centre | `radii` |
    | polygon, line | Its corners in order. A line is open | |
    """

    form: str
    color: Rgb
    points: tuple[tuple[float, float], ...]
    width: float  # of its outline, or 0 if it is filled
    radii: tuple[float, ...]  # rect: top left, top right, bottom left, bottom right. Circle: across, down
    angles: tuple[float, ...]  # start and stop, in radians anticlockwise from the right
    smooth: bool  # its edge is antialiased
    grain: tuple[float, float]  # the size of a pixel of the canvas that it was drawn on


@dataclass(slots=True, unsafe_hash=True)
class Blit(Placed):
    """A picture stretched over `box`. It is already turned and mirrored; `rotation` and `flip` say how."""

    picture: Picture
    rotation: float | None  # radians clockwise, if the game is known to have rotated it
    flip: bool  # the game mirrored it left to right


@dataclass(slots=True, unsafe_hash=True)
class Text(Blit):
    """A picture of words."""

    words: str
    color: Rgb


def is_radial(near: complex, far: complex) -> bool:
    """Whether a line with these ends, from a body's centre, points straight away from that centre."""
    turn = (far - near) * near.conjugate()
    return abs(turn.imag) < 0.25 * turn.real
