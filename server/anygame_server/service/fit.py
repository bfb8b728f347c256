"""The Fit job: clips and their finished pictures in, a look out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from anygame_sdk.clip import Clip
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array
from anygame_sdk.proto import render_pb2
from anygame_sdk.video.reading import PictureFiles, Pictures, open_pictures
from anygame_server.backend import Example, Progress
from anygame_server.service import registry
from anygame_server.service.blobs import Blobs
from anygame_server.service.jobs import Outcome
from anygame_server.service.styles import config_of

MAX_CLIPS = 64
_SHAPE_TOLERANCE = 0.03  # encoders round a video's sides to even numbers or more


def fit(request: render_pb2.FitRequest, blobs: Blobs, progress: Progress) -> Outcome:
    if request.HasField("anchor") or any(example.paintings for example in request.examples):
        raise LookError("This server fits to a finished video only, not to paintings or an anchor picture.")
    if not 1 <= len(request.examples) <= MAX_CLIPS:
        raise LookError(f"Give 1 to {MAX_CLIPS} clips to fit on.")
    with ExitStack() as stack:
        examples = []
        for number, example in enumerate(request.examples, 1):
            clip = stack.enter_context(Clip(blobs.path(example.clip), config_of(request)))
            name = f"clip {number}" if len(request.examples) > 1 else "the clip"
            targets = _targets(example, clip, blobs, name)
            _check_match(clip, targets, name)
            examples.append(Example(clip, targets))
        out = Path(stack.enter_context(blobs.scratch()), "fitted.look")
        notes = registry.fit(examples, out, progress)
        return Outcome([blobs.keep(out)], notes)


def _targets(example: render_pb2.Example, clip: Clip, blobs: Blobs, name: str) -> Sequence[Array]:
    if example.HasField("target_video"):
        return open_pictures(blobs.path(example.target_video))
    if example.target_pictures:
        return PictureFiles([blobs.path(blob) for blob in example.target_pictures])
    if "target" not in clip[0].stored:
        raise LookError(
            f"There is nothing to fit to: {name} has no target pass. "
            "Give the finished picture of each frame with --target VIDEO or --target FOLDER."
        )
    return _TargetPass(clip)


def _check_match(clip: Clip, targets: Sequence[Array], name: str) -> None:
    if len(targets) != len(clip):
        raise LookError(
            f"The target has {len(targets)} pictures, but {name} has {len(clip)} frames. "
            "Give a target with one picture for each frame."
        )
    height, width = targets[0].shape[:2]
    sizes = (clip.size, clip[0].size)
    if not any(math.isclose(width / height, w / h, rel_tol=_SHAPE_TOLERANCE) for w, h in sizes):
        raise LookError(
            f"The target is {width}x{height}, but {name} is {clip.size[0]}x{clip.size[1]}. "
            "It may be larger or smaller, but must have the same shape, without cropping or borders."
        )


class _TargetPass(Pictures):
    def __init__(self, clip: Clip) -> None:
        super().__init__(clip.path, len(clip))
        self._clip = clip

    def _read(self, index: int) -> Array:
        if (target := self._clip[index].stored.get("target")) is None:
            raise LookError(f"Frame {index} has no target pass. Give the finished pictures with --target.")
        return target
