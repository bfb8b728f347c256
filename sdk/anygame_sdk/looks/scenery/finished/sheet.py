"""A sheet: the strokes that a game drew on one surface, be that the window or a baked canvas."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.draw_list import Blit
from anygame_sdk.looks.scenery.finished.blocks import Spot
from anygame_sdk.looks.scenery.finished.figures import HOLE, Placed
from anygame_sdk.looks.scenery.finished.pieces import PiecePainter
from anygame_sdk.looks.scenery.finished.sorting import ScenerySorter, SortedScenery
from anygame_sdk.looks.scenery.finished.strokes import Stroke
from anygame_sdk.looks.scenery.finished.terrain import FigureTerrain, TerrainBlocks

DEEPEST = 0.6  # of a surface's height: the highest that the top of its ground may be
_FAR = 1 << 28  # where a rect that runs off the surface is taken to end
_SLIP = 48  # pixels; the most that terrain is followed from one frame to the next


class Sheet:
    """With `follows`, terrain that moves as one without the camera takes its pattern along."""

    def __init__(
        self, sorter: ScenerySorter, terrain: TerrainBlocks, pieces: PiecePainter, follows: bool = False
    ) -> None:
        self.sorter, self.terrain, self._pieces, self._follows = sorter, terrain, pieces, follows
        self._sorted = SortedScenery([], [], [])
        self.is_tiled_over = False  # its tiles hide all that is behind them
        self.ground = 0  # the row at which its ledges along the bottom begin, if it has any
        self._slip = self.origin = (0, 0)  # the world pixel at the surface's top left

    def update(self, strokes: Sequence[Stroke], size: tuple[int, int], origin: tuple[int, int]) -> None:
        last, self._sorted = self._sorted, self.sorter.sort(strokes)
        figures, was = self._sorted.terrain, self.origin
        x, y = origin[0] + self._slip[0], origin[1] + self._slip[1]
        if figures == last.terrain and was == (x, y):
            return
        if self._follows and len(figures) >= 8 and isinstance(self.terrain.source, FigureTerrain):
            right, down = _slipped(figures, self.terrain.source, x, y)
            x, y, self._slip = x + right, y + down, (self._slip[0] + right, self._slip[1] + down)
        self.origin, self.is_tiled_over = (x, y), _tiles_cover(figures, size)
        self.ground = _ground(figures, size)
        source = FigureTerrain([_in_world(item, size, x, y) for item in figures])
        if source.figures != getattr(self.terrain.source, "figures", None):
            self.terrain.update(source)

    def blits(self, view: Box, corner: tuple[int, int]) -> tuple[list[Blit], list[Spot]]:
        """What shows in its `view`, and where liquids stir, if it is at `corner` of the window."""
        x, y = self.origin
        blocks, spots = self.terrain.blits((view[0] + x, view[1] + y, view[2] + x, view[3] + y))
        behind, above = (self._pieces.blits(each, view) for each in (self._sorted.behind, self._sorted.above))
        right, down = corner[0] - x, corner[1] - y
        blits = moved(behind, *corner) + moved(blocks, right, down) + moved(above, *corner)
        return blits, [(x + right, y + down, coat) for x, y, coat in spots]


def moved(blits: list[Blit], right: int, down: int) -> list[Blit]:
    return [(bitmap, (x + right, y + down)) for bitmap, (x, y) in blits] if right or down else blits


def _tiles_cover(figures: list[Placed], size: tuple[int, int]) -> bool:
    """Whether a grid of boxes like the first of `figures` fills a surface of `size`."""
    if len(figures) < 24:
        return False
    (tile, left, top), (across, down) = figures[0], size
    shape = "rect", tile.width, tile.height, 0, None, None
    if tile.width * tile.height * len(figures) < across * down:
        return False
    places = {(x, y) for f, x, y in figures if f[1:] == shape and f.coat is not HOLE and f.coat.alpha == 255}
    columns = range(-(-left % tile.width), across, tile.width)
    return places.issuperset((x, y) for y in range(-(-top % tile.height), down, tile.height) for x in columns)


def _ground(figures: list[Placed], size: tuple[int, int]) -> int:
    rows = Counter[tuple[int, int]]()
    for figure, _, y in figures:
        if y > DEEPEST * size[1] and figure.coat.role == "ledge":
            rows[y, y + figure.height] += figure.width
    top = 0
    for (y, bottom), width in sorted(rows.items(), reverse=True):
        if width > 0.2 * size[0] and bottom >= (top - 2 if top else 0.92 * size[1]):
            top = y
    return top


def _in_world(item: Placed, size: tuple[int, int], right: int, down: int) -> Placed:
    """A rect goes on for ever past the surface's edges: so it has no rim there, and can be scrolled along."""
    figure, x, y = item
    x1, y1 = x + figure.width, y + figure.height
    if (x > 0 and y > 0 and x1 < size[0] and y1 < size[1]) or figure.form != "rect" or figure.line:
        return figure, x + right, y + down
    (x, x1), (y, y1) = _span(x, x1, size[0], right), _span(y, y1, size[1], down)
    return figure._replace(width=x1 - x, height=y1 - y), x, y


def _span(low: int, high: int, side: int, shift: int) -> tuple[int, int]:
    if low <= 0 and high >= side:
        return -_FAR, _FAR
    if shift:
        return low + shift, high + shift
    return -_FAR if low <= 0 < high else low, _FAR if low < side <= high else high


def _slipped(figures: list[Placed], last: FigureTerrain, x: int, y: int) -> tuple[int, int]:
    """What to add to the origin (x, y) for `figures` to lie where `last` did, if anything will do that."""
    sample = figures[len(figures) // 26 :: len(figures) // 13 + 1]

    def matches(shift: tuple[int, int]) -> int:
        return sum((f, at_x + x + shift[0], at_y + y + shift[1]) in last.known for f, at_x, at_y in sample)

    if 2 * matches((0, 0)) >= len(sample):
        return 0, 0
    figure, left, top = sample[len(sample) // 2]
    shifts = [(at_x - left - x, at_y - top - y) for f, at_x, at_y in last.figures if f == figure]
    near = sorted((s for s in shifts if max(map(abs, s)) <= _SLIP), key=lambda s: abs(s[0]) + abs(s[1]))[:9]
    best = max(near, key=matches, default=(0, 0))
    return best if 2 * matches(best) > len(sample) else (0, 0)
