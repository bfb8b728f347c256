"""Loads and saves H3's ref2va pipeline."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import torch
from diffusers import MiniMaxH3ModularPipeline

from anygame_server.restyler.h3.layout import CHUNK, FPS, INDEX, PARTS, REPOSITORY, TAIL, trained_at
from anygame_server.restyler.h3.processor import Processor
from anygame_server.restyler.networks import load_part, reading
from anygame_server.restyler.weights import Weights


class Pipeline(MiniMaxH3ModularPipeline):
    def __init__(self, parts: Mapping[str, Any], trained_at: Mapping[str, int]) -> None:
        super().__init__(workflow="ref2va")
        self.trained_at = dict(trained_at)
        self.update_components(**parts)
        self.stages = self.blocks.sub_blocks  # `blocks` is a new copy each time
        self.runs_on = torch.device("cpu")

    @property
    def device(self) -> torch.device:
        """diffusers would take the first network's, which may be waiting in RAM."""
        return self.runs_on

    @property
    def min_duration(self) -> float:
        return (CHUNK + TAIL) / FPS  # small models work on less than the published five seconds


def load_pipeline(
    weights: str | Path,
    *,
    dtype: torch.dtype = torch.float32,
    without: Collection[str] = (),
    quantization: Mapping[str, Any] | None = None,
) -> Pipeline:
    """Load a folder or hub id onto the CPU, frozen, leaving out the networks named in `without`.

    diffusers' own loader turns a part that fails into None, and fetches one that a folder lacks.
    """
    source = Weights(weights, REPOSITORY)
    folder = source.fetch()
    parts = {
        name: load_part(folder, REPOSITORY, name) for name in ("tokenizer", "scheduler", "audio_scheduler")
    }
    with reading(folder / "processor"):
        parts["processor"] = Processor.from_pretrained(folder / "processor", tokenizer=parts["tokenizer"])
    for name in REPOSITORY.networks:
        if name not in without:
            config = (quantization or {}).get(name)
            parts[name] = load_part(folder, REPOSITORY, name, dtype=dtype, quantization_config=config)
    return Pipeline(parts, trained_at(source))


def save_pipeline(pipeline: Pipeline, folder: Path) -> None:
    """Write the published layout. The index names no path, so the folder can be moved."""
    index: dict[str, Any] = {
        "_class_name": "MiniMaxH3ModularPipeline",
        "_blocks_class_name": "MiniMaxH3Blocks",
        **pipeline.trained_at,
    }
    for name, origin in PARTS.items():
        getattr(pipeline, name).save_pretrained(folder / name)
        place = {"pretrained_model_name_or_path": ".", "subfolder": name}
        index[name] = [*origin, {"type_hint": origin, **place}]
    (folder / INDEX).write_text(json.dumps(index, indent=2), "utf-8")
