"""What makes a frame a title, pause or game-over screen: a backdrop or a veil, a heading and a menu."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Blit, Box, Rgb, Shape, Text
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.hud.boxes import holds, is_central, is_marginal, meets, widened
from anygame_sdk.looks.hud.canvas import Canvas, Pieces, unit
from anygame_sdk.looks.hud.colors import contrast, greyness
from anygame_sdk.looks.hud.marks import filled
from anygame_sdk.looks.hud.pictures import wash_of
from anygame_sdk.looks.hud.reading import Element, Stroke, is_block
from anygame_sdk.looks.hud.skins import Skin

_COARSE = 4  # window pixels to one of a spotlight's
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
        rays = unit(np.cos(np.arctan2((y + 0.35) * height, x * width) * 16) * 6 * reach + 0.5)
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
    pattern = [place for place in range(found + 1, first_text) if _is_faint(strokes[place], color)]
    is_menu = len(texts) < 30 and len(pattern) > 8
    return Backdrop(color, found, frozenset([*range(found + 1), *(pattern if is_menu else ())]))


def _plain_color(stroke: Stroke, window: Box) -> Rgb | None:
    if isinstance(stroke, Shape):
        is_band = is_block(stroke) or (stroke.form == "line" and stroke.box[3] <= stroke.width + 2)
        return stroke.color if is_band and (stroke.clip is None or holds(stroke.clip, window)) else None
    is_whole = type(stroke) is Blit and stroke.blend == "normal" and holds(stroke.box, window)
    return wash_of(stroke.picture) if is_whole else None


def _is_faint(stroke: Stroke, ground: Rgb) -> bool:
    """A speck, such as a star, or a line of a faint grid."""
    if max(stroke.box[2:]) <= 6:
        return True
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
        and not any(_is_value_of(each, text) for each in texts)
        and text.box[1] <= median(each.box[1] for each in texts)
        and (text.parent is None or text.parent.box[3] > 3 * text.box[3])
        and is_central(text.box, window)
    ]
    tallest = max((text.box[3] for text in found), default=0)
    found = [text for text in found if text.box[3] > 0.9 * tallest]
    return found if len(found) < 3 else []  # more are the entries of a menu


def _is_value_of(number: Element, name: Element) -> bool:
    """Whether it follows on the same line, so that the two are a readout."""
    x, y, width, height = name.box
    is_next = number.box[1::2] == (y, height) and -height < number.box[0] - x - width < height
    return is_next and number.text.words.strip().isdigit()


def _is_captioned(texts: Sequence[Element]) -> bool:
    """Whether the first is a name in capitals, over a few sentences that are no larger."""
    if not 1 < len(texts) <= 4 or texts[0].parent or not texts[0].text.words.isupper():
        return False
    return (
        all(
            len(each.text.words.split()) > 2
            and not each.text.words.isupper()
            and each.box[1] > texts[0].box[1]
            for each in texts[1:]
        )
        and max(each.box[3] for each in texts) <= texts[0].box[3] + 2
    )


def is_glow_of(mark: Element, heading: Element) -> bool:
    is_near = holds(widened(heading.box, heading.box[3]), mark.box) and holds(mark.box, heading.box)
    return mark.role == "mark" and is_near and mark.strokes[0].alpha < 100


def title_room(heading: Element, elements: Sequence[Element], window: Box) -> tuple[float, int]:
    """How much a title may grow, and how far it rises to clear what is beneath it."""
    x, y, width, height = heading.box
    room = heading.parent.box if heading.parent else window
    others = [
        each.box
        for each in elements
        if each is not heading
        and each.role not in ("veil", "mark")
        and (each.role != "picture" or each.place > heading.place or holds(each.box, heading.box))
    ]
    banners = [box for box in others if holds(box, heading.box)]
    if any(box[3] < 3 * height for box in banners):
        return 1.0, 0
    others = [box for box in others if box not in banners]
    below = min(
        (box[1] for box in others if meets(box, (x, y + height // 2, width, 2 * height))), default=1 << 20
    )
    for zoom in (1.7, 1.5, 1.35, 1.2, 1.0):
        across, tall = round(width * zoom), round(height * zoom)
        top = y - round((tall - height) * 0.8)
        lift = max(top + round(tall * 1.2) - below, 0)
        box = x - (across - width) // 2, top - lift, across, tall
        fits = tall <= max(window[3] / 6.5, height) and holds(room, widened(box, tall * 0.6, tall * 0.2))
        if fits and not any(meets(box, other) for other in others):
            return zoom, lift
    return 1.0, 0
