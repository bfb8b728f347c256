"""Which of a subject's pictures an entity shows."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

from anygame_sdk.looks.look import Subject

#: The angles at which a turning subject is drawn.
TURNS = 256


@dataclass(frozen=True, slots=True, eq=False)
class Pose:
    """One picture of a subject's sheet, and which way round it is shown. Equal poses are one object."""

    facing: int
    phase: int
    turn: int  # clockwise, out of TURNS
    mirrored: bool


_pose = cache(Pose)


@dataclass(frozen=True, slots=True)
class Animation:
    """A subject's poses, for each direction and each phase of its cycle."""

    poses: tuple[tuple[Pose, ...], ...]  # directions go clockwise from right, in even steps
    flipped: tuple[tuple[Pose, ...], ...]  # the same, for an entity whose picture the game mirrors
    stride: float  # body lengths travelled in one cycle

    @classmethod
    def of(cls, subject: Subject, *, in_3d: bool) -> Animation:
        facings, phases = subject.sheet.shape[:2]
        if subject.turns:
            views = [(0, turn) for turn in range(TURNS)]
        elif subject.solid and not in_3d and subject.role in ("pickup", "prop") and facings > 1:
            views = [(subject.fullest_facing, 0)]
        else:
            views = [(facing, 0) for facing in range(facings)]
        poses, flipped = (
            tuple(
                tuple(_pose(facing, phase, turn, mirrored) for phase in range(phases))
                for facing, turn in views
            )
            for mirrored in (False, len(views) == 1)
        )
        return cls(poses, flipped, subject.stride or math.inf)

    def pose(self, heading: float, travel: float, flip: bool) -> Pose:
        """For a `heading` in radians and a `travel` in body lengths."""
        poses = self.flipped if flip else self.poses
        cycle = poses[round(heading / math.tau * count) % count if (count := len(poses)) > 1 else 0]
        return cycle[round(travel / self.stride * count) % count if (count := len(cycle)) > 1 else 0]
