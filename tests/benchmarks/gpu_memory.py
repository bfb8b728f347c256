"""Counts the GPU memory of each preset, and of training a LoRA on H3, on tensors that have only shapes.

    python tests/benchmarks/gpu_memory.py [h3] [vace] [klein] [training]

It needs no weights and no GPU. Kernels' scratch space and the allocator's gaps are not counted, so it fails
if a preset leaves under a tenth of its card for them. gpu.py measures the same peaks.
"""

import sys
import weakref
from functools import cache
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1]))

import torch
from gpu_weights import BACKENDS, PUBLISHED, empty_network, network_class
from peft.helpers import disable_input_dtype_casting
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from anygame_server.restyler.h3.loading import split_feed_forward
from anygame_server.restyler.training.lora import add_lora
from anygame_server.restyler.training.recipe import LoraRecipe
from anygame_server.training import TrainingRun

USABLE = 0.9
CAPTION, SOUND = 1000, 414  # rows
H3_BLOCKS, TRAINING_GPUS = 50, 8


class Fused(torch.autograd.Function):
    """As a GPU runs attention and RMS norms, with nothing between the inputs and the output."""

    @staticmethod
    def forward(context, *inputs):
        context.save_for_backward(*inputs)
        return torch.empty_like(inputs[0])

    @staticmethod
    def backward(context, _):
        return tuple(map(torch.empty_like, context.saved_tensors))


class Counter(TorchDispatchMode):
    """The bytes of the tensors that were made meanwhile and are still alive."""

    def __init__(self):
        super().__init__()
        self.now, self.peak, self._seen = 0, 0, weakref.WeakSet()

    def __torch_dispatch__(self, function, _, args=(), kwargs=None):
        self._seen.update(_storages(args))
        result = function(*args, **kwargs or {})
        for storage in _storages(result):
            if storage not in self._seen:
                self._seen.add(storage)
                self._add(storage.nbytes())
                weakref.finalize(storage, self._add, -storage.nbytes())
        return result

    def _add(self, size):
        self.now += size
        self.peak = max(self.peak, self.now)


def _storages(values):
    return [each.untyped_storage() for each in tree_leaves(values) if torch.is_tensor(each) and each.is_meta]


def peak(work, *, gradients=False):
    fused = {
        "scaled_dot_product_attention": lambda query, key, value, *_, **__: Fused.apply(query, key, value),
        "rms_norm": lambda values, *_: Fused.apply(values),
    }
    with (
        patch.multiple(torch.nn.functional, **fused),
        torch.set_grad_enabled(gradients),
        Counter() as counter,
    ):
        work()
    return counter.peak


def blank(*shape, dtype=torch.bfloat16):
    return torch.empty(shape, dtype=dtype, device="meta")


def network(backend, name, dtype=torch.bfloat16, **changes):
    kind = network_class(BACKENDS[backend].REPOSITORY, name)
    return torch.nn.Module.to(empty_network(kind, PUBLISHED[backend][name] | changes, dtype), "meta")


def size(*networks):
    return sum(parameter.nbytes for each in networks for parameter in each.parameters())


def visiting_blocks(transformer):
    """All that is outside its blocks, the block that runs, and the next."""
    lists = [child for child in transformer.children() if isinstance(child, torch.nn.ModuleList)]
    return size(transformer) - size(*lists) + 2 * max(size(block) for each in lists for block in each)


def largest_layer(text_encoder):
    return max(parameter.nbytes for parameter in text_encoder.parameters())


