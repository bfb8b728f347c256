"""An OpenGL window that also works under `--headless`."""

from __future__ import annotations

import sys
from typing import Any

import moderngl

from anygame_sdk.errors import CaptureError, MissingExtraError


def open_window(size: tuple[int, int]) -> moderngl.Context:
    """Open a pygame window with OpenGL 3.3, and return its context. Draw into `ctx.fbo`.

    SDL's dummy driver has no OpenGL, so there the context is a standalone one with an off-screen
    framebuffer. Use the context only on the thread that opened it.
    """
    try:
        import pygame
    except ImportError:
        raise MissingExtraError("Opening a window", "pygame-ce") from None

    pygame.display.init()
    if pygame.display.get_driver() in ("dummy", "offscreen"):
        pygame.display.set_mode(size)
        return _offscreen(size)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG, True)
    pygame.display.gl_set_attribute(pygame.GL_DEPTH_SIZE, 24)
    try:
        pygame.display.set_mode(size, pygame.OPENGL | pygame.DOUBLEBUF)
        return moderngl.create_context()
    except Exception as error:  # moderngl raises plain Exceptions
        raise _no_opengl(error) from None


def _offscreen(size: tuple[int, int]) -> moderngl.Context:
    settings: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        ctx = moderngl.create_context(standalone=True, **settings)
    except Exception as error:
        raise _no_opengl(error) from None
    ctx.simple_framebuffer(size).use()
    return ctx


def _no_opengl(error: Exception) -> CaptureError:
    return CaptureError(
        f"Cannot start OpenGL 3.3 ({error}). On Debian or Ubuntu, run: "
        "apt install libegl1 libgl1 libgl1-mesa-dri. Elsewhere, install your graphics driver."
    )
