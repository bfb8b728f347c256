"""The transformer's task: turn a pair's primitive video and caption into its target."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext

import numpy as np
import torch
from PIL import Image

from anygame_sdk.frame import Array
from anygame_server.datasets import Pair
from anygame_server.restyler.h3.pipeline import Pipeline
from anygame_server.restyler.h3.sampling import decode, denoise
from anygame_server.restyler.training.cache import EncodedPairs
from anygame_server.restyler.training.flow import flow_losses
from anygame_server.training import Draw, Task, TrainingRun, Validation

SAMPLING_STEPS = 20
_VALIDATION_SAMPLES = 16
_SHEET_FRAMES = 4
_SHEET_CELL_WIDTH = (128, 448)  # the least and the most


class RestyleTask(Task):
    def __init__(
        self, pipeline: Pipeline, cache: EncodedPairs, base: str, run: TrainingRun, *, offload: bool = False
    ) -> None:
        """`base` is the fingerprint of the transformer's starting weights."""
        self.model, pipeline.runs_on = pipeline.transformer_ref, run.device
        self.pairs = [pair for pair in cache.pairs if pair.split == "train"]
        self._held_out = [pair for pair in cache.pairs if pair.split == "validation"]
        self._pipeline, self._cache, self._base = pipeline, cache, base
        self._run, self._offload = run, offload

    def groups(self) -> Mapping[str, Iterable[torch.nn.Parameter]]:
        return {"lora": [p for name, p in self.model.named_parameters() if ".lora_" in name]}

    def settings(self) -> Mapping[str, object]:
        return {
            "model": self._base,
            "pairs": self._cache.digest(self.pairs),
            "anchor_share": self._cache.anchor_share,
            "rank": next((config.r for config in getattr(self.model, "peft_config", {}).values()), None),
        }

    def loss(self, draws: Sequence[Draw]) -> torch.Tensor:
        # One at a time, since a batch would share its layout and its noise level.
        with torch.autograd.graph.save_on_cpu(pin_memory=True) if self._offload else nullcontext():
            losses = [self._loss(self.pairs, draw, draw.rng.random()) for draw in draws]
        return torch.stack(losses).mean()

    def combine(self, picture: torch.Tensor, sound: torch.Tensor) -> torch.Tensor:
        """Pairs have no sound, and a loss on their silence would teach the LoRA to be mute."""
        return picture

    def validate(self) -> Validation:
        if not self._held_out:
            return Validation(pictures={"seen": self._sheet(self.pairs[0])})
        losses = [
            self._loss(self._held_out, Draw(0, "validation", n), (n + 0.5) / _VALIDATION_SAMPLES)
            for n in range(_VALIDATION_SAMPLES)
        ]
        loss = torch.stack(losses).mean().item()
        return Validation({"loss": loss}, {"held-out": self._sheet(self._held_out[0])})

    def _loss(self, pairs: list[Pair], draw: Draw, level: float) -> torch.Tensor:
        anchored = draw.rng.random() < self._cache.anchor_share
        example = self._cache.example(pairs[draw.pick(len(pairs))], anchored)
        return self.combine(*flow_losses(self._pipeline, example, level, draw))

    def _sheet(self, pair: Pair) -> Array:
        """Rows of the primitive video, the model's version of it, and the target."""
        dataset, pipeline, device = self._cache.dataset, self._pipeline, self._run.device
        state = self._cache.example(pair, anchored=self._cache.anchor_share == 1).state(dataset, device)
        made = decode(pipeline, denoise(pipeline, state, steps=SAMPLING_STEPS, seed=0))
        frames = np.linspace(0, dataset.frames - 1, _SHEET_FRAMES).round().astype(int)
        videos = dataset.video(pair, "primitive"), made, dataset.video(pair, "target")
        sheet = Image.fromarray(np.vstack([np.hstack(list(video[frames])) for video in videos]))
        scale = np.clip(dataset.size[0], *_SHEET_CELL_WIDTH) / dataset.size[0]
        resample = Image.Resampling.NEAREST if scale > 1 else Image.Resampling.BOX
        return np.asarray(sheet.resize((round(sheet.width * scale), round(sheet.height * scale)), resample))
