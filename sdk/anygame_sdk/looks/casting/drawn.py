"""Casts a 2D game in a look that has a finish: its place, its kinds and its materials, with any mends."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from anygame_sdk.config import Config
from anygame_sdk.frame import Frame, Rgb
from anygame_sdk.looks.cast import GAME, Cast, KindArt, MaterialArt, View
from anygame_sdk.looks.casting.choices import Choices, Mends
from anygame_sdk.looks.casting.kinds import KindCasting
from anygame_sdk.looks.casting.prompts import Prompt
from anygame_sdk.looks.casting.scenery import SceneryCasting
from anygame_sdk.looks.finishes.colors import darker, lighter
from anygame_sdk.looks.look import Look

_APART = 0.4  # of the way to white or black

#: A Cast's setting, view, kinds and materials.
Arts = tuple[str, View, Mapping[str, KindArt], Mapping[str, MaterialArt]]


class DrawnCasting:
    def __init__(self, look: Look, config: Config, prompt: Prompt, choices: Choices) -> None:
        self._look = look.name
        self._kinds, self._scenery = KindCasting(look, config, prompt, choices), SceneryCasting(look, config)
        self.director = self._kinds.director
        self._promised = set(choices.parts)  # kinds that the user has seen cast
        self._arts = self._noted = Cast()
        self._grounds: object = None  # the scenery's, that `_arts` was made from
        self._is_stale = True
        self._told: dict[str, str] = {}

    @property
    def mends(self) -> Mends:
        return self.director.mends.get(self._look, Mends())

    def see(self, frame: Frame) -> None:
        """Take in a frame, and decide nothing yet."""
        self.director.watch(frame, deciding=False)
        self._scenery.see(frame)

    def conclude(self) -> Cast:
        """Decide the place and the kinds from all that has been seen."""
        self.director.conclude()
        return Cast(self.director.place.setting, self.director.place.view, self._kinds.arts({}))

    def watch(self, frame: Frame) -> Arts:
        self._is_stale |= self.director.watch(frame)
        place = self.director.place
        grounds = self._scenery.watch(frame, place.setting, place.view)
        if self._is_stale or grounds is not self._grounds:
            self._is_stale, self._grounds, mends = False, grounds, self.mends
            colors = {each.name: each.color for each in frame.materials if each.name in mends.calmed}
            calm = {name: _calmed(grounds[name], colors[name]) for name in colors.keys() & grounds.keys()}
            apart = {
                name: replace(grounds[name], color=mends.colors[name])
                for name in mends.colors.keys() & grounds.keys()
            }
            self._arts = Cast(kinds=self._kinds.arts(mends.outlines), materials={**grounds, **apart, **calm})
        return place.setting, place.view, self._arts.kinds, self._arts.materials

    def outline(self, kind: str, color: Rgb) -> bool:
        """Like the other mends, this says whether it changed anything."""
        outlines = self.mends.outlines
        return kind not in outlines and self._mend(replace(self.mends, outlines={**outlines, kind: color}))

    def set_apart(self, material: str, *, is_lighter: bool) -> bool:
        art, colors = self._arts.materials.get(material), self.mends.colors
        if art is None or art.color is None or art.source == "look" or material in colors:
            return False
        color = (lighter if is_lighter else darker)(art.color, _APART)
        return self._mend(replace(self.mends, colors={**colors, material: color}))

    def calm(self, material: str) -> bool:
        """Paint a material in the game's own colour, with no pattern."""
        art, calmed = self._arts.materials.get(material), self.mends.calmed
        if art is None or art.is_chosen or art.art == GAME or art.role == "backdrop" or material in calmed:
            return False
        return self._mend(replace(self.mends, calmed=(*calmed, material)))

    def give_back(self, kind: str) -> bool:
        """Let a kind keep its own shapes after all, unless its art was asked for or has been shown."""
        if kind in self._promised or self._kinds.is_ordered(kind) or self._arts.kinds[kind].art == GAME:
            return False
        self.director.give_back(kind, "its drawing was hard to see")
        return self._mend(self.mends)

    def take_notes(self) -> list[str]:
        """Only what has changed since the last call."""
        lines, director = {}, self.director
        if self._noted is self._arts:
            return self._scenery.notes.take()
        if director.settled and not director.place.modelled:
            lines["setting"] = (
                f"{director.place.setting}, {director.place.view} view ({director.place.reason})"
            )
        for kind, art in self._arts.kinds.items():
            if kind in director.parts or self._kinds.is_ordered(kind):
                lines[f"kind {kind}"] = f"{art.label} ({art.reason})"
        notes = [f"{what} -> {line}" for what, line in lines.items() if self._told.get(what) != line]
        self._told, self._noted = lines, self._arts
        return notes + self._scenery.notes.take()

    def _mend(self, mends: Mends) -> bool:
        self.director.mends[self._look], self._is_stale = mends, True
        return True


def _calmed(art: MaterialArt, color: Rgb) -> MaterialArt:
    return replace(art, art="plain", source="library", color=color, trim=None, reason="calmed, to be legible")
