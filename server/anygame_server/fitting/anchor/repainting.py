"""The order of work: a quick coat on everything, then brushwork where the clip will show it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.look import SKY, Look
from anygame_server.backend import Progress
from anygame_server.devices import best_device
from anygame_server.features import Features
from anygame_server.fitting.anchor.artwork import study
from anygame_server.fitting.anchor.borders import retrain_network
from anygame_server.fitting.anchor.brushwork import refine
from anygame_server.fitting.anchor.grounds import choose_coats, repaint_scenery
from anygame_server.fitting.anchor.subjects import brush, recolor
from anygame_server.fitting.colors import to_rgb
from anygame_server.fitting.survey import ClipSurvey, survey

_SHEET_STEPS = 200  # shared among the clip's materials
_NETWORK_STEPS = 200
_MAX_REFINED = 8


def repaint(
    look: Look,
    picture: Array,
    frames: Sequence[Frame],
    config: Config,
    progress: Progress,
    on_draft: Callable[[Look], None],
    effort: float,
) -> tuple[Look, list[str]]:
    def stage(name: str, start: float, end: float) -> Callable[[float], None]:
        progress(name, start)
        return lambda share: progress(name, start + (end - start) * share)

    def steps(count: float) -> int:
        return math.ceil(count * effort)

    stage("Studying the anchor picture", 0.0, 0.1)
    clip = survey(look, frames, config)
    features = Features(best_device())
    art, areas = study(picture, features), _areas(look, clip)
    used = list(areas)
    ramp = np.linspace(0, 1, 11)
    grade = art.grade((ramp + np.interp(ramp, np.linspace(0.2, 1, 11), art.tones)) / 2)
    coats = choose_coats(look, art, grade, used)
    floors = [coats[name].color for name in used if name != SKY or not clip.is_3d][:3]

    tick = stage("Repainting subjects", 0.1, 0.3)
    cast = [look.subjects[part.art] for part in clip.parts.values()]
    subjects = dict(look.subjects)
    for done, subject in enumerate(recolor(list(dict.fromkeys([*cast, *subjects.values()])), art, floors)):
        tick(done / len(subjects))
        subjects[subject.name] = brush(subject, art, floors[0])
    new = replace(repaint_scenery(look, coats, grade, clip.is_3d), subjects=subjects)
    on_draft(new)

    new = retrain_network(
        look, new, grade, used, steps(_NETWORK_STEPS), stage("Repainting borders", 0.3, 0.5)
    )
    on_draft(new)

    shares = np.sqrt([areas[name] for name in used[:_MAX_REFINED]])
    shares, start = (shares / shares.sum()).tolist(), 0.5
    for name, share in zip(used, shares, strict=False):
        coat, tick = coats[name], stage("Brushing the ground", start, start + share / 2)
        count = steps(_SHEET_STEPS * min(share, 0.5))
        coats[name] = replace(coat, sheet=refine(coat.sheet, coat.swatches, features, count, tick))
        start += share / 2
    new = replace(repaint_scenery(look, coats, grade, clip.is_3d), subjects=subjects, network=new.network)
    colors = ", ".join(f"{name} #{to_rgb(coats[name].color).tobytes().hex()}" for name in used)
    return new, [f"anchor: repainted {len(subjects)} subjects and {len(coats)} materials ({colors})"]


def _areas(look: Look, clip: ClipSurvey) -> dict[str, int]:
    """The pixels that each of the look's materials covers in the clip, the largest first."""
    areas = {next(iter(look.materials)): 1} if all(g.art == SKY for g in clip.grounds.values()) else {}
    for name, ground in clip.grounds.items():
        areas[ground.art] = areas.get(ground.art, 0) + clip.areas[name]
    if clip.is_3d and look.sky is not None:
        areas.setdefault(SKY, max(areas.values()))
    return dict(sorted(areas.items(), key=lambda pair: -pair[1]))
