"""A clip, opened with its look and its folder of art, for the commands that get art made."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from anygame_sdk.art_making.needs import Needs, survey
from anygame_sdk.client.clip_limits import open_limited
from anygame_sdk.clip import Playback
from anygame_sdk.config import Config, load_config
from anygame_sdk.errors import LookError
from anygame_sdk.looks.art.index import index_of
from anygame_sdk.looks.art.locating import art_folders
from anygame_sdk.looks.art.values import UserArt
from anygame_sdk.looks.format import find_look
from anygame_sdk.looks.format.art import ArtReader
from anygame_sdk.looks.remembered import recall_for_clip
from anygame_sdk.looks.renderer import LookRenderer
from anygame_sdk.restyling import OnProgress


@dataclass(frozen=True)
class Commission:
    clip: Path
    frames: Playback
    config: Config
    folder: Path  # which may not exist yet
    art: UserArt
    files: list[str]  # the folder's pictures, readable or not
    renderer: LookRenderer
    needs: Needs


@contextmanager
def open_commission(
    clip: str | Path,
    look: str | Path | None,
    art: str | Path | None,
    config: str | Path | None,
    on_progress: OnProgress,
) -> Iterator[Commission]:
    clip, base = Path(clip), find_look(look)
    is_new = art is not None and not os.path.lexists(os.path.expanduser(art))
    beside = [Path(file) for file in (clip, config) if file]
    folders = [Path(os.path.expanduser(art or "")).absolute()] if is_new else art_folders(art, beside)
    folder, reader = (
        next(filter(os.path.isdir, folders), folders[0]),
        ArtReader(folders, clip.absolute().parent),
    )
    with open_limited(clip, None if config is None else load_config(config), on_progress) as opened:
        frames, own = Playback(opened), reader.read(opened.config)
        if frames[-1].camera.is_3d or not base.finish:
            raise LookError("Art is made only for a 2D game, in a bundled look. `agr looks` lists those.")
        on_progress("Casting", 0.0)
        choices = recall_for_clip(opened.game, opened)
        renderer = LookRenderer(base.with_art(own), opened.config, "", choices, hud=True)
        needs = survey(frames, renderer.cast_clip(frames), bool(index_of(own).backdrops))
        files = [key for key in reader.list(opened.config).sources if not key.startswith("./")]
        yield Commission(clip, frames, opened.config, folder, own, files, renderer, needs)
