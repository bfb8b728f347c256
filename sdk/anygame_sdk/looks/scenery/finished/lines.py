"""Gives a body to terrain that a game draws only as thin lines."""

from __future__ import annotations

from collections import Counter

from anygame_sdk.frame import Shape
from anygame_sdk.looks.finishes.colors import luma
from anygame_sdk.looks.scenery.finished.figures import Coat
from anygame_sdk.looks.scenery.finished.strokes import THIN, Fill, Stroke, fitting, is_thin
from anygame_sdk.looks.settings import Setting
from anygame_sdk.looks.settings.palette import at_luma, harmonised

_LEAST_WALLS = 30
_CELLS = range(20, 121)  # pixels along a maze's cell
_MAX_SEARCHED = 300  # strokes, for a ground line


def walled(strokes: list[Stroke], setting: Setting) -> list[Stroke]:
    """`strokes`, in which the lines of a maze are low walls."""
    lines = [s for s in strokes if type(s) is Shape and s.form == "line" and min(s.box[2:]) < THIN]
    if len(lines) < _LEAST_WALLS:
        return strokes
    (color, length), count = Counter((s.color, max(s.box[2:])) for s in lines).most_common(1)[0]
    if count < _LEAST_WALLS or length not in _CELLS:
        return strokes
    walls = [s for s in lines if s.color == color and max(s.box[2:]) >= length - 1]
    boxes = {s.box for s in walls}
    across, down = (max(b[i] + b[i + 2] for b in boxes) - min(b[i] for b in boxes) for i in (0, 1))
    level = sum(box[2] > box[3] for box in boxes)
    if not (0.3 < level / len(boxes) < 0.7 and 0.5 < len(boxes) * length**2 / (across * down) < 1.6):
        return strokes  # a maze has about one wall for each cell, and a grid two
    paint = at_luma(harmonised(color, setting.wall.color), min(max(luma(color), 0.3), 0.78))
    coat, more = Coat("plain", "wall", paint), max(min(length // 4, 8) - min(walls[0].box[2:]), 0) // 2
    ids = set(map(id, walls))
    return [
        fitting((s.box[0] - more, s.box[1] - more, s.box[2] + 2 * more, s.box[3] + 2 * more), coat)
        if id(s) in ids
        else s
        for s in strokes
    ]


def grounded(strokes: list[Stroke], fill: Fill, setting: Setting, size: tuple[int, int]) -> list[Stroke]:
    """`strokes` of a side view, in which a lone line right across is the top of the ground."""
    if len(strokes) - fill.end > _MAX_SEARCHED:
        return strokes
    (width, height), rest = size, strokes[fill.end :]
    wide = [s for s in rest if s.box[2] >= width - 1 and s.box[1] > 0.6 * height]
    if len(wide) != 1 or type(line := wide[0]) is not Shape or line.box[3] >= THIN:
        return strokes
    top = line.box[1]
    if any(s.box[1] + s.box[3] > top + THIN and not is_thin(s) for s in rest) or top > height - THIN:
        return strokes
    ground = fitting(
        (0, top, width, height - top), Coat(setting.ledge.surface, "ledge", setting.ledge.color, setting.trim)
    )
    return [ground if s is line else s for s in strokes]
