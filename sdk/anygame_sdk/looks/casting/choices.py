"""What has been decided about a game, whatever its look: all that a later look or run needs to agree."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.cast import KindArt
from anygame_sdk.looks.casting.figures import Figure


@dataclass(frozen=True)
class Place:
    setting: str = "meadow"
    view: Literal["top", "side"] = "top"
    reason: str = field(default="", compare=False)
    ahead: float | None = None  # the heading that play goes in, if it only goes one way
    modelled: bool = False  # the game's kinds are named after the bundled looks' subjects, so those play them


@dataclass(frozen=True)
class Part:
    """A kind's drawing, or its own shapes, and what the kind was like when that was chosen."""

    art: KindArt
    figure: Figure
    color: Rgb
    description: str = ""
    takes_subject: bool = False  # a look that has modelled this very thing may use that instead
    checked: bool = field(default=True, compare=False)  # false if the game may have been edited since


@dataclass(frozen=True)
class Mends:
    """What keeps a game legible in one look."""

    outlines: Mapping[str, Rgb] = field(default_factory=dict)  # by kind
    colors: Mapping[str, Rgb] = field(default_factory=dict)  # by material
    calmed: tuple[str, ...] = ()  # materials


@dataclass(frozen=True)
class Choices:
    title: str = ""  # the words of the game's first title
    asked: str = ""  # the setting, view and prompt that the user gave; with others, these choices lapse
    place: Place | None = None  # None until it is settled
    parts: Mapping[str, Part] = field(default_factory=dict)
    words: Mapping[str, float] = field(default_factory=dict)  # what the game has said, with their weights
    mends: Mapping[str, Mends] = field(default_factory=dict)  # by look
