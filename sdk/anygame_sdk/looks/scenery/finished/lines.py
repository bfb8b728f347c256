"""Gives a body to terrain that a game draws only as thin lines."""

from __future__ import annotations

from collections import Counter

from anygame_sdk.frame import Rgb, Shape
from anygame_sdk.looks.finishes.colors import from_hsv, hsv, luma
from anygame_sdk.looks.scenery.finished.figures import Coat
from anygame_sdk.looks.scenery.finished.strokes import THIN, Fill, Stroke, bounds, fitting, grown, is_thin
from anygame_sdk.looks.settings import Setting
from anygame_sdk.looks.settings.palette import at_luma, harmonised, is_dark, is_neutral

_LEAST_WALLS = 30
_CELLS = range(20, 121)  # pixels along a maze's cell
_MAX_SEARCHED = 300  # strokes
_DASH, _FENCE = 12, 12  # pixels across the stoutest dash, and across a wall that was a line
_LEAST_DASHES, _MOST_LINES = 6, 8
_ICE, _SLATE = (110, 190, 250), (84, 104, 176)  # for a line with no hue, by night and by day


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
    return [fitting(grown(s.box, more), coat) if id(s) in ids else s for s in strokes]


def grounded(strokes: list[Stroke], fill: Fill, setting: Setting, size: tuple[int, int]) -> list[Stroke]:
    """`strokes`, in which a lone line right across is the top of the ground."""
    if len(strokes) - fill.end > _MAX_SEARCHED:
        return strokes
    (width, height), rest = size, strokes[fill.end :]
    wide = [
        s for s in rest if s.box[2] >= width - 1 and s.box[1] > (0.86 if setting.floorless else 0.6) * height
    ]
    if len(wide) != 1 or type(line := wide[0]) is not Shape or line.box[3] >= THIN:
        return strokes
    top = line.box[1]
    if any(s.box[1] + s.box[3] > top + THIN and not is_thin(s) for s in rest) or top > height - THIN:
        return strokes
    ground = fitting(
        (0, top, width, height - top), Coat(setting.ledge.surface, "ledge", setting.ledge.color, setting.trim)
    )
    return [ground if s is line else s for s in strokes]


def light(color: Rgb, is_night: bool = True) -> Coat:
    """For a line of `color`. It is never white, as a ball may be."""
    if is_neutral(color) or is_dark(color):
        return Coat("plain", "light", at_luma(_ICE, 0.34 + 0.34 * luma(color)) if is_night else _SLATE)
    return Coat("plain", "light", from_hsv(hsv(color)[0], 0.7, 0.6 + 0.35 * hsv(color)[2]))


def lit(strokes: list[Stroke], fill: Fill, size: tuple[int, int]) -> list[Stroke]:
    """`strokes` with no floor behind them, in which a court's lines, dashes and circles are lights."""
    if len(strokes) - fill.end > _MAX_SEARCHED:
        return strokes
    shapes = [s for s in strokes[fill.end :] if type(s) is Shape and s.alpha == 255 and s.color != fill.top]
    bars = [s for s in shapes if s.form in ("line", "rect") and min(s.box[2:]) <= _DASH]
    found = [s for s in bars if is_thin(s) and max(s.box[2] / size[0], s.box[3] / size[1]) > 0.6]
    found += [s for s in shapes if s.form != "line" and 0 < s.width < THIN and min(s.box[2:]) > min(size) / 8]
    if len(found) > _MOST_LINES:
        return strokes
    for i in (0, 1):
        dashes = [s for s in bars if s.box[2 + i] <= _DASH and abs(s.box[i] - size[i] / 2) <= _DASH]
        if len(dashes) >= _LEAST_DASHES and bounds(dashes)[3 - i] > 0.6 * size[1 - i]:
            found += dashes
    new: dict[int, Stroke] = {}
    for s in found:
        coat, across = light(s.color, is_dark(fill.top)), min(s.box[2:])
        if across <= _DASH:
            new[id(s)] = fitting(grown(s.box, across < 3), coat, 0, _DASH * (max(s.box[2:]) < min(size) / 2))
        elif s.form in ("rect", "circle", "ellipse"):
            new[id(s)] = fitting(s.box, coat, max(round(s.width), 3), 6, s.form)
    return [new.get(id(s), s) for s in strokes] if new else strokes


def fenced(strokes: list[Stroke], fill: Fill, setting: Setting, size: tuple[int, int]) -> list[Stroke]:
    """`strokes` from above, in which thin lines round most of the window are a low wall."""
    thin = [
        s for s in strokes[fill.end :][-_MAX_SEARCHED:] if type(s) is Shape and s.alpha == 255 and is_thin(s)
    ]
    long = [s for s in thin if s.form in ("line", "rect") and max(s.box[2:]) > 0.6 * min(size)]
    sides = [s for s in long if min(s.box[2:]) > THIN and s.form == "rect"][:1] or [
        s for s in long if min(s.box[2:]) <= THIN
    ]
    if not sides or len(sides) not in (1, 4):
        return strokes
    box = bounds(sides)
    is_ring = all(
        min(abs(s.box[i] - at) for i in (0, 1) for at in (box[i], box[i] + box[i + 2]) if s.box[3 - i] > THIN)
        <= THIN
        for s in sides
    )
    if not is_ring or box[2] * box[3] < 0.4 * size[0] * size[1]:
        return strokes
    color, (surface, usual) = sides[0].color, setting.wall
    paint = usual if is_neutral(color) or is_dark(color) else harmonised(color, usual)
    wall = fitting(grown(box, _FENCE - 5), Coat(surface, "wall", paint), _FENCE)
    gone = set(map(id, sides[1:]))
    return [wall if s is sides[0] else s for s in strokes if id(s) not in gone]
