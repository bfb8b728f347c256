"""What capture knows about one of the game's surfaces."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from pygame import Rect, Surface

from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.groups import BACKDROP, Source
from anygame_sdk.sources.pygame.pictures import FrozenSurface
from anygame_sdk.sources.pygame.strokes import ENTITY, SCENERY, BakedScenery, Content, Stroke

MAX_STROKES = 30_000


@dataclass(slots=True, eq=False)
class SurfaceHistory:
    """A surface's content and, for a window or canvas, the strokes that make up its picture."""

    reference: Any  # weak, to the surface
    content: Content = field(default_factory=Content)
    strokes: list[Stroke] | None = None  # None while they are unknown
    blank: bool = True  # nothing is known to have been drawn on it
    solid: bool = False  # its strokes leave no pixel transparent
    cleared: int = -1  # the frame in which it was last wiped
    live: bool = False  # it is wiped frame after frame: a canvas, not a baked backdrop
    leaky: bool = False  # it was wiped with tiles that have gaps, where old pixels linger
    backdrop: Any = None  # the content or colour that it was wiped with
    base: int = 0  # how many strokes that took
    baked: tuple[Stroke, int] | None = None  # its first strokes as one, and how many they are
    tiling: list[Stroke] | None = None  # the first strokes of the last frame, if they covered all of it

    def restart(self, strokes: list[Stroke], frame: int, backdrop: Any = None, solid: bool = True) -> None:
        """Everything drawn so far is covered."""
        if frame != self.cleared:
            self.live = self.cleared >= 0 and frame - self.cleared <= 2
        self.strokes, self.base, self.baked = strokes, len(strokes), None
        self.cleared, self.backdrop, self.solid, self.blank = frame, backdrop, solid, False
        self.content, self.leaky = Content(), False

    def adopt(self, pixels: Surface, frame: int, source: Source) -> None:
        """Start afresh from a copy of `pixels`."""
        self.restart(
            [Stroke(pixels.get_rect(), source, frame, picture=FrozenSurface(native.flatten(pixels)))], frame
        )

    def extend(self, strokes: list[Stroke]) -> None:
        if self.strokes is not None:
            self.strokes += strokes
            if len(self.strokes) > MAX_STROKES:
                self.lose()

    def is_empty(self) -> bool:
        return self.blank if self.strokes is None else not self.strokes

    def lose(self) -> None:
        """Its strokes no longer describe it."""
        plain = self.content.plain or (self.live and self.has_actors())
        self.content = self.content.edited()
        self.content.plain = plain
        self.strokes, self.baked, self.backdrop, self.blank = None, None, None, False

    def erase(self, rect: Rect) -> None:
        """The backdrop has been put back within `rect`."""
        assert self.strokes is not None
        window = self.strokes[0].shown if self.strokes else rect
        kept = [s for s in self.strokes[self.base :] if not rect.contains(s.shown.clip(window))]
        self.strokes[self.base :] = kept
        if self.baked is not None and self.baked[1] > self.base:
            self.baked = None

    def prune(self, frame: int, bounds: Rect) -> None:
        """If it was not wiped in this frame, drop the strokes that this frame's have replaced."""
        if not self.strokes or self.cleared == frame or self.strokes[-1].frame != frame:
            return
        strokes = list(dict.fromkeys(reversed(self.strokes[self.base :])))[
            ::-1
        ]  # repeats are the same stroke
        self.strokes[self.base :] = strokes
        fresh = [stroke for stroke in strokes if stroke.frame == frame]
        if self.tiling and fresh[: len(self.tiling)] == self.tiling:
            self._tiled(fresh, frame, self.leaky)
            return
        stale = [stroke for stroke in strokes if stroke.frame != frame]
        covers = [stroke.shown.clip(bounds) for stroke in fresh if _is_block(stroke)]
        tiles = [stroke.shown.clip(bounds) for stroke in fresh if _is_tile(stroke)]
        if _tile(covers + tiles, bounds):
            self._tiled(fresh, frame, bool(tiles))
            self.tiling = fresh[: _least_tiling(fresh, bounds)]
        elif fresh and fresh[0].rect.contains(bounds) and any(stroke.owner for stroke in fresh[1:]):
            self.strokes[self.base :] = fresh[1:]  # a veil that fades the last frame away, to leave trails
        else:
            again = {
                (s.source.site, *s.rect) for s in fresh if s.alpha == 255 and not s.rect.contains(bounds)
            }
            stale = [
                s for s in stale if (s.source.site, *s.rect) not in again and not _hidden(s.rect, covers)
            ]
            if len(stale) + len(fresh) < len(strokes):
                self.strokes[self.base :], self.baked = stale + fresh, None

    def _tiled(self, fresh: list[Stroke], frame: int, leaky: bool) -> None:
        self.restart(fresh, frame)
        self.base, self.leaky = 0, leaky

    def has_actors(self) -> bool:
        return any(_is_actor(stroke) for stroke in self.strokes or ())

    def export(self, size: tuple[int, int], area: Rect, frame: int) -> list[Stroke]:
        """The strokes that show in `area`. A backdrop's thousands of strokes come as one."""
        self.prune(frame, Rect((0, 0), size))
        strokes = self.strokes or []
        if self.solid and not self.live:
            if self.baked is None:
                count = next((n for n, stroke in enumerate(strokes) if _is_actor(stroke)), len(strokes))
                ground = BakedScenery(size, strokes[:count])
                whole = Stroke(Rect((0, 0), size), BACKDROP, 0, ground=ground)
                self.baked = strokes[0] if count == 1 and strokes[0].shape is None else whole, count
            strokes = [self.baked[0], *strokes[self.baked[1] :]]
        return [stroke for stroke in strokes if area.colliderect(stroke.rect)]


