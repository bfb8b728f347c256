"""Capture a running game, record it as a clip, and play it in finished art."""

from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import Camera, Entity, Frame, Material

__all__ = ["AnygameError", "Camera", "Entity", "Frame", "Material"]
