"""What a reader needs to check the scores: each entity's timeline, and pictures of the worst moments."""

from __future__ import annotations

import base64
from collections import defaultdict
from collections.abc import Sequence
from io import BytesIO
from itertools import groupby

import numpy as np
from PIL import Image, ImageDraw

from anygame_sdk.frame import Array, Frame
from anygame_server.evaluation.boxes import centres, sides
from anygame_server.evaluation.histories import EntityHistory
from anygame_server.evaluation.matching import Matches
from anygame_server.evaluation.result import EntityResult, State, Still

COLORS: dict[State, str] = {
    "found": "#2fb67c",
    "missing": "#f0443c",
    "flat": "#f5b400",
    "overstays": "#d63cf0",
    "hidden": "#9aa4b055",
    "studied": "#5b8def",
}
_WORST_FRAMES = 4
_WORST_ENTITIES = 24
_FRAME_WIDTH, _CLOSE_UP = 560, 96  # pixels, of each half of a still


def worst_first(histories: Sequence[EntityHistory]) -> list[EntityHistory]:
    def order(history: EntityHistory) -> tuple[bool, float]:
        return not history.lasting, history.temporal_match - history.judged["flat"].mean()

    return sorted(histories, key=order)


def describe(history: EntityHistory, matches: Matches) -> EntityResult:
    states = dict(zip(history.rows["frame"].tolist(), _states(history.rows, matches.scored), strict=True))
    states |= dict.fromkeys(history.overstay.tolist(), "overstays")
    timeline = []
    for (state, _), run in groupby(enumerate(sorted(states)), lambda row: (states[row[1]], row[1] - row[0])):
        frames = [frame for _, frame in run]
        timeline.append((state, frames[0], frames[-1] + 1))
    fields = "id", "kind", "lasting", "temporal_match", "arrival", "onset", "on_time"
    return EntityResult(timeline=timeline, **{name: getattr(history, name) for name in fields})


def _states(rows: Array, scored: Array) -> list[State]:
    cases = [~rows["owed"], ~scored[rows["frame"]], rows["flat"], rows["track"] < 0]
    return np.select(cases, ["hidden", "studied", "flat", "missing"], "found").tolist()


def take_stills(
    matches: Matches, histories: Sequence[EntityHistory], frames: Sequence[Frame], pictures: Sequence[Array]
) -> tuple[list[Still], dict[int, Still]]:
    """The frames with most faults, and a close-up by id for the first few of `histories` that have one."""
    worst = _worst_frames(matches)
    moments = [(history, moment) for history in histories if (moment := _worst_moment(history))][
        :_WORST_ENTITIES
    ]
    wanted: dict[int, list[tuple[int, Array, State]]] = defaultdict(list, {index: [] for index in worst})
    for history, (index, box, note) in moments:
        wanted[index].append((history.id, box, note))
    whole, close_ups = {}, {}
    for index in sorted(wanted):
        halves = Image.fromarray(frames[index].passes["color"]), Image.fromarray(pictures[index])
        entities, strays = (rows[rows["frame"] == index] for rows in (matches.entities, matches.detections))
        marks: list[tuple[Array, State]] = [(box, "overstays") for box in strays["box"][~strays["matched"]]]
        marks += [
            mark
            for mark in zip(entities["box"], _states(entities, matches.scored), strict=True)
            if mark[1] != "hidden"
        ]
        if index in worst:
            view = np.array([0, 0, *halves[0].size])
            whole[index] = Still(
                frame=index, note=_note(marks), jpeg=_jpeg(halves, marks, view, _FRAME_WIDTH)
            )
        for id, box, note in wanted[index]:
            view = np.tile(centres(box), 2) + np.array([-1, -1, 1, 1]) * max(0.9 * sides(box).max(), 20)
            close_ups[id] = Still(frame=index, note=note, jpeg=_jpeg(halves, [(box, note)], view, _CLOSE_UP))
    return [whole[index] for index in worst], close_ups


def _worst_frames(matches: Matches) -> list[int]:
    """The scored frames with most faults, no two of them close together."""
    entities, detections, count = matches.entities, matches.detections, len(matches.times)
    wrong = entities["frame"][entities["owed"] & (entities["flat"] | (entities["track"] < 0))]
    faults = (
        np.bincount(np.append(wrong, detections["frame"][~detections["matched"]]), minlength=count)
        * matches.scored
    )
    worst: list[int] = []
    while faults.any() and len(worst) < _WORST_FRAMES:
        worst.append(int(faults.argmax()))
        faults[np.abs(np.arange(count) - worst[-1]) <= count / 12] = 0
    return worst


def _worst_moment(history: EntityHistory) -> tuple[int, Array, State] | None:
    """The middle of its faulty frames: the frame, its box, and the fault."""
    wrong = history.judged[history.judged["flat"] | (history.judged["track"] < 0)]
    if len(history.overstay) > len(wrong):
        index = int(history.overstay[len(history.overstay) // 2])
        return index, history.rows["box"][0 if index < history.arrival else -1], "overstays"
    if not len(wrong):
        return None
    row = wrong[len(wrong) // 2]
    return int(row["frame"]), row["box"], "flat" if row["flat"] else "missing"


def _note(marks: Sequence[tuple[Array, State]]) -> str:
    states = [state for _, state in marks]
    words: dict[State, str] = {"missing": "missing", "flat": "flat", "overstays": "with no entity"}
    return ", ".join(f"{states.count(state)} {word}" for state, word in words.items() if state in states)


def _jpeg(
    halves: Sequence[Image.Image], marks: Sequence[tuple[Array, State]], view: Array, width: int
) -> str:
    view = np.rint(view).astype(int)
    zoom = width / sides(view).max()
    size = np.rint(sides(view) * zoom).astype(int).clip(1).tolist()
    sheet = Image.new("RGB", (2 * size[0] + 2, size[1]))
    for place, half in enumerate(halves):
        half = half.crop(view.tolist()).resize(size)
        for box, state in marks:
            if place or state != "found":
                outline = ((box - np.tile(view[:2], 2)) * zoom + (-2, -2, 2, 2)).tolist()
                ImageDraw.Draw(half).rectangle(
                    outline, outline=COLORS[state], width=1 if state == "found" else 2
                )
        sheet.paste(half, (place * (size[0] + 2), 0))
    sheet.save(file := BytesIO(), "JPEG", quality=75, subsampling=0)
    return base64.b64encode(file.getvalue()).decode()
