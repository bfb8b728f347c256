"""Trees, rocks and mushrooms."""

from __future__ import annotations

import numpy as np
from scipy.spatial import ConvexHull

from anygame_samples.finished import shapes
from anygame_samples.finished.kit import ORIGIN, Kit, Paint
from anygame_samples.finished.shapes import Polyhedron
from anygame_samples.finished.space import Point, place, unit
from anygame_sdk.frame import Array

BARK = Paint("#99633a", "#7a4a2e")
SPOT = Paint("#fff6e2", line=0, glow=0.3)


def _spiral(count: int) -> Array:
    """Directions spread evenly over a sphere."""
    y = 1 - (2 * np.arange(count) + 1) / count
    angle = np.arange(count) * np.pi * (3 - np.sqrt(5))
    return np.stack([np.sin(angle) * np.sqrt(1 - y * y), y, np.cos(angle) * np.sqrt(1 - y * y)], -1)


def _hull(points: Array) -> Polyhedron:
    hull = ConvexHull(points)
    outwards = (Polyhedron(points, hull.simplices).face_normals() * hull.equations[:, :3]).sum(1) > 0
    return Polyhedron(points, np.where(outwards[:, None], hull.simplices, hull.simplices[:, ::-1]))


def _foliage(kit: Kit, paint: Paint, at: Point, radius: float) -> None:
    """A cloud of leaves: a ball swollen into lobes."""
    ball = _hull(_spiral(520))
    gap = np.linalg.norm(ball.points[:, None] - _spiral(26), axis=-1).min(1, keepdims=True)
    lobed = Polyhedron(ball.points * (1.06 - 0.85 * gap**2), ball.faces)
    kit.add(paint, lobed, place(at, (0, 900 * at[0], 0), (radius, radius * 0.85, radius)))


def tree(kit: Kit) -> None:
    kit.tube(BARK, [(0, 0.07, 0), (0.015, 0.28, 0), (-0.01, 0.6, 0)], 0.105, 0.075, 0.08)
    for _ in kit.around(5, 25):
        kit.tube(BARK, [(0, 0.16, 0.03), (0, 0.06, 0.1), (0, 0.02, 0.19)], 0.055, 0.022)
    deep, middle, light = (
        Paint("#4fa84e", "#25704c"),
        Paint("#6dbe4e", "#2f854c"),
        Paint("#a0d858", "#469c4c"),
    )
    for paint, at, radius in (
        (deep, (0, 0.72, -0.18), 0.3),
        (deep, (0.27, 0.62, 0.0), 0.23),
        (middle, (-0.27, 0.64, 0.02), 0.235),
        (middle, (0.03, 0.66, 0.19), 0.24),
        (middle, (0.19, 0.86, 0.0), 0.22),
        (light, (-0.07, 0.94, 0.02), 0.26),
    ):
        _foliage(kit, Paint(paint.color, paint.low, line=0.8), at, radius)
    for at in (
        (-0.33, 0.69, 0.235),
        (0.1, 0.66, 0.42),
        (0.36, 0.66, 0.2),
        (-0.1, 0.97, 0.275),
        (0.25, 0.92, 0.19),
    ):
        kit.ball(Paint("#f5543f", "#d83a38", gloss=0.7, line=0.5, glow=0.2), at, 0.036)


def pine(kit: Kit) -> None:
    kit.vase(BARK, [(0.085, 0), (0.055, 0.06), (0.045, 0.3)])
    angle = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    down = np.array([0.75, 1.0, 0.9, 0.62, 0.3, 0.0])[:, None]  # from under the hem up to the tip
    tiers = (
        (0.17, 0.31, "#3c9460"),
        (0.35, 0.26, "#459f60"),
        (0.53, 0.2, "#54ac62"),
        (0.71, 0.135, "#6aba66"),
    )
    for index, (base, radius, color) in enumerate(tiers):
        boughs = (np.abs(np.cos(5 * angle + index * np.pi / 2)) - 0.5) * down**3
        wide = radius * (0.04 + down**1.25 + 0.1 * boughs)
        height = base + 0.33 * (1 - down) - 0.045 * boughs
        height[0] = base + 0.01
        rings = np.stack([wide * np.sin(angle), height, wide * np.cos(angle)], -1)
        kit.add(Paint("#256e52", color), shapes.loft(rings))


def rock(kit: Kit) -> None:
    random = np.random.default_rng(7)
    stone = Paint("#d9d5cc", "#a09eaa", facets=True)
    for at, size, count in (
        ((-0.08, 0.16, -0.06), (0.4, 0.52, 0.34), 17),
        ((0.26, 0.08, 0.08), (0.27, 0.29, 0.25), 14),
        ((-0.27, 0.03, 0.27), (0.16, 0.14, 0.13), 12),
    ):
        points = unit(_spiral(count) + random.normal(0, 0.13, (count, 3))) * size + at
        points[:, 1] = np.clip(points[:, 1], 0, at[1] + 0.8 * size[1])
        chipped = points[_hull(points).faces]  # each face shrinks, which bevels the edges between them
        chipped += 0.14 * (chipped.mean(1, keepdims=True) - chipped)
        kit.add(stone, _hull(chipped.reshape(-1, 3)))
    for x, z in ((0.04, 0.3), (-0.46, 0.08)):
        for lean in (-0.06, 0, 0.06):
            blade = [(x + lean / 2, 0, z), (x + lean * 1.3, 0.17 - abs(lean), z + 0.02)]
            kit.tube(Paint("#b0e068", "#6cb04c", line=0.4, glow=0.4), blade, 0.032, 0.006)


def mushroom(kit: Kit) -> None:
    with kit.at((-0.06, 0, 0), (-10, 0, 5)):
        _toadstool(kit)
    with kit.at((0.33, 0, 0.2), (-4, 40, -16), 0.42):
        _toadstool(kit)


def _toadstool(kit: Kit) -> None:
    kit.vase(Paint("#fff3d8", "#ecd3a8", glow=0.3), [(0.13, 0), (0.185, 0.08), (0.15, 0.3), (0.12, 0.55)])
    cap = (0.43, 0.36, 0.43)
    dome = [(cap[0] * np.cos(a), cap[1] * np.sin(a)) for a in np.linspace(0, 1.52, 5)]
    with kit.at((0, 0.52, 0)):
        kit.vase(Paint("#fa5a44", "#d5303c", gloss=0.25), [(0.33, -0.05), *dome])
        spots = ((-8, 30, 0.09), (48, 20, 0.07), (-58, 22, 0.075), (70, 58, 0.075), (-75, 62, 0.07))
        for yaw, pitch, size in (*spots, (115, 22, 0.08), (-120, 25, 0.08), (180, 40, 0.09)):
            with kit.on(cap, yaw, pitch):
                kit.ball(SPOT, ORIGIN, (size, size, 0.018))
