"""A video's frames as a clip's."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import numpy as np

from anygame_sdk.errors import ClipError
from anygame_sdk.frame import STATES, Array, Camera, Entity, Frame
from anygame_sdk.frame_limits import MAX_CLIP_FRAMES, check_size
from anygame_sdk.proto.clip_pb2 import ClipHeader
from anygame_sdk.sources.states import StateTracker
from anygame_sdk.video.blockout import passes
from anygame_sdk.video.blockout.blobs import find_blobs
from anygame_sdk.video.blockout.disk_arrays import DiskArrays
from anygame_sdk.video.blockout.labels import NOTHING, STRAY, cells
from anygame_sdk.video.blockout.paths import STATE, smoothed
from anygame_sdk.video.blockout.scenery import Scenery
from anygame_sdk.video.blockout.scrolling import Scrolling
from anygame_sdk.video.blockout.survey import survey
from anygame_sdk.video.blockout.tracking import SIGHTING, Tracker
from anygame_sdk.video.reading import Video, VideoError
from anygame_sdk.video.sound import sound_of

MIN_SIDE = 16
_ANALYSED_PIXELS = 960 * 540  # a larger video is analysed at a half, a third... of its size
_BAR_HEIGHT = 6  # pixels; a long region no higher than this is a health bar or a line
_ACTION = np.dtype([("state", "u1"), ("state_age", "f8"), ("age", "f8")])


def open_video(path: Path) -> Video:
    """The video, if it is within the importer's limits."""
    video = Video(path)
    if len(video) > MAX_CLIP_FRAMES:
        raise VideoError(
            f"{path} has {len(video):,} frames. Cut it into parts of at most {MAX_CLIP_FRAMES:,}."
        )
    check_size(video.size, str(path), VideoError, "Scale it down.")
    if min(video.size) < MIN_SIDE:
        raise VideoError(
            f"{path} is {video.size[0]}x{video.size[1]}. Give at least {MIN_SIDE} pixels a side."
        )
    return video


