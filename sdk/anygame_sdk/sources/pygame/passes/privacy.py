"""Keeps out of a clip whatever has not reached the window. docs/recording.md states the rule.

A picture's pixel has shown when it is opaque and inside the window, the clip rect and the blit's area; later
strokes cover it with an alpha under 252; and the window shows the picture's edges in its row and column, or
within 3 pixels. Covered text and glyph-sized pictures are left out even if they have shown elsewhere, since
each may be one letter of a hidden word.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from pygame import Rect

from anygame_sdk import frame
from anygame_sdk.frame import Array
from anygame_sdk.frame.picture import is_tiled
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.recent import Recent
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.groups import BACKDROP
from anygame_sdk.sources.pygame.passes.covering import (
    HIDING,
    covers,
    fill_gaps,
    maybe_hidden,
    texels_of,
    window_of,
)
from anygame_sdk.sources.pygame.passes.tables import StrokeLabels, SurfaceBitmap, bitmap_of, members, tabulate
from anygame_sdk.sources.pygame.passes.texels import SeenTexels
from anygame_sdk.sources.pygame.pictures import FrozenSurface
from anygame_sdk.sources.pygame.shapes import FILL
from anygame_sdk.sources.pygame.strokes import BakedScenery, Stroke, stretch

_REMEMBERED_TEXELS = 1 << 20  # of pictures that the game has let go, and may well make again
_GLYPH = 32  # pixels a side: a picture this small may be a letter of a bitmap font
_RUN = 128  # of a backdrop's strokes are stored together, so that a little more of it costs little
_NOTHING = Stroke(Rect(0, 0, 0, 0), BACKDROP, 0, FILL, (Rect(0, 0, 0, 0),))


class Withheld(NamedTuple):
    """A part of a picture that lies in the window and has not been seen."""

    stroke: Stroke  # the picture's, or that of the backdrop which holds it
    area: Rect
    mask: Array | None  # None for all of the area: a transparent picture's outline is itself private
    paint: Any  # its material, or a surface of them
    bare: bool = False  # no stroke hides it


@dataclass
class Verdict:
    """What a clip may store of one frame."""

    strokes: list[Stroke] = field(default_factory=list)  # for its drawing
    withheld: list[Withheld] = field(default_factory=list)  # to be taken out of its passes
    stand_ins: dict[Stroke, Stroke | None] = field(default_factory=dict)  # to be drawn in its passes


class _Watch(NamedTuple):
    stroke: Stroke  # in the window
    texels: SeenTexels
    area: Rect
    paint: Any
    bare: Array | None = None  # what of the area its backdrop leaves bare, if not all

    def see(self, alpha: Array, area: Rect, window: Array, unseen: bool) -> bool:
        """Look through the `alpha` of later strokes in `area`. Returns whether bare texels were refused."""
        cover = alpha[window_of(self.area.move(-area.x, -area.y))]
        if self.bare is not None:
            return self.texels.see(self.stroke, self.area, (cover < HIDING) & self.bare, window, None)
        exact = cover == 0 if unseen or self.stroke.text else None
        return self.texels.see(self.stroke, self.area, cover < HIDING, window, exact)

    def unseen(self) -> Array | None:
        """The pixels of the area whose texels have not been seen, if there are any."""
        if not self.texels.left:
            return None
        mask = self.texels.unseen[texels_of(self.stroke.rect, self.texels.size, self.area)]
        mask = mask.copy() if self.bare is None else mask & self.bare
        return mask if mask.any() else None

    def stand_in(self) -> Stroke | None:
        """The stroke with only those texels that have been seen."""
        if self.texels.picture is None:
            return None
        words = self.texels.words * ~self.texels.unseen
        if self.texels.opaque:
            fill_gaps(words, self.texels.unseen)
        return replace(self.stroke, picture=FrozenSurface(native.from_words(words)))


class Witness:
    """Follows one clip's frames in order, and remembers what has reached the window."""

    def __init__(self) -> None:
        self._texels: WeakKeyDictionary[SurfaceBitmap, SeenTexels] = WeakKeyDictionary()
        self._by_hash: Recent[str, SeenTexels] = Recent(_REMEMBERED_TEXELS)
        self._by_size: Recent[tuple[int, ...], SeenTexels] = Recent(_REMEMBERED_TEXELS)  # the last large ones
        self._backdrops: WeakKeyDictionary[BakedScenery, _SeenBackdrop] = WeakKeyDictionary()

    @staticmethod
    def of(memory: dict[str, Any]) -> Witness:
        """The witness of the clip that has this `memory`."""
        if __name__ not in memory:
            memory[__name__] = Witness()
        return memory[__name__]

    def look(self, strokes: Sequence[Stroke], labels: StrokeLabels, window: Array, unseen: bool) -> Verdict:
        """See a frame. `window` is its picture as words; with `unseen`, strokes do not explain all of it."""
        bounds, entities = Rect(0, 0, window.shape[1], window.shape[0]), labels.entities
        others = [s for s in strokes if s not in entities or (s.content and s.content.text)]
        inside = [s for s in others if bounds.colliderect(s.rect if s.clip is None else s.shown)]
        gone = set(others).difference(inside) if len(inside) < len(others) else set()
        suspects = set(maybe_hidden(inside, bounds))
        watches = self._watches(strokes, labels, bounds)
        areas = {index: each[0].area.unionall([w.area for w in each]) for index, each in watches.items()}
        if suspects:
            areas |= {n: s.shown.clip(bounds) for n, s in enumerate(strokes) if s in suspects}
        verdict, refused = Verdict(), set()
        for index, alpha in covers(strokes, areas, bounds.size):
            if strokes[index] in suspects and alpha[0, 0] >= HIDING and alpha.min() >= HIDING:
                gone.add(strokes[index])
                continue
            for watch in watches.get(index, ()):
                if watch.see(alpha, areas[index], window, unseen):
                    refused.add(watch.stroke)
                    if watch.stroke is strokes[index]:
                        verdict.stand_ins[watch.stroke] = watch.stand_in()
        for stroke in inside:
            if stroke.picture and (stroke.text or stroke in gone) and not bitmap_of(stroke).opaque:
                self._check_glyph(stroke, labels, window, gone, verdict)
        if verdict.stand_ins:  # what does not show hides nothing, or it would leave its outline as a hole
            shown = [verdict.stand_ins.get(stroke, stroke) for stroke in strokes]
            areas = {n: areas[n] for n in watches if strokes[n] not in verdict.stand_ins}
            for index, alpha in covers([stroke or _NOTHING for stroke in shown], areas, bounds.size):
                for watch in watches[index]:
                    watch.see(alpha, areas[index], window, unseen)
        for index, each in watches.items():
            verdict.withheld += [
                Withheld(
                    strokes[index], w.area, mask if w.texels.opaque else None, w.paint, w.stroke in refused
                )
                for w in each
                if (mask := w.unseen()) is not None
            ]
        verdict.strokes = [stroke for stroke in strokes if stroke not in gone] if gone else list(strokes)
        return verdict

    def table(self, strokes: Sequence[Stroke], labels: StrokeLabels, layers: tuple[str, ...]) -> StrokeTable:
        """The strokes of a verdict, with what has been seen of their pictures and backdrops."""
        return tabulate(strokes, labels, layers, self.picture, self.backdrop)

    def trust(self, stroke: Stroke) -> None:
        """Count all of a picture as seen, because it was taken from the window."""
        self.texels(bitmap_of(stroke)).see_all()

    def picture(self, bitmap: SurfaceBitmap) -> frame.Picture | None:
        return self.texels(bitmap).picture

    def texels(self, bitmap: SurfaceBitmap) -> SeenTexels:
        if (texels := self._texels.get(bitmap)) is None:
            if bitmap.flat:
                texels = SeenTexels(bitmap)
            elif is_tiled(size := bitmap.words.shape[::-1]):
                texels = self._by_size.get(size)
                if texels is None or not np.array_equal(texels.words, bitmap.words):
                    self._by_size.put(size, texels := SeenTexels(bitmap), bitmap.words.size)
            elif (texels := self._by_hash.get(bitmap.picture.hash)) is None:
                self._by_hash.put(bitmap.picture.hash, texels := SeenTexels(bitmap), bitmap.words.size + 256)
            self._texels[bitmap] = texels
        return texels

    def backdrop(self, ground: BakedScenery, labels: StrokeLabels) -> list[StrokeTable]:
        return self._backdrops[ground].tables(self)

    def _watches(
        self, strokes: Sequence[Stroke], labels: StrokeLabels, window: Rect
    ) -> dict[int, list[_Watch]]:
        """By a stroke's index, the pictures that it puts in the window and that have unseen texels."""
        watches: dict[int, list[_Watch]] = {}
        known: dict[SurfaceBitmap, SeenTexels] = {}
        for index, stroke in [(n, s) for n, s in enumerate(strokes) if s.shape is None]:
            if stroke.picture is not None:
                if (texels := known.get(bitmap := bitmap_of(stroke))) is None:
                    texels = known[bitmap] = self.texels(bitmap)
                if texels.left and (area := texels.unseen_area(stroke, window)):
                    watches[index] = [
                        _Watch(stroke, texels, area, labels.materials.get(stroke, _glanced(stroke)))
                    ]
            elif (ground := stroke.ground) is not None:
                if ground not in self._backdrops:
                    self._backdrops[ground] = _SeenBackdrop(ground, labels, self)
                if found := self._backdrops[ground].watches(stroke, window):
                    watches[index] = found
        return watches

    def _check_glyph(
        self, stroke: Stroke, labels: StrokeLabels, window: Array, gone: set[Stroke], verdict: Verdict
    ) -> None:
        """A picture that was seen elsewhere may still be a letter of a word that does not show."""
        picture = stroke.picture
        assert picture is not None
        if bitmap_of(stroke).flat or not (
            stroke.text or (max(picture.size) <= _GLYPH and not picture.is_tile)
        ):
            return
        area = stroke.shown.clip(0, 0, window.shape[1], window.shape[0])
        pixels = window[window_of(area)]
        if blank := stroke not in gone and pixels.min() == pixels.max():
            gone.add(stroke)
            verdict.stand_ins[stroke] = None
        if stroke in gone:
            verdict.withheld.append(Withheld(stroke, area, None, labels.materials.get(stroke), blank))


