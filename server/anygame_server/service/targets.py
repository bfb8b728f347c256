"""What a Fit request gives for one clip, checked against that clip."""

from __future__ import annotations

import numpy as np

from anygame_sdk.client.paintings import read_paintings
from anygame_sdk.clip import Clip
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array
from anygame_sdk.lazy import Lazy
from anygame_sdk.proto import render_pb2
from anygame_sdk.sizes import same_shape
from anygame_sdk.video.keyframes import frames_shown
from anygame_sdk.video.reading import PictureFiles, Pictures, open_pictures
from anygame_server.backend import Example
from anygame_server.service.blobs import Blobs

_SAME_MOMENT = 0.005  # seconds: under a third of a frame at 60 fps


def example_of(
    given: render_pb2.Example, clip: Clip, blobs: Blobs, name: str, *, anchored: bool
) -> tuple[Example, list[str]]:
    """An example and notes on it. `name` is what to call the clip."""
    has_target = given.HasField("target_video") or bool(given.target_pictures)
    if given.paintings:
        if has_target:
            raise LookError(f"Give paintings or a target for {name}, not both.")
        files = [(painting.frame, blobs.path(painting.picture)) for painting in given.paintings]
        if (last := max(frame for frame, _ in files)) >= len(clip):
            raise LookError(f"There is no frame {last} to paint: {name} has frames 0 to {len(clip) - 1}.")
        return Example(clip, paintings=read_paintings(files)), []
    if anchored and not has_target:
        return Example(clip), []
    targets = _targets(given, clip, blobs, name)
    keyframes = frames_shown(targets) if len(targets) != len(clip) else []
    places, pictures = (
        _keyframes(keyframes, clip, targets, name) if keyframes else _pairs(clip, targets, name)
    )
    _check_shape(clip, targets[0], name)
    if len(targets) == len(clip):
        return Example(clip, targets), []
    cause = f"holds keyframes of {name}" if keyframes else f"has another frame rate than {name}"
    note = f"the target {cause}: fitted on the {len(places)} frames that coincide"
    return Example(Lazy(clip.__getitem__, places), Lazy(targets.__getitem__, pictures)), [note]


def _keyframes(frames: list[int], clip: Clip, targets: Pictures, name: str) -> tuple[list[int], list[int]]:
    if len(frames) != len(targets) or frames != sorted(frames):
        raise LookError(
            f"The target has {len(targets)} pictures, and its tags list {len(frames)} keyframes or another "
            "order. Give it as `agr restyle --keyframes` wrote it, and edited pictures with --paint."
        )
    if frames[-1] >= len(clip):
        raise LookError(
            f"The target shows frame {frames[-1]}, but {name} has {len(clip)}. Is it that clip's?"
        )
    return frames, list(range(len(frames)))


def _targets(given: render_pb2.Example, clip: Clip, blobs: Blobs, name: str) -> Pictures:
    if given.HasField("target_video"):
        return open_pictures(blobs.path(given.target_video))
    if given.target_pictures:
        return PictureFiles([blobs.path(blob) for blob in given.target_pictures])
    if "target" not in clip[0].stored:
        raise LookError(
            f"There is nothing to fit to: {name} has no target pass. Give a painted frame with "
            "--paint FRAME=IMAGE, finished pictures with --target VIDEO|FOLDER, or art with --anchor IMAGE."
        )
    return _TargetPass(clip)


def _pairs(clip: Clip, targets: Pictures, name: str) -> tuple[list[int], list[int]]:
    """The frames and the pictures that show the same moments."""
    if len(targets) == len(clip):
        return list(range(len(clip))), list(range(len(clip)))
    counts = f"The target has {len(targets)} pictures, but {name} has {len(clip)} frames"
    if targets.times is None or min(len(targets), len(clip)) < 2:
        raise LookError(f"{counts}. Give one picture for each frame, or a video of the same duration.")
    ours, theirs = (np.subtract(times, times[0]) for times in (clip.times, targets.times))
    steps = [times[-1] / (len(times) - 1) for times in (ours, theirs)]
    lengths = ours[-1] + steps[0], theirs[-1] + steps[1]
    if abs(lengths[0] - lengths[1]) > min(2.5 * max(steps), 0.1 * lengths[0]):
        raise LookError(
            f"{counts}, and they last {lengths[1]:.2f} s and {lengths[0]:.2f} s. "
            "Give a video of the same duration, at any frame rate."
        )
    nearest = np.interp(theirs, ours, np.arange(len(ours))).round().astype(int)
    close = np.flatnonzero(np.abs(ours[nearest] - theirs) <= _SAME_MOMENT)
    places, firsts = np.unique(nearest[close], return_index=True)
    return places.tolist(), close[firsts].tolist()


def _check_shape(clip: Clip, target: Array, name: str) -> None:
    height, width = target.shape[:2]
    sizes = (clip.size, clip[0].size)
    if not any(same_shape((width, height), size) for size in sizes):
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
