"""What a HUD gains with the user's panels: plates behind loose words, and a glow round what is selected."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Box, Rgb
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.hud.boxes import around, holds, is_marginal, meets, widened
from anygame_sdk.looks.hud.canvas import Canvas, Pieces, unit
from anygame_sdk.looks.hud.colors import greyness, vivid
from anygame_sdk.looks.hud.layout import Item, Stage
from anygame_sdk.looks.hud.panels import Panel
from anygame_sdk.looks.hud.reading import Element
from anygame_sdk.looks.hud.shop import Portrait
from anygame_sdk.looks.hud.skins import Skin
from anygame_sdk.looks.hud.user_art import panel_file
from anygame_sdk.looks.hud.widgets import Placement, Widgets

_LOUDER = 60  # than the panels of its size, for one to be selected
_MOST = 60  # loose things; more are a board's
_STEP = 8  # pixels by which a plate grows with its words


class Halo(NamedTuple):
    """Round a panel of this size, and beneath it."""

    size: tuple[int, int]
    color: Rgb

    def draw(self, skin: Skin) -> Pieces:
        reach, rim = round(14 * skin.scale), 3 * skin.scale
        x, y = (np.arange(-reach, side + reach, dtype=np.float32) + 0.5 for side in self.size)
        x, y = np.minimum(x, self.size[0] - x), np.minimum(y, self.size[1] - y)
        away = -skin.outline(x[None], y[:, None], min(8 * skin.scale, min(self.size) / 3))
        canvas, outside = Canvas(away.shape), unit(away + 3 * rim)
        canvas.lay(self.color, unit(1 - away / reach) ** 2 * outside * 0.85)
        canvas.lay(self.color, unit(rim + 0.5 - away) * outside)
        return ((Bitmap(canvas.pixels()), (-reach, -reach)),)


def with_user_art(
    items: Iterable[Item], elements: Sequence[Element], widgets: Widgets, stage: Stage
) -> Iterable[Item]:
    skin = widgets.skin
    if not skin.art.files:
        return items
    items = _haloed(list(items), skin) if panel_file(skin, "button") else list(items)
    if stage.has_entities and panel_file(skin, "plate"):
        items[:0] = _plates(items, elements, widgets, is_low=not stage.is_covered)
    return items


def _haloed(items: list[Item], skin: Skin) -> list[Item]:
    """The user's picture has one border, so it would lose the game's way of telling the selected panel."""
    groups = defaultdict[tuple[int, int], list[tuple[Panel, int]]](list)
    for index, item in enumerate(items):
        panel = item.placements[-1].widget if item.placements else None
        if isinstance(panel, Panel) and panel.sort in ("panel", "button") and item.strokes:
            groups[panel.size].append((panel, index))
    for group in groups.values():
        if selected := _selected([panel for panel, _ in group]):
            panel, index = group[selected[0]]
            color = skin.accent if greyness(selected[1]) > 0.5 else vivid(selected[1])
            *before, last = items[index].placements
            halo = Placement(Halo(panel.size, color), last.x, last.y)
            items[index] = items[index]._replace(placements=[*before, halo, last])
    return items


def _selected(panels: list[Panel]) -> tuple[int, Rgb] | None:
    """The one with much the boldest border, or with the only bright fill, and that colour."""
    borders = [(_loudness(each.trim) + 40 * each.trim_width if each.trim else 0.0) for each in panels]
    fills = [_loudness(each.color) for each in panels]
    for levels in (borders, fills) if len(panels) > 1 else ():
        *others, (level, place) = sorted((level, place) for place, level in enumerate(levels))
        are_alike = levels is borders or len({panels[other].color for _, other in others}) == 1
        is_clear = levels is borders or len(others) > 1 or greyness(panels[others[0][1]].color) > 0.5
        if level > others[-1][0] + _LOUDER and are_alike and is_clear:
            return place, (levels is borders and panels[place].trim) or panels[place].color
    return None


def _loudness(color: Rgb) -> float:
    return max(color) + (max(color) - min(color)) / 2


def _plates(items: list[Item], elements: Sequence[Element], widgets: Widgets, is_low: bool) -> Iterator[Item]:
    """One behind each group of words at the window's edge, with the emblems, icons and bars beside them."""
    window, scale = widgets.window, widgets.skin.scale
    loose = {each.place: each for each in elements if not each.parent}
    if any(each.role == "veil" for each in elements):
        return
    boxes: list[tuple[Box, bool]] = []  # and whether each has words
    for item in items:
        element = loose.get(item.place) if item.strokes else None
        if element and item.placements and element.role in ("text", "icon", "picture", "bar"):
            is_tag = element.strokes[0].entity or max(element.box[2:]) > 0.98 * window[2]
            if not is_tag and element.box[3] < window[3] / 8 and holds(window, element.box, 8):
                box = *item.placements[0][1:3], *element.box[2:]
                boxes.append((element.box if element.role == "picture" else box, element.role == "text"))
        for widget, x, y, _ in () if item.strokes else item.placements:
            boxes += [((x, y, widget.side, widget.side), False)] if isinstance(widget, Portrait) else []
    for box, has_words in _merged(boxes, scale) if len(boxes) <= _MOST else ():
        x, y, width, height = box = widened(box, 10 * scale, 5 * scale)
        if has_words and is_marginal(box, window) and width * height < window[2] * window[3] / 8:
            plate = Panel("plate", (width + -width % _STEP, height), (0, 0, 0))
            yield Item([Placement(plate, x - -width % _STEP // 2, y)], [], elements[0].place, is_low)


def _merged(boxes: list[tuple[Box, bool]], scale: float) -> list[tuple[Box, bool]]:
    """Those whose plates would touch become one."""
    merged: list[tuple[Box, bool]] = []
    for box, has_words in boxes:
        while near := [each for each in merged if meets(widened(box, 28 * scale, 20 * scale), each[0])]:
            merged = [each for each in merged if each not in near]
            box = around([box, *(other for other, _ in near)])
            has_words |= any(words for _, words in near)
        merged.append((box, has_words))
    return merged
