"""What is put behind loose text: a board for a menu, and plates for readouts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from anygame_sdk.frame import Box, Rgb
from anygame_sdk.looks.finishes.colors import BLACK, WHITE
from anygame_sdk.looks.hud.boxes import around, holds, insets, is_central, is_marginal, meets, middle, widened
from anygame_sdk.looks.hud.colors import greyness, luminance
from anygame_sdk.looks.hud.menus import Menu
from anygame_sdk.looks.hud.panels import OPAQUE
from anygame_sdk.looks.hud.reading import Element, Role
from anygame_sdk.looks.hud.shop import Portrait
from anygame_sdk.looks.hud.unpacking import rect
from anygame_sdk.looks.hud.widgets import Placement
from anygame_sdk.names import split_words

_TILES = 24  # pictures of one size, which make a background
_PARCHMENT: Rgb = (214, 214, 214)  # the greys that a skin turns into its light and dark panels
_SLATE: Rgb = (30, 30, 30)
#: The library's drawing for each word of a readout's name. The earliest here wins.
_EMBLEMS = {
    word: drawing
    for drawing, words in {
        "trophy": "high best highscore hi record",
        "heart": "life lives health hp hearts",
        "coin": "coin coins money gold cash",
        "gem": "gem gems diamonds crystals",
        "clock": "time timer",
        "ammo": "ammo bullets",
        "skull": "kills deaths",
        "star": "score points stars",
        "flag": "level wave stage round lap",
    }.items()
    for word in words.split()
}


class Plate(NamedTuple):
    backing: Element
    emblems: list[Placement]


class Boards:
    """Remembers how far a menu has reached, so that its board holds still while a prompt blinks."""

    def __init__(self, window: Box, scale: float) -> None:
        self._window, self._scale = window, scale
        self._last: tuple[object, list[Box]] = None, []  # the menu's first text, and its box

    def board(self, menu: Menu) -> Element | None:
        """A panel for what the game drew straight on its backdrop, its veil or its scenery."""
        window, loose = self._window, self._loose(menu)
        inner = [each for each in loose if not is_marginal(each.box, window)]
        texts = [
            each for each in inner if each.role == "text" and (menu.backdrop or is_central(each.box, window))
        ]
        if not (menu.backdrop or menu.veil or self._is_list(texts)):
            return None
        things = (
            [each for each in inner if each.role not in ("text", "panel", "bar")] if menu.backdrop else []
        )
        things = [each for each in things if each.role != "mark" or max(each.box[2:]) > 30 * self._scale]
        buttons = [each for each in inner if each.role == "panel"] if menu.backdrop else []
        name = next(((each.box, each.text.words) for each in menu.front if each.role == "text"), None)
        boxes = [each.box for each in (*texts, *things, *(buttons if len(buttons) > 1 else ()))]
        if not (boxes := boxes + (self._last[1] if self._last[0] == name else [])):
            return None
        box = around(boxes)
        near = (each for each in loose if each in inner or is_central(each.box, window))
        for each in sorted(near, key=lambda each: each.box[1]):
            if meets(widened(box, 50 * self._scale), each.box) and each.box[2] < 0.8 * window[2]:
                box = around([box, each.box])
        self._last, box = (name, [box]), self._padded(box, texts)
        color = menu.backdrop.color if menu.backdrop and len(things) > 3 else _opposite(texts)
        board = _backing("panel", box, color, 240, [each for each in loose if holds(box, middle(each.box))])
        board.place = min(
            (each.place for each in (*board.children, *menu.titles)), default=menu.front[0].place
        )
        return board

    def _loose(self, menu: Menu) -> list[Element]:
        """What lies on no panel, and is not a title, a speck or a background."""
        sizes = Counter(each.box[2:] for each in menu.front if each.role == "picture")
        return [
            each
            for each in menu.front
            if each.parent is None and each not in menu.titles and max(each.box[2:]) > 8
            if not holds(each.box, widened(self._window, -8))
            and (each.role != "picture" or sizes[each.box[2:]] < _TILES)
        ]

    def _is_list(self, texts: Sequence[Element]) -> bool:
        """Whether these are lines of a menu. Scattered ones may lie on a puzzle, which a board would hide."""
        boxes = sorted((each.box for each in texts), key=lambda box: box[1])
        is_close = all(0 < below[1] - above[1] < self._window[3] / 5 for above, below in pairwise(boxes))
        return is_close and all(box[2] > 1.5 * box[3] for box in boxes)

    def _padded(self, box: Box, texts: Sequence[Element]) -> Box:
        """With a margin, centred if it nearly is or its text is, and inside the window."""
        left, top, right, bottom = insets(self._window, widened(box, 34 * self._scale, 20 * self._scale))
        centred = sum(abs(middle(each.box)[0] - middle(self._window)[0]) < 4 for each in texts)
        if abs(left - right) < self._window[2] / 5 or centred > 1:
            left = right = min(left, right)
        left, top, right, bottom = (max(inset // 4 * 4, 4) for inset in (left, top, right, bottom))
        return left, top, max(self._window[2] - left - right, 8), max(self._window[3] - top - bottom, 8)


def plates(elements: Sequence[Element], board: Element | None, window: Box) -> dict[Element, Plate]:
    """For loose text near the window's edge, by the first of those that share each plate.

    Readouts, such as a score, get a solid badge with emblems. Sentences get a plate that play shows through.
    """
    others = [each.box for each in elements if each.role not in ("text", "veil", "icon", "bar")][:200]
    groups: list[list[Element]] = []
    for each in elements:
        if each.role != "text" or each.parent or each.text.entity or each.text.alpha < 255:
            continue
        is_aside = ":" in each.text.words and _is_readout(each) and not is_central(each.box, window)
        if each.box[2] < 1.3 * each.box[3] or not (is_aside or is_marginal(each.box, window)):
            continue
        if any(meets(other, each.box) for other in others) or (board and meets(board.box, _room([each]))):
            continue
        members, reach = [each], widened(_room([each]), 2, each.box[3] * 0.4 if _is_readout(each) else 2)
        for group in [group for group in groups if meets(reach, _room(group))]:
            groups.remove(group)
            members = group + members
        groups.append(members)
    found = {}
    for members in groups:
        color, box, emblems = _opposite(members), _room(members), list[Placement]()
        if all(map(_is_readout, members)):
            near = [each for each in elements[:200] if each not in members and each.role != "veil"]
            box, emblems = _with_emblems(members, [each.box for each in near], window)
            paint = (_PARCHMENT, OPAQUE) if color == WHITE else (_SLATE, 205)
            backing = _backing("panel", box, *paint, members)
        else:
            backing = _backing("mark", box, color, OPAQUE if color == WHITE else 175, members)
        found[min(members, key=lambda each: each.place)] = Plate(backing, emblems)
    return found


def _is_readout(text: Element) -> bool:
    """A few words with a number among them."""
    words = text.text.words
    return any(map(str.isdigit, words)) and len(split_words(words)) <= 3 and len(words) <= 32


def _room(texts: Sequence[Element]) -> Box:
    x, y, width, height = around(widened(each.box, each.box[3] * 0.4, each.box[3] * 0.2) for each in texts)
    return x, y, width + -width % 4, height


def _with_emblems(texts: list[Element], others: list[Box], window: Box) -> tuple[Box, list[Placement]]:
    """A badge's box, and an emblem before each readout. The readouts may move over to make room."""
    x, y, width, height = room = _room(texts)
    side = min(each.box[3] for each in texts) * 9 // 8
    drawings = [
        next((_EMBLEMS[word] for word in _EMBLEMS if word in words), None)
        for words in (split_words(each.text.words) for each in texts)
    ]
    is_column = all(abs(each.box[0] - texts[0].box[0]) < side for each in texts)
    is_right = 2 * x > window[2]  # it grows away from the middle, where play is, if it can
    shift = min(max(window[2] - 3 - x - width, 0), side) if is_right else max(side + 3 - x, 0)
    wider = x - side + shift, y, width + side, height
    is_free = not any(meets(widened(wider, side // 2, -side // 5), box) for box in others)
    if not (any(drawings) and is_column and is_free and side >= 16 and wider[0] + wider[2] <= window[2] + 8):
        return room, []
    emblems = []
    for each, drawing in zip(texts, drawings, strict=True):
        each.box = left, top, _, tall = each.box[0] + shift, *each.box[1:]
        if drawing:
            emblems.append(Placement(Portrait(drawing, side), left - side - 3, top + (tall - side) // 2))
    return wider, emblems


def _opposite(texts: Sequence[Element]) -> Rgb:
    """White for dark text, and otherwise black."""
    dark = sum(luminance(each.text.color) < 0.05 and greyness(each.text.color) > 0.5 for each in texts)
    return WHITE if 2 * dark > len(texts) else BLACK


def _backing(role: Role, box: Box, color: Rgb, alpha: int, children: list[Element]) -> Element:
    """A panel, or as a mark a plate, that the game did not draw. It becomes the parent of `children`."""
    backing = Element(role, -1, box, [], rect(box, color, alpha), children=children)
    for child in children:
        child.parent = backing
    return backing
