"""A UNet that denoises one pass's latent beside the finished picture's, and each pass's weights for it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import torch
from diffusers import DPMSolverMultistepScheduler, UNet2DConditionModel
from torch import Tensor, nn

from anygame_server.framediffuser import checkpoint
from anygame_server.framediffuser.autoencoder import SmallAutoencoder
from anygame_server.framediffuser.card import OWN_BASE, CheckpointError
from anygame_server.framediffuser.gbuffer import PASSES
from anygame_server.framediffuser.inverse.card import CARD_FILE, InverseCard
from anygame_server.framediffuser.model import Base, add_control_lora, lora_parameters
from anygame_server.framediffuser.presets import PRESETS

_RANK = PRESETS["sd15"].rank


class Inverter(nn.Module):
    """Pictures and passes alike are (batch, 3, height, width) from 0 to 1.

    On a trained base a specialist is a ControlLoRA. On the compact preset's own, it is the whole UNet.
    """

    text: Tensor

    def __init__(self, base: Base, card: InverseCard) -> None:
        super().__init__()
        self.card, self.schedule, self.unet, self.vae = card, base.schedule, base.unet, base.vae
        self.register_buffer("text", base.text)
        self.specialists: dict[str, dict[str, Tensor]] = {}
        if card.base != OWN_BASE:
            add_control_lora(self.unet, _RANK)
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    @property
    def varying(self) -> list[str]:
        return [name for name in PASSES if name not in self.card.constants]

    def specialised(self) -> Mapping[str, nn.Parameter]:
        """The parameters in which specialists differ."""
        return (
            dict(self.unet.named_parameters()) if self.card.base == OWN_BASE else lora_parameters(self.unet)
        )

    def keep(self, name: str) -> None:
        """Take the present weights as the specialist for that pass."""
        self.specialists[name] = {key: value.detach().clone() for key, value in self.specialised().items()}

    def encode(self, pictures: Tensor) -> Tensor:
        signed = (pictures * 2 - 1).to(self.text.device, memory_format=torch.channels_last)
        latents: Tensor = self.vae.encode(signed).latent_dist.mean * self.vae.config.scaling_factor
        return latents.float()

    def predict(self, noisy: Tensor, timestep: Tensor, seen: Tensor) -> Tensor:
        """One step, where `seen` is the finished picture's latent."""
        text = self.text.expand(len(noisy), -1, -1)
        prediction: Tensor = self.unet(torch.cat([noisy, seen], dim=1), timestep, text).sample
        return prediction.float()

    def sample(self, seen: Tensor) -> Tensor:
        """The pass of the present weights. Every picture starts from the same noise, so footage is steady."""
        scheduler = DPMSolverMultistepScheduler.from_config(dict(self.schedule))
        scheduler.set_timesteps(self.card.steps, device=seen.device)
        noise = torch.randn(seen.shape[1:], generator=torch.Generator().manual_seed(0))
        latents = noise.to(seen.device).expand_as(seen)
        for timestep in scheduler.timesteps:
            latents = scheduler.step(self.predict(latents, timestep, seen), timestep, latents).prev_sample
        decoded: Tensor = self.vae.decode(latents / self.vae.config.scaling_factor).sample
        return (decoded.float() / 2 + 0.5).clamp(0, 1)

    @torch.no_grad()
    def invert(self, pictures: Tensor) -> dict[str, Tensor]:
        """Every pass, on the CPU."""
        seen, parameters = self.encode(pictures), self.specialised()
        passes = {
            name: (torch.tensor(level) / 255)[:, None, None].expand_as(pictures)
            for name, level in self.card.constants.items()
        }
        for name in self.varying:
            for key, weights in self.specialists[name].items():
                parameters[key].copy_(weights)
            passes[name] = self.sample(seen).cpu()
        return passes


def save_inverter(model: Inverter, folder: Path) -> None:
    files = {CARD_FILE: model.card.model_dump_json(indent=2).encode()}
    files |= {
        f"{name}.safetensors": checkpoint.tensor_bytes(each) for name, each in model.specialists.items()
    }
    if model.card.base == OWN_BASE:
        files |= checkpoint.base_files(model)
    checkpoint.write_files(folder, files)


def load_inverter(folder: Path, card: InverseCard, device: torch.device) -> Inverter:
    paths = {name: folder / f"{name}.safetensors" for name in PASSES if name not in card.constants}
    if missing := [path for path in paths.values() if not path.is_file()]:
        raise CheckpointError(f"There is no {missing[0]}. Copy the whole folder of inverse models again.")
    base = _own_base(folder / OWN_BASE) if card.base == OWN_BASE else checkpoint.load_base(card.base, "")
    model = Inverter(base, card).eval().requires_grad_(False).to(device)
    for name, path in paths.items():
        checkpoint.fill_parameters(model.specialised(), checkpoint.read_tensors(path), path)
        model.keep(name)
    return model


def load_autoencoder(base: Path) -> SmallAutoencoder:
    """That of a compact model's base folder."""
    try:
        if not (base / "vae").is_dir():  # or the name would be looked for on the hub
            raise FileNotFoundError
        autoencoder: SmallAutoencoder = checkpoint.load_part(SmallAutoencoder, str(base), "vae")
    except (OSError, ValueError, RuntimeError):
        raise CheckpointError(f"{base} holds no readable autoencoder. Give a whole compact model.") from None
    return autoencoder


def _own_base(folder: Path) -> Base:
    vae = load_autoencoder(folder)
    try:
        unet = UNet2DConditionModel.from_config(UNet2DConditionModel.load_config(folder / "unet"))
        schedule = DPMSolverMultistepScheduler.load_config(folder / "scheduler")
    except (OSError, ValueError, TypeError):
        raise CheckpointError(f"A config in {folder} is missing or damaged. Copy the folder again.") from None
    return checkpoint.promptless_base(unet, vae, schedule)
