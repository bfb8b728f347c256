"""The settings: the places that a 2D game can be set in, and the surfaces that they are made of."""

from anygame_sdk.looks.settings.places import SETTINGS, Layer, Paint, Setting
from anygame_sdk.looks.settings.surfaces import SURFACES, MaterialRole, Surface

__all__ = ["SETTINGS", "SURFACES", "Layer", "MaterialRole", "Paint", "Setting", "Surface"]
