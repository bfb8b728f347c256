"""Signs from where and when a group is drawn, among the rest of one frame."""

from __future__ import annotations

import colorsys
from collections import Counter

from pygame import Rect

from anygame_sdk.sources.pygame.observe import vocabulary
from anygame_sdk.sources.pygame.observe.appearance import MANY, SPECK, color_of, form, most, sample, touch
from anygame_sdk.sources.pygame.observe.figures import is_bar, is_solid
from anygame_sdk.sources.pygame.observe.groups import Group
from anygame_sdk.sources.pygame.strokes import ENTITY, HUD, Stroke
from anygame_sdk.sources.swatch import gap

_LONG = 0.15  # of the window's longer side
_LARGEST_PELLET, _LARGEST_PIECE = 0.1, 0.25
_LARGEST_PANEL = 0.4  # of the window
_LARGEST_ICON = 48  # pixels
_CONTRAST, _PIECE_CONTRAST = 100, 40  # in one channel
_RAYS = 60


class Layout:
    """One frame. `leanings` are the layers that the groups' own signs give, where they give one."""

    def __init__(
        self,
        strokes: list[Stroke],
        bodies: dict[Group, list[Stroke]],
        leanings: dict[Group, str],
        window: Rect,
    ) -> None:
        self._strokes, self._bodies, self._window = strokes, bodies, window
        self._rects = [stroke.rect for stroke in strokes]
        self._order = dict(zip(strokes, range(len(strokes)), strict=True))
        self._counts: Counter[Group] = Counter()
        for group, members in bodies.items():
            self._counts[group.family or group] += len(members)
        actors = [group for group, layer in leanings.items() if layer == ENTITY]
        self._place(actors)
        hud = [group for group, layer in leanings.items() if layer == HUD]
        self._texts = [s for group in hud for s in bodies[group][:32] if s.text and not self._tags(s)]
        self._panels = [
            stroke
            for group, members in bodies.items()
            if leanings.get(group) != ENTITY and (group in hud or self._is_behind_text(group))
            for stroke in members[:32]
            if stroke.filled
            and not stroke.text
            and _area(stroke.rect) <= _LARGEST_PANEL * _area(window)
            and not (self._order[stroke] < self._first and self._is_land(stroke))
        ]
        self._frames = {group: self._framing(group) for group in bodies}
        self._place(
            [group for group in actors if "moves" in group.behaviour.signs or not self._frames[group]]
        )
        self._hud = min((n for s in self._texts if (n := self._order[s]) > self._last), default=len(strokes))

    def signs(self, group: Group) -> set[str]:
        members, window, site = self._bodies[group], self._window, group.site
        stroke = members[0]
        index, rect, own = self._order[stroke], stroke.rect, stroke.source.site
        long = any(max(s.rect.size) > _LONG * max(window.size) for s in sample(members))
        edge = {"a readout at the edge"} if self._is_readout(group, stroke) else set()
        if stroke.text:
            return edge | ({"close to an entity"} if most(members, self._tags) else set())
        if stroke.owner and not ((long or len(members) > MANY) and stroke.owner.value and not group.figures):
            return edge | self._frames[group]
        in_hud = index > self._hud or (index > self._last and stroke.source.hud_class)
        in_hud |= index > self._last and stroke.source.prior == HUD
        above = index > self._last if self.peopled else in_hud
        beneath, many = not above and index < self._first, self._counts[group.family or group] > MANY
        vast = _area(rect) > 0.5 * _area(window) and beneath and is_solid(stroke)
        late = form(stroke) not in ("rect", "picture") and (many or not stroke.filled or max(rect.size) <= 8)
        fielded = not (many or in_hud or own.shadow or own.accent) and self._is_in_the_open(stroke)
        pellet = (site.grid or beneath or (many and not above) or fielded) and self._stands_out(group, index)
        pellet = pellet or (site.grid and not (in_hud and self.peopled) and self._is_numbered_tile(stroke))
        pellet = pellet and stroke.source.prior != HUD
        icons = pellet and site.counted and not site.grid
        icons = icons and any(len({each.rect.center[axis] for each in members}) == 1 for axis in (0, 1))
        found = {
            "the backdrop": index == 0 or stroke.ground or vast,
            "a stretch of land": (beneath or (own.scenic and not in_hud)) and self._is_land(stroke),
            "a path": not in_hud and self._is_path(stroke),
            "a marking": beneath and own.literal and form(stroke) not in ("rect", "picture"),
            "crosses the field": not in_hud and self._crosses(group),
            "beneath the entities": beneath,
            "among the entities": not (beneath or above),
            "above the entities": above,
            "many": many and not above,
            "long": long and not above and not (form(stroke) == "round" and not stroke.filled),
            "a mark": late if above else not stroke.filled or (is_bar(stroke) and own.accent),
            "close to an entity": not beneath and most(members, self._is_gauge),
            "in a fixed place": above and own.constant,
            "behind text": self._is_behind_text(group),
            "a row of icons": icons,
            "stands out from the ground": pellet and not (icons or site.grid),
            "pieces on a board": pellet and site.grid,
        }
        return edge | self._frames[group] | {sign for sign, holds in found.items() if holds}

    def _place(self, actors: list[Group]) -> None:
        self._actors = [stroke.rect for group in actors for stroke in self._bodies[group][:200]]
        ends = [self._order[self._bodies[group][end]] for group in actors for end in (0, -1)]
        self._first, self._last = min(ends, default=len(self._strokes)), max(ends, default=-1)
        self.peopled = bool(actors)

    def _tags(self, text: Stroke) -> bool:
        """Whether it is one of several labels that lie among the entities, or on a board."""
        near = self._order[text] < self._last or text.rect.inflate(24, 24).collidelist(self._actors) >= 0
        return text.source.site.grid or (near and text.source.site.series)

    def _is_in_the_open(self, stroke: Stroke) -> bool:
        """Whether it is of an actor's size, and drawn among them or away from the edges, where the HUD is."""
        inner = self._window.inflate(-0.25 * self._window.w, -0.25 * self._window.h)
        placed = self._order[stroke] < self._last or inner.contains(stroke.rect)
        return placed and min(stroke.rect.size) >= 3 * SPECK and not stroke.source.site.literal

    def _is_numbered_tile(self, stroke: Stroke) -> bool:
        """Whether it fills a cell that was drawn just before it, and is then written on."""
        index = self._order[stroke]
        cell, label = self._strokes[index - 1], self._strokes[min(index + 1, len(self._strokes) - 1)]
        return (
            stroke.filled and cell.rect == stroke.rect and bool(label.text) and cell.rect.contains(label.rect)
        )

    def _crosses(self, group: Group) -> bool:
        """Whether it is a fixed line, whole or dashed, right across the middle, as a net is."""
        members, window = self._bodies[group], self._window
        site, span = members[0].source.site, members[0].rect.unionall([s.rect for s in members[:64]])
        thin = min(span.size) <= 3 * SPECK and (span.w > 0.7 * window.w or span.h > 0.7 * window.h)
        middle = window.inflate(-0.8 * window.w, -0.8 * window.h).colliderect(span)
        return thin and middle and (site.literal or site.counted) and members[0].alpha == 255

    def _is_ruled(self, stroke: Stroke) -> bool:
        """Whether many long lines are drawn on it, as on a board."""
        area, later = stroke.rect, self._strokes[self._order[stroke] + 1 :][:200]
        lines = [s for s in later if form(s) == "line" and 2 * max(s.rect.size) > max(area.size)]
        return sum(area.contains(line.rect) for line in lines) > MANY + 2 and 2 * min(area.size) > max(
            area.size
        )

    def _is_gauge(self, stroke: Stroke) -> bool:
        thin = stroke.rect.h <= 10 and stroke.rect.w <= 96 and not stroke.source.site.constant
        return thin and stroke.rect.inflate(0, 32).collidelist(self._actors) >= 0

    def _is_readout(self, group: Group, stroke: Stroke) -> bool:
        """Whether an effect is fixed text, or a bar too thick to be an entity's, at the top or bottom."""
        thick = form(stroke) == "rect" and 12 <= stroke.rect.h <= 40
        edge = not self._window.inflate(0, -0.25 * self._window.h).colliderect(stroke.rect)
        effect = not {"named like an effect", "accompanies an entity"}.isdisjoint(group.own_signs())
        fixed = thick or (bool(stroke.text) and stroke.source.site.constant)
        return effect and edge and fixed and stroke.rect.w >= 80

    def _is_behind_text(self, group: Group) -> bool:
        members = self._bodies[group]
        stroke, index = members[0], self._order[members[0]]
        if form(stroke) not in ("rect", "picture") or _area(stroke.rect) > 0.5 * _area(self._window):
            return False
        if not index or (index < self._first and self._is_land(stroke)) or stroke.ground:
            return False
        many = self._counts[group.family or group] > MANY
        if (many and index <= self._last) or (group.site.grid and (many or self._is_numbered_tile(stroke))):
            return False
        return most(members, self._backs_text) and (index > self._first or not self._is_ruled(stroke))

    def _backs_text(self, stroke: Stroke) -> bool:
        area, index = stroke.rect.inflate(4, 4), self._order[stroke]
        return any(area.contains(text.rect) and self._order[text] > index for text in self._texts)

    def _framing(self, group: Group) -> set[str]:
        """An object is an icon only on what is surely a panel, and not the ground."""
        members = self._bodies[group]
        instance = members[0].owner is not None and not members[0].owner.value
        panels = [
            panel
            for panel in self._panels
            if not instance
            or panel.source.prior == HUD
            or (self._order[panel] > self._first and not panel.owner)
        ]

        def is_framed(stroke: Stroke) -> bool:
            return any(p.rect.contains(stroke.rect) and self._order[p] < self._order[stroke] for p in panels)

        found = {
            "on a panel": most(members, is_framed),
            "beside a caption": not instance
            and most(members[: 1 + len(members) // 2 * group.site.series], self._is_captioned),
        }
        return {sign for sign, holds in found.items() if holds}

    def _is_captioned(self, stroke: Stroke) -> bool:
        """Whether a word is written on it, a count beside it or a heading over it, just before or after."""
        icon, index, grid = stroke.rect, self._order[stroke], stroke.source.site.grid
        for at in range(max(0, index - 2), min(index + 5, len(self._strokes))):
            text = self._strokes[at]
            if not text.text or text.owner or (self._tags(text) and at < index):
                continue
            words, series = text.rect, text.source.site.series
            if at < index:
                level = icon.h <= 2 * words.h and words.top <= icon.centery <= words.bottom
                heads = grid and 0 <= icon.top - words.bottom <= 60 and abs(icon.x - words.x) <= 100
                if (level and at == index - 1 and -20 <= icon.left - words.right <= 60) or (
                    heads and self._counts[stroke.source.group.family or stroke.source.group] <= MANY
                ):
                    return True
            elif series:
                if text.text >= 4 and icon.contains(words):
                    return True
            elif icon.top <= words.centery <= icon.bottom and 0 <= words.left - icon.right <= 20 and not grid:
                return max(icon.size) <= _LARGEST_ICON
        return False

    def _is_land(self, stroke: Stroke) -> bool:
        """Whether it is a stretch of ground, by its name or its earthy colour, even with text on it."""
        rect, window = stroke.rect, self._window
        if not stroke.shape or stroke.alpha < 255 or (rect.w < 0.6 * window.w and rect.h < 0.6 * window.h):
            return False
        hue, saturation, value = colorsys.rgb_to_hsv(*stroke.color)
        earthy = 0.03 < hue < 0.45 and saturation > 0.3 and value > 60 and stroke.filled
        return stroke.source.site.scenic or (earthy and not stroke.source.hud_class)

    def _is_path(self, stroke: Stroke) -> bool:
        """By its name, or as a long and winding line that nothing can move."""
        site, size = stroke.source.site, max(stroke.rect.size) / max(self._window.size)
        if form(stroke) != "line" or stroke.alpha < 255 or site.accent:
            return False
        return (site.scenic and size > 0.05) or (site.constant and size > 0.4 and len(stroke.points()) > 3)

    def _stands_out(self, group: Group, index: int) -> bool:
        """Whether they are small and compact, stand apart, and differ in colour from the ground."""
        site, window, members = group.site, self._window, self._bodies[group]
        first, family = members[0], group.family or group
        if (
            site.backdrop
            or (site.painted and not (site.grid or site.series or group.named))
            or first.source.hud_class
            or first.ground
            or not is_solid(first)
        ):
            return False
        rects = [
            s.rect
            for other, bodies in self._bodies.items()
            if (other.family or other) is family
            for s in bodies
        ]
        if not site.grid and (vocabulary.layer_of_thing(site.subject) or (site.literal and not site.subject)):
            return False
        if site.counted and not site.grid and rects[0].unionall(rects).w > 0.6 * window.w:
            return False  # a stripe, such as a finish line
        cut_out = first.picture is not None and not first.picture.is_tile and len(members) <= MANY
        piece = site.grid and (form(first) == "round" or cut_out)  # they tile nothing
        least, largest = 1 if site.grid else SPECK + 1, _LARGEST_PIECE if piece else _LARGEST_PELLET
        sizes = [sorted(rect.size) for rect in sample(rects)]
        if not all(
            least <= short and long <= min(largest * max(window.size), 2 * short) for short, long in sizes
        ):
            return False
        beneath = [
            self._strokes[n] for n in Rect(first.rect.center, (1, 1)).collidelistall(self._rects[:index])
        ]
        under = next((s for s in reversed(beneath) if s.filled and (s.ground or is_solid(s))), None)
        contrast = _PIECE_CONTRAST if piece and first.rect.w > 4 * SPECK else _CONTRAST
        if under is None or gap(color_of(first), color_of(under)) < contrast or (not piece and touch(rects)):
            return False
        return not any(_is_joint(first, stroke) for stroke in beneath)


def is_menu(scenery: list[Stroke], hud: list[Stroke], window: Rect, named: bool) -> bool:
    """Whether a frame without entities is a menu: named like one, or text in the middle of a bare fill."""
    texts = [stroke.rect for stroke in hud if stroke.text]
    if not texts or any(stroke.source.sure for stroke in scenery):
        return False
    if named or any(stroke.source.menu for stroke in scenery):
        return True
    bare = len(scenery) == 1 and scenery[0].shape is not None
    return bare and window.inflate(-0.5 * window.w, -0.3 * window.h).collidelist(texts) >= 0


def is_raycast(strokes: list[Stroke], window: Rect) -> bool:
    """Whether the picture is thin columns of many heights, centred on one horizon, right across."""
    thin = window.w / _RAYS + 1
    columns = [s.rect for s in strokes if s.rect.w <= thin and s.rect.h > 2 * thin]
    if len(columns) < _RAYS:
        return False
    horizon = Counter(rect.centery for rect in columns).most_common(1)[0][0]
    walls = [rect for rect in columns if abs(rect.centery - horizon) <= 2]
    return sum(rect.w for rect in walls) > 0.6 * window.w and len({rect.h for rect in walls}) > MANY


def _is_joint(stroke: Stroke, line: Stroke) -> bool:
    """Whether it rounds off a corner of a path."""
    same = not line.filled and line.color == stroke.color
    return same and line.shape is not None and 3 * line.shape.width(line.args) >= stroke.rect.w


def _area(rect: Rect) -> int:
    return rect.w * rect.h
