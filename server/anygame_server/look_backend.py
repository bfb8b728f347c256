"""The look renderer as a backend of the service."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.format import DEFAULT, bundled_names, open_look
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.painting import ArrayPainter, Composer
from anygame_server.backend import Options

#: The share of a job with an anchor picture that passes before its first frame.
_ANCHOR_SHARE = 0.6


class LookRenderer:
    passes = frozenset({"material", "scenery_depth"})

    def __init__(self, options: Options) -> None:
        if options.prompt or options.caption or options.settings:
            raise LookError(
                "A look is not a diffusion model and takes no prompt, model or settings. "
                "Choose a look, fit one, or name another --backend."
            )
        self._options = options
        self._notes: list[str] = []
        self._use(open_look(options.look))

    def _use(self, look: Look) -> None:
        self._look = look
        self._caster = Caster(look, self._options.config)
        self._composer, self._painter = Composer(look), ArrayPainter()

    def render(self, frame: Frame) -> Array:
        return self._painter.paint(self._composer.compose(frame, self._caster.watch(frame)))

    def render_clip(self, frames: Sequence[Frame]) -> Iterator[Array]:
        anchor, config = self._options.anchor, self._options.config
        if anchor:
            from anygame_server.fitting.anchor import apply_anchor  # play should not load PyAV

            look, self._notes = apply_anchor(self._look, anchor, frames, config, self._anchor_progress)
            self._use(look)
        self._caster.read_ahead(frames)
        return map(self.render, frames)

    def _anchor_progress(self, stage: str, share: float) -> None:
        self._options.progress(stage, _ANCHOR_SHARE * share)

    def take_notes(self) -> list[str]:
        notes, self._notes = self._notes, []
        return self._caster.take_notes() + notes


def bundled_looks() -> list[str]:
    return sorted(bundled_names(), key=lambda name: name != DEFAULT)


def open_live(options: Options) -> LookRenderer:
    if options.anchor:
        raise LookError(
            "An anchor picture takes too long to apply during play. "
            "Make a look with `agr fit CLIP --anchor IMAGE -o FILE.look`, and play that."
        )
    return LookRenderer(options)


open_offline = check_options = LookRenderer
