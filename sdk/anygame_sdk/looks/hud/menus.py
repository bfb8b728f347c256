"""What makes a frame a title, pause or game-over screen: a backdrop or a veil, a heading and a menu."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Blit, Box, Rgb, Shape, Text
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.hud.boxes import around, holds, is_central, is_marginal, meets, middle, widened
from anygame_sdk.looks.hud.canvas import Canvas, Pieces, unit
from anygame_sdk.looks.hud.colors import contrast, greyness
from anygame_sdk.looks.hud.marks import filled
from anygame_sdk.looks.hud.pictures import wash_of
from anygame_sdk.looks.hud.reading import Element, Stroke, is_block
from anygame_sdk.looks.hud.readouts import is_readout
from anygame_sdk.looks.hud.skins import Skin
from anygame_sdk.names import split_words

_ZOOMS = 2.6, 2.1, 1.7, 1.5, 1.35, 1.2, 1.0
_COARSE = 4  # window pixels to one of a spotlight's
_PROMPTS = {"press", "click", "tap", "start", "play", "resume", "continue"}  # first words
_FAINT = 1.45  # contrast, below which thin lines on a backdrop are only its pattern


class Backdrop(NamedTuple):
    """A flat fill or a gradient that a HUD paints the whole window with."""

    color: Rgb
    last: int  # the place of its last stroke, which hides those before it
    places: frozenset[int]  # of all the strokes that go with it


class Menu(NamedTuple):
    is_screen: bool  # the frame is a title, pause or game-over screen
    backdrop: Backdrop | None  # what the menu lies on, if it is either of these
    veil: Element | None
    front: list[Element]  # all that is over the veil
    titles: list[Element]


class Veil(NamedTuple):
    size: tuple[int, int]
    color: Rgb

    def draw(self, skin: Skin) -> Pieces:
        return filled(self.color, (0, 0, *self.size))


class Spotlight(NamedTuple):
    """Over the setting of a title screen: shade toward the corners, and rays from behind the title."""

    size: tuple[int, int]

    def draw(self, skin: Skin) -> Pieces:
        width, height = (-(-side // _COARSE) for side in self.size)
        x, y = (
            np.linspace(-1, 1, width, dtype=np.float32),
            np.linspace(-1, 1, height, dtype=np.float32)[:, None],
        )
        canvas, reach = Canvas((height, width)), np.hypot(x, y + 0.15)
        ray = (x * width + 1j * (y + 0.35) * height) / 2
        away = np.abs(ray)
        rays = unit(np.cos(np.angle(ray) * 16) * away / 20 + 0.5) - 0.6
        rays = 0.6 + rays * unit(away / height * 4 - 0.3)  # they merge into a glow before they get too fine
        canvas.lay(skin.finish.light, rays * unit(1.3 - reach) * skin.rays)
        canvas.lay(skin.finish.shade, unit((reach - 0.5) / 1.05) ** 1.7 * 0.6)
        resample = Image.Resampling.BILINEAR if skin.block == 1 else Image.Resampling.NEAREST
        image = Image.frombytes("RGBa", (width, height), canvas.pixels().tobytes()).resize(
            self.size, resample
        )
        return (
            (
                Bitmap(np.frombuffer(bytearray(image.tobytes()), np.uint8).reshape(*self.size[::-1], 4)),
                (0, 0),
            ),
        )


def backdrop_of(strokes: Sequence[Stroke], window: Box) -> Backdrop | None:
    """None too if no words follow it, as in a fade to black."""
    texts = [place for place, stroke in enumerate(strokes) if isinstance(stroke, Text)]
    rows, found = np.full((window[3], 3), -1, np.int16), None
    for place, stroke in enumerate(strokes[: texts[-1]] if texts else ()):
        x, y, width, height = stroke.box
        if (
            x > 2
            or x + width < window[2] - 2
            or stroke.alpha < 255
            or (color := _plain_color(stroke, window)) is None
        ):
            continue
        if found is None or height >= window[3] or (height <= 12 and place == found + 1):
            rows[max(y, 0) : max(y + height, 0)] = color
            found = place if found is not None or (rows[:, 0] >= 0).mean() > 0.98 else None
    if found is None:
        return None
    red, green, blue = np.median(rows, axis=0).astype(int).tolist()
    color = red, green, blue
    first_text = next(place for place in texts if place > found)
    pattern = [  # specks, such as stars, and the lines of a faint grid
        place
        for place in range(found + 1, first_text)
        if max(strokes[place].box[2:]) <= 6 or is_faint_line(strokes[place], color)
    ]
    is_menu = len(texts) < 30 and len(pattern) > 8
    return Backdrop(color, found, frozenset([*range(found + 1), *(pattern if is_menu else ())]))


def _plain_color(stroke: Stroke, window: Box) -> Rgb | None:
    if isinstance(stroke, Shape):
        is_band = is_block(stroke) or (stroke.form == "line" and stroke.box[3] <= stroke.width + 2)
        return stroke.color if is_band and (stroke.clip is None or holds(stroke.clip, window)) else None
    is_whole = type(stroke) is Blit and stroke.blend == "normal" and holds(stroke.box, window)
    return wash_of(stroke.picture) if is_whole else None


def is_faint_line(stroke: Stroke, ground: Rgb) -> bool:
    return isinstance(stroke, Shape) and 0 < stroke.width <= 2 and contrast(stroke.color, ground) < _FAINT


def menu_of(elements: list[Element], backdrop: Backdrop | None, window: Box, has_entities: bool) -> Menu:
    """A veil with nothing but readouts over it is the game's own darkness, and no menu's."""
    central = (
        each for each in reversed(elements) if each.role == "text" and not is_marginal(each.box, window)
    )
    last = next((each.place for each in central if is_central(each.box, window)), -1)
    veil = next((each for each in reversed(elements) if _dims(each) and each.place < last), None)
    front = [each for each in elements if veil is None or each.place > veil.place]
    titles = _headings(front, window, bool(backdrop or veil or not has_entities))
    is_screen = bool(backdrop or veil or (titles and not has_entities))
    return Menu(is_screen, None if veil else backdrop, veil, front, titles)


def _dims(element: Element) -> bool:
    stroke = element.strokes[0]
    if element.role != "veil" or not isinstance(stroke, Shape):
        return False
    return (greyness(stroke.color) > 0.5 or max(stroke.color) < 100) and 90 <= stroke.alpha < 255


def _headings(elements: Sequence[Element], window: Box, is_menu: bool) -> list[Element]:
    """Text that is large in itself or, on a menu, much the largest."""
    texts = [element for element in elements if element.role == "text"]
    heights = sorted(element.box[3] for element in texts)
    least = max(40, window[3] / 18)
    if is_menu and texts and (len(texts) == 1 or heights[-1] >= 1.25 * median(heights[:-1])):
        least = min(least, max(heights[-1], 24))
    elif is_menu and _is_captioned(texts):
        return texts[:1] if is_central(texts[0].box, window) else []
    found = [
        text
        for text in texts
        if text.box[3] >= least
        and text.box[2] > 1.4 * text.box[3]
        and not text.text.rotation
        and (is_menu or not (is_marginal(text.box, window) and any(map(str.isdigit, text.text.words))))
        and not _is_prompt(text)
        and not (":" in text.text.words and is_readout(text))
        and not any(_is_beside(each, text) and each.text.words.strip().isdigit() for each in texts)
        and text.box[1] <= median(each.box[1] for each in texts)
        and (text.parent is None or text.parent.box[3] > 3 * text.box[3])
        and is_central(text.box, window)
    ]
    tallest = max((text.box[3] for text in found), default=0)
    found = [text for text in found if text.box[3] > 0.9 * tallest]
    if len(found) > 2:
        return []  # they are the entries of a menu
    return [each for each in texts if each in found or any(_is_beside(each, text) for text in found)]


def _is_prompt(text: Element) -> bool:
    """Whether it is an instruction or a menu's entry, however large."""
    words = text.text.words.split()
    is_sentence = len(words) > 3 and text.text.words.islower()
    return is_sentence or not _PROMPTS.isdisjoint(split_words(text.text.words)[:1])


