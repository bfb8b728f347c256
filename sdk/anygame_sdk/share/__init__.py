"""A clip and its restyled videos as a static web page and a GIF."""

from anygame_sdk.share.excerpt import choose_excerpt
from anygame_sdk.share.folder import claim_folder, write_folder
from anygame_sdk.share.views import game_title, look_views, pass_views

__all__ = [
    "choose_excerpt",
    "claim_folder",
    "game_title",
    "look_views",
    "pass_views",
    "write_folder",
]
