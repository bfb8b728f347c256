"""What is remembered of each entity, and of each kind, from frame to frame."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from pygame import Rect

from anygame_sdk.frame import Rgb, Vec3
from anygame_sdk.sources.motion import Motion

Point = tuple[float, float]


@dataclass(slots=True, eq=False)
class KindHistory:
    """What the entities of one kind have shown so far."""

    crowds: bool = False  # there have been two at once
    colors: dict[str, Rgb] = field(default_factory=dict)  # of its varieties, by their words
    silhouettes: set[int] = field(default_factory=set)
    trims: dict[Any, Rect] = field(default_factory=dict)  # by picture, once an animation has widened it
    corner: float | None = None  # the bearing of its polygon's first corner when first seen
    axis: float = 0.0  # how far its polygon's line of symmetry is from that corner
    turns: bool = False  # that bearing changes
    ray: float | None = None  # the bearing of a line out from its rim when first seen
    aims: bool = False  # that bearing changes
    nose_votes: list[int] = field(default_factory=lambda: [0] * 5)  # by quarter turn; the last is "none"


@dataclass(slots=True, unsafe_hash=True)
class Appearance:
    """All of an entity that does not depend on where it is. The members of a crowd share one."""

    drawing: tuple[Any, ...]  # what it was worked out from
    kind: str
    across: float  # from the corner of its box to its centre
    down: float
    size: Vec3
    span: float  # its shorter side
    turn: float | None
    flip: bool
    height: float
    color: Rgb
    tint: tuple[int, int, int, int]
    opacity: float
    barrel: float | None
    half_turn: bool
    history: KindHistory
    number: int


@dataclass(slots=True, eq=False)
class FigureTrack(Motion):
    id: int = 0  # given when it first counts as an entity
    variety: str | None = None  # what its colour at birth adds to its kind's name, such as ".red"
    team: Rgb | None = None
    site: Any = None  # the site that draws its body
    seen: int = -1
    claimed: int = -1  # the frame in which an owner last took it
    rect: Rect | None = None  # its body in the window, when last seen
    appearance: Appearance | None = None  # while it is drawn the same from frame to frame
    figure: Any = None  # the last that had that, unless an object owns it
    place: Point | None = None  # where the game said it was
    trims: dict[tuple[int, int], Rect] = field(default_factory=dict)  # its pictures' solid part, by size
    size: Point = (0.0, 0.0)
    visible: float = 1.0  # when last measured
    tail: complex | None = None  # a point dragged behind it, which steadies its direction of travel
    travel: float | None = None
    color: Rgb | None = None
    since: float = 0.0  # when it took that colour
    odd_since: float | None = None  # when it left it
