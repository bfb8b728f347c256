"""Entity boxes as small scripts, which a page can load from disk when it needs them."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from anygame_sdk.frame import Frame, Rgb
from anygame_sdk.frame.passes import kind_color
from anygame_sdk.share.excerpt import Excerpt, ShareError
from anygame_sdk.share.scaling import placement
from anygame_sdk.sizes import Size

FRAMES_IN_FILE = 240
_MAX_BYTES = 200_000_000


@dataclass
class BoxSummary:
    """What writing the boxes found."""

    kinds: dict[str, int] = field(default_factory=dict)  # each one's number in the scripts
    colors: list[Rgb] = field(default_factory=list)  # by that number, as in the primitive pass
    counts: list[int] = field(default_factory=list)  # the entities in view, for each frame of the excerpt
    written: int = 0  # bytes


def write_boxes(folder: Path, excerpt: Excerpt, report: Callable[[float], None]) -> BoxSummary:
    summary = BoxSummary()
    for number, start in enumerate(range(0, len(excerpt.frames), FRAMES_IN_FILE)):
        with (folder / f"boxes-{number}.js").open("w", encoding="ascii") as file:
            file.write(f"addBoxes({number},[")
            for index in excerpt.frames[start : start + FRAMES_IN_FILE]:
                report(len(summary.counts) / len(excerpt.frames))
                row = _row(excerpt.clip[index], excerpt.size, summary)
                summary.counts.append(len(row) // 5)
                summary.written += file.write(json.dumps(row, separators=(",", ":")) + ",")
                if summary.written > _MAX_BYTES:
                    seconds = excerpt.starts[len(summary.counts) - 1] // 1000
                    raise ShareError(
                        f"{excerpt.clip.path} has too many entities for a preview of this length. "
                        f"Choose a part of at most {seconds} seconds with --seconds."
                    )
            file.write("]);")
    return summary


def _row(frame: Frame, size: Size, summary: BoxSummary) -> list[int]:
    """Kind, x, y, width and height of each entity in view, oldest first, in the preview's pixels."""
    left, top, width, height = placement(frame.size, size)
    across, down = width / frame.size[0], height / frame.size[1]
    row: list[int] = []
    for entity in sorted(frame.entities, key=lambda entity: entity.id):
        x, y, w, h = entity.box
        x, y, right, bottom = max(x, 0), max(y, 0), min(x + w, frame.size[0]), min(y + h, frame.size[1])
        if entity.visible <= 0 or right <= x or bottom <= y:
            continue
        if entity.kind not in summary.kinds:
            summary.kinds[entity.kind] = len(summary.kinds)
            summary.colors.append(kind_color((*frame.kinds, entity.kind).index(entity.kind)))
        box = left + x * across, top + y * down, (right - x) * across, (bottom - y) * down
        row += [summary.kinds[entity.kind], *map(round, box)]
    return row
