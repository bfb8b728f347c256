"""The HUD and effects in a look's manner. `HudComposer` adds them to a frame's draw list."""

from anygame_sdk.looks.hud.composer import HudComposer

__all__ = ["HudComposer"]
