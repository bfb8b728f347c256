"""What is behind a title screen. A bare floor is dull, so it shows its setting from the side."""

from __future__ import annotations

import math
from dataclasses import replace

from anygame_sdk.frame import Frame, Shape
from anygame_sdk.frame.drawing import BakedBackdrop
from anygame_sdk.frame.strokes import Text
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.scenery.finished.strokes import Fill, find_fill, is_thin
from anygame_sdk.looks.settings import SETTINGS


class TitleFinder:
    """A title screen has words on a fill, and comes before any entity or terrain."""

    def __init__(self) -> None:
        self._played = math.inf  # the game time of the earliest frame that was none
        self._casts: tuple[Cast, Cast] | None = None  # the game's, and the title's

    def cast_for(self, frame: Frame, cast: Cast) -> Cast:
        setting = SETTINGS[cast.setting]
        if frame.time >= self._played or cast.view != "top" or setting.floorless or not setting.layers:
            return cast
        if frame.entities or not _is_bare(frame):
            self._played = frame.time
            return cast
        has_words = frame.has_strokes("hud") and any(
            type(each) is Text for each in frame.drawing.layer("hud")
        )
        if not has_words or any(art.is_chosen for art in cast.materials.values()):
            return cast
        if not self._casts or self._casts[0] is not cast:
            self._casts = cast, replace(cast, view="side", materials={})
        return self._casts[1]


def menu_fill(frame: Frame) -> Fill | None:
    """The fill of a screen that is all HUD."""
    parts = frame.drawing.layer("hud") if frame.has_strokes("hud") else ()
    fill = find_fill([part for part in parts if not isinstance(part, BakedBackdrop)], frame.size)
    return fill and Fill(0, fill.top, fill.bottom, ())


def _is_bare(frame: Frame) -> bool:
    if not frame.has_strokes("scenery"):
        return False
    parts = frame.drawing.layer("scenery")
    shapes = [part for part in parts if isinstance(part, Shape)]
    fill = find_fill(shapes, frame.size)
    return len(shapes) == len(parts) and all(map(is_thin, shapes[fill.end if fill else 0 :]))
