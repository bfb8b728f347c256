"""Measures what a look has made harder to see: each kind, region and text against its surroundings.

Differences are in CIELAB. Something is lost if it stood out in the game's own picture, and now does not.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import Literal, NamedTuple

import numpy as np

from anygame_sdk.frame import Array, Entity, Frame, Text
from anygame_sdk.looks.arrays import Box, counts_within
from anygame_sdk.looks.cast import GAME, Cast
from anygame_sdk.looks.casting.traits import by_kind
from anygame_sdk.looks.perception import difference, lab, lab_of

#: Gives the RGB pixels of a box of the window.
Crop = Callable[[Box], Array]
Sort = Literal["kind", "hue", "region", "text"]

#: A difference of this much is enough, however much there was. Below it, half of what there was must remain.
_ENOUGH: dict[Sort, float] = {"kind": 22.0, "hue": 20.0, "region": 16.0, "text": 25.0}
_KEPT = 0.5
_FAINT = 12.0  # what stood out by less was not meant to
_DYED = 0.25  # the share of a figure, nearest to the game's colour for it, that gives its colour
_ENTITIES = 3  # that are measured of each kind
_SAMPLE = 40  # pixels a side that are read around each
_TEXTS = 40
_REGIONS = 12
_STEP = 2  # pixels between those that are read of a region
_LEAST_REGION = 0.003  # of the window
_BOLD = 30.0  # lines that the game drew fainter than this are only texture


class Loss(NamedTuple):
    sort: Sort
    name: str  # of a kind or a material, or a text's words
    other: str  # the kind or material that it can be taken for
    raw: float
    styled: float
    on_dark: bool = False  # what surrounds it is now dark


class _Seen(NamedTuple):
    contrast: float
    color: Array
    is_on_dark: bool


def cropper(picture: Array) -> Crop:
    return lambda box: picture[box[1] : box[3], box[0] : box[2], :3]


def lost_kinds(frame: Frame, cast: Cast, styled: Crop) -> Iterator[Loss]:
    """Those that sink into their ground, and pairs that share their art and have lost their colours."""
    groups = {kind: best for kind, group in by_kind(frame).items() if (best := clearest(frame, group))}
    raw = cropper(frame.passes["color"])
    was, now = ({kind: _seen(frame, groups[kind], crop) for kind in groups} for crop in (raw, styled))
    for kind in groups:
        if _is_lost("kind", was[kind].contrast, now[kind].contrast):
            yield Loss("kind", kind, "", was[kind].contrast, now[kind].contrast, now[kind].is_on_dark)
    for one, other in combinations(
        [kind for kind in groups if kind in cast.kinds and cast.kinds[kind].art != GAME], 2
    ):
        before, after = (math.dist(seen[one].color, seen[other].color) for seen in (was, now))
        are_alike = cast.kinds[one].art == cast.kinds[other].art and _are_as_large(
            groups[one][0], groups[other][0]
        )
        if are_alike and _is_lost("hue", before / 2, after):  # only part of a drawing takes the colour
            yield Loss("hue", one, other, before, after)


def faint_kind(frame: Frame, entities: list[Entity], styled: Crop) -> Loss | None:
    """For play, where the game's own picture is not at hand: its colours stand in for it."""
    now = _seen(frame, entities, styled)
    was = min(difference(entities[0].color, material.color) for material in frame.materials)
    was = _ENOUGH["kind"] / _KEPT if was > _FAINT else was
    is_lost = _is_lost("kind", was, now.contrast)
    return Loss("kind", entities[0].kind, "", was, now.contrast, now.is_on_dark) if is_lost else None


def lost_regions(frame: Frame, cast: Cast, styled: Array) -> Iterator[Loss]:
    """Neighbouring materials whose border has gone from `styled`, which is RGB and has no HUD."""
    some = np.s_[::_STEP, ::_STEP]
    plane, is_bare = frame.passes["material"][some], frame.passes["instance"][some] == 0
    counts = np.bincount(plane.ravel(), minlength=len(frame.materials))[: len(frame.materials)]
    roles = [art.role if (art := cast.materials.get(each.name)) else "ground" for each in frame.materials]
    large = [i for i in np.argsort(-counts)[:_REGIONS].tolist() if counts[i] > _LEAST_REGION * plane.size]
    masks = {i: (plane == i) & is_bare for i in large}
    if len(masks) < 2:
        return
    near = {i: counts_within(mask, 3) > 0 for i, mask in masks.items()}
    for one, other in combinations(masks, 2):
        sides = masks[one] & near[other], masks[other] & near[one]
        if (
            min(side.sum() for side in sides) < 30
            or roles[one] == roles[other] == "backdrop"
            or roles[one] == "marking"
        ):
            continue
        was = _gap(frame.passes["color"][some], sides)
        now = max(_gap(styled[some], sides), _gap(styled[some], (masks[one], masks[other])))
        if _is_lost("region", was, now) and (was > _BOLD or roles[other] != "marking"):
            on_dark = bool(lab(styled[some][sides[0]][:2000])[:, 0].mean() < 55)
            yield Loss("region", frame.materials[other].name, frame.materials[one].name, was, now, on_dark)


