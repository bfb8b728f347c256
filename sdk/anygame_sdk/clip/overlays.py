"""Effects and a HUD that came as pixels, without the parts that cannot have shown."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from anygame_sdk.clip.codec import storable
from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.picture import without_hidden_colors, words_of


class OverlayCleaner:
    """Clears the colour of transparent pixels, and the effects under an opaque HUD."""

    def __init__(self) -> None:
        self._hud: tuple[Array, Array] | None = None  # the last read-only one, before and after

    def cleaned(self, passes: Mapping[str, Array], frame: Frame) -> dict[str, Array]:
        """Whichever of `effects` and `hud` are among the `passes` of `frame`."""
        made = {}
        if (hud := passes.get("hud")) is not None:
            last = self._hud
            if last is None or last[0] is not hud:
                last = hud, without_hidden_colors(storable("hud", hud, frame))
                if not hud.flags.writeable:
                    last[1].flags.writeable, self._hud = False, last
            made["hud"] = last[1]
        if (effects := passes.get("effects")) is not None:
            made["effects"] = without_hidden_colors(storable("effects", effects, frame))
            if hud is not None:
                np.putmask(words_of(made["effects"]), words_of(hud) >= 0xFF000000, 0)
        return made
