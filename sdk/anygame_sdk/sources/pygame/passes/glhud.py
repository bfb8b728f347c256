"""The strokes behind a HUD that an OpenGL game drew with pygame, and handed over as an array."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from anygame_sdk import frame
from anygame_sdk.frame import Array
from anygame_sdk.frame.drawing import DrawnPasses, WrappedPasses
from anygame_sdk.frame.picture import words_of
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import PACKED_ROW, PICTURE, ROW, StrokeTable
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.passes import overlays, replay
from anygame_sdk.sources.pygame.passes.covering import fill_gaps
from anygame_sdk.sources.pygame.passes.privacy import Witness
from anygame_sdk.sources.pygame.passes.tables import StrokeLabels, whole_table
from anygame_sdk.sources.pygame.strokes import HUD, Stroke

_NEAR = 3  # levels by which two ways of blending may differ
_MOST_WRONG = 0.05  # of the pixels that strokes touch: translucent ones over a rest that is not plain


@dataclass(eq=False)
class DrawnHud:
    """A HUD, and the strokes on each surface that it may have come from. Frames share an unchanged one."""

    rgba: Array
    surfaces: list[list[Stroke]]
    _tables: dict[Witness | None, Sequence[StrokeTable]] = field(default_factory=dict)

    def tables(self, witness: Witness | None) -> Sequence[StrokeTable]:
        """Its strokes, as far as a `witness` has seen them; or none, if no surface's explain it."""
        if witness not in self._tables:
            self._tables[witness] = self._explain(witness)
        return self._tables[witness]

    def _explain(self, witness: Witness | None) -> Sequence[StrokeTable]:
        hud = _swapped(words_of(self.rgba))
        hud *= hud >= 1 << 24
        for strokes in sorted(self.surfaces, key=len, reverse=True):
            if (rest := _rest(strokes, hud)) is None:
                continue
            labels = StrokeLabels(dict.fromkeys(strokes, HUD))
            if witness is None:
                return [_over(rest, whole_table(strokes, labels, (HUD,)))]
            verdict = witness.look(strokes, labels, hud, unseen=True)
            if len(verdict.strokes) < len(strokes):
                rest = _rest(verdict.strokes, hud)
            if rest is not None and not verdict.stand_ins:
                return [_over(rest, witness.table(verdict.strokes, labels, (HUD,)))]
        return ()


class HudPasses(WrappedPasses):
    """An OpenGL frame's passes, with the strokes of its HUD."""

    def __init__(self, passes: Mapping[str, Array], hud: DrawnHud, witness: Witness | None = None) -> None:
        super().__init__(passes)
        self._hud, self._witness = hud, witness

    def tables(self) -> Sequence[StrokeTable]:
        return self._hud.tables(self._witness)

    def shown(self, memory: dict[str, Any]) -> DrawnPasses:
        return HudPasses(self._passes, self._hud, Witness.of(memory))


def _over(rest: Array, table: StrokeTable) -> StrokeTable:
    """The table, with a first stroke that is a picture of the `rest`."""
    if not rest.any():
        return table
    picture = frame.Picture.of(native.channels(_swapped(rest)))
    style = (PICTURE, 0, LAYERS.index(HUD), 0, 0, 0, 0, 255)
    first = np.frombuffer(PACKED_ROW.pack(*style, 0, -1, 0, 0, *picture.size, len(table.pieces), 0), ROW)
    return replace(table, rows=np.concatenate([first, table.rows]), pieces=[*table.pieces, picture])


def _rest(strokes: list[Stroke], hud: Array) -> Array | None:
    """What lies under `strokes` in the HUD, as words: games write panels straight into its array.

    Under a stroke it goes on from beside. None if the strokes cannot have made this HUD.
    """
    alone = _drawn(strokes, np.zeros_like(hud))
    touched = alone >= 1 << 24
    places = np.flatnonzero(touched)
    goal, alone = hud.take(places), alone.take(places)
    if not places.size or (_misses(alone, goal) & (alone >= 0xFF000000)).any():
        return None
    rest = hud.copy()
    fill_gaps(rest, touched)
    if (wrong := _misses(_drawn(strokes, rest.copy()).take(places), goal)).any():
        bare = wrong & ~_misses(alone, goal)
        rest.put(places[bare], 0)
        if np.count_nonzero(wrong & ~bare) > _MOST_WRONG * places.size:
            return None
    return rest


def _drawn(strokes: list[Stroke], words: Array) -> Array:
    """Draw on straight-alpha words as the game drew on its surface."""
    replay.overlay(
        [(stroke, True) for stroke in strokes], native.frombuffer(words, words.shape[::-1], "BGRA")
    )
    return words


def _misses(words: Array, goal: Array) -> Array:
    return overlays.differs(words, goal, _NEAR) | overlays.differs(words >> 24, goal >> 24, _NEAR)


def _swapped(words: Array) -> Array:
    """With red and blue changing places."""
    swapped = words.copy()
    native.channels(swapped)[..., 0] = native.channels(words)[..., 2]
    native.channels(swapped)[..., 2] = native.channels(words)[..., 0]
    return swapped
