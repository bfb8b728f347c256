"""The Cast: which of a look's art plays each of a game's kinds and materials, and why."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from types import MappingProxyType
from typing import Any, Literal

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.look import Role

#: Where art comes from.
ArtSource = Literal["look"]


@dataclass(frozen=True, slots=True)
class KindArt:
    """What plays a kind. Two are equal if they paint alike, whatever their reasons."""

    art: str  # the name of one of the look's subjects
    role: Role
    dye: Rgb | None = None  # tells apart kinds that share a subject
    source: ArtSource = "look"
    reason: str = field(default="", compare=False)

    @property
    def label(self) -> str:
        return f"{self.art}, dyed #{bytes(self.dye).hex()}" if self.dye else self.art


@dataclass(frozen=True, slots=True)
class MaterialArt:
    """What plays a material. Two are equal if they paint alike, whatever their roles and reasons."""

    art: str  # the name of one of the look's materials
    shade: float = 1.0  # its brightness, which tells apart materials that share a texture
    dappled: bool = False  # patches of light and shade, for ground that the look was not fitted on
    source: ArtSource = "look"
    role: Literal["ground", "backdrop", "marking"] = field(default="ground", compare=False)
    reason: str = field(default="", compare=False)

    @property
    def label(self) -> str:
        return self.art if self.shade == 1 else f"{self.art} at {self.shade:.0%} brightness"


@dataclass(frozen=True)
class Cast:
    """A game as one look plays it. A material that it leaves out gets the look's most widespread."""

    setting: Literal["land", "space"] = "land"
    view: Literal["top", "side", "3d"] = "top"
    kinds: Mapping[str, KindArt] = field(default_factory=dict)
    materials: Mapping[str, MaterialArt] = field(default_factory=dict)
    problems: tuple[str, ...] = ()  # sentences for the user

    def __post_init__(self) -> None:
        for name in ("kinds", "materials"):
            object.__setattr__(self, name, MappingProxyType(dict(getattr(self, name))))

    def to_json(self) -> dict[str, Any]:
        """The Cast as a value for `json.dumps`."""
        return {
            "setting": self.setting,
            "view": self.view,
            "kinds": {kind: asdict(art) for kind, art in self.kinds.items()},
            "materials": {material: asdict(art) for material, art in self.materials.items()},
            "problems": list(self.problems),
        }
