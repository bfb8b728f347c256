"""Follows things that have no lasting object behind them, by where they were going and how they look."""

from __future__ import annotations

import math
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from pygame import Rect

from anygame_sdk.frame import Rgb
from anygame_sdk.sources.pygame.observe.figures import Figure
from anygame_sdk.sources.pygame.strokes import Stroke
from anygame_sdk.sources.pygame.track.tracks import FigureTrack

_PATIENCE = 30  # frames for which a nameless entity may go undrawn, as when it blinks
_MEMORY = 600  # or, if it is the only one of its kind
_BLINK = 10  # after more frames than this, it must come back on its course
_STRIDE = 12  # pixels; twice the widest gap between the cells of a grid
_ON_COURSE = 3  # pixels from where it was expected: rounding, or a gentle turn
_REACH = 40  # pixels beyond its own size: the first step of something that was still or has just appeared
_UNLIKE = 5.0  # the cost, in pixels, of another colour
_OUT_OF_ORDER = 6.0  # and of two changing places in a list that has so far kept its order
_MAX_RIVALS = 12  # for one place; only a heap has more, and there the order decides

_Option = tuple[float, int, int]  # a cost, a rect and a trail


@dataclass(slots=True, eq=False)
class _Trail:
    """Where a track was last matched, and its usual step."""

    track: FigureTrack
    rect: Rect
    look: Rgb
    frame: int
    dx: float = 0.0
    dy: float = 0.0
    steps: int = 0  # how many that is the mean of

    def move(self, rect: Rect, look: Rgb, frame: int, window: Rect) -> None:
        gap = max(1, frame - self.frame)
        dx, dy = (rect.centerx - self.rect.centerx) / gap, (rect.centery - self.rect.centery) / gap
        steady = abs(dx - self.dx) < 1.5 and abs(dy - self.dy) < 1.5 and (dx or dy)
        if steady or not _wraps(self.rect, rect, window):
            self.steps = min(self.steps + 1, 4) if steady else 1
            self.dx += (dx - self.dx) / self.steps
            self.dy += (dy - self.dy) / self.steps
        self.rect, self.look, self.frame = rect, look, frame

    def expected(self, frame: int) -> tuple[float, float]:
        gap = frame - self.frame
        return self.rect.centerx + gap * self.dx, self.rect.centery + gap * self.dy

    def reach(self, frame: int) -> float:
        """How far off its course it may be and still be itself, rather than one born as it died."""
        side, gap = max(self.rect.size), frame - self.frame
        if gap > 1:
            return _ON_COURSE + (min(side / 2, gap) if gap <= _BLINK else 0)
        if self.steps > 1:
            return _ON_COURSE + max(side, 2 * math.hypot(self.dx, self.dy))
        return _REACH + side


@dataclass(slots=True)
class _Flock:
    trails: list[_Trail] = field(default_factory=list)  # those last seen, in draw order; then the missing
    files: bool = False  # it has moved in file, so it may grow as a snake does, and not as a board fills
    shuffled: bool = False  # its draw order has been seen to change, as when it is sorted by depth


class Matcher:
    """Gives each figure of a group the track that it had in the frames before."""

    def __init__(self) -> None:
        self.window = Rect(0, 0, 0, 0)  # what leaves by one of its edges may come in at the other
        self._flocks: dict[Any, _Flock] = {}

    def match(self, group: Any, figures: list[Figure], frame: int, leaps: bool = True) -> list[FigureTrack]:
        """`leaps` lets one that stood still turn up anywhere, as an eaten apple or a chess piece does."""
        flock = self._flocks.setdefault(group, _Flock())
        for trail in flock.trails:
            if trail.track.seen > trail.frame:  # its object stood still, so nobody asked
                trail.move(trail.rect, trail.look, trail.track.seen, self.window)
        old = [trail for trail in flock.trails if frame - trail.frame <= _PATIENCE]
        body = figures[0].body
        if not old and len(figures) == len(flock.trails) == 1 and not (body.owner or body.source.site.loop):
            old = flock.trails  # one variable's shape is back, as after a countdown
            old[0].dx = old[0].dy = 0.0
        rects = [figure.body.rect for figure in figures]
        looks = [_look(figure.body) for figure in figures]
        last = [trail.rect for trail in old if trail.frame >= frame - 1]
        found = _in_file(last, rects, self.window) if flock.files or len(last) == len(rects) else {}
        flock.files = flock.files or (bool(found) and last != rects)
        if leaps and len(old) == len(rects) == 1 and _is_itself(old[0], rects[0], frame):
            found = {0: 0}
        elif not found:
            found = _Pairing(old, rects, looks, frame).solve(flock, self.window, leaps)
        trails = []
        for index, (rect, look) in enumerate(zip(rects, looks, strict=True)):
            if index in found:
                old[found[index]].move(rect, look, frame, self.window)
            trails.append(old[found[index]] if index in found else _Trail(FigureTrack(), rect, look, frame))
        taken = set(found.values())
        flock.trails = trails + [trail for which, trail in enumerate(old) if which not in taken]
        return [trail.track for trail in trails]

    def sweep(self, frame: int) -> None:
        for group, flock in list(self._flocks.items()):
            if frame - max(flock.trails[0].frame, flock.trails[0].track.seen) > _MEMORY:
                del self._flocks[group]


