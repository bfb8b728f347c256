"""Everything in a look but its subjects, from plates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from anygame_sdk.looks.look import Look
from anygame_server.backend import Progress
from anygame_server.fitting.murals import fit_murals
from anygame_server.fitting.network import train_network
from anygame_server.fitting.plates import Plate
from anygame_server.fitting.tiles import fit_tiles


def fit_scenery(name: str, plates: Sequence[Plate], steps: int, progress: Progress) -> Look:
    """A look with no subjects, and no materials if no scenery was seen. `steps` trains its network."""
    progress("", 0.0)
    look = train_network(
        fit_tiles(name, plates), plates, steps, lambda _, done: progress("", 0.2 + 0.6 * done)
    )
    if not look.materials:
        return look
    return replace(look, murals=fit_murals(look, plates, lambda _, done: progress("", 0.8 + 0.2 * done)))
