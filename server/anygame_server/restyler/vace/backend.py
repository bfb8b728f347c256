"""Wan VACE as a backend of the service. Every check comes before a large download or a slow import."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from anygame_sdk.extras import require_extra
from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Options, Progress
from anygame_server.captions import Legend
from anygame_server.captions.advice import warnings_on
from anygame_server.restyler.hardware import choose_preset, memory_advice
from anygame_server.restyler.model import Window, step_reporter
from anygame_server.restyler.renderer import WindowRenderer
from anygame_server.restyler.vace.depth import DepthGuide
from anygame_server.restyler.vace.settings import PRESETS, REPOSITORY, VaceSettings
from anygame_server.restyler.weights import Weights
from anygame_server.timeline import Windowing

_LENGTHS = range(5, 162, 4)
_TRAINED_LENGTH, _SHORTER = 81, 49
_TRAINED_SIZE = (832, 480)


class Vace:
    fps = 16
    multiple = 16
    takes_style = False

    def __init__(self, options: Options, settings: VaceSettings) -> None:
        self._options, self._settings = options, settings
        self._weights = Weights(settings.weights, REPOSITORY)
        self._device, self._preset = choose_preset(self._weights, PRESETS, settings.memory, settings)
        self._weights.check_room()
        length = settings.window_among(_LENGTHS, _TRAINED_LENGTH)
        self.size = settings.size or _TRAINED_SIZE
        self.windowing = Windowing(chunk=4, tail=1, longest=length, shortest=min(length, _SHORTER))
        self.notes = [
            f"VACE ran on {self._device} with memory={self._preset}.",
            *warnings_on(options.caption, "caption"),
        ]

    def guide(self, frames: Sequence[Frame], legend: Legend) -> Callable[[Frame], Array]:
        return DepthGuide(frames).draw

    def paint(self, window: Window, progress: Progress) -> Array:
        from anygame_server.restyler.networks import within_memory

        advice = memory_advice(PRESETS, self._preset, window.guide, _SHORTER)
        return within_memory(lambda: self._paint(window, progress), advice)

    def _paint(self, window: Window, progress: Progress) -> Array:
        from anygame_server.restyler.networks import kept
        from anygame_server.restyler.vace.pipeline import load_onto, sample

        self._weights.fetch(progress)
        progress("loading the model", 0.0)
        key = self._weights.version(), self._device, self._preset
        pipeline = kept(key, lambda: load_onto(self._device, PRESETS[self._preset], self._weights))
        role = window.anchor.role if window.anchor else None
        prompt = self._options.caption or window.caption(self._options.prompt, role).prose
        on_step = step_reporter(progress, self._settings.steps)
        on_step(0)
        return sample(pipeline, window, prompt, self._settings, on_step)


check_options = VaceSettings.of


def open_offline(options: Options) -> WindowRenderer:
    settings = VaceSettings.of(options)
    require_extra("The vace backend", "diffusion")
    return WindowRenderer(options, settings, Vace(options, settings))
