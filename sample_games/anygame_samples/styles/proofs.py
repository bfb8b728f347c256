"""Quick pictures of a style, for whoever is drawing it."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from anygame_samples.finished import FinishedPass
from anygame_samples.finished.gpu import FinishedPassError
from anygame_samples.finished.style import open_style
from anygame_samples.styles import stages
from anygame_samples.styles.posing import SCALE, pose_subject
from anygame_sdk import Frame, open_clip
from anygame_sdk.folders import cache_folder

_WIDTH = 1456
#: The seconds of each sample's play to skip, to reach a busy moment.
_SKIPS = {"tower_defense": 110, "survivor": 42, "kart": 4}


def subjects(name: str, only: Sequence[str]) -> Image.Image:
    """A few poses of each subject, half as large again as the look holds them, on the style's main ground."""
    with FinishedPass(SCALE + 1, name) as finished:
        style = finished.style
        names = {model: subject for subject, model in style.models.items()}
        ground = Image.fromarray(np.tile(style.surfaces["grass"].paint(), (1, 3, 1)))
        pictures = []
        for subject in [names[style.model(kind)] for kind in only] or style.models:
            sheet = pose_subject(finished, subject, sketch=True).sheet
            poses = Image.fromarray(np.hstack([row[i % len(row)] for i, row in enumerate(sheet)]))
            picture = ground.crop((0, 0, *poses.size))
            picture.paste(poses, mask=poses)
            pictures.append((subject, picture))
    return _page(sorted(pictures, key=lambda pair: pair[1].height))


def tiles(name: str, only: Sequence[str]) -> Image.Image:
    """Tiles, rolled so that a seam would cross the middle, and the two skies."""
    style = open_style(name)
    skies = {"backdrop": style.backdrop, "sky": style.sky}
    painters = {material: surface.paint for material, surface in style.surfaces.items()} | skies
    if unknown := set(only) - set(painters):
        raise FinishedPassError(f"There is no {', '.join(unknown)}. Use any of: {', '.join(painters)}.")
    pictures = []
    for material in only or painters:
        pixels = painters[material]()
        shift = (0 if material in skies else len(pixels) // 2, pixels.shape[1] // 2)
        picture = Image.fromarray(np.roll(pixels, shift, axis=(0, 1)))
        picture.thumbnail((_WIDTH, _WIDTH) if material in skies else (_WIDTH // 4, _WIDTH // 4))
        pictures.append((material, picture))
    return _page(pictures)


def ground(name: str, only: Sequence[str]) -> Image.Image:
    """How materials meet: from above, from the side and in 3D."""
    random = np.random.default_rng(1)
    frames = {stage.__name__: stage(random) for stage in (stages.patchwork, stages.level, stages.landscape)}
    return _finished(name, {key: frame for key, frame in frames.items() if key in only or not only})


def samples(name: str, only: Sequence[str]) -> Image.Image:
    return _finished(name, {sample: _moment(sample) for sample in _SKIPS if sample in only or not only})


def _moment(sample: str) -> Frame:
    """One frame of a sample, recorded the first time that it is wanted."""
    path = cache_folder() / "proofs" / f"{sample}.agr"
    if not path.exists():
        options = f"--headless --seed 1 --frames 8 -- --skip {_SKIPS[sample]}".split()
        record = [sys.executable, "-m", "anygame_cli", "record", sample, "-o", str(path)]
        subprocess.run([*record, *options], check=True, stdout=subprocess.DEVNULL)
    with open_clip(path) as clip:
        frame = clip[len(clip) - 1]
        frame.stored = dict(frame.stored)
        return frame


def _finished(name: str, frames: dict[str, Frame]) -> Image.Image:
    with FinishedPass(1, name) as finished:
        return _page([(label, Image.fromarray(finished.render(frame))) for label, frame in frames.items()])


def _page(pictures: Sequence[tuple[str, Image.Image]]) -> Image.Image:
    """Labelled pictures in rows."""
    corners, x, y, bottom = [], 0, 0, 1
    for _, picture in pictures:
        if x + picture.width > _WIDTH:
            x, y = 0, bottom
        corners.append((x, y))
        x, bottom = x + picture.width, max(bottom, y + picture.height)
    page = Image.new("RGB", (_WIDTH, bottom), "#303030")
    for (label, picture), (x, y) in zip(pictures, corners, strict=True):
        page.paste(picture, (x, y))
        ImageDraw.Draw(page).text((x + 3, y + 1), label, "white", stroke_width=1, stroke_fill="black")
    return page


PROOFS = {proof.__name__: proof for proof in (subjects, tiles, ground, samples)}