def _look(body: Stroke) -> Rgb:
    """Its colour. Its picture would not do: a game may render or scale that anew in each frame."""
    return body.picture.measures.color if body.picture else body.color


def _is_itself(trail: _Trail, rect: Rect, frame: int) -> bool:
    """With no rival, it may have turned while it blinked, or have leapt from standing still."""
    reach = _REACH + math.hypot(trail.dx, trail.dy) * (frame - trail.frame)
    return not (trail.dx or trail.dy) or math.dist(trail.rect.center, rect.center) <= reach


def _wraps(was: Rect, now: Rect, window: Rect) -> bool:
    """Whether it has gone out at one edge and come in at the opposite one."""
    near = max(was.size) + _STRIDE
    across, down = abs(now.centerx - was.centerx), abs(now.centery - was.centery)
    crosses = abs(across - window.w - was.w) <= 2 * near, abs(down - window.h - was.h) <= 2 * near
    return (crosses[0] or across <= near) and (crosses[1] or down <= near) and max(across, down) > near


def _in_file(last: list[Rect], rects: list[Rect], window: Rect) -> dict[int, int]:
    """Pair things in order if they move as one piece, or each into another's place, as a snake's parts do.

    Matched by distance, they would stand still while one end died and the other was born.
    """
    if last == rects:
        return {index: index for index in range(len(rects))}
    if len(last) < 2 or not 0 <= len(rects) - len(last) <= 1:
        return {}
    places = {rect.topleft for rect in last}
    best: tuple[int, dict[int, int]] = (-1, {})
    for start in range(len(rects) - len(last) + 1):  # it may have grown at either end
        moves = [(was, now) for was, now in zip(last, rects[start:], strict=False) if was != now]
        follows = sum(now.topleft in places for _, now in moves) >= max(1, len(moves) - 1)
        rigid = len({(now.x - was.x, now.y - was.y) for was, now in moves}) == 1 and len(moves) == len(last)
        steps = (
            was.inflate(_STRIDE, _STRIDE).colliderect(now) or _wraps(was, now, window) for was, now in moves
        )
        if (follows or rigid) and all(steps):
            pairs = {start + which: which for which in range(len(last))}
            best = max(best, (len(moves), pairs), key=lambda choice: choice[0])
    return best[1]


