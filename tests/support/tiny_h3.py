"""A tiny untrained H3 in the published folder layout, and a LoRA for it with the published keys."""

import torch
from safetensors.torch import save_file
from transformers import Qwen2Tokenizer

from anygame_sdk.config import Config
from anygame_server import captions
from anygame_server.restyler.h3.pipeline import save_pipeline
from anygame_server.restyler.h3.small import Sizes, build_pipeline
from support.frames import make_frame

SIZES = Sizes()
RANK = 4


def settings(folder):
    save_pipeline(build_pipeline(SIZES, tokenizer=_tokenizer()), folder)
    return {"weights": str(folder), "steps": 2}


def published_lora(sizes=SIZES, rank=RANK):
    """Stacked query, key and value, stacked gate and value, and an alpha for each layer."""
    inner, chance = sizes.heads * sizes.head_width, torch.Generator().manual_seed(0)
    layers = {
        "attn_qkv_proj": (sizes.hidden, 3 * inner),
        "attn_out_proj": (inner, sizes.hidden),
        "mlp_fc1": (sizes.hidden, 2 * sizes.feed_forward),
        "mlp_fc2": (sizes.feed_forward, sizes.hidden),
    }
    tensors = {}
    for block in range(sizes.layers):
        for layer, (inputs, outputs) in layers.items():
            name = f"lora_unet_blocks_{block}_{layer}"
            tensors[f"{name}.lora_down.weight"] = torch.randn(rank, inputs, generator=chance) / 2
            tensors[f"{name}.lora_up.weight"] = torch.randn(outputs, rank, generator=chance) / 2
            tensors[f"{name}.alpha"] = torch.tensor(float(rank))
    return tensors


def save_lora(path, tensors=None):
    save_file(published_lora() if tensors is None else tensors, path)
    return path


def _tokenizer():
    """It knows a caption's words. With a token for each byte, the 51 text layers take seconds."""
    text = captions.survey([make_frame(0), make_frame(1)], Config()).caption(anchor="first_frame").text
    return Qwen2Tokenizer().train_new_from_iterator([text], 2000, show_progress=False)
