"""Tells which kinds the game itself draws turned to their heading, and which it never turns round."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.placement import Placement, place

_FRAMES = 60
_PER_FACING = 3
_LOPSIDED = 0.04  # the share of a picture that differs from its mirror image
_STEPS = np.linspace(-0.9, 0.9, 24)


def turning_kinds(frames: Sequence[Frame]) -> set[str]:
    outlines: dict[str, dict[int, list[Array]]] = defaultdict(lambda: defaultdict(list))
    for index in range(0, len(frames), math.ceil(len(frames) / _FRAMES)):
        frame = frames[index]
        if frame.camera.is_3d or "instance" not in frame.stored:
            continue
        for spot in place(frame):
            seen = outlines[spot.entity.kind][round(spot.facing / math.tau * 16) % 16]
            if len(seen) < _PER_FACING and spot.entity.visible > 0.95:
                seen.append(np.stack([_outline(frame, spot, 0), _outline(frame, spot, spot.facing)]))
    turning = set()
    for kind, facings in outlines.items():
        if len(means := [np.mean(seen, axis=0) for seen in facings.values() if seen]) > 1:
            as_drawn, unturned = np.var(means, axis=0).mean(axis=(1, 2))
            if unturned + 0.002 < 0.6 * as_drawn:
                turning.add(kind)
    return turning


def unmirrored_kinds(frames: Sequence[Frame]) -> set[str]:
    """Those that the game flips itself, and lopsided ones that it draws the same going left and right."""
    pictures: dict[str, dict[int, Array]] = defaultdict(dict)
    ways: dict[tuple[str, int], set[bool]] = defaultdict(set)
    flipped = set()
    for index in range(0, len(frames), math.ceil(len(frames) / _FRAMES)):
        for entity in (frame := frames[index]).entities:
            flipped |= {entity.kind} if entity.flip else set()
            x, y, width, height = entity.box
            if entity.visible == 1 and entity.appearance and entity.state == "move" and entity.velocity[0]:
                ways[entity.kind, entity.appearance].add(entity.velocity[0] > 0)
                area = np.s_[y : y + height, x : x + width]
                if entity.appearance not in pictures[entity.kind] and "color" in frame.stored:
                    own = frame.passes["instance"][area] == entity.id
                    pictures[entity.kind][entity.appearance] = frame.passes["color"][area] * own[..., None]

    def is_fixed(kind: str) -> bool:
        return any(
            len(ways[kind, key]) == 2 and (picture != picture[:, ::-1]).any(axis=-1).mean() > _LOPSIDED
            for key, picture in pictures[kind].items()
        )

    return flipped | set(filter(is_fixed, (kind for kind, seen in pictures.items() if seen)))


def _outline(frame: Frame, spot: Placement, turn: float) -> Array:
    points = (_STEPS + 1j * _STEPS[:, None]) * spot.body * np.exp(1j * turn) + complex(spot.x, spot.y)
    rows = points.imag.astype(int).clip(0, frame.size[1] - 1)
    return (
        frame.passes["instance"][rows, points.real.astype(int).clip(0, frame.size[0] - 1)] == spot.entity.id
    )
