"""Capture a running game, record it as a clip, and play it in finished art."""

import importlib
from typing import TYPE_CHECKING, Any

from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import Camera, Entity, Frame, Material
from anygame_sdk.frozen import freeze_support
from anygame_sdk.session import Session

if TYPE_CHECKING:
    from anygame_sdk.api.cast import cast
    from anygame_sdk.api.fit import fit
    from anygame_sdk.api.restyle import restyle
    from anygame_sdk.clip import Clip, open_clip

#: The module of each name that is loaded on demand, so that a game with a bare Session starts fast.
_ON_DEMAND = {
    "Clip": "clip",
    "open_clip": "clip",
    "cast": "api.cast",
    "fit": "api.fit",
    "restyle": "api.restyle",
}

__all__ = [
    "AnygameError",
    "Camera",
    "Clip",
    "Entity",
    "Frame",
    "Material",
    "Session",
    "cast",
    "fit",
    "freeze_support",
    "open_clip",
    "restyle",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)
