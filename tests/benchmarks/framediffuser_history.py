"""Tests the paper's main claim, on a scene whose light only the previous picture can tell.

    python tests/benchmarks/framediffuser_history.py FOLDER [--steps N | --seconds S] [--toy]

It trains the compact model once for each ablation, in parallel, and rolls each out for 3,000 frames from one
true picture. FOLDER gets report.md and sheet.png. A second run with the same --steps resumes the first.
"""

import argparse
import json
import multiprocessing
import os
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from framediffuser_valley import SIDE, TIMES, Valley, flight
from PIL import Image

from anygame_server.devices import best_device
from anygame_server.framediffuser.checkpoint import load_checkpoint
from anygame_server.framediffuser.engine import DiffuserEngine
from anygame_server.framediffuser.hardware import Tuning
from anygame_server.framediffuser.settings import DiffuserSettings
from anygame_server.framediffuser.stream import DiffuserStream
from anygame_server.framediffuser.training.choices import chosen
from anygame_server.framediffuser.training.frames import Frames
from anygame_server.framediffuser.training.sources import training_frame
from anygame_server.framediffuser.training.trainer import Trainer, new_model
from anygame_server.training import TrainingRun

#: Each model's folder, its row, and how its training differs.
ARMS = {
    "whole": ("The whole recipe", {}),
    "neither": ("No self-conditioning and no noise", {"generated": 0, "noise": 0}),
    "unlit": ("No irradiance", {"irradiance": False}),
    "noise": ("Noise alone", {"generated": 0}),
    "own": ("Self-conditioning alone", {"noise": 0}),
}
SHARED = ("autoencoder", "stage1")
RUN = 8  # frames in a row, in training
DENOISING_STEPS = 4
SPANS = ((1, 10), (11, 100), (101, 1000), (1001, 3000))
SHOWN = (1, 10, 100, 1000, 3000)


