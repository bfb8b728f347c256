"""A split screen's panes, and the camera of each."""

from __future__ import annotations

from itertools import combinations

from pygame import Rect

from anygame_sdk.frame.values import MAX_PANES, Box, Pane
from anygame_sdk.sources.pygame.observe.figures import Figure
from anygame_sdk.sources.pygame.strokes import Stroke
from anygame_sdk.sources.pygame.track.scrolling import CameraFinder

_MEMORY = 120  # frames for which a pane lasts in which nothing crosses its edge
_LEAST, _MOST = 0.2, 0.51  # of the window's area, for one pane
_COVERED = 0.88  # and for all of them


class PaneFinder:
    """Panes are like rects, side by side, to which the game clips what it draws."""

    def __init__(self) -> None:
        self.rects: list[Rect] = []
        self._seen: dict[Box, int] = {}  # the last frame in which each cut a stroke
        self._cameras: list[tuple[CameraFinder, list[int]]] = []

    def watch(self, strokes: list[Stroke], window: Rect, frame: int) -> None:
        area = window.w * window.h
        for clip in [stroke.clip for stroke in strokes if stroke.clip is not None]:
            if _LEAST < clip.w * clip.h / area < _MOST:
                self._seen[clip.x, clip.y, clip.w, clip.h] = frame
        if not self._seen:
            return
        self._seen = {box: last for box, last in self._seen.items() if frame - last < _MEMORY}
        rects = [Rect(box) for box in sorted(self._seen)[: MAX_PANES + 1]]
        rects = rects if _are_panes(rects, window) else []
        if rects != self.rects:
            self.rects, self._cameras = rects, [(CameraFinder(), [0, 0]) for _ in rects]

    def follow(self, scenery: list[Stroke], figures: list[Figure], frame: int) -> tuple[Pane, ...]:
        """Each pane with its camera. A figure's `drift` becomes its pane's offset, less the first's."""
        for number, (finder, offset) in enumerate(self._cameras):
            own = [stroke for stroke in scenery if pane_of(stroke, self.rects) == number]
            shown = [figure for figure in figures if pane_of(figure.body, self.rects) == number]
            across, down = finder.update(own, shown, self.rects[number], frame)
            offset[:] = offset[0] + across, offset[1] + down
            for figure in shown:
                figure.drift = offset[0] - self._cameras[0][1][0], offset[1] - self._cameras[0][1][1]
        return tuple(
            Pane((rect.x, rect.y, rect.w, rect.h), (float(x), float(y)))
            for rect, (_, (x, y)) in zip(self.rects, self._cameras, strict=True)
        )


def pane_of(stroke: Stroke, panes: list[Rect]) -> int:
    """The index of the pane that it was drawn in, or -1."""
    return (stroke.clip or stroke.rect).collidelist(panes)


def _are_panes(rects: list[Rect], window: Rect) -> bool:
    areas = [rect.w * rect.h for rect in rects]
    return (
        2 <= len(rects) <= MAX_PANES
        and min(areas) > 0.9 * max(areas)
        and sum(areas) > _COVERED * window.w * window.h
        and all(map(window.contains, rects))
        and not any(one.colliderect(other) for one, other in combinations(rects, 2))
    )
