"""Chooses a surface, role and colour for a material within a setting, from its name, colour and footprint."""

from anygame_sdk.looks.casting.surfaces.candidate import Candidate, Neighbour
from anygame_sdk.looks.casting.surfaces.chooser import choose, named

__all__ = ["Candidate", "Neighbour", "choose", "named"]
