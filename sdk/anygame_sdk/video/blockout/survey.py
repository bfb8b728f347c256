"""A first look through a whole video, for its HUD and its palette."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from av import VideoFrame
from PIL import Image, ImageFilter

from anygame_sdk.frame import Array
from anygame_sdk.video.blockout.colors import ColorCensus, with_small_colors
from anygame_sdk.video.blockout.hud import find_hud
from anygame_sdk.video.blockout.labels import cells
from anygame_sdk.video.blockout.palette import Palette, sort_colors
from anygame_sdk.video.reading import Video, VideoError

_HUD_FRAMES = 9
_PAIRS = 24  # of frames that are kept
_PAIR_FRAMES = 4  # between the two of a pair
_COUNT_EVERY = 8  # frames
_MIN_EVENNESS = 0.33
_MIN_ON_PALETTE = 0.8

#: From a decoded frame to RGBA at the size that is analysed.
Reader = Callable[[VideoFrame], Array]


class Survey(NamedTuple):
    palette: Palette
    text: Array  # masks
    panels: Array
    picture: Reader  # the one that the palette suits


def survey(video: Video, size: tuple[int, int], on_share: Callable[[float], None]) -> Survey:
    def plain(frame: VideoFrame) -> Array:
        return video.picture(frame, size, "rgba")

    def softened(frame: VideoFrame) -> Array:
        """Without grain or a GIF's dither."""
        return np.array(Image.fromarray(plain(frame)).filter(ImageFilter.BoxBlur(1.5)))

    for read in (plain, softened):
        if found := _survey(video, read, on_share):
            return found
    raise VideoError(
        f"{video.path} has too little flat colour to be a blockout: it looks like footage or finished "
        "art. Give a video with plain scenery and one flat, saturated colour for each kind, "
        "or record the game itself with `agr record`."
    )


def _survey(video: Video, read: Reader, on_share: Callable[[float], None]) -> Survey | None:
    spread = sorted({(2 * n + 1) * len(video) // (2 * _HUD_FRAMES) for n in range(_HUD_FRAMES)})
    pictures = [read(frame) for frame in video.frames_near(spread)]
    text, panels = find_hud(pictures)
    hidden = text | panels
    census, pairs = ColorCensus(), list[tuple[Array, Array]]()
    every = min(_COUNT_EVERY, len(video) // _COUNT_EVERY + 1)
    pair_every = every * -(-len(video) // (every * _PAIRS))
    for index, frame in enumerate(video.scan()):
        on_share(min(index / len(video), 1))
        if index % every == 0:
            picture = read(frame)
            census.add(picture, hidden)
            if index % pair_every == 0:
                pairs.append((cells(picture),) * 2)
        if index >= _PAIR_FRAMES and (index - _PAIR_FRAMES) % pair_every == 0:
            pair = (index - _PAIR_FRAMES) // pair_every
            pairs[pair] = pairs[pair][0], cells(read(frame))
    colors, on_palette = census.palette()
    if not len(colors) or census.evenness < _MIN_EVENNESS or on_palette < _MIN_ON_PALETTE:
        return None
    colors = with_small_colors(colors, [first for first, _ in pairs], hidden)
    return Survey(sort_colors(colors, pairs, hidden), text, panels, read)
