"""Finds the history, content and picture of any of the game's surfaces, without keeping the surface alive."""

from __future__ import annotations

import weakref
from functools import partial

import pygame
from pygame import Surface

from anygame_sdk.recent import Recent
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.groups import BACKDROP, Source
from anygame_sdk.sources.pygame.pictures import FrozenSurface
from anygame_sdk.sources.pygame.record.histories import SurfaceHistory
from anygame_sdk.sources.pygame.strokes import Content

MIN_CANVAS = 64 * 48  # pixels; a smaller surface is a sprite
_REMEMBERED = 1 << 22  # pixels


class Surfaces:
    def __init__(self) -> None:
        self.histories: dict[int, SurfaceHistory] = {}  # by the surface's id
        self._latest: Recent[tuple[int, int], FrozenSurface] = Recent(
            _REMEMBERED
        )  # the last picture of each size

    def history(self, surface: Surface) -> SurfaceHistory:
        history = self.histories.get(key := id(surface))
        if history is None:
            history = self.histories[key] = SurfaceHistory(
                weakref.ref(surface, partial(self.histories.pop, key)), Content()
            )
        return history

    def content(self, surface: Surface) -> Content:
        if surface.get_parent() is None:
            return self.history(surface).content
        recipe = (surface.get_abs_offset(), surface.get_size(), surface.get_colorkey())
        return self.history(surface.get_abs_parent()).content.derive(recipe, recipe[1])[0]

    def picture(self, surface: Surface) -> FrozenSurface:
        content = self.content(surface)
        if content.picture is None:
            size = surface.get_size()
            content.picture = FrozenSurface.of(surface, self._latest.get(size))
            self._latest.put(size, content.picture, size[0] * size[1] + 256)
        return content.picture

    def is_solid(self, image: Surface) -> bool:
        """Whether it has no transparent pixel."""
        if image.get_colorkey() is not None:
            return False
        root = image.get_abs_parent()
        history = self.history(root)
        return history.solid if history.strokes is not None else self.picture(root).opaque

    def edit(self, root: Surface) -> SurfaceHistory | None:
        """Note that it was drawn on. Returns its history if it is large enough for its strokes to matter."""
        history = self.histories.get(id(root)) or self.history(root)
        content = history.content
        if content.shared or content.picture is not None:
            history.content = content.edited()
        return history if history.strokes is not None or _may_be_canvas(root) else None

    def begin(self, root: Surface, history: SurfaceHistory, frame: int) -> bool:
        """Start the strokes of a surface that was never wiped. False if what it holds is unknown."""
        if not history.blank:
            return False
        if native.has_alpha(root) or root.get_colorkey() is not None:
            history.strokes, history.blank = [], False
        else:
            self.adopt(root, frame)
        return True

    def adopt(self, root: Surface, frame: int, source: Source = BACKDROP) -> None:
        """Start its strokes afresh from the pixels that it has now."""
        self.history(root).adopt(root, frame, source)

    def refresh(self) -> None:
        """Copy every picture again, in case the game has changed it unseen."""
        for history in list(self.histories.values()):
            history.content = history.content.edited()

    def forget(self) -> None:
        self.histories.clear()
        self._latest = Recent(_REMEMBERED)


def _may_be_canvas(root: Surface) -> bool:
    """An opaque surface of any size might be, but a transparent one must be large or the window's shape."""
    window = pygame.display.get_surface()
    width, height = root.get_size()
    if width * height < MIN_CANVAS:
        return root is window
    if window is None or not native.has_alpha(root):
        return True
    across, down = window.get_size()
    return width * height >= 0.5 * across * down or abs(width * down - height * across) < 0.05 * width * down
