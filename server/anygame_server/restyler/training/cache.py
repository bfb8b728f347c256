"""Pairs as the transformer sees them. Each is encoded once, so training needs no encoder."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import torch
from accelerate.utils import release_memory
from diffusers.modular_pipelines import PipelineState
from diffusers.modular_pipelines.minimax_h3.modular_pipeline import (
    MINIMAX_H3_AUDIO_LATENTS_PER_SECOND,
    audio_latent_num_frames,
)
from safetensors import SafetensorError
from safetensors.torch import load_file

from anygame_server.datasets import Dataset, Pair
from anygame_server.restyler.h3.layout import PARTS
from anygame_server.restyler.h3.loading import place_text_encoder
from anygame_server.restyler.h3.pipeline import Pipeline, load_pipeline
from anygame_server.restyler.h3.sampling import encode, encode_video
from anygame_server.restyler.networks import visiting, within_memory
from anygame_server.training import TrainingError, TrainingRun
from anygame_server.training.checkpoint import write_tensors

_VERSION = 2  # part of every file's name, so that an older cache is passed over and never misread
_SAMPLED_BYTES = 1 << 20
_MEMORY_ADVICE = (
    "The pairs that were encoded are kept. Close other programs that use the GPU, or build the set with "
    "fewer frames or smaller pictures."
)


@dataclass(frozen=True)
class EncodedPair:
    text: torch.Tensor  # [1, tokens, width]: the caption, and the references as the text encoder sees them
    text_tags: torch.Tensor  # [tokens]
    primitive: torch.Tensor  # [1, C, T, h, w]
    target: torch.Tensor  # [1, C, T, h, w]
    sound: torch.Tensor  # [rows, channels]: silence
    anchor: torch.Tensor | None = None  # [1, C, 1, h, w]

    @property
    def references(self) -> list[torch.Tensor]:
        return [self.primitive] if self.anchor is None else [self.anchor, self.primitive]

    @property
    def reference_kinds(self) -> list[SimpleNamespace]:
        """As much of diffusers' references as its layout reads."""
        kinds = ["video"] if self.anchor is None else ["image", "video"]
        return [SimpleNamespace(kind=kind, has_audio=False) for kind in kinds]

    def state(self, dataset: Dataset, device: torch.device) -> PipelineState:
        """What `encode` gave, ready for `denoise`."""
        values = {
            "prompt_embeds": self.text.to(device),
            "text_token_tags": self.text_tags,
            "normalized_references": self.reference_kinds,
            "condition_latents": self.references,
            "audio_condition_latents": [],
            "num_frames": dataset.frames,
            "width": dataset.size[0],
            "height": dataset.size[1],
        }
        return PipelineState(values)


class EncodedPairs:
    """Files named by all that went into them, so a changed pair or encoder is encoded again."""

    def __init__(self, dataset: Dataset, weights: Path, anchor_share: float, run: TrainingRun) -> None:
        self.dataset, self.anchor_share = dataset, anchor_share
        self._weights, self._run = weights, run
        self._forms = [False] * (anchor_share < 1) + [True] * (anchor_share > 0)
        self.pairs = dataset.pairs()
        encoders = fingerprint(weights, [name for name in PARTS if name != "transformer_ref"])
        self._keys = {}
        for done, pair in enumerate(self.pairs):
            run.report("Reading the pairs", done / len(self.pairs))
            self._keys[pair.index] = _digest([_VERSION, encoders, dataset.digest(pair)])

    def digest(self, pairs: Iterable[Pair]) -> str:
        return _digest([self._keys[pair.index] for pair in pairs])

    def fill(self) -> None:
        """Encode this process's share of what is missing, and let go of the encoders."""
        processes = self._run.processes
        missing = [p for p in self.pairs if not all(self._path(p, form).exists() for form in self._forms)]
        processes.wait_for_everyone()  # so that all of them share out the same list
        if mine := missing[processes.process_index :: processes.num_processes]:
            self._run.report("Loading the encoders", 0)
            within_memory(lambda: self._encode(mine), _MEMORY_ADVICE)
            release_memory()

    def example(self, pair: Pair, anchored: bool) -> EncodedPair:
        path = self._path(pair, anchored)
        try:
            return EncodedPair(**load_file(path))
        except (OSError, SafetensorError, TypeError):
            raise TrainingError(
                f"{path} is missing or damaged. Delete it, and run the same command again."
            ) from None

    def _encode(self, pairs: list[Pair]) -> None:
        pipeline = load_pipeline(self._weights, dtype=self._run.dtype, without=["transformer_ref"])
        pipeline.runs_on = self._run.device
        place_text_encoder(pipeline, offloaded=False)
        sound = _silence(pipeline, self.dataset.frames)
        for done, pair in enumerate(pairs):
            self._run.report("Encoding the pairs", done / len(pairs))
            primitive, target = (self.dataset.video(pair, name) for name in ("primitive", "target"))
            shared = {"target": encode_video(pipeline, target), "sound": sound}
            for anchored in self._forms:
                caption, anchor = (pair.anchored_caption, target[0]) if anchored else (pair.caption, None)
                state = encode(pipeline, caption, primitive, anchor)
                names = ("anchor", "primitive") if anchored else ("primitive",)
                tensors = dict(zip(names, state.get("condition_latents"), strict=True))
                tensors |= {"text": state.get("prompt_embeds"), "text_tags": state.get("text_token_tags")}
                write_tensors(self._path(pair, anchored), tensors | shared)
            if done == 0:
                self._require_room(pair, (len(pairs) - 1) * self._run.processes.num_processes)

    def _require_room(self, like: Pair, count: int) -> None:
        needed = count * sum(self._path(like, form).stat().st_size for form in self._forms)
        if needed > (free := shutil.disk_usage(self._run.folder).free):
            raise TrainingError(
                f"The encoded pairs need {needed / 1e9:.1f} GB more, and the disk of {self._run.folder} has "
                f"{free / 1e9:.1f} GB free. Make room, or choose an output folder on another disk."
            )

    def _path(self, pair: Pair, anchored: bool) -> Path:
        return self._run.folder / "cache" / f"{self._keys[pair.index]}{'-anchored' * anchored}.safetensors"


def fingerprint(weights: Path, parts: Iterable[str]) -> str:
    """Tells models apart wherever they lie. Their files are huge, so only the ends of each are read."""
    digest = hashlib.sha256()
    for part in parts:
        for path in sorted((weights / part).glob("[!.]*.*")):
            with path.open("rb") as file:
                digest.update(file.read(_SAMPLED_BYTES))
                file.seek(max(path.stat().st_size - _SAMPLED_BYTES, file.tell()))
                digest.update(file.read())
    return digest.hexdigest()[:16]


def _digest(values: list[object]) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]


@torch.no_grad()
def _silence(pipeline: Pipeline, frames: int) -> torch.Tensor:
    """H3 always makes sound beside the picture, so a sample needs sound rows though pairs have none."""
    vae = pipeline.audio_vae
    hop = pipeline.audio_sampling_rate // MINIMAX_H3_AUDIO_LATENTS_PER_SECOND
    wave = torch.zeros(pipeline.audio_channels, 1, audio_latent_num_frames(frames) * hop)
    with visiting(pipeline.device, vae):
        latents = (
            vae.encode(wave.to(pipeline.device), return_dict=False)[0].mode().float().cpu().transpose(1, 2)
        )
    mean, deviation = torch.tensor(vae.config.latents_mean), torch.tensor(vae.config.latents_std)
    return ((latents - mean) / deviation).flatten(0, 1)
