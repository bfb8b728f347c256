"""Frames in, pictures in a look out: what `restyle` runs in its own process, and what a server hosts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.draw_list import DrawList
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.painting import ArrayPainter, Composer


class LookRenderer:
    """Renders one game in `look`, without effects or HUD. `config` is the game's `agr.toml`."""

    passes = frozenset({"material", "scenery_depth"})  # the stored passes that it reads

    def __init__(self, look: Look, config: Config) -> None:
        self._caster = Caster(look, config)
        self._composer, self._painter = Composer(look), ArrayPainter()

    def render(self, frame: Frame) -> Array:
        return self._painter.paint(self._compose(frame))

    def render_clip(self, frames: Sequence[Frame]) -> Iterator[Array]:
        return map(self._painter.paint, self.compose_clip(frames))

    def compose_clip(self, frames: Sequence[Frame]) -> Iterator[DrawList]:
        self._caster.read_ahead(frames)
        return map(self._compose, frames)

    def take_notes(self) -> list[str]:
        return self._caster.take_notes()

    def _compose(self, frame: Frame) -> DrawList:
        return self._composer.compose(frame, self._caster.watch(frame))
