"""Which frames of a clip are worth painting."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from anygame_sdk.frame import Array, Entity, Frame
from anygame_sdk.frame.passes.camera import eye_position

MAX_SAMPLES = 240  # frames looked at, evenly spaced
_FACINGS, _FACINGS_IN_3D = 8, 24
_PLAIN = 0.3  # the clarity from which an entity is in plain view
_PLAIN_SHARE = 0.25  # of the most that any frame shows of a material
_LASTING = 0.02  # the share of frames that must show a material
_SKIP = 7  # pixels between those that are counted; a prime, so as not to fall in step with a grid
_STRIDE = 3  # pixels to a cell, in measuring crowds

_Thing = tuple[str, str]  # "kind" or "material", and its name


@dataclass(frozen=True)
class ChosenFrames:
    frames: list[int]  # the most useful first
    kinds_left: list[str]  # what none of them shows in plain view
    materials_left: list[str]


@dataclass(frozen=True)
class _FrameContents:
    poses: Counter[tuple[str, int]]  # clarity summed by kind and facing
    kinds: set[str]  # those in plain view
    areas: Counter[str]  # of the boxes, by kind
    materials: dict[str, int]  # bare pixels


def choose_frames(frames: Sequence[Frame], most: int = 3, *, fill: bool = False) -> ChosenFrames:
    """The fewest frames, up to `most`, that show every kind and material, the most useful first.

    With `fill`, those that teach most are added until there are `most`.
    """
    samples = np.linspace(0, len(frames) - 1, min(len(frames), MAX_SAMPLES)).round().astype(int).tolist()
    views = {index: _view(frames[index]) for index in samples}
    missed = set(frames[-1].kinds).difference(*(view.kinds for view in views.values()))
    views |= {index: _view(frames[index]) for index in _glimpses(frames, missed) if index not in views}
    views = {index: view for index, view in views.items() if view.poses} or views
    if frames[-1].camera.is_3d:
        _favour_usual_facings(list(views.values()))
    largest, weights = _lasting_materials(list(views.values())), _weights(views.values())
    shown = {index: _shown(view, largest) for index, view in views.items()}
    chosen: list[int] = []
    while len(chosen) < min(most, len(views)):
        best = _best_addition(chosen, views, shown, weights)
        if chosen and not fill and shown[best] <= _between(chosen, shown):
            break
        chosen.append(best)
    for _ in range(len(chosen) - 1):  # the earlier choices were made without knowing the later ones
        chosen = [*chosen[1:], _best_addition(chosen[1:], views, shown, weights)]
    chosen.sort(key=lambda index: (-len(shown[index]), index))
    things = {("kind", kind) for view in views.values() for kind, _ in view.poses}
    left = sorted((things | {("material", name) for name in largest}) - _between(chosen, shown))
    return ChosenFrames(chosen, *([name for sort, name in left if sort == s] for s in ("kind", "material")))


def _glimpses(frames: Sequence[Frame], kinds: set[str]) -> list[int]:
    """A few frames for each of the kinds that come and go between the samples."""
    seen = defaultdict(list)
    for index, frame in enumerate(frames if kinds else ()):
        for kind in kinds.intersection(entity.kind for entity in frame.entities):
            seen[kind].append(index)
    return [index for found in seen.values() for index in found[len(found) // 8 :: len(found) // 4 + 1]]


def _favour_usual_facings(views: list[_FrameContents]) -> None:
    """A chase camera sees a car mostly from behind, and a painting of a skid would stand in for that."""
    counts, most = Counter(pose for view in views for pose in view.poses), Counter[str]()
    for (kind, _), count in counts.items():
        most[kind] = max(most[kind], count)
    for view in views:
        for pose in view.poses:
            view.poses[pose] *= counts[pose] / most[pose[0]]  # type: ignore[assignment]


def _lasting_materials(views: list[_FrameContents]) -> dict[str, int]:
    """The most that any frame shows of each material, but for those of a passing flash or title."""
    counts = Counter(name for view in views for name in view.materials)
    lasting = [name for name, count in counts.items() if count >= _LASTING * len(views)]
    return {name: max(view.materials.get(name, 0) for view in views) for name in lasting}


def _weights(views: Iterable[_FrameContents]) -> dict[str, float]:
    """Kinds matter more the more of the screen they fill. The mean weight is about 1."""
    areas: Counter[str] = Counter()
    for view in views:
        areas.update(view.areas)
    return {kind: math.sqrt(len(areas) * area / areas.total()) for kind, area in areas.items()}


def _between(chosen: list[int], shown: dict[int, set[_Thing]]) -> set[_Thing]:
    return set().union(*(shown[index] for index in chosen))


def _best_addition(
    chosen: list[int],
    views: dict[int, _FrameContents],
    shown: dict[int, set[_Thing]],
    weights: dict[str, float],
) -> int:
    known = _between(chosen, shown)
    poses = sum((views[index].poses for index in chosen), Counter())

    def worth(index: int) -> tuple[int, float]:
        # Neighbouring frames show the same poses on the same ground.
        apart = min((abs(index - other) for other in chosen), default=0) / (max(views) + 1)
        return len(shown[index] - known), _lessons(poses + views[index].poses, weights) + min(apart, 0.2)

    return max((index for index in views if index not in chosen), key=worth)


def _lessons(poses: Counter[tuple[str, int]], weights: dict[str, float]) -> float:
    """How much these sightings teach. A new kind is worth more than a new facing, and that than a repeat."""
    kinds: dict[str, float] = defaultdict(float)
    for (kind, _), clarity in poses.items():
        kinds[kind] += math.log1p(2 * clarity)
    return sum(weights[kind] * math.sqrt(facings) for kind, facings in kinds.items())


def _shown(view: _FrameContents, largest: dict[str, int]) -> set[_Thing]:
    materials = {name for name, area in largest.items() if view.materials.get(name, 0) >= _PLAIN_SHARE * area}
    return {("kind", kind) for kind in view.kinds} | {("material", name) for name in materials}


def _view(frame: Frame) -> _FrameContents:
    poses: Counter[tuple[str, int]] = Counter()
    kinds, sizes = set(), Counter[str]()
    for entity, clarity in zip(frame.entities, _clarities(frame).tolist(), strict=True):
        poses[entity.kind, _facing(entity, frame)] += clarity
        sizes[entity.kind] += max(entity.box[2] * entity.box[3], 1) if clarity else 1
        if clarity >= _PLAIN:
            kinds.add(entity.kind)
    material, instance = (frame.passes[name].ravel()[::_SKIP] for name in ("material", "instance"))
    areas = np.bincount(material[instance == 0]).tolist()
    return _FrameContents(
        poses, kinds, sizes, {m.name: n for m, n in zip(frame.materials, areas, strict=False) if n}
    )


def _facing(entity: Entity, frame: Frame) -> int:
    if not frame.camera.is_3d:
        return round(entity.heading / math.tau * _FACINGS) % _FACINGS
    x, _, z = np.subtract(entity.position, eye_position(frame.camera))
    return round((entity.heading - math.atan2(z, x)) / math.tau * _FACINGS_IN_3D) % _FACINGS_IN_3D


def _clarities(frame: Frame) -> Array:
    """From 0 to 1 for each entity: whole, unflashed, large enough to paint and with room around it."""
    boxes = np.array([entity.box for entity in frame.entities], float).reshape(-1, 4)
    corners, sides = boxes[:, :2], np.maximum(boxes[:, 2:], 1)
    on_screen = (np.minimum(corners + sides, frame.size) - np.maximum(corners, 0)).clip(0) / sides
    plain = [e.visible**2 * e.opacity * (0.2 if e.tint[3] else 1) for e in frame.entities]
    size = (sides.max(axis=1) / 24).clip(None, 1) if frame.camera.is_3d else 1
    return plain * on_screen.prod(axis=1) ** 3 * size * (1 - 0.6 * _crowding(corners, sides, frame.size))


def _crowding(corners: Array, sides: Array, size: tuple[int, int]) -> Array:
    """The share of each box, grown to where art reaches, that another such box covers."""
    cells = np.array(size) // _STRIDE + 1
    low = ((corners - sides / 4) // _STRIDE).clip(0, cells - 1).astype(int)
    high = ((corners + sides * 1.25) // _STRIDE).clip(0, cells - 1).astype(int) + 1
    windows = [np.s_[top:bottom, left:right] for (left, top), (right, bottom) in zip(low, high, strict=True)]
    count = np.zeros(cells[::-1], np.int32)
    for window in windows:
        count[window] += 1
    crowded = count > 1
    return np.array([np.count_nonzero(crowded[window]) / crowded[window].size for window in windows])