class _Pairing:
    """One frame's choice of a trail for each rect, both known by their place in their list."""

    def __init__(self, trails: list[_Trail], rects: list[Rect], looks: list[Rgb], frame: int) -> None:
        self._trails, self._rects, self._looks, self._frame = trails, rects, looks, frame
        places = {rect.center for rect in rects}
        self._expected = [  # one step is no habit: a piece on a grid moves, and then stands
            trail.rect.center if trail.steps < 2 and trail.rect.center in places else trail.expected(frame)
            for trail in trails
        ]
        self._found: dict[int, int] = {}  # rect -> trail
        self._holders: dict[int, int] = {}  # trail -> rect

    def solve(self, flock: _Flock, window: Rect, leaps: bool) -> dict[int, int]:
        """Those on course are settled first, which leaves few to be sought far and wide."""
        present = sum(trail.frame >= self._frame - 1 for trail in self._trails)
        options = self._settle({n: _ON_COURSE if self._trails[n].steps else _STRIDE for n in range(present)})
        self._take(self._wrapped(present, window))
        lost = [(which, trail) for which, trail in enumerate(self._trails) if which not in self._holders]
        options += self._settle({which: trail.reach(self._frame) for which, trail in lost})
        self._untangle([option for option in options if option[2] < present], present, flock.shuffled)
        order = [which for _, which in sorted(self._found.items()) if which < present]
        flock.shuffled = flock.shuffled or any(a > b for a, b in pairwise(order))
        if leaps and len(self._found) == len(self._rects) - 1:
            self._take(self._set_down())
        return self._found

    def _wrapped(self, present: int, window: Rect) -> list[_Option]:
        """Options for those that are leaving the window, by how well they keep their line."""
        inner, options = window.inflate(-2 * _STRIDE, -2 * _STRIDE), []
        free = [
            (n, rect)
            for n, rect in enumerate(self._rects)
            if n not in self._found and not inner.contains(rect)
        ]
        for which, trail in enumerate(self._trails[:present]):
            (x, y), sought = self._expected[which], which not in self._holders
            for index, rect in free[:_MAX_RIVALS] if sought else ():
                aside = min(abs(rect.centerx - x), abs(rect.centery - y))
                aside = _ON_COURSE if aside > window.h / 2 else aside  # through a corner
                behind = (rect.centerx - x) * trail.dx + (rect.centery - y) * trail.dy < 0
                if behind and aside <= _ON_COURSE and _wraps(trail.rect, rect, window):
                    options.append((aside, index, which))
        return options

    def _set_down(self) -> list[_Option]:
        """On a board, where all else stands still, the one new piece is the last of its look to be lifted."""
        if any(self._trails[which].rect != self._rects[index] for index, which in self._found.items()):
            return []
        index = next(index for index in range(len(self._rects)) if index not in self._found)
        look = self._looks[index], self._rects[index].size
        return [
            (self._frame - trail.frame, index, which)
            for which, trail in enumerate(self._trails)
            if trail.steps < 2 and (trail.look, trail.rect.size) == look
        ]

    def _take(self, options: list[_Option]) -> None:
        """Make the pairs that can still be made, cheapest first."""
        for _, index, which in sorted(options):
            if index not in self._found and which not in self._holders:
                self._found[index], self._holders[which] = which, index

    def _cost(self, index: int, which: int) -> float:
        rect, trail = self._rects[index], self._trails[which]
        resized = abs(rect.w - trail.rect.w) + abs(rect.h - trail.rect.h)
        unlike = _UNLIKE if self._looks[index] != trail.look else 0
        absence = max(0, self._frame - trail.frame - 1)
        return math.dist(rect.center, self._expected[which]) + resized / 2 + unlike + absence

    def _settle(self, reaches: dict[int, float]) -> list[_Option]:
        """Pair these trails with free rects within their reach. Returns all the options."""
        free = sorted((r.centerx, index) for index, r in enumerate(self._rects) if index not in self._found)
        dots = [Rect(self._rects[index].center, (1, 1)) for _, index in free]
        options = []
        for which, reach in reaches.items() if free else ():
            x, y = self._expected[which]
            area = Rect(round(x - reach), round(y - reach), 2 * reach + 1, 2 * reach + 1)
            low, high = bisect_left(free, (area.left,)), bisect_left(free, (area.right,))
            near = area.collidelistall(dots[low:high])
            if len(near) > _MAX_RIVALS:
                start = which * (len(near) - _MAX_RIVALS) // max(1, len(self._trails) - 1)
                near = near[start : start + _MAX_RIVALS]
            trail = self._trails[which]
            if trail.frame < self._frame - 2:  # after an absence, another colour is another thing
                near = [n for n in near if self._looks[free[low + n][1]] == trail.look]
            options += [(self._cost(free[low + n][1], which), free[low + n][1], which) for n in near]
        self._take(options)
        return options

    def _untangle(self, options: list[_Option], present: int, shuffled: bool) -> None:
        """Let two rects exchange trails if that costs less in all."""
        found, holders, cost = self._found, self._holders, self._cost
        for offered, index, which in options:
            mine, other = found.get(index, present), holders.get(which, index)
            if mine < present and other != index:
                gain = cost(index, mine) + cost(other, which) - offered - cost(other, mine)
                crossed = (index < other) != (mine < which)
                if gain + (0 if shuffled else _OUT_OF_ORDER if crossed else -_OUT_OF_ORDER) > 0:
                    found[index], found[other], holders[which], holders[mine] = which, mine, index, other
