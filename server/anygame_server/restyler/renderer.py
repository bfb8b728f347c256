"""Runs a video model, which takes a few seconds at a fixed rate and size, over any clip."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, compress, pairwise

import numpy as np

from anygame_sdk.errors import ConfigError
from anygame_sdk.frame import Array, Frame
from anygame_server import captions
from anygame_server.backend import Options, Progress
from anygame_server.restyler.anchors import Anchor, place_anchor, read_anchor
from anygame_server.restyler.canvas import ModelCanvas
from anygame_server.restyler.color_hold import ColorHold
from anygame_server.restyler.keyframe_windows import choose_windows
from anygame_server.restyler.model import VideoModel, Window
from anygame_server.restyler.settings import VideoSettings
from anygame_server.restyler.tweening import Painted, mixed, tween
from anygame_server.restyler.workspace import Workspace
from anygame_server.timeline import Timeline


class WindowRenderer:
    def __init__(self, options: Options, settings: VideoSettings, model: VideoModel) -> None:
        if options.look:
            raise ConfigError("Only the look backend takes a look. Use --prompt or --anchor for a style.")
        self.options, self.settings, self.model = options, settings, model
        self.anchor = read_anchor(options.anchor) if options.anchor else None
        self.notes = list(model.notes)
        if options.caption and options.prompt:
            self.notes.append("The caption was used as it is, so the prompt had no effect.")

    def render_clip(self, frames: Sequence[Frame]) -> Iterator[Array]:
        run = _Run(self, frames)
        shown, best, clock = run.timeline.shown, run.timeline.best_ticks(), run.timeline.clock
        ticks = compress(zip(shown.tolist(), run.joined(), strict=True), best)
        painted = ((place, run.on_frame(place, picture)) for place, picture in ticks)
        first = next(painted)
        yield first[1].picture.copy()
        for (start, before), (end, after) in pairwise(chain([first], painted)):
            for place in range(start + 1, end):
                share = (clock[place] - clock[start]) / (clock[end] - clock[start])
                yield tween(frames[place], before, after, share)
            yield after.picture.copy()

    def render_keyframes(self, frames: Sequence[Frame], count: int) -> Iterator[tuple[int, Array]]:
        run, last = _Run(self, frames), -1
        for place, picture in run.stretches(count):
            if place > last:
                last = place
                yield place, run.on_frame(place, picture).picture

    def take_notes(self) -> list[str]:
        notes, self.notes = list(dict.fromkeys(self.notes)), []
        return notes


class _Run:
    """One clip's way through the model. Its pictures are on the canvas, one for each tick."""

    def __init__(self, renderer: WindowRenderer, frames: Sequence[Frame]) -> None:
        self._renderer, self._frames = renderer, frames
        self._options, self._model = renderer.options, renderer.model
        self._options.progress("Reading the clip", 0.0)
        times, sizes = zip(*((frame.time, frame.size) for frame in frames), strict=True)
        self.timeline = Timeline.of(times, self._model.fps)
        usual = Counter(sizes).most_common(1)[0][0]
        self._canvas = ModelCanvas.shaped_like(usual, self._model.size, self._model.multiple)
        self._legend = captions.survey(frames, self._options.config)
        self._guide = self._model.guide(frames, self._legend)
        self._palette = ColorHold(self._canvas)
        self._workspace = Workspace(self._options.workspace)
        self._anchor = self._users_anchor()
        if not self._options.caption:
            renderer.notes += self._legend.caption(self._options.prompt).warnings
        renderer.notes += self._legend.mismatches(self._options.caption)

    def joined(self) -> Iterator[Array]:
        """The whole clip. Each window continues the end of the one before, and fades in over it."""
        windowing = self._model.windowing
        windows, opening = windowing.cover(len(self.timeline.shown)), None
        for number, ticks in self._numbered(windows):
            video = self._paint(ticks, number, len(windows), self._anchor, opening)
            if opening is not None:
                for tick in range(windowing.overlap):
                    video[tick] = mixed(opening[tick], video[tick], (tick + 1) / (windowing.overlap + 1))
            finished = len(video) if ticks is windows[-1] else -windowing.overlap
            opening = video[finished:].copy()
            yield from (picture.copy() for picture in video[:finished])
            del video

    def stretches(self, count: int) -> Iterator[tuple[int, Array]]:
        """A few windows, as places and pictures. With no anchor, the first may set the style of the rest."""
        shown = self.timeline.shown.tolist()
        windows, left = choose_windows(
            self._frames_at(range(len(shown))), self._model.windowing.longest, count
        )
        if left:
            self._renderer.notes.append(f"No stretch shows {', '.join(left)} plainly. Try more --keyframes.")
        anchor = self._anchor
        for number, ticks in self._numbered(windows):
            if anchor and ticks.start:
                anchor = Anchor(anchor.picture, "style")
            video = self._paint(ticks, number, len(windows), anchor, None)
            if not anchor and not self._options.caption and self._model.takes_style:
                anchor = Anchor(video[len(video) // 2].copy(), "style")
            yield from ((shown[tick], picture.copy()) for tick, picture in zip(ticks, video, strict=True))
            del video

    def on_frame(self, place: int, picture: Array) -> Painted:
        frame = self._frames[place]
        return Painted(frame, self._canvas.take(picture, frame.size))

    def _numbered(self, windows: list[range]) -> Iterator[tuple[int, range]]:
        self._workspace.check_room(sum(map(len, windows)) * self._canvas.width * self._canvas.height * 3)
        yield from enumerate(windows)
        if resumed := self._workspace.reused:
            self._renderer.notes.append(f"Resumed: {resumed} of {len(windows)} windows were already done.")

    def _paint(
        self, ticks: range, number: int, count: int, anchor: Anchor | None, opening: Array | None
    ) -> Array:
        progress = _window_progress(self._options.progress, number, count)
        progress("preparing", 0.0)
        length = self._model.windowing.padded(len(ticks))
        guide = np.empty((length, self._canvas.height, self._canvas.width, 3), np.uint8)
        for tick, frame in enumerate(self._frames_at(ticks)):
            guide[tick] = self._canvas.put(self._guide(frame))
        guide[len(ticks) :] = guide[len(ticks) - 1]
        frames = list(self._frames_at(ticks))
        window = Window(guide, opening, anchor, self._legend, frames, self._renderer.settings.seed + number)
        video = self._workspace.once(window, lambda: self._model.paint(window, progress)[: len(ticks)])
        if self._renderer.settings.hold_color and count > 1:
            self._palette.hold(video, self._frames_at(ticks))
        return video

    def _frames_at(self, ticks: range) -> Iterator[Frame]:
        """Read afresh each time, since a frame keeps every pass that was asked of it."""
        return (self._frames[place] for place in self.timeline.shown[ticks.start : ticks.stop].tolist())

    def _users_anchor(self) -> Anchor | None:
        picture, role, size = self._renderer.anchor, self._renderer.settings.anchor_role, self._frames[0].size
        if picture is None:
            return None
        if role == "auto" and picture.shape[1::-1] == size:
            role = "first_frame"
            self._renderer.notes.append(
                "The anchor has the clip's size, so it was taken as its first frame, repainted. "
                "If it only shows a style, add --set anchor_role=style."
            )
        if role != "first_frame" and not self._model.takes_style:
            self._renderer.notes.append(
                "This model takes the anchor as a subject to show, so its content may appear in the video. "
                f"For a style alone, use --prompt, or repaint the first frame at {size[0]}x{size[1]}."
            )
        return place_anchor(picture, "style" if role == "auto" else role, size, self._canvas)


def _window_progress(progress: Progress, number: int, count: int) -> Progress:
    return lambda stage, share: progress(f"Window {number + 1} of {count}: {stage}", (number + share) / count)
