"""Loose readouts, such as a score. They get no plate, which would hide play, but an emblem where it fits."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from anygame_sdk.frame import Box
from anygame_sdk.looks.hud.boxes import around, holds, insets, is_central, is_marginal, meets, middle, widened
from anygame_sdk.looks.hud.reading import Element
from anygame_sdk.looks.hud.shop import Portrait
from anygame_sdk.looks.hud.widgets import Placement
from anygame_sdk.names import split_words

_MOST = 200  # elements that are looked at
_MARGIN = 8  # pixels at a scale of 1 between a readout and the window's side
_SIDES = 16, 44  # pixels, of an emblem: the least, and the most at a scale of 1
#: The library's drawing for each word of a readout's name. The earliest here wins.
_EMBLEMS = {
    word: drawing
    for drawing, words in {
        "trophy": "high best highscore hi record wins",
        "heart": "life lives health hp hearts vidas vies leben",
        "coin": "coin coins money gold cash credits balance loot monedas",
        "gem": "gem gems diamonds crystals",
        "clock": "time timer tiempo tempo temps zeit",
        "ammo": "ammo bullets",
        "skull": "kills killed deaths enemies zombies",
        "star": "score points stars puntos puntaje pontos punkte skor puan poengsum xp exp",
        "crown": "level lvl lv wave stage round floor nivel niveau",
        "finish_flag": "lap laps checkpoint distance dist",
        "flame": "streak combo",
        "lightning_bolt": "speed energy power boost boosts stamina",
        "shield": "shield shields armor armour",
        "key": "keys",
        "brick_wall": "lines rows bricks",
        "fuel": "fuel",
        "bomb": "bombs",
        "target": "hits misses missed shots accuracy target goal",
    }.items()
    for word in words.split()
}


class Column(NamedTuple):
    members: list[Element]  # readouts, and the values, icons and bars in line with them
    emblems: list[Placement]
    shift: tuple[int, int]  # how far its members move


def is_readout(text: Element) -> bool:
    """A few words with a number among them, or a name and its value."""
    words = text.text.words
    count, (name, _, value) = len(split_words(words)), words.partition(":")
    has_number = any(map(str.isdigit, words))
    is_named = bool(value.strip()) and len(name.split()) <= 2 and count <= (6 if has_number else 2)
    return len(words) <= 32 and (is_named or (has_number and count <= 3))


def columns(elements: Sequence[Element], window: Box, scale: float) -> list[Column]:
    """Readouts that stand together move as one, to clear the window's edge and make room for emblems."""
    elements = [each for each in elements if each.role != "veil"][:_MOST]
    found: list[Column] = []
    taken: list[Box] = []
    for members in _groups(elements, window):
        others = taken + [
            each.box
            for each in elements
            if each not in members and each.parent not in members
            if each.role != "mark" or min(each.box[2:]) > 6
        ]
        for emblems in _emblems(members, scale), []:
            boxes = [each.box for each in members] + [box for _, box in emblems]
            left, top, right, bottom = insets(widened(window, -_MARGIN * scale, -3), around(boxes))
            across, down = max(-left, 0) + min(right, 0), max(-top, 0) + min(bottom, 0)
            boxes = [(x + across, y + down, width, height) for x, y, width, height in boxes]
            if not any(meets(widened(box, 8 * scale, -2), other) for box in boxes for other in others):
                shown = [
                    Placement(Portrait(drawing, side), x + across, y + down)
                    for drawing, (x, y, side, _) in emblems
                ]
                found.append(Column(members, shown, (across, down)))
                taken += boxes
                break
    return found


def _groups(elements: Sequence[Element], window: Box) -> list[list[Element]]:
    """Words that run off the window are in none: pulled in over play, they would pass for whole."""
    loose = [each for each in elements if not each.parent and holds(window, each.box, 4)]
    texts = [
        each
        for each in loose
        if each.role == "text" and each.text.words and not each.text.entity and not each.text.rotation
    ]
    chosen = [
        each
        for each in texts
        if is_readout(each)
        and (is_marginal(each.box, window) or (":" in each.text.words and not is_central(each.box, window)))
    ]
    spare = [
        each
        for each in loose
        if each in texts or (each.role in ("icon", "picture", "bar") and each.box[3] < window[3] / 8)
    ]
    groups = []
    for first in chosen:
        members = [first] * (first in spare)
        for member in members:  # which grows
            spare = [each for each in spare if each not in members]
            members += [each for each in spare if _is_beside(member, each) or _is_stacked(member, each)]
        groups += [members] * bool(members)
    return groups


def _is_beside(one: Element, other: Element) -> bool:
    """Two readouts in a row each have a column of their own."""
    is_level = abs(middle(one.box)[1] - middle(other.box)[1]) <= min(one.box[3], other.box[3]) / 2
    is_near = is_level and meets(widened(one.box, one.box[3], 0), other.box)
    return is_near and not all(each.role == "text" and _emblem_of(each) for each in (one, other))


def _is_stacked(one: Element, other: Element) -> bool:
    left, _, right, _ = insets(one.box, other.box)
    is_near = meets(widened(one.box, 0, 2.2 * one.box[3]), other.box)
    return is_near and one.role == other.role == "text" and min(abs(left), abs(right)) <= 3


def _emblem_of(text: Element) -> str | None:
    first, *_ = re.split(r"(?<=\d) {2,}", text.text.words)  # of several readouts in one line
    words = split_words(first)
    return next((_EMBLEMS[word] for word in _EMBLEMS if word in words), None)


def _emblems(members: Sequence[Element], scale: float) -> list[tuple[str, Box]]:
    """One before each readout, or none if any would go without or there are icons already."""
    if any(each.role != "text" for each in members):
        return []
    named = [each for each in members if is_readout(each) and any(map(str.isalpha, each.text.words))]
    side = min([round(_SIDES[1] * scale), *(each.box[3] * 9 // 8 for each in named)])
    emblems = [
        (drawing, (each.box[0] - side - 4, each.box[1] + (each.box[3] - side) // 2, side, side))
        for each in named
        if (drawing := _emblem_of(each))
    ]
    is_clear = not any(meets(box, each.box) for _, box in emblems for each in members)
    return emblems if side >= _SIDES[0] and len(emblems) == len(named) and is_clear else []
