"""Trains the compact FrameDiffuser on the kart sample, and scores it and its ablations on other play.

Clips, models and rollouts are kept in FOLDER, so a second run only does what is missing.
"""

import argparse
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import framediffuser_clips as clips
import numpy as np
from look_steadiness import warped_error
from machine import AGR, describe
from PIL import Image
from scoring import boxes, decibels
from skimage.metrics import structural_similarity

from anygame_sdk import open_clip
from anygame_sdk.frame.passes.camera import matrices
from anygame_server import look_backend as looks
from anygame_server.backend import Options
from anygame_server.framediffuser import backend as framediffuser

LONG, WINDOW, SHORT = 3000, 500, 300  # frames
ABLATIONS = {
    "unconditioned": ["--set=generated=0", "--set=noise=0"],
    "unlit": ["--set=irradiance=false"],
    "independent": ["--set=cold=1"],
}
#: Each row's model and switches.
ROWS = {
    "The whole recipe": ("full", {}),
    "No self-conditioning and no noise": ("unconditioned", {}),
    "No irradiance": ("unlit", {}),
    "Independent frames": ("independent", {}),
    "warp=false": ("full", {"warp": False}),
    "keep_latent=true": ("full", {"keep_latent": True}),
    "steps=1, not distilled": ("full", {"steps": 1}),
    "Distilled to one step": ("distilled", {}),
    "A look": ("look", {}),
    "The base-colour pass": ("basecolor", {}),
    "The truth": ("target", {}),
}


def trained(folder, name):
    """Ablations share the whole recipe's autoencoder and stage 1, and have as many steps after it."""
    output = folder / ("full" if name == "distilled" else name)
    model = output / "1-step" if name == "distilled" else output
    if not (model / "anygame.json").exists():
        for stage in ("autoencoder", "stage1") if name in ABLATIONS else ():
            shutil.copytree(trained(folder, "full") / stage, output / stage, dirs_exist_ok=True)
        flags = ["--distil=1"] if name == "distilled" else ABLATIONS.get(name, [])
        data = [*clips.training(folder), "--validation", clips.validation(folder), "--validations=2"]
        subprocess.run(
            [*AGR, "train", "framediffuser", *data, "--preset=compact", *flags, "-o", output], check=True
        )
    return model


def renderer(folder, name, switches):
    if name in ("basecolor", "target"):
        return lambda frame: frame.passes[name]
    if name != "look":
        settings = {"weights": str(trained(folder, name)), **switches}
        return framediffuser.open_live(Options(settings=settings)).render
    look = folder / "kart.look"
    if not look.exists():  # storybook would lend the true art
        subprocess.run([*AGR, "fit", *clips.training(folder), "--look=clay", "-o", look], check=True)
    return looks.open_live(Options(look=look)).render


def rollout(folder, path, row, count):
    """(frame, picture) for those of the first `count` frames that have a target. No renderer is given one."""
    name, switches = ROWS[row]
    stem = "-".join([path.stem, name, *(f"{key}-{value}" for key, value in switches.items())])
    kept = folder / "rollouts" / f"{stem}.npy"
    with open_clip(path) as clip:
        scored = [frame for frame in clip[:count] if "target" in frame.stored]
        if not kept.exists() or len(np.load(kept, mmap_mode="r")) < len(scored):
            render, pictures = renderer(folder, name, switches), []
            for frame in scored if name in ("target", "basecolor", "independent") else clip[:count]:
                picture = render(frame if name == "target" else blind(frame))
                pictures += [picture.copy()] if "target" in frame.stored else []
            kept.parent.mkdir(exist_ok=True)
            np.save(kept, pictures)
    return list(zip(scored, np.load(kept), strict=False))


def blind(frame):
    return replace(frame, stored={name: frame.stored[name] for name in frame.stored if name != "target"})


def errors(frame, picture):
    return ((picture.astype(np.float32) - frame.stored["target"]) ** 2).mean(axis=-1)


def psnr(shown, where=lambda frame: ...):
    return decibels([errors(frame, picture)[where(frame)].ravel() for frame, picture in shown])


def scores(shown):
    ssim = np.mean([structural_similarity(p, frame.stored["target"], channel_axis=-1) for frame, p in shown])
    flicker = np.mean([warped_error(*zip(*shown[i : i + 2], strict=True)) for i in range(0, len(shown), 2)])
    return f"{psnr(shown):.2f} | {psnr(shown, boxes):.2f} | {ssim:.3f} | {flicker:.2f}"


