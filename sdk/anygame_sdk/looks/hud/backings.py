"""What is put behind loose text: a board for a menu, and a highlight for its selected line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from anygame_sdk.frame import Box, Rgb
from anygame_sdk.looks.finishes.colors import BLACK, WHITE
from anygame_sdk.looks.hud.boxes import around, holds, insets, is_central, is_marginal, meets, middle, widened
from anygame_sdk.looks.hud.colors import greyness, luminance
from anygame_sdk.looks.hud.menus import Menu
from anygame_sdk.looks.hud.reading import Element
from anygame_sdk.looks.hud.readouts import is_readout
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
        texts = [each for each in inner if each.role == "text" and is_central(each.box, window)]
        if not (menu.backdrop or menu.veil or self._is_list(texts)):
            return None
        drawn = inner if menu.backdrop else []
        marks = [
            each for each in drawn if each.role in ("mark", "frame") and max(each.box[2:]) > 30 * self._scale
        ]
        buttons = [each for each in drawn if each.role == "panel" and each.children]
        buttons = [each for each in buttons if each.box[3] < 130 * self._scale]
        members = self._together([*texts, *(buttons if len(buttons) > 1 else ())])
        if not members:
            return None
        first = next(((each.box, each.text.words) for each in menu.front if each.role == "text"), None)
        name, is_diagram = (first, menu.backdrop is None, menu.veil is None), len(marks) > 3
        boxes = [each.box for each in members + marks * is_diagram]
        box = around(boxes + (self._last[1] if self._last[0] == name else []))
        for each in sorted(loose, key=lambda each: each.box[1]):
            is_ornament = each.role in ("mark", "icon", "picture") and min(each.box[2:]) < 60 * self._scale
            if not is_ornament and meets(self._padded(box), each.box) and each.box[2] < 0.8 * window[2]:
                box = around([box, each.box])
        self._last, box = (name, [box]), self._padded(box)
        color = menu.backdrop.color if menu.backdrop and is_diagram else _opposite(texts)
        board = backing(box, color, 240, [each for each in loose if holds(box, middle(each.box))])
        board.place = min(
            (each.place for each in (*board.children, *menu.titles)), default=menu.front[0].place
        )
        return board

    def _together(self, lines: list[Element]) -> list[Element]:
        """The longest run of them with no great gap, which would leave a board mostly empty."""
        runs: list[list[Element]] = []
        for each in sorted(lines, key=lambda each: each.box[1]):
            if (
                not runs
                or -insets(around(line.box for line in runs[-1]), each.box)[3] - each.box[3]
                > self._window[3] / 5
            ):
                runs.append([])
            runs[-1].append(each)
        return max(runs, key=len, default=[])

    def forget(self) -> None:
        """The menu has gone."""
        self._last = None, []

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
        is_prompt = not all(map(is_readout, texts))  # readouts alone are a frame of play
        return is_close and is_prompt and all(box[2] > 1.5 * box[3] for box in boxes)

    def _padded(self, box: Box) -> Box:
        """With a margin, centred if it very nearly is, and inside the window."""
        left, top, right, bottom = insets(self._window, widened(box, 34 * self._scale, 22 * self._scale))
        if abs(left - right) < 16 * self._scale:
            left = right = min(left, right)
        left, top, right, bottom = (max(inset // 4 * 4, 4) for inset in (left, top, right, bottom))
        return left, top, max(self._window[2] - left - right, 8), max(self._window[3] - top - bottom, 8)


def selected(elements: Sequence[Element], board: Element | None, window: Box) -> Element | None:
    """The one line in an evenly spaced list that is brighter, more colourful, or black among white."""
    lines = [each for each in elements if each.role == "text" and each.parent in (None, board)][:40]
    if not board:  # during play, such a list is more often of numbers or readouts
        worded = (
            each for each in lines if each.text.words.replace(" ", "").isalpha() and len(each.text.words) > 2
        )
        lines = [each for each in worded if is_central(each.box, window)]
    for odd in lines:
        (x, _, _, height), centre = odd.box, middle(odd.box)[0]
        column = [
            each
            for each in lines
            if abs(each.box[3] - height) <= height / 8 and len(each.text.words.split()) <= 4
            if abs(each.box[0] - x) < 3 or abs(middle(each.box)[0] - centre) < 3
        ]
        usual = {each.text.color for each in column if each is not odd}
        if odd not in column or len(column) < 3 or len(usual) > 1 or ":" in odd.text.words:
            continue
        rows = sorted(middle(each.box)[1] for each in column)
        is_even = any(
            middle(odd.box)[1] in (a, b, c) and abs(a + c - 2 * b) <= 3 and height <= b - a <= 4 * height
            for a, b, c in zip(rows, rows[1:], rows[2:], strict=False)
        )
        is_inked = max(odd.text.color) < 40 and min(next(iter(usual))) > 200  # one that is off would be grey
        if is_even and (is_inked or _loudness(odd.text.color) > _loudness(*usual) + 30):
            return odd
    return None


def _loudness(color: Rgb) -> int:
    return 2 * max(color) - min(color)


def _opposite(texts: Sequence[Element]) -> Rgb:
    """White for dark text, and otherwise black."""
    dark = sum(luminance(each.text.color) < 0.05 and greyness(each.text.color) > 0.5 for each in texts)
    return WHITE if 2 * dark > len(texts) else BLACK


def backing(box: Box, color: Rgb, alpha: int, children: list[Element]) -> Element:
    """A panel that the game did not draw. It becomes the parent of `children`."""
    made = Element("panel", -1, box, [], rect(box, color, alpha), children=children)
    for child in children:
        child.parent = made
    return made