@dataclass(frozen=True)
class Plan:
    size: tuple[int, int] = (128, 80)
    places: int = 128  # each is flown over at every time of day, so no G-buffer tells which it is
    batch: int = 32
    shared_steps: int = 2000  # for each of SHARED
    steps: int = 4000  # a quarter in stage 2 and the rest in stage 3, as in the paper
    pool: int = 500
    frames: int = 3000
    skies: int = 4  # rollouts for each time of day, each with its own clouds and noise

    def recipe(self, arm):
        later = {"stage2": self.steps // 4, "stage3": self.steps - self.steps // 4}
        papers = {"warp": 0, "pool": self.pool, "pools": 15, "pool_steps": DENOISING_STEPS}
        settings = dict.fromkeys(SHARED, self.shared_steps) | later | papers | ARMS[arm][1]
        return chosen("compact", {**settings, "batch": self.batch}, size=self.size)


TOY = Plan((48, 32), places=2, batch=2, shared_steps=4, steps=8, pool=4, frames=20, skies=2)
SMALL = Plan((64, 48), batch=8, shared_steps=1200, steps=2400, pool=200, skies=2)
valley = cache(Valley)


@cache
def training_frames(size, places):
    scene, rng, card = valley(1, size), np.random.default_rng(1), Plan(size).recipe("whole")[0].card

    def examples():
        for path in (flight(rng, RUN) for _ in range(places)):
            for hour, clouds in enumerate(rng.uniform(0, SIDE, (len(TIMES), 2))):
                for index, corner in enumerate(path):
                    picture = scene.truth(index, corner, clouds)[hour]
                    yield training_frame(scene.frame(index, corner), picture, card, follows=index > 0)

    return Frames(examples(), size, Path(tempfile.gettempdir()))


def train(folder, plan, arm, *, only_shared=False):
    """Returns the median seconds of a step in the last stage."""
    preset, recipe = plan.recipe(arm)
    frames, moments = training_frames(plan.size, plan.places), defaultdict(list)

    def report(stage, share):
        moments[stage].append(time.monotonic())
        if share == 1:
            print(f"{folder.name}: {stage} took {moments[stage][-1] - moments[stage][0]:.0f} s", flush=True)

    run = TrainingRun(folder, precision="fp32", validations=1, report=report)
    torch.manual_seed(run.seed)
    model, trainer = new_model(preset), Trainer(recipe, frames, frames.part(slice(RUN)), run)
    trainer.train_without_history(model) if only_shared else trainer.train(model, preset.rank)
    return statistics.median(np.diff([*moments.values()][-1])) if moments else 0


class Abreast(DiffuserEngine):
    """Runs one stream from many first pictures at once, since all of them have the same G-buffers."""

    def __init__(self, folder, firsts):
        device = best_device(mps=False)
        super().__init__(load_checkpoint(folder), Tuning(device, cuda_graphs=device.type == "cuda"))
        self._firsts, self._generator = firsts.to(device), torch.Generator(device).manual_seed(0)
        self.starts, self.pictures = 0, None

    def remember(self, picture, gbuffer):
        self.starts += 1
        return super().remember(self._firsts, self._each(gbuffer))

    def recall(self, past, noise, shift, *, keep_latent):
        return super().recall(past, self._noise(), shift, keep_latent=keep_latent)

    def paint(self, gbuffer, cues, noise, text, steps):
        past = super().paint(self._each(gbuffer), map(self._each, cues), self._noise(), text, steps)
        self.pictures = past.picture
        return past

    def _each(self, values):
        return values.expand(len(self._firsts), -1, -1, -1)

    def _noise(self):
        shape = len(self._firsts), *self.latent_shape
        return torch.randn(shape, generator=self._generator, device=self.device)


def errors(pictures, truth, extremes):
    """Mean squared errors for each rollout. Pictures are (skies, times, 3, height, width)."""
    shaded, sunlit = extremes
    lift, sun = pictures[:, :, None] - shaded, sunlit - shaded
    clear = ((lift * sun).sum(-3, keepdim=True) / (sun.square().sum(-3, keepdim=True) + 1e-8)).clamp(0, 1)
    nearest = (lift - clear * sun).square().mean((-3, -2, -1)).min(-1)

    def against(other):
        return (pictures - other).square().mean((-3, -2, -1))

    # A rollout that began in another light is this one's with a wrong first picture.
    found = {
        "true": against(truth),
        "wrong time": sum(against(truth.roll(by, 1)) for by in range(1, len(TIMES))) / (len(TIMES) - 1),
        "wrong clouds": against(truth.roll(1, 0)),
        "any light": nearest.values,
        "time shown": nearest.indices,
    }
    return {name: values.flatten().tolist() for name, values in found.items()}


def roll_out(folder, plan, *, history=True):
    """Over another valley. Scores are saved as they come. Returns the median seconds of a frame."""
    scene, rng = valley(2, plan.size), np.random.default_rng(2)
    skies, path = rng.uniform(0, SIDE, (plan.skies, 2)), flight(rng, plan.frames + 1)

    def truth(index):
        return torch.tensor(np.stack([scene.truth(index, path[index], sky) for sky in skies])).movedim(-1, -3)

    engine, name = Abreast(folder, truth(0).flatten(0, 1)), "rollout" if history else "cold"
    stream = DiffuserStream(engine, DiffuserSettings(steps=DENOISING_STEPS, history=history))
    if history:
        stream.start_from(scene.truth(0, path[0], skies[0])[0])
    scores, strips, moments = {}, [], []
    for index in range(1, plan.frames + 1):
        stream.render(scene.frame(index, path[index]))
        moments.append(time.monotonic())
        if index <= 10 or index % (10 if index <= 100 else 20) == 0:
            true, extremes = truth(index), torch.tensor(scene.extremes(path[index])).movedim(-1, -3)
            pictures = engine.pictures.unflatten(0, true.shape[:2])
            scores[index] = errors(pictures / 255, true.to(engine.device) / 255, extremes.to(engine.device))
        if index in SHOWN:
            strips.append(torch.stack([true[0], pictures[0].cpu()]).movedim(-3, -1).numpy())
        if index % 500 == 0 or index == plan.frames:
            (folder / f"{name}.json").write_text(json.dumps(scores))
            np.save(folder / f"{name}.npy", strips)
    assert engine.starts == history, "the stream took the flight for a cut"
    return statistics.median(np.diff(moments))


def pilot(pool, plan):
    """Every arm in brief, so that a fault shows at once. Returns the seconds of a step and of a frame."""
    brief = replace(plan, places=1, shared_steps=2, steps=min(plan.steps, 100), frames=plan.frames // 10)
    with tempfile.TemporaryDirectory() as scratch:
        folders, briefs = (
            [Path(scratch, f"pilot-{arm}") for arm in ARMS],
            [replace(brief, pool=4)] * len(ARMS),
        )
        return max(pool.map(train, folders, briefs, ARMS)), max(pool.map(roll_out, folders, briefs))


def prepare(plan, _):
    training_frames(plan.size, plan.places)


def run_arm(folder, plan, arm):
    for stage in SHARED:
        shutil.copytree(folder / "shared" / stage, folder / arm / stage, dirs_exist_ok=True)
    train(folder / arm, plan, arm)
    roll_out(folder / arm, replace(plan, frames=min(plan.frames, 100)), history=False)
    roll_out(folder / arm, plan)


def decibels(scores, name, first=1, last=3000):
    """PSNR for each rollout, as the mean over its frames. Frames that stand for more weigh more."""
    scored = np.array([int(index) for index in scores])
    weights = np.diff(scored, prepend=0) * ((first <= scored) & (scored <= last))
    values = -10 * np.log10([row[name] for row in scores.values()])
    return np.average(values, axis=0, weights=weights) if weights.any() else np.full(values.shape[1], np.nan)


def tables(folder):
    def row(*cells):
        return "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else cell for cell in cells) + " |"

    def read(arm, name):
        return json.loads((folder / arm / f"{name}.json").read_text())

    yield row("First ten frames, after", "The true picture", "Other clouds", "Another time of day", "None")
    yield row(*["---"] * 5)
    for arm, (title, _) in ARMS.items():
        warm = [
            decibels(read(arm, "rollout"), name, 1, 10) for name in ("true", "wrong clouds", "wrong time")
        ]
        yield row(title, *(each.mean() for each in (*warm, decibels(read(arm, "cold"), "true", 1, 10))))
    yield ""
    yield row("Frames", *(f"{a:,}-{b:,}" for a, b in SPANS), "All", "Range", "In any light", "Time kept")
    yield row(*["---"] * (len(SPANS) + 5))
    for arm, (title, _) in ARMS.items():
        scores = read(arm, "rollout")
        each, shown = decibels(scores, "true"), np.array([one["time shown"] for one in scores.values()])
        kept = (shown == np.arange(len(each)) % len(TIMES)).all(axis=0)
        spans = (decibels(scores, "true", *span).mean() for span in SPANS)
        rest = f"{each.min():.1f}-{each.max():.1f}", decibels(scores, "any light").mean()
        yield row(title, *spans, each.mean(), *rest, f"{kept.sum()} of {len(kept)}")


def sheet(folder):
    """The truth and then each arm, in rows: one time of day at each of SHOWN, then the others at the end."""
    found = [np.load(folder / arm / "rollout.npy") for arm in ARMS]
    rows = [found[0][:, 0], *(strips[:, 1] for strips in found)]
    return Image.fromarray(np.vstack([np.hstack([*row[:, 0], *row[-1, 1:]]) for row in rows]))


def main():
    started = time.monotonic()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--steps", type=int, help=f"of stages 2 and 3 together; by default {Plan.steps}")
    length.add_argument("--seconds", type=float, help="take as many steps as let the whole run end in time")
    parser.add_argument("--toy", action="store_true", help="only show that it runs")
    parser.add_argument("--small", action="store_true", help="for a CPU")
    parser.add_argument("--processes", type=int, default=min(len(ARMS) + 1, os.cpu_count()))
    options = parser.parse_args()
    folder, plan = options.folder, TOY if options.toy else SMALL if options.small else Plan()
    plan = replace(plan, steps=options.steps or plan.steps)
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(options.processes, spawn, torch.set_num_threads, (1,)) as pool:
        shared = pool.submit(train, folder / "shared", plan, "whole", only_shared=True)
        if options.seconds:
            step, frame = pilot(pool, plan)
            print(f"A step takes {step * 1e3:.0f} ms, and a frame {frame * 1e3:.0f} ms.", flush=True)
            list(pool.map(partial(prepare, plan), ARMS))
            shared.result()
            turns = -(-len(ARMS) // options.processes)
            left = (options.seconds - (time.monotonic() - started)) / turns - 1.2 * frame * plan.frames
            plan = replace(plan, steps=max(int(0.85 * left / step) // 100 * 100, TOY.steps))
        shared.result()
        print(f"{plan}, after {time.monotonic() - started:.0f} s", flush=True)
        list(pool.map(partial(run_arm, folder, plan), ARMS))
    device = torch.cuda.get_device_name() if torch.cuda.is_available() else "CPU"
    seconds = time.monotonic() - started
    heading = f"{plan}\n{device}, {os.cpu_count()} cores, PyTorch {torch.__version__}, {seconds:.0f} s\n"
    (folder / "report.md").write_text(report := "\n".join([heading, *tables(folder), ""]))
    sheet(folder).save(folder / "sheet.png")
    print(report)


if __name__ == "__main__":
    main()
