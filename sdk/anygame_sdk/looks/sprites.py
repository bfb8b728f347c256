"""Paints entities over the scenery, back to front, each as a layer with its subject's learned alpha."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from PIL import Image

from anygame_sdk.frame import Entity, Frame
from anygame_sdk.looks.cache import Cache
from anygame_sdk.looks.casting import Part
from anygame_sdk.looks.look import REACH
from anygame_sdk.looks.occlusion import Occlusion
from anygame_sdk.looks.placement import Placement, girth, place
from anygame_sdk.looks.stamps import OPAQUE, TURNS, Box, Pose, Stamp, Stamper, Wash, stamp_bytes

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
class _Figure:
    """How a part is drawn on a body of one size: all that a crowd's members have in common."""

    part: Part
    width: float  # the pixels that a cell spans
    height: float
    reach: float  # no art lies further from its centre, along either axis
    facings: int  # the directions that it tells apart, whether by its sheet or by turning
    phases: int
    stride: float
    in_a_row: bool
    posed: bool  # it always shows its fullest facing
    aloft: bool  # it has no shadow
    shrink: int  # see `Pose`
    crisp: bool


#: The window's longer side, whether the frame is 3D, and whether it is seen side on.
_Setting = tuple[int, bool, bool]
#: Figure, facing, phase, flip, steps past a pixel's corner across and down, wash and the part wanted.
_Key = tuple[_Figure, int, int, bool, int, int, Wash | None, Box | None]


class SpritePainter:
    def __init__(self) -> None:
        self._stamper = Stamper()
        self._start((0, False, False))

    def _start(self, setting: _Setting) -> None:
        self._parts: dict[str, Part] = {}
        self._setting, in_3d = setting, setting[1]
        self._figures = Cache(partial(_figure, self._parts, setting), lambda _: 0, 4 << 20)
        self._stamps = Cache(partial(_stamp, self._stamper), stamp_bytes, (48 if in_3d else 80) << 20)

    def paint(self, canvas: Image.Image, frame: Frame, parts: Mapping[str, Part], side_on: bool) -> None:
        """Seen `side_on`, subjects have no shadow on the floor. This loop is a swarm's whole cost."""
        right, bottom = canvas.size
        setting = max(right, bottom), frame.camera.is_3d, side_on
        if setting != self._setting or not self._parts.items() <= parts.items():
            self._start(setting)
        self._parts.update(parts)
        stamps, figures, paste, floor = self._stamps, self._figures, canvas.im.paste, math.floor
        crowded, spots = len(frame.entities) > _CROWD, place(frame)[::-1]
        occlusion = Occlusion(frame.passes["scenery_depth"]) if spots and frame.camera.is_3d else None
        while spots:
            spot = spots.pop()
            entity, x, y, body, aspect, heading, travel, nearest = spot[:]  # a plain tuple unpacks sooner
            if nearest is not None:
                body, aspect = round(body * _SIZES) / _SIZES, girth(entity)
            figure = figures[entity.kind, body, aspect]
            if figure.in_a_row:
                spots += reversed(list(_row(spot, canvas.size)))
                continue
            reach, facings = figure.reach, figure.facings
            if not (-reach < x < right + reach and -reach < y < bottom + reach):
                continue
            if reach < _DISTANT if occlusion else crowded and entity.velocity != (0.0, 0.0, 0.0):
                across, down = floor(x * _FEW_STEPS + 0.5) * _COARSE, floor(y * _FEW_STEPS + 0.5) * _COARSE
            else:
                across, down = floor(x * _STEPS + 0.5), floor(y * _STEPS + 0.5)
            column, row = across // _STEPS, down // _STEPS
            image, x0, y0, x1, y1 = stamps[
                figure,
                round(heading / math.tau * facings) % facings,
                round(travel / figure.stride * figure.phases) % figure.phases,
                facings == 1 and entity.flip,
                across % _STEPS,
                down % _STEPS,
                _wash(entity) if entity.tint[3] or entity.opacity < 1.0 else None,
                (-column, -row, right - column, bottom - row) if reach > _LARGE else None,
            ]
            box = column + x0, row + y0, column + x1, row + y1
            if occlusion and nearest is not None:
                image, box = occlusion.unhidden(image, box, nearest)
            paste(image, box, image)


