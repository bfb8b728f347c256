"""Samples unseen scenes as the h3 backend does, and scores them against the new style."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import stats

from anygame_sdk.frame import Array
from anygame_sdk.outputs import whole_file
from anygame_server.datasets import Dataset
from anygame_server.restyler.h3.lora import load_lora
from anygame_server.restyler.h3.pipeline import Pipeline, load_pipeline
from anygame_server.restyler.h3.sampling import decode, denoise, encode, encode_video
from anygame_server.restyler.training.compact.scenes import FRAMES, NEW_STYLE, PRIMITIVE, SIDE, ShapeScene
from anygame_server.restyler.training.task import SAMPLING_STEPS
from anygame_server.training import TrainingRun

BASE, TRAINED, SHUFFLED = "Base", "Base + LoRA", "Base + LoRA, shuffled reference"
AVERAGE, CEILING = "Mean of the training targets", "Target through the VAE"
_SHOWN_CLIPS = 4
_CELL, _GAP, _LABEL_WIDTH = 3 * SIDE, 4, 230


@dataclass(frozen=True)
class Comparison:
    psnr: Mapping[str, Array]  # dB, [clips, 2]: the whole frame, and the entities' pixels
    sheet: Image.Image

    @property
    def learned(self) -> bool:
        """Both gains are above zero on both scores, with 95% confidence."""
        return all(bool((gain.mean(0) > _margin(gain)).all()) for gain in self._gains.values())

    @property
    def _gains(self) -> dict[str, Array]:
        trained = self.psnr[TRAINED]
        return {
            "Gain over the base": trained - self.psnr[BASE],
            "Gain over a shuffled reference": trained - self.psnr[SHUFFLED],
        }

    def table(self) -> str:
        """Markdown. Means over the clips, with 95% intervals; the gains are paired by clip."""
        rows = [(f"PSNR in dB, {len(self.psnr[BASE])} clips", "Whole frame", "Entities"), ("---",) * 3]
        for name, values in {**self.psnr, **self._gains}.items():
            whole, entities = (
                f"{m:.1f} +/- {e:.1f}" for m, e in zip(values.mean(0), _margin(values), strict=True)
            )
            rows.append((name, whole, entities))
        return "\n".join(f"| {name:31} | {whole:12} | {entities:12} |" for name, whole, entities in rows)

    def write(self, folder: Path) -> None:
        with whole_file(folder / "check.md") as text, whole_file(folder / "check.png") as picture:
            text.write_text(self.table() + "\n", "utf-8")
            self.sheet.save(picture, "PNG")


def compare(
    base: Path, lora: Path, trained_on: Dataset, scenes: Sequence[ShapeScene], run: TrainingRun
) -> Comparison:
    ((caption, style),) = NEW_STYLE.items()
    references, targets = ([scene.draw(each) for scene in scenes] for each in (PRIMITIVE, style))
    pipeline = load_pipeline(base).to(run.device)
    pipeline.runs_on = run.device
    videos = {BASE: _sample(pipeline, caption, references, "the base", run)}
    load_lora(pipeline, lora)
    videos[TRAINED] = _sample(pipeline, caption, references, "with the LoRA", run)
    videos[SHUFFLED] = _sample(pipeline, caption, references[1:] + references[:1], "shuffled", run)
    seen = [trained_on.video(pair, "target") for pair in trained_on.pairs("train")]
    videos[AVERAGE] = [np.mean(seen, axis=0).round().astype(np.uint8)] * len(scenes)
    videos[CEILING] = [decode(pipeline, encode_video(pipeline, target).to(run.device)) for target in targets]
    psnr = {
        name: np.array([_psnr(*clip) for clip in zip(made, targets, scenes, strict=True)])
        for name, made in videos.items()
    }
    shown = {name: made for name, made in videos.items() if name != AVERAGE}
    return Comparison(psnr, _sheet({"Reference": references, **shown, "Target": targets}))


def _sample(
    pipeline: Pipeline, caption: str, references: list[Array], what: str, run: TrainingRun
) -> list[Array]:
    videos = []
    for seed, reference in enumerate(references):
        run.report(f"Sampling {what}", seed / len(references))
        latents = denoise(pipeline, encode(pipeline, caption, reference), steps=SAMPLING_STEPS, seed=seed)
        videos.append(decode(pipeline, latents))
    return videos


def _psnr(video: Array, target: Array, scene: ShapeScene) -> Array:
    errors = np.square(video / 255 - target / 255)
    return -10 * np.log10([errors.mean(), errors[scene.entities].mean()])


def _margin(values: Array) -> Array:
    return stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)


def _sheet(rows: Mapping[str, list[Array]]) -> Image.Image:
    """The first and last frame of the first few clips."""
    pitch, clip_pitch = _CELL + _GAP, 2 * _CELL + 4 * _GAP
    sheet = Image.new("RGB", (_LABEL_WIDTH + _SHOWN_CLIPS * clip_pitch, len(rows) * pitch + _GAP), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for row, (name, videos) in enumerate(rows.items()):
        top = _GAP + row * pitch
        pen.text((2 * _GAP, top + _CELL // 2), name, "black", font, anchor="lm")
        for clip, video in enumerate(videos[:_SHOWN_CLIPS]):
            for column, frame in enumerate(video[:: FRAMES - 1]):
                cell = Image.fromarray(frame).resize((_CELL, _CELL), Image.Resampling.NEAREST)
                sheet.paste(cell, (_LABEL_WIDTH + clip * clip_pitch + column * pitch, top))
    return sheet
