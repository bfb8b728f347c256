"""Restyling in this process, for a caller that brings its own worker. The last model stays loaded."""

from __future__ import annotations

from pathlib import Path

from anygame_sdk.client.style import ArtDirection, style_with
from anygame_sdk.client.transfer import blob_of, reading
from anygame_sdk.config import Config
from anygame_sdk.looks.locating import look_file, name_or_file
from anygame_sdk.outputs import explained, refuse_inputs, scratch_for, whole_file, whole_folder
from anygame_sdk.proto.render_pb2 import Blob, Job, RestyleRequest
from anygame_sdk.video.writing import is_video_output
from anygame_server.backend import Progress
from anygame_server.runner.work import Reporter
from anygame_server.service import registry
from anygame_server.service.models import settings_of
from anygame_server.service.restyle import run_request


def restyle_file(
    clip: Path,
    out: Path,
    *,
    backend: str = "look",
    look: str | Path | None = None,
    direction: ArtDirection | None = None,
    config: Config | None = None,
    keyframes: int = 0,
    frames: int | None = None,
    progress: Progress = lambda stage, share: None,
) -> list[str]:
    """Write what `agr restyle` would, of the first `frames` only if that is given, and return notes.

    If `out` is a user's, the caller claims it.
    """
    backend, look, files = registry.backend_name(backend), name_or_file(look), _InPlace()
    direction, models = (direction or ArtDirection()).as_operator(backend)
    refuse_inputs(out, clip, direction.anchor, look_file(look))
    as_video, notes = is_video_output(out), list[str]()
    request = RestyleRequest(
        clip=files.name(clip),
        style=style_with(files.name, look, backend, config, direction),
        output=RestyleRequest.OUTPUT_MP4 if as_video else RestyleRequest.OUTPUT_PNGS,
        keyframes=keyframes,
    )

    def hear(change: Job) -> bool:
        notes.extend(change.notes)
        if change.stage:
            progress(change.stage, change.progress)
        return True

    with explained(out), scratch_for(out) as folder:
        made = folder / ("styled.mp4" if as_video else "styled")
        _, last = run_request(
            request, settings_of(request.style, models), files, made, Reporter(hear), frames
        )
        move_pictures(made, out)
    return notes + last


def move_pictures(made: Path, out: Path) -> None:
    """Put a video, or a folder's frames, in place. `made` is on the same disk."""
    if made.is_dir():
        with whole_folder(out) as scratch:
            for file in list(made.iterdir()):
                file.replace(scratch / file.name)
    else:
        with whole_file(out) as scratch:
            made.replace(scratch)


class _InPlace:
    """Names files by their content, as an upload would, and leaves them where they are."""

    def __init__(self) -> None:
        self._paths: dict[str, Path] = {}

    def name(self, path: Path) -> Blob:
        with reading(path):
            blob = blob_of(path)
        self._paths[blob.sha256] = path
        return blob

    def path(self, blob: Blob) -> Path:
        return self._paths[blob.sha256]
