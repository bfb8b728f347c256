"""What a clip holds, counted in one pass."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from anygame_sdk.clip import Clip
from anygame_sdk.clip.frame_choice import choose_frames
from anygame_sdk.frame import STORED_PASSES, Entity, Frame
from anygame_sdk.frame.passes.camera import eye_position

_MATERIAL_SAMPLES = 60  # frames whose material pass is decoded


@dataclass
class KindTally:
    count: int = 0  # distinct entities
    most: int = 0  # in one frame
    frames: int = 0
    sightings: int = 0
    speed: float = 0.0  # summed over sightings, as is size
    size: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    portrait: tuple[int, Entity] | None = None  # the position in the clip where it is best seen
    clarity: float = -1.0

    def add(self, entity: Entity, position: int, window: tuple[int, int]) -> None:
        self.sightings += 1
        self.speed += math.hypot(*entity.velocity)
        self.size = [total + side for total, side in zip(self.size, entity.size, strict=True)]
        x, y, width, height = entity.box
        whole = x >= 0 and y >= 0 and x + width <= window[0] and y + height <= window[1]
        clarity = entity.visible**4 * min(width, height, 96) * (1 if whole and not entity.tint[3] else 0.1)
        if clarity > self.clarity:
            self.portrait, self.clarity = (position, entity), clarity


class Census:
    def __init__(self, clip: Clip, on_share: Callable[[float], None]) -> None:
        self.clip = clip
        self.kinds: dict[str, KindTally] = defaultdict(KindTally)
        self.materials: dict[str, tuple[int, int, int]] = {}
        self._seen: dict[str, set[int]] = defaultdict(set)
        self._pixels: Counter[str] = Counter()
        self._stored: set[str] = set()
        self._is_3d = False
        self._eye: list[float] | None = None
        self._travel = 0.0
        for position, frame in enumerate(clip):
            on_share(position / len(clip))
            self._add(frame, position)
            if position % math.ceil(len(clip) / _MATERIAL_SAMPLES) == 0:
                counts = np.bincount(frame.passes["material"].ravel()).tolist()
                self._pixels.update({m.name: n for m, n in zip(frame.materials, counts, strict=False)})

    def _add(self, frame: Frame, position: int) -> None:
        for entity in frame.entities:
            self.kinds[entity.kind].add(entity, position, frame.size)
            self._seen[entity.kind].add(entity.id)
        for kind, count in Counter(entity.kind for entity in frame.entities).items():
            tally = self.kinds[kind]
            tally.count, tally.most, tally.frames = (
                len(self._seen[kind]),
                max(tally.most, count),
                tally.frames + 1,
            )
        self.materials.update({material.name: material.color for material in frame.materials})
        self._stored.update(frame.stored)
        self._is_3d |= frame.camera.is_3d
        eye = eye_position(frame.camera).tolist() if frame.camera.is_3d else [*frame.camera.offset, 0.0]
        self._travel += math.dist(eye, self._eye or eye)
        self._eye = eye

    def summary(self) -> dict[str, Any]:
        """Plain data, as `--json` prints it. Sizes and speeds are means, in world units."""
        clip = self.clip
        camera = "3d" if self._is_3d else "scrolling" if self._travel else "fixed"
        return {
            "version": 1,
            "game": clip.game,
            "frames": len(clip),
            "duration": round(len(clip) / clip.fps, 3),
            "fps": round(clip.fps, 2),
            "size": list(clip.size),
            "damage": clip.damage,
            "advice": clip.advice,
            "camera": {"type": camera, "travel": round(self._travel, 1)},
            "passes": [name for name in STORED_PASSES if name in self._stored],
            "kinds": [self._kind(name, tally) for name, tally in self.kinds.items()],
            "materials": [
                {"name": name, "color": list(color), "share": self._share(name)}
                for name, color in self.materials.items()
            ],
            "paint": asdict(choose_frames(clip)),
        }

    def _kind(self, name: str, tally: KindTally) -> dict[str, Any]:
        return {
            "name": name,
            "count": tally.count,
            "most_at_once": tally.most,
            "frames": tally.frames,
            "size": [round(total / tally.sightings, 2) for total in tally.size[: 3 if self._is_3d else 2]],
            "speed": round(tally.speed / tally.sightings, 2),
        }

    def _share(self, material: str) -> float:
        return round(self._pixels[material] / max(1, self._pixels.total()), 4)
