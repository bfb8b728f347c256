"""The cases of gpu.py. Each calls the product as a command would, with `bench.report` for its progress."""

import statistics
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from unittest.mock import patch

import numpy as np
import torch
import transformers
from gpu_bench import Skipped
from gpu_weights import BACKENDS, PUBLISHED, published, save_sd15
from PIL import Image

from anygame_sdk import open_clip
from anygame_sdk.config import Config
from anygame_server import features
from anygame_server.backend import Canvas, Options
from anygame_server.captions import survey
from anygame_server.datasets.footage.detection import FootageDetector
from anygame_server.evaluation.sam3 import Sam3Detector
from anygame_server.fitting import fit_look
from anygame_server.framediffuser import backend as framediffuser
from anygame_server.framediffuser.inverse import trainer as inverse
from anygame_server.framediffuser.inverse.footage import found_passes, open_inverter
from anygame_server.framediffuser.training.choices import chosen
from anygame_server.framediffuser.training.sources import FrameSource
from anygame_server.framediffuser.training.trainer import train_framediffuser
from anygame_server.restyler.h3 import backend as h3
from anygame_server.restyler.h3.small import Sizes
from anygame_server.restyler.klein import backend as klein
from anygame_server.restyler.model import Window
from anygame_server.restyler.training.lora import train_lora
from anygame_server.restyler.training.recipe import LoraRecipe
from anygame_server.restyler.vace import backend as vace
from anygame_server.training import TrainingRun
from support import meadow, tiny_sam3
from support.frames import make_frame, write_clip
from support.tiny_features import save_features
from support.tiny_h3 import published_lora, save_lora
from support.training import paired_set

GAME = (640, 360)
#: An offloaded transformer's peak does not depend on its depth, so only one preset runs all 50 blocks.
BLOCKS = {"resident": 50, "offload": 50, "int8": 5, "minimal": 5}
SHARE_OF_EIGHT = 6  # blocks: the weights that each of eight GPUs holds in training
_LAUNCH = {"compile": True, "cuda_graphs": True}
_FAST = {"steps": 1, "keep_latent": True, "warp": True, "tiny_autoencoder": True}
FRAMEDIFFUSER = {
    "fast": _FAST | _LAUNCH,
    "paper": {"fuse": False},
    "paper-graphs": {"cuda_graphs": True},
    "fast-uncompiled": _FAST | {"cuda_graphs": True},
}


def weights(bench, name, **changes):
    """A context that gives a backend's folder. `changes` go into the configs of the networks named."""
    if bench.tiny:
        return nullcontext(bench.tiny_model(name))
    configs = {part: config | changes.get(part, {}) for part, config in PUBLISHED[name].items()}
    return published(configs, BACKENDS[name].REPOSITORY, bench.tiny_model(name), bench.folder / "model")


def preset_case(name, memory, run, bench):
    """`run(bench, settings, progress)` gives pictures. It has no more of the GPU than the preset asks for."""
    preset, blocks = BACKENDS[name].PRESETS[memory], BLOCKS[memory]
    if preset.int8 and not find_spec("torchao"):
        raise Skipped("it needs torchao")
    if not bench.tiny and not bench.has(preset.gpu):
        raise Skipped(f"it needs {preset.gpu} GB")
    with weights(bench, name, transformer_ref={"num_layers": blocks}) as folder:
        settings = {"weights": str(folder), "memory": memory, "skip_checks": True}
        if name == "h3":
            settings["lora"] = str(save_lora(bench.folder / "lora.safetensors", _lora(bench, blocks)))
            bench.notes += [] if bench.tiny else [f"{blocks} of 50 blocks"]
        with bench.measured(preset.gpu), patch.object(h3, "require_licence"):  # no licence covers noise
            pictures = run(bench, settings | {"device": str(bench.device)}, bench.report)
        assert pictures.std() > 0, "the weights overflowed"
        if bench.tiny and bench.on_gpu:
            bench.compare(pictures, run(bench, settings | {"device": "cpu"}, lambda *_: None), "the CPU's")


def _lora(bench, blocks):
    if bench.tiny:
        return published_lora()
    sizes = Sizes(hidden=5376, layers=blocks, heads=56, head_width=128, feed_forward=14336)
    return {name: tensor.bfloat16() for name, tensor in published_lora(sizes, rank=128).items()}


