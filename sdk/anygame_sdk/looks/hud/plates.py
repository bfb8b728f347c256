"""Plates behind loose readouts and hints: whole, inside the window, and clear of their neighbours."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from anygame_sdk.frame import Box, Rgb
from anygame_sdk.looks.hud.backings import backing, is_readout
from anygame_sdk.looks.hud.boxes import around, holds, insets, is_central, is_marginal, meets, middle, widened
from anygame_sdk.looks.hud.reading import Element
from anygame_sdk.looks.hud.shop import Portrait
from anygame_sdk.looks.hud.widgets import Placement
from anygame_sdk.names import split_words

_SLATE: Rgb = (30, 30, 30)  # the grey that a skin turns into its dark panel
_ALPHA, _DENSE = 179, 226  # of a plate, and of one for fine print
_FINE = 18  # pixels high at a scale of 1
_MOST = 200  # elements that are looked at
_MARGINS = 10, 3  # pixels at a scale of 1 between a plate and the window's edge: at best, and at least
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
        "crown": "level wave stage round",
        "flag": "lap flags distance dist",
        "flame": "streak combo",
        "lightning_bolt": "speed energy power",
        "shield": "shield shields armor armour",
        "key": "keys",
    }.items()
    for word in words.split()
}


class Plate(NamedTuple):
    backing: Element  # its children are what lies on it
    emblems: list[Placement]
    shift: tuple[int, int]  # how far its children move


def plates(elements: Sequence[Element], board: Element | None, window: Box, scale: float) -> list[Plate]:
    """Readouts, such as a score, get a framed badge with emblems, and sentences a plain plate.

    If one readout has no room for a badge, those in its row or next to it go without too.
    """
    elements = [each for each in elements if each.role != "veil"][:_MOST]
    groups = _groups(elements, window, scale)
    fitted: list[tuple[list[Element], Box, list[Placement], tuple[int, int]]] = []
    bare: list[Element] = []
    for members in groups:
        own = around(each.box for each in members)
        others = [
            each.box
            for each in elements
            if each not in members and each.parent not in members
            if each.role != "mark" or (min(each.box[2:]) > 6 and meets(each.box, own))
        ]
        others += [widened(box, 2) for _, box, _, _ in fitted] + ([board.box] if board else [])
        others = [box for box in others if meets(box, widened(own, 120 * scale))]
        # Words that run off the window are not pulled in over play, where they would pass for whole.
        is_cut = not holds(window, own, 4) or any(_is_cropped(each, window) for each in members)
        fits = () if is_cut or any(meets(own, box) for box in others) else _fits(members, window, scale)
        if fit := next((each for each in fits if not any(meets(each[0], box) for box in others)), None):
            fitted.append((members, *fit))
        else:
            bare += _readouts(members)
    return [
        Plate(_backing(members, box, scale), emblems, shift)
        for members, box, emblems, shift in fitted
        if not any(_is_peer(one, other) for one in _readouts(members) for other in bare)
    ]


def _is_cropped(element: Element, window: Box) -> bool:
    """Whether it is words read from pixels, which end at the window's side even if the words go on."""
    left, _, right, _ = insets(window, element.box)
    return element.role == "text" and not element.text.words and min(left, right) <= 0


def _backing(members: list[Element], box: Box, scale: float) -> Element:
    is_fine = any(each.role == "text" and each.box[3] < _FINE * scale for each in members)
    return backing(
        "panel" if _readouts(members) else "mark", box, _SLATE, _DENSE if is_fine else _ALPHA, members
    )


