"""Capture a running game, record it as a clip, and play it in finished art."""

from anygame_sdk.clip import Clip, open_clip
from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import Camera, Entity, Frame, Material
from anygame_sdk.session import Session

__all__ = ["AnygameError", "Camera", "Clip", "Entity", "Frame", "Material", "Session", "open_clip"]
