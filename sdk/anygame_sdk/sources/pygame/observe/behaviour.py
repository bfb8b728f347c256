"""Signs from how a group's members change: a few of them are followed from frame to frame."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from pygame import Rect

from anygame_sdk.sources.pygame.strokes import Stroke

MOVES = 3  # frames of movement that count as moving
_PROBES = 8
_STEP = 64  # pixels; further than this in one frame is a leap
_STRETCH = 16  # pixels of travel that have one direction
_LASTS = 20  # frames
_FAST = 4  # pixels a frame
_SHOWER = 16  # more fast things than this are rain or stars
_SMALL, _SPARK = 8, 12  # pixels a side
_EAGER, _GLANCE, _PERIOD = 90, 4, 30  # frames: the first changes are all watched, and later a few in a period


@dataclass(slots=True)
class _Probe:
    stroke: Stroke
    index: int
    born: int
    across: float = 0.0  # its travel since its direction was last noted
    down: float = 0.0
    waned: int = 0  # times that it got smaller or dimmer, without ever the opposite
    darted: int = 0


class Behaviour:
    def __init__(self) -> None:
        self.signs: frozenset[str] = frozenset()
        self._members: list[Stroke] = []
        self._probes: list[_Probe] = []
        self._seen = -2
        self._changes = self._moves = self._together = self._faded = self._steady = self._darts = 0
        self._few = 0  # frames in which most of its members stood still
        self._bursts = False
        self._directions: set[int] = set()  # in eighths of a turn

    def is_due(self, frame: int) -> bool:
        return self._changes < _EAGER or frame % _PERIOD <= _GLANCE

    def rest(self, frame: int) -> None:
        """Nothing changed in this frame."""
        self._seen += self._seen == frame - 1

    def see(self, members: list[Stroke], scroll: tuple[float, float], frame: int) -> bool:
        """`scroll` is the camera's step since the last frame. Returns whether the signs have changed."""
        before, self._members = self._members, members
        following, self._seen = self._seen == frame - 1, frame
        earlier = len(before) if following else 0
        if len(members) >= earlier + 4 and max((last := members[-1].rect).size) <= _SPARK:
            self._bursts |= max(last.unionall([stroke.rect for stroke in members[-4:]]).size) <= _STEP
        if not (following and before and members):
            self._probes = []
            return False
        old, new = {tuple(s.rect) for s in before}, {tuple(s.rect) for s in members}
        if any(scroll):  # what has only scrolled has neither gone nor arrived
            scrolled = {tuple(s.rect.move(-scroll[0], -scroll[1])): tuple(s.rect) for s in before}
            old, new = old | scrolled.keys(), new | {was for now, was in scrolled.items() if now in new}
        gone = [n for n, stroke in enumerate(before) if tuple(stroke.rect) not in new]
        self._changes += 1
        followed = {probe.index for probe in self._probes}
        fresh = [_Probe(before[n], n, frame) for n in gone[:_PROBES] if n not in followed]
        probes, self._probes = (self._probes + fresh)[:_PROBES], []
        arrivals = [n for n, stroke in enumerate(members) if tuple(stroke.rect) not in old]
        owners = {stroke.owner: n for n, stroke in enumerate(members) if stroke.owner}
        owners = owners if 2 * len(owners) > len(members) else {}  # not the members of one squad
        lasting, steps = any(stroke.owner in owners for stroke in before), []
        for probe in probes:
            if lasting:
                index = owners.get(probe.stroke.owner)  # type: ignore[arg-type]
            else:
                index = _find(probe, members, arrivals, len(before) == len(members) and not any(scroll))
                if index is None and len(gone) == len(arrivals) == 1 and len(members) > 2:
                    index = arrivals[0]  # a piece on a board
            if index is not None:
                steps.append(self._follow(probe, members[index], scroll, frame))
                probe.stroke, probe.index = members[index], index
                self._probes.append(probe)
            elif probe.waned >= MOVES and max(probe.stroke.rect.size) <= 2 * _SPARK:
                self._faded += 1
        if any(steps):
            self._few += 2 * len(gone) < len(before)
            hop = (
                len(gone) == len(arrivals) == 1 and members[0].source.site.grid
            )  # one step on a board says enough
            self._moves += MOVES if hop and len(members) <= _SHOWER else 1
            self._together += len(steps) > 2 and len(set(steps)) == 1
        signs, self.signs = self.signs, self._signs(len(members))
        return signs != self.signs

    def _follow(self, probe: _Probe, now: Stroke, scroll: tuple[float, float], frame: int) -> Any:
        """Its step over the ground, or None if it made none."""
        was = probe.stroke
        change = _strength(now) - _strength(was)
        probe.waned = -_LASTS if change > 0 else probe.waned + (change < 0)
        lasts = frame - probe.born >= _LASTS and probe.waned < MOVES
        self._steady += lasts and frame - probe.born == _LASTS
        x, y = now.rect.centerx - was.rect.centerx, now.rect.centery - was.rect.centery
        stretches = now.rect.size != was.rect.size and now.shape is not None and now.shape.form == "rect"
        if not (x or y) or stretches or _lags(x, y, scroll) or (now.text and now.rect.size != was.rect.size):
            return None
        if now.rect.size != was.rect.size and abs(x) + abs(y) < 2:
            return None
        x, y = round(x + scroll[0]), round(y + scroll[1])
        probe.darted = probe.darted + 1 if _FAST <= math.hypot(x, y) < _STEP and not change else 0
        self._darts += probe.darted == MOVES
        probe.across, probe.down = probe.across + x, probe.down + y
        if math.hypot(probe.across, probe.down) >= _STRETCH:
            if math.hypot(x, y) < _STEP:
                self._directions.add(round(math.atan2(probe.down, probe.across) / math.tau * 8) % 8)
            probe.across = probe.down = 0.0
        return x, y

    def _signs(self, count: int) -> frozenset[str]:
        fades = self._faded > 1 + self._steady
        lively = self._moves >= MOVES and not (fades or self._bursts)
        turns = any((direction + n) % 8 in self._directions for direction in self._directions for n in (3, 4))
        side = max(self._members[len(self._members) // 2].rect.size)
        floor = self._members[0].source.site.grid and count > _SHOWER and 2 * self._few > self._moves
        found = {
            "moves": not floor and self._moves >= (1 if self._members[0].text > 2 else MOVES),
            "fades away": fades,
            "comes in bursts": self._bursts and side <= _SMALL and self._moves >= MOVES,
            "roams": lively
            and turns
            and side > _SMALL
            and self._steady
            and 2 * max(self._together, self._few) < self._moves,
            "darts": lively and self._darts and count <= _SHOWER and side <= _SMALL / 2,
        }
        return frozenset(sign for sign, holds in found.items() if holds) | self.signs & {"roams"}


def _find(probe: _Probe, members: list[Stroke], arrivals: list[int], in_order: bool) -> int | None:
    """Which member it now is: by its place in the list, or else the nearest that has arrived."""
    rect = probe.stroke.rect
    near = Rect(rect.centerx - _STEP, rect.centery - _STEP, 2 * _STEP, 2 * _STEP)
    if in_order and probe.index < len(members) and near.collidepoint(members[probe.index].rect.center):
        return probe.index
    gaps = [(math.dist(members[n].rect.center, rect.center), n) for n in arrivals[:64]]
    return min(gaps)[1] if gaps and min(gaps)[0] < _STEP / 2 else None


def _lags(x: float, y: float, scroll: tuple[float, float]) -> bool:
    """Whether a step in the window is the camera's doing, in full or as parallax."""
    length, step = math.hypot(*scroll), math.hypot(x, y)
    against = -(x * scroll[0] + y * scroll[1])
    return bool(length) and (math.hypot(x + scroll[0], y + scroll[1]) <= 1.5 or (
        step <= length + 1.5 and against > 0.9 * step * length
    ))  # fmt: skip


def _strength(stroke: Stroke) -> int:
    """It falls as a particle shrinks, dims or turns clear."""
    peak = 1 if stroke.text else stroke.picture.measures.peak if stroke.picture else max(stroke.color)
    line = stroke.shape is not None and stroke.shape.form in (
        "line",
        "polygon",
    )  # its box changes as it turns
    return (1 if line else max(stroke.rect.size)) * stroke.alpha * peak