def _glanced(stroke: Stroke) -> Any:
    """A large picture that is new in every frame is split into materials under another stroke."""
    return stroke.picture if stroke.picture and is_tiled(stroke.picture.size) else None


class _SeenBackdrop:
    """Which of a baked backdrop's strokes have been in view, and which pictures still have more to show."""

    def __init__(self, ground: BakedScenery, labels: StrokeLabels, witness: Witness) -> None:
        self._whole = whole = Rect((0, 0), ground.size)
        strokes, materials = members(ground, labels)
        strokes = [stroke for stroke in strokes if whole.colliderect(stroke.shown)]
        suspects = set(maybe_hidden(strokes, whole))
        texels = {s: witness.texels(bitmap_of(s)) for s in strokes if s.picture is not None}
        areas = {n: s.shown.clip(whole) for n, s in enumerate(strokes) if s in suspects or s in texels}
        hidden: set[Stroke] = set()
        self._waiting: list[_Watch] = []
        for index, alpha in covers(strokes, areas, ground.size):
            stroke, bare = strokes[index], alpha < HIDING
            if not bare.any():
                hidden.add(stroke)
            elif stroke in texels and texels[stroke].left:
                self._waiting.append(
                    _Watch(stroke, texels[stroke], areas[index], materials.get(stroke), bare)
                )
        self._strokes = [stroke for stroke in strokes if stroke not in hidden]
        self._labels, self._texels = StrokeLabels(materials=materials), texels
        self._boxes = [stroke.shown for stroke in self._strokes]
        self._areas = [watch.area for watch in self._waiting]
        self._viewed = np.zeros(len(self._strokes), bool)
        self._view: Rect | None = None
        self._runs: dict[int, tuple[Any, Collection[SeenTexels], StrokeTable]] = {}

    def watches(self, stroke: Stroke, window: Rect) -> list[_Watch]:
        """Note that `stroke` puts the backdrop in the window."""
        if not (shown := stroke.shown.clip(window)):
            return []
        view = stretch(shown, stroke.rect, self._whole)
        if view != self._view:
            self._view = view
            self._viewed[view.collidelistall(self._boxes)] = True
        found = []
        for index in reversed(view.collidelistall(self._areas)):
            member, texels, area, paint, bare = self._waiting[index]
            assert bare is not None
            if self._waiting[index].unseen() is None:
                del self._waiting[index], self._areas[index]
                continue
            placed = member.placed(self._whole, stroke.rect, shown, 0)
            onto = stretch(area, self._whole, stroke.rect)
            if part := (texels.unseen_area(placed, shown) or Rect(0, 0, 0, 0)).clip(onto):
                found.append(_Watch(placed, texels, part, paint, bare[texels_of(onto, area.size, part)]))
        return found

    def tables(self, witness: Witness) -> list[StrokeTable]:
        """Its strokes that have been in view, in runs that are made again only when they change."""
        starts = range(0, len(self._strokes), _RUN)
        counts = np.add.reduceat(self._viewed, starts, dtype=int).tolist() if starts else []
        for start, count in zip(starts, counts, strict=True):
            run = self._runs.get(start)
            if count and (run is None or run[0] != [count, *(texels.left for texels in run[1])]):
                strokes = [
                    self._strokes[start + n] for n in np.flatnonzero(self._viewed[start : start + _RUN])
                ]
                growing = {self._texels[s] for s in strokes if s in self._texels and self._texels[s].left}
                state = [count, *(texels.left for texels in growing)]
                self._runs[start] = state, growing, witness.table(strokes, self._labels, ())
        return [self._runs[start][2] for start in sorted(self._runs)]
