"""Keeps, for the window and each off-screen canvas, the strokes that make up its picture."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from types import FrameType
from typing import Any

import pygame
from pygame import Rect, Surface

from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.groups import BACKDROP, PLAIN, Source
from anygame_sdk.sources.pygame.observe.owners import Owner, Owners
from anygame_sdk.sources.pygame.record import canvases
from anygame_sdk.sources.pygame.record.blocks import Block
from anygame_sdk.sources.pygame.record.histories import MAX_STROKES, SurfaceHistory
from anygame_sdk.sources.pygame.record.surfaces import Surfaces
from anygame_sdk.sources.pygame.shapes import FILL, Args, DrawFunction
from anygame_sdk.sources.pygame.strokes import Content, Stroke

LARGE = 0.2  # of its target: a smaller blit is a sprite, whatever was drawn on it
BLACK = (0, 0, 0)
_MARGIN = 64  # pixels; what is drawn further outside its surface is ignored
_drawing = attrgetter(
    "rect", "source", "owner", "shape", "args", "color", "alpha", "clip", "picture", "blend", "drawn"
)

#: A stroke's source and owner.
Origin = tuple[Source, Owner | None]


class _Run:
    """What one line has drawn in this frame, beside what it drew in the last."""

    __slots__ = ("earlier", "strokes")

    def __init__(self) -> None:
        self.strokes: list[Stroke | None] = []  # None for a call that left no stroke
        self.earlier: Iterator[Stroke | None] = iter(())


class Recorder:
    """Each method notes something that the game has just done. `frame` is the game's stack frame."""

    def __init__(self, owners: Owners) -> None:
        self.owners = owners
        self.surfaces = Surfaces()
        self.blocks: list[Block] = []  # the open hints, innermost last
        self.exposed = False  # the game has had direct access to the pixels of the window or a canvas
        self._runs: dict[int, _Run] = defaultdict(_Run)  # by the address of the line's instruction

    def next_frame(self, *, remember: bool = True) -> None:
        """A call that repeats this frame's will get the same stroke, and so cost little from there on."""
        for key, run in list(self._runs.items()):
            if run.strokes and remember:
                run.earlier, run.strokes = iter(run.strokes), []
            else:
                del self._runs[key]

    def touch(self, surface: Surface) -> None:
        """Its pixels may have changed in a way that no stroke describes."""
        root = surface.get_abs_parent()
        history = self.surfaces.history(root)
        if history.live or root is pygame.display.get_surface():
            history.content, self.exposed = history.content.edited(), True
        else:
            history.lose()

    def overwrite(self, surface: Surface) -> None:
        """All of its pixels were replaced from an array."""
        if surface is pygame.display.get_surface():
            self.surfaces.adopt(surface, self.owners.frame, PLAIN)
        self.touch(surface)

    def shape(
        self,
        target: Surface,
        shape: DrawFunction,
        color: Any,
        args: Args,
        changed: Rect | None,
        frame: FrameType,
    ) -> None:
        """`changed` is what pygame returned, if it returns the bounds of what it drew."""
        root = target.get_abs_parent()
        if (history := self.surfaces.edit(root)) is None:
            return
        args, clip = shape.freeze(args), target.get_clip()
        if changed and not shape.soft and clip.contains(changed.inflate(2, 2)):
            rect = changed.copy()
        else:
            rect = shape.bounds(args)
            drew_nothing = changed is not None and not changed and clip.contains(rect)
            if drew_nothing or is_far(rect, clip) or shape.width(args) < 0:
                return
        rgb, alpha = rgba(target, color)
        replaces = not shape.color_last  # pygame.draw writes its alpha into the surface; gfxdraw blends
        if replaces and alpha < 255 and not native.has_alpha(root):
            alpha = 255
        filled = not (shape.hollow or shape.width(args))
        source, owner = self._origin(frame)
        stroke = Stroke(rect, source, self.owners.frame, shape, args, rgb, alpha, filled, owner)
        stroke.source = source.shaded(stroke)
        if target is root and (clip.size == root.get_size() or clip.contains(rect)):
            stroke = self._repeated(stroke, frame)
        block = shape.form == "rect" and filled and len(args) < 3 and (replaces or alpha == 255)
        if block and target is root and self._wipe(root, history, stroke, rect.clip(clip)):
            return
        if history.strokes is None and not self.surfaces.begin(root, history, stroke.frame):
            return
        if replaces and alpha < 255 and (history.solid or not alpha):
            history.lose()  # it cut a hole
        else:
            _append(target, root, history, stroke, clip)

    def fill(
        self, frame: FrameType, target: Surface, color: Any, rect: Any = None, special_flags: int = 0
    ) -> None:
        area = target.get_rect() if rect is None else Rect(rect)
        if area.w <= 0 or area.h <= 0 or not area.colliderect(target.get_clip()):
            return
        if not special_flags:
            self.shape(target, FILL, color, (area,), None, frame)
            return
        root = target.get_abs_parent()
        if self.surfaces.history(root).live or root is pygame.display.get_surface():
            area = area.clip(target.get_rect())
            light = native.opaque(area.size)
            native.fill(light, rgba(target, color)[0])
            self.blit(target, light, area, None, special_flags, frame)
        else:
            self.surfaces.history(root).lose()

    def blit(
        self, target: Surface, image: Surface, dest: Any, area: Any, blend: int, frame: FrameType,
        origin: Origin | None = None,
    ) -> None:  # fmt: skip
        surfaces, root = self.surfaces, target.get_abs_parent()
        content = surfaces.content(image)
        history = surfaces.edit(root)
        if content.text or content.caption:
            note_text(surfaces.history(root).content, root, image, content)
            if content.lettering and target is root and area is None and not blend:
                _outline(surfaces.history(root).content, root, image, dest, content)
        if history is None:
            return
        part, rect = _placement(image, dest, area)
        alpha, clip = image.get_alpha(), target.get_clip()
        if alpha == 0 or (not clip.colliderect(rect) and is_far(rect, clip)):
            return
        stroke = Stroke(rect, BACKDROP, self.owners.frame, None, (), BLACK, alpha or 255)
        stroke.blend = blend
        width, height = size = root.get_size()
        in_place = area is not None and target is root and rect == part and image.get_size() == size
        if in_place and rect.size != size and canvases.restore(surfaces, root, image, stroke):
            return
        stroke.source, stroke.owner = (PLAIN, None) if content.plain else origin or self._origin(frame)
        if rect.w * rect.h >= LARGE * width * height:
            canvases.blit_large(surfaces, target, image, part, stroke)
            self._note_wipe(history, frame)
            if history.strokes and history.strokes[-1] is stroke:
                history.strokes[-1] = self._repeated(stroke, frame)
        elif history.strokes is not None or surfaces.begin(root, history, stroke.frame):
            if area is not None and part.size != image.get_size():
                image = native.subsurface(image, part)
                content = surfaces.content(image)
            stroke.content, stroke.picture = content, content.picture or surfaces.picture(image)
            _append(target, root, history, stroke, clip)
            if history.strokes:
                history.strokes[-1] = self._repeated(stroke, frame)

    def stretch(self, image: Surface, result: Surface, frame: FrameType) -> bool:
        """`result` is a copy of `image`, perhaps scaled. False if it is to be known by its picture."""
        carried = canvases.stretch(self.surfaces, image, result, self.owners.frame)
        if carried:
            self._note_wipe(self.surfaces.history(result), frame)
        return carried

    def _repeated(self, stroke: Stroke, frame: FrameType) -> Stroke:
        """The last frame's stroke, if this one is the same. It is for calls that have no quick way."""
        run = self._runs[-id(frame.f_code) - frame.f_lasti]
        old = next(run.earlier, None)
        if old is not None and _drawing(old) == _drawing(stroke) and is_alike(old.content, stroke.content):
            old.frame, stroke = stroke.frame, old
        run.strokes.append(stroke)
        return stroke

    def _origin(self, frame: FrameType) -> Origin:
        return self._hinted(frame) if self.blocks else self.owners.find(frame)

    def _hinted(self, frame: FrameType) -> Origin:
        block = self.blocks[-1]
        source = block.sources.get(frame.f_lasti)
        if source is None or source.site.code is not frame.f_code:
            source = block.sources[frame.f_lasti] = block.source(self.owners.site(frame), self.owners)
        return source, block.owner

    def _wipe(self, root: Surface, history: SurfaceHistory, stroke: Stroke, shown: Rect) -> bool:
        """Deal with a filled rectangle that clears the surface or rubs out a sprite, if it does."""
        if shown.size != root.get_size():
            if history.backdrop != stroke.color or _is_detail(history, stroke):
                return False
            history.erase(shown)
            return True
        key = root.get_colorkey()
        if stroke.alpha == 0 or (key is not None and key[:3] == stroke.color):
            history.restart([], stroke.frame, solid=False)
        elif stroke.alpha == 255:
            history.restart([stroke], stroke.frame, stroke.color)
        else:
            history.restart([], stroke.frame)
            history.lose()
        history.live |= stroke.source.site.repeats(stroke.frame)
        return True

    def _note_wipe(self, history: SurfaceHistory, frame: FrameType) -> None:
        """A surface that is made anew in every frame is as live as one that is wiped in every frame."""
        if history.cleared == self.owners.frame:
            history.live |= self.owners.site(frame).repeats(history.cleared)


