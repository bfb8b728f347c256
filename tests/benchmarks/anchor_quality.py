"""How like its anchor picture a repainted look is, and how well its entities show.

python tests/benchmarks/anchor_quality.py CLIP PICTURE...    # needs transformers too
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import ResNetModel

import anygame_sdk as agr
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.format.store import save_look
from anygame_server.backend import Options
from anygame_server.fitting.anchor import apply_anchor
from anygame_server.fitting.anchor.artwork import SIDE
from anygame_server.fitting.colors import to_lab, to_rgb
from anygame_server.look_backend import open_live

JUDGE = "microsoft/resnet-50"  # not the model that the look is optimised with


def patches(judge, picture):
    """The features of its second stage, one row for each 8 by 8 pixels."""
    pixels = (picture / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    with torch.no_grad():
        hidden = judge.embedder(torch.tensor(pixels).float().permute(2, 0, 1)[None])
        for stage in judge.encoder.stages[:2]:
            hidden = stage(hidden)
    return hidden[0].flatten(1).T


def style_distance(ours, art):
    """The cosine distance from each patch to the nearest of the other picture, averaged both ways."""
    ours, art = (torch.nn.functional.normalize(rows - art.mean(0)) for rows in (ours, art))
    apart = 1 - ours @ art.T
    return float(apart.amin(0).mean() + apart.amin(1).mean()) / 2


def contrasts(frames, pairs):
    """For each kind, the mean Oklab distance of its pixels from the ground that they cover."""
    found = {}
    for frame, (picture, bare) in zip(frames, pairs, strict=True):
        apart = np.linalg.norm(to_lab(picture) - to_lab(bare), axis=-1)
        for entity in frame.entities:
            if (inside := frame.passes["instance"] == entity.id).any():
                found.setdefault(entity.kind, []).append(apart[inside].mean())
    return [np.mean(values) for values in found.values()]


def rendered(look, frames):
    renderer = open_live(Options(look=look))
    return [(renderer.render(frame), renderer.render(replace(frame, entities=()))) for frame in frames]


def palette_only(pairs, art):
    """The baseline: the same pictures with the mean and deviation of the artwork's colours."""
    ours, theirs = (to_lab(picture).reshape(-1, 3) for picture in (pairs[-1][0], art))
    gain = theirs.std(0) / ours.std(0)
    return [[to_rgb((to_lab(p) - ours.mean(0)) * gain + theirs.mean(0)) for p in pair] for pair in pairs]


def main(clip_path, *anchors):
    torch.set_num_threads(1)
    judge, clip = ResNetModel.from_pretrained(JUDGE), agr.open_clip(clip_path)
    frames = [clip[len(clip) * i // 5] for i in range(1, 5)]
    before = rendered(None, frames)
    print("anchor, method, style distance, mean contrast, lowest kind's contrast")
    for anchor in map(Path, anchors):
        start = time.process_time()
        look, _ = apply_anchor(open_look(None), anchor, clip, clip.config, lambda stage, share: None)
        seconds = time.process_time() - start
        image = Image.open(anchor).convert("RGB")
        scale = SIDE / (image.width * image.height) ** 0.5
        art = np.asarray(image.resize((round(image.width * scale), round(image.height * scale))))
        with tempfile.TemporaryDirectory() as folder:
            save_look(look, Path(folder, "x.look"))
            after = rendered(Path(folder, "x.look"), frames)
        methods = {
            "before": before,
            "palette only": palette_only(before, art),
            f"anchor {seconds:.0f} s": after,
        }
        wanted = patches(judge, art)
        for method, pairs in methods.items():
            distance, kinds = style_distance(patches(judge, pairs[-1][0]), wanted), contrasts(frames, pairs)
            print(
                f"{anchor.stem}, {method}, {distance:.3f}, {np.mean(kinds):.3f}, {min(kinds):.3f}", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
