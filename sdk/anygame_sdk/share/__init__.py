"""A clip and its restyled videos as a static web page and a GIF."""

from anygame_sdk.share.cut import cut_clip
from anygame_sdk.share.folder import claim_folder, write_folder
from anygame_sdk.share.views import game_title, look_views, pass_views

__all__ = [
    "claim_folder",
    "cut_clip",
    "game_title",
    "look_views",
    "pass_views",
    "write_folder",
]