def _figure(parts: Mapping[str, Part], setting: _Setting, key: tuple[str, float, float]) -> _Figure:
    """The key's last number is the body's aspect in 2D, and its `girth` in 3D."""
    (kind, body, aspect), (largest, in_3d, side_on) = key, setting
    part = parts[kind]
    subject = part.subject
    facings, phases, side = subject.sheet.shape[:3]
    slim = 1.0
    if in_3d:  # a broad subject on a thin body would hide what the game shows beside it
        if not (subject.solid or subject.turns):
            slim = min(max(aspect * SOLID_IN_2D / max(REACH * subject.breadth, 1e-3), _SLIMMEST), 1.0)
        aspect = 1.0
    bundled = subject.borrowed or bool(subject.aliases)
    fitted = in_3d or (subject.name == kind and not bundled)
    limit = _MAX_ASPECT if subject.stretched else 1.0 if fitted or subject.turns else _MAX_STRETCH
    stretch = math.sqrt(min(max(aspect, 1 / limit), limit))
    body = max(body, 0.25 if fitted else _MIN_BODY.get(subject.role, 1.0))
    span = min(body * SOLID_IN_2D ** (subject.solid - in_3d), largest) * REACH
    longer = span * max(stretch, 1 / stretch)
    posed = subject.solid and not in_3d and subject.role in ("pickup", "prop") and facings > 1
    return _Figure(
        part,
        span * stretch * slim,
        span / stretch,
        reach=(longer + longer / side) * (0.75 if subject.turns else 0.5) + 1,
        facings=TURNS if subject.turns else 1 if posed else facings,
        phases=phases,
        stride=subject.stride or math.inf,
        in_a_row=not subject.stretched and max(aspect, 1 / aspect) >= _ROW_ASPECT.get(subject.role, 2.6),
        posed=posed,
        aloft=side_on and not fitted,
        shrink=1 << int(math.log2(max(side / longer / _DENSITY, 1))) if in_3d or subject.turns else 1,
        crisp=bundled and span > _BLURRED * side and not (in_3d and subject.solid),  # too slow for a race
    )


def _stamp(stamper: Stamper, key: _Key) -> Stamp:
    figure, facing, phase, flip, across, down, wash, wanted = key
    subject = figure.part.subject
    shown = subject.fullest_facing if figure.posed else 0 if subject.turns else facing
    turn = facing * subject.turns
    pose = Pose(figure.part, shown, phase, turn, flip, figure.aloft, figure.shrink, figure.crisp)
    x, y = (figure.width, across / _STEPS), (figure.height, down / _STEPS)
    return stamper.stamp(pose, x, y, wash, wanted)


def _wash(entity: Entity) -> Wash:
    return entity.tint, round(min(max(entity.opacity, 0), 1) * OPAQUE)


def _row(spot: Placement, window: tuple[int, int]) -> Iterator[Placement]:
    length = max(spot.aspect, 1 / spot.aspect)
    span = spot.body * math.sqrt(length)
    count = max(1, round(min(length, span / 6)))
    step, thickness = span / count, span / length
    squeeze = min(
        max(step / thickness, 1 / _MAX_STRETCH), _MAX_STRETCH
    )  # so that a piece is as thick as the body
    axis = 0 if spot.aspect > 1 else 1
    start = (spot.x, spot.y)[axis] - span / 2 + step / 2
    for i in range(max(0, int(-start / step) - 2), min(count, int((window[axis] - start) / step) + 3)):
        x, y = (start + i * step, spot.y) if axis == 0 else (spot.x, start + i * step)
        yield spot._replace(x=x, y=y, body=step / math.sqrt(squeeze), aspect=1 / squeeze if axis else squeeze)
