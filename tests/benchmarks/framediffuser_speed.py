"""Times FrameDiffuser's switches against the paper's configuration, with random weights.

    python tests/benchmarks/framediffuser_speed.py [--preset sd15|compact] [--device cpu|cuda] [--only ROW...]

A frame is timed from the game's passes to its picture at the game's size, with a previous frame in place.
At full size a CPU runs three rows for one frame each; the columns show what each switch did to its part.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import torch
from diffusers import AutoencoderTiny
from machine import AGR, describe

from anygame_sdk import open_clip
from anygame_server.framediffuser.engine import DiffuserEngine, Past
from anygame_server.framediffuser.hardware import Tuning
from anygame_server.framediffuser.presets import PRESETS
from anygame_server.framediffuser.settings import DiffuserSettings
from anygame_server.framediffuser.stream import DiffuserStream

TARGET = 8
PARTS = ("encode", "denoise", "decode")


def rows(full_size, on_gpu):
    """Each row's changes to the paper's configuration, which is float16 on a GPU."""
    tiny = {"tiny_autoencoder": True} if full_size else {}
    launch = {"compile": True, "cuda_graphs": True} if on_gpu else {}
    fast = {"fuse": True, "keep_latent": True, "warp": True, "steps": 1, **tiny, **launch}
    if full_size and not on_gpu:
        return {"paper": {}, "two-steps": {**fast, "steps": 2, "keep_latent": False}, "fast": fast}
    singles = {"fuse": True, "warp": True, "keep_latent": True, **tiny, "compile": True, **launch}
    return {
        "paper": {},
        **{name: {name: value} for name, value in singles.items()},
        "float32" if on_gpu else "half": {"half": not on_gpu},
        **{f"steps={steps}": {"steps": steps} for steps in (2, 1)},
        "fast": fast,
    }


def random_model(preset, device):
    """Every layer keeps its input's size, so that nothing overflows or sinks into denormals."""
    with torch.device("meta"):
        model = preset.random_model()
        model.add_control_lora(preset.rank)
    model.to_empty(device=device).requires_grad_(False).text.normal_()
    stock = torch.randn(max(parameter.numel() for parameter in model.parameters()), device=device)
    for name, parameter in model.named_parameters():
        if parameter.ndim == 1:
            parameter.fill_(name.endswith("weight"))
        else:
            values = stock[: parameter.numel()].view_as(parameter)
            torch.mul(values, 0.5 * parameter[0].numel() ** -0.5, out=parameter)
    return model


class Parts(Counter):
    """Seconds spent in each network. Only for an uncompiled model on a CPU."""

    def watch(self, model):
        networks = {
            "encode": [model.vae.encoder],
            "denoise": [model.embedding, model.controlnet, model.unet],
            "decode": [model.vae.decoder],
        }
        for part, modules in networks.items():
            for module in modules:
                module.register_forward_pre_hook(partial(self._mark, part, -1))
                module.register_forward_hook(partial(self._mark, part, 1))

    def _mark(self, part, sign, *_):
        self[part] += sign * time.process_time()


def measure(preset, device, changes, frames, warm):
    """The median seconds for a frame, and the mean for each part."""
    settings = DiffuserSettings(**{"fuse": False, "half": device.type != "cpu", **changes})
    tuning = Tuning(device, settings.half, settings.fuse, settings.compile, settings.cuda_graphs)
    model, parts = random_model(preset, device), Parts()
    engine = DiffuserEngine(model, tuning, AutoencoderTiny() if settings.tiny_autoencoder else None)
    stream = DiffuserStream(engine, settings)
    if warm:
        stream.warm_up()
    if device.type == "cpu" and not settings.compile:
        parts.watch(model)
    (shot, gbuffer, _), latent = stream.read(frames[0]), torch.randn(1, *engine.latent_shape).to(device)
    stream._last = shot, Past(gbuffer[:, :3], gbuffer, latent)
    clock, seconds = time.process_time if device.type == "cpu" else time.perf_counter, []
    for frame in frames[1:]:
        started = clock()
        picture = stream.render(frame)
        seconds.append(clock() - started)
    assert picture.std() > 0, "the weights overflowed, so the timing means nothing"
    return statistics.median(seconds), {part: total / len(seconds) for part, total in parts.items()}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--preset", choices=PRESETS, default="sd15")
    parser.add_argument("--device", type=torch.device, default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--only", nargs="+", metavar="ROW", help="these rows, beside the paper's")
    parser.add_argument("--frames", type=int, default=20)
    parser.add_argument("--clip", type=Path, help="by default the kart sample is recorded")
    options = parser.parse_args()
    full_size, on_gpu = options.preset == "sd15", options.device.type == "cuda"
    count = options.frames if on_gpu or not full_size else 1
    torch.set_flush_denormal(True)
    print(
        describe(),
        torch.cuda.get_device_name() if on_gpu else f"CPU seconds, {torch.get_num_threads()} threads",
    )
    print(f"{'':18}{'frame':>9}{'a second':>10}{'speed-up':>10}", *(f"{part:>8}" for part in PARTS))
    with tempfile.TemporaryDirectory() as folder:
        path = options.clip or Path(folder, "kart.agr")
        if not options.clip:
            record = ["record", "kart", "-o", path, "--headless", "--seed", 1, "--frames", count + 1]
            subprocess.run([*AGR, *map(str, record)], check=True, capture_output=True)
        found = {}
        for name, changes in rows(full_size, on_gpu).items():
            if options.only and name not in ("paper", *options.only):
                continue
            with open_clip(path) as clip:
                frames = list(clip[: count + 1])
            found[name], parts = measure(PRESETS[options.preset], options.device, changes, frames, count > 1)
            figures = f"{found[name]:9.4f}{1 / found[name]:10.3f}{found['paper'] / found[name]:9.2f}x"
            print(f"{name:18}{figures}", *(f"{parts.get(p, 0):8.4f}" for p in PARTS if parts), flush=True)
    if full_size and "fast" in found and found["paper"] < TARGET * found["fast"]:
        raise SystemExit(f"The fast configuration is under {TARGET} times the paper's.")


if __name__ == "__main__":
    main()
