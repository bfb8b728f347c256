"""Paints entities over the scenery, back to front, each as a layer with its subject's learned alpha."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_server.looks.casting import Part
from anygame_server.looks.look import REACH, Subject
from anygame_server.looks.placement import Placement, place

_CACHE_PIXELS = 12 << 20
_TURNS = 64  # the angles at which a turning subject is cached
_MAX_STRETCH = 1.3  # width over height; more than this looks wrong on any character
_MAX_ASPECT = 64.0
_ROW_ASPECT = {"prop": 1.6, "shot": math.inf}  # a longer body, such as a wall, is a row of subjects
_MIN_BODY = {"shot": 14.0, "pickup": 12.0}  # pixels; smaller art would be lost on textured ground
_SOLID_IN_2D = 1.3  # enlarges a subject learned in 3D to fill a 2D body, and shrinks the reverse
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


class _Pose(NamedTuple):
    """Everything that decides a sprite's pixels."""

    part: Part
    facing: int
    phase: int
    width: int
    height: int
    turn: int
    mirrored: bool
    tint: tuple[int, int, int, int]
    opacity: int
    aloft: bool  # there is only sky behind it, so it has no shadow


class SpritePainter:
    def __init__(self) -> None:
        self._sprites: dict[_Pose, tuple[Image.Image, int, int]] = {}
        self._pixels = 0

    def paint(self, canvas: Image.Image, frame: Frame, parts: Mapping[str, Part], sky: Set[int]) -> None:
        """`sky` holds the frame's materials that are played by the sky."""
        largest = max(canvas.size)
        for whole in place(frame):
            part = parts[whole.entity.kind]
            for spot in _pieces(whole, part.subject, canvas.size):
                reach = spot.body * REACH * math.sqrt(max(spot.aspect, 1 / spot.aspect))
                if -reach < spot.x < canvas.width + reach and -reach < spot.y < canvas.height + reach:
                    aloft = bool(sky) and not spot.in_3d and _material_below(spot, frame) in sky
                    sprite, left, top = self._sprite(_pose(spot, part, largest, aloft))
                    corner = (math.floor(spot.x + 0.5) + left, math.floor(spot.y + 0.5) + top)
                    mask = sprite if spot.nearest is None else _unhidden(sprite, corner, frame, spot.nearest)
                    canvas.paste(sprite, corner, mask)

    def _sprite(self, pose: _Pose) -> tuple[Image.Image, int, int]:
        """The pose's picture and its corner's offset from the centre. The least recently used are dropped."""
        found = self._sprites.pop(pose, None)
        if found is None:
            found = _draw(pose)
            self._pixels += _cost(found[0])
            while self._pixels > _CACHE_PIXELS and self._sprites:
                self._pixels -= _cost(self._sprites.pop(next(iter(self._sprites)))[0])
        self._sprites[pose] = found
        return found


def _cost(sprite: Image.Image) -> int:
    return sprite.width * sprite.height + 256


def _material_below(spot: Placement, frame: Frame) -> int:
    x, y = min(max(spot.x, 0), frame.size[0] - 1), min(max(spot.y + 0.6 * spot.body, 0), frame.size[1] - 1)
    return int(frame.passes["material"][int(y), int(x)])


def _pieces(spot: Placement, subject: Subject, window: tuple[int, int]) -> Iterator[Placement]:
    length = max(spot.aspect, 1 / spot.aspect)
    if subject.stretched or length < _ROW_ASPECT.get(subject.role, 2.6):
        yield spot
        return
    span = spot.body * math.sqrt(length)
    count = max(1, round(min(length, span / 6)))
    step = span / count
    axis = 0 if spot.aspect > 1 else 1
    start = (spot.x, spot.y)[axis] - span / 2 + step / 2
    for i in range(max(0, int(-start / step) - 2), min(count, int((window[axis] - start) / step) + 3)):
        x, y = (start + i * step, spot.y) if axis == 0 else (spot.x, start + i * step)
        yield spot._replace(x=x, y=y, body=step, aspect=1.0)


