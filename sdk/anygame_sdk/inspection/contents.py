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
from anygame_sdk.frame import STORED_PASSES, Array, Entity, Frame
from anygame_sdk.frame.drawing import DrawnPasses
from anygame_sdk.frame.passes.camera import eye_position
from anygame_sdk.inspection.groups import GroupTally

_MATERIAL_SAMPLES = 60  # frames whose material pass is decoded


@dataclass
class KindTally:
    ids: set[int] = field(default_factory=set)
    most: int = 0  # in one frame
    frames: int = 0
    appearances: int = 0  # one for each entity in each frame
    speed: float = 0.0  # summed over appearances, as is size
    size: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    clearest: tuple[int, Entity] | None = None  # the position in the clip where one is best seen
    clarity: float = -1.0

    def add(self, entities: list[Entity], position: int, window: tuple[int, int]) -> None:
        """Count those of this kind in one frame."""
        self.ids.update(entity.id for entity in entities)
        self.most, self.frames = max(self.most, len(entities)), self.frames + 1
        self.appearances += len(entities)
        self.speed = sum((math.hypot(*entity.velocity) for entity in entities), self.speed)
        sides = zip(*(entity.size for entity in entities), strict=True)
        self.size = list(map(sum, sides, self.size))
        for entity in entities:
            x, y, width, height = entity.box
            if (clarity := entity.visible**4 * min(width, height, 96)) > self.clarity:
                whole = x >= 0 and y >= 0 and x + width <= window[0] and y + height <= window[1]
                clarity *= 1 if whole and not entity.tint[3] else 0.1
                if clarity > self.clarity:
                    self.clearest, self.clarity = (position, entity), clarity


class ClipContents:
    """Reads the whole clip, and tells `on_share` how far it is, from 0 to 1."""

    def __init__(self, clip: Clip, on_share: Callable[[float], None]) -> None:
        self.clip = clip
        self.kinds: dict[str, KindTally] = defaultdict(KindTally)
        self.materials: dict[str, tuple[int, int, int]] = {}
        self._groups = GroupTally(clip.verdicts)
        self._pixels: Counter[str] = Counter()
        self._stored: set[str] = set()
        self._is_3d = False
        self._eye: list[float] | None = None
        self._travel = 0.0
        for position, frame in enumerate(clip):
            on_share(position / len(clip))
            self._add(frame, position)
            if position % math.ceil(len(clip) / _MATERIAL_SAMPLES) == 0:
                counts = _areas(frame.passes["material"])
                self._pixels.update({m.name: n for m, n in zip(frame.materials, counts, strict=False)})

    def _add(self, frame: Frame, position: int) -> None:
        by_kind = defaultdict(list)
        for entity in frame.entities:
            by_kind[entity.kind].append(entity)
        for kind, entities in by_kind.items():
            self.kinds[kind].add(entities, position, frame.size)
        self.materials.update({material.name: material.color for material in frame.materials})
        self._stored.update(frame.stored)
        self._groups.add(frame.stored.origins() if isinstance(frame.stored, DrawnPasses) else ())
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
                {"name": name, "color": list(color), "share": self.share(name)}
                for name, color in self.materials.items()
            ],
            "groups": self._groups.summary(),
            "paint": asdict(choose_frames(clip)),
        }

    def _kind(self, name: str, tally: KindTally) -> dict[str, Any]:
        return {
            "name": name,
            "count": len(tally.ids),
            "most_at_once": tally.most,
            "frames": tally.frames,
            "size": [round(total / tally.appearances, 2) for total in tally.size[: 3 if self._is_3d else 2]],
            "speed": round(tally.speed / tally.appearances, 2),
        }

    def share(self, material: str) -> float:
        """How much of the scenery is of this material, from 0 to 1."""
        return round(self._pixels[material] / max(1, self._pixels.total()), 4)


def _areas(material: Array) -> list[int]:
    """The pixels of each material, counted by runs, which are far fewer."""
    pixels = material.ravel()
    starts = np.flatnonzero(np.append(True, pixels[1:] != pixels[:-1]))
    return np.bincount(pixels[starts], np.diff(starts, append=len(pixels))).astype(int).tolist()
