"""What is missing from a game's art, or hard to read in it, each with what to do."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from anygame_sdk.art_making.commission import Commission
from anygame_sdk.art_making.needs import BACKDROP, KindNeed, MaterialNeed
from anygame_sdk.frame import Array
from anygame_sdk.looks.art.index import index_of
from anygame_sdk.looks.art.values import ArtFile
from anygame_sdk.looks.legibility import cropper, lost_kinds
from anygame_sdk.looks.perception import difference, lab, lab_of
from anygame_sdk.names import printable

Sort = Literal["missing", "problem", "faint", "alike", "proportions", "seam", "busy"]

_OUT_OF_SHAPE = 1.7  # times its entity's proportions, from which a figure no longer covers its body
_APART, _ALIKE = 40.0, 14.0  # CIELAB differences: between two kinds in the game, and between their files
_BUSY = 9.0  # a spread of lightness in a floor's tile
_LOUD = 22.0  # and between a decoration and its floor
_SEAM = 10.0  # levels


@dataclass(frozen=True)
class Finding:
    sort: Sort
    name: str  # of a kind, a material or a file; "" for one of the Cast's problems
    text: str


def findings(job: Commission, pictures: Mapping[int, Array]) -> list[Finding]:
    """`pictures` are styled frames, by their places in the clip."""
    problems = [Finding("problem", "", text) for text in job.needs.cast.problems]
    faint = [each for each in _faint(job, pictures) if not any(f"'{each.name}'" in p.text for p in problems)]
    found = [
        *_missing(job),
        *problems,
        *faint,
        *_alike(job),
        *_proportions(job),
        *_tiles(job),
        *_decoration(job),
    ]
    return list({(each.sort, each.name or each.text): each for each in found}.values())


def _missing(job: Commission) -> Iterator[Finding]:
    """What agr.toml casts is as its author wants it."""
    needs: list[KindNeed | MaterialNeed] = [*job.needs.kinds, *job.needs.materials]
    for need in needs:
        if need.stem and need.art.source != "user" and need.art.reason != "agr.toml":
            name = BACKDROP if need.stem == BACKDROP else need.name
            yield Finding("missing", name, f"{printable(name)} has no art of yours. Draw {need.file}.")


def _faint(job: Commission, pictures: Mapping[int, Array]) -> Iterator[Finding]:
    for place, picture in pictures.items():
        for loss in lost_kinds(job.frames[place], job.needs.cast, cropper(picture)):
            if loss.sort == "kind":
                ways = ("lighter", "darker")[:: 1 if loss.on_dark else -1]
                yield Finding(
                    "faint",
                    loss.name,
                    f"{printable(loss.name)} is hard to see in frame {place}: its contrast was "
                    f"{loss.raw:.0f} and is {max(loss.styled, 0):.0f}. "
                    f"Make it {ways[0]}, or what lies behind it {ways[1]}.",
                )


def _own_files(job: Commission) -> Iterator[tuple[KindNeed, ArtFile]]:
    return ((need, job.art.files[need.art.files[0][0]]) for need in job.needs.kinds if need.art.files)


def _alike(job: Commission) -> Iterator[Finding]:
    """Kinds of one size that the game told apart by colour. Those that share a file are dyed or outlined."""
    undyed = [
        (need, file)
        for need, file in _own_files(job)
        if not (need.art.keeps_color or any(layer.dye for layer in file.cels[0].layers))
    ]
    for (one, its), (other, theirs) in combinations(undyed, 2):
        is_as_large = all(0.7 < a / b < 1.4 for a, b in zip(one.size, other.size, strict=True))
        were_apart = difference(one.shown, other.shown) > _APART
        if is_as_large and were_apart and difference(its.color, theirs.color) < _ALIKE:
            names = f"{printable(one.name)} and {printable(other.name)}"
            yield Finding("alike", names, f"{names} are alike in size and colour. Keep the game's hues.")


def _proportions(job: Commission) -> Iterator[Finding]:
    for need, file in _own_files(job):
        left, top, right, bottom = file.box
        drawn, (width, height) = (right - left) / (bottom - top), need.size
        is_figure = need.sort in ("figure", "top") and need.art.role != "shot"
        if is_figure and abs(math.log(drawn * height / width)) > math.log(_OUT_OF_SHAPE):
            way = "taller" if drawn > width / height else "wider"
            yield Finding(
                "proportions",
                need.name,
                f"{printable(need.art.art)} does not cover its {width}x{height} body. Draw it {way}.",
            )


def _decoration(job: Commission) -> Iterator[Finding]:
    floors = [need for need in job.needs.materials if need.art.source == "user" and need.art.color]
    floor = max(floors, key=lambda need: need.share).art.color if floors else None
    for path in index_of(job.art).paths["decoration"] if floor else ():
        if floor and difference(job.art.files[path].color, floor) > _LOUD:
            advice = "could be taken for something to collect. Draw it in shades of the floor's own colour."
            yield Finding("busy", path, f"{printable(path)} {advice}")


def _tiles(job: Commission) -> Iterator[Finding]:
    tiles = index_of(job.art).paths["material"]
    for need in job.needs.materials:
        if (path := need.art.art) not in tiles:
            continue
        pixels = np.asarray(job.art.files[path].image().convert("RGB"))
        for axis, sides in ((1, "left and right"), (0, "top and bottom")):
            steps = np.abs(pixels.astype(np.float32) - np.roll(pixels, 1, axis)).mean(axis=(1 - axis, 2))
            if (
                steps[0] > max(_SEAM, 1.5 * steps[1:].max(initial=0))
                and need.thickness > pixels.shape[axis] / 4
            ):
                yield Finding(
                    "seam",
                    path,
                    f"The {sides} of {printable(path)} do not meet. Repeat what crosses an edge.",
                )
        spread = float(lab(pixels)[..., 0].std())
        if need.art.role in ("ground", "floor", "path") and need.share > 0.15 and spread > _BUSY:
            tone = lab_of(job.art.files[path].color)[0]
            yield Finding(
                "busy",
                path,
                f"{printable(path)} is too busy to play on. Bring its shapes nearer to lightness {tone:.0f}.",
            )
