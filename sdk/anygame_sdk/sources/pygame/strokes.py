"""A stroke is one drawing call, kept so that it can be sorted into a layer and replayed."""

from __future__ import annotations

from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from pygame import Rect

from anygame_sdk.frame.boxes import stretched
from anygame_sdk.sources.pygame.pictures import FrozenSurface
from anygame_sdk.sources.pygame.shapes import Args, DrawFunction

if TYPE_CHECKING:
    from anygame_sdk.sources.pygame.observe.groups import Source
    from anygame_sdk.sources.pygame.observe.owners import Owner

SCENERY, ENTITY, EFFECTS, HUD = "scenery", "entities", "effects", "hud"

_MEMO_PIXELS = 1 << 19
_MEMO_DEPTH = 4
_origin = attrgetter("lettering", "text", "caption", "angle", "flip", "half_turn")


class Lettering(NamedTuple):
    words: str
    color: tuple[int, int, int]


@dataclass(slots=True, eq=False)
class Content:
    """What a surface holds until it is next drawn on, and how it came to hold it."""

    picture: FrozenSurface | None = None  # copied when first blitted
    text: int = 0  # how many characters it is, if it is rendered text
    caption: int = 0  # how many characters were written on it
    angle: float | None = None  # degrees anticlockwise, if the game rotated it
    upright: FrozenSurface | None = None  # what it was before that
    zoom: float = 1.0  # how much it has grown since `upright`
    flip: bool = False
    half_turn: bool = False  # it was flipped on both axes
    plain: bool = False  # it holds entities that capture could not follow, so it must stay visible
    wording: str = ""  # the start of its text
    shared: bool = False  # something else refers to it, so drawing on its surface must replace it
    lettering: Lettering | None = None  # while it is `shared`, so that any drawing on it drops the words
    depth: int = 0
    memo: dict[Any, Content] | None = None
    spent: int = 0  # pixels in the memo

    def derive(self, recipe: Any, size: tuple[int, int]) -> tuple[Content, bool]:
        """The content that `recipe` makes of this, and whether it is new.

        Games crop, scale and rotate the same picture every frame; they get the same content back.
        """
        if self.memo is not None and (known := self.memo.get(recipe)) is not None:
            return known, False
        child = self.edited()
        child.depth, child.shared, self.shared = self.depth + 1, True, True
        if self.depth < _MEMO_DEPTH:
            if self.memo is None or self.spent > _MEMO_PIXELS:
                self.memo, self.spent = {}, 0
            self.memo[recipe] = child
            self.spent += size[0] * size[1] + 256
        return child, True

    def is_like(self, other: Content) -> bool:
        """Whether it came about in the same way, as a label does that is rendered anew in each frame."""
        return _origin(self) == _origin(other)

    def edited(self) -> Content:
        """The same history, with pixels yet to be copied."""
        return Content(
            None, self.text, self.caption, self.angle, self.upright, self.zoom, self.flip, self.half_turn,
            self.plain, self.wording,
        )  # fmt: skip


@dataclass(slots=True, eq=False)
class Stroke:
    """A shape, a blit (`content`) or a baked backdrop (`ground`).

    A call that repeats the last frame's gets the same stroke, so what it draws never changes.
    """

    rect: Rect  # where it lies on its surface, before clipping
    source: Source
    frame: int  # the count of snapshots when it was last drawn
    shape: DrawFunction | None = None
    args: Args = ()
    color: tuple[int, int, int] = (0, 0, 0)
    alpha: int = 255
    filled: bool = True
    owner: Owner | None = None
    changed: Rect | None = None  # what pygame said that it changed
    ink: Any = None  # its colour as the game gave it, and then `args`
    clip: Rect | None = None
    content: Content | None = None
    picture: FrozenSurface | None = None
    blend: int = 0
    ground: BakedScenery | None = None
    drawn: Rect | None = None  # its rect in the coordinates of `args`, if it has since been moved or scaled
    added: bool = False  # its canvas was added to the window, as light is
    layer: str | None = None  # sorting's, which holds only until the next frame
    placing: tuple[Any, ...] | None = None  # the last arguments and result of `placed`
    paints: Any = None  # its materials, once they are known: pairs of another stroke or None, and a paint
    painter: Any = None  # the list of materials that those refer to
    row: Any = None  # what a table last made of it
    value: Any = None  # what a live drawing last made of it

    @property
    def shown(self) -> Rect:
        return self.rect if self.clip is None else self.rect.clip(self.clip)

    @property
    def scaled(self) -> bool:
        return self.drawn is not None and self.drawn.size != self.rect.size

    @property
    def text(self) -> int:
        return self.content.text if self.content else 0

    @property
    def wording(self) -> str:
        return self.content.wording if self.content else ""

    def placed(self, area: Rect, onto: Rect, clip: Rect | None, frame: int) -> Stroke:
        """This stroke once `area` of its surface has been stretched over `onto` of another."""
        if area == onto and frame == self.frame and (clip is None or clip.contains(self.rect)):
            return self
        if self.placing is not None and self.placing[:3] == (area, onto, clip):
            same: Stroke = self.placing[3]
            if same.frame != frame and same.source is self.source:
                same.frame = frame
                return same
        key = area, onto, clip
        if self.clip is not None:
            own = stretch(self.clip, area, onto)
            clip = own if clip is None else own.clip(clip)
        rect = stretch(self.rect, area, onto)
        moved = Stroke(
            rect, self.source, frame, self.shape, self.args, self.color, self.alpha, self.filled, self.owner,
            None, None, None if clip is None or clip.contains(rect) else clip,
            self.content, self.picture, self.blend, self.ground, self.drawn or self.rect, self.added,
        )  # fmt: skip
        self.placing = (*key, moved)
        return moved

    def points(self) -> list[tuple[float, float]]:
        """A shape's corners or ends, on its present surface."""
        points = self.shape.points(self.args) if self.shape else []
        drawn, rect = self.drawn, self.rect
        if drawn is None:
            return points
        across, down = rect.w / drawn.w, rect.h / drawn.h
        return [(rect.x + (x - drawn.x) * across, rect.y + (y - drawn.y) * down) for x, y in points]


@dataclass(eq=False)
class BakedScenery:
    """The scenery of an off-screen surface that is drawn once and blitted often."""

    size: tuple[int, int]
    strokes: list[Stroke] = field(repr=False)
    pixels: Any = None  # replayed on first use


def stretch(rect: Rect, area: Rect, onto: Rect) -> Rect:
    """Where `rect` lands when `area` is stretched over `onto`."""
    if area.size == onto.size:
        return rect.move(onto.x - area.x, onto.y - area.y)
    return Rect(stretched(rect, area, onto))  # type: ignore[arg-type]  # a Rect reads as a box
