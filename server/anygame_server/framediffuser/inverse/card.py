"""What a folder of inverse models says of itself."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from anygame_server.framediffuser.card import SD15, Side, parse_card
from anygame_server.framediffuser.gbuffer import Conventions

CARD_FILE = "inverse.json"
#: For training frames that have no camera: 60 degrees from top to bottom, at 16:9.
USUAL_LENS = (0.974, 1.732)

Level = Annotated[int, Field(ge=0, le=255)]
Focal = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class InverseCard(BaseModel, frozen=True):
    version: Literal[1] = 1
    base: str = SD15  # a hub id, a folder, or OWN_BASE
    size: tuple[Side, Side] = (512, 512)  # width, height
    conventions: Conventions = Conventions(normals="view")  # a picture does not say which way is north
    steps: int = Field(default=10, ge=1, le=1000)
    lens: tuple[Focal, Focal] | None = USUAL_LENS  # the projection's x and y scale; None for a 2D game
    constants: dict[str, tuple[Level, Level, Level]] = {}  # passes that never varied, and have no model


def read_inverse_card(folder: Path) -> InverseCard:
    return parse_card(InverseCard, folder / CARD_FILE, "Give a folder that `agr train inverse` has finished.")
