"""The sprite frames and tiles that a Cast gives, as plain pictures for another engine."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from statistics import median_low
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import STATES, Array, Entity, Frame
from anygame_sdk.looks.cast import Cast, MaterialArt
from anygame_sdk.looks.draw_list import Blit
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.finishes.masks import as_picture
from anygame_sdk.looks.format.export import cell_picture, cell_size, spread
from anygame_sdk.looks.look import Look, Subject
from anygame_sdk.looks.painting.entities import EntityComposer
from anygame_sdk.looks.painting.user_subjects import UserSubjects
from anygame_sdk.looks.scenery.finished.coats import coat_of
from anygame_sdk.looks.scenery.finished.grid import BLOCK, PERIOD
from anygame_sdk.looks.scenery.finished.manners import MANNERS
from anygame_sdk.looks.scenery.finished.swatches import Swatches
from anygame_sdk.looks.settings import SETTINGS

LOOPED = ("idle", "move")
RATE = 60  # times a second that an entity is drawn, to find its cels
_SECONDS = 4
_SAMPLED_FRAMES = 120
_PACE = 3.0  # body lengths a second, for what was not seen to move
_MAX_FACINGS = 8


class Cel(NamedTuple):
    pixels: Array  # straight RGBA, with the entity's middle at its centre. All of a kind's have one size
    ticks: int  # how long it shows, at `RATE`


#: By name: a state, and for a subject that has several facings, `move_90` and so on, clockwise from right.
Animations = dict[str, list[Cel]]


def kind_animations(look: Look, cast: Cast, frames: Sequence[Frame]) -> Iterator[tuple[str, Animations]]:
    """For each kind that `frames` show, facing right."""
    user = UserSubjects(look)
    if not look.finish or cast.view == "3d":
        user.follow(cast)
        subjects = user.look.subjects
        return ((kind, _poses(subjects[art.art])) for kind, art in cast.kinds.items() if art.art in subjects)
    found = (
        (kind, _acted(look, cast, *seen)) for kind, seen in _clearest(frames).items() if kind in cast.kinds
    )
    return ((kind, animations) for kind, animations in found if animations)


def material_tile(look: Look, cast: Cast, art: MaterialArt) -> Array | None:
    """Seamless RGB, a texel to a pixel. A sky, a marking and what keeps the game's own picture have none."""
    if art.source in ("look", "user"):
        (user := UserSubjects(look)).follow(cast)
        if (texture := user.look.materials.get(art.art)) is None:
            return None
        tile = np.asarray(Image.fromarray(texture.tile).resize((look.period,) * 2, Image.Resampling.BOX))
        return (tile * art.shade).clip(0, 255).astype(np.uint8)
    if not look.finish or art.source == "game" or art.color is None or art.role in ("backdrop", "marking"):
        return None
    swatches = Swatches(look, MANNERS[look.finish], SETTINGS[cast.setting], 1.0)
    coat, blocks, grain = coat_of(art, art.color), range(PERIOD // BLOCK), swatches.manner.grain
    planes = np.block([[swatches.paint(coat, x, y, bare=True) for x in blocks] for y in blocks])
    return planes.clip(0, 255).astype(np.uint8).transpose(1, 2, 0).repeat(grain, 0).repeat(grain, 1)


def _poses(subject: Subject) -> Animations:
    facings, phases = subject.sheet.shape[:2]
    ticks = max(round(RATE * (subject.stride / _PACE or 1) / phases), 1)
    rows, size = spread(facings, _MAX_FACINGS), cell_size(subject, subject.sheet.shape[2])
    names = {row: f"move_{round(360 * row / facings)}" if row else "move" for row in rows}
    moves = {
        name: [Cel(cell_picture(pose, size), ticks) for pose in subject.sheet[row]]
        for row, name in names.items()
    }
    return {"idle": moves["move"][:1], **moves}


def _clearest(frames: Sequence[Frame]) -> dict[str, tuple[Frame, Entity]]:
    """For each kind, an entity that is whole, settled and of its usual colour."""
    best: dict[str, tuple[tuple[float, ...], Frame, Entity]] = {}
    for frame in (frames[index] for index in range(0, len(frames), len(frames) // _SAMPLED_FRAMES + 1)):
        for each in frame.entities:
            score = round(each.visible, 1), each.state in LOOPED, not each.tint[3], min(each.age, 0.5)
            if each.kind not in best or score > best[each.kind][0]:
                best[each.kind] = score, frame, each
    return {kind: (frame, entity) for kind, (_, frame, entity) in best.items()}


def _acted(look: Look, cast: Cast, frame: Frame, entity: Entity) -> Animations:
    """What play itself shows of `entity` in each state, as it stays where it is."""
    assert look.finish
    composer, alone = EntityComposer(FINISHES[look.finish], look.subjects, look.art), copy(frame)
    speed = math.hypot(*entity.velocity) or _PACE * max(entity.box[2:])
    entity = replace(entity, heading=0.0, flip=False, tint=(0, 0, 0, 0), opacity=1.0, age=9.0)
    runs: dict[str, list[tuple[list[Blit], int]]] = {}
    for state in STATES:
        shown = []
        for seconds in (tick / RATE for tick in range(_SECONDS * RATE)):
            alone.time, distance = seconds, speed * seconds * (state == "move")
            alone.entities = (replace(entity, state=state, state_age=seconds, distance=distance),)
            shown.append(composer.compose(alone, cast))
        runs[state] = _once([[*run] for _, run in itertools.groupby(shown, _identity)], state in LOOPED)
    x, y, width, height = entity.box
    middle = x + width // 2, y + height // 2
    blits = [blit for run in runs.values() for blits, _ in run for blit in blits]
    if not blits:
        return {}
    across, down = (
        max(
            max(middle[axis] - at[axis], at[axis] + each.pixels.shape[1 - axis] - middle[axis])
            for each, at in blits
        )
        for axis in (0, 1)
    )
    corner, size = (middle[0] - across, middle[1] - down), (2 * across, 2 * down)
    return {state: [Cel(_laid(blits, corner, size), n) for blits, n in run] for state, run in runs.items()}


def _identity(blits: list[Blit]) -> list[tuple[bytes, tuple[int, int]]]:
    return [(bitmap.pixels.tobytes(), at) for bitmap, at in blits]


def _once(runs: list[list[list[Blit]]], is_looped: bool) -> list[tuple[list[Blit], int]]:
    """One cycle of `runs`, each of which repeats one picture. The first and last are cut short or held."""
    usual = median_low(map(len, runs[1:-1] or runs[:1])) if len(runs) > 1 else RATE
    if is_looped and len(runs) > 3:
        runs = runs[1:-1]
        seen = [_identity(run[0]) for run in runs]
        period = next(count for count in range(1, len(seen) + 1) if seen[count:] == seen[:-count])
        return [(run[0], len(run)) for run in runs[:period]]
    return [(run[0], len(run)) for run in runs[:-1]] + [(runs[-1][0], usual)]


def _laid(blits: list[Blit], corner: tuple[int, int], size: tuple[int, int]) -> Array:
    picture = Image.new("RGBA", size)
    for bitmap, (x, y) in blits:
        picture.alpha_composite(as_picture(bitmap.pixels).convert("RGBA"), (x - corner[0], y - corner[1]))
    return np.asarray(picture)[..., [2, 1, 0, 3]]
