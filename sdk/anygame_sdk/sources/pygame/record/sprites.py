"""Finds the sprite behind each blit that a group makes, also through a library such as pyscroll."""

from __future__ import annotations

from collections import Counter, defaultdict
from types import FrameType
from typing import Any

import pygame

from anygame_sdk.sources.pygame.observe import objects

_MAX_DEPTH = 6


def drawing_sprites(frame: FrameType | None) -> list[Any]:
    """The sprites of the group whose method is on the stack, if one is."""
    for _ in range(_MAX_DEPTH):
        if frame is None:
            break
        if frame.f_code.co_varnames[:1] == ("self",):
            local = frame.f_locals
            group, sprites = local.get("self"), local.get("sprites")
            objects.release(frame, local)
            if isinstance(group, pygame.sprite.AbstractGroup):
                return sprites if isinstance(sprites, list) else list(objects.peek(group, "spritedict") or ())
        frame = frame.f_back
    return []


def by_rect(sprites: list[Any]) -> dict[int, Any]:
    """By the id of the rect that pygame's own groups pass to `blits`."""
    return {
        id(rect): sprite for sprite in sprites if (rect := objects.sprite_part(sprite, "rect")) is not None
    }


def by_picture(sprites: list[Any], items: list[Any]) -> tuple[dict[int, Any], tuple[int, int]]:
    """By the id of each item's place, for a group that shifts all its sprites by one offset; and that."""
    places: dict[int, dict[tuple[int, int], Any]] = defaultdict(dict)
    for sprite in sprites:
        if isinstance(rect := objects.sprite_part(sprite, "rect"), objects.RECTS):
            places[id(objects.sprite_part(sprite, "image"))][int(rect.x), int(rect.y)] = sprite
    drawn = [(places[id(item[0])], item[1]) for item in items if id(item[0]) in places]
    rarest = sorted(drawn, key=lambda pair: len(pair[0]))[:3]
    offsets = Counter((x - int(at[0]), y - int(at[1])) for known, at in rarest for x, y in known)
    if not offsets:
        return {}, (0, 0)
    dx, dy = offsets.most_common(1)[0][0]
    return {id(at): known.get((int(at[0]) + dx, int(at[1]) + dy)) for known, at in drawn}, (dx, dy)
