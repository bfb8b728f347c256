"""Checkpoints in the authors' layout, loaded strictly.

controlnet/config.json, controlnet/diffusion_pytorch_model.safetensors and controllora.safetensors are theirs.
We add a card, and base/ when the base model was trained with the rest.
"""

from __future__ import annotations

import inspect
import json
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from diffusers import AutoencoderKL, ControlNetModel, DPMSolverMultistepScheduler, UNet2DConditionModel
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from anygame_sdk.errors import first_line
from anygame_sdk.outputs import whole_file
from anygame_server.framediffuser.autoencoder import SmallAutoencoder
from anygame_server.framediffuser.card import CARD_FILE, OWN_BASE, CheckpointError, read_card
from anygame_server.framediffuser.model import Base, FrameDiffuser
from anygame_server.framediffuser.packing import CONTROL_CHANNELS

WEIGHTS = "diffusion_pytorch_model.safetensors"
LORA_FILES = ("controllora.safetensors", "pytorch_lora_weights.safetensors")


def load_checkpoint(folder: Path, *, base: str | None = None, prompt: str | None = None) -> FrameDiffuser:
    """The model in float32 on the CPU, ready to render. `base` and `prompt` replace those on its card."""
    card = read_card(folder)
    card = card.model_copy(update={"base": base or card.base, "prompt": prompt or card.prompt})
    lora_path = next(
        (path for name in LORA_FILES if (path := folder / name).exists()), folder / LORA_FILES[0]
    )
    control_path = folder / "controlnet" / WEIGHTS
    control, lora = read_tensors(control_path), read_tensors(lora_path)  # before a huge base is fetched
    controlnet = _controlnet(folder / "controlnet" / "config.json")
    source = str(folder / OWN_BASE) if card.base == OWN_BASE else card.base
    model = FrameDiffuser(load_base(source, card.prompt), controlnet, card)
    _check_fit(model, folder, source)
    fill_parameters(model.controlnet_parameters(), control, control_path)
    ranks = [len(tensor) for name, tensor in lora.items() if name.endswith("lora_A.weight") and tensor.ndim]
    model.add_control_lora(max(max(set(ranks), key=ranks.count, default=1), 1))
    fill_parameters(model.lora_parameters(), lora, lora_path)
    return model.eval().requires_grad_(False)


def load_base(source: str, prompt: str) -> Base:
    """A diffusers pipeline's folder or hub id. Its text encoder is let go once it has read `prompt`."""
    try:
        schedule = DPMSolverMultistepScheduler.load_config(source, subfolder="scheduler")
        small = AutoencoderKL.load_config(source, subfolder="vae")["_class_name"] == SmallAutoencoder.__name__
        vae = load_part(SmallAutoencoder if small else AutoencoderKL, source, "vae")
        unet = load_part(UNet2DConditionModel, source, "unet")
        if not any(
            "CrossAttn" in name for name in (*unet.config.down_block_types, unet.config.mid_block_type)
        ):
            return promptless_base(unet, vae, schedule)
        return Base(unet, vae, schedule, embed_prompt(source, prompt))
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise CheckpointError(
            f"Cannot load the base model {source}: {first_line(error)} "
            "Name a folder or a hub id that holds Stable Diffusion 1.5 for diffusers, in safetensors."
        ) from None


def promptless_base(unet: Any, vae: Any, schedule: Mapping[str, Any]) -> Base:
    return Base(unet, vae, schedule, torch.zeros(1, 1, unet.config.cross_attention_dim), takes_prompt=False)


def save_checkpoint(model: FrameDiffuser, folder: Path) -> None:
    theirs = {"_class_name": "ControlNetModelEx", "gbuffer_channels": CONTROL_CHANNELS}
    files = {
        CARD_FILE: model.card.model_dump_json(indent=2).encode(),
        "controlnet/config.json": config_bytes({**model.controlnet.config, **theirs}),
        f"controlnet/{WEIGHTS}": tensor_bytes(model.controlnet_parameters()),
        LORA_FILES[0]: tensor_bytes(model.lora_parameters()),
    }
    if model.card.base == OWN_BASE:
        files |= base_files(model) | {f"{OWN_BASE}/unet/{WEIGHTS}": tensor_bytes(_bare_unet(model))}
    write_files(folder, files)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """No file takes its place until all are written, and the first is the last to do so."""
    with ExitStack() as stack:
        for name, content in files.items():
            stack.enter_context(whole_file(folder / name)).write_bytes(content)


