"""A puff or a sparkle where an enemy or a pickup has just vanished. It shows nothing of the figure."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from anygame_sdk.frame import Entity, Frame, Rgb
from anygame_sdk.looks.cast import KindArt
from anygame_sdk.looks.casting.kind_names import read_name
from anygame_sdk.looks.finishes import Contour, Finish
from anygame_sdk.looks.finishes.colors import WHITE, mixed
from anygame_sdk.looks.finishes.contours import ellipse
from anygame_sdk.looks.painting.actors import Actor
from anygame_sdk.looks.painting.masters import Trim
from anygame_sdk.looks.painting.own_actors import OwnActors

_SECONDS, _BEATS = 0.24, 4
_SETTLED = 0.4  # seconds. What lived for less may be a flicker
_MOST_AT_ONCE = 8  # more than this is a change of scene
_SIZES = 12, 160  # pixels


class Exits:
    """It compares each frame with the one just before. A frame that is rendered alone has no exits."""

    def __init__(self, finish: Finish) -> None:
        self._shapes = OwnActors(finish)
        self._last: tuple[int, float, tuple[Entity, ...]] = -2, 0.0, ()
        self._gone: list[tuple[Entity, bool, float]] = []  # and whether it was a pickup, and when

    def of(self, frame: Frame, kinds: Mapping[str, KindArt]) -> Iterator[tuple[Actor, Entity, int, int]]:
        """Each exit's actor, the entity that it was, and its place in the window."""
        index, time, entities = self._last
        if frame.index != index or frame.time != time:
            self._last = frame.index, frame.time, frame.entities
            if 0 < frame.time - time < _SECONDS and frame.index == index + 1:
                self._notice(frame, entities, kinds)
            else:
                self._gone = []
        left, top = frame.camera.offset
        for entity, is_pickup, since in self._gone:
            radius, beat = 4 * round(max(entity.size) / 8), int((frame.time - since) / _SECONDS * _BEATS)
            color = mixed(entity.color, WHITE, 0.7)
            shapes = partial(_sparkle if is_pickup else _puff, radius, color, (beat + 0.5) / _BEATS)
            actor = self._shapes.figure((is_pickup, radius, color, beat), shapes, 1.0, Trim(edged=False))
            yield actor, entity, round(entity.position[0] - left), round(entity.position[1] - top)

    def _notice(self, frame: Frame, before: tuple[Entity, ...], kinds: Mapping[str, KindArt]) -> None:
        here = {entity.id for entity in frame.entities}
        self._gone = [
            gone for gone in self._gone if frame.time - gone[2] < _SECONDS and gone[0].id not in here
        ]
        missing = [entity for entity in before if entity.id not in here]
        if not here or len(missing) > _MOST_AT_ONCE:
            return
        for entity in missing:
            role = kinds[entity.kind].role if entity.kind in kinds else ""
            is_link = read_name(entity.kind).is_link  # a snake's tail goes at every step
            if role in ("enemy", "pickup") and not is_link and _was_taken(entity, frame):
                self._gone.append((entity, role == "pickup", frame.time))


def _was_taken(entity: Entity, frame: Frame) -> bool:
    """It did not leave the window, fall down first, or go on as another entity."""
    (x, y, width, height), size = entity.box, max(entity.size)
    margin = min(x, y, frame.size[0] - x - width, frame.size[1] - y - height)
    if (
        margin < size / 2
        or entity.age < _SETTLED
        or entity.state == "die"
        or not _SIZES[0] <= size <= _SIZES[1]
    ):
        return False
    newcomers = (other for other in frame.entities if other.age < _SECONDS / 4)
    return all(math.dist(other.position, entity.position) > size for other in newcomers)


def _puff(radius: int, color: Rgb, share: float) -> list[Contour]:
    """A jagged flash that shrinks as its sparks fly. Even dots would pass for a loading spinner."""
    ways = np.exp(1j * (np.arange(18) * math.tau / 18 + 0.12 * np.sin(np.arange(18) * 2.4)))
    reaches = np.where(np.arange(18) % 2, 0.52, 1 + 0.25 * np.sin(np.arange(18) * 1.9))
    star, size = ways * reaches, radius * (0.75 + 2.2 * share) * (1.05 - share)
    sparks = tuple(
        radius * tip * (0.7 + 0.75 * share + (0.36 - 0.2 * share) * np.array([-1, 0.3j, 0.6, -0.3j]))
        for tip in star[::2] * cmath.rect(1, 0.35)
    )
    layers = (1.0, (255, 140, 30), 0.66), (0.56, (255, 222, 72), 0.9), (0.32, WHITE, 1.0)
    return [
        Contour(sparks, mixed(color, (255, 200, 72), 0.7), flat=True, opacity=0.7),
        *(Contour((star * size * part,), paint, flat=True, opacity=a) for part, paint, a in layers),
    ]


def _sparkle(radius: int, color: Rgb, share: float) -> list[Contour]:
    reach = radius * (0.9 + 0.9 * share)
    star = np.array(
        [cmath.rect(0.2 * radius * (1 - share) if i % 2 else reach, i * math.pi / 4) for i in range(8)]
    )
    ring = ellipse(0j, 0.8 * reach, 0.8 * reach)
    return [
        Contour((ring,), color, 2.0, flat=True, opacity=0.6 - 0.5 * share),
        Contour((star,), WHITE, flat=True, opacity=0.95 - 0.6 * share),
    ]
