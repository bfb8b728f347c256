"""A clip's passes as pictures on disk."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PIL import Image

from anygame_sdk.clip import Clip
from anygame_sdk.errors import ClipError
from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes import view
from anygame_sdk.outputs import whole_file
from anygame_sdk.video import VideoError, open_pictures
from anygame_sdk.video.writing import is_video_output, write_pictures

_LAYERS = ("effects", "hud")  # these keep their alpha in a PNG


def export_pass(
    clip: Clip, name: str, output: str | Path, target: Path | None, report: Callable[[str, float], None]
) -> None:
    """Write the pass `name` of every frame to `output`, an .mp4 or a folder of PNGs.

    `target` is a video or folder that stands as the target pass. `report` is told a stage and its share.
    """
    picture = _pictures(clip, name, target, keep_alpha=not is_video_output(output))
    size = None if name == "target" else clip.size
    write_pictures(output, map(picture, _indices(clip, report)), clip.times, size=size, sound=clip.sound)


def export_frame(clip: Clip, name: str, output: str | Path, target: Path | None, index: int) -> None:
    """Like `export_pass`, but only the frame at `index`, as a PNG."""
    picture = _pictures(clip, name, target, keep_alpha=True)
    if index >= len(clip):
        raise ClipError(f"There is no frame {index}: {clip.path} has frames 0 to {len(clip) - 1}.")
    with whole_file(output) as scratch:
        Image.fromarray(picture(index)).save(scratch, "PNG")


def frames_with_targets(
    clip: Clip, target: Path | None, report: Callable[[str, float], None]
) -> Iterator[tuple[Frame, Array | None]]:
    """Each frame and its finished picture: `target`'s, or else its own if it has one."""
    pictures = _targets(clip, target) if target else None

    def pair(index: int) -> tuple[Frame, Array | None]:
        frame = clip[index]
        return frame, frame.stored.get("target") if pictures is None else pictures[index]

    return map(pair, _indices(clip, report))


def _pictures(clip: Clip, name: str, target: Path | None, *, keep_alpha: bool) -> Callable[[int], Array]:
    return _targets(clip, target).__getitem__ if target else partial(_picture, clip, name, keep_alpha)


def _picture(clip: Clip, name: str, keep_alpha: bool, index: int) -> Array:
    frame = clip[index]
    if name not in frame.passes:
        raise ClipError(
            f"Frame {index} of {clip.path} has no {name} pass. "
            "Give the finished pictures with --target VIDEO|FOLDER."
        )
    return frame.passes[name] if keep_alpha and name in _LAYERS else view(frame, name)


def _targets(clip: Clip, target: Path) -> Sequence[Array]:
    pictures = open_pictures(target)
    if len(pictures) != len(clip):
        raise VideoError(
            f"{target} has {len(pictures)} pictures, but {clip.path} has {len(clip)} frames. "
            "Give one picture for each frame."
        )
    return pictures


def _indices(clip: Clip, report: Callable[[str, float], None]) -> Iterator[int]:
    for index in range(len(clip)):
        report("Exporting", index / len(clip))
        yield index
