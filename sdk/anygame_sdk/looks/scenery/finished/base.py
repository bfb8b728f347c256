"""What lies behind all other scenery: a floor, or a backdrop."""

from __future__ import annotations

from functools import partial

import numpy as np

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.draw_list import Bitmap, Blit
from anygame_sdk.looks.finishes.finish import Steps
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.scenery.finished.backdrops import paint_layer, scaled_backdrop, sky_colors
from anygame_sdk.looks.scenery.finished.figures import Coat, bitmap_of, premultiplied
from anygame_sdk.looks.scenery.finished.grid import BLOCK, WIDE_PERIOD
from anygame_sdk.looks.scenery.finished.skies import paint_sky
from anygame_sdk.looks.scenery.finished.swatches import Swatches
from anygame_sdk.looks.scenery.finished.terrain import cells_in
from anygame_sdk.looks.scenery.finished.workshop import Workshop
from anygame_sdk.looks.settings.palette import is_night_sky

LAND = 0.88  # of the window's height: where layers expect the ground
_LAPS = WIDE_PERIOD // BLOCK
_OWN_BACKDROP = "meadow"  # the setting that a look's own backdrop shows


class Base:
    """For a window of `size`. While a picture is not ready, a plainer one stands in for it."""

    def __init__(self, look: Look, swatches: Swatches, workshop: Workshop, size: tuple[int, int]) -> None:
        self._look, self._swatches, self._workshop, self._size = look, swatches, workshop, size
        self._floor: tuple[Coat, tuple[int, int], Bitmap] | None = None  # the last that was whole
        self._backdrop: tuple[bool, Bitmap, list[tuple[Bitmap, int] | None]] | None = None
        self._blocks: dict[Coat, dict[tuple[int, int], Array]] = {}

    @property
    def hidden(self) -> Bitmap:
        """For when none of it will show."""
        return self._gradient(((0, 0, 0), (0, 0, 0)))

    def floor(self, coat: Coat, origin: tuple[int, int]) -> Bitmap:
        """The floor, with the world pixel `origin` at its top left."""
        if self._floor and self._floor[:2] == (coat, origin):
            return self._floor[2]
        (x, y), (width, height) = origin, self._size
        if coat not in self._blocks:
            self._blocks = {**dict(list(self._blocks.items())[-2:]), coat: {}}
        cells = cells_in((x, y, x + width, y + height))
        blocks = [self._block(coat, column, row) for column, row in cells]
        missing = sum(block is None for block in blocks)
        if 3 * missing > len(blocks) or (missing and not (self._floor and self._floor[0] == coat)):
            return self._rough(coat)
        words, flat = np.empty((height, width), np.uint32), _word(self._swatches.color(coat))
        for (column, row), block in zip(cells, blocks, strict=True):
            left, top = column * BLOCK - x, row * BLOCK - y
            part = flat if block is None else block[max(-top, 0) : height - top, max(-left, 0) : width - left]
            words[max(top, 0) : top + BLOCK, max(left, 0) : left + BLOCK] = part
        bitmap = Bitmap(words.view(np.uint8).reshape(height, width, 4))
        if not missing:
            if (
                self._workshop.live and self._floor and self._floor[1] != origin
            ):  # get ready for what comes next
                for cell in cells_in((x - BLOCK, y - BLOCK, x + width + BLOCK, y + height + BLOCK)):
                    if self._workshop.has_time:
                        self._block(coat, *cell)
            self._floor = coat, origin, bitmap
        return bitmap

    def backdrop(
        self, colors: tuple[Rgb, Rgb], origin: tuple[int, int], horizon: int | None, has_sun: bool
    ) -> tuple[Bitmap, list[Blit]]:
        """The sky and its layers, for a game whose own runs between `colors` from top to bottom.

        If the game `has_sun` or a moon of its own, the sky has none.
        """
        manner, setting, (width, height) = self._swatches.manner, self._swatches.setting, self._size
        sky, get, size = sky_colors(manner, setting, *colors), self._workshop.get, 4 * width * height
        is_night = is_night_sky(*colors)
        side_on = horizon is not None
        is_own = setting.name == _OWN_BACKDROP and self._look.has_backdrop and manner.grain == 1
        if is_own and (manner.glows or not is_night):
            far: Bitmap | None = self._gradient(sky)
            layers = [get("backdrop", 3 * size, self._own_backdrop)]
        else:
            if setting.behind:
                far = self.floor(
                    Coat(setting.behind, "ground", sky[0], from_look=False), (origin[0] // 3, origin[1] // 3)
                )
            else:
                lights = "" if has_sun and setting.lights in ("sun", "moon") else setting.lights
                paint = partial(paint_sky, manner, lights, sky, self._size)
                far = get(("sky", sky, lights), size, paint, wait=True)
            shown = [i for i, layer in enumerate(setting.layers) if side_on or layer.silhouette == "clouds"]
            layers = [
                get((i, sky), size, partial(paint_layer, manner, setting, i, sky, height), wait=True)
                for i in shown
            ]
        if far and all(layers):
            self._backdrop = is_night, far, layers
        elif self._backdrop and self._backdrop[0] == is_night:  # a sky that is changing lags a little
            _, far, layers = self._backdrop
        blits = []
        for index, (bitmap, top) in ((index, layer) for index, layer in enumerate(layers) if layer):
            pace = (
                0.25 if len(layers) == 1 and not setting.behind else 0.5 * ((index + 1) / len(layers)) ** 1.6
            )
            period = bitmap.pixels.shape[1]
            shift = round(origin[0] * pace / manner.grain) * manner.grain % period
            if horizon is None:  # from above, clouds pass under the player
                top = (top + index * height // 6 - round(origin[1] * pace)) % (3 * height // 2) - height // 3
            elif top > 0.1 * height or is_own:
                top += min(horizon - round(LAND * height), 0) // manner.grain * manner.grain
            blits += [(bitmap, (x, top)) for x in range(-shift, width, period)]
        return far or self._gradient(sky), blits

    def _own_backdrop(self) -> Steps[tuple[Bitmap, int]]:
        assert self._look.backdrop is not None
        return (yield from scaled_backdrop(self._look.backdrop, self._size[1]))

    def _block(self, coat: Coat, column: int, row: int) -> Array | None:
        blocks, cell = self._blocks[coat], (column % _LAPS, row % _LAPS)
        if cell not in blocks:
            if not self._workshop.has_time:
                self._workshop.is_behind = True
                return None
            with self._workshop.working():
                planes = self._swatches.paint(coat, *cell)
                blocks[cell] = bitmap_of(planes, self._swatches.manner.grain).pixels.view(np.uint32)[..., 0]
        return blocks[cell]

    def _gradient(self, colors: tuple[Rgb, Rgb]) -> Bitmap:
        if bitmap := self._workshop.find(("gradient", colors)):
            return bitmap
        ends = np.array([premultiplied(color) for color in colors])
        rows = np.linspace(ends[0], ends[1], self._size[1]).round().astype(np.uint8).view(np.uint32)
        pixels = rows.repeat(self._size[0], axis=1)[..., None].view(np.uint8)
        return self._workshop.keep(("gradient", colors), pixels.nbytes, Bitmap(pixels))

    def _rough(self, coat: Coat) -> Bitmap:
        """One bare block of a floor, mirrored all over the window."""
        if bitmap := self._workshop.find(("rough", coat)):
            return bitmap
        with self._workshop.working():
            block = bitmap_of(self._swatches.paint(coat, 0, 0, bare=True), self._swatches.manner.grain).pixels
            (width, height), words = self._size, block.view(np.uint32)[..., 0]
            room = (0, max(height - BLOCK, 0)), (0, max(width - BLOCK, 0))
            pixels = np.ascontiguousarray(np.pad(words, room, "symmetric")[:height, :width, None]).view(
                np.uint8
            )
        return self._workshop.keep(("rough", coat), pixels.nbytes, Bitmap(pixels))


def _word(color: Rgb) -> np.uint32:
    return np.array(premultiplied(color), np.uint8).view(np.uint32)[0]
