"""A look's art as unlit passes, for a renderer that does its own lighting."""

from anygame_sdk.looks.gbuffer.passes import LookPasses

__all__ = ["LookPasses"]
