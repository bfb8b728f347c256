"""What is remembered of each entity, and of each kind, from frame to frame."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from pygame import Rect

from anygame_sdk.frame import Rgb

Point = tuple[float, float]


@dataclass(slots=True, eq=False)
class KindHistory:
    """What the entities of one kind have shown so far."""

    moves: bool = False
    tiled: bool = False  # they stand edge to edge: tiles, unless they move
    recedes: bool = False  # they are the strips of a road
    lasting: bool = False  # its objects have been seen to move, so each stands for one entity
    crowds: bool = False  # there have been two at once
    colors: dict[str, Rgb] = field(default_factory=dict)  # of its varieties, by their words
    silhouettes: set[int] = field(default_factory=set)
    trims: dict[Any, Rect] = field(default_factory=dict)  # by picture, once an animation has widened it
    corner: float | None = None  # the bearing of its polygon's first corner when first seen
    turns: bool = False  # that bearing changes
    nose_votes: list[int] = field(default_factory=lambda: [0] * 5)  # by quarter turn; the last is "none"


@dataclass(slots=True, eq=False)
class FigureTrack:
    id: int = 0  # given when it first counts as an entity
    variety: str | None = None  # what its colour at birth adds to its kind's name, such as ".red"
    site: Any = None  # the site that draws its body
    seen: int = -1
    rect: Rect | None = None  # its body in the window, when last seen
    appearance: Any = None  # while it is drawn the same from frame to frame
    place: Point | None = None  # where the game said it was
    trims: dict[tuple[int, int], Rect] = field(default_factory=dict)  # its pictures' solid part, by size
    size: Point = (0.0, 0.0)
    visible: float = 1.0  # when last measured
    tail: Point | None = None  # a point dragged behind it, which steadies its direction of travel
    travel: float | None = None
    color: Rgb | None = None
    since: float = 0.0  # when it took that colour
    odd_since: float | None = None  # when it left it
