"""What is put behind loose text: a board for a menu, and plates for readouts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from anygame_sdk.frame import Box, Rgb
from anygame_sdk.looks.finishes.colors import BLACK, WHITE
from anygame_sdk.looks.hud.boxes import around, holds, insets, is_central, is_marginal, meets, middle, widened
from anygame_sdk.looks.hud.colors import greyness, luminance
from anygame_sdk.looks.hud.menus import Menu
from anygame_sdk.looks.hud.panels import OPAQUE
from anygame_sdk.looks.hud.reading import Element, Role
from anygame_sdk.looks.hud.unpacking import rect

_TILES = 24  # pictures of one size, which make a background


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
        self._last, box = (name, [box]), self._padded(box)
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

    def _padded(self, box: Box) -> Box:
        """With a margin, centred if it nearly is, and inside the window."""
        left, top, right, bottom = insets(self._window, widened(box, 34 * self._scale, 20 * self._scale))
        if abs(left - right) < self._window[2] / 5:
            left = right = min(left, right)
        left, top, right, bottom = (max(inset // 4 * 4, 4) for inset in (left, top, right, bottom))
        return left, top, max(self._window[2] - left - right, 8), max(self._window[3] - top - bottom, 8)


def plates(elements: Sequence[Element], board: Element | None, window: Box) -> dict[Element, Element]:
    """For loose readouts near the window's edge, by the first of those that share each plate."""
    others = [each.box for each in elements if each.role not in ("text", "veil", "icon", "bar")][:200]
    groups: list[tuple[Box, list[Element]]] = []
    for each in elements:
        if each.role != "text" or each.parent or each.text.entity or each.text.alpha < 255:
            continue
        box, members = widened(each.box, each.box[3] * 0.36, each.box[3] * 0.14), [each]
        if each.box[2] < 1.3 * each.box[3] or not is_marginal(each.box, window):
            continue
        if any(meets(other, each.box) for other in others) or (board and meets(board.box, box)):
            continue
        for group in [group for group in groups if meets(widened(box, 2), group[0])]:
            groups.remove(group)
            box, members = around([box, group[0]]), group[1] + members
        groups.append((box, members))
    found = {}
    for (x, y, width, height), members in groups:
        color, box = _opposite(members), (x, y, width + -width % 4, height)
        plate = _backing("mark", box, color, OPAQUE if color == WHITE else 175, members)
        found[min(members, key=lambda each: each.place)] = plate
    return found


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
