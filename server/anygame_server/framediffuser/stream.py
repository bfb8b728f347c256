"""One run of frames, each painted from its G-buffer and the picture before it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes import over
from anygame_server.framediffuser.card import Card
from anygame_server.framediffuser.cuts import FrameSummary
from anygame_server.framediffuser.device_passes import DevicePasses
from anygame_server.framediffuser.engine import Cues, DiffuserEngine, Past
from anygame_server.framediffuser.gbuffer import CHANNELS, stretched
from anygame_server.framediffuser.packing import as_exported
from anygame_server.framediffuser.settings import CONVENTIONS, DiffuserSettings

if TYPE_CHECKING:
    from anygame_sdk.looks.gbuffer import LookPasses


class DiffuserStream:
    passes = frozenset(
        {"color", "instance", "material", "depth", "normal", "basecolor", "roughness", "metallic"}
    )

    def __init__(
        self, engine: DiffuserEngine, settings: DiffuserSettings, text: Tensor | None = None
    ) -> None:
        """`text` is a prompt's embedding, in place of the checkpoint's own."""
        self._engine, self._settings, self._card = engine, settings, _overridden(engine.card, settings)
        self._text = (engine.text if text is None else text).to(engine.device)
        self._generator = torch.Generator().manual_seed(settings.seed)
        self._anchor: Array | None = None
        self._art: LookPasses | None = None
        self._last: tuple[FrameSummary, Past] | None = None
        self._notes = list(_cautions(engine.card, self._card))

    def start_from(self, picture: Array) -> None:
        """Begin again, with the next frame as it should look. Where that is transparent, the game shows."""
        self._anchor, self._last = stretched(picture, self._card.size), None

    def paint_passes_with(self, art: LookPasses) -> None:
        """Give the model a look's unlit art, in place of the game's flat shapes."""
        self._art, self.passes = art, self.passes | art.passes

    def warm_up(self) -> None:
        """Compile and capture now, so that no frame has to wait for it."""
        width, height = self._card.size
        gbuffer = self._tensor(np.zeros((CHANNELS, height, width), np.uint8))
        noise = self._tensor(np.zeros(self._engine.latent_shape, np.float32))
        shift = self._tensor(np.zeros((2, height, width), np.float32)) if self._card.warp else None
        past = self._engine.remember(gbuffer[:, :3], gbuffer)
        cues = self._engine.recall(past, noise, shift, keep_latent=self._settings.keep_latent)
        self._engine.paint(gbuffer, cues, noise, self._text, self._card.steps)

    def render(self, frame: Frame) -> Array:
        shot, gbuffer, motion = self.read(self._art.paint(frame) if self._art else frame)
        if self._settings.fixed_noise:
            self._generator.manual_seed(self._settings.seed)
        noise, posterior_noise = self._noise(), self._noise()
        cues = self._cues(frame, shot, gbuffer, motion, posterior_noise)
        if not self._card.irradiance:
            cues = cues._replace(light=torch.zeros_like(cues.light))
        past = self._engine.paint(gbuffer, cues, noise, self._text, self._card.steps)
        self._last = shot, past
        picture = _resized(past.picture, frame.size, "bicubic")[0].permute(1, 2, 0)
        return picture.clone(memory_format=torch.contiguous_format).cpu().numpy()

    def read(self, frame: Frame) -> tuple[FrameSummary, Tensor, Tensor | None]:
        """All that is derived from a frame. Its G-buffer and, for a warp, motion are at the model's size."""
        passes, size, settings = DevicePasses(frame, self._engine.device), self._card.size, self._settings
        channels = passes.gbuffer(self._card.conventions, sky=settings.sky)
        gbuffer = as_exported(channels[None], clip_normals=settings.clip_normals, srgb=settings.srgb)
        motion = _resized(passes.motion()[None], size) if self._card.warp else None
        return FrameSummary.of(frame, channels), _resized(gbuffer, size), motion

    def render_clip(self, frames: Sequence[Frame]) -> Iterator[Array]:
        if self._art:
            self._art.read_ahead(frames)
        return map(self.render, frames)

    def take_notes(self) -> list[str]:
        notes, self._notes = self._notes, []
        return notes + (self._art.take_notes() if self._art else [])

    def _cues(
        self, frame: Frame, shot: FrameSummary, gbuffer: Tensor, motion: Tensor | None, noise: Tensor
    ) -> Cues:
        if self._last and self._card.history and shot.follows(self._last[0]):
            past, seconds = self._last[1], shot.time - self._last[0].time
        elif (first := self._first_picture(frame)) is not None:
            past, seconds = self._engine.remember(self._tensor(first.transpose(2, 0, 1)), gbuffer), 0.0
        else:
            return Cues(torch.zeros_like(noise), torch.zeros_like(gbuffer[:, :1], dtype=torch.float32))
        shift = None if motion is None else motion * seconds
        return self._engine.recall(past, noise, shift, keep_latent=self._settings.keep_latent)

    def _first_picture(self, frame: Frame) -> Array | None:
        """What stands for the previous picture where there is none, if the model needs one."""
        if self._anchor is None and self._card.cold_start:
            return None
        own = stretched(self._art.lit(frame) if self._art else frame.passes["color"], self._card.size)
        if self._anchor is None:
            return own
        if self._anchor.shape[-1] == 4:
            self._anchor = over(own, self._anchor)
        return self._anchor if self._last is None else _recolored(own, self._anchor)

    def _noise(self) -> Tensor:
        """Drawn on the CPU, so that a seed means the same on every device."""
        return torch.randn(1, *self._engine.latent_shape, generator=self._generator).to(self._engine.device)

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(np.require(array, requirements=["C", "W"]))[None].to(self._engine.device)


def _resized(values: Tensor, size: tuple[int, int], mode: str = "bilinear") -> Tensor:
    """As `stretched`, but on the model's device: in Pillow it would take longer than a GPU's whole frame."""
    if values.shape[-2:] == size[::-1]:
        return values
    resized = functional.interpolate(values.float(), size[::-1], mode=mode, antialias=True)
    return resized if values.is_floating_point() else resized.round_().clamp_(0, 255).byte()


def _overridden(card: Card, settings: DiffuserSettings) -> Card:
    def given(*names: str) -> dict[str, object]:
        return settings.model_dump(include=set(names), exclude_none=True)

    conventions = card.conventions.model_copy(update=given(*CONVENTIONS))
    return card.model_copy(
        update={**given("steps", "history", "irradiance", "warp"), "conventions": conventions}
    )


def _cautions(trained: Card, used: Card) -> Iterator[str]:
    if trained.distilled and used.steps != trained.steps:
        yield f"This model was distilled for steps={trained.steps}. Other counts may look worse."
    if not trained.distilled and used.steps <= 2 < trained.steps:
        yield f"This model was not distilled, so steps={used.steps} may look blurred."
    for name in ("history", "irradiance", "warp"):
        if getattr(used, name) and not getattr(trained, name):
            yield f"This model was trained without {name}. Compare the result with {name}=false."


def _recolored(picture: Array, like: Array) -> Array:
    """After a cut the anchor shows the wrong place, but its colours still carry the style."""
    sides = (0, 1)
    standard = (picture - picture.mean(sides)) / (picture.std(sides) + 1)
    return (standard * like.std(sides) + like.mean(sides)).clip(0, 255).astype(np.uint8)
