"""Frames in, pictures in a look out: what `restyle` runs in its own process, and what a server hosts."""

from __future__ import annotations

import importlib
import os
import warnings
from collections.abc import Iterator, Sequence

import numpy as np

from anygame_sdk.clip import Playback
from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting import Caster, Choices
from anygame_sdk.looks.casting.traits import WATCHED
from anygame_sdk.looks.draw_list import DrawList
from anygame_sdk.looks.hud import HudComposer
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.mending import LiveMender, mend_clip
from anygame_sdk.looks.painting import ArrayPainter, Composer


class LookRenderer:
    """Renders one game in `look`. `config`, `prompt` and `choices` are as for a `Caster`.

    With `hud`, its pictures have the effects and HUD of the frames for which `has_hud` says so.
    """

    passes = Composer.passes

    def __init__(
        self,
        look: Look,
        config: Config,
        prompt: str = "",
        choices: Choices | None = None,
        *,
        hud: bool = False,
    ) -> None:
        self._caster = Caster(look, config, prompt, choices)
        self._composer, self._painter = Composer(look), ArrayPainter()
        self._mender: LiveMender | None = LiveMender(self._caster)
        self._hud = HudComposer(look, config) if hud else None

    @property
    def choices(self) -> Choices:
        return self._caster.choices

    def has_hud(self, frame: Frame) -> bool:
        return self._hud is not None and self._hud.skins(frame)

    def render(self, frame: Frame) -> Array:
        return self._painter.paint(self._compose(frame))

    def render_clip(self, frames: Sequence[Frame]) -> Iterator[Array]:
        self._read_ahead(frames)
        return map(self.render, frames)

    def blit_clip(self, frames: Sequence[Frame]) -> Iterator[Array]:
        """The same pixels sooner, as BGRX in one buffer. It needs `has_pygame()`."""
        from anygame_sdk.looks.painting.surface import paint_surface
        from anygame_sdk.sources.pygame import native

        self._read_ahead(frames)
        canvas = np.empty((0, 0, 4), np.uint8)
        for frame in frames:
            draw_list = self._compose(frame)
            if canvas.shape != draw_list.scenery.pixels.shape:
                canvas = np.empty_like(draw_list.scenery.pixels)
            paint_surface(native.frombuffer(canvas, frame.size, "BGRA"), draw_list)
            yield canvas

    def take_notes(self) -> list[str]:
        return self._caster.take_notes()

    def cast_clip(self, frames: Sequence[Frame]) -> Cast:
        """The Cast that a clip's `frames` settle on, without rendering them all."""
        self._read_ahead(frames)
        for frame in skimmed(frames):
            self._caster.watch(frame)
        return self._caster.cast

    def _read_ahead(self, frames: Sequence[Frame]) -> None:
        self._caster.read_ahead(skimmed(frames))
        self._mender = None
        mend_clip(self._caster, frames, self._compose_both)

    def _compose_both(self, frame: Frame, cast: Cast) -> tuple[DrawList, DrawList | None]:
        bare = self._composer.compose(frame, cast)
        return bare, self._hud.compose(frame, cast, bare) if self._hud and self.has_hud(frame) else None

    def _compose(self, frame: Frame) -> DrawList:
        cast = self._caster.watch(frame)
        bare = self._composer.compose(frame, cast)
        if self._mender:
            self._mender.glance(frame, cast, bare)
        return self._hud.compose(frame, cast, bare) if self._hud else bare


def has_pygame() -> bool:
    """Whether pygame or pygame-ce is installed and works. It is imported in silence."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    warnings.filterwarnings("ignore", module=r"pygame\.pkgdata")  # of pkg_resources, in pygame 2.6
    try:
        importlib.import_module("anygame_sdk.looks.painting.surface")
    except (ImportError, AttributeError):  # the two overwrite each other, and removing one breaks the other
        return False
    return True


def skimmed(frames: Sequence[Frame]) -> Iterator[Frame]:
    return frames.skim(WATCHED) if isinstance(frames, Playback) else iter(frames)
