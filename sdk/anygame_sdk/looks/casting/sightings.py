"""What has been seen of one kind: its figure, where it came in and how it moves."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from anygame_sdk.frame import Entity, Frame, Rgb
from anygame_sdk.looks.casting.figures import Figure, boldest_color, figure_of, is_pure
from anygame_sdk.looks.casting.kind_names import KindName
from anygame_sdk.looks.casting.traits import WATCHED, Traits

RIGHT, DOWN, LEFT, UP = 0, 2, 4, 6  # in eighths of a turn

_SECOND_LOOK = (
    0.3  # game seconds until a figure is measured again, since it may have grown or come further in
)


@dataclass
class Sighting:
    name: KindName
    description: str
    traits: Traits
    figure: Figure
    first: bool  # it was there when play began
    start: tuple[float, float]  # where it was first seen, as shares of the window
    appeared: float | None = None  # the game time at which some of it came into view
    stirred: float | None = None  # and that at which it first moved
    shown: bool = False  # enough of it has, and `figure` is of what the game draws
    whole: bool = False  # its figure is final
    watched: bool = True
    directions: set[int] = field(default_factory=set)  # that it has moved in
    scatters: bool = False  # its entities have gone three ways at once, which no camera makes them do
    jumps: bool = False
    steps: int = 0  # looks at which it had changed place
    is_scrap: bool = False  # it is one of several entities that together make a figure
    livery: Rgb | None = None  # the colour that it is known by, if that is not its usual one
    afloat: float = 0.0  # the share of its entities that were over water when the scene began
    _place: tuple[int, int] | None = None

    def look_at(self, entities: list[Entity], frame: Frame) -> None:
        self.traits.watch(entities, frame)
        moves = (entity.velocity for entity in entities[:WATCHED] if any(entity.velocity))
        ways = {round(4 * math.atan2(y, x) / math.pi) % 8 for x, y, _ in moves}
        self.stirred = frame.time if ways and not self.directions else self.stirred
        self.directions |= ways
        self.scatters |= len(ways) > 2
        self.jumps |= entities[0].state == "jump"
        self.steps += self._place not in (None, entities[0].box[:2])
        self._place = entities[0].box[:2]
        if not self.whole and (visible := max(entity.visible for entity in entities)):
            self._measure(entities, frame, visible)

    def _measure(self, entities: list[Entity], frame: Frame, visible: float) -> None:
        self.appeared = frame.time if self.appeared is None else self.appeared
        is_late = frame.time - self.appeared >= _SECOND_LOOK
        if not (is_late or (visible > 0.6 and not self.shown)) or not (figure := figure_of(frame, entities)):
            return
        if not self.shown:
            self.figure, self.shown, self.appeared = figure, True, frame.time
            if figure.detail in ("simple", "detailed") and not (figure.boxed or is_pure(self.traits.color)):
                self.livery = boldest_color(frame, entities[0])
            return
        first, self.whole = self.figure, True  # a second look may see more, but may catch it in an odd pose
        is_fuller = figure.length > 1.2 * first.length or (figure.outline and not first.outline)
        self.figure = figure if is_fuller or figure.detail == "sprite" else first
