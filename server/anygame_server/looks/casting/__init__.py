"""Decides which of a look's subjects and materials play a game's kinds and materials."""

from anygame_server.looks.casting.kinds import KindCasting, Part
from anygame_server.looks.casting.materials import Ground, MaterialCasting

__all__ = ["Ground", "KindCasting", "MaterialCasting", "Part"]
