"""Reads a HUD's strokes as the things that they make: panels, buttons, bars, icons and text."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeGuard

from anygame_sdk.frame import Blit, Box, Shape, Text
from anygame_sdk.looks.finishes.contours import contours_of, signed_area
from anygame_sdk.looks.hud.boxes import around, holds, insets, meets, middle, widened
from anygame_sdk.looks.hud.colors import greyness, lightness

Stroke = Shape | Blit
Role = Literal["panel", "bar", "frame", "icon", "text", "picture", "mark", "veil"]

_FAINT = 60  # alpha, up to which a rect is a glow or a tint and not a panel
_AHEAD = 5  # strokes after a panel, among which its border is looked for


@dataclass(eq=False, slots=True)
class Element:
    role: Role
    place: int  # of its first stroke in the layer
    box: Box
    strokes: list[Stroke]
    fill: Shape | None = None  # a panel's, or the track of a bar
    border: Shape | None = None
    levels: list[Shape] = field(default_factory=list)
    parent: Element | None = None  # the panel that it lies on
    children: list[Element] = field(default_factory=list)

    @property
    def text(self) -> Text:
        assert isinstance(self.strokes[-1], Text)
        return self.strokes[-1]


def read(strokes: Sequence[Stroke], skipped: Collection[int], window: Box, scale: float) -> list[Element]:
    """Back to front, without the strokes at the places in `skipped`."""
    labels = [(place, stroke.box) for place, stroke in enumerate(strokes) if isinstance(stroke, Text)]
    elements, panels, used = list[Element](), list[Element](), set(skipped)
    for place, stroke in enumerate(strokes):
        if place in used:
            continue
        ahead = {i: strokes[i] for i in range(place + 1, min(place + 10, len(strokes))) if i not in used}
        element = Element("mark", place, stroke.box, [stroke])
        if stroke.blend != "normal":
            pass
        elif isinstance(stroke, Text):
            _read_text(element, ahead)
        elif isinstance(stroke, Blit):
            element.role = "picture"
        elif is_block(stroke) and holds(widened(stroke.box, window[2] / 50), window):
            element.role, panels = "veil", []
        elif is_block(stroke) and min(stroke.box[2:]) > 3 and stroke.alpha > _FAINT:
            is_labelled = any(i > place and _bears(stroke.box, box) for i, box in labels)
            _read_block(element, stroke, ahead, is_labelled, scale)
        elif _is_border(stroke) and min(stroke.box[2:]) > 12 * scale:
            element.role, element.border = "frame", stroke
        elif not stroke.width and stroke.form not in ("line", "arc"):
            _read_icon(element, ahead, 150 * scale)
        if len(element.strokes) > 1:
            used.update(i for i, other in ahead.items() if any(other is each for each in element.strokes))
        element.parent = next((panel for panel in reversed(panels) if _bears(panel.box, element.box)), None)
        if element.parent:
            element.parent.children.append(element)
        if element.role in ("panel", "bar"):
            panels.append(element)
        elements.append(element)
    _read_empty_bars(elements)
    return elements


def _bears(panel: Box, box: Box) -> bool:
    """Words that are far longer than it only cross it."""
    return holds(panel, middle(box)) and box[2] <= 3 * panel[2]


def _read_empty_bars(elements: Sequence[Element]) -> None:
    """A bare border of the same size as a bar is a bar with nothing in it."""
    sizes = {each.box[2:] for each in elements if each.role == "bar" and each.border}
    for each in elements if sizes else ():
        inside = (other is not each and holds(each.box, other.box) for other in elements)
        if each.box[2:] in sizes and _is_border(border := each.strokes[0]) and not any(inside):
            each.role, each.border = "bar", border


def is_block(stroke: Stroke | None) -> TypeGuard[Shape]:
    return (
        isinstance(stroke, Shape) and stroke.form == "rect" and not stroke.width and stroke.blend == "normal"
    )


def _is_border(stroke: Stroke) -> TypeGuard[Shape]:
    return (
        isinstance(stroke, Shape) and stroke.form == "rect" and stroke.width > 0 and stroke.blend == "normal"
    )


def _read_text(element: Element, ahead: dict[int, Stroke]) -> None:
    """Copies that the game drew as a shadow or an outline give way to the last one."""
    element.role = "text"
    for other in ahead.values():
        is_copy = (
            isinstance(other, Text) and other.words == element.text.words and other.box[2:] == element.box[2:]
        )
        if not is_copy or not holds(element.box, other.box, min(element.box[3] / 5 + 2, element.box[2] / 2)):
            break
        element.strokes.append(other)
        element.box = other.box


def _read_block(
    element: Element, block: Shape, ahead: dict[int, Stroke], is_labelled: bool, scale: float
) -> None:
    following = list(ahead.values())
    if following and is_block(top := following[0]) and _is_shadow(block, top):
        element.strokes.append(block := top)
        element.box, following = top.box, following[1:]
    width, height = block.box[2:]
    is_long = (width >= 2.5 * height and height <= 44 * scale) or (
        height >= 3 * width and width <= 30 * scale
    )
    inner = following[0] if following and is_block(following[0]) else None
    edges = insets(block.box, inner.box) if inner else (0,)
    is_lined = min(edges) > 0 and max(edges) <= min(min(edges) + 1, 8 * scale)
    if inner and is_lined and (not is_long or (is_labelled and height > 26)):
        element.border, element.fill = replace(block, width=min(edges)), inner
        element.strokes.append(inner)
    else:
        element.fill = block
        for other in following if is_long else ():
            if not is_block(other) or not _is_level(block.box, other.box):
                break
            element.levels.append(other)
        element.strokes += element.levels
    borders = [other for other in following[:_AHEAD] if _is_border(other) and holds(other.box, block.box, 2)]
    own = next((other for other in borders if holds(block.box, other.box, 3)), None)
    if own:
        element.border = own
        element.strokes.append(own)
    is_dull = greyness(block.color) > 0.5 and lightness(block.color) < 0.45
    is_slim = is_long and min(width, height) <= 24 * scale and max(width, height) <= 640 * scale
    if element.levels or (is_slim and is_dull and block.alpha == 255 and (own or not is_labelled)):
        element.role = "bar"
    elif not own and borders and borders[0] is following[0] and _is_gauge(borders[0], block, scale):
        element.role, element.box, element.border = "bar", borders[0].box, borders[0]
        element.fill, element.levels = None, [block]
        element.strokes.append(borders[0])
    elif is_slim and not is_labelled and block.alpha == 255:
        element.role, element.fill, element.levels = "bar", None, [block]
    elif is_labelled or max(width, height) > 56 * scale:
        element.role = "panel"
    else:
        element.strokes, element.box = element.strokes[:1], element.strokes[0].box
        _read_icon(element, ahead, 56 * scale)


def _read_icon(element: Element, ahead: dict[int, Stroke], largest: float) -> None:
    """The shapes that follow it and overlap it are part of it."""
    if min(element.box[2:]) < 7 or max(element.box[2:]) > largest or element.strokes[0].alpha < 128:
        return
    if _is_sliver(element.strokes[0]):
        return
    element.role = "icon"
    for other in ahead.values():
        whole = around([element.box, other.box])
        if not isinstance(other, Shape) or other.blend != "normal" or not meets(element.box, other.box):
            break
        if max(whole[2:]) > min(largest, 2.2 * max(element.strokes[0].box[2:])):
            break
        element.strokes.append(other)
        element.box = whole


def _is_sliver(stroke: Stroke) -> bool:
    """A slender polygon is part of something, such as a digit, that an outline would break up."""
    if not isinstance(stroke, Shape) or stroke.form != "polygon":
        return False
    return abs(signed_area(contours_of([stroke])[0].paths[0])) < 0.27 * max(stroke.box[2:]) ** 2


def _is_gauge(border: Shape, block: Shape, scale: float) -> bool:
    """Whether these are a bar that has no track, only a border."""
    return border.box[3] <= min(44 * scale, border.box[2] / 2.5) and _is_level(border.box, block.box)


def _is_shadow(block: Shape, top: Shape) -> bool:
    left, down, _, _ = insets(top.box, block.box)
    return (
        block.box[2:] == top.box[2:]
        and 0 <= left <= 8
        and 0 < down <= 8
        and sum(block.color) < sum(top.color)
    )


def _is_level(track: Box, box: Box) -> bool:
    """Whether it starts at one end of the track, and lies along its middle."""
    left, top, right, bottom = insets(track, box)
    if track[3] > track[2]:
        left, top, right, bottom = top, left, bottom, right
    slack = min(track[2:]) / 4 + 0.5
    return (
        min(left, right) >= 0 and min(left, right) <= slack and abs(top - bottom) <= 1 and 0 <= top <= slack
    )
