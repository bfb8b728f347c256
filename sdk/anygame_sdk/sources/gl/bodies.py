"""The entities that a game declares."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from anygame_sdk.frame import Array
from anygame_sdk.sources.gl.mesh import Mesh
from anygame_sdk.sources.solids import CORNERS

Part = tuple[Mesh, Array]  # a mesh and its model matrix


@dataclass
class Body:
    """An entity as the game declared it. Its first part sets its axes."""

    owner: object
    kind: str
    parts: list[Part]
    tint: tuple[int, int, int, int]
    opacity: float
    state: str | None

    def bounds(self) -> Array:
        """The lowest and highest corner of all its parts, in the first part's coordinates."""
        (first, pose), *others = self.parts
        if not others:
            return first._bounds
        points = [first._bounds]
        for mesh, model in others:
            relative = np.linalg.pinv(pose) @ model
            corners = mesh._bounds.mean(axis=0) + CORNERS * np.ptp(mesh._bounds, axis=0)
            points.append(corners @ relative[:3, :3].T + relative[:3, 3])
        return np.array([np.vstack(points).min(axis=0), np.vstack(points).max(axis=0)])
