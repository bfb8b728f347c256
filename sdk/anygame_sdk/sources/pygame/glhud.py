"""The strokes behind a HUD that an OpenGL game drew with pygame, and handed over as an array."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pygame import Rect

from anygame_sdk.frame import Array
from anygame_sdk.frame.drawing import DrawnPasses, WrappedPasses
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.sources.pygame import native, overlays, replay
from anygame_sdk.sources.pygame.covering import fill_gaps
from anygame_sdk.sources.pygame.owners import PLAIN
from anygame_sdk.sources.pygame.pictures import Picture
from anygame_sdk.sources.pygame.privacy import Witness
from anygame_sdk.sources.pygame.strokes import HUD, Stroke
from anygame_sdk.sources.pygame.tables import Labels, whole_table

_NEAR = 3  # levels by which two ways of blending may differ


@dataclass(eq=False)
class DrawnHud:
    """A HUD, and the strokes on each surface that it might have come from. Frames share it until it changes."""

    rgba: Array
    surfaces: list[list[Stroke]]
    _tables: dict[Witness | None, Sequence[StrokeTable]] = field(default_factory=dict)

    def tables(self, witness: Witness | None) -> Sequence[StrokeTable]:
        """Its strokes, as far as a `witness` has seen them; or none, if no surface's explain it."""
        if witness not in self._tables:
            self._tables[witness] = self._explain(witness)
        return self._tables[witness]

    def _explain(self, witness: Witness | None) -> Sequence[StrokeTable]:
        size = self.rgba.shape[1], self.rgba.shape[0]
        sheet = native.transparent(size)
        native.blit(sheet, native.frombuffer(self.rgba, size, "RGBA"), (0, 0))
        hud = native.words(sheet)
        for strokes in sorted(self.surfaces, key=len, reverse=True):
            if (rest := _rest(strokes, hud)) is None:
                continue
            labels = Labels(dict.fromkeys(strokes, HUD))
            if witness is not None:
                verdict = witness.look(strokes, labels, hud * (hud >= 1 << 24), unseen=True)
                if verdict.stand_ins or any(each.bare for each in verdict.withheld):
                    continue
                if len(verdict.strokes) < len(strokes) and (rest := _rest(verdict.strokes, hud)) is None:
                    continue
                strokes = verdict.strokes
            return [_table(rest, strokes, witness)]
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


def _table(rest: Array, strokes: list[Stroke], witness: Witness | None) -> StrokeTable:
    picture = Picture(native.from_words(rest))
    base = Stroke(Rect((0, 0), picture.size), PLAIN, 0, picture=picture)
    labels = Labels(dict.fromkeys([base, *strokes], HUD))
    if witness is None:
        return whole_table([base, *strokes], labels, (HUD,))
    witness.trust(base)
    return witness.table([base, *strokes], labels, (HUD,))


def _rest(strokes: list[Stroke], hud: Array) -> Array | None:
    """What lies under `strokes` in the HUD, as words: games write panels straight into its array.

    Under a stroke it goes on from beside. None if the strokes cannot have made this HUD.
    """
    drawn = native.words(replay.layer([(stroke, True) for stroke in strokes], (hud.shape[1], hud.shape[0])))
    touched = drawn >= 1 << 24
    places = np.flatnonzero(touched)
    if not places.size:
        return None
    over, goal, rest = drawn.take(places), _premultiplied(hud.take(places)), hud.copy()
    fill_gaps(rest, touched)
    wrong = np.flatnonzero(_misses(over, _premultiplied(rest.take(places)), goal))
    if wrong.size:
        over, goal = (native.channels(words[wrong]).astype(np.float32) for words in (over, goal))
        through = 1 - over[:, 3:] / 255
        under = ((goal - over) / np.maximum(through, 1e-3)).clip(0, 255)
        if np.abs(over + under * through - goal).max() > 2 * _NEAR:
            return None
        under[:, :3] *= 255 / np.maximum(under[:, 3:], 1)
        rest.put(places[wrong], overlays.as_words(np.rint(under).clip(0, 255).astype(np.uint8)))
    return rest


def _premultiplied(words: Array) -> Array:
    return native.words(native.premul_alpha(native.from_words(words[None])))[0]


def _misses(over: Array, under: Array, goal: Array) -> Array:
    """Where premultiplied words `over` others do not give `goal`."""
    top, bottom, both = (native.channels(words).astype(np.int32) for words in (over, under, goal))
    return overlays.as_words(np.abs(top + bottom * (255 - top[:, 3:]) // 255 - both) > _NEAR) != 0
