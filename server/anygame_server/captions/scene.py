"""What a caption says, before it is put into words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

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


@dataclass(frozen=True)
class CaptionSubject:
    """The finished character that one colour stands for."""

    description: str
    color: str
    shape: str = "shape"
    many: bool = True
    count: tuple[int, int] | None = None  # the fewest and the most in view at once
    motion: str = ""
    followed: bool = False  # by the camera


@dataclass(frozen=True)
class CaptionScene:
    subjects: tuple[CaptionSubject, ...]
    setting: str
    areas: tuple[tuple[str, str], ...] = ()  # a shade of the scenery, and what it stands for
    camera: str = ""
    sound: str = ""
    style: str = ""  # used when there is no prompt
    occlusion: bool = True
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Caption:
    text: str  # in the six sections
    prose: str  # for a model that sees no colours
    warnings: tuple[str, ...]
