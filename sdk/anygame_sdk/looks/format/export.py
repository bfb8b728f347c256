"""A look as plain files for any engine: PNGs, and a JSON manifest that says how to draw them."""

from __future__ import annotations

import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array
from anygame_sdk.looks.look import SKY_BOTTOM, SKY_TOP, Look, Mural, Subject
from anygame_sdk.looks.painting.sprites import SOLID_IN_2D
from anygame_sdk.outputs import OutputError, claim, whole_folder

MANIFEST = "look.json"
FORMAT, VERSION = "anygame.export", 2
_FILES = [MANIFEST, "sky.png", "backdrop.png"] + [
    f"{word}{rest}.png" for word in ("subject", "material", "mural") for rest in ("", "[-_]*")
]
_MAX_STEM = 60  # characters

_Entry = dict[str, Any]


@dataclass(frozen=True)
class Limits:
    cell: int | None  # every cell's side. None keeps each subject's own, as far as its sheet then fits
    facings: int
    phases: int
    size: int  # of a picture's longer side


def export_look(
    look: Look,
    folder: Path,
    limits: Limits,
    on_share: Callable[[float], None] = lambda _: None,
    *,
    overwrite: bool = False,
) -> None:
    """Fill a new or empty folder, or replace the export that is in it."""
    if not overwrite and any(folder.resolve().glob("[!.]*")) and not (folder.resolve() / MANIFEST).exists():
        raise OutputError(
            f"{folder} holds other files. Name a new folder, or export among them with --overwrite."
        )
    with claim(folder, overwrite=overwrite, names=_FILES), whole_folder(folder) as scratch:
        files = PictureFiles(scratch, limits.size)
        subjects: dict[str, _Entry] = {}
        for name, subject in look.subjects.items():
            on_share(len(subjects) / len(look.subjects))
            subjects[name] = _subject(subject, limits, files)
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "name": look.name,
            "subjects": subjects,
            "materials": {
                name: files.add(f"material {name}", art.tile)
                | {"period": look.period, "borrowed": art.borrowed}
                for name, art in look.materials.items()
            },
            "sky": None if look.sky is None else _sky(look.sky, files),
            "backdrop": None if look.backdrop is None else files.add("backdrop", look.backdrop),
            "murals": [piece for mural in look.murals for piece in _mural(mural, files)],
            "files": files.names,
        }
        (scratch / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


class PictureFiles:
    """Writes pictures under names that are safe and distinct on every disk."""

    def __init__(self, folder: Path, largest: int) -> None:
        self.names: list[str] = []
        self.largest, self._folder = largest, folder

    def add(self, title: str, pixels: Array) -> _Entry:
        """`title` starts with a word of ours, so that it is never a device such as CON."""
        plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
        stem = "-".join(re.findall(r"[a-z0-9]+", plain.lower()))[:_MAX_STEM]
        name, count = f"{stem}.png", 1
        while name in self.names:
            count += 1
            name = f"{stem}_{count}.png"
        self.names.append(name)
        image = Image.fromarray(pixels)
        image.thumbnail((self.largest, self.largest), Image.Resampling.BOX, None)  # a box keeps it seamless
        image.save(self._folder / name, compress_level=3)
        return {"file": name, "size": image.size}


def _subject(subject: Subject, limits: Limits, files: PictureFiles) -> _Entry:
    facings, phases, side = subject.sheet.shape[:3]
    rows, columns = spread(facings, limits.facings), spread(phases, limits.phases)
    room = limits.size // max(len(rows), len(columns))
    cell = limits.cell or min(side, room)
    if cell > room:
        raise LookError(
            f"{len(rows)} facings and {len(columns)} phases of {cell} pixels do not fit in a sheet of "
            f"{limits.size}. Lower --cell, --facings or --phases, or raise --max-size."
        )
    size = cell_size(subject, cell)
    sheet = np.vstack([np.hstack([cell_picture(subject.sheet[r, c], size) for c in columns]) for r in rows])
    return files.add(f"subject {subject.name}", sheet) | {
        "role": subject.role,
        "cell": cell,
        "cell_size": size,
        "pivot": (size[0] / 2, size[1] / 2),
        "body": round(math.sqrt(size[0] * size[1]) / subject.reach / SOLID_IN_2D**subject.solid, 3),
        "facings": len(rows),
        "headings": [round(360 * row / len(rows), 3) for row in range(len(rows))],
        "phases": len(columns),
        "stride": subject.stride,
        "turns": subject.turns,
        "stretched": subject.stretched,
        "borrowed": subject.borrowed,
    }


def spread(count: int, most: int) -> list[int]:
    """Of `count` poses round a cycle, those nearest to at most `most` even steps."""
    steps = min(count, most)
    return [round(step * count / steps) for step in range(steps)]


def cell_size(subject: Subject, longer: int) -> tuple[int, int]:
    """A long subject is stored squeezed into a square."""
    return max(round(longer * min(subject.aspect, 1)), 1), max(round(longer / max(subject.aspect, 1)), 1)


def cell_picture(pose: Array, size: tuple[int, int]) -> Array:
    """Pillow resizes with premultiplied alpha. Hamming's window does not ring at the outline."""
    resampling = Image.Resampling.HAMMING if min(size) < len(pose) else Image.Resampling.BICUBIC
    return bled(np.asarray(Image.fromarray(pose).resize(size, resampling)))


def bled(picture: Array) -> Array:
    """Clear texels take the nearest colour, or an engine's filtering would mix black into the outline."""
    clear = picture[..., 3] == 0
    if clear.all() or not clear.any():
        return picture
    nearest = ndimage.distance_transform_edt(clear, return_distances=False, return_indices=True)
    return np.dstack([picture[nearest[0], nearest[1], :3], picture[..., 3]])


def _sky(sky: Array, files: PictureFiles) -> _Entry:
    top, bottom = (round(math.degrees(angle), 3) for angle in (SKY_TOP, SKY_BOTTOM))
    return files.add("sky", sky) | {"top": top, "bottom": bottom}


def _mural(mural: Mural, files: PictureFiles) -> Iterator[_Entry]:
    (left, top), side = mural.corner, files.largest
    for y in range(0, mural.picture.shape[0], side):
        for x in range(0, mural.picture.shape[1], side):
            piece = bled(mural.picture[y : y + side, x : x + side])
            yield files.add("mural", piece) | {"corner": (left + x, top + y)}
