"""Gives each figure its track: by its object where that lasts, and otherwise by matching."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from pygame import Rect

from anygame_sdk.sources.pygame.observe.figures import Figure
from anygame_sdk.sources.pygame.observe.owners import Owner
from anygame_sdk.sources.pygame.track.matching import Matcher
from anygame_sdk.sources.pygame.track.tracks import FigureTrack

_SWEEP_FRAMES = 64


class Identities:
    """Objects are matched by place until one of their class moves: some games make new ones for each step."""

    def __init__(self) -> None:
        self._matcher = Matcher()
        self._frame = 0
        self._lasting: set[str] = set()  # the classes whose objects each stand for one entity
        self._doubtful: dict[str, list[tuple[Owner, Figure]]] = defaultdict(list)

    def begin(self, window: Rect, frame: int) -> None:
        self._matcher.window, self._frame = window, frame
        if frame % _SWEEP_FRAMES == 0:
            self._matcher.sweep(frame)

    def of_owner(self, owner: Owner, figure: Figure) -> None:
        """Its track may wait for `settle`."""
        if figure.hint is None and owner.name not in self._lasting:
            self._doubtful[owner.name].append((owner, figure))
            return
        track = owner.track
        if track is None or track.claimed == self._frame:  # matching may have given two the same
            track = owner.track = FigureTrack()
        figure.track, track.claimed = track, self._frame

    def match(self, key: Any, figures: list[Figure]) -> None:
        """For figures that have no object each."""
        for figure, track in zip(figures, self._matcher.match(key, figures, self._frame), strict=True):
            figure.track = track

    def settle(self) -> None:
        for name, pairs in self._doubtful.items():  # by class, for an object may change its kind
            if any(o.track and o.track.id and o.track.rect != figure.body.rect for o, figure in pairs):
                self._lasting.add(name)
            if name in self._lasting or all(owner.track and owner.track.id for owner, _ in pairs):
                tracks = [owner.track for owner, _ in pairs]
            else:
                matched = self._matcher.match(name, [f for _, f in pairs], self._frame, pairs[0][0].value)
                kept = {
                    owner.track for owner, _ in pairs if not owner.value
                }  # an instance that lasts is itself
                tracks = [
                    (not owner.value and owner.track) or (None if track in kept else track)
                    for (owner, _), track in zip(pairs, matched, strict=True)
                ]
            for (owner, figure), track in zip(pairs, tracks, strict=True):
                track = FigureTrack() if track is None or track.claimed == self._frame else track
                figure.track, owner.track, track.claimed = track, track, self._frame
        self._doubtful.clear()
