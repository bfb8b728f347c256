"""Reading AnyGameRenderer's `spec.json`, and ready-made captions."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from anygame_sdk.config import read_text
from anygame_sdk.errors import ConfigError
from anygame_server.captions.advice import plain
from anygame_server.captions.fields import Fields, Filled
from anygame_server.captions.scene import CaptionScene, CaptionSubject
from anygame_server.captions.scenery_words import HUES
from anygame_server.captions.template import Template
from anygame_server.captions.wording import write_caption

MAX_CAPTION = 50_000  # characters
_SYNONYMS = {"wireframe": "wire", "wireframe-box": "wire", "ellipsoid": "sphere", "lime": "yellow-green"}


def _word(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = "-".join(value.lower().replace("_", " ").split())
    return _SYNONYMS.get(word, word)


class _Subject(Fields):
    color: Annotated[Filled, BeforeValidator(_word)]
    desc: Filled
    many: bool | None = None
    motion: str | None = None


class _Spec(Fields):
    shape: Annotated[Literal["box", "wire", "cylinder", "sphere"], BeforeValidator(_word)]
    setting: Filled
    subjects: Annotated[list[_Subject], Field(max_length=32)]
    sound: str | None = None
    style: str | None = None
    occlusion: bool | None = True


def read_spec(path: str | Path) -> CaptionScene:
    spec = _Spec.parse(read_text(Path(path)), str(path))
    subjects = tuple(
        CaptionSubject(s.desc, plain(s.color, "colour"), bool(s.many), s.motion or "") for s in spec.subjects
    )
    colors = [subject.color for subject in subjects]
    warnings = [  # other tools may add fields, so only a likely slip of the pen is pointed out
        f"{path}: {name!r} is ignored. Did you mean {near!r}?"
        for fields in (spec, *spec.subjects)
        for name, near in fields.unknown().items()
        if near
    ]
    for color in dict.fromkeys(colors):
        if color not in HUES:
            warnings.append(f"{path}: {color!r} is not a colour that the model knows: {', '.join(HUES)}.")
        if colors.count(color) > 1:
            warnings.append(f"{path}: {color} stands for several subjects. Give each a colour of its own.")
    return CaptionScene(
        subjects,
        spec.setting,
        spec.shape,
        sound=spec.sound or "",
        style=spec.style or "",
        occlusion=spec.occlusion is not False,
        warnings=tuple(warnings),
    )


def read_caption(path: str | Path, template: Template | None = None) -> str:
    """The text of a caption file, or the caption of a `.json` spec."""
    path = Path(path)
    if path.suffix.lower() == ".json":
        return write_caption(read_spec(path), template=template).text
    return tidied(read_text(path), str(path))


def tidied(text: str, name: str) -> str:
    text = "\n".join(" ".join(line.split()) for line in text.strip().splitlines())
    if not text or "\0" in text:
        raise ConfigError(f"{name} holds no UTF-8 text. `agr caption CLIP` prints a caption to start from.")
    if len(text) > MAX_CAPTION:
        raise ConfigError(f"{name} has {len(text):,} characters. Shorten it to {MAX_CAPTION:,}.")
    return text
