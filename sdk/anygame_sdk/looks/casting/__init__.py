"""Decides which of a look's subjects and materials play a game's kinds and materials."""

from anygame_sdk.looks.casting.caster import Caster

__all__ = ["Caster"]