def _is_actor(stroke: Stroke) -> bool:
    """Whether it is evidently more than scenery."""
    source = stroke.source
    if source.prior is not None:
        return source.prior != SCENERY
    return bool(stroke.text or (stroke.owner and not stroke.owner.value) or source.group.layer == ENTITY)


def _is_block(stroke: Stroke) -> bool:
    """Whether it hides everything within its rect."""
    if stroke.alpha < 255 or stroke.blend:
        return False
    if stroke.picture is not None:
        return stroke.picture.opaque
    if stroke.shape is not None and stroke.shape.form == "line":  # one of those that make a gradient
        return min(stroke.rect.size) <= 3 and not stroke.shape.soft
    if stroke.shape is not None:
        return stroke.shape.form == "rect" and stroke.filled and len(stroke.args) < 3
    return True


def _is_tile(stroke: Stroke) -> bool:
    """Whether it is a picture that hides most of its rect, but not all."""
    picture = stroke.picture
    return (
        picture is not None
        and stroke.alpha == 255
        and not stroke.blend
        and picture.is_tile
        and not picture.opaque
    )


def _hidden(rect: Rect, covers: list[Rect]) -> bool:
    return any(covers[index].contains(rect) for index in rect.collidelistall(covers))


def _least_tiling(strokes: list[Stroke], bounds: Rect) -> int:
    """How many of the first strokes it takes to cover `bounds`, as all of them do."""
    rects = [s.shown.clip(bounds) if _is_block(s) or _is_tile(s) else Rect(0, 0, 0, 0) for s in strokes]
    return 1 + max(spot.collidelist(rects) for spot in _spots(bounds))


def _spots(bounds: Rect) -> list[Rect]:
    return [
        Rect((2 * i + 1) * bounds.w // 16, (2 * j + 1) * bounds.h // 16, 1, 1)
        for i in range(8)
        for j in range(8)
    ]


def _tile(rects: list[Rect], bounds: Rect) -> bool:
    """Whether together they cover `bounds`, as a level's tiles do, judged on a grid of points."""
    if sum(rect.w * rect.h for rect in rects) < bounds.w * bounds.h:
        return False
    return all(spot.collidelist(rects) >= 0 for spot in _spots(bounds))
