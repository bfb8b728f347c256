"""Pairing each frame's detections with its entities, and a table of the outcome."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from anygame_sdk.frame import Array
from anygame_server.evaluation.boxes import around, centres, pair_ious, sides, touching
from anygame_server.evaluation.detection import Detections
from anygame_server.evaluation.presence import Presence
from anygame_server.evaluation.tracks import best_pairs, link

_LEAST_IOU = 0.3
_ENTITY_FRAME = np.dtype(
    [
        ("frame", "i4"),
        ("id", "i8"),
        ("kind", "O"),
        ("box", "f4", 4),
        ("owed", "?"),
        ("moving", "?"),
        ("flat", "?"),
        ("track", "i4"),  # of the detection that it is matched with, or -1
        ("seen_as", "O"),  # that detection's kind
        ("position", "f4"),  # 1 at the box's centre, and 0 from half its diagonal away
    ]
)
_DETECTED_FRAME = np.dtype([("frame", "i4"), ("track", "i4"), ("box", "f4", 4), ("matched", "?")])


@dataclass(frozen=True)
class Matches:
    """Everything that the scores are worked out from. Rows are in the order of their frames."""

    times: Array  # (frames,) in seconds
    scored: Array  # (frames,): false for those that the detector studied
    entities: Array  # of _ENTITY_FRAME
    detections: Array  # of _DETECTED_FRAME


def match(present: Presence, found: Detections) -> tuple[Array, Array, Array]:
    """The entity and the detection of each pair, and its position score."""
    middles = around(found.centroids, 1)  # another detector's may lie outside its box
    reach = np.hstack([np.minimum(found.boxes, middles)[:, :2], np.maximum(found.boxes, middles)[:, 2:]])
    rows, columns = touching(present.boxes, reach)
    boxes, near = present.boxes[rows], found[columns]
    overlap = pair_ious(boxes, near.boxes)
    errors, halves = np.abs(centres(boxes) - near.centroids), sides(boxes) / 2
    allowed = (overlap >= _LEAST_IOU) | (errors <= halves).all(-1)
    position = (1 - np.linalg.norm(errors, axis=-1) / np.linalg.norm(halves, axis=-1)).clip(0)
    alike = present.kinds[rows] == near.kinds
    worth = allowed * (1 + overlap + position + 0.5 * alike + 0.5 * present.owed[rows])
    best = best_pairs(rows, columns, worth, (len(present.boxes), len(found)))
    return rows[best], columns[best], position[best]


def match_frames(
    times: Sequence[float],
    present: Sequence[Presence],
    flat: Sequence[Array],
    found: Sequence[Detections],
    studied: Collection[int],
) -> Matches:
    """Link the detections of all frames into tracks, and match them."""
    entities, detections = [], []
    for index, tracks in enumerate(link(times, found)):
        here, kept, tracks = present[index], found[index][tracks >= 0], tracks[tracks >= 0]
        rows, columns, position = match(here, kept)
        entity = np.zeros(len(here.ids), _ENTITY_FRAME)
        entity["frame"], entity["id"], entity["kind"], entity["box"] = index, here.ids, here.kinds, here.boxes
        entity["owed"], entity["moving"], entity["flat"], entity["track"] = (
            here.owed,
            here.moving,
            flat[index],
            -1,
        )
        entity["track"][rows], entity["position"][rows] = tracks[columns], position
        entity["seen_as"][rows] = kept.kinds[columns]
        detection = np.zeros(len(kept), _DETECTED_FRAME)
        detection["frame"], detection["track"], detection["box"] = index, tracks, kept.boxes
        detection["matched"][columns] = True
        entities.append(entity)
        detections.append(detection)
    scored = ~np.isin(np.arange(len(times)), list(studied))
    return Matches(np.array(times, float), scored, np.concatenate(entities), np.concatenate(detections))
