"""Each finish's manner for the HUD and effects."""

from anygame_sdk.looks.hud.skins.clay import Clay
from anygame_sdk.looks.hud.skins.ink import Ink
from anygame_sdk.looks.hud.skins.neon import Neon
from anygame_sdk.looks.hud.skins.pixel import Pixel
from anygame_sdk.looks.hud.skins.skin import Skin
from anygame_sdk.looks.hud.skins.storybook import Storybook

#: By the name of a look's finish.
SKINS: dict[str, type[Skin]] = {
    "storybook": Storybook,
    "clay": Clay,
    "neon": Neon,
    "ink": Ink,
    "pixel": Pixel,
}

__all__ = ["SKINS", "Skin"]