def long_rollouts(folder):
    starts = range(0, LONG, WINDOW)
    print("| Frames from |", *(f"{start} |" for start in starts), "All | Least gain |")
    base = rollout(folder, clips.held_out(folder), "The base-colour pass", LONG)
    for row in ("Distilled to one step", "The whole recipe", "The base-colour pass"):
        shown = rollout(folder, clips.held_out(folder), row, LONG)
        windows = [psnr([pair for pair in shown if 0 <= pair[0].index - start < WINDOW]) for start in starts]
        gain = min(psnr([ours]) - psnr([theirs]) for ours, theirs in zip(shown, base, strict=True))
        print(f"| {row} |", *(f"{value:.2f} |" for value in (*windows, psnr(shown), gain)), flush=True)


def ablations(folder):
    print("| | PSNR | In entity boxes | SSIM | Flicker |")
    for row in ROWS:
        print(f"| {row} | {scores(rollout(folder, clips.held_out(folder), row, SHORT))} |", flush=True)


def unseen_track(folder):
    for row in ("The whole recipe", "A look", "The base-colour pass", "The truth"):
        print(f"| {row} | {scores(rollout(folder, clips.unseen_track(folder), row, SHORT))} |", flush=True)


def with_object(frame, donor, entity):
    """`frame` with one of `donor`'s entities in the same place on screen. The cameras are equally high."""
    mask, number = donor.stored["instance"] == entity.id, 1 + max(each.id for each in frame.entities)
    turn = matrices(frame.camera)[0][:3, :3].T @ matrices(donor.camera)[0][:3, :3]
    normal = ((donor.stored["normal"] - 127.5) @ turn.T + 128).clip(0, 255)
    stored = {name: values.copy() for name, values in blind(frame).stored.items()}
    stored["instance"][mask] = number
    for name, values in {
        "normal": normal,
        "depth": donor.stored["depth"],
        "color": donor.stored["color"],
    }.items():
        stored[name][mask] = values[mask]
    player = next(each for each in frame.entities if each.kind == "PlayerKart")
    return replace(
        frame, stored=stored, entities=(*frame.entities, replace(entity, id=number, velocity=player.velocity))
    )


def added_object(folder):
    """Adds the largest crate that fits on empty road to frame 19 of a rollout."""
    with open_clip(clips.held_out(folder)) as clip:
        *before, host = clip[:20]
        crates = [(f, e) for f in clip[19::20] for e in f.entities if e.kind == "Crate" and e.visible > 0.99]
        free = [(f, e) for f, e in crates if not host.stored["instance"][f.stored["instance"] == e.id].any()]
        donor, crate = max(free, key=lambda pair: (pair[0].stored["instance"] == pair[1].id).sum())
    mask, edited, pictures = donor.stored["instance"] == crate.id, with_object(host, donor, crate), []
    for last in (blind(host), edited):
        render = renderer(folder, "full", {})
        pictures.append([render(frame) for frame in (*map(blind, before), last)][-1])
    without, added = (psnr([(donor, picture)], lambda _: mask) for picture in pictures)
    change = np.abs(pictures[0].astype(int) - pictures[1]).mean(axis=-1)
    print(f"Against a crate's true art: {without:.1f} dB without it, {added:.1f} dB with it added.")
    print(f"Mean change: {change[mask].mean():.1f} of 255 on it, {change[~mask].mean():.1f} elsewhere.")
    line = [edited.passes["basecolor"], pictures[1], pictures[0], donor.stored["target"]]
    Image.fromarray(np.hstack(line)).save(folder / "added.png")


def sheet(folder):
    """Base colour, ten steps, one step and the truth, early, midway and at the end of the long rollouts."""
    rows = ("The base-colour pass", "The whole recipe", "Distilled to one step", "The truth")
    shown = [rollout(folder, clips.held_out(folder), row, LONG) for row in rows]
    lines = [np.hstack([column[place][1] for column in shown]) for place in (1, len(shown[0]) // 2, -1)]
    Image.fromarray(np.vstack(lines)).save(folder / "sheet.png")


PARTS = {part.__name__: part for part in (long_rollouts, ablations, unseen_track, added_object, sheet)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    print(describe())
    for name in args.parts:
        print(f"\n{name}")
        PARTS[name](args.folder)
