"""The ways in which a pygame game shows a picture."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from typing import Any

import pygame
from pygame import _sdl2
from pygame._sdl2 import video  # before Window is hooked, which it checks the size of

from anygame_sdk.errors import CaptureError
from anygame_sdk.frame.values import MAX_TITLE
from anygame_sdk.patches import Patches
from anygame_sdk.sources.pygame import advice

_PRESENTS = 2  # a second window may be shown before the first
_MAY_BE_A_BASE = 1 << 10  # Py_TPFLAGS_BASETYPE

Flip = Callable[[], None]
#: Gets the surface being shown, the game's own call, and a call that shows all of the surface.
OnFlip = Callable[[pygame.Surface, Flip, Flip], None]


def hook_flips(patches: Patches, on_flip: OnFlip) -> None:
    """Send `display.flip`, `display.update` and pygame-ce's `Window.flip` through `on_flip`."""
    whole = pygame.display.flip
    for name in ("flip", "update"):
        patches.set(pygame.display, name, _hooked(getattr(pygame.display, name), whole, on_flip))
    if can_hook_windows():
        window_class = _hooked_window(vars(pygame)["Window"], on_flip)
        patches.set(pygame, "Window", window_class)
        patches.set(vars(pygame)["window"], "Window", window_class)


def refuse_renderer(patches: Patches, has_flipped: Callable[[], bool]) -> None:
    """Raise CaptureError in a game that shows only a Renderer's pictures, or we would wait for ever."""
    presents = itertools.count(1)

    class Renderer(video.Renderer):
        def present(self) -> None:
            if next(presents) > _PRESENTS and not has_flipped():
                raise CaptureError(advice.RENDERER)
            super().present()

    for module in (video, _sdl2):
        patches.set(module, "Renderer", Renderer)


def can_hook_windows() -> bool:
    """Only pygame-ce has `Window`, and its first versions let nothing derive from it."""
    return hasattr(pygame, "Window") and bool(vars(pygame)["Window"].__flags__ & _MAY_BE_A_BASE)


def caption() -> str:
    """The window's title, or "" if the game has given it none."""
    try:
        title = pygame.display.get_caption()[0]
    except (IndexError, UnicodeError):  # there is no window, or SDL has cut the title within a letter
        return ""
    return "" if title == "pygame window" else title[:MAX_TITLE]


def draws_with_opengl(window: pygame.Surface) -> bool:
    """Whether the game asked for OpenGL. SDL also sets the flag when it uses OpenGL for a plain window."""
    if window.get_flags() & (pygame.OPENGL | pygame.PREALLOC) != pygame.OPENGL:
        return False
    return vars(pygame.display)["_get_renderer_info"]() is None  # a SCALED window has a renderer


def _hooked(original: Callable[..., None], whole: Flip, on_flip: OnFlip) -> Callable[..., None]:
    @functools.wraps(original)
    def flip(*args: Any, **kwargs: Any) -> None:
        surface = pygame.display.get_surface()
        if surface is None:
            original(*args, **kwargs)  # raises pygame's own error
        else:
            on_flip(surface, functools.partial(original, *args, **kwargs), whole)

    return flip


def _hooked_window(base: Any, on_flip: OnFlip) -> type:
    class Window(base):
        __surface: pygame.Surface | None = None

        def get_surface(self) -> Any:
            self.__surface = super().get_surface()
            return self.__surface

        def flip(self) -> None:
            if self.__surface is None:
                return super().flip()
            # Capture and the preview know the window as the display surface, so be it for this call.
            get_surface, pygame.display.get_surface = pygame.display.get_surface, self.get_surface
            try:
                on_flip(self.get_surface(), super().flip, super().flip)
            finally:
                pygame.display.get_surface = get_surface

    return Window