def base_files(model: Any) -> dict[str, bytes]:
    """A model's own base, but for the UNet's weights."""
    return {
        f"{OWN_BASE}/unet/config.json": model.unet.to_json_string().encode(),
        f"{OWN_BASE}/vae/config.json": model.vae.to_json_string().encode(),
        f"{OWN_BASE}/vae/{WEIGHTS}": tensor_bytes(model.vae.state_dict()),
        f"{OWN_BASE}/scheduler/scheduler_config.json": config_bytes(model.schedule),
    }


def _bare_unet(model: FrameDiffuser) -> dict[str, Tensor]:
    """As it was before the ControlLoRA was added."""
    named = model.unet.state_dict().items()
    unet = {name.replace(".base_layer.", "."): tensor for name, tensor in named if ".lora_" not in name}
    return unet | {"conv_in.weight": unet["conv_in.weight"][:, : model.latent_shape[0]]}


def config_bytes(config: Mapping[str, Any]) -> bytes:
    return json.dumps({k: v for k, v in config.items() if k != "_use_default_values"}, indent=2).encode()


def tensor_bytes(named: Mapping[str, Tensor]) -> bytes:
    return save(
        {name: tensor.detach().cpu().contiguous() for name, tensor in named.items()}, {"format": "pt"}
    )


def read_tensors(path: Path) -> dict[str, Tensor]:
    if not path.is_file():
        raise CheckpointError(
            f"There is no {path}. A FrameDiffuser checkpoint holds controlnet/ and {LORA_FILES[0]}."
        )
    try:
        return load_file(path)
    except (OSError, SafetensorError):
        raise CheckpointError(
            f"{path} is cut short or is not safetensors. Download or copy it again."
        ) from None


def _controlnet(path: Path) -> Any:
    known = inspect.signature(ControlNetModel.__init__).parameters
    try:
        config = json.loads(path.read_text("utf-8-sig"))
        return ControlNetModel(**{name: value for name, value in config.items() if name in known})
    except (OSError, ValueError, TypeError, AttributeError):
        raise CheckpointError(
            f"{path} is missing or does not describe a ControlNet. Copy it again."
        ) from None


def _check_fit(model: FrameDiffuser, folder: Path, source: str) -> None:
    for name in ("in_channels", "block_out_channels", "layers_per_block", "cross_attention_dim"):
        ours, theirs = (json.dumps(part.config[name]) for part in (model.controlnet, model.unet))
        if ours != theirs:
            raise CheckpointError(
                f"{folder} does not fit the base model {source}: {name} is {ours} in one and {theirs} in the "
                "other. Name the base that it was trained on."
            )


@torch.no_grad()
def fill_parameters(parameters: Mapping[str, Tensor], tensors: Mapping[str, Tensor], path: Path) -> None:
    faults = [f"{name} is missing" for name in parameters if name not in tensors]
    for name, tensor in tensors.items():
        if name not in parameters:
            faults.append(f"{name} belongs to no layer")
        elif tensor.shape != parameters[name].shape:
            faults.append(f"{name} has shape {list(tensor.shape)}, not {list(parameters[name].shape)}")
        elif not parameters[name].copy_(tensor).isfinite().all():
            faults.append(f"{name} is not finite")
    if faults:
        more = f", and {len(faults) - 1} more tensors are wrong" if faults[1:] else ""
        raise CheckpointError(f"In {path}, {faults[0]}{more}. Use the files of one whole checkpoint.")


def load_part(kind: Any, source: str, name: str) -> Any:
    """The libraries only warn of a missing tensor, and leave it random."""
    part, found = kind.from_pretrained(source, subfolder=name, use_safetensors=True, output_loading_info=True)
    if missing := sorted(found["missing_keys"]):
        raise CheckpointError(f"In {source}/{name}, {missing[0]} is missing. Download or copy it again.")
    return part.float()


@torch.no_grad()
def embed_prompt(source: str, prompt: str) -> Tensor:
    from transformers import CLIPTextModel, CLIPTokenizer

    tokenizer = CLIPTokenizer.from_pretrained(source, subfolder="tokenizer")
    tokens = tokenizer(prompt, padding="max_length", truncation=True, return_tensors="pt").input_ids
    embedding: Tensor = load_part(CLIPTextModel, source, "text_encoder")(tokens)[0]
    return embedding
