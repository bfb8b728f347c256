"""The Cast: a game's setting and view, and the art that plays each of its kinds and materials, and why."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from types import MappingProxyType
from typing import Any, Literal

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.art.naming import Tags
from anygame_sdk.looks.look import Role
from anygame_sdk.looks.settings.surfaces import MaterialRole

#: Where art comes from: the user's files, the look's subjects, the library, or what the game itself drew.
ArtSource = Literal["user", "look", "library", "game"]
View = Literal["top", "side", "3d"]
#: The `art` of whatever keeps the game's own shapes.
GAME = "game"
#: What a disc on a board, a goal on a pitch or a cell of a snake is carved as.
HOLE, COUNTER, NET, SNAKE = "hole", "counter", "net", "snake"


@dataclass(frozen=True, slots=True)
class KindArt:
    """What plays a kind. Two are equal if they paint alike, whatever their reasons."""

    art: str  # the name of a library drawing or of one of the look's subjects, a user's file, or GAME
    role: Role
    dye: Rgb | None = None  # tells apart kinds that share a subject
    source: ArtSource = "look"
    reason: str = field(default="", compare=False)
    keeps_color: bool = False  # the game's colour carries meaning, so a drawing's `tint` parts take it too
    outline: Rgb | None = None  # a line round the art, where it would be lost against what lies behind it
    marked: bool = False  # it is the player among others with the same art, so it needs a marker
    facing: float | None = None  # the heading that art from above always has, if the game never turns it
    files: tuple[tuple[str, Tags], ...] = ()  # the user's, each with what its name says
    carving: str = ""  # what the game's own shapes are made into, where their name does not tell

    @property
    def label(self) -> str:
        return f"{self.art}, dyed #{bytes(self.dye).hex()}" if self.dye else self.art


@dataclass(frozen=True, slots=True)
class MaterialArt:
    """What plays a material. Two are equal if they paint alike, whatever their reasons."""

    art: str  # the name of one of the look's materials or of `SURFACES`, or GAME
    shade: float = 1.0  # its brightness, which tells apart materials that share a texture
    dappled: bool = False  # patches of light and shade, for ground that the look was not fitted on
    source: ArtSource = "look"
    role: MaterialRole = "ground"
    reason: str = field(default="", compare=False)
    color: Rgb | None = None  # in a setting: its colour, before the finish tones it
    trim: Rgb | None = None  # the colour of what grows or lies on top of a ledge, or under a marking
    hollow: bool = False  # the game only outlines its cells, which are filled; a marking is a quiet grid
    drifts: bool = False  # its shapes move through the world, so each takes its pattern along
    is_chosen: bool = False  # agr.toml asked for it

    @property
    def label(self) -> str:
        return self.art if self.shade == 1 else f"{self.art} at {self.shade:.0%} brightness"


@dataclass(frozen=True)
class Cast:
    """A game as one look plays it.

    A kind that it leaves out keeps its own shapes, and a material gets the look's most widespread.
    """

    setting: str = "meadow"  # one of `SETTINGS`
    view: View = "top"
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
            "kinds": {kind: asdict(art) | {"files": [*dict(art.files)]} for kind, art in self.kinds.items()},
            "materials": {material: asdict(art) for material, art in self.materials.items()},
            "problems": list(self.problems),
        }
