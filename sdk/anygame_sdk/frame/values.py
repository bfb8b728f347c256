"""The plain values that a frame is made of.

2D worlds are measured in pixels, x right and y down. 3D worlds are right-handed with y up, in the
game's own units. Angles are radians.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from numpy.typing import NDArray

Array = NDArray[Any]
Box = tuple[int, int, int, int]  # x, y, width, height
Rgb = tuple[int, int, int]
Vec3 = tuple[float, float, float]

MAX_SIDE = 8192
MAX_ENTITIES = 20_000
MAX_PANES = 4
MAX_TITLE = 200  # characters
STATES = ("idle", "move", "jump", "attack", "hurt", "die")

#: The passes that a frame may store, as (dtype, channels). Zero channels means height x width.
STORED_PASSES: Mapping[str, tuple[str, int]] = {
    "color": ("uint8", 3),  # the game's picture without effects or HUD
    "effects": ("uint8", 4),  # straight alpha; left out when empty
    "hud": ("uint8", 4),  # straight alpha; left out when empty
    "instance": ("uint32", 0),  # entity id, 0 for none
    "material": ("uint16", 0),  # index into Frame.materials; the scenery continues behind entities
    "depth": ("float32", 0),  # 3D: distance along the view axis, 0 for sky. Derived in 2D
    "scenery_depth": ("float32", 0),  # 3D: the same without entities
    "normal": ("uint8", 3),  # 3D: world normal, -1..1 as 0..255. Derived in 2D
    "basecolor": ("uint8", 3),  # these three are stored only for imported footage, and otherwise derived
    "roughness": ("uint8", 1),
    "metallic": ("uint8", 1),
    "target": ("uint8", 3),  # the finished picture, for training
}


class NamedPasses(Mapping[str, Array]):
    """A base for stored passes that are made on first use. Asking which there are makes none."""

    _names: Collection[str]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


@dataclass(slots=True)
class Entity:
    """Something in the game that has an identity: a player, an enemy, a shot, a tree."""

    id: int  # 1 or more, kept for life and never reused within a clip
    kind: str
    box: tuple[int, int, int, int]  # x, y, width, height in window pixels, ignoring what hides it
    order: int = 0  # draw order: larger is in front
    position: Vec3 = (0.0, 0.0, 0.0)  # world centre of its body; z is 0 in 2D
    size: Vec3 = (0.0, 0.0, 0.0)  # its body before rotation. 2D: (width, height, 0). 3D: (length, up, width)
    heading: float = 0.0  # where it faces. 2D: atan2(dy, dx). 3D: atan2(dz, dx)
    flip: bool = False  # the game mirrored its picture left to right
    height: float = 0.0  # how far it stands above the ground, in world units
    velocity: Vec3 = (0.0, 0.0, 0.0)  # world units a second
    distance: float = 0.0  # world units travelled since it appeared
    visible: float = 1.0  # the share of it that is on screen and not behind another entity
    color: Rgb = (128, 128, 128)  # the colour that the game usually draws it in
    tint: tuple[int, int, int, int] = (0, 0, 0, 0)  # a passing colour such as a hit flash; alpha is strength
    opacity: float = 1.0
    rotation: tuple[float, float, float, float] | None = None  # 3D only: quaternion (x, y, z, w); +x is ahead
    state: str = "idle"  # one of STATES
    state_age: float = 0.0  # seconds since it entered that state
    age: float = 0.0  # seconds since it was first seen
    team: Rgb | None = None  # the colour that tells its side from others of its class, kept for life
    appearance: int = 0  # 64 bits, signed. Equal in one clip or run: the same strokes about `box`. 0: unknown


@dataclass(frozen=True, slots=True)
class Material:
    """A sort of scenery, such as ground, road or water."""

    name: str
    color: Rgb = (128, 128, 128)  # the colour that the game draws it in


class Pane(NamedTuple):
    """A part of the window that has a camera of its own."""

    box: Box
    offset: tuple[float, float]  # how far that has scrolled


@dataclass(frozen=True, slots=True)
class Camera:
    """A 2D scroll offset, or a 3D view."""

    offset: tuple[float, float] = (0.0, 0.0)  # 2D: the world position of the window's top-left corner
    view: tuple[float, ...] | None = None  # 3D: row-major 4x4, eye = view @ world, looking down -z
    projection: tuple[float, ...] | None = None  # 3D: row-major 4x4, OpenGL clip = projection @ eye
    velocity: tuple[float, float] = (0.0, 0.0)  # 2D: the change in `offset` a second
    view_rate: tuple[float, ...] | None = None  # 3D: the change in `view` a second
    panes: tuple[Pane, ...] = ()  # 2D: those of a split screen. `offset` is then the first one's

    @property
    def is_3d(self) -> bool:
        return self.view is not None

    def after(self, earlier: Camera, seconds: float) -> Camera:
        """This camera with its rates filled in, given where it was `seconds` ago."""
        if seconds <= 0:
            return self
        if self.view is not None and earlier.view is not None:
            rate = tuple((now - then) / seconds for now, then in zip(self.view, earlier.view, strict=True))
            return replace(self, view_rate=rate)
        (x, y), (old_x, old_y) = self.offset, earlier.offset
        return replace(self, velocity=((x - old_x) / seconds, (y - old_y) / seconds))
