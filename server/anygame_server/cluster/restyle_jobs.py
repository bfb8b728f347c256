"""A line of a jobs file as a job, and its output on the user's disk."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from anygame_sdk.client.style import ArtDirection, names_weights
from anygame_sdk.config import load_config
from anygame_sdk.outputs import FRAME_FILES, explained, scratch_for
from anygame_sdk.video import VideoError
from anygame_sdk.video.reading import opened
from anygame_sdk.video.writing import claim_pictures, is_video_output
from anygame_server.captions import JobLine
from anygame_server.cluster.batch_job import BatchJob
from anygame_server.runner.work import Reporter, RequiredModel
from anygame_server.service import registry
from anygame_server.service.local import move_pictures, restyle_file


def restyle_job(job: JobLine, on_written: Callable[[Path], None], *, overwrite: bool = False) -> BatchJob:
    made = "styled.mp4" if is_video_output(job.out) else "styled"
    # Only what the work reads may be a Path in it, since each one is sent to a cluster.
    settings = {name: Path(str(v)) if _is_file(name, v) else str(v) for name, v in job.settings.items()}
    direction = ArtDirection(job.prompt, job.caption, job.anchor, descriptions=job.descriptions)
    options = {"backend": job.backend, "look": job.look, "keyframes": job.keyframes, "frames": job.frames}
    work = partial(_restyle, job.primitive, made, direction, settings, job.config, options)
    return BatchJob(
        job.line, job.name, _model(job), work, partial(_receiving, job.out, made, overwrite, on_written)
    )


def weights_files(job: JobLine) -> list[Path]:
    return [Path(str(value)) for name, value in job.settings.items() if _is_file(name, value)]


def is_finished(out: Path) -> bool:
    """An output appears whole or not at all, but a copy or another program may have left part of a video."""
    try:
        if not is_video_output(out):  # a user's own 000123.png is no result
            with Image.open(min(out.glob(FRAME_FILES), default=out)) as first:
                return "anygame_backend" in first.info
        with opened(out) as video:
            stream = video.streams.video[0]
            return 0 < stream.frames == sum(bool(p.size) and not p.is_corrupt for p in video.demux(stream))
    except (OSError, VideoError):
        return False


def _is_file(name: str, value: object) -> bool:
    return names_weights(name) and os.path.isabs(str(value)) and os.path.isfile(str(value))


def _model(job: JobLine) -> RequiredModel | None:
    """What a client may set changes the picture. Any other setting changes what is loaded."""
    backend = registry.find(job.backend)
    if backend.light:
        return None
    free = backend.client_settings
    loaded = sorted((name, str(value)) for name, value in job.settings.items() if name not in free)
    return RequiredModel(
        (job.backend, *loaded), tuple(value for name, value in loaded if names_weights(name))
    )


def _restyle(
    clip: Path,
    made: str,
    direction: ArtDirection,
    settings: dict[str, str | Path],
    config: Path | None,
    options: dict[str, Any],
    folder: Path,
    reporter: Reporter,
) -> list[str]:
    return restyle_file(
        clip,
        folder / made,
        direction=replace(direction, settings={name: str(value) for name, value in settings.items()}),
        config=load_config(config) if config else None,
        progress=reporter.progress,
        **options,
    )


@contextmanager
def _receiving(out: Path, made: str, overwrite: bool, on_written: Callable[[Path], None]) -> Iterator[Path]:
    with claim_pictures(out, overwrite=overwrite), explained(out), scratch_for(out) as folder:
        yield folder
        move_pictures(folder / made, out)
    on_written(out)
