"""Frames, and the plain values in them. Nothing here needs pygame."""

from anygame_sdk.frame.drawing import Drawing, EntityDrawing
from anygame_sdk.frame.evidence import Evidence
from anygame_sdk.frame.frame import Frame
from anygame_sdk.frame.picture import Picture
from anygame_sdk.frame.rows import BakedBackdrop
from anygame_sdk.frame.strokes import Blit, Shape, Text
from anygame_sdk.frame.values import (
    MAX_ENTITIES,
    MAX_SIDE,
    STATES,
    STORED_PASSES,
    Array,
    Box,
    Camera,
    Entity,
    Material,
    Rgb,
    Vec3,
)

__all__ = [
    "MAX_ENTITIES",
    "MAX_SIDE",
    "STATES",
    "STORED_PASSES",
    "Array",
    "BakedBackdrop",
    "Blit",
    "Box",
    "Camera",
    "Drawing",
    "Entity",
    "EntityDrawing",
    "Evidence",
    "Frame",
    "Material",
    "Picture",
    "Rgb",
    "Shape",
    "Text",
    "Vec3",
]
