"""The sprites of a 3D game, or of a look with no finish: each entity is one of the look's subjects."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from anygame_sdk.frame import Entity, Frame
from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.cast import KindArt
from anygame_sdk.looks.draw_list import Blit
from anygame_sdk.looks.look import REACH, Look, Subject
from anygame_sdk.looks.painting.animation import Animation, Pose
from anygame_sdk.looks.painting.occlusion import Occlusion
from anygame_sdk.looks.painting.stamps import OPAQUE, Stamp, Stamper, Treatment, Wash
from anygame_sdk.looks.placement import Placement, girth, place

_STEPS = 16  # the places within a pixel at which a sprite is drawn, along each axis
_CROWD = 96  # with more entities than this, those that move take fewer, so that their stamps recur
_DISTANT = 40  # in 3D, so do those with less reach than this, in pixels
_FEW_STEPS = 4
_COARSE = _STEPS // _FEW_STEPS
_SIZES = 4  # sizes to a pixel, in 3D
_DENSITY = 1.4  # where stamps seldom recur, texels are merged as long as this many remain across a pixel
_BLURRED = 2.0  # pixels to a texel; bundled art that is enlarged more than this has its edges redrawn
_LARGE = 256  # pixels of reach; only the visible part of a larger sprite is drawn
_MAX_STRETCH = 1.3  # width over height; more than this looks wrong on any character
_SLIMMEST = 0.7  # of a subject's own width
_MAX_ASPECT = 64.0
_ROW_ASPECT = {"prop": 1.6, "shot": math.inf}  # a longer body, such as a wall, is a row of subjects
_MIN_BODY = {"shot": 14.0, "pickup": 12.0}  # pixels; smaller art would be lost on textured ground
SOLID_IN_2D = 1.3  # enlarges a subject learned in 3D to fill a 2D body, and shrinks the reverse


@dataclass(slots=True, eq=False)
class Figure:
    """How a kind is drawn on a body of one size: all that a crowd's members have in common."""

    treatment: Treatment
    animation: Animation
    width: float  # the pixels that a cell spans
    height: float
    reach: float  # no art lies further from its centre, along either axis
    in_a_row: bool


class Scene(NamedTuple):
    """What all of a frame's figures depend on."""

    largest: int  # the window's longer side
    in_3d: bool
    floorless: bool  # there is sky or space behind them, which takes no shadow


#: A figure in a pose, its centre's steps past a pixel's corner across and down, its wash and the part wanted.
_Request = tuple[Figure, Pose, int, int, Wash | None, Box | None]


class SpriteComposer:
    def __init__(self, look: Look) -> None:
        self._subjects = look.subjects
        self._stamper = Stamper()
        self._start(Scene(0, False, False))

    def _start(self, scene: Scene) -> None:
        self._scene = scene
        self._kinds: dict[str, KindArt] = {}
        animate = cache(partial(Animation.of, in_3d=scene.in_3d))
        figure = partial(figure_for, self._subjects, self._kinds, animate, scene)
        self._figures = BoundedCache(figure, lambda _: 0, 4 << 20)
        make, limit = partial(_stamp, self._stamper), (48 if scene.in_3d else 80) << 20
        self._stamps = BoundedCache(make, lambda stamp: stamp[0].pixels.nbytes, limit)

    def compose(self, frame: Frame, kinds: Mapping[str, KindArt], *, floorless: bool = False) -> list[Blit]:
        """The frame's sprites, back to front. This loop is most of a swarm's cost."""
        right, bottom = frame.size
        scene = Scene(max(right, bottom), frame.camera.is_3d, floorless)
        if scene != self._scene or not self._kinds.items() <= kinds.items():
            self._start(scene)
        self._kinds.update(kinds)
        stamps, figures, floor = self._stamps, self._figures, math.floor
        crowded, spots = len(frame.entities) > _CROWD, place(frame)[::-1]
        occlusion = Occlusion(frame.passes["scenery_depth"]) if spots and scene.in_3d else None
        blits: list[Blit] = []
        while spots:
            spot = spots.pop()
            entity, x, y, body, aspect, heading, travel, nearest = spot[:]  # a plain tuple unpacks sooner
            if nearest is not None:
                body, aspect = round(body * _SIZES) / _SIZES, girth(entity)
            figure = figures[entity.kind, body, aspect]
            if figure.in_a_row:
                spots += reversed(list(_row(spot, frame.size)))
                continue
            reach = figure.reach
            if not (-reach < x < right + reach and -reach < y < bottom + reach):
                continue
            if reach < _DISTANT if occlusion else crowded and entity.velocity != (0.0, 0.0, 0.0):
                across, down = floor(x * _FEW_STEPS + 0.5) * _COARSE, floor(y * _FEW_STEPS + 0.5) * _COARSE
            else:
                across, down = floor(x * _STEPS + 0.5), floor(y * _STEPS + 0.5)
            column, row = across // _STEPS, down // _STEPS
            pose = figure.animation.pose(heading, travel, entity.flip)
            wash = wash_of(entity) if entity.tint[3] or entity.opacity < 1.0 else None
            wanted = (-column, -row, right - column, bottom - row) if reach > _LARGE else None
            bitmap, left, top = stamps[figure, pose, across % _STEPS, down % _STEPS, wash, wanted]
            if occlusion and nearest is not None:
                bitmap = occlusion.unhidden(bitmap, column + left, row + top, nearest)
            blits.append((bitmap, (column + left, row + top)))
        return blits


