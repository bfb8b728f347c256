"""Words for the camera and the scenery, from a few frames spread over a clip."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from anygame_sdk.config import Config
from anygame_sdk.frame import Frame, Material
from anygame_sdk.frame.passes.camera import matrices
from anygame_sdk.lexicon import word_set
from anygame_sdk.names import NameTable
from anygame_sdk.video.blockout.names import hsv, is_grey, names_of
from anygame_server.captions.phrases import art_noun, described, noun

_SAMPLES = 6
_MIN_SHARE = 0.005  # of the window, for a material to be named
_SIDE_WORDS = word_set("settings", "side_view")
#: The colours that a video model tells apart, in the order of `kind_color`, and their hues in degrees.
HUES = {"blue": 226, "red": 0, "green": 120, "yellow": 54, "magenta": 304, "cyan": 184}
HUES |= {"orange": 26, "purple": 270, "yellow-green": 80}


def sampled(frames: Sequence[Frame]) -> list[Frame]:
    return [
        frames[index] for index in np.unique(np.linspace(0, len(frames) - 1, _SAMPLES, dtype=int)).tolist()
    ]


def nearest_hues(color: Sequence[float]) -> list[str]:
    """The nine colour words, the most fitting first."""
    hue = hsv(color)[0]
    return sorted(HUES, key=lambda word: abs((HUES[word] - hue + 180) % 360 - 180))


def color_word(color: Sequence[float]) -> str:
    return "grey" if is_grey(color) else nearest_hues(color)[0]


def material_shares(frames: Sequence[Frame]) -> list[tuple[int, Material, float]]:
    """The materials in plain sight, the commonest first, each with its index and its share of the window."""
    shares: dict[tuple[int, Material], float] = defaultdict(float)
    for frame in frames:
        plane = frame.passes["material"][::2, ::2]
        for place, count in zip(enumerate(frame.materials), np.bincount(plane.ravel()), strict=False):
            shares[place] += count / plane.size / len(frames)
    found = [(index, material, share) for (index, material), share in shares.items() if share >= _MIN_SHARE]
    return sorted(found, key=lambda each: -each[2])


def material_words(material: Material, config: Config) -> str:
    """Empty for one that is known only as a grey."""
    named = noun(material.name) or art_noun(NameTable(config.casting.materials).get(material.name) or "")
    if words := described(material.name, config) or named:
        return words
    return "" if is_grey(material.color) else f"{names_of([material.color])[0].replace('-', ' ')} terrain"


def camera_moves(frames: Sequence[Frame]) -> bool:
    poses = np.array([(*frame.camera.offset, *(frame.camera.view or [0] * 16)) for frame in frames])
    return bool(
        np.ptp(poses[:, :2], axis=0).max() > 0.03 * frames[0].size[1]
        or np.ptp(poses[:, 2:], axis=0).max() > 0.02
    )


def camera_words(frames: Sequence[Frame], *, imported: bool) -> str:
    """Empty for a video, whose camera is only a guess."""
    if imported:
        return ""
    middle = frames[len(frames) // 2]
    return f"a {'moving' if camera_moves(frames) else 'fixed'} {_viewpoint(middle)}"


def _viewpoint(frame: Frame) -> str:
    if not frame.camera.is_3d:
        return "side view" if _is_side_on(frame) else "top-down view"
    view, lens = matrices(frame.camera)
    pitch = math.degrees(math.asin(np.clip(view[2, 1] / (np.linalg.norm(view[2, :3]) or 1), -1, 1)))
    if pitch > 65:
        return "top-down view"
    if lens[3, 3]:  # parallel projection
        return "isometric view" if pitch > 20 else "side view"
    return "high-angle view" if pitch > 30 else "view from near the ground"


def _is_side_on(frame: Frame) -> bool:
    """Whether names say so, or one material fills the top of the window and stops short of its bottom."""
    names = [*frame.kinds, *(material.name for material in frame.materials)]
    if _SIDE_WORDS.intersection(word for name in names for word in noun(name).split()):
        return True
    plane = frame.passes["material"]
    air = plane == np.bincount(plane[0]).argmax()
    return bool(air[: len(air) // 2].mean() > 0.8 and air[-2:].mean() < 0.3)
