"""What an `agr.toml` says, as plain values. A field that is not compared is not a setting."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, Literal

from anygame_sdk.names import NameTable

FILE_NAME = "agr.toml"

Renames = dict[str, str]  # from one name to another
Splits = dict[str, tuple[str, ...]]  # from a class to the attributes whose values tell its kinds apart
LookName = Literal["", "storybook", "clay", "neon", "ink", "pixel"]  # never a path: a clip may be anyone's
Role = Literal["hero", "enemy", "tower", "vehicle", "shot", "pickup", "prop", "burst"]


@dataclass(frozen=True)
class Layers:
    """Names of classes, kinds or drawing functions whose drawing belongs to each layer."""

    hud: list[str] = field(default_factory=list)
    effects: list[str] = field(default_factory=list)
    scenery: list[str] = field(default_factory=list)
    entities: list[str] = field(default_factory=list)
    mixed: list[str] = field(default_factory=list)  # they draw several layers or entities
    written: bool = field(default=False, compare=False)  # the file has this table, even if it is empty

    def __iter__(self) -> Iterator[tuple[str, list[str]]]:
        return ((layer.name, getattr(self, layer.name)) for layer in fields(self) if layer.compare)


@dataclass(frozen=True)
class LookOptions:
    """How any look plays this game. What is left empty is worked out."""

    setting: str = ""
    view: Literal["", "top", "side"] = ""
    hud: Literal["", "look", "game"] = ""  # "game" keeps the HUD and effects exactly as the game drew them
    name: LookName = ""  # the look to play in, unless a command or a prompt names another


@dataclass(frozen=True)
class Casting:
    """The art that plays a kind (a file, a drawing, a subject or "game"), and that plays a material."""

    kinds: Renames = field(default_factory=dict)
    materials: Renames = field(default_factory=dict)
    roles: dict[str, Role] = field(default_factory=dict)  # by kind; it decides how the art stands and moves


@dataclass(frozen=True)
class CaptionHints:
    """What a caption says in place of what it would work out from the clip."""

    setting: str = ""
    camera: str = ""
    sound: str = ""
    scenery: list[str] = field(default_factory=list)  # kinds to leave grey, as part of the setting
    subjects: list[str] = field(default_factory=list)  # kinds to give a colour, though they are inert
    shape: Literal["", "box", "wire", "cylinder", "sphere"] = ""  # of every subject's solid
    art: str = ""  # the style of the game's own finished art, for the captions of a paired set


@dataclass(frozen=True)
class Config:
    layers: Layers = Layers()
    kinds: Renames = field(default_factory=dict)  # the name that capture found -> the name to use
    split: Splits = field(default_factory=dict)
    materials: Renames = field(default_factory=dict)  # the name that capture found -> the name to use
    heights: dict[str, float] = field(default_factory=dict)  # kind -> pixels, for 2D depth
    look: LookOptions = LookOptions()
    casting: Casting = Casting()
    descriptions: dict[str, str] = field(default_factory=dict)  # kind or material -> what it is, in words
    caption: CaptionHints = CaptionHints()
    game: str = ""  # if given, only clips of this game use the file for lying beside it
    text: str = field(default="", compare=False, repr=False)  # the file as written, which clips embed
    folder: Path | None = field(default=None, compare=False)  # where its paths start, unless a clip held it

    def with_descriptions(self, lines: Mapping[str, str]) -> Config:
        """With more descriptions, each of which replaces any of its own for that name."""
        given = NameTable(lines)
        kept = {name: line for name, line in self.descriptions.items() if given.find(name) is None}
        return replace(self, descriptions={**kept, **lines})


def settings_in(table: Any) -> dict[str, Any]:
    """What a Config, or one of its tables, sets: nested, as TOML has it."""
    values = {each.name: getattr(table, each.name) for each in fields(table) if each.compare}
    values = {name: settings_in(value) if is_dataclass(value) else value for name, value in values.items()}
    return {name: value for name, value in values.items() if value}
