"""From settings to a stream, on a model that is loaded once for all who ask for it."""

from __future__ import annotations

import gc
import threading
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import torch
from diffusers import AutoencoderTiny
from safetensors import SafetensorError

from anygame_sdk.errors import ConfigError, ServerError, first_line
from anygame_server.backend import NoMemoryError, Progress
from anygame_server.framediffuser.card import OWN_BASE, Card, CheckpointError
from anygame_server.framediffuser.checkpoint import embed_prompt, load_checkpoint, load_part
from anygame_server.framediffuser.engine import DiffuserEngine
from anygame_server.framediffuser.hardware import Tuning, is_large, require_memory
from anygame_server.framediffuser.settings import DiffuserSettings
from anygame_server.framediffuser.sources import CheckpointSource
from anygame_server.framediffuser.stream import DiffuserStream

_loading = threading.Lock()
_engines: WeakValueDictionary[object, DiffuserEngine] = WeakValueDictionary()
_latest: list[DiffuserEngine] = []  # stays loaded between streams, until another model is asked for


def open_stream(
    source: CheckpointSource, tuning: Tuning, settings: DiffuserSettings, prompt: str, progress: Progress
) -> DiffuserStream:
    large = is_large(source.card.base)
    tiny = settings.tiny_weights if settings.tiny_autoencoder else None
    key = (source, _stamps(source), tuning, tiny)
    with _loading:
        if (engine := _engines.get(key)) is None:
            _latest.clear()
            if large:
                gc.collect()  # frees the model before, if no stream uses it
                require_memory(tuning.device, half=tuning.half)
            progress("Loading the model" + (", which may first download 6 GB" if large else ""), 0.0)
            engine = _engines[key] = _load(source.fetch(), source.card, tuning, tiny)
        _latest[:] = [engine]
        text = _text(engine, prompt)
    stream = DiffuserStream(engine, settings, text)
    if settings.compile or settings.cuda_graphs:
        progress("Compiling the model, which takes minutes the first time", 0.0)
        _warm_up(stream)
    return stream


def unload() -> bool:
    """Let go of the model that waits for another stream. Returns whether there was one."""
    if not _latest:
        return False
    _latest.clear()
    gc.collect()
    torch.cuda.empty_cache()
    return True


def _stamps(source: CheckpointSource) -> tuple[int, ...]:
    """So that a folder that has been trained again is loaded again."""
    files = () if source.repository else sorted(source.folder.glob("*.safetensors"))
    return tuple(file.stat().st_mtime_ns for file in files)


def _load(folder: Path, card: Card, tuning: Tuning, tiny: str | None) -> DiffuserEngine:
    model = load_checkpoint(folder, base=card.base, prompt=card.prompt)
    model.card = card  # a published scene has none in its folder
    try:
        return DiffuserEngine(model, tuning, tiny and _tiny_autoencoder(tiny, model))
    except torch.OutOfMemoryError:
        raise NoMemoryError("The GPU has no room for the model. Close other programs that use it.") from None


def _tiny_autoencoder(source: str, model: Any) -> Any:
    if model.card.base == OWN_BASE:
        raise ConfigError("This model has a small autoencoder of its own. Leave tiny_autoencoder out.")
    try:
        tiny = load_part(AutoencoderTiny, source, "")
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise CheckpointError(
            f"Cannot load the tiny autoencoder {source}: {first_line(error)} "
            "Set tiny_weights to a folder or hub id that holds an AutoencoderTiny."
        ) from None
    channels, blocks = tiny.config.latent_channels, len(tiny.config.decoder_block_out_channels)
    if channels != model.latent_shape[0] or blocks != 4:
        raise CheckpointError(f"{source} has other latents than the model. Use one made for its base.")
    return tiny


def _text(engine: DiffuserEngine, prompt: str) -> torch.Tensor | None:
    if not prompt or prompt == engine.card.prompt:
        return None
    if not engine.takes_prompt:
        raise ConfigError("This model has no text encoder and takes no prompt. Leave the prompt out.")
    return embed_prompt(engine.card.base, prompt)


def _warm_up(stream: DiffuserStream) -> None:
    from torch._dynamo.exc import ShortenTraceback  # the base of every compiler's failure

    try:
        stream.warm_up()
    except ShortenTraceback as error:
        raise ServerError(
            f"torch.compile failed: {first_line(error)} It needs a C++ compiler and, on a "
            "GPU, Triton. Install those, or leave the compile setting out."
        ) from None
