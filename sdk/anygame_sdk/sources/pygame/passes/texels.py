"""Which of a picture's texels have reached the window so far."""

from __future__ import annotations

from typing import Any

import numpy as np
from pygame import Rect

from anygame_sdk import frame
from anygame_sdk.frame import Array
from anygame_sdk.frame.cutouts import extent
from anygame_sdk.frame.picture import TILE, Corner, corners, is_tiled
from anygame_sdk.sources.pygame.passes import overlays
from anygame_sdk.sources.pygame.passes.covering import texels_of, window_of
from anygame_sdk.sources.pygame.passes.tables import SurfaceBitmap, as_rgba
from anygame_sdk.sources.pygame.strokes import Stroke

_MARGIN = 3  # pixels from an edge that shows, within which others need not
_EDGE = 16  # the least step in alpha that must show, in a picture that is not text
_WRONG = 32  # a pixel that differs this much from its opaque texel shows something else


class SeenTexels:
    def __init__(self, bitmap: SurfaceBitmap) -> None:
        self.words, self.opaque = bitmap.words, bitmap.opaque
        self.size = self.words.shape[1], self.words.shape[0]
        self.unseen: Array = self.words != 0  # it leaves out transparent texels
        self.left = 0 if bitmap.flat else int(np.count_nonzero(self.unseen))
        self._whole = None if is_tiled(self.size) else bitmap.picture
        self._tiles: dict[Corner, frame.Picture] = {}
        self._changed: set[Corner] = set()
        self._picture: tuple[int, frame.Picture | None] = self.left, None

    @property
    def picture(self) -> frame.Picture | None:
        """The texels that have been seen, with the rest transparent; None if there are none."""
        if self._picture[0] != self.left:
            self._picture = self.left, self._make()
        return self._picture[1]

    def unseen_area(self, stroke: Stroke, window: Rect) -> Rect | None:
        """The part of the window in which a stroke of this picture has texels that are yet to be seen."""
        area = stroke.shown.clip(window)
        if not area or not self.left:
            return None
        if area.w * area.h <= TILE * TILE:
            return area
        found = extent(self.unseen[texels_of(stroke.rect, self.size, area)])
        if found is None:
            return None
        rows, columns = found
        part = Rect(
            area.x + columns.start, area.y + rows.start, columns.stop - columns.start, rows.stop - rows.start
        )
        return part.inflate(2 * _MARGIN, 2 * _MARGIN).clip(area)

    def see(self, stroke: Stroke, area: Rect, bare: Array, window: Array, exact: Array | None) -> bool:
        """Count as seen the texels in `area` that are `bare` of later strokes, if the `window` agrees.

        Where `exact` is true, opaque texels must have the window's own colours. Returns whether some bare
        texels were refused: they are in the colour of what is behind them, or under unseen drawing.
        """
        where = texels_of(stroke.rect, self.size, area)
        new = self.unseen[where] & bare
        if not new.any():
            return False
        words, pixels, count = self.words[where], window[window_of(area)], np.count_nonzero(new)
        if not self.opaque or (((words ^ pixels) & 0xFFFFFF != 0) & new).any():
            lettered = bool(stroke.content and (stroke.content.text or stroke.content.caption))
            new &= _outlined(words, pixels, bare, 0 if self.opaque else 1 if lettered else _EDGE)
            if exact is not None and stroke.alpha == 255 and not stroke.blend and not stroke.scaled:
                wrong = exact & (words >= 0xFF000000) & overlays.differs(words, pixels, _WRONG)
                if part := extent(wrong):
                    new[part] = False
        self._mark(where, new)
        return bool(np.count_nonzero(new) < count)

    def see_all(self) -> None:
        self._mark(np.s_[0 : self.size[1], 0 : self.size[0]], self.unseen.copy())

    def _mark(self, where: Any, new: Array) -> None:
        if (part := extent(new)) is None:
            return
        rows, columns = where
        if isinstance(rows, slice):
            self.unseen[where] &= ~new
            self.left -= int(np.count_nonzero(new))
            if self._whole is None:
                left, top = columns.start, rows.start
                for x, y in corners(
                    left + part[1].start, top + part[0].start, left + part[1].stop, top + part[0].stop
                ):
                    if new[max(y - top, 0) : y + TILE - top, max(x - left, 0) : x + TILE - left].any():
                        self._changed.add((x, y))
            return
        ys, xs = np.nonzero(new)
        ys, xs = rows[ys, 0], columns[0, xs]
        self.unseen[ys, xs] = False
        self.left = int(np.count_nonzero(self.unseen))
        self._changed.update(corners(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1))

    def _make(self) -> frame.Picture:
        if self._whole is not None:
            return self._part(np.s_[:, :]) if self.left else self._whole
        for x, y in self._changed:
            where = np.s_[y : y + TILE, x : x + TILE]
            if self.words[where][~self.unseen[where]].any():
                self._tiles[x, y] = self._part(where)
        self._changed.clear()
        return frame.Picture.tiled(self.size, self._tiles)

    def _part(self, where: tuple[slice, slice]) -> frame.Picture:
        return frame.Picture.of(as_rgba(self.words[where] * ~self.unseen[where]))


def _outlined(words: Array, pixels: Array, bare: Array, step: int) -> Array:
    """False along each row and column in which a picture has edges, and the window shows none of them.

    An edge is a `step` in alpha, or with 0 any change of colour. An outline in the colour behind it passes,
    so long as all of it lies near edges that show.
    """
    alpha, good, seen, edged = (words >> 24).astype(np.int16), [], False, False
    for ahead, behind, axis in ((np.s_[1:], np.s_[:-1], 0), (np.s_[:, 1:], np.s_[:, :-1], 1)):
        changes = (words[ahead] != words[behind]) & bare[ahead] & bare[behind]
        edges = changes & (np.abs(alpha[ahead] - alpha[behind]) >= step) if step else changes
        shows = (changes & (pixels[ahead] != pixels[behind])).any(axis)
        near = np.convolve(shows, np.ones(2 * _MARGIN + 1))[_MARGIN:-_MARGIN] > 0
        plain = ~edges.any(axis)
        good.append(plain | (near if (near | plain).all() else shows))
        seen, edged = seen or shows.any(), edged or changes.any()
    return good[0] & good[1][:, None] & (seen or not edged)
