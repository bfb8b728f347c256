"""`anygame_sdk.restyle`, `.cast` and `.fit`: see docs/api.md."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from anygame_sdk.config import Config, load_config
from anygame_sdk.looks.art.locating import art_folders

if TYPE_CHECKING:
    from anygame_sdk.looks.format.art import ArtReader


@dataclass(frozen=True)
class Receipt:
    """What came of a restyle or a fit."""

    notes: list[str]  # sentences for the user, such as what plays each kind
    written: list[Path] = field(default_factory=list)  # the output, then a fit's preview
    job_id: str | None = None  # of a detached job, which has written nothing yet


def config_in(file: str | Path | None) -> Config | None:
    return None if file is None else load_config(file)


def art_for_clip(art: str | Path | None, clip: str | Path, config: str | Path | None) -> ArtReader:
    """For the folder `art`, or else `agr-art` beside the clip or beside its `agr.toml`."""
    from anygame_sdk.looks.format.art import ArtReader

    folders = art_folders(art, [Path(file) for file in (clip, config) if file])
    return ArtReader(folders, Path(clip).absolute().parent)
