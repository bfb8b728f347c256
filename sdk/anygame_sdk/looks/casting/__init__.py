"""Decides a game's setting and view, and the art that plays each of its kinds and materials."""

from anygame_sdk.looks.casting.caster import Caster
from anygame_sdk.looks.casting.choices import Choices
from anygame_sdk.looks.casting.prompts import Prompt

__all__ = ["Caster", "Choices", "Prompt"]