def _groups(elements: Sequence[Element], window: Box, scale: float) -> list[list[Element]]:
    """What shares each plate: texts that are close, and the numbers, icons and bars in line with them."""
    loose = [each for each in elements if not each.parent and holds(window, middle(each.box))]
    texts = [
        each for each in loose if each.role == "text" and not each.text.entity and each.text.alpha == 255
    ]
    wide = [each for each in texts if each.box[2] >= 1.3 * each.box[3] and not each.text.rotation]
    chosen = [
        each
        for each in wide
        if is_marginal(each.box, window)
        or (":" in each.text.words and is_readout(each) and not is_central(each.box, window))
    ]
    peers = _readouts(chosen)
    chosen += [
        each
        for each in _readouts(wide)
        if each not in chosen and any(_is_level(each, peer) for peer in peers)
    ]
    groups: list[list[Element]] = []
    for each in chosen:
        members = [each]
        reach = widened(_room([each], scale), 10 * scale, each.box[3] * 0.8 if is_readout(each) else 2)
        touched = (group for group in groups if meets(reach, _room(group, scale)))
        for group in [group for group in touched if any(_is_in_line(each, other) for other in group)]:
            groups.remove(group)
            members = group + members
        groups.append(members)
    spare = [
        each
        for each in loose
        if each not in chosen and (each in texts or each.role in ("icon", "picture", "bar"))
        if each.box[2] < window[2] / 3 and each.box[3] < window[3] / 8
    ]
    for members in groups:
        for member in members:  # which grows, along a row of icons
            reach = widened(member.box, member.box[3], 0)
            near = [each for each in spare if meets(reach, each.box) and _is_level(member, each)]
            if member in chosen:  # a value under its name
                reach = widened(member.box, 0, member.box[3] * 0.8)
                near += [e for e in spare if e.role == "text" and e not in near and meets(reach, e.box)]
            members += near
            spare = [each for each in spare if each not in near]
    return groups


def _readouts(elements: Sequence[Element]) -> list[Element]:
    return [each for each in elements if each.role == "text" and is_readout(each)]


def _is_level(one: Element, other: Element) -> bool:
    """Whether they are in one row."""
    return abs(middle(one.box)[1] - middle(other.box)[1]) <= min(one.box[3], other.box[3]) / 2


def _is_peer(one: Element, other: Element) -> bool:
    is_near = meets(widened(one.box, 0, 2 * one.box[3]), other.box)
    return _is_level(one, other) or (is_near and abs(one.box[0] - other.box[0]) < 4)


def _is_in_line(one: Element, other: Element) -> bool:
    """Whether they are in one row or column. A plate round staggered lines would be mostly empty."""
    left, _, right, _ = insets(one.box, other.box)
    return _is_level(one, other) or min(abs(left), abs(right), abs(left - right)) <= 2 * one.box[3]


def _room(members: Sequence[Element], scale: float, share: float = 1) -> Box:
    """Their box, with this `share` of the usual padding."""
    tall = min(max(each.box[3] for each in members if each.role == "text"), 36 * scale)
    across, down = max(tall * 0.45, 11 * scale), max(tall * 0.2, 6 * scale)
    box = around(each.box for each in members)
    if box[3] > 2.5 * tall:  # a tall plate has a heavier frame
        across, down = across + 4 * scale, down + 5 * scale
    x, y, width, height = widened(box, across * share, down * share)
    return x, y, width + -width % 4, height


def _fits(
    members: Sequence[Element], window: Box, scale: float
) -> Iterator[tuple[Box, list[Placement], tuple[int, int]]]:
    """Best first, each box for their plate that is inside the window, its emblems, and how far they move."""
    side, emblems = _emblems(members)
    steps = [round(step * scale) for step in (0, 4, -4, 8, -8, 12, -12)]
    ways = [(side, 1.0)] * bool(emblems) + [(0, 1.0), (0, 0.7)]
    for (extra, share), margin in product(ways, _MARGINS):
        x, y, width, height = _room(members, scale, share)
        away = extra * (2 * x > window[2])  # it grows away from the middle, where play is, if it can
        box, inner = (x - extra + away, y, width + extra, height), widened(window, -margin * scale)
        left, top, right, bottom = insets(inner, box)
        for step in steps:
            across, down = max(-left, 0) + min(right, 0), max(-top, 0) + min(bottom, 0) + step
            if holds(inner, moved := (box[0] + across, y + down, *box[2:])):
                shown = [
                    each._replace(x=each.x + across + away, y=each.y + down) for each in emblems if extra
                ]
                yield moved, shown, (across + away, down)


def _emblems(members: Sequence[Element]) -> tuple[int, list[Placement]]:
    """Their width, and one before each readout of a column that has no icons of its own."""
    side = min(each.box[3] for each in members) * 9 // 8
    left = min(each.box[0] for each in members)
    if side < 16 or any(each.role != "text" or each.box[0] - left >= side for each in members):
        return 0, []
    emblems = []
    for each in _readouts(members):
        words, (_, top, _, tall) = split_words(each.text.words), each.box
        if drawing := next((_EMBLEMS[word] for word in _EMBLEMS if word in words), None):
            emblems.append(Placement(Portrait(drawing, side), left - side - 3, top + (tall - side) // 2))
    return side, emblems
