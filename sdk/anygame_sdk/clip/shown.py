"""What of a frame may leave the game, for a clip or a server alike: only what has reached the window."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from anygame_sdk.clip.drawings import fits
from anygame_sdk.clip.overlays import OverlayCleaner
from anygame_sdk.frame import STORED_PASSES, Array, Frame
from anygame_sdk.frame.drawing import DrawnPasses
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import PICTURE, StrokeTable

_BITS = (1 << 63) - 1


class ShownFrame:
    """Make one for each frame of a clip or stream in turn, with the same `memory`. Any thread may read it."""

    def __init__(self, frame: Frame, memory: dict[str, Any], *, strokes: bool = True) -> None:
        self.frame, self._overlays = frame, memory.setdefault(__name__, OverlayCleaner())
        self._stored = frame.stored.shown(memory) if isinstance(frame.stored, DrawnPasses) else frame.stored
        tables = self._stored.tables() if strokes and isinstance(self._stored, DrawnPasses) else ()
        self._layers = {layer for table in tables for layer in table.layers}
        self.tables: Sequence[StrokeTable] = tables if fits(tables) else ()

    def passes(self, names: Collection[str]) -> dict[str, Array]:
        """Those of the named passes that it has."""
        arrays = {
            name: self._stored[name] for name in STORED_PASSES if name in names and name in self._stored
        }
        if not (self.tables and "effects" in self._layers):
            over = {"hud": self._stored["hud"]} if "effects" in arrays and "hud" in self._stored else {}
            cleaned = self._overlays.cleaned(arrays | over, self.frame)
            arrays = {name: cleaned.get(name, array) for name, array in arrays.items()}
        return arrays

    def appearances(self) -> list[int]:
        """Each entity's, which here depends on how much of its pictures has shown.

        Otherwise a look would keep the first sliver of a sprite that is coming into view.
        """
        entities = self.frame.entities
        if "entities" in self._layers and not self.tables:
            return [0] * len(entities)
        sums: dict[int, int] = {}
        for table in self.tables if self._stored is not self.frame.stored else ():
            rows = table.rows
            own = np.flatnonzero((rows["layer"] == LAYERS.index("entities")) & (rows["form"] >= PICTURE))
            keys = [int(piece.hash[:15], 16) for piece in table.pieces] if own.size else []
            for id, piece in zip(rows["entity"][own].tolist(), rows["piece"][own].tolist(), strict=True):
                sums[id] = sums.get(id, 0) * 3 + keys[piece] & _BITS
        return [entity.appearance and entity.appearance ^ sums.get(entity.id, 0) for entity in entities]