def is_alike(a: Content | None, b: Content | None) -> bool:
    return a is b or (a is not None and b is not None and a.is_like(b))


def _placement(image: Surface, dest: Any, area: Any) -> tuple[Rect, Rect]:
    """The part of `image` that a blit takes, and where it puts it."""
    part = image.get_rect()
    try:
        x, y = int(dest[0]), int(dest[1])
    except (TypeError, IndexError):
        x, y = Rect(dest).topleft if hasattr(dest, "rect") or len(dest) > 1 else map(int, dest[0][:2])
    if area is not None:
        area = Rect(area)
        part = part.clip(area)
        x, y = x + part.x - area.x, y + part.y - area.y
    return part, Rect(x, y, part.w, part.h)


def is_far(rect: Rect, clip: Rect) -> bool:
    return not clip.inflate(2 * _MARGIN, 2 * _MARGIN).colliderect(rect)


def note_text(written: Content, root: Surface, image: Surface, content: Content) -> None:
    """Text was blitted onto `root`: a button's label, or outlined text in the making."""
    letters = content.text or content.caption
    written.caption = max(written.caption, letters)
    if content.text and 0 <= root.get_width() - image.get_width() <= 6 and native.has_alpha(root):
        written.text = letters


def _outline(written: Content, root: Surface, image: Surface, dest: Any, content: Content) -> None:
    """Text that lands whole on a surface of about its size gives it its words, as outlined text does."""
    snug = root.get_width() - image.get_width() <= 6 and root.get_height() - image.get_height() <= 6
    if snug and image.get_alpha() == 255 and root.get_clip().contains(_placement(image, dest, None)[1]):
        written.lettering, written.shared = content.lettering, True