def _gap(picture: Array, masks: tuple[Array, Array]) -> float:
    one, other = (picture[mask] for mask in masks)
    return math.dist(*(lab(side[:: len(side) // 2000 + 1]).mean(axis=0) for side in (one, other)))


def lost_texts(frame: Frame, styled: Array) -> Iterator[Loss]:
    """`styled` is the whole picture, with its HUD."""
    if not frame.has_strokes("hud") or "hud" not in frame.stored:
        return
    texts = [stroke for stroke in frame.drawing.layer("hud") if isinstance(stroke, Text)][:_TEXTS]
    for text in texts:
        box = _within(text.box, 2, frame.size)
        if text.alpha < 255 or min(box[2] - box[0], box[3] - box[1]) < 8:
            continue
        hud = frame.stored["hud"][box[1] : box[3], box[0] : box[2]]
        share = hud[..., 3:] / 255
        raw = (hud[..., :3] * share + cropper(frame.passes["color"])(box) * (1 - share)).astype(np.uint8)
        was, now = _spread(raw), _spread(cropper(styled)(box))
        if _is_lost("text", was, now):
            yield Loss("text", text.words, "", was, now)


def _is_lost(sort: Sort, raw: float, styled: float) -> bool:
    return raw > _FAINT and styled < min(_ENOUGH[sort], _KEPT * raw)


def _spread(pixels: Array) -> float:
    """How far a text's letters, with any outline, are from most of its box."""
    colors = lab(pixels).reshape(-1, 3)
    return float(np.quantile(np.linalg.norm(colors - np.median(colors, axis=0), axis=1), 0.96))


def clearest(frame: Frame, entities: list[Entity]) -> list[Entity]:
    """Those that are whole, and neither flashing nor fading."""
    width, height = frame.size
    clear = (
        each
        for each in entities
        if each.visible > 0.9
        and each.opacity > 0.9
        and not each.tint[3]
        and each.state not in ("hurt", "die")
        if min(each.box[2:]) > 2
        and 0 <= each.box[0] <= width - each.box[2]
        and 0 <= each.box[1] <= height - each.box[3]
    )
    return list(islice(clear, _ENTITIES))


def _seen(frame: Frame, entities: list[Entity], crop: Crop) -> _Seen:
    """The medians over `entities`. Art need not fill its box, so the pixels that differ most count."""
    found = []
    for entity in entities:
        x, y, width, height = entity.box
        margin = max(min(width, height) // 2, 30 - min(width, height))  # a small body has larger art
        left, top, right, bottom = box = _within(entity.box, margin, frame.size)
        down, across = (bottom - top) // _SAMPLE + 1, (right - left) // _SAMPLE + 1
        colors = lab(crop(box)[::down, ::across])
        rows, columns = np.arange(top, bottom, down)[:, None], np.arange(left, right, across)
        beyond = np.maximum(
            np.maximum(x - columns, columns + 1 - x - width), np.maximum(y - rows, rows + 1 - y - height)
        )
        inside, outside = colors[beyond <= 1], colors[beyond > margin / 2]
        if len(inside) and len(outside):
            around = np.median(outside, axis=0)
            gaps = np.linalg.norm(inside - around, axis=1)
            busy = float(np.median(np.linalg.norm(outside - around, axis=1)))
            art = inside[gaps >= min(_FAINT, gaps.max())]
            strays = np.linalg.norm(art - lab_of(entity.team or entity.color), axis=1)
            own = art[strays <= np.quantile(strays, _DYED)]
            found.append((float(np.quantile(gaps, 0.8)) - busy, *own.mean(axis=0), around[0]))
    middle = np.median(found, axis=0) if found else np.full(5, math.nan)
    return _Seen(float(middle[0]), middle[1:4], bool(middle[4] < 50))


def _are_as_large(one: Entity, other: Entity) -> bool:
    return all(0.75 < a / b < 1.33 for a, b in zip(one.box[2:], other.box[2:], strict=True))


def _within(box: Sequence[int], margin: int, window: tuple[int, int]) -> Box:
    x, y, width, height = box
    right, bottom = min(x + width + margin, window[0]), min(y + height + margin, window[1])
    return max(x - margin, 0), max(y - margin, 0), max(right, 0), max(bottom, 0)
