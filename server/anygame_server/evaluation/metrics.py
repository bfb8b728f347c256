"""The entity scores. docs/evaluation.md gives each one's formula."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from anygame_sdk.frame import Array
from anygame_server.evaluation.histories import Clock, EntityHistory
from anygame_server.evaluation.matching import Matches

Scores = dict[str, float | None]

_JUMP = 6  # frames at 24 fps
_CATCH_UP = 60
_SIZES = {"small": (0, 24), "medium": (24, 96), "large": (96, np.inf)}


def entity_scores(matches: Matches, histories: Sequence[EntityHistory]) -> Scores:
    lasting = [history for history in histories if history.lasting]
    detections = matches.detections[matches.scored[matches.detections["frame"]]]
    return {
        "temporal_match": mean(history.temporal_match for history in lasting),
        "position_match": _pooled(history.matched["position"] for history in lasting),
        "unrendered_rate": _pooled(history.judged["flat"] for history in lasting),
        "hallucination_rate": _pooled([~detections["matched"]]),
        "on_time": mean(history.on_time for history in lasting),
        "never_appears": mean(history.onset is None for history in lasting),
        "missed_count_changes": mean(
            _missed(jump, Clock(matches.times)) for jump in jumps(matches, histories)
        ),
        "short_lived_match": mean(history.temporal_match for history in histories if not history.lasting),
        "lingering_rate": mean(history.lingers for history in lasting if history.lingers is not None),
        "identity_swaps": mean(history.swapped for history in lasting),
        "temporal_match_moving": mean(
            history.temporal_match for history in lasting if history.rows["moving"].any()
        ),
        **{
            f"temporal_match_{name}": mean(
                history.temporal_match for history in lasting if low <= history.size < high
            )
            for name, (low, high) in _SIZES.items()
        },
        "hidden_share": _pooled([~matches.entities["owed"]]),
    }


def jumps(matches: Matches, histories: Sequence[EntityHistory]) -> list[list[EntityHistory]]:
    """Groups of two or more entities that arrive within six frames of the first, after the clip has begun."""
    clock = Clock(matches.times)
    groups: list[list[EntityHistory]] = []
    for history in sorted(
        (history for history in histories if history.lasting and history.arrival),
        key=lambda history: history.arrival,
    ):
        if groups and clock.within(clock.times[history.arrival] - clock.times[groups[-1][0].arrival], _JUMP):
            groups[-1].append(history)
        else:
            groups.append([history])
    return [group for group in groups if len(group) > 1]


def _missed(jump: list[EntityHistory], clock: Clock) -> bool:
    start = clock.times[jump[-1].arrival]
    return not all(
        history.onset is not None and clock.within(clock.times[history.onset] - start, _CATCH_UP)
        for history in jump
    )


def mean(values: Iterable[float]) -> float | None:
    values = list(values)
    return float(np.mean(values)) if values else None


def _pooled(parts: Iterable[Array]) -> float | None:
    values = np.concatenate([np.zeros(0), *parts])
    return float(values.mean()) if len(values) else None
