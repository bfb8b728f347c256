"""What a caption says, before it is put into words."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from anygame_server.captions.phrases import with_article

#: What a picture that goes with a caption is: the finished first frame, or any art in the wanted style.
AnchorRole = Literal["first_frame", "style"]

SECTIONS = (
    "subject_definitions",
    "summary",
    "retention_analysis",
    "detailed_description",
    "overall_soundscape",
    "non_diegetic_music",
)
#: A caption's word for each solid, by its name in a `spec.json` or in `agr.toml`.
SHAPE_WORDS = {"box": "box", "wire": "wireframe box", "cylinder": "cylinder", "sphere": "ellipsoid"}


@dataclass(frozen=True)
class CaptionSubject:
    """The finished character that one colour stands for."""

    description: str
    color: str
    many: bool = True
    motion: str = ""
    followed: bool = False  # by the camera
    role: str = ""  # what it is to the player, such as "an enemy"
    paint: str = ""  # the colour that the game gives it

    @property
    def in_full(self) -> str:
        words = self.description
        if self.paint:
            bare = re.sub(r"^an? ", "", words)
            painted = f"{self.paint}-coloured {bare}"
            words = painted if bare == words else with_article(painted)
        return f"{self.role}: {words}" if self.role else words


@dataclass(frozen=True)
class CaptionScene:
    subjects: tuple[CaptionSubject, ...]
    setting: str
    shape: str = "box"  # of every subject's solid: one of SHAPE_WORDS
    camera: str = ""
    sound: str = ""
    style: str = ""  # used when there is no prompt
    occlusion: bool = True
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Caption:
    text: str  # in the six sections
    prose: str  # for a model that sees no colours
    spec: str  # AnyGameRenderer's spec.json
    warnings: tuple[str, ...]
