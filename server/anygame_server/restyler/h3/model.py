"""H3 as the window renderer sees it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Options, Progress
from anygame_server.captions import Legend, Template, caption_warnings, is_default_style
from anygame_server.restyler.anchors import Anchor
from anygame_server.restyler.h3.layout import CHUNK, FPS, TAIL, canvas_multiple, trained_at
from anygame_server.restyler.h3.settings import NO_LORA, PRESETS, H3Settings
from anygame_server.restyler.hardware import memory_advice
from anygame_server.restyler.model import Window, step_reporter
from anygame_server.restyler.weights import Weights, fetch_file
from anygame_server.timeline import Windowing

if TYPE_CHECKING:
    from anygame_server.restyler.h3.pipeline import Pipeline

_PUBLISHED_LORA = "AlayaLab/AnyGameRenderer", "anygamerenderer_lora.safetensors"
_LORA_SIZE = 2_400_000_000
_LENGTHS = range(CHUNK + TAIL, 346, CHUNK)
_SHORTER = 56  # the least that is over the two seconds which AnyGameRenderer accepts
_TEXT_ONLY_SCALE = 0.7  # AnyGameRenderer's advice for a style that has no anchor


class H3:
    fps = FPS
    takes_style = True

    def __init__(
        self, options: Options, settings: H3Settings, weights: Weights, device: str, preset: str
    ) -> None:
        self._options, self._settings, self._weights = options, settings, weights
        self._device, self._preset = device, preset
        weights.check_room(also=_LORA_SIZE if settings.lora is None and weights.full_size else 0)
        trained = trained_at(weights)
        edge, length = trained["canvas_short_edge"], settings.window_among(_LENGTHS, trained["window_frames"])
        self.size = settings.size or PRESETS[preset].size or (trained["canvas_max_pixels"] // edge, edge)
        self.multiple = canvas_multiple(weights)
        self.windowing = Windowing(CHUNK, TAIL, longest=length, shortest=length)
        self._has_lora = weights.full_size if settings.lora is None else settings.lora != NO_LORA
        self._scale = _automatic_scale(options) if settings.lora_scale is None else settings.lora_scale
        lora = f"LoRA scale {self._scale:g}" if self._has_lora else "no LoRA"
        self.notes = [f"H3 ran on {device} with memory={preset} and {lora}."]
        self.notes += caption_warnings(options.caption) if options.caption else []

    def guide(self, frames: Sequence[Frame], legend: Legend) -> Callable[[Frame], Array]:
        return legend.reference

    def paint(self, window: Window, progress: Progress) -> Array:
        from anygame_server.restyler.networks import within_memory

        advice = memory_advice(PRESETS, self._preset, window.guide, _SHORTER)
        return within_memory(lambda: self._paint(window, progress), advice)

    def _paint(self, window: Window, progress: Progress) -> Array:
        from anygame_server.restyler.h3 import sampling

        pipeline, anchor, steps = self._pipeline(progress), self._anchor(window), self._settings.steps
        role, picture = (anchor.role, anchor.picture) if anchor else (None, None)
        template = Template(self._settings.template)
        caption = self._options.caption or window.caption(self._options.prompt, role, template).text
        progress("reading the caption", 0.0)
        state = sampling.encode(pipeline, caption, window.guide, picture)
        opening = None if window.opening is None else sampling.encode_video(pipeline, window.opening)
        on_step = step_reporter(progress, steps)
        on_step(0)
        latents = sampling.denoise(
            pipeline, state, steps=steps, seed=window.seed, opening=opening, on_step=on_step
        )
        return sampling.decode(pipeline, latents)

    def _anchor(self, window: Window) -> Anchor | None:
        """A later window is anchored as in training, on its own first frame, if the caption can say so."""
        free = window.anchor.role == "first_frame" if window.anchor else not self._options.caption
        if free and window.opening is not None:
            return Anchor(window.opening[0], "first_frame")
        return window.anchor

    def _pipeline(self, progress: Progress) -> Pipeline:
        from anygame_server.restyler.h3.loading import load_onto
        from anygame_server.restyler.h3.lora import scale_lora
        from anygame_server.restyler.networks import kept

        progress("finding the weights", 0.0)
        lora = self._lora
        self._weights.fetch(progress)
        progress("loading the model", 0.0)
        key = self._weights.version(), lora, lora and lora.stat().st_mtime_ns, self._device, self._preset
        pipeline = kept(key, lambda: load_onto(self._device, PRESETS[self._preset], self._weights, lora))
        if lora:
            scale_lora(pipeline, self._scale)
        return pipeline

    @cached_property
    def _lora(self) -> Path | None:
        return Path(self._settings.lora or fetch_file(*_PUBLISHED_LORA)) if self._has_lora else None


def _automatic_scale(options: Options) -> float:
    if options.caption:
        photoreal = "photoreal" in options.caption.casefold()
    else:
        photoreal = is_default_style(options.prompt)
    return 1.0 if options.anchor or photoreal else _TEXT_ONLY_SCALE
