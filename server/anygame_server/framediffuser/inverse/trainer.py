"""From frames with their finished pictures to a folder of inverse models."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from diffusers import UNet2DConditionModel
from pydantic import ValidationError

from anygame_sdk.clip import Clip
from anygame_sdk.frame.passes.camera import matrices
from anygame_server.framediffuser.autoencoder import SmallAutoencoder
from anygame_server.framediffuser.card import OWN_BASE, Card, base_on_card
from anygame_server.framediffuser.checkpoint import load_base, promptless_base
from anygame_server.framediffuser.export import stated_conventions
from anygame_server.framediffuser.inverse.card import USUAL_LENS, InverseCard
from anygame_server.framediffuser.inverse.model import Inverter, load_autoencoder, save_inverter
from anygame_server.framediffuser.inverse.tasks import PassPictures, Specialising, constants
from anygame_server.framediffuser.model import Base
from anygame_server.framediffuser.presets import PRESETS
from anygame_server.framediffuser.training.autoencoding import AutoencoderTask
from anygame_server.framediffuser.training.sources import FrameSource
from anygame_server.framediffuser.training.trainer import read_frames, require_device
from anygame_server.training import TrainingError, TrainingRun, TrainingStage, train


@dataclass(frozen=True)
class InverseRecipe:
    card: InverseCard
    steps: int  # for each pass
    rate: float
    batch: int
    micro_batch: int | None = None
    betas: tuple[float, float] = (0.9, 0.999)
    first_timestep: int = 0  # the least noisy that is trained

    def stage(self, name: str, group: str, steps: int, batch: int) -> TrainingStage:
        return TrainingStage(name, steps, {group: self.rate}, batch, warmup=steps // 10, betas=self.betas)


RECIPES: Mapping[str, InverseRecipe] = {
    "sd15": InverseRecipe(InverseCard(), steps=10_000, rate=2e-4, batch=8, micro_batch=2),
    # Its two steps are at timesteps 999 and 499, so training below those would be wasted.
    "compact": InverseRecipe(
        InverseCard(base=OWN_BASE, size=PRESETS["compact"].card.size, steps=2),
        steps=600,
        rate=2e-3,
        batch=4,
        betas=(0.9, 0.98),
        first_timestep=499,
    ),
}
_COMPACT_WIDTHS = (32, 48)
_FROM_SCRATCH = 5  # a new autoencoder trains for this many times the steps of one that is only adapted


def train_inverse(
    sources: Sequence[FrameSource],
    run: TrainingRun,
    recipe: InverseRecipe,
    *,
    base: str | None = None,
    validation: Path | None = None,
) -> Inverter:
    """`base` is a Stable Diffusion, or for the compact recipe a model whose autoencoder to start from."""
    card, run = recipe.card, replace(run, micro_batch=run.micro_batch or recipe.micro_batch)
    compact = card.base == OWN_BASE
    if not compact:
        card = card.model_copy(update={"base": base_on_card(base or card.base)})
        require_device(card.base, run)
    if stated := stated_conventions(source.path for source in sources):
        card = card.model_copy(update={"conventions": stated})
    own = _compact_base(Path(base) if base else None) if compact else None
    frames, held_out = read_frames(
        sources, validation, Card(size=card.size, conventions=card.conventions), run
    )
    card = card.model_copy(update={"lens": _lens(sources[0].path), "constants": constants(frames)})
    run.report("Loading the base model", 0)
    model = Inverter(own or load_base(card.base, ""), card)
    if compact:
        autoencoding = AutoencoderTask(
            model.vae, PassPictures(frames, model.varying), PassPictures(held_out, model.varying)
        )
        steps = recipe.steps * (1 if base else _FROM_SCRATCH)
        train(autoencoding, recipe.stage("autoencoder", "autoencoder", steps, 2 * recipe.batch), run)
        autoencoding.calibrate()
    else:
        model.unet.enable_gradient_checkpointing()
    task = Specialising(model, frames, held_out, recipe.first_timestep)
    for task.name in model.varying:  # each starts from the one before, which already reads these pictures
        train(task, recipe.stage(task.name, "specialist", recipe.steps, recipe.batch), run)
        model.keep(task.name)
    if run.processes.is_main_process:
        save_inverter(model, run.folder)
    return model


def chosen(preset: str, *, steps: int | None, size: tuple[int, int] | None, normals: str) -> InverseRecipe:
    recipe = RECIPES[preset]
    card = recipe.card.model_dump() | {"size": size or recipe.card.size, "conventions": {"normals": normals}}
    try:
        return replace(recipe, card=InverseCard.model_validate(card), steps=steps or recipe.steps)
    except ValidationError:
        raise TrainingError("Each side of --size must be a multiple of 8, from 16 to 2048.") from None


def _compact_base(start: Path | None) -> Base:
    preset = PRESETS["compact"]
    vae = load_autoencoder(start / OWN_BASE) if start else SmallAutoencoder(**preset.vae)
    latents = vae.config.latent_channels
    shape = {"in_channels": 2 * latents, "out_channels": latents, "block_out_channels": _COMPACT_WIDTHS}
    return promptless_base(UNet2DConditionModel(**{**preset.unet, **shape}), vae, preset.schedule)


def _lens(path: Path) -> tuple[float, ...] | None:
    if path.is_dir():
        return USUAL_LENS
    with Clip(path) as clip:
        camera = clip[len(clip) // 2].camera
    return tuple(abs(matrices(camera)[1].diagonal()[:2]).tolist()) if camera.is_3d else None
