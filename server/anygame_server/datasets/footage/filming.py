"""A stretch of a video as a take, whose frames are those of a 3D game with the same camera."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from anygame_sdk.config import CaptionHints, Config
from anygame_sdk.config.values import settings_in
from anygame_sdk.frame import Array, Entity, Frame, Material
from anygame_sdk.lazy import Lazy
from anygame_sdk.video.blockout.passes import LazyPasses
from anygame_sdk.video.reading import Video
from anygame_server.captions.scene import SHAPE_WORDS
from anygame_server.datasets.box_files import read_boxes
from anygame_server.datasets.footage.lifting import Viewpoint, find_viewpoint, heading_of, lift
from anygame_server.datasets.inputs import Input, shown_frames
from anygame_server.datasets.recipe import PairOrder
from anygame_server.datasets.store import FPS, Dataset
from anygame_server.datasets.take import Size, Take, Unusable
from anygame_server.datasets.tracks import BoxTrack, tracks_of
from anygame_server.solids import SHAPES, Solid, bounds, distances

_EVERY = 4  # the detector sees six frames a second
_MIN_SIGHTINGS = 3
_CUT = 25  # levels of change in a thumbnail, beyond three times that of the frames around
_STYLE = "real live-action footage"
_HINTS: dict[str, Any] = {"setting": "a real place, filmed on location", "camera": "a real camera"}
_EXTRAS = ("a person", "a car", "a bus", "a bicycle", "a dog", "a horse", "a motorcycle", "a truck")
_MATERIALS = (Material("background"), Material("ground"))


@contextmanager
def footage(
    order: PairOrder, origin: Input, dataset: Dataset, on_share: Callable[[float], None]
) -> Iterator[Take]:
    video = Video(origin.path)
    places = shown_frames(video.times, order.start, dataset.frames)
    if _has_cut(video, places):
        raise Unusable("there is a cut in the stretch")
    if origin.partner:
        sightings = read_boxes(origin.partner, len(video))
        near = range(places[0] - 2 * FPS, places[-1] + 2 * FPS)
        tracks = tracks_of((each for each in sightings if each.frame in near), video.times)
    else:
        tracks = _detected(video, places, order.detector, on_share)
    if not tracks:
        raise Unusable("no entity is in view")
    shape, view = SHAPES[order.turn % len(SHAPES)], find_viewpoint(tracks, video.size)
    cover = max(dataset.size[0] / video.size[0], dataset.size[1] / video.size[1])
    size = round(video.size[0] * cover), round(video.size[1] * cover)
    solids = _solids(tracks, [video.times[place] for place in places], view, shape)
    kinds = [track.kind for track in tracks]
    config = origin.config() or Config()
    drawn: dict[str, Any] = {"shape": next(name for name, word in SHAPE_WORDS.items() if word == shape)}
    hints = CaptionHints(**_HINTS | settings_in(config.caption) | drawn)
    yield Take(
        Lazy(lambda index: _frame(index, solids, kinds, view, shape, size), range(len(places))),
        Lazy(video.__getitem__, places),
        replace(config, caption=hints),
        hints.art or _STYLE,
        _EXTRAS,
        coarse=None,
        is_game=False,
        details={"file": origin.path.name, "first_frame": places[0], "shape": shape, "tracks": len(tracks)},
    )


def _has_cut(video: Video, places: Sequence[int]) -> bool:
    thumbnails = np.array(
        [video.picture(frame, (32, 18)) for frame in video.frames_near(sorted(set(places)))]
    )
    changes = np.abs(np.diff(thumbnails.astype(float), axis=0)).mean(axis=(1, 2, 3))
    around = (np.append(changes, 0)[1:] + np.append(0, changes)[:-1]) / 2
    return bool((changes > _CUT + 3 * around).any())


def _detected(
    video: Video, places: Sequence[int], name: str, on_share: Callable[[float], None]
) -> list[BoxTrack]:
    from anygame_server.datasets.footage.detection import open_detector

    looked_at, sightings = sorted({*places[::_EVERY], places[-1]}), []
    for done, place in enumerate(looked_at):
        on_share(done / len(looked_at))
        sightings += open_detector(name).find(video[place], place)
    enough = min(_MIN_SIGHTINGS, len(looked_at))
    return [track.steadied() for track in tracks_of(sightings, video.times) if len(track.times) >= enough]


def _solids(
    tracks: Sequence[BoxTrack], times: Sequence[float], view: Viewpoint, shape: str
) -> list[dict[int, Solid]]:
    """For each moment, the solids by the numbers of their tracks."""
    steps = np.concatenate([np.diff(track.times) for track in tracks])
    margin = float(np.median(steps)) / 2 if len(steps) else 1 / FPS
    solids: list[dict[int, Solid]] = [{} for _ in times]
    for number, track in enumerate(tracks):
        heading = heading_of(track, view)
        for moment, time in zip(solids, times, strict=True):
            if (values := track.at(time, margin)) is not None:
                moment[number] = lift(values, track.kind, heading, view, shape)
    return solids


def _frame(
    index: int,
    solids: Sequence[dict[int, Solid]],
    kinds: Sequence[str],
    view: Viewpoint,
    shape: str,
    size: Size,
) -> Frame:
    now, earlier = solids[index], solids[max(index - FPS, 0)]  # over a second, jitter is not taken for travel
    entities = tuple(
        Entity(
            number + 1,
            kinds[number],
            box,
            position=tuple(solid.centre),
            size=tuple(solid.sides),
            heading=solid.heading,
            age=index / FPS,
            velocity=tuple((solid.centre - earlier.get(number, solid).centre) * (1, 1, 0)),
        )
        for number, solid in now.items()
        if (box := bounds(solid, shape, view.camera, size))
    )

    def instance() -> Array:
        ids, nearest = np.zeros(size[::-1], np.uint32), np.full(size[::-1], np.inf)
        for entity in entities:
            x, y, width, height = entity.box
            part = np.s_[y : y + height, x : x + width]
            depth = distances(now[entity.id - 1], shape, view.camera, size, entity.box)
            ids[part][depth < nearest[part]] = entity.id
            nearest[part] = np.minimum(nearest[part], depth)
        return ids

    below = view.slope((np.arange(size[1]) + 0.5) * view.size[1] / size[1]) > 0
    material = np.broadcast_to(below.astype(np.uint16)[:, None], size[::-1])
    stored = LazyPasses({"instance": instance, "material": lambda: material})
    return Frame(
        index, index / FPS, size, stored, entities, view.camera, tuple(dict.fromkeys(kinds)), _MATERIALS
    )
