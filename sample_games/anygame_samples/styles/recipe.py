"""Makes a look from a style. Subjects, tiles and skies are its own art; only the network is trained."""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
from PIL import Image

from anygame_samples.finished import FinishedPass
from anygame_samples.finished.canvas import PERIOD
from anygame_samples.finished.style import open_style
from anygame_samples.styles import stages
from anygame_samples.styles.posing import SCALE, pose_subject
from anygame_samples.styles.roster import FLOORS, WALLS
from anygame_sdk.frame import Array
from anygame_sdk.looks.format.store import save_look
from anygame_sdk.looks.look import FEATURES, SKY_BOTTOM, SKY_TOP, FinishName, Look, Subject, Texture
from anygame_server.backend import Example, Progress

MAX_BYTES = 4_000_000
#: WebP quality, and the step between the phases that are kept.
_ECONOMIES = ((90, 1), (84, 1), (76, 1), (86, 2), (70, 2))
_STAGES = ((stages.patchwork, 16), (stages.level, 12), (stages.landscape, 6))
_PANORAMA = (40, -5)  # degrees of elevation that a style's sky spans
_SKY_SIZE = (3600, 573)


def make_subjects(name: str, progress: Progress) -> dict[str, Subject]:
    subjects: dict[str, Subject] = {}
    with FinishedPass(SCALE, name) as finished:
        for subject in finished.style.models:
            progress("Posing subjects", len(subjects) / len(finished.style.models))
            subjects[subject] = pose_subject(finished, subject)
    return subjects


def paint_scenery(name: str, trained: Look | None = None) -> Look:
    """A look without subjects. It has the network and features of `trained`, or none."""
    style = open_style(name)
    materials = {
        material: Texture(
            material,
            style.surfaces[material].paint(),
            trained.materials[material].features if trained else np.zeros(FEATURES, np.uint8),
        )
        for material in (*FLOORS, *WALLS)
    }
    network = trained.network if trained else {}
    look = Look(name, {}, materials, PERIOD, network, _sky(style.sky()), backdrop=style.backdrop())
    finish = next((finish for finish in get_args(FinishName) if finish == name), None)
    return replace(look, origin="modelled", finish=finish)


def train_scenery(look: Look, steps: int, progress: Progress) -> Look:
    """Teach the network the style's edges and haze. Needs the train extra."""
    import torch

    from anygame_server.fitting.network import train_network
    from anygame_server.fitting.plates import build_plates
    from anygame_server.fitting.selections import select_frames

    torch.set_num_threads(1)
    random = np.random.default_rng(0)
    examples: list[Example] = []
    with FinishedPass(2, look.name) as finished:
        for stage, count in _STAGES:
            progress("Finishing ground", len(examples) / len(_STAGES))
            frames = [stage(random) for _ in range(count)]
            examples.append(Example(frames, [finished.render(frame) for frame in frames]))
    plates = build_plates(select_frames(examples, lambda *_: None), lambda *_: None)
    return train_network(look, plates, steps, lambda _, share: progress("Training the network", share))


def save(look: Look, path: Path) -> None:
    """At the best quality that keeps within `MAX_BYTES`, or else the worst that is bearable."""
    for quality, step in _ECONOMIES:
        subjects = {name: replace(s, sheet=s.sheet[:, ::step]) for name, s in look.subjects.items()}
        save_look(replace(look, subjects=subjects), path, quality=quality)
        if path.stat().st_size <= MAX_BYTES:
            return


def _sky(panorama: Array) -> Array:
    """A style's panorama over the elevations that a look holds."""
    top, bottom = _PANORAMA
    elevations = np.linspace(math.degrees(SKY_TOP), math.degrees(SKY_BOTTOM), 2 * _SKY_SIZE[1])
    rows = ((top - elevations) / (top - bottom) * len(panorama)).astype(int).clip(0, len(panorama) - 1)
    return np.asarray(Image.fromarray(panorama[rows]).resize(_SKY_SIZE, Image.Resampling.BOX))