def _append(target: Surface, root: Surface, history: SurfaceHistory, stroke: Stroke, clip: Rect) -> None:
    assert history.strokes is not None
    if target is not root:
        offset = target.get_abs_offset()
        stroke.drawn, stroke.rect, clip = stroke.rect, stroke.rect.move(offset), clip.move(offset)
    if not clip.contains(stroke.rect) and clip.size != root.get_size():
        stroke.clip = clip
    history.strokes.append(stroke)
    if len(history.strokes) > MAX_STROKES:
        history.lose()


def rgba(surface: Surface, color: Any) -> tuple[tuple[int, int, int], int]:
    if type(color) is tuple and len(color) == 3 and type(color[0] + color[1] + color[2]) is int:
        return color, 255
    if isinstance(color, int):
        color = surface.unmap_rgb(color)
    elif isinstance(color, str):
        color = pygame.Color(color)
    elif len(color) == 1:
        return rgba(surface, color[0])
    return (int(color[0]), int(color[1]), int(color[2])), int(color[3]) if len(color) > 3 else 255


def _is_detail(history: SurfaceHistory, stroke: Stroke) -> bool:
    """Whether a rectangle in the backdrop's colour follows this frame's drawing, and so is part of it."""
    strokes = history.strokes or []
    return (
        len(strokes) > history.base
        and strokes[-1].frame == stroke.frame
        and (history.cleared == stroke.frame or strokes[-1].rect.contains(stroke.rect))
    )