class Blockout:
    """Analyses the whole video once, and keeps what it found in temporary files until it is closed."""

    header = ClipHeader()

    def __init__(self, path: Path, on_progress: Callable[[str, float], None]) -> None:
        self._video = video = open_video(path)
        self.size = video.size
        self._scale = min(math.ceil(math.sqrt(math.prod(self.size) / _ANALYSED_PIXELS)), min(self.size) // 8)
        self._shape = -(-self.size[1] // self._scale), -(-self.size[0] // self._scale)
        self._palette, self._text, self._panels, self._picture = survey(
            video, self._shape[::-1], lambda share: on_progress("Importing", 0.2 * share)
        )
        self.times, self.sound, self.damage = video.times, sound_of(path, video.start), video.damage()
        try:
            with ExitStack() as stack:
                self._labels, self._states, self._actions, maps = (
                    stack.enter_context(closing(DiskArrays(dtype)))
                    for dtype in (np.uint8, STATE, _ACTION, np.uint8)
                )
                self._scenery = Scenery(len(self._palette.materials), maps)
                self._analyse(lambda share: on_progress("Importing", 0.2 + 0.8 * share))
                self.close = stack.pop_all().close
        except OSError as error:
            raise ClipError(
                f"Cannot import {path}: {error.strerror}. "
                "Free some space, or set TMPDIR to a folder on another disk."
            ) from None

    def _analyse(self, on_share: Callable[[float], None]) -> None:
        count, mapped, tracker = len(self.times), 0, StateTracker()
        self._offsets = np.zeros((count, 2), int)
        with closing(DiskArrays(SIGHTING)) as sightings:
            self._track(sightings, lambda share: on_share(0.9 * share))
            for index, states in enumerate(smoothed(sightings, np.array(self.times), self._palette.bodies)):
                on_share(0.9 + 0.1 * index / count)
                heights = self._palette.bodies[states["label"], 2]
                in_order = states[np.lexsort((states["centre"][:, 1], -heights))]
                tracker.fill(entities := self._entities(in_order, (0, 0)), self.times[index])
                actions = [(STATES.index(each.state), each.state_age, each.age) for each in entities]
                self._states.append(in_order)
                self._actions.append(np.array(actions, _ACTION))
                if index == mapped:
                    mapped = self._scenery.survey(self._labels, self._shape, self._offsets, index)

    def _track(self, sightings: DiskArrays, on_share: Callable[[float], None]) -> None:
        first_kind, times = len(self._palette.materials), self.times
        scrolling, tracker = Scrolling(np.arange(NOTHING + 1) < first_kind), Tracker(self._palette.bodies)
        open_rows = np.flatnonzero(~self._panels.all(axis=1))
        for index, frame in zip(range(len(times)), self._video.scan(), strict=False):
            on_share(index / len(times))
            labels = self._palette.label(cells(self._picture(frame)))
            labels[self._panels | (self._text & (labels >= first_kind))] = STRAY + NOTHING
            blobs, pixels = find_blobs(labels, first_kind, (open_rows[0], open_rows[-1] + 1))
            if (bars := _bars(blobs)).any():
                on_bar = bars.take(pixels.blob)
                labels[pixels.y[on_bar], pixels.x[on_bar]] = STRAY + NOTHING
                blobs["area"][bars], blobs["label"][bars] = 0, 0
            self._offsets[index] = offset = scrolling.follow(labels)
            sightings.append(tracker.follow(blobs, pixels, offset, times[index] - times[max(index - 1, 0)]))
            self._labels.append(labels)

    def read(self, index: int) -> Frame:
        """The frame. It holds what it needs, and so outlasts `close`."""
        scale, size, video, (x, y) = self._scale, self.size, self._video, self._offsets[index].tolist()
        labels, states = self._labels[index].reshape(self._shape), self._states[index]
        entities = self._entities(states, (x, y))
        for entity, (state, state_age, age) in zip(entities, self._actions[index].tolist(), strict=True):
            entity.state, entity.state_age, entity.age = STATES[state], state_age, age
        color, mapped = cache(lambda: video[index]), self._scenery.mapped(index, (x, y), self._shape)
        makers: dict[str, Callable[[], Array]] = {
            "color": color,
            "material": lambda: passes.enlarged(self._scenery.view(mapped, labels), scale, size).astype(
                np.uint16
            ),
            "instance": lambda: passes.instance(
                passes.enlarged(labels, scale, size), entities, states["label"]
            ),
        }
        if (stray := labels >= STRAY).any():
            makers["hud"] = lambda: passes.hud(
                color(), passes.drawn_over(passes.enlarged(stray, scale, size), entities)
            )
        camera, before = self._camera(index), max(index - 1, 0)
        return Frame(
            index,
            self.times[index],
            size,
            passes.LazyPasses(makers),
            entities,
            camera.after(self._camera(before), self.times[index] - self.times[before]),
            tuple(self._palette.kinds),
            self._palette.materials,
        )

    def _camera(self, index: int) -> Camera:
        x, y = (self._offsets[index] * float(self._scale)).tolist()
        return Camera((x, y))

    def _entities(self, states: Array, offset: tuple[int, int]) -> tuple[Entity, ...]:
        kinds, first = list(self._palette.kinds.items()), len(self._palette.materials)
        centres, sizes, velocities = (states[name] * self._scale for name in ("centre", "size", "velocity"))
        corners = centres - sizes / 2 - np.multiply(offset, self._scale)
        boxes = np.rint(np.hstack([corners, np.maximum(sizes, 1)])).astype(int)
        columns = (
            states[["id", "label", "heading", "distance", "visible"]],
            boxes,
            centres,
            sizes,
            velocities,
        )
        return tuple(
            Entity(
                id,
                kinds[label - first][0],
                tuple(box),
                order,
                (x, y, 0.0),
                (width, height, 0.0),
                heading,
                height=min(width, height) / 2,
                velocity=(dx, dy, 0.0),
                distance=distance * self._scale,
                visible=visible,
                color=kinds[label - first][1],
            )
            for order, (
                (id, label, heading, distance, visible),
                box,
                (x, y),
                (width, height),
                (dx, dy),
            ) in enumerate(zip(*(column.tolist() for column in columns), strict=True))
        )


def _bars(blobs: Array) -> Array:
    width, height = (blobs["high"] - blobs["low"]).T
    return (
        (height <= _BAR_HEIGHT)
        & (width >= 4 * height + 4)
        & ~blobs["cut"].any(axis=(1, 2))
        & ~blobs["touching"]
    )
