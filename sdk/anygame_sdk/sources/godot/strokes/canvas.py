"""A frame's canvas items as strokes, back to front. strokes.gd lists them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from pygame import Rect, Surface

from anygame_sdk.sources.godot.bridge import BridgeError
from anygame_sdk.sources.godot.shots import Shot
from anygame_sdk.sources.godot.strokes.calls import IDENTITY, ROW, Call, Calls, Form, Pose, combined
from anygame_sdk.sources.godot.strokes.origins import Origin, Origins, Role, Route
from anygame_sdk.sources.godot.strokes.pictures import Pictures, Sent
from anygame_sdk.sources.godot.strokes.placing import box, shape_of
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.gathering import is_vast
from anygame_sdk.sources.pygame.observe.groups import BACKDROP
from anygame_sdk.sources.pygame.passes.replayed import unexplained_pixels
from anygame_sdk.sources.pygame.shapes import FILL
from anygame_sdk.sources.pygame.strokes import EFFECTS, Stroke

_ITEM = 20  # floats
_ADDS, _UNSEEN = 1, 2  # flags: it adds light; a script draws it without reporting that
_MARGIN = 64  # pixels; what is drawn further outside the window is left out
_FRINGE = 3  # pixels; a thinner difference from the window is the edge of a stroke
_MANY_CALLS = 64
_FARTHEST = 1e9


@dataclass
class _Placing:
    """An item in one viewport, as it was in the last frame."""

    calls: Calls
    state: list[float]  # its pose, tone and clip
    strokes: list[tuple[Call, Stroke]] = field(default_factory=list)


class Canvas:
    def __init__(self, origins: Origins) -> None:
        self._origins, self._pictures = origins, Pictures()
        self._calls: dict[float, Calls] = {}  # by item
        self._placings: dict[tuple[float, int], _Placing] = {}  # by item, and how often it came before
        self._backdrop: Stroke | None = None
        self._rest: _Placing | None = None  # of what no item drew

    def strokes(self, shot: Shot) -> list[Stroke]:
        """A call that repeats the last frame's gets the same stroke."""
        canvas, frame = shot.header.canvas, self._origins.owners.frame
        assert canvas is not None
        self._pictures.take(shot)
        bounds = Rect((0, 0), shot.header.size)
        if self._backdrop is None or (self._backdrop.rect, self._backdrop.color) != (bounds, canvas.clear):
            self._backdrop = Stroke(bounds, BACKDROP, frame, FILL, (bounds,), canvas.clear)
        self._backdrop.frame = frame
        strokes, placings = [self._backdrop], {}
        counts: dict[float, int] = defaultdict(int)
        for (number, role, owner, flags), calls, state in self._items(shot):
            counts[number] += 1
            placing = self._placings.get(key := (number, counts[number]))
            if placing is None or placing.calls is not calls or placing.state != state:
                placing = self._placed(calls, state, placing, bounds, bool(int(flags) & _ADDS))
            placings[key] = placing
            if not 0 <= role < len(canvas.roles):
                raise BridgeError("an item has no role")
            self._sign(placing, canvas.roles[int(role)], int(owner), strokes)
        self._placings = placings
        is_covered = len(strokes) > 1 and _is_opaque(strokes[1]) and strokes[1].rect.contains(bounds)
        return strokes[1:] if is_covered else strokes

    def add_unexplained(self, strokes: list[Stroke], picture: Surface) -> None:
        """Add the shapes in the window that `strokes` do not draw, as what lies on the ground."""
        from scipy import ndimage

        bounds, words = picture.get_rect(), native.words(picture)
        differs = ndimage.minimum_filter(unexplained_pixels(words, strokes), _FRINGE)
        if not differs.any():
            return
        rgba = np.ascontiguousarray(native.channels(words)[..., [2, 1, 0, 3]])
        rgba[..., 3] = ndimage.maximum_filter(differs, _FRINGE) * np.uint8(255)
        sent = Sent(rgba, (0j, complex(*bounds.size)), None)
        whole = Call(Form.STAMP, (0j,), (1, 1, 1, 1), 0, (sent,), IDENTITY, ())
        calls = Calls(np.empty((0, ROW)), np.empty(0))
        calls.all = self._pictures.pieces(whole) or [whole]
        state = [1.0, 0, 0, 1, 0, 0, 1, 1, 1, 1, 0, 0, *bounds.size]
        self._rest = self._placed(calls, state, self._rest, bounds, False)
        added: list[Stroke] = []
        self._sign(self._rest, (EFFECTS if calls.all == [whole] else "", "", "", ""), 0, added)
        grounds = [
            n for n, stroke in enumerate(strokes) if _is_opaque(stroke) and is_vast(stroke.rect, bounds)
        ]
        place = max(grounds, default=0) + 1
        strokes[place:place] = added

    def _items(self, shot: Shot) -> list[tuple[list[float], Calls, list[float]]]:
        if any(len(part) % size for part, size in zip(shot.canvas, (4 * _ITEM, 4 * ROW, 8), strict=False)):
            raise BridgeError("its drawing calls are cut short")
        items, rows, points = (np.frombuffer(part.tobytes(), "<f4") for part in shot.canvas[:3])
        items = np.nan_to_num(items).clip(-_FARTHEST, _FARTHEST).reshape(-1, _ITEM)
        rows, points = np.nan_to_num(rows).clip(-_FARTHEST, _FARTHEST).reshape(-1, ROW), points.view("<c8")
        found, known, row, point = [], {}, 0, 0
        for item in items.tolist():
            if item[4] >= 0:
                own_rows = rows[row : (row := row + int(item[4]) // ROW)]
                own_points = points[point : (point := point + int(item[5]))]
                calls = self._calls.get(item[0])
                if calls is None or calls.sent != (own_rows.tobytes(), own_points.tobytes()):
                    calls = Calls(own_rows, own_points)
                    if int(item[3]) & _UNSEEN and calls.all:
                        calls.all = self._pictures.pieces(calls.all[0]) or calls.all
                known[item[0]] = calls
            elif item[0] not in known:
                if item[0] not in self._calls:
                    raise BridgeError("it lists an item that it has not described")
                known[item[0]] = self._calls[item[0]]
            found.append((item[:4], known[item[0]], item[6:]))
        self._calls = known
        return found

    def _placed(
        self, calls: Calls, state: list[float], last: _Placing | None, bounds: Rect, adds: bool
    ) -> _Placing:
        pose: Pose = complex(*state[:2]), complex(*state[2:4]), complex(*state[4:6])
        tone, clip = tuple(state[6:10]), box(complex(*state[10:12]), complex(*state[12:]))
        window = clip.inflate(2 * _MARGIN, 2 * _MARGIN) if clip == bounds else clip
        earlier = dict(last.strokes) if last and last.state == state else {}
        placing = _Placing(calls, state)
        is_level = len(calls.all) > _MANY_CALLS and last is not None and last.calls is calls
        for call in calls.near(pose, (*window.topleft, *window.bottomright)) if is_level else calls.all:
            if (stroke := earlier.pop(call, None) if earlier else None) is None:
                rgba = _rgba(call.color, tone)
                make = self._pictures.stroke_of if call.form >= Form.TEXTURE else shape_of
                own = pose if call.pose is IDENTITY else combined(pose, call.pose)
                if not rgba[3] or (stroke := make(call, own, rgba, window)) is None:
                    continue
                stroke.frame, stroke.added = -1, adds
                stroke.clip = None if clip == bounds or clip.contains(stroke.rect) else clip
            placing.strokes.append((call, stroke))
        return placing

    def _sign(self, placing: _Placing, role: Role, owner: int, strokes: list[Stroke]) -> None:
        """Give each stroke its source and owner. One that earlier frames hold is never changed."""
        origins, frame = self._origins, self._origins.owners.frame
        origins.keep(placing.calls.objects)
        found: dict[Route, Origin] = {}
        for index, (call, stroke) in enumerate(placing.strokes):
            if not call.route or (origin := found.get(call.route)) is None:
                origin = found[call.route] = origins.find(role, owner, call.route, stroke)
            source = origin[0].shaded(stroke)
            if stroke.frame >= 0 and (stroke.source is not source or stroke.owner is not origin[1]):
                stroke = _copy(stroke)
                placing.strokes[index] = call, stroke
            stroke.source, stroke.owner, stroke.frame = source, origin[1], frame
            strokes.append(stroke)


@lru_cache(maxsize=4096)
def _rgba(color: tuple[float, ...], tone: tuple[float, ...]) -> tuple[int, ...]:
    return tuple(max(0, min(round(255 * a * b), 255)) for a, b in zip(color, tone, strict=True))


def _is_opaque(stroke: Stroke) -> bool:
    """Whether it is a plain box that hides all that lies behind it."""
    is_box = stroke.shape is not None and stroke.shape.form == "rect" and len(stroke.args) == 1
    return is_box and stroke.alpha == 255 and stroke.clip is None and not stroke.added


def _copy(old: Stroke) -> Stroke:
    return Stroke(
        old.rect, old.source, old.frame, old.shape, old.args, old.color, old.alpha, old.filled, clip=old.clip,
        content=old.content, picture=old.picture, drawn=old.drawn, added=old.added,
    )  # fmt: skip
