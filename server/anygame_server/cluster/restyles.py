"""A job of a batch as a task, and its output on the user's disk."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from anygame_sdk.client.style import Direction, names_weights
from anygame_sdk.config import load_config
from anygame_sdk.outputs import FRAME_FILES, explained, scratch_for
from anygame_sdk.video import VideoError
from anygame_sdk.video.reading import opened
from anygame_sdk.video.writing import claim_pictures, is_video_output
from anygame_server.captions import Job
from anygame_server.cluster.tasks import Task
from anygame_server.runner.work import Reporter, RequiredModel
from anygame_server.service import registry
from anygame_server.service.local import move_pictures, restyle_file


def restyle_task(job: Job, on_written: Callable[[Path], None], *, overwrite: bool = False) -> Task:
    made = "styled.mp4" if is_video_output(job.out) else "styled"
    # Only what the work reads may be a Path in it, since each one is sent to a cluster.
    settings = {name: Path(str(v)) if _is_file(name, v) else str(v) for name, v in job.settings.items()}
    direction = Direction(job.prompt, job.caption, job.anchor, descriptions=job.descriptions)
    options = {"backend": job.backend, "look": job.look, "keyframes": job.keyframes, "frames": job.frames}
    work = partial(_restyle, job.primitive, made, direction, settings, job.config, options)
    return Task(
        job.line, job.name, _model(job), work, partial(_receiving, job.out, made, overwrite, on_written)
    )


def weights_files(job: Job) -> list[Path]:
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


def _model(job: Job) -> RequiredModel | None:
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
    direction: Direction,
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
    with (
        claim_pictures(out, overwrite=overwrite),
        explained(out),
        scratch_for(out) as folder,
    ):
        yield folder
        move_pictures(folder / made, out)
    on_written(out)
