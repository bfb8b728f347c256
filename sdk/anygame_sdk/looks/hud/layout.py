"""Chooses the widgets for a HUD's elements."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeGuard

from anygame_sdk.frame import Blit, Box, Rgb, Shape, Text
from anygame_sdk.frame.order import Order
from anygame_sdk.looks.finishes.colors import BLACK, WHITE, mixed
from anygame_sdk.looks.hud.backings import Boards, selected
from anygame_sdk.looks.hud.boxes import around, holds, insets, is_marginal, meets, middle, widened
from anygame_sdk.looks.hud.colors import contrast, greyness, is_light, lightness, luminance, vivid
from anygame_sdk.looks.hud.effects import mark
from anygame_sdk.looks.hud.icons import Icon, Lives
from anygame_sdk.looks.hud.lettering import Ground, Lettering
from anygame_sdk.looks.hud.marks import Spark, moved
from anygame_sdk.looks.hud.menus import (
    Backdrop,
    Menu,
    Spotlight,
    Veil,
    is_faint_line,
    is_glow_of,
    menu_of,
    title_rooms,
)
from anygame_sdk.looks.hud.panels import OPAQUE, Panel
from anygame_sdk.looks.hud.pictures import Outlined
from anygame_sdk.looks.hud.reading import Element, Stroke
from anygame_sdk.looks.hud.readouts import columns, is_readout
from anygame_sdk.looks.hud.shop import Shop
from anygame_sdk.looks.hud.skins.skin import Sort
from anygame_sdk.looks.hud.widgets import Placement, Widgets
from anygame_sdk.looks.painting.own_pictures import unboxed

_unboxed = lru_cache(maxsize=64)(unboxed)

_RULED = 40  # the alpha of a grid that hardly showed on the game's own ground
_CELLS = 36  # the fewest in a table
_SMALLEST = 0.72  # the share of its size that a label may shrink to
_ICON = 96  # pixels a side at a scale of 1, of a picture that may be an icon


class Stage(NamedTuple):
    """What a HUD lies over."""

    has_entities: bool
    is_covered: bool  # an entity is so large that it would hide an emblem put beneath it
    ground: Rgb | None  # the game's first colour behind everything


class Item(NamedTuple):
    placements: list[Placement]
    strokes: list[Stroke]  # that they stand for
    place: int  # in the layer
    is_low: bool = False  # it goes beneath the entities, wherever its place is


def _table_of(elements: list[Element]) -> Box | None:
    """The box of many cells that are ruled with hairlines."""
    cells = [each.box for each in elements if each.border and each.border.width == 1]
    sizes = Counter(box[2:] for box in cells).most_common(1)
    return around(box for box in cells if box[2:] == sizes[0][0]) if sizes and sizes[0][1] >= _CELLS else None


def _is_bold(text: Item, ground: Rgb | None) -> bool:
    words = text.strokes[-1]
    return isinstance(words, Text) and contrast(words.color, ground or BLACK) > 4.5


class Layout:
    """Lays out one game's HUDs."""

    def __init__(self, widgets: Widgets, shop: Shop) -> None:
        self._widgets, self._skin, self._window, self._shop = widgets, widgets.skin, widgets.window, shop
        self._boards, self._lives = Boards(self._window, self._skin.scale), Lives(self._window)
        self._grounds: dict[Element, Ground] = {}  # the opaque panels of the HUD in hand
        self._shifts: dict[Element, tuple[int, int]] = {}  # of its readouts
        self._selected: Element | None = None  # the line of its menu
        self._pale: set[int] = set()  # the heights of its loose white words
        self._table: Box | None = None  # its lines and shading are a puzzle's rules, so they stay
        self._has_tiles = False  # so a digit at its edge is no score

    def items(
        self, elements: list[Element], backdrop: Backdrop | None, order: Order, stage: Stage
    ) -> Iterator[Item]:
        """Back to front. Text waits until something hides it, so that no shadow or rim creeps over a word."""
        stage = stage._replace(ground=backdrop.color) if backdrop else stage
        elements = [each for each in elements if not _is_unseen(each, elements, backdrop)]
        menu, self._grounds, self._shifts = (
            menu_of(elements, backdrop, self._window, stage.has_entities),
            {},
            {},
        )
        loose = [each.text for each in elements if each.role == "text" and not each.parent]
        self._pale = {each.box[3] for each in loose if min(each.color) > 200}
        self._has_tiles = sum(len(each.words) == 1 for each in loose) > 4
        for glow in [each for each in menu.front for title in menu.titles if is_glow_of(each, title)]:
            elements = [each for each in elements if each is not glow]  # it would no longer fit its title
            menu = menu._replace(front=[each for each in menu.front if each is not glow])
        for panel in (each for each in elements if each.role == "panel" and each.children):
            panel.box = _holding_labels(panel, elements)
        if not menu.is_screen:
            self._boards.forget()
        board = self._boards.board(menu) if menu.is_screen else None
        titles = self._titles(menu, board)
        behind = self._behind(elements, menu, board, stage)
        chosen = self._lives.hearts(elements) | self._shop.portraits(elements) | titles
        chosen |= {menu.veil: self._veil(menu.veil)} if menu.veil else {}
        waiting: list[tuple[Box, Item]] = []
        self._table = _table_of(elements)
        for element in elements:
            yield from behind.get(element.place, ())
            placements = [chosen[element]] if element in chosen else self._placements(element, order, stage)
            if shift := self._shifts.get(element) or self._shifts.get(element.parent or element):
                placements = [each._replace(x=each.x + shift[0], y=each.y + shift[1]) for each in placements]
            item = Item(placements, [] if element is menu.veil else element.strokes, element.place)
            if element.role == "text" and element not in menu.titles:
                x, y, width, height = element.box
                waiting.append(((x, y + height // 3, width, 1), item))
                continue
            if element.role not in ("text", "frame") and any(meets(line, element.box) for line, _ in waiting):
                yield from (text for _, text in waiting)
                waiting.clear()
            yield item
        # Where lines run into each other, the one that the game drew boldest is the one that could be read.
        yield from sorted((text for _, text in waiting), key=lambda item: _is_bold(item, stage.ground))

    def _behind(
        self, elements: list[Element], menu: Menu, board: Element | None, stage: Stage
    ) -> dict[int, list[Item]]:
        """What the game did not draw, by the place of the element that it goes just behind."""
        behind: dict[int, list[Item]] = defaultdict(list)

        def add(place: int, *placements: Placement, is_low: bool = False) -> None:
            behind[place].append(Item(list(placements), [], place, is_low))

        if menu.backdrop and menu.titles:
            add(elements[0].place, Placement(Spotlight(self._window[2:]), 0, 0))
        if board:
            mascots = self._mascots(board, menu.front) if menu.titles and not menu.veil else ()
            add(board.place, *mascots, self._panel(board))
        if line := selected([each for each in menu.front if each not in menu.titles], board, self._window):
            add(line.place, self._highlight(line))
        rest = [each for each in elements if each not in menu.titles] + ([board] if board else [])
        is_open = not (menu.backdrop or stage.is_covered) and all(each.role != "veil" for each in elements)
        for column in columns(rest, self._window, self._skin.scale):
            add(min(each.place for each in column.members), *column.emblems, is_low=is_open)
            self._shifts |= dict.fromkeys(column.members, column.shift)
        return behind

    def _highlight(self, line: Element) -> Placement:
        """A bright button in the colour of the menu's selected line, whose words turn white."""
        scale, color = self._skin.scale, line.text.color
        x, y, width, height = widened(line.box, 20 * scale, 4 * scale)
        self._selected = line
        return Placement(
            Panel("button", (width, height), self._skin.accent if greyness(color) > 0.5 else vivid(color)),
            x,
            y,
        )

    def _titles(self, menu: Menu, board: Element | None) -> dict[Element, Placement]:
        """On a menu they grow and rise clear of its board. If they cannot, the board grows to hold them."""
        titles, rooms = menu.titles, None
        if titles and menu.is_screen:
            rooms = title_rooms(titles, menu.front, board.box if board else None, self._window)
            whole = around(each.box for each in titles)
            if board and not rooms and meets(board.box, whole):
                board.box = around([board.box, widened(whole, 30 * self._skin.scale, 16 * self._skin.scale)])
        zoom, moves = rooms or (1.0, [(0, 0)] * len(titles))
        return {
            each: Placement(
                Lettering.of(each.text)._replace(is_title=True, zoom=zoom),
                each.box[0] + x,
                each.box[1] + y,
                each.text.alpha,
            )
            for each, (x, y) in zip(titles, moves, strict=True)
        }

    def _mascots(self, board: Element, others: list[Element]) -> Iterator[Placement]:
        """The hero and a foe stand on either side of a title screen's menu, if there is room."""
        left, _, right, _ = insets(self._window, board.box)
        side = round(min(min(left, right) * 0.8, self._window[3] * 0.3)) // 8 * 8
        top = min(board.box[1] + max(board.box[3], side + 20), self._window[3] - 8) - side
        corners = (left - side) * 2 // 3, self._window[2] - right + (right - side) // 3
        for x, portrait in zip(corners, self._shop.mascots(side) if side > 80 else (), strict=False):
            if not any(
                meets(each.box, (x, top, side, side))
                for each in others
                if each.role != "mark" and each.place >= board.place
            ):
                yield Placement(portrait, x, top)

    def _placements(self, element: Element, order: Order, stage: Stage) -> list[Placement]:
        (x, y, width, height), stroke = element.box, element.strokes[-1]
        if element.role == "text":
            box = _fitted(element, self._window, self._skin.scale)
            return [Placement(self._text(element, stage)._replace(size=box[2:]), *box[:2], stroke.alpha)]
        if not holds(widened(self._window, max(self._window)), element.box) or element.role == "veil":
            return [each for stroke in element.strokes for each in self._widgets.as_drawn(stroke)]
        if self._table and holds(self._table, element.box, 3):
            return [each for stroke in element.strokes for each in self._widgets.as_drawn(stroke)]
        if element.role == "frame" and element.parent and _has_marks(element.parent):
            return self._widgets.as_drawn(stroke)
        if element.role == "frame" or (element.role == "panel" and element.place in order.covered):
            return [self._frame(element)]
        if element.role == "panel":
            return [self._panel(element)]
        if element.role == "bar":
            return self._bar(element)
        if element.role == "icon":
            shapes = tuple(
                moved(each, x, y, each.alpha) for each in element.strokes if isinstance(each, Shape)
            )
            return [Placement(Icon(shapes, (width, height)), x, y)]
        if isinstance(stroke, Blit) and element.role == "picture":
            is_icon = max(width, height) <= _ICON * self._skin.scale
            if stage.ground and not element.parent and (is_icon or not stage.has_entities):
                stroke = replace(stroke, picture=_unboxed(stroke.picture, stage.ground))
            return self._picture(stroke)
        parent = element.parent
        is_long = 2 * max(width, height) > min(self._window[2:])
        if is_long and not parent and stage.ground and is_faint_line(stroke, stage.ground):
            return [each._replace(alpha=min(each.alpha, _RULED)) for each in self._widgets.as_drawn(stroke)]
        if not parent and _is_dim_dot(stroke):
            return [Placement(Spark((width, height), True, mixed(stroke.color, WHITE, 0.45)), x, y)]
        is_plain = parent and (min(width, height) <= 6 or parent.box[2] < 4 * width or _has_marks(parent))
        return self._widgets.as_drawn(stroke) if is_plain else mark(stroke, self._widgets)

    def _text(self, element: Element, stage: Stage) -> Lettering:
        """Dark grey words on no panel were meant for a pale ground that has gone, so they turn pale."""
        text, ground = Lettering.of(element.text), self._ground(element)
        is_tag, text = text.stays_dark, text._replace(stays_dark=False)
        if element is self._selected:
            return text._replace(ink=WHITE)
        if ground is None and luminance(text.color) < 0.22:
            fill = element.parent.fill if element.parent and element.parent.role == "panel" else None
            is_on_pale = fill and fill.alpha > 150 and luminance(fill.color) > 0.4
            if is_on_pale or (is_tag and (self._has_tiles or not is_marginal(element.box, self._window))):
                return text._replace(stays_dark=True)
        level, is_grey = lightness(text.color), greyness(text.color) > 0.5
        if ground is None and is_grey and level < (0.5 if stage.ground and is_light(stage.ground) else 0.22):
            is_second = element.box[3] in self._pale  # they differed from white words of their size
            text, level = text._replace(ink=mixed(WHITE, text.color, 0.3 if is_second else level / 2)), 1
        has_value = is_grey and level > 0.85 and not (ground and luminance(ground.after) > 0.12)
        return text._replace(ground=ground, has_value=has_value and is_readout(element))

    def _ground(self, text: Element) -> Ground | None:
        """The opaque panel that has all of it, with nothing else between."""
        if text.parent not in self._grounds or not holds(
            text.parent.box, widened(text.box, 0, -text.box[3] / 6)
        ):
            return None
        things = (each for each in text.parent.children if each.role not in ("text", "frame"))
        return None if any(meets(each.box, text.box) for each in things) else self._grounds[text.parent]

    def _picture(self, blit: Blit) -> list[Placement]:
        """One that is long, or of some size, may have words in it."""
        picture, (x, y, width, height) = blit.picture, blit.box
        if picture.tiles is not None or max(picture.size) < 2 * min(picture.size) < 160:
            return self._widgets.as_drawn(blit)
        return [Placement(Outlined(picture, (width, height)), x, y, blit.alpha)]

    def _panel(self, element: Element) -> Placement:
        fill, border, box = element.fill, element.border, self._bled(element.box)
        assert fill is not None
        sort = self._sort(element)
        if (
            border
            and sort == "button"
            and contrast(border.color, fill.color) < 1.8
            and max(border.color) < 170
        ):
            border = None  # a dull one would take attention from those that are lit
        panel = Panel(
            sort, box[2:], fill.color, fill.alpha, fill.radii[0],
            border.color if border else None, border.width if border else 0,
            _has_marks(element),
        )  # fmt: skip
        if fill.alpha >= OPAQUE:
            self._grounds[element] = Ground(fill.color, panel.fill(self._skin))
        return Placement(panel, *box[:2])

    def _sort(self, element: Element) -> Sort:
        (_, _, width, height), scale, children = element.box, self._skin.scale, element.children
        texts = [each for each in children if each.role == "text"]
        is_strip = width >= self._window[2] or height >= self._window[3]
        if not element.strokes:
            return "panel"
        if any(_covers_edge(each, element) for each in children):
            return "plate"  # only a part of a frame would show
        if _has_marks(element) and not texts:
            return "panel"
        if (
            element.fill
            and element.fill.alpha < OPAQUE
            and not element.border
            and (not children or height < 40 * scale)
        ):
            return "plate"
        is_centred = not texts or abs(middle(texts[0].box)[0] - middle(element.box)[0]) < width / 6
        is_small = height <= 130 * scale and width <= 420 * scale
        return "button" if not is_strip and (height < 44 * scale or (is_small and is_centred)) else "panel"

    def _bled(self, box: Box) -> Box:
        """A panel that lies against the window's edge goes on beyond it."""
        beyond = round(24 * self._skin.scale)
        left, top, right, bottom = (beyond * (inset <= 0) for inset in insets(self._window, box))
        return box[0] - left, box[1] - top, box[2] + left + right, box[3] + top + bottom

    def _frame(self, element: Element) -> Placement:
        shape = element.border or element.fill
        assert shape is not None
        box = widened(element.box, 2 * self._skin.scale)
        return Placement(
            Panel("frame", box[2:], shape.color, 255, shape.radii[0], shape.color, shape.width),
            *box[:2],
            shape.alpha,
        )

    def _bar(self, element: Element) -> list[Placement]:
        fill, border, (x, y, width, height) = element.fill, element.border, element.box
        track = Panel(
            "track", (width, height), fill.color if fill else BLACK, trim=border.color if border else None
        )
        placements = [Placement(track, x, y, max(fill.alpha, 160) if fill else 255)]
        return placements + [
            Placement(Panel("level", level.box[2:], level.color), *level.box[:2], level.alpha)
            for level in element.levels
        ]

    def _veil(self, element: Element) -> Placement:
        """Lighter than the game's, since the menu has a board of its own."""
        stroke = element.strokes[0]
        assert isinstance(stroke, Shape)
        color = stroke.color if is_light(stroke.color) else mixed(stroke.color, self._skin.finish.shade, 0.5)
        return Placement(Veil(self._window[2:], color), 0, 0, round(90 + (stroke.alpha - 90) * 0.45))


def _holding_labels(panel: Element, elements: list[Element]) -> Box:
    """Its box, widened to hold words that run off both ends, unless that would touch a neighbour."""
    overhangs = (insets(panel.box, each.box) for each in panel.children if each.role == "text")
    beyond = max((-max(left, right) for left, _, right, _ in overhangs), default=0)
    if 2 * beyond < panel.box[2] * 0.15:
        return panel.box  # they shrink
    wider = widened(panel.box, beyond + min(panel.box[3] // 5, 16), 0)
    others = (each for each in elements if each.role in ("panel", "frame") and not meets(each.box, panel.box))
    return wider if not any(meets(wider, each.box) for each in others) else panel.box


def _fitted(text: Element, window: Box, scale: float) -> Box:
    """Its box, moved and shrunk a little if it would touch the frame of the game's panel that it is on."""
    panel, (x, y, width, height) = text.parent, text.box
    if not panel or panel.role != "panel" or not panel.strokes or not text.text.words:
        return text.box
    rim = min(11 * scale, min(panel.box[2:]) / 5)
    left, top, across, down = widened(panel.box, -rim, height * 0.1 - rim * 0.7)
    if (share := min(across / width, 1)) < _SMALLEST or not holds(window, panel.box):
        return text.box
    wide, high = round(width * share), round(height * share)
    x, y = min(max(x, left), left + across - wide), y + (height - high) // 2
    box = x, min(max(y, top), top + down - high) if high <= down else y, wide, high
    others = (
        widened(each.box, 0, -each.box[3] / 6) for each in panel.children if not meets(each.box, text.box)
    )
    return text.box if box == text.box or any(meets(box, other) for other in others) else box


def _is_unseen(text: Element, elements: list[Element], backdrop: Backdrop | None) -> bool:
    """Text that is clear or blank, or that the game hides by giving it its backdrop's colour."""
    if text.role != "text":
        return False
    if text.text.alpha < 8 or text.text.words.isspace():
        return not text.text.words.isspace() or not text.text.picture.pixels[..., 3].any()
    is_alike = backdrop and len(text.strokes) == 1 and text.text.color == backdrop.color
    if not is_alike or text.text.picture.pixels[..., 3].all():
        return False
    return not any(each is not text and meets(each.box, text.box) for each in elements)


def _is_dim_dot(stroke: Stroke) -> TypeGuard[Shape]:
    """Such as marks a menu's other pages. It showed on black, and would not on a painted setting."""
    is_dot = isinstance(stroke, Shape) and stroke.form == "circle" and 4 <= stroke.box[2] <= 6
    return is_dot and isinstance(stroke, Shape) and stroke.alpha == 255 and 30 < max(stroke.color) < 90


def _covers_edge(picture: Element, panel: Element) -> bool:
    """Whether it runs from side to side of a card, over a part of it."""
    left, _, right, _ = insets(panel.box, picture.box)
    return picture.role == "picture" and max(left, right) <= 3 and 0.2 < picture.box[3] / panel.box[3] < 0.8


def _has_marks(panel: Element) -> bool:
    """Whether it is a map or a board: more lies on it than a rule or two."""
    return sum(each.role == "mark" for each in panel.children[:40]) > 3