def _is_beside(one: Element, other: Element) -> bool:
    """Whether they are parts of one line."""
    is_level = abs(one.box[1] - other.box[1]) + abs(one.box[3] - other.box[3]) < other.box[3] * 0.6
    return one is not other and is_level and meets(widened(other.box, other.box[3], 0), one.box)


def _is_captioned(texts: Sequence[Element]) -> bool:
    """Whether the first is a name, over a sentence and other lines that are no larger."""
    if len(texts) < 2 or texts[0].parent or _is_prompt(texts[0]):
        return False
    name, *rest = texts
    words = name.text.words
    return (
        (words.isupper() or words.istitle())
        and len(words.split()) <= 4
        and ":" not in words
        and len(rest[0].text.words.split()) > 3 - _is_prompt(rest[0])
        and all(each.box[1] > name.box[1] and each.box[3] <= name.box[3] + 2 for each in rest)
    )


def is_glow_of(mark: Element, heading: Element) -> bool:
    is_near = holds(widened(heading.box, heading.box[3]), mark.box) and holds(mark.box, heading.box)
    if not is_near or mark.role not in ("mark", "picture"):
        return False
    glow = mark.strokes[0]
    return glow.alpha < 100 or (isinstance(glow, Blit) and glow.picture.pixels[::2, ::2, 3].mean() < 40)


def title_rooms(
    headings: Sequence[Element], elements: Sequence[Element], board: Box | None, window: Box
) -> tuple[float, list[tuple[int, int]]] | None:
    """How much the lines of a title grow, and how far each moves. None if they have no room."""
    x, y, width, height = whole = around(each.box for each in headings)
    line, parent = max(each.box[3] for each in headings), headings[0].parent
    others = [
        each.box
        for each in elements
        if each not in headings and each.role not in ("veil", "mark")
        if each.role != "picture" or each.place > headings[0].place or holds(each.box, whole)
    ]
    if any(holds(box, whole) and box[3] < 3 * line for box in others):
        return None  # it is on a banner
    others = [box for box in others if not holds(box, whole)] + ([board] if board else [])
    below = min(
        (box[1] for box in others if meets(box, (x, y + height // 2, width, height + line))), default=1 << 20
    )
    off = middle(board)[0] - middle(whole)[0] if board and not parent else 0
    centre = middle(whole)[0] + off * (abs(off) < window[2] / 6)
    for zoom in _ZOOMS:
        large = line * zoom
        gap = large * 0.2 * (height > 1.5 * line)  # between its lines, for their outlines
        across, tall = round(width * zoom), round(height * zoom + gap)
        top = min(y - round((tall - height) * 0.8), below - tall - round(large * 0.22))
        box = centre - across // 2, top, across, tall
        is_modest = large <= max(window[3] / (6.5 if zoom < 2 else 8), line)
        fits = is_modest and holds(parent.box if parent else window, widened(box, large * 0.5, large * 0.1))
        if fits and not any(meets(box, other) for other in others):
            return zoom, [
                (
                    round(box[0] + (left + wide / 2 - x) * zoom - wide / 2 - left),
                    round(top + (up + high / 2 - y) * zoom - high / 2 - up + gap * (up > y + line / 2)),
                )
                for left, up, wide, high in (each.box for each in headings)
            ]
    return None