def later_window(backend, bench, settings, progress):
    """It needs more than the first, since it has an opening and an anchor. Offloading starts at step two."""
    few = {"size": "64x32", "window": 22 if backend is h3 else 9} if bench.tiny else {}
    steps = 1 if backend is h3 and not bench.tiny and BLOCKS[settings["memory"]] == 50 else 2
    model = backend.open_offline(Options(prompt="clay", settings=settings | few | {"steps": steps})).model
    frames = [make_frame(index, size=model.size, fps=model.fps) for index in range(2)]
    guide = np.stack([frames[tick % 2].passes["color"] for tick in range(model.windowing.longest)])
    opening = guide[: model.windowing.overlap]
    return model.paint(Window(guide, opening, None, survey(frames, Config()), frames, 0), progress)


def klein_picture(bench, settings, progress):
    size = (32, 32) if bench.tiny else (1024, 1024)
    canvas = Canvas(size, [make_frame(size=(64, 64) if bench.tiny else size).passes["color"]], seed=0)
    return klein.draw(Options(prompt="a fox", settings=settings, progress=progress), canvas)


def h3_training(bench):
    """One anchored pair is encoded, and trained on for two steps."""
    if not bench.tiny and not bench.has(80):
        raise Skipped("it needs 80 GB")
    size = {} if bench.tiny else {"frames": 124, "size": (1344, 768)}
    dataset = paired_set(bench.folder / "pairs", ["train"], **size)
    recipe = LoraRecipe(
        rank=2 if bench.tiny else 128, batch=1, epochs=2, warmup=1, anchor_share=1, offload=bench.on_gpu
    )
    with weights(bench, "h3", transformer_ref={"num_layers": SHARE_OF_EIGHT}) as folder, bench.measured():
        train_lora(dataset, folder, recipe, _run(bench))
    bench.notes += [] if bench.tiny else [f"{SHARE_OF_EIGHT} of 50 blocks, with --offload"]


def _run(bench):
    return TrainingRun(
        bench.folder / "run", validations=int(bench.tiny and bench.on_gpu), report=bench.report
    )


def _sd15(bench):
    if bench.tiny:
        return bench.tiny_model("framediffuser")
    return bench.shared("sd15", partial(save_sd15, device=bench.device))


def frame_rate(changes, bench):
    """From the game's passes to its picture at the game's size, with a previous frame in place."""
    folder = _sd15(bench)
    settings = {
        "weights": str(folder / "scene"),
        "device": str(bench.device),
        "tiny_weights": str(folder / "taesd"),
    }
    settings |= changes | ({"tiny_autoencoder": False, "compile": False} if bench.tiny else {})
    plain = settings | dict.fromkeys(_LAUNCH, False)
    frames, started = _game_frames(bench), bench.now()
    expected = None
    if bench.on_gpu and settings.get("cuda_graphs"):
        stream = framediffuser.open_live(Options(settings=plain))
        expected, started = np.stack([stream.render(frame) for frame in frames[:3]]), bench.now()
        del stream
    stream = framediffuser.open_live(Options(settings=settings if bench.on_gpu else plain))
    bench.notes.append(f"ready in {bench.now() - started:.0f} s")
    pictures = np.stack([stream.render(frame) for frame in frames[:3]])
    with bench.measured():
        bench.report("rendering")
        rendering, reading = (
            _median_seconds(bench, work, frames[3:]) for work in (stream.render, stream.read)
        )
    bench.notes.append(
        f"{1 / rendering:.1f} fps: {rendering * 1e3:.1f} ms a frame, {reading * 1e3:.1f} for its passes"
    )
    assert pictures.std() > 0, "the weights overflowed"
    if expected is not None:
        bench.compare(pictures, expected, "plain launches")


def _game_frames(bench):
    count = 5 if bench.tiny else 40
    if not bench.clip:
        return [
            make_frame(index, size=(96, 64) if bench.tiny else GAME, solid=True) for index in range(count)
        ]
    with open_clip(bench.clip) as clip:
        return [replace(frame, stored=dict(frame.stored)) for frame in clip[:count]]


def _median_seconds(bench, work, frames):
    times = [bench.now()]
    for frame in frames:
        work(frame)
        times.append(bench.now())
    return statistics.median(np.diff(times))


def _training_clip(bench):
    return [FrameSource(write_clip(bench.folder / "run.agr", 6, solid=True, target=True))]


