"""What a clip shows, found from a few of its frames."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from anygame_sdk.config import Casting, Config
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.cast import KindArt, MaterialArt
from anygame_sdk.looks.casting.materials import MaterialCasting
from anygame_sdk.looks.casting.names import chosen
from anygame_sdk.looks.casting.subjects import SubjectCasting
from anygame_sdk.looks.casting.traits import by_kind
from anygame_sdk.looks.look import SKY_BOTTOM, SKY_TOP, Look

_SAMPLES = 16


@dataclass
class ClipSurvey:
    """A clip as one look would play it."""

    parts: dict[str, KindArt] = field(default_factory=dict)
    grounds: dict[str, MaterialArt] = field(default_factory=dict)  # the most widespread first
    kind_frames: dict[str, int] = field(default_factory=dict)  # where each is seen best
    material_frames: dict[str, int] = field(default_factory=dict)
    areas: dict[str, int] = field(default_factory=dict)  # each material's pixels in its best frame
    is_3d: bool = False


def survey(look: Look, frames: Sequence[Frame], config: Config) -> ClipSurvey:
    kinds, materials, found = SubjectCasting(look, config), MaterialCasting(look, config), ClipSurvey()
    views: dict[str, float] = {}
    samples = list(_samples(frames))
    for _, frame in samples:
        materials.setting.watch(frame)
    for index, frame in samples:
        kinds.watch(frame)
        found.is_3d |= frame.camera.is_3d
        for kind, entities in by_kind(frame).items():
            view = max(entity.visible * entity.box[2] * entity.box[3] for entity in entities)
            if view > views.get(kind, -1):
                views[kind], found.kind_frames[kind] = view, index
        counts = np.bincount(frame.passes["material"].ravel(), minlength=len(frame.materials))
        for material, ground, count in zip(frame.materials, materials.watch(frame), counts, strict=False):
            if count:
                found.grounds[material.name] = ground
            if count > found.areas.get(material.name, 0):
                found.areas[material.name], found.material_frames[material.name] = int(count), index
    grounds = {name: found.grounds[name] for name in sorted(found.areas, key=lambda n: -found.areas[n])}
    return replace(found, parts=kinds.parts, grounds=grounds)


def castable(config: Config, look: Look) -> Config:
    """`config` without the castings that name what the look lacks: they were written for another."""

    def known(choices: dict[str, str], names: list[str]) -> dict[str, str]:
        kept = {}
        for key, value in choices.items():
            try:
                kept[key] = chosen(key, value, names, "")
            except LookError:
                continue
        return kept

    casting = Casting(
        kinds=known(config.casting.kinds, list(look.subjects)),
        materials=known(config.casting.materials, look.material_names),
    )
    return replace(config, casting=casting)


def flat_sky(look: Look) -> Array | None:
    """What a side view shows as sky."""
    if look.backdrop is not None or look.sky is None:
        return look.backdrop
    return look.sky[: round(len(look.sky) * SKY_TOP / (SKY_TOP - SKY_BOTTOM)) or 1]


def _samples(frames: Sequence[Frame]) -> Iterator[tuple[int, Frame]]:
    """Evenly spaced frames, and between them the first frame of whatever those miss."""
    spaced = np.unique(np.linspace(0, len(frames) - 1, min(len(frames), _SAMPLES)).round().astype(int))
    found = {index: frames[index] for index in spaced.tolist()}
    if not found:
        return
    last = found[len(frames) - 1]

    def add_first(has: Callable[[Frame], bool]) -> None:
        after = min(index for index, frame in found.items() if has(frame))
        before = max((index for index in found if index < after), default=0)
        first = bisect_left(frames, True, before, after, key=has)
        found[first] = frames[first]

    for kind in last.kinds:
        if not any(entity.kind == kind for frame in found.values() for entity in frame.entities):
            add_first(lambda frame, kind=kind: kind in frame.kinds)  # type: ignore[misc]
    shown = np.zeros(1 << 16, bool)
    for frame in found.values():
        shown[frame.passes["material"][::2, ::2]] = True
    for i in np.flatnonzero(~shown[: len(last.materials)]).tolist():
        add_first(lambda frame, i=i: i < len(frame.materials))  # type: ignore[misc]
    yield from sorted(found.items())
