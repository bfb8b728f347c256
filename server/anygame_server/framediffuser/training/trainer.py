"""From sources to a checkpoint: every stage in order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import torch

from anygame_server.framediffuser.card import OWN_BASE, Card
from anygame_server.framediffuser.checkpoint import load_base, save_checkpoint
from anygame_server.framediffuser.hardware import is_large
from anygame_server.framediffuser.model import FrameDiffuser
from anygame_server.framediffuser.presets import Preset
from anygame_server.framediffuser.training.autoencoding import AutoencoderTask
from anygame_server.framediffuser.training.frames import Frames
from anygame_server.framediffuser.training.recipes import Conditioning, DiffuserRecipe
from anygame_server.framediffuser.training.sources import FrameSource, TrainingFrame, read_examples
from anygame_server.framediffuser.training.tasks import Denoising, Distilling
from anygame_server.training import TrainingError, TrainingRun, TrainingStage, train

_VALIDATED = 8  # frames


def train_framediffuser(
    sources: Sequence[FrameSource],
    run: TrainingRun,
    preset: Preset,
    recipe: DiffuserRecipe,
    validation: Path | None,
    distil: int | None,
) -> tuple[int, list[Path]]:
    """Returns how many frames it trained on, and the model's folder followed by any distilled one's."""
    require_device(preset.card.base, run)
    frames, held_out = read_frames(sources, validation, preset.card, run)
    run.report("Loading the base model", 0)
    model, trainer = new_model(preset), Trainer(recipe, frames, held_out, run)
    trainer.train(model, preset.rank)
    return len(frames), [run.folder, *([trainer.distil(model, distil)] if distil else [])]


def read_frames(
    sources: Sequence[FrameSource], validation: Path | None, card: Card, run: TrainingRun
) -> tuple[Frames, Frames]:
    """The frames to train on, and a few to validate on: from `validation`, validation/, or the end."""

    def examples() -> Iterator[TrainingFrame]:
        for place, source in enumerate(sources):
            for example, share in read_examples(source, card):
                run.report("Reading frames", (place + share) / len(sources))
                yield example

    validation = validation or next((s.path for s in sources if (s.path / "validation").is_dir()), None)
    if validation:
        first = islice(
            read_examples(FrameSource(validation, look=sources[0].look), card, "validation"), _VALIDATED
        )
        held_out = Frames((example for example, _ in first), card.size, run.folder)
        return Frames(examples(), card.size, run.folder), held_out
    frames = Frames(examples(), card.size, run.folder)
    if len(frames) < 2:
        raise TrainingError("One frame is too few, since one is kept for validation. Give a longer clip.")
    kept = min(_VALIDATED, len(frames) // 10 + 1)
    return frames.part(slice(-kept)), frames.part(slice(-kept, None))


def require_device(base: str, run: TrainingRun) -> None:
    if run.device.type == "cpu" and is_large(base):
        raise TrainingError(
            "Training on Stable Diffusion 1.5 needs a GPU, and PyTorch finds none. "
            "Use a machine with one, or add --preset compact."
        )


def new_model(preset: Preset) -> FrameDiffuser:
    card = preset.card
    if card.base == OWN_BASE:
        model = preset.random_model()
        for network in (model.vae, model.controlnet, model.unet):
            network.to(memory_format=torch.channels_last)
        return model
    model = FrameDiffuser.untrained(load_base(card.base, card.prompt), preset.widths, card)
    model.unet.enable_gradient_checkpointing()
    model.controlnet.enable_gradient_checkpointing()
    return model


class Trainer:
    def __init__(self, recipe: DiffuserRecipe, frames: Frames, held_out: Frames, run: TrainingRun) -> None:
        self._recipe, self._data = recipe, (frames, held_out)
        self._run = replace(run, micro_batch=run.micro_batch or recipe.micro_batch)
        warp = recipe.conditioning.warp if frames.has_motion else 0.0
        self._conditioning = recipe.conditioning.model_copy(update={"warp": warp})

    def train_without_history(self, model: FrameDiffuser) -> None:
        """The stages that no `Conditioning` bears on."""
        recipe = self._recipe
        if model.card.base == OWN_BASE:
            task = AutoencoderTask(model.vae, *self._data)
            train(task, recipe.stage("autoencoder", batch=2 * recipe.batch), self._run)
            task.calibrate()
        self._denoise(model, recipe.stage("stage1"), Conditioning(cold=1))

    def train(self, model: FrameDiffuser, rank: int) -> None:
        """The three stages. The checkpoint goes in the run's folder."""
        recipe, shares = self._recipe, self._conditioning
        self.train_without_history(model)
        torch.manual_seed(self._run.seed)  # whether or not the stages before were resumed
        model.add_control_lora(rank)
        real = shares.model_dump(include={"noise", "irradiance", "cold", "warp"})
        self._denoise(model, recipe.stage("stage2"), Conditioning(generated=0, **real))
        self._denoise(model, self._self_conditioned("stage3"), shares)
        seen = {"history": shares.cold < 1, "warp": shares.warp > 0, "cold_start": shares.cold > 0}
        model.card = model.card.model_copy(update={**seen, "irradiance": shares.irradiance})
        self._save(model, self._run.folder)

    def distil(self, model: FrameDiffuser, steps: int) -> Path:
        """Returns the folder of a second checkpoint, which renders in `steps` steps."""
        stage = replace(self._self_conditioned("distil"), name=f"distil{steps}")
        task = Distilling(model, steps, *self._data, self._conditioning, stage)
        train(task, stage, self._run)
        folder = self._run.folder / f"{steps}-step"
        self._save(task.student, folder)
        return folder

    def _self_conditioned(self, name: str) -> TrainingStage:
        shares = self._conditioning
        every = -(-self._recipe.steps[name] // shares.pools) if shares.generated and shares.cold < 1 else 0
        return self._recipe.stage(name, refresh_every=every)

    def _denoise(self, model: FrameDiffuser, stage: TrainingStage, conditioning: Conditioning) -> None:
        train(Denoising(model, *self._data, conditioning, stage), stage, self._run)

    def _save(self, model: FrameDiffuser, folder: Path) -> None:
        if self._run.processes.is_main_process:
            save_checkpoint(model, folder)
