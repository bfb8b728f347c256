"""Reading the boxes of a video from a table."""

from __future__ import annotations

import csv
import math
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from anygame_server.datasets.store import DatasetError
from anygame_server.datasets.tracks import BoxSighting

_FLAT = ("left", "top", "width", "height")
_SOLID = ("x", "y", "z", "length", "height", "width", "yaw", "focal")
_POSITIVE = {"width", "height", "length", "focal"}
_MOT = ("frame", "id", *_FLAT, "score")
_LARGEST = 1e6
_COLUMNS = f"frame, id, kind and either {', '.join(_FLAT)} or {', '.join(_SOLID)}"


def read_boxes(path: Path, frames: int) -> list[BoxSighting]:
    """A CSV file with a header, whose frames count from 0, or a MOTChallenge file, where they start at 1."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(_sightings(csv.reader(file, skipinitialspace=True), path, frames))
    except (UnicodeDecodeError, csv.Error):
        raise DatasetError(f"{path} is not a table in UTF-8. Save it as CSV UTF-8.") from None


def _sightings(table: Iterable[list[str]], path: Path, frames: int) -> Iterator[BoxSighting]:
    rows: Iterator[tuple[int, list[str]]] = (
        (number, [cell.strip() for cell in row])
        for number, row in enumerate(table, 1)
        if "".join(row).strip()
    )
    number, first = next(rows, (1, [""]))
    is_mot = first[0].isdecimal() and len(first) >= len(_MOT) - 1
    names = _MOT if is_mot else tuple(name.lower() for name in first)
    columns = _SOLID if {"id", *_SOLID} <= set(names) else _FLAT
    if not {"frame", *columns} <= set(names) or any(names.count(name) > 1 for name in names if name):
        raise DatasetError(
            f"{path}: its first line must name the columns once each, with commas: {_COLUMNS}."
        )
    seen = set()
    for number, row in chain([(number, first)] * is_mot, rows):  # noqa: B020
        cells = dict(zip(names, row, strict=False))
        try:
            if not is_mot and any(row[len(names) :]):
                raise ValueError("it has more cells than there are columns")
            sighting = _sighting(cells, columns, first_frame=int(is_mot), frames=frames)
            if sighting.id and (sighting.frame, sighting.id) in seen:
                raise ValueError(f"id {sighting.id} has a box in this frame already")
        except ValueError as error:
            raise DatasetError(f"{path}, line {number}: {error}. Mend that line.") from None
        seen.add((sighting.frame, sighting.id))
        if not (is_mot and cells.get("score") == "0"):  # the mark of a box to ignore
            yield sighting


def _sighting(cells: dict[str, str], columns: tuple[str, ...], first_frame: int, frames: int) -> BoxSighting:
    frame, values = _number(cells, "frame") - first_frame, [_number(cells, name) for name in columns]
    if not (frame.is_integer() and 0 <= frame < frames):
        raise ValueError(
            f"the video has frames {first_frame} to {frames - 1 + first_frame}, not {cells['frame']}"
        )
    name: str | None = cells.get("id", "").removesuffix(".0")
    name = None if name in ("", "-1") else name
    if columns == _FLAT:
        values[2:] = values[0] + values[2], values[1] + values[3]
    elif name is None:
        raise ValueError("a 3D box needs an id")
    else:
        values[6] = math.radians(values[6])
    return BoxSighting(
        int(frame), " ".join(cells.get("kind", "").lower().split()) or "person", tuple(values), name
    )


def _number(cells: dict[str, str], name: str) -> float:
    try:
        value = float(cells.get(name, ""))
    except ValueError:
        value = math.nan
    if not (0 if name in _POSITIVE else -_LARGEST) < value < _LARGEST:
        wanted = "a number above 0" if name in _POSITIVE else "a number"
        raise ValueError(f"{name} is {cells.get(name, '')!r}, and should be {wanted}, such as 12.5")
    return value