def figure_for(
    subjects: Mapping[str, Subject],
    kinds: Mapping[str, KindArt],
    animate: Callable[[Subject], Animation],
    scene: Scene,
    key: tuple[str, float, float],
) -> Figure:
    """The key is a kind, its body in pixels, and that body's aspect in 2D or its `girth` in 3D."""
    (kind, body, aspect), in_3d = key, scene.in_3d
    subject = subjects[kinds[kind].art]
    side, slim = subject.sheet.shape[2], 1.0
    if in_3d:  # a broad subject on a thin body would hide what the game shows beside it
        if not (subject.solid or subject.turns):
            slim = min(max(aspect * SOLID_IN_2D / max(REACH * subject.breadth, 1e-3), _SLIMMEST), 1.0)
        aspect = 1.0
    bundled = subject.borrowed or subject.origin == "modelled"
    fitted = in_3d or (subject.name == kind and not bundled)
    limit = _MAX_ASPECT if subject.stretched else 1.0 if fitted or subject.turns else _MAX_STRETCH
    stretch = math.sqrt(min(max(aspect, 1 / limit), limit))
    body = max(body, 0.25 if fitted else _MIN_BODY.get(subject.role, 1.0))
    span = min(body * SOLID_IN_2D ** (subject.solid - in_3d), scene.largest) * subject.reach
    longer = span * max(stretch, 1 / stretch)
    treatment = Treatment(
        subject,
        kinds[kind].dye,
        aloft=scene.floorless and not fitted,
        shrink=1 << int(math.log2(max(side / longer / _DENSITY, 1))) if in_3d or subject.turns else 1,
        crisp=bundled and span > _BLURRED * side and not (in_3d and subject.solid),  # too slow for a race
    )
    return Figure(
        treatment,
        animate(subject),
        span * stretch * slim,
        span / stretch,
        reach=(longer + longer / side) * (0.75 if subject.turns else 0.5) + 1,
        in_a_row=not subject.stretched and max(aspect, 1 / aspect) >= _ROW_ASPECT.get(subject.role, 2.6),
    )


def _stamp(stamper: Stamper, request: _Request) -> Stamp:
    figure, pose, across, down, wash, wanted = request
    x, y = (figure.width, across / _STEPS), (figure.height, down / _STEPS)
    return stamper.stamp(figure.treatment, pose, x, y, wash, wanted)


def wash_of(entity: Entity) -> Wash:
    return entity.tint, round(min(max(entity.opacity, 0), 1) * OPAQUE)


def _row(spot: Placement, window: tuple[int, int]) -> Iterator[Placement]:
    length = max(spot.aspect, 1 / spot.aspect)
    span = spot.body * math.sqrt(length)
    count = max(1, round(min(length, span / 6)))
    step, thickness = span / count, span / length
    squeeze = min(max(step / thickness, 1 / _MAX_STRETCH), _MAX_STRETCH)  # a piece is as thick as the body
    axis = 0 if spot.aspect > 1 else 1
    start = (spot.x, spot.y)[axis] - span / 2 + step / 2
    for i in range(max(0, int(-start / step) - 2), min(count, int((window[axis] - start) / step) + 3)):
        x, y = (start + i * step, spot.y) if axis == 0 else (spot.x, start + i * step)
        yield spot._replace(x=x, y=y, body=step / math.sqrt(squeeze), aspect=1 / squeeze if axis else squeeze)
