"""Chooses the widgets for a HUD's elements, and adds the plates that set its text off."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from anygame_sdk.frame import Blit, Box, Rgb, Shape
from anygame_sdk.frame.order import Order
from anygame_sdk.looks.finishes.colors import BLACK, WHITE, mixed
from anygame_sdk.looks.hud.boxes import around, holds, insets, meets, middle, widened
from anygame_sdk.looks.hud.colors import contrast, greyness, is_light, lightness, luminance
from anygame_sdk.looks.hud.effects import mark
from anygame_sdk.looks.hud.icons import Heart, Icon
from anygame_sdk.looks.hud.lettering import Ground, Lettering
from anygame_sdk.looks.hud.marks import moved
from anygame_sdk.looks.hud.menus import (
    Backdrop,
    Spotlight,
    Veil,
    headings,
    is_central,
    is_glow_of,
    title_room,
)
from anygame_sdk.looks.hud.panels import OPAQUE, Panel
from anygame_sdk.looks.hud.pictures import Outlined, parts
from anygame_sdk.looks.hud.reading import Element, Role, Stroke
from anygame_sdk.looks.hud.shop import Shop
from anygame_sdk.looks.hud.skins.skin import Sort
from anygame_sdk.looks.hud.unpacking import rect
from anygame_sdk.looks.hud.widgets import Placement, Widgets


class Item(NamedTuple):
    placements: list[Placement]
    strokes: list[Stroke]  # that they stand for
    place: int  # in the layer


class Layout:
    """Lays out one game's HUDs. It remembers only how far a menu has reached, since prompts blink."""

    def __init__(self, widgets: Widgets, shop: Shop) -> None:
        self._shop = shop
        self._widgets, self._skin, self._window = widgets, widgets.skin, widgets.window
        self._menu: tuple[object, Box] | None = None  # its first text, and its box
        self._grounds: dict[Element, Ground] = {}  # the opaque panels of the HUD in hand

    def items(
        self, elements: list[Element], backdrop: Backdrop | None, order: Order, has_entities: bool
    ) -> Iterator[Item]:
        """Back to front. Text waits until something hides it, so that no shadow or rim creeps over a word."""
        last_text = max((each.place for each in elements if each.role == "text"), default=-1)
        veil = next(
            (each for each in reversed(elements) if self._is_veil(each) and each.place < last_text), None
        )
        front = [each for each in elements if veil is None or each.place > veil.place]
        titles = headings(front, self._window, bool(backdrop or veil or not has_entities))
        is_menu = bool(backdrop or veil or (titles and not has_entities))
        self._grounds = {}
        for title in titles:  # its own glow would no longer fit it
            glows = [each for each in front if each.role == "mark" and is_glow_of(each, title)]
            elements, front = ([each for each in some if each not in glows] for some in (elements, front))
        board = self._board(front, titles, None if veil else backdrop) if is_menu else None
        plates = self._plates([each for each in elements if each not in titles], board)
        chosen = self._hearts(elements) | self._shop.portraits(elements)
        chosen |= {each: self._title(each, front if is_menu else None) for each in titles}
        chosen |= {veil: self._veil(veil)} if veil else {}
        waiting: list[tuple[Box, Item]] = []
        for element in elements:
            if backdrop and titles and not veil and element is elements[0]:
                yield Item([Placement(Spotlight(self._window[2:]), 0, 0)], [], element.place)
            if board and element.place == board.place:
                mascots = self._mascots(board, front) if not veil and (backdrop or not has_entities) else ()
                yield from (Item([each], [], element.place) for each in (*mascots, self._panel(board)))
            if element in plates:
                yield Item([self._panel(plates[element])], [], element.place)
            placements = [chosen[element]] if element in chosen else self._placements(element, order)
            item = Item(placements, [] if element is veil else element.strokes, element.place)
            if element.role == "text" and element not in titles:
                x, y, width, height = element.box
                waiting.append(((x, y + height // 3, width, 1), item))
                continue
            if element.role not in ("text", "frame") and any(meets(line, element.box) for line, _ in waiting):
                yield from (text for _, text in waiting)
                waiting.clear()
            yield item
        yield from (text for _, text in waiting)

    def _title(self, element: Element, menu: list[Element] | None) -> Placement:
        text, (zoom, lift) = element.text, title_room(element, menu, self._window) if menu else (1, 0)
        title = Lettering(text.picture, text.box[2:], text.color, None, True, zoom)
        return Placement(title, text.box[0], text.box[1] - lift, text.alpha)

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

    def _placements(self, element: Element, order: Order) -> list[Placement]:
        (x, y, width, height), stroke = element.box, element.strokes[-1]
        if element.role == "text":
            parent = element.parent
            is_on = parent is not None and holds(parent.box, widened(element.box, 0, -height / 6))
            is_clear = parent and not any(
                other.role not in ("text", "frame") and meets(other.box, element.box)
                for other in parent.children
            )
            ground = self._grounds.get(parent) if parent and is_on and is_clear else None
            return [
                Placement(
                    Lettering(element.text.picture, (width, height), element.text.color, ground),
                    x,
                    y,
                    stroke.alpha,
                )
            ]
        if not holds(widened(self._window, max(self._window)), element.box) or element.role == "veil":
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
            return self._picture(stroke)
        parent = element.parent
        is_plain = parent and (min(width, height) <= 6 or parent.box[2] < 4 * width or _has_marks(parent))
        return self._widgets.as_drawn(stroke) if is_plain else mark(stroke, self._widgets)

    def _picture(self, blit: Blit) -> list[Placement]:
        picture, (x, y, width, height) = blit.picture, blit.box
        if picture.tiles is None and max(picture.size) < 2 * min(picture.size) < 160:
            return self._widgets.as_drawn(blit)
        if picture.tiles is None:
            return [Placement(Outlined(picture, (width, height)), x, y, blit.alpha)]
        is_dense = all(tile.pixels[..., 3].mean() > 60 for tile in list(picture.tiles.values())[::5])
        if is_dense or picture.size != (width, height):
            return self._widgets.as_drawn(blit)
        return [
            Placement(Outlined(part, box[2:]), x + box[0], y + box[1], blit.alpha)
            for part, box in parts(picture)
        ]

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
            return "plate" if element.role == "mark" else "panel"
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

    def _is_veil(self, element: Element) -> bool:
        stroke = element.strokes[0]
        is_dull = isinstance(stroke, Shape) and (greyness(stroke.color) > 0.5 or max(stroke.color) < 100)
        return element.role == "veil" and is_dull and 90 <= stroke.alpha < 255

    def _veil(self, element: Element) -> Placement:
        """Lighter than the game's, since the menu has a board of its own."""
        stroke = element.strokes[0]
        assert isinstance(stroke, Shape)
        color = stroke.color if is_light(stroke.color) else mixed(stroke.color, self._skin.finish.shade, 0.5)
        return Placement(Veil(self._window[2:], color), 0, 0, round(90 + (stroke.alpha - 90) * 0.45))

    def _board(
        self, front: list[Element], titles: list[Element], backdrop: Backdrop | None
    ) -> Element | None:
        """A panel for what the game drew straight on its backdrop or veil, which becomes their parent."""
        window, scale = self._window, self._skin.scale
        loose = [each for each in front if each.parent is None and each not in titles and each.role != "veil"]
        loose = [each for each in loose if max(each.box[2:]) > 8 and not holds(each.box, widened(window, -8))]
        sizes = Counter(each.box[2:] for each in loose if each.role == "picture")
        loose = [each for each in loose if each.role != "picture" or sizes[each.box[2:]] < 24]  # not tiles
        inner = [each for each in loose if not self._is_marginal(each.box)]
        wanted = [
            each for each in inner if each.role == "text" and (backdrop or is_central(each.box, window))
        ]
        wanted += [each for each in inner if backdrop and each.role in ("mark", "frame", "picture")]
        buttons = [each for each in inner if each.role == "panel" and self._sort(each) == "button"]
        wanted += buttons if backdrop and len(buttons) > 1 else []
        name = next(((each.box, each.text.words) for each in front if each.role == "text"), None)
        boxes = [each.box for each in wanted] + (
            [self._menu[1]] if self._menu and self._menu[0] == name else []
        )
        if not boxes:
            return None
        box = around(boxes)
        for each in sorted(inner, key=lambda each: each.box[1]):
            if meets(widened(box, 50 * scale), each.box) and each.box[2] < 0.8 * window[2]:
                box = around([box, each.box])
        self._menu = name, box
        left, top, right, bottom = insets(window, widened(box, 34 * scale, 20 * scale))
        if abs(left - right) < window[2] / 5:
            left = right = min(left, right)
        left, top, right, bottom = (max(inset // 4 * 4, 4) for inset in (left, top, right, bottom))
        box = left, top, max(window[2] - left - right, 8), max(window[3] - top - bottom, 8)
        color = self._opposite([each for each in wanted if each.role == "text"])
        if backdrop and sum(each.role in ("mark", "frame", "picture") for each in wanted) > 3:
            color = backdrop.color  # these were drawn to be seen on it
        on = [each for each in loose if holds(box, middle(each.box))]
        board = _backing("panel", box, color, 240, on)
        board.place = min((each.place for each in (*on, *titles)), default=front[0].place)
        return board

    def _opposite(self, texts: Sequence[Element]) -> Rgb:
        """White for dark text, and otherwise black."""
        dark = sum(luminance(each.text.color) < 0.05 and greyness(each.text.color) > 0.5 for each in texts)
        return WHITE if 2 * dark > len(texts) else BLACK

    def _is_marginal(self, box: Box) -> bool:
        left, top, right, bottom = insets(self._window, box)
        return min(left, right) < self._window[2] * 0.05 or min(top, bottom) < self._window[3] * 0.06

    def _plates(self, elements: list[Element], board: Element | None) -> dict[Element, Element]:
        """For loose readouts near the window's edge, by the first of those that share each plate."""
        others = [each.box for each in elements if each.role not in ("text", "veil", "icon", "bar")][:200]
        groups: list[tuple[Box, list[Element]]] = []
        for each in elements:
            if each.role != "text" or each.parent or each.text.entity or each.text.alpha < 255:
                continue
            box = widened(each.box, each.box[3] * 0.36, each.box[3] * 0.14)
            if each.box[2] < 1.3 * each.box[3] or not self._is_marginal(each.box):
                continue
            if any(meets(other, each.box) for other in others) or (board and meets(board.box, box)):
                continue
            members = [each]
            for group in [group for group in groups if meets(widened(box, 2), group[0])]:
                groups.remove(group)
                box, members = around([box, group[0]]), group[1] + members
            groups.append((box, members))
        plates = {}
        for (x, y, width, height), members in groups:
            color, box = self._opposite(members), (x, y, width + -width % 4, height)
            plate = _backing("mark", box, color, OPAQUE if color == WHITE else 175, members)
            plates[min(members, key=lambda each: each.place)] = plate
        return plates

    def _hearts(self, elements: list[Element]) -> dict[Element, Placement]:
        """Lives: a row of equal red discs or squares near an edge, among which any lost are grey."""
        rows: dict[object, dict[Element, Rgb]] = {}
        for each in elements:
            shape, (_, y, width, height) = each.strokes[0], each.box
            is_bare = (
                each.role == "icon"
                and shape.box == each.box
                and all(isinstance(other, Shape) and other.width for other in each.strokes[1:])
            )
            if (
                is_bare
                and isinstance(shape, Shape)
                and shape.form in ("circle", "rect")
                and width == height >= 10
            ):
                rows.setdefault((y, width), {})[each] = shape.color
        hearts: dict[Element, Rgb] = {}
        for row in rows.values():
            box, size = around(each.box for each in row), next(iter(row)).box[2]
            reds = [red > 150 and green < red * 0.5 and blue < red * 0.7 for red, green, blue in row.values()]
            spent = [greyness(color) > 0.5 and lightness(color) < 0.7 for color in row.values()]
            is_spaced = len(row) * (size + 1) <= box[2] + 1 and box[2] < len(row) * size * 2.2

            if any(reds) and sum(reds) + sum(spent) == len(row) and is_spaced and len(row) > 1:
                hearts |= row if self._is_marginal(widened(box, size)) else {}

        return {each: Placement(Heart(each.box[2:], color), *each.box[:2]) for each, color in hearts.items()}


def _backing(role: Role, box: Box, color: Rgb, alpha: int, children: list[Element]) -> Element:
    """A panel, or as a mark a plate, that the game did not draw. It becomes the parent of `children`."""
    backing = Element(role, -1, box, [], rect(box, color, alpha), children=children)
    for child in children:
        child.parent = backing
    return backing


def _has_marks(panel: Element) -> bool:
    """Whether it is a map or a board: more lies on it than a rule or two."""
    return sum(each.role == "mark" for each in panel.children[:40]) > 3
