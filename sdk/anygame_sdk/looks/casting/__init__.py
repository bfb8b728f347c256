"""Decides which of a look's subjects and materials play a game's kinds and materials."""

from anygame_sdk.looks.casting.bearings import Bearings
from anygame_sdk.looks.casting.kinds import SPARE, KindCasting, Part
from anygame_sdk.looks.casting.materials import Ground, MaterialCasting

__all__ = ["SPARE", "Bearings", "Ground", "KindCasting", "MaterialCasting", "Part"]
