"""What a checkpoint says of itself, in a file that the authors' code ignores."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from anygame_sdk.errors import AnygameError
from anygame_server.framediffuser.gbuffer import Conventions

CARD_FILE = "anygame.json"
SD15 = "stable-diffusion-v1-5/stable-diffusion-v1-5"
OWN_BASE = "base"  # the subfolder of a checkpoint that brings its own

Side = Annotated[int, Field(ge=16, le=2048, multiple_of=8)]
_Card = TypeVar("_Card", bound=BaseModel)


class CheckpointError(AnygameError):
    """A FrameDiffuser checkpoint, or its base model, cannot be loaded."""


class Card(BaseModel, frozen=True):
    """The defaults describe the authors' checkpoints, which have no card."""

    version: Literal[1] = 1
    base: str = SD15  # a hub id, a folder, or OWN_BASE
    size: tuple[Side, Side] = (512, 512)  # width, height
    prompt: str = "A photorealistic scene"
    conventions: Conventions = Conventions()
    look: str = ""  # whose art its passes were: a bundled look's name, or the name of a file
    steps: int = Field(default=10, ge=1, le=1000)
    distilled: bool = False  # trained for exactly `steps` steps
    history: bool = True  # False if it never saw a previous frame
    irradiance: bool = True  # False if that channel was always black
    warp: bool = False  # it has seen warped previous frames
    cold_start: bool = False  # it has seen frames with no previous one: a zero latent and black irradiance


def look_on_card(look: str | Path | None) -> str:
    """`look` comes from `name_or_file`. A file is never taken for a bundled look of the same name."""
    return f"{look.stem}.look" if isinstance(look, Path) else (look or "").lower()


def base_on_card(base: str) -> str:
    """A folder's whole path, since the checkpoint will be used from other folders, or else a hub id."""
    return str(Path(base).resolve()) if Path(base).is_dir() else base


def read_card(folder: Path) -> Card:
    path = folder / CARD_FILE
    return parse_card(Card, path, "Copy it again.") if path.exists() else Card()


def parse_card(kind: type[_Card], path: Path, if_unreadable: str) -> _Card:
    try:
        return kind.model_validate_json(path.read_text("utf-8-sig"))
    except (OSError, UnicodeError):
        raise CheckpointError(f"Cannot read {path} as UTF-8 text. {if_unreadable}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("version",):
            raise CheckpointError(f"{path} was written by a newer anygame. Upgrade to load it.") from None
        where = ".".join(map(str, fault["loc"])) or "its text"
        raise CheckpointError(f"{path} is wrong in {where}: {fault['msg']}. Correct that.") from None
