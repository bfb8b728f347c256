"""Finds the sheet, content and picture of any of the game's surfaces, without keeping the surface alive."""

from __future__ import annotations

import weakref
from functools import partial

import pygame
from pygame import Surface

from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.owners import BACKDROP, Source
from anygame_sdk.sources.pygame.pictures import Picture
from anygame_sdk.sources.pygame.sheets import Sheet
from anygame_sdk.sources.pygame.strokes import Content

MIN_CANVAS = 64 * 48  # pixels; a smaller surface is a sprite


class Surfaces:
    def __init__(self) -> None:
        self.sheets: dict[int, Sheet] = {}  # by the surface's id

    def sheet(self, surface: Surface) -> Sheet:
        sheet = self.sheets.get(key := id(surface))
        if sheet is None:
            sheet = self.sheets[key] = Sheet(weakref.ref(surface, partial(self.sheets.pop, key)), Content())
        return sheet

    def content(self, surface: Surface) -> Content:
        if surface.get_parent() is None:
            return self.sheet(surface).content
        recipe = (surface.get_abs_offset(), surface.get_size(), surface.get_colorkey())
        return self.sheet(surface.get_abs_parent()).content.derive(recipe, recipe[1])[0]

    def picture(self, surface: Surface) -> Picture:
        content = self.content(surface)
        if content.picture is None:
            content.picture = Picture(native.frozen(surface))
        return content.picture

    def is_solid(self, image: Surface) -> bool:
        """Whether it has no transparent pixel."""
        if image.get_colorkey() is not None:
            return False
        root = image.get_abs_parent()
        sheet = self.sheet(root)
        return sheet.solid if sheet.strokes is not None else self.picture(root).opaque

    def edit(self, root: Surface) -> Sheet | None:
        """Note that it was drawn on. Returns its sheet if it is large enough for its strokes to matter."""
        sheet = self.sheets.get(id(root)) or self.sheet(root)
        content = sheet.content
        if content.shared or content.picture is not None:
            sheet.content = content.edited()
        return sheet if sheet.strokes is not None or _may_be_canvas(root) else None

    def begin(self, root: Surface, sheet: Sheet, frame: int) -> bool:
        """Start the strokes of a surface that was never wiped. False if what it holds is unknown."""
        if not sheet.blank:
            return False
        if native.has_alpha(root) or root.get_colorkey() is not None:
            sheet.strokes, sheet.blank = [], False
        else:
            self.adopt(root, frame)
        return True

    def adopt(self, root: Surface, frame: int, source: Source = BACKDROP) -> None:
        """Start its strokes afresh from the pixels that it has now."""
        self.sheet(root).adopt(root, frame, source)

    def refresh(self) -> None:
        """Copy every picture again, in case the game has changed it unseen."""
        for sheet in list(self.sheets.values()):
            sheet.content = sheet.content.edited()

    def forget(self) -> None:
        self.sheets.clear()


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
