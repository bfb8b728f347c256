"""The wrappers. Each waits for the worker, calls pygame and records that, which never raises."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from types import FrameType, GeneratorType
from typing import Any

import pygame
import pygame.freetype
import pygame.gfxdraw
import pygame.pixelcopy
from pygame import Surface

from anygame_sdk.patches import Patches, Wrap
from anygame_sdk.sources.pygame import native, shapes
from anygame_sdk.sources.pygame.record import sprites
from anygame_sdk.sources.pygame.record.quick import QuickRecorder
from anygame_sdk.sources.pygame.record.recorder import Origin
from anygame_sdk.sources.pygame.strokes import Content, Lettering
from anygame_sdk.sources.pygame.worker import CaptureThread

_COPIES = ("copy", "__copy__", "convert", "convert_alpha", "premul_alpha")
_EDITS = ("scroll", "set_palette", "set_palette_at", "get_view", "get_buffer", "premul_alpha_ip")
_SCALES = ("scale", "smoothscale", "scale_by", "smoothscale_by", "scale2x")
_FILTERS = ("grayscale", "invert", "box_blur", "gaussian_blur", "hsl", "solid_overlay", "laplacian", "chop")
#: These draw nothing, but can free the window's pixels while the worker has yet to copy them.
_UPHEAVALS = (
    *((pygame, "quit"), (pygame.event, "wait")),
    *((pygame.display, "quit"), (pygame.display, "toggle_fullscreen")),
)
_render_freetype = pygame.freetype.Font.render


class Hooks:
    """Tells a recorder about everything that the game draws."""

    def __init__(
        self, recorder: QuickRecorder, worker: CaptureThread, on_failure: Callable[[Exception], None]
    ) -> None:
        self.listening = False
        self._ready = False  # it is listening, and the worker is known to be idle
        self._flipper = threading.get_ident()  # the thread that gives the worker its jobs
        self._worker = worker
        self._recorder = recorder
        self._surfaces = recorder.surfaces
        self._fail = on_failure
        self._patches = Patches(
            lambda module: not str(module.get("__name__")).startswith("anygame_sdk.sources.pygame")
        )

    def install(self) -> None:
        wrap, after = self._patches.wrap, self._after
        wrap(Surface, "blit", self._wrap_blit)
        wrap(Surface, "blits", partial(self._wrap_blits, False))
        wrap(Surface, "fblits", partial(self._wrap_blits, True))
        wrap(Surface, "fill", self._wrap_fill)
        wrap(Surface, "set_at", after(self._dotted))
        wrap(Surface, "set_colorkey", after(self._keyed))
        for name in _COPIES:
            wrap(Surface, name, after(partial(self._copied, name)))
        for name in _EDITS:
            wrap(Surface, name, after(self._touched))
        wrap(pygame.font.Font, "render", after(self._rendered))
        wrap(pygame.freetype.Font, "render", after(self._rendered))
        wrap(pygame.freetype.Font, "render_to", after(self._rendered_to))
        for module, table in ((pygame.draw, shapes.DRAW), (pygame.gfxdraw, shapes.GFXDRAW)):
            for name, shape in table.items():
                wrap(module, name, partial(self._wrap_shape, shape))
        for name in _SCALES + _FILTERS + ("flip", "rotate", "rotozoom"):
            wrap(pygame.transform, name, after(partial(self._transformed, name)))
        wrap(pygame.draw, "flood_fill", after(self._touched))
        wrap(pygame.gfxdraw, "textured_polygon", after(self._touched))
        wrap(pygame.transform, "threshold", after(self._touched))
        wrap(pygame.pixelcopy, "array_to_surface", after(self._replaced))
        for name in ("load", "load_extended", "frombytes", "fromstring", "frombuffer"):
            wrap(pygame.image, name, after(self._loaded))
        wrap(pygame.display, "set_mode", after(self._opened))
        for module, name in _UPHEAVALS:
            wrap(module, name, after(lambda *args, **kwargs: None))
        self._patches.reach_imported_names()
        self.listening = True

    def uninstall(self) -> None:
        self.listen(False)
        self._patches.undo()

    def listen(self, listening: bool) -> None:
        """Start or stop recording. Either way, the next drawing call waits for the worker's job."""
        self.listening, self._ready, self._flipper = listening, False, threading.get_ident()

    def catch_up(self) -> bool:
        """Wait until the worker is idle. Returns whether to record."""
        if self._ready:
            return True
        ready = self._worker.wait() and self.listening
        if threading.get_ident() == self._flipper:  # for another, the next job may begin at any moment
            self._ready = ready
        return ready

    def _after(self, note: Callable[..., None]) -> Wrap:
        """A wrapper that calls `note(caller's frame, result, *arguments)`."""

        def wrap(original: Any) -> Any:
            def wrapper(*args: Any, **kwargs: Any) -> Any:
                recording = self._ready or self.catch_up()
                result = original(*args, **kwargs)
                if recording:
                    try:
                        note(sys._getframe(1), result, *args, **kwargs)
                    except Exception as error:
                        self._fail(error)
                return result

            return wrapper

        return wrap

    def _wrap_blit(self, original: Any) -> Any:
        record, sprite = self._recorder.blit, self._recorder.sprite

        def blit(target: Surface, /, *args: Any, **kwargs: Any) -> Any:
            recording, usual = self._ready or self.catch_up(), len(args) == 2 and not kwargs
            result = original(target, args[0], args[1]) if usual else original(target, *args, **kwargs)
            if recording:
                try:
                    frame = sys._getframe(1)
                    if not (usual and sprite(target, args[0], args[1], frame)):
                        record(target, *_blit_arguments(*args, **kwargs), frame)
                except Exception as error:
                    self._fail(error)
            return result

        return blit

    def _wrap_fill(self, original: Any) -> Any:
        record = self._recorder.fill

        def fill(target: Surface, /, *args: Any, **kwargs: Any) -> Any:
            recording = self._ready or self.catch_up()
            result = original(target, *args, **kwargs)
            if recording:
                try:
                    record(sys._getframe(1), target, *args, **kwargs)
                except Exception as error:
                    self._fail(error)
            return result

        return fill

    def _wrap_shape(self, shape: shapes.DrawFunction, original: Any) -> Any:
        record, quick = self._recorder.shape, self._recorder.quick_shape

        def draw(*args: Any, **kwargs: Any) -> Any:
            recording = self._ready or self.catch_up()
            result = original(*args, **kwargs)
            if recording:
                try:
                    if kwargs:
                        args = shape.positional(args, kwargs)
                    if shape.color_last:
                        record(args[0], shape, args[-1], args[1:-1], None, sys._getframe(1))
                    elif not quick(shape, args, result, frame := sys._getframe(1)):
                        record(args[0], shape, args[1], args[2:], result, frame)
                except Exception as error:
                    self._fail(error)
            return result

        return draw

    def _wrap_blits(self, fast: bool, original: Any) -> Any:
        def blits(target: Surface, /, *args: Any, **kwargs: Any) -> Any:
            items = args[0] if args else kwargs.get("blit_sequence")
            if items is None or not (self._ready or self.catch_up()):
                return original(target, *args, **kwargs)
            blend = args[1] if fast and len(args) > 1 else 0
            if isinstance(items, Iterator):  # it can be read only once, so note each item on its way past
                noted = self._noting(target, items, blend, sys._getframe(1))
                if args:
                    return original(target, noted, *args[1:], **kwargs)
                return original(target, **{**kwargs, "blit_sequence": noted})
            result = original(target, *args, **kwargs)
            for _ in self._noting(target, items, blend, sys._getframe(1)):
                pass
            return result

        return blits

    def _noting(self, target: Surface, items: Any, blend: int, frame: FrameType) -> Iterator[Any]:
        recorder, found, route = self._recorder, None, None
        owners = recorder.owners
        for item in items:
            yield item
            try:
                if found is None or route is None:
                    found, route = self._sprites(items, frame), owners.route(frame)
                image, dest, area, flags = item if len(item) == 4 else _blit_arguments(*item)
                origin: Origin | None = None
                sprite = found.get(id(dest))
                if recorder.blocks:
                    pass
                elif sprite is not None:
                    owner = owners.owner(sprite)
                    if owner.seen != owners.frame:
                        owners.greet(owner)
                    if owner.reach:
                        origin = owner.sources.get(route) or owners.owned(route, frame, owner), owner
                elif isinstance(items, GeneratorType) and items.gi_frame is not None:
                    origin = owners.find(items.gi_frame)  # it has just made this item from an object
                if (
                    area is not None
                    or flags
                    or blend
                    or not recorder.sprite(target, image, dest, frame, origin)
                ):
                    recorder.blit(target, image, dest, area, flags or blend, frame, origin)
            except Exception as error:
                self._fail(error)

    def _sprites(self, items: Any, frame: FrameType) -> dict[int, Any]:
        """The sprite of each item, by the id of its place."""
        drawn = sprites.drawing_sprites(frame)
        found = sprites.by_rect(drawn)
        if drawn and type(items) is list and not any(id(item[1]) in found for item in items):
            found, offset = sprites.by_picture(drawn, items)
            for sprite in filter(None, found.values()):
                self._recorder.owners.owner(sprite).offset = offset
        return found

    def _dotted(self, frame: FrameType, _: Any, target: Surface, position: Any, color: Any) -> None:
        self._recorder.fill(frame, target, color, (position[0], position[1], 1, 1))

    def _keyed(self, frame: FrameType, _: Any, surface: Surface, *args: Any, **kwargs: Any) -> None:
        history = self._surfaces.history(surface)
        history.content = history.content.edited()

    def _touched(self, frame: FrameType, _: Any, *args: Any, **kwargs: Any) -> None:
        surface = args[0] if args else kwargs.get("surface", kwargs.get("dest_surface"))
        if surface is not None:
            self._recorder.touch(surface)

    def _replaced(self, frame: FrameType, _: Any, surface: Surface, *args: Any, **kwargs: Any) -> None:
        self._recorder.overwrite(surface)

    def _loaded(self, frame: FrameType, result: Surface, *args: Any, **kwargs: Any) -> None:
        self._surfaces.history(result).blank = not native.has_alpha(result)

    def _opened(self, frame: FrameType, window: Surface, *args: Any, **kwargs: Any) -> None:
        self._surfaces.adopt(window, self._recorder.owners.frame)

    def _rendered(
        self, frame: FrameType, result: Any, font: Any, text: Any = "", *args: Any, **kw: Any
    ) -> None:
        surface = result[0] if isinstance(result, tuple) else result
        wording = text[:2] if type(text) is str else ""
        content = self._surfaces.history(surface).content = Content(
            text=max(1, len(text or "")), wording=wording
        )
        content.lettering, content.shared = _lettering(font, text, args, kw), True

    def _rendered_to(
        self,
        frame: FrameType,
        rect: Any,
        font: Any,
        surf: Surface,
        dest: Any,
        text: Any,
        *args: Any,
        **kw: Any,
    ) -> None:
        image = _render_freetype(font, text, *args, **kw)[0]
        self._rendered(frame, image, font, text, *args, **kw)
        self._recorder.blit(surf, image, rect, None, 0, frame)

    def _copied(
        self, name: str, frame: FrameType, result: Surface, image: Surface, *args: Any, **kw: Any
    ) -> None:
        if not self._recorder.stretch(image, result, frame):
            self._derive(image, result, (name, result.get_bitsize(), result.get_masks()))

    def _transformed(
        self, name: str, frame: FrameType, result: Surface, surface: Surface, *args: Any, **kwargs: Any
    ) -> None:
        recorder = self._recorder
        if not result.get_width() or not result.get_height() or not surface.get_width():
            return
        if name in _SCALES and recorder.stretch(surface, result, frame):
            return
        if result.get_parent() is not None or result is pygame.display.get_surface():
            recorder.blit(result, native.frozen(result), (0, 0), None, 0, frame)
            return
        values = (*args, *kwargs.values())
        recipe = (name, result.get_size(), *kwargs, *(() if name in _SCALES else map(repr, values)))
        content = self._derive(surface, result, recipe)
        if content is None:
            return
        origin = self._surfaces.history(surface.get_abs_parent())
        content.plain |= (origin.live or surface is pygame.display.get_surface()) and origin.has_actors()
        if name == "flip":
            mirrored, upended = _flip_arguments(*args, **kwargs)
            content.flip ^= mirrored and not upended
            content.half_turn ^= mirrored and upended
        elif name in ("rotate", "rotozoom"):
            content.angle = (content.angle or 0.0) + float(kwargs.get("angle", values[0]))
            content.upright = content.upright or self._surfaces.picture(surface)
            content.zoom *= float(kwargs.get("scale", values[-1])) if name == "rotozoom" else 1.0
        elif name in _SCALES and content.upright is not None:
            content.zoom *= result.get_width() / surface.get_width()

    def _derive(self, image: Surface, result: Surface, recipe: Any) -> Content | None:
        """Give `result` the content that `recipe` makes of `image`. Returns it if it is new."""
        origin = self._surfaces.content(image)
        content, new = origin.derive(recipe, result.get_size())
        if (
            origin.lettering
            and recipe[0] not in _FILTERS
            and 2 * min(result.get_size()) >= min(image.get_size())
        ):
            content.lettering = origin.lettering
        history = self._surfaces.history(result)
        history.content, history.strokes, history.backdrop = content, None, None
        history.blank = (
            not native.has_alpha(result) or self._surfaces.history(image.get_abs_parent()).is_empty()
        )
        return content if new else None


def _blit_arguments(
    source: Surface, dest: Any = (0, 0), area: Any = None, special_flags: int = 0
) -> tuple[Surface, Any, Any, int]:
    return source, dest, area, special_flags


def _lettering(font: Any, text: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Lettering | None:
    """The words and colour of a call to `render`, whose other arguments are `args` and `kwargs`."""
    if isinstance(font, pygame.freetype.Font):
        color: Any = (args[0] if args else kwargs.get("fgcolor")) or font.fgcolor
    else:
        color = args[1] if len(args) > 1 else kwargs.get("color")
    words = text.decode("latin-1") if isinstance(text, bytes) else text
    if type(color) is not tuple or len(color) != 3 or type(sum(color)) is not int:
        try:
            color = tuple(pygame.Color(color))[:3]
        except (TypeError, ValueError):
            return None
    return Lettering(words, color) if isinstance(words, str) and words and "\0" not in words else None


def _flip_arguments(flip_x: Any, flip_y: Any) -> tuple[bool, bool]:
    return bool(flip_x), bool(flip_y)
