"""Paints a 2D game's scenery in a setting, in the manner of a finish. See docs/looks.md."""
