"""The SDK's look renderer as a backend of the service."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.casting import Prompt
from anygame_sdk.looks.format import default_first, open_look
from anygame_sdk.looks.renderer import LookRenderer
from anygame_server.backend import ClipRenderer, Options

#: The share of a job with an anchor picture that passes before its first frame.
_ANCHOR_SHARE = 0.6


class _AnchoredRenderer:
    """Repaints the look after an anchor picture, and then renders in it."""

    def __init__(self, options: Options) -> None:
        self._options, self._notes = options, list[str]()
        self._look = open_look(options.look)
        self._renderer = LookRenderer(self._look, options.config, hud=options.hud)

    def render_clip(self, frames: Sequence[Frame]) -> Iterator[Array]:
        from anygame_server.fitting.anchor import apply_anchor  # play should not load PyAV

        anchor, config = self._options.anchor, self._options.config
        assert anchor
        look, self._notes = apply_anchor(self._look, anchor, frames, config, self._progress)
        self._renderer = LookRenderer(look, config, hud=self._options.hud)
        return self._renderer.render_clip(frames)

    def has_hud(self, frame: Frame) -> bool:
        return self._renderer.has_hud(frame)

    def _progress(self, stage: str, share: float) -> None:
        self._options.progress(stage, _ANCHOR_SHARE * share)

    def take_notes(self) -> list[str]:
        notes, self._notes = self._notes, []
        return self._renderer.take_notes() + notes


def open_live(options: Options) -> LookRenderer:
    if options.anchor:
        raise LookError(
            "An anchor picture takes too long to apply during play. "
            "Make a look with `agr fit CLIP --anchor IMAGE -o FILE.look`, and play that."
        )
    _refuse_direction(options)
    look = open_look(Prompt(options.prompt).look(options.look))
    return LookRenderer(look, options.config, options.prompt, hud=options.hud)


def open_offline(options: Options) -> ClipRenderer:
    _refuse_direction(options)
    return _AnchoredRenderer(options) if options.anchor else open_live(options)


def _refuse_direction(options: Options) -> None:
    if (options.prompt and options.anchor) or options.caption or options.settings:
        raise LookError(
            "A look is not a diffusion model and takes no caption, model or settings, "
            "nor a prompt with an anchor. Choose a look, fit one, or name another --backend."
        )


bundled_looks, check_options = default_first, open_offline
