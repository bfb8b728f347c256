"""What the right of the slider can show: a video that belongs to the clip, or one of its passes."""

from __future__ import annotations

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np

from anygame_sdk.clip import Clip
from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes import view
from anygame_sdk.share.excerpt import ShareError
from anygame_sdk.share.scaling import Picture, fitted
from anygame_sdk.sizes import Size, same_shape
from anygame_sdk.video.keyframes import frames_shown
from anygame_sdk.video.reading import Pictures, open_pictures

_CLIP_TAG, _LOOK_TAG = "anygame_clip", "anygame_look"
_NOT_TITLE = re.compile(r"(?i)^pygame\.examples\.|(\.(main|pyw?|agr|mp4|mov|webm|mkv|avi|gif)|:\w+)+$")
_CODING_ERROR = 8  # mean levels by which a video of a picture may differ from it


@dataclass(frozen=True)
class PageView:
    name: str
    size: Size
    picture: Callable[[int, Frame], Picture]  # given a frame's place in the clip, and that frame
    pass_name: str | None = None

    @property
    def is_look(self) -> bool:
        return self.pass_name is None


def look_views(clip: Clip, paths: Sequence[Path], names: Sequence[str], *, force: bool) -> list[PageView]:
    """A view for each video or folder. Those without one of `names` are named after their look or file."""
    with clip.path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    videos = [open_pictures(path) for path in paths]
    for video in videos:
        _check_belongs(video, clip, None if force else digest)
    labels = _numbered([*names, *(_own_name(video, clip) for video in videos[len(names) :])])
    return [_look_view(label, video, clip) for label, video in zip(labels, videos, strict=True)]


def pass_views(clip: Clip, names: Sequence[str]) -> list[PageView]:
    return [_pass_view(clip, name) for name in dict.fromkeys(names)]


def game_title(clip: Clip) -> str:
    """The game's name, without the folders that it was kept in."""
    name = PureWindowsPath(clip.game).name or clip.path.name  # this class splits at either slash
    return _as_words(_NOT_TITLE.sub("", name))


def _check_belongs(video: Pictures, clip: Clip, digest: str | None) -> None:
    fix = f"Give a video that `agr restyle` made of {clip.path}"
    if len(video) != len(clip):
        partial = " It holds only keyframes." if frames_shown(video) else ""
        raise ShareError(
            f"{video.path} has {len(video)} frames and {clip.path} has {len(clip)}, "
            f"so they cannot play in step.{partial} {fix}."
        )
    if digest and set(video.tagged(_CLIP_TAG)) - {digest}:
        raise ShareError(
            f"{video.path} was restyled from another recording than {clip.path}. "
            f"{fix}, or add --force if both show the same play."
        )


def _look_view(name: str, video: Pictures, clip: Clip) -> PageView:
    first, frame = video[0], clip[0]
    height, width, _ = first.shape
    if _is_side_by_side(first, frame):
        return PageView(name, frame.size, lambda index, _: video[index][:, width // 2 :])
    if not same_shape((width, height), clip.size) and not same_shape((width, height), frame.size):
        raise ShareError(
            f"{video.path} is {width}x{height}, which is not the shape of {clip.path} "
            f"({clip.size[0]}x{clip.size[1]}). Give a video of the whole window, without crops or borders."
        )
    return PageView(name, (width, height), lambda index, _: video.unconverted(index))


def _is_side_by_side(picture: Array, frame: Frame) -> bool:
    """Whether it has the game on its left and a look on its right, as `agr demo` writes."""
    width, height = frame.size
    if picture.shape[:2] != (height, 2 * width):
        return False
    return bool(np.abs(picture[:, :width].astype(int) - frame.passes["final"]).mean() < _CODING_ERROR)


def _pass_view(clip: Clip, name: str) -> PageView:
    def checked(index: int, frame: Frame) -> Frame:
        if name not in frame.passes:
            raise ShareError(f"Frame {index} of {clip.path} has no {name} pass. Leave out --pass {name}.")
        return frame

    def picture(index: int, frame: Frame) -> Array:
        return fitted(view(checked(index, frame), name), frame.size)

    checked(0, clip[0])
    return PageView("HUD" if name == "hud" else _as_words(name), clip.size, picture, name)


def _own_name(video: Pictures, clip: Clip) -> str:
    """Its look, or else what its name adds to the clip's: run-neon.mp4 beside run.agr is Neon."""
    if looks := video.tagged(_LOOK_TAG):
        return _as_words(looks[0])
    stem = Path(os.path.abspath(video.path or "")).stem
    return _as_words(re.sub(rf"^{re.escape(clip.path.stem)}([ _.-]+|$)", "", stem)) or "Restyled"


def _as_words(name: str) -> str:
    words = " ".join(name.replace("_", " ").split())
    return words[:1].upper() + words[1:]


def _numbered(names: Sequence[str]) -> list[str]:
    """Names that would be the same get a number each."""
    counts = Counter(names)
    return [
        name if counts[name] == 1 else f"{name} {names[: place + 1].count(name)}"
        for place, name in enumerate(names)
    ]
