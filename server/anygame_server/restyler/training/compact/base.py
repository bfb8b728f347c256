"""Makes the small base model that stands in for H3."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

import torch
from tokenizers.pre_tokenizers import ByteLevel
from transformers import Qwen2Tokenizer

from anygame_sdk.outputs import scratch_beside
from anygame_server.datasets import Dataset
from anygame_server.restyler.h3.pipeline import Pipeline, save_pipeline
from anygame_server.restyler.h3.small import Sizes, build_pipeline
from anygame_server.restyler.training.cache import EncodedPairs, fingerprint
from anygame_server.restyler.training.compact.autoencoder import CONFIG, VaeTask
from anygame_server.restyler.training.compact.scenes import BASE_STYLES, FRAMES, NEW_STYLE, SIDE
from anygame_server.restyler.training.lora import prepare
from anygame_server.restyler.training.task import RestyleTask
from anygame_server.training import TrainingRun, TrainingStage, train

_SIZES = Sizes(
    width=SIDE,
    height=SIDE,
    frames=FRAMES,
    hidden=96,
    layers=3,
    heads=2,
    head_width=32,
    feed_forward=192,
    latent_channels=12,
    vae_widths=(16, 16),
    vae_strides=(2, 2),
)
_TRANSFORMER = {"num_refiner_layers": 0, "rope_freq_dim": 4, "rope_theta": 30.0}
_WORDS = ("<Video 1>: ", "<0.2 seconds>", *BASE_STYLES, *NEW_STYLE)  # a token each
_SOUND_WEIGHT = 0.05


class _Pretraining(RestyleTask):
    def groups(self) -> Mapping[str, Iterable[torch.nn.Parameter]]:
        return {"transformer": self.model.parameters()}

    def combine(self, picture: torch.Tensor, sound: torch.Tensor) -> torch.Tensor:
        """Sampling denoises the sound rows too, and the picture attends to them."""
        return picture + _SOUND_WEIGHT * sound


def train_base(dataset: Dataset, vae: TrainingStage, transformer: TrainingStage, run: TrainingRun) -> Path:
    """Train the VAE and then the transformer. Returns a folder in H3's published layout."""
    pipeline = untrained_pipeline(run.seed)
    train(VaeTask(pipeline), vae, run)
    encoders = _save_once(pipeline, run.folder / vae.name / "model")
    cache = EncodedPairs(dataset, encoders, 0, run)
    pipeline.update_components(transformer_ref=prepare(cache, encoders, run).transformer_ref)
    train(_Pretraining(pipeline, cache, fingerprint(encoders, ["transformer_ref"]), run), transformer, run)
    return _save_once(pipeline, run.folder / transformer.name / "model")


def untrained_pipeline(seed: int) -> Pipeline:
    symbols = sorted(ByteLevel.alphabet())
    tokenizer = Qwen2Tokenizer(vocab={symbol: index for index, symbol in enumerate(symbols)}, merges=[])
    tokenizer.add_tokens(list(_WORDS))
    pipeline = build_pipeline(_SIZES, seed=seed, tokenizer=tokenizer)
    torch.manual_seed(seed)
    vae, transformer = pipeline.vae, pipeline.transformer_ref
    transformer = type(transformer).from_config(transformer.config, **_TRANSFORMER)
    _start_local(transformer)
    # The text encoder is never trained. It only has to keep the styles' names apart.
    torch.nn.init.normal_(pipeline.text_encoder.get_input_embeddings().weight)
    pipeline.update_components(vae=type(vae).from_config(vae.config, **CONFIG), transformer_ref=transformer)
    return pipeline


@torch.no_grad()
def _start_local(transformer: torch.nn.Module) -> None:
    """Start with each row attending to its own place in the picture, which takes long to find by chance.

    Equal queries and keys with a large constant part leave only the rotary positions to tell rows apart.
    """
    for name, parameter in transformer.named_parameters():
        if name == "proj_in.bias":
            parameter.normal_()
        elif name.endswith("to_k.weight"):
            parameter.copy_(transformer.get_parameter(name.replace("to_k", "to_q")))
        elif name.endswith(("norm_q.weight", "norm_k.weight")):
            parameter.fill_(1.3)
        elif name.endswith("proj_out.weight"):
            parameter.zero_()


def _save_once(pipeline: Pipeline, folder: Path) -> Path:
    """The folder appears whole or not at all."""
    if not folder.exists():
        scratch = scratch_beside(folder)
        try:
            save_pipeline(pipeline, scratch)
            scratch.rename(folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return folder
