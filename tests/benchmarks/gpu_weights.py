"""Models of the published sizes, with random weights."""

import json
import shutil
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from importlib import import_module
from unittest.mock import patch

import torch
from accelerate import init_empty_weights
from diffusers import AutoencoderKL, AutoencoderTiny, UNet2DConditionModel
from framediffuser_speed import random_model
from transformers import CLIPTextConfig, CLIPTextModel, CLIPTokenizer

from anygame_server.framediffuser.checkpoint import save_checkpoint
from anygame_server.framediffuser.presets import PRESETS
from anygame_server.restyler.h3.layout import INDEX
from support.tiny_framediffuser import save_base

BACKENDS = {
    name: import_module(f"anygame_server.restyler.{name}.backend") for name in ("h3", "vace", "klein")
}
_QWEN = {"vocab_size": 151936, "num_key_value_heads": 8, "head_dim": 128}
#: Where each network's published config differs from its class's defaults.
PUBLISHED = {
    "h3": {
        "text_encoder": {
            "text_config": {
                **_QWEN,
                "hidden_size": 5120,
                "intermediate_size": 25600,
                "num_hidden_layers": 64,
                "num_attention_heads": 64,
                "rope_parameters": {"rope_type": "default", "rope_theta": 5e6, "mrope_section": [24, 20, 20]},
            },
            "vision_config": {"out_hidden_size": 5120},
        },
        "vae": {},
        "audio_vae": {},
        "transformer_ref": {},
    },
    "vace": {
        "text_encoder": {
            "vocab_size": 256384,
            "d_model": 4096,
            "d_ff": 10240,
            "num_layers": 24,
            "num_heads": 64,
        },
        "vae": {},
        "transformer": {
            "num_attention_heads": 12,
            "ffn_dim": 8960,
            "num_layers": 30,
            "vace_layers": list(range(0, 30, 2)),
        },
    },
    "klein": {
        "text_encoder": {
            **_QWEN,
            "hidden_size": 2560,
            "intermediate_size": 9728,
            "num_hidden_layers": 36,
            "tie_word_embeddings": True,
        },
        "vae": {},
        "transformer": {
            "num_layers": 5,
            "num_single_layers": 20,
            "num_attention_heads": 24,
            "joint_attention_dim": 7680,
            "guidance_embeds": False,
        },
    },
}


@contextmanager
def published(configs, repository, tiny, folder):
    """Meanwhile, `folder` loads as a model with `configs`. All but its networks come from the `tiny` one."""
    shutil.copytree(tiny, folder)
    if (index := folder / INDEX).exists():
        index.write_text("{}")  # so that the published canvas and window apply
    with ExitStack() as stack:
        stack.enter_context(patch("anygame_server.restyler.weights.FULL_SIZE", 0))
        for name, sizes in configs.items():
            path = folder / name / "config.json"
            tokens = {
                key: id for key, id in json.loads(path.read_bytes()).items() if key.endswith("token_id")
            }
            kind, config = network_class(repository, name), sizes | tokens
            if name != "text_encoder":  # the product reads these for itself
                path.write_text(empty_network(kind, config, torch.float32).to_json_string())
            stack.enter_context(patch.object(kind, "from_pretrained", partial(_load, kind, config)))
        yield folder


def network_class(repository, name):
    library, class_name = repository.parts[name]
    return getattr(import_module(library), class_name)


def empty_network(kind, config, dtype):
    """Its parameters are on the meta device, each in the type that `from_pretrained` would give it."""
    with init_empty_weights(include_buffers=False):
        network = kind(**config) if hasattr(kind, "from_config") else kind(kind.config_class(**config))
    if hasattr(network, "tie_weights"):
        network.tie_weights()
    whole = set(kind._keep_in_fp32_modules or ()) if hasattr(kind, "from_config") else set()
    for name, parameter in network.named_parameters():
        parameter.data = parameter.data.to(torch.float32 if whole & {*name.split(".")} else dtype)
    return network.eval().requires_grad_(False)


def int8_layers(network, quantization):
    """Those that a TorchAoConfig converts."""
    spared = quantization.modules_to_not_convert if quantization else [""]
    return [
        layer
        for name, layer in network.named_modules()
        if isinstance(layer, torch.nn.Linear) and not name.startswith(tuple(spared))
    ]


def _load(kind, config, _folder, *, dtype, quantization_config=None, **_):
    """Weights of one shape share their RAM, so 146 GB are ready in seconds. On a GPU each has its own."""
    network, filled = empty_network(kind, config, dtype), {}
    int8 = {layer.weight for layer in int8_layers(network, quantization_config)}
    quantized = cache(lambda values: _quantized(values, quantization_config.quant_type))
    for module in network.modules():
        for name, empty in module.named_parameters(recurse=False):
            if empty not in filled:
                values = _values(empty.shape, empty.dtype, name == "bias")
                filled[empty] = torch.nn.Parameter(quantized(values) if empty in int8 else values, False)
            setattr(module, name, filled[empty])
    return network, {"missing_keys": []}


@cache
def _values(shape, dtype, is_bias):
    if is_bias or shape.numel() == max(shape, default=1):
        return torch.full(shape, float(not is_bias), dtype=dtype)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    return torch.empty(shape, dtype=dtype, device=device).normal_(std=0.5 * shape[1:].numel() ** -0.5).cpu()


def _quantized(values, config):
    from torchao.quantization import quantize_

    layer = torch.nn.Linear(*values.shape[::-1], bias=False, device="meta")
    layer.weight = torch.nn.Parameter(values, requires_grad=False)
    quantize_(layer, config)
    return layer.weight


def save_sd15(folder, device):
    """folder/sd, with a checkpoint for it in folder/scene, and a tiny autoencoder in folder/taesd."""
    preset, base = PRESETS["sd15"], save_base(folder / "sd")
    with torch.device(device):
        UNet2DConditionModel(**preset.unet).half().save_pretrained(base / "unet")
        AutoencoderKL(**preset.vae).save_pretrained(base / "vae")
    # The text encoder runs once, on the CPU, so only the shape of its output matters.
    text = CLIPTextConfig.from_pretrained(base / "text_encoder", hidden_size=768)
    CLIPTextModel(text).save_pretrained(base / "text_encoder")
    CLIPTokenizer.from_pretrained(base / "tokenizer", model_max_length=77).save_pretrained(base / "tokenizer")
    model = random_model(preset, device).half()
    model.card = model.card.model_copy(update={"base": str(base)})
    save_checkpoint(model, folder / "scene")
    AutoencoderTiny().save_pretrained(folder / "taesd")
    del model
    torch.cuda.empty_cache()