def framediffuser_training(name, bench):
    """Every stage, a new pool of the model's own frames, and distilling."""
    stages = ["stage1", "stage2", "stage3", "distil", *["autoencoder"] * (name == "compact")]
    brief = dict.fromkeys([*stages, "pool", "pool_steps", "pools"], 2) | ({"batch": 1} if bench.tiny else {})
    base = str(_sd15(bench) / "sd") if name == "sd15" else None
    preset, recipe = chosen(name, brief, base=base, size=(48, 32) if bench.tiny else None)
    sources = _training_clip(bench)
    with bench.measured():
        train_framediffuser(sources, _run(bench), preset, recipe, None, 1)


def inverse_training(name, bench):
    """Training, and then what `agr import` does with a picture."""
    recipe = inverse.chosen(
        name, steps=1 if bench.tiny else 2, size=(48, 32) if bench.tiny else None, normals="view"
    )
    base = str(_sd15(bench) / "sd") if name == "sd15" else None
    run, sources = _run(bench), _training_clip(bench)
    with bench.measured():
        card = inverse.train_inverse(
            sources, run, replace(recipe, batch=1) if bench.tiny else recipe, base=base
        ).card
        bench.report("Loading")
        model = open_inverter(run.folder, card, str(bench.device))
        for _ in range(2):
            bench.report("Finding passes")
            found_passes(model, make_frame().passes["color"])


def sam3(bench):
    """Random weights find as many objects as there are queries, so there are ten for each phrase."""
    sizes = None if bench.tiny else {"detector_config": {"detr_decoder_config": {"num_queries": 10}}}
    with torch.device(bench.device):
        tiny_sam3.settings(bench.folder, sizes | {"max_num_objects": 20} if sizes else None)
    detector = Sam3Detector(Config(), str(bench.folder))
    frames = [
        make_frame(index, size=(96, 64) if bench.tiny else GAME) for index in range(2 if bench.tiny else 24)
    ]
    pictures = [frame.passes["color"] for frame in frames]
    detector.calibrate(frames, pictures, bench.report)
    with bench.measured():
        bench.report(f"tracking {len(frames)} frames")
        assert len(list(detector.detect(pictures))) == len(frames)


def footage(bench):
    """DETR, which finds people in footage for `agr dataset`."""
    small = {"depths": [1] * 4, "hidden_sizes": [8] * 4, "embedding_size": 8} if bench.tiny else {}
    layers = dict.fromkeys(["encoder_layers", "decoder_layers"], 1 if bench.tiny else 6)
    config = transformers.DetrConfig(backbone_config=transformers.ResNetConfig(**small), **layers)
    transformers.DetrForObjectDetection(config).save_pretrained(bench.folder)
    (bench.folder / "preprocessor_config.json").write_text('{"image_processor_type": "DetrImageProcessor"}')
    detector = FootageDetector(str(bench.folder))
    with bench.measured():
        for index in range(2):
            bench.report("finding")
            detector.find(make_frame().passes["color"], index)


def fit(bench):
    """`agr fit`, with finished pictures and an anchor."""
    if not bench.on_gpu:
        raise Skipped("the tests of fitting run this on a CPU")
    save_features(bench.folder)
    example = meadow.example(0, 40)
    Image.fromarray(example.targets[0]).save(anchor := bench.folder / "anchor.png")
    with patch.dict("os.environ", {features.FOLDER_VARIABLE: str(bench.folder)}), bench.measured():
        fit_look([example], bench.folder / "fitted.look", bench.report, anchor=anchor, base="storybook")


_RUNS = {"klein": klein_picture, "vace": partial(later_window, vace), "h3": partial(later_window, h3)}
#: The slowest to get ready is first, and those that need most of the GPU are last.
CASES = {
    **{f"framediffuser-{name}": partial(frame_rate, changes) for name, changes in FRAMEDIFFUSER.items()},
    **{f"train-framediffuser-{name}": partial(framediffuser_training, name) for name in ("compact", "sd15")},
    **{f"train-inverse-{name}": partial(inverse_training, name) for name in inverse.RECIPES},
    "fit": fit,
    "footage": footage,
    "sam3": sam3,
    **{
        f"{name}-{memory}": partial(preset_case, name, memory, run)
        for name, run in _RUNS.items()
        for memory in reversed(BACKENDS[name].PRESETS)
    },
    "train-h3": h3_training,
}