def _pose(spot: Placement, part: Part, largest: int, aloft: bool) -> _Pose:
    subject, entity = part.subject, spot.entity
    facings, phases = subject.sheet.shape[:2]
    laps = spot.facing / math.tau
    fitted = spot.in_3d or subject.name == entity.kind
    limit = _MAX_ASPECT if subject.stretched else 1.0 if fitted or subject.turns else _MAX_STRETCH
    stretch = math.sqrt(min(max(spot.aspect, 1 / limit), limit))
    body = spot.body if fitted else max(spot.body, _MIN_BODY.get(subject.role, 1.0))
    half = min(body * _SOLID_IN_2D ** (subject.solid - spot.in_3d), largest) * REACH / 2
    posed = subject.solid and not spot.in_3d and subject.role in ("pickup", "prop")
    return _Pose(
        part,
        subject.fullest_facing if posed else round(laps * facings) % facings,
        round(spot.travel / subject.stride * phases) % phases if subject.stride else 0,
        2 * max(1, round(half * stretch)),
        2 * max(1, round(half / stretch)),
        round(laps * _TURNS) % _TURNS if subject.turns else 0,
        entity.flip and facings == 1 and not subject.turns,
        entity.tint if entity.tint[3] else (0, 0, 0, 0),
        round(min(max(entity.opacity, 0), 1) * 32),
        aloft,
    )


def _draw(pose: _Pose) -> tuple[Image.Image, int, int]:
    cell = pose.part.subject.sheet[pose.facing, pose.phase]
    if pose.part.dye or pose.tint[3] or pose.opacity < 32 or pose.aloft:
        cell = _recolored(cell, pose)
    image = Image.fromarray(cell[:, ::-1] if pose.mirrored else cell)
    if pose.turn:
        image = image.rotate(-360 * pose.turn / _TURNS, Image.Resampling.BICUBIC)
    smooth = Image.Resampling.LANCZOS if pose.width < 2 * image.width else Image.Resampling.BILINEAR
    image = image.resize((pose.width, pose.height), smooth)
    box = image.getbbox() or (0, 0, 1, 1)
    return image.crop(box), box[0] - pose.width // 2, box[1] - pose.height // 2


def _recolored(cell: Array, pose: _Pose) -> Array:
    dye, tint = pose.part.dye, pose.tint
    color, alpha = cell[..., :3].astype(np.float32), cell[..., 3:].astype(np.float32)
    luma = (color @ _LUMA)[..., None] / 255
    if dye:  # black to the dye to white, so that shading and highlights stay
        dyed = np.where(luma < 0.55, luma / 0.55 * dye, dye + (luma - 0.55) / 0.45 * (255 - np.array(dye)))
        color += 0.8 * (dyed - color)
    solid = np.maximum((alpha / 255) ** 6, np.minimum(luma * 2, 1) ** 4)  # all but the shadow
    color += (np.array(tint[:3]) - color) * (0.85 * tint[3] / 255 * solid)
    return (
        np.dstack([color, alpha * (solid if pose.aloft else 1) * pose.opacity / 32])
        .clip(0, 255)
        .astype(np.uint8)
    )


def _unhidden(sprite: Image.Image, corner: tuple[int, int], frame: Frame, nearest: float) -> Image.Image:
    """The sprite's alpha, less what scenery in front of it hides."""
    left, top = corner
    x, y = max(left, 0), max(top, 0)
    region = frame.passes["scenery_depth"][y : max(top + sprite.height, 0), x : max(left + sprite.width, 0)]
    hidden = (region < nearest) & (region > 0)
    if not hidden.any():
        return sprite
    mask = sprite.getchannel("A")
    mask.paste(0, (x - left, y - top), Image.fromarray(hidden))
    return mask
