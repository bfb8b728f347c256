"""The recorder's short cuts for the usual calls. A game may make tens of thousands of them in a frame."""

from __future__ import annotations

from types import FrameType
from typing import Any

import pygame
from pygame import Rect, Surface

from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.objects import RECTS
from anygame_sdk.sources.pygame.observe.owners import Owners
from anygame_sdk.sources.pygame.pictures import FrozenSurface
from anygame_sdk.sources.pygame.record.histories import MAX_STROKES
from anygame_sdk.sources.pygame.record.recorder import (
    BLACK,
    LARGE,
    Origin,
    Recorder,
    is_alike,
    is_far,
    note_text,
    rgba,
)
from anygame_sdk.sources.pygame.record.surfaces import MIN_CANVAS
from anygame_sdk.sources.pygame.shapes import DRAW, FILL, Args, DrawFunction
from anygame_sdk.sources.pygame.strokes import ENTITY, Content, Stroke

_PLACES, _NUMBERS = {tuple, list, pygame.Vector2, *RECTS}, {int, float}
_BARE, _RECT = Content(), DRAW["rect"]


class QuickRecorder(Recorder):
    """A call that repeats the last frame's costs a comparison. Calls are written out here for speed."""

    def __init__(self, owners: Owners, spent: list[object]) -> None:
        super().__init__(owners)
        self._histories, self._spent = self.surfaces.histories, spent

    def fill(
        self, frame: FrameType, target: Surface, color: Any, rect: Any = None, special_flags: int = 0
    ) -> None:
        if id(target) not in self._histories and _is_scrap(target):
            return
        area = None if rect is None or special_flags else Rect(rect)
        inside = area is not None and area.w > 0 and area.h > 0 and area.colliderect(target.get_clip())
        if not (area and inside and self.quick_shape(FILL, (target, color, area), area, frame)):
            super().fill(frame, target, color, rect, special_flags)

    def quick_shape(self, shape: DrawFunction, call: Args, changed: Rect, frame: FrameType) -> bool:
        """`shape`, for the usual case: an opaque shape on part of the window or a canvas. False if not."""
        if (history := self._histories.get(id(call[0]))) is None:
            return _is_scrap(call[0])
        if (strokes := history.strokes) is None or len(strokes) >= MAX_STROKES:
            return False
        owners, ink = self.owners, call[1]
        if history.content.shared or history.content.picture:
            return False
        rubs = history.cleared != owners.frame or len(strokes) == history.base  # in the backdrop's colour
        run = self._runs[id(frame.f_code) + frame.f_lasti]
        old = next(run.earlier, None)
        if old is not None and old.changed == changed and old.shape is shape and not self.blocks:
            try:
                same = old.ink == call[1:]
            except Exception:  # an array, or a vector class of the game's own
                same = False
            if (
                same
                and not (rubs and old.color == history.backdrop)
                and (old.owner is None or self._is_still(old, frame))
            ):
                old.frame = owners.frame
                strokes.append(old)
                run.strokes.append(old)
                return True
        target = call[0]
        if type(ink) is tuple and len(ink) == 3 and type(ink[0] + ink[1] + ink[2]) is int:
            color = ink
        else:
            color, alpha = rgba(target, ink)
            ink = ink if isinstance(ink, str | int) else list(ink) if type(ink) is list else tuple(ink)
            if alpha < 255:
                return False
        if rubs and color == history.backdrop:
            return False
        clip, rect = target.get_clip(), changed.copy()
        changed, inside = rect, rect and clip.contains(rect.inflate(2, 2))
        if inside and shape is _RECT and len(call) == 3:
            args, width = (rect,), 0  # type: (Args, int)
        else:
            args, at = shape.freeze(call[2:]), shape.width_at
            width = args[at] if at is not None and len(args) > at else 0
        if shape.soft or not inside:
            rect = shape.bounds(args)
            if is_far(rect, clip):
                run.strokes.append(None)
                return True
            if (not changed and clip.contains(rect)) or rect.contains(clip) or clip.size != target.get_size():
                return False
        source, owner = self._hinted(frame) if self.blocks else owners.find(frame)
        filled, again = not (width or shape.hollow), None if self.blocks else changed
        moving = old is not None and old.changed != changed  # so its call is unlikely to be repeated
        stroke = Stroke(
            rect,
            source,
            owners.frame,
            shape,
            args,
            color,
            255,
            filled,
            owner,
            again,
            None if moving else (ink, *args),
        )
        if self._spent:
            self._spent.pop()
        if source.shades is not None:
            stroke.source = source.shaded(stroke)
        strokes.append(stroke)
        run.strokes.append(stroke)
        return True

    def sprite(
        self, target: Surface, image: Surface, dest: Any, frame: FrameType, origin: Origin | None = None
    ) -> bool:
        """`blit`, for the usual case: all of a small picture, on the window or a canvas. False if not."""
        history = self._histories.get(id(target))
        if history is None or (strokes := history.strokes) is None or len(strokes) >= MAX_STROKES:
            return False
        if history.content.shared or history.content.picture or type(dest) not in _PLACES:
            return False
        if type(x := dest[0]) not in _NUMBERS:
            return False
        run = self._runs[id(frame.f_code) + frame.f_lasti]
        old = next(run.earlier, None)
        if (known := self._histories.get(id(image))) is not None and known.content.picture:
            content = known.content
        elif (
            known is None
            and old
            and old.content
            and old.picture
            and old.picture.is_copy_of(image)
            and old.content.is_like(_BARE)
        ):
            content = old.content  # a glow or a particle that is made anew in each frame
        else:
            content = self.surfaces.content(image)
        width, height = image.get_size()
        rect, clip, alpha = Rect(x, dest[1], width, height), target.get_clip(), image.get_alpha()
        if alpha == 0 or content.plain or not 0 < width * height < LARGE * clip.w * clip.h:
            return False
        if not clip.contains(rect):
            if is_far(rect, clip):
                run.strokes.append(None)
                return True
            if clip.size != target.get_size():
                return False
        if content.text or content.caption:
            note_text(history.content, target, image, content)
        if content.picture is None:
            content.picture = FrozenSurface.of(image, old.picture if old else None)
        picture, count, alpha = content.picture, self.owners.frame, alpha or 255
        if old is not None and old.picture is picture and old.changed == rect and old.alpha == alpha:
            same = is_alike(old.content, content)
            if (
                same
                and not self.blocks
                and (old.owner is origin[1] if origin else old.owner is None or self._is_still(old, frame))
            ):
                old.frame = count
                strokes.append(old)
                run.strokes.append(old)
                return True
        source, owner = origin or (self._hinted(frame) if self.blocks else self.owners.find(frame))
        again = None if self.blocks else rect
        if self._spent:
            self._spent.pop()
        stroke = Stroke(
            rect, source, count, None, (), BLACK, alpha, True, owner, again, None, None, content, picture
        )
        if source.shades is not None:
            stroke.source = source.shaded(stroke)
        strokes.append(stroke)
        run.strokes.append(stroke)
        return True

    def _is_still(self, old: Stroke, frame: FrameType) -> bool:
        """Whether the object that drew `old` is drawing again. Of a tile or a button, it does not matter."""
        source = old.source
        return source.group.layer not in (ENTITY, None) or self.owners.find(frame) == (source, old.owner)


def _is_scrap(surface: Surface) -> bool:
    """Whether it is too small to be a canvas. Drawing on it matters only once something is known of it."""
    width, height = surface.get_size()
    return (
        width * height < MIN_CANVAS and surface.get_parent() is None and surface is not native.get_surface()
    )
