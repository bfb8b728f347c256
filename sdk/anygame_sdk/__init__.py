"""Capture a running game, record it as a clip, and play it in finished art."""

from typing import TYPE_CHECKING

from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import Camera, Entity, Frame, Material
from anygame_sdk.frozen import freeze_support
from anygame_sdk.on_demand import on_demand
from anygame_sdk.session import Session

if TYPE_CHECKING:
    from anygame_sdk.api.art import find_art
    from anygame_sdk.api.art_making import art_brief, art_proof, generate_art
    from anygame_sdk.api.cast import cast
    from anygame_sdk.api.editor import Editor
    from anygame_sdk.api.fit import fit
    from anygame_sdk.api.pack import pack_art
    from anygame_sdk.api.restyle import restyle
    from anygame_sdk.api.share import share_page
    from anygame_sdk.api.ship import ship
    from anygame_sdk.clip import Clip, open_clip

__all__ = [
    "AnygameError",
    "Camera",
    "Clip",
    "Editor",
    "Entity",
    "Frame",
    "Material",
    "Session",
    "art_brief",
    "art_proof",
    "cast",
    "find_art",
    "fit",
    "freeze_support",
    "generate_art",
    "open_clip",
    "pack_art",
    "restyle",
    "share_page",
    "ship",
]
__getattr__ = on_demand(
    __name__,
    Clip="clip",
    Editor="api.editor",
    open_clip="clip",
    art_brief="api.art_making",
    art_proof="api.art_making",
    generate_art="api.art_making",
    cast="api.cast",
    find_art="api.art",
    fit="api.fit",
    pack_art="api.pack",
    restyle="api.restyle",
    share_page="api.share",
    ship="api.ship",
)
