"""A captured frame as a clip stores it: its passes and strokes, less what has not reached the window."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from pygame import Rect

from anygame_sdk.frame import Array
from anygame_sdk.frame.drawing import WrappedPasses
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.sources.pygame.passes.covering import HIDING, fill_gaps, window_of
from anygame_sdk.sources.pygame.passes.privacy import Withheld
from anygame_sdk.sources.pygame.strokes import EFFECTS, HUD, SCENERY, Stroke


class ShownPasses(WrappedPasses):
    """Passes go on behind the HUD, effects and entities. Here, `withheld` pictures do not go on with them."""

    def __init__(
        self, passes: Mapping[str, Array], table: StrokeTable, withheld: Sequence[Withheld],
        layers: Mapping[Stroke, str],
    ) -> None:  # fmt: skip
        super().__init__(passes)
        self._table = table
        self._withheld = [(layers[each.stroke], each) for each in withheld if layers[each.stroke] != HUD]

    def tables(self) -> Sequence[StrokeTable]:
        return [self._table]

    def __getitem__(self, name: str) -> Array:
        array = self._passes[name]
        parts = [(each, gaps) for each, gaps in self._gaps(name) if gaps.any()] if self._withheld else []
        if not parts:
            return array
        array = array.copy()
        if name in ("effects", "instance"):
            for each, gaps in parts:
                array[window_of(each.area)][gaps] = 0
            return array
        whole = np.zeros(array.shape[:2], bool)
        for each, gaps in parts:
            whole[window_of(each.area)] |= gaps
        fill_gaps(array, whole)
        return array

    def _gaps(self, name: str) -> list[tuple[Withheld, Array]]:
        """For each withheld part that is in the named pass, the pixels of its area to take out."""
        found = []
        for layer, each in self._withheld:
            where = window_of(each.area)
            if name == "material":
                if layer != SCENERY or _is_one_material(each):
                    continue
                gaps = self._hidden(each.area, EFFECTS, HUD) | (self._passes["instance"][where] != 0)
                gaps |= each.bare and each.mask is None
            elif name == "effects" and layer == EFFECTS:
                gaps = self._hidden(each.area, HUD)
            elif layer != EFFECTS and (name == "color" or (name == "instance" and each.mask is None)):
                if not self._overlaid(each.area):
                    continue
                gaps = self._hidden(each.area, EFFECTS, HUD)
            else:
                continue
            found.append((each, gaps if each.mask is None else gaps & each.mask))
        return found

    @cached_property
    def _alphas(self) -> dict[str, Array]:
        return {name: self._passes[name][..., 3] for name in (EFFECTS, HUD) if name in self._passes}

    def _overlaid(self, area: Rect) -> bool:
        return any(alpha[window_of(area)].any() for alpha in self._alphas.values())

    def _hidden(self, area: Rect, *names: str) -> Array:
        """Where the named layers together hide what is beneath."""
        alphas = [self._alphas[name][window_of(area)] for name in names if name in self._alphas]
        if len(alphas) < 2:
            return alphas[0] >= HIDING if alphas else np.zeros((area.h, area.w), bool)
        return (255 - alphas[0]).astype(np.uint16) * (255 - alphas[1]) <= (255 - HIDING) * 255


def _is_one_material(withheld: Withheld) -> bool:
    """Whether its material tells nothing of its pixels: it has none, or one for all of its box."""
    picture = withheld.stroke.picture
    fills = withheld.mask is not None or (picture is not None and picture.is_tile)
    return withheld.paint is None or (isinstance(withheld.paint, int) and fills)