def h3_rows(width, height):
    """The text's and the video's, for 124 frames with an anchor. The text encoder sees six frames, and it."""
    frame = (width // 32) * (height // 32)
    return CAPTION + 7 * frame, (2 * 37 + 1) * frame


def h3_step(transformer, width, height):
    text, video = h3_rows(width, height)
    rows, long = text + video + SOUND, torch.long
    inputs = blank(1, video, 96, dtype=torch.float32), blank(1, SOUND, 32), blank(1, text, 5120)
    layout = blank(3), blank(rows, dtype=long), blank(rows, dtype=long), blank(rows, 3)
    return transformer(*inputs, *layout, *(blank(count, dtype=long) for count in (video, SOUND, text))).sample


def h3_with_lora(blocks):
    transformer = network("h3", "transformer_ref", num_layers=blocks)
    with torch.device("meta"):
        add_lora(transformer, LoraRecipe(), TrainingRun(None))
    return transformer


@cache
def h3_work(width, height):
    """What each stage needs besides weights."""
    text, short = network("h3", "text_encoder").model.language_model, h3_with_lora(2)
    vae = network("h3", "vae", decoder_num_layers=1)
    del text.layers[51:]
    split_feed_forward(short)

    def read():
        rows = blank(1, h3_rows(width, height)[0], 5120)
        features = blank(4, *rows.shape)  # the vision tower's
        mask = blank(1, 1, 1, 1, dtype=torch.bool).expand(1, 1, rows.shape[1], rows.shape[1])
        return features, text(
            inputs_embeds=rows, attention_mask=mask, use_cache=False, output_hidden_states=True
        )

    def encode():
        pixels = blank(1, 3, 124, height, width, dtype=torch.uint8)
        return pixels, vae.encode(pixels.float() / 255)

    def decode():
        video = vae.decode(blank(1, 24, 37, height // 16, width // 16)).sample
        return video, (video.float() * 2 + 1).clamp(0, 1).clone()

    stages = {"text": read, "encode": encode, "step": lambda: h3_step(short, width, height), "decode": decode}
    return {name: peak(work) for name, work in stages.items()}


def h3(preset):
    qwen, vae = network("h3", "text_encoder").model, network("h3", "vae")
    transformer, text = h3_with_lora(H3_BLOCKS), qwen.language_model
    del text.layers[51:]
    if preset.int8:
        for name, layer in transformer.transformer_blocks.named_modules():
            if isinstance(layer, torch.nn.Linear) and "lora" not in name:
                layer.weight.data = layer.weight.data.to(torch.int8)
    visitors = {
        "text": ("text_encoder", text, largest_layer(text)),
        "encode": ("vae", vae, size(vae.encoder)),
        "step": ("transformer_ref", transformer, visiting_blocks(transformer)),
        "decode": ("vae", vae, size(vae.decoder)),
    }
    return with_weights(h3_work(*preset.size or (1344, 768)), visitors, preset, size(qwen.visual))


@cache
def vace_work(tiled):
    vae, transformer = network("vace", "vae", torch.float32), network("vace", "transformer")
    vae.use_tiling, latents = tiled, (21, 60, 104)

    def videos(count):
        """The pipeline holds the guide and its mask to the end, and two more while it encodes."""
        return [blank(1, 3, 81, 480, 832, dtype=torch.float32) for _ in range(count)]

    def step():
        return videos(2), transformer(
            blank(1, 16, *latents), blank(1), blank(1, 512, 4096), None, blank(1, 96, *latents)
        )

    stages = {
        "encode": lambda: (held := videos(4), vae.encode(held[0])),
        "step": step,
        "decode": lambda: (videos(2), vae.decode(blank(1, 16, *latents, dtype=torch.float32))),
    }
    return {"text": 0} | {name: peak(work) for name, work in stages.items()}


@cache
def klein_work():
    """A picture of 1024x1024, with one reference as large."""
    vae, transformer = network("klein", "vae"), network("klein", "transformer")
    rows, text = blank(1, 2 * 64 * 64, 128), blank(1, 512, 7680)
    stages = {
        "encode": lambda: vae.encode(blank(1, 3, 1024, 1024)),
        "step": lambda: transformer(rows, text, blank(1), blank(rows.shape[1], 4), blank(512, 4)),
        "decode": lambda: vae.decode(blank(1, 32, 128, 128)),
    }
    return {"text": 0} | {name: peak(work) for name, work in stages.items()}


def plain(backend, work, preset):
    """For a backend whose VAE stays on the GPU."""
    text, transformer = network(backend, "text_encoder"), network(backend, "transformer")
    visitors = {
        "text": ("text_encoder", text, largest_layer(text)),
        "step": ("transformer", transformer, visiting_blocks(transformer)),
    }
    vae = network(backend, "vae", torch.float32 if backend == "vace" else torch.bfloat16)
    return with_weights(work, visitors, preset, size(vae))


def with_weights(work, visitors, preset, always):
    """`visitors` has each stage's network, by name and itself, and how much of it visits when offloaded."""
    staying = always + size(*{each for name, each, _ in visitors.values() if name not in preset.offloaded})
    visits = {stage: part for stage, (name, _, part) in visitors.items() if name in preset.offloaded}
    return {stage: staying + visits.get(stage, 0) + needed for stage, needed in work.items()}


def training():
    whole = h3_with_lora(H3_BLOCKS)
    learning = sum(parameter.numel() for name, parameter in whole.named_parameters() if ".lora_" in name)
    frozen = size(network("h3", "transformer_ref"))
    print(
        f"training: the transformer is {frozen / 1e9:.1f} GB. The LoRA has {learning / 1e6:.0f} M parameters,"
    )
    print(f"    {16 * learning / 1e9:.1f} GB with its gradients and AdamW's state")
    qwen = network("h3", "text_encoder").model
    del qwen.language_model.layers[51:]
    for width, height in ((1344, 768), (896, 512)):
        rows, short = sum(h3_rows(width, height)) + SOUND, h3_with_lora(1)
        with disable_input_dtype_casting(short):
            block = peak(lambda: h3_step(short, width, height).sum().backward(), gradients=True)  # noqa: B023
        inputs = H3_BLOCKS * rows * short.config.hidden_size * 2
        weights = (frozen + 16 * learning) / TRAINING_GPUS + visiting_blocks(whole)
        encoding = size(qwen) + h3_work(width, height)["text"]
        print(
            f"    {width}x{height}, {rows} rows: encoding {encoding / 1e9:.1f} GB.",
            f"One block {block / 1e9:.1f}, all blocks' inputs {inputs / 1e9:.1f},",
            f"weights on each of {TRAINING_GPUS} GPUs {weights / 1e9:.1f}",
        )


COUNTS = {
    "h3": h3,
    "vace": lambda preset: plain("vace", vace_work(bool(preset.offloaded)), preset),
    "klein": lambda preset: plain("klein", klein_work(), preset),
}


def main(wanted):
    tight = []
    for backend in (name for name in COUNTS if name in wanted):
        for name, preset in BACKENDS[backend].PRESETS.items():
            stages = COUNTS[backend](preset)
            figures = "".join(f"{stage:>8}{needed / 1e9:6.1f}" for stage, needed in stages.items())
            print(f"{backend:6}{name:9}{figures}   of {preset.gpu} GB", flush=True)
            tight += [f"{backend} {name}"] * (max(stages.values()) > USABLE * preset.gpu * 1e9)
    if "training" in wanted:
        training()
    if tight:
        raise SystemExit(f"These presets ask for too little: {', '.join(tight)}.")


if __name__ == "__main__":
    main(sys.argv[1:] or [*COUNTS, "training"])
