"""What grows, and what stands in the way."""

from __future__ import annotations

import numpy as np

from anygame_samples.finished import shapes
from anygame_samples.finished.kit import ORIGIN, Kit, Paint
from anygame_samples.finished.space import Point
from anygame_samples.styles.ink.models.parts import BARK, BLACK, GOLD, INK, RED, STEEL, WHITE, flat
from anygame_samples.styles.ink.pigments import SHELL, SUMI


def cherry(kit: Kit) -> None:
    random = np.random.default_rng(2)
    kit.tube(BARK, [(0.04, 0, 0), (-0.04, 0.16, 0), (0.05, 0.34, 0), (0, 0.62, 0)], 0.06, 0.055, 0.05, 0.03)
    for x in (-0.11, 0.17):
        kit.tube(BARK, [(0.01, 0.08, 0), (0.5 * x + 0.02, 0, 0), (x, -0.035, 0)], 0.05, 0.008)
    kit.tube(BARK, [(0.02, 0.28, 0), (-0.14, 0.38, 0.06), (-0.3, 0.5, 0.06)], 0.04, 0.018)
    kit.tube(BARK, [(0.05, 0.33, 0), (0.2, 0.4, 0.06), (0.33, 0.5, 0.04)], 0.04, 0.018)
    clumps = [
        (-0.1, 0.84, -0.08, 0.2),
        (0.2, 0.8, -0.1, 0.17),
        (-0.33, 0.6, 0, 0.18),
        (0.36, 0.54, 0.04, 0.15),
        (0.02, 0.62, 0.06, 0.15),
    ]
    kit.tube(
        BARK, [(-0.1, 0.36, 0.05), (-0.15, 0.48, 0.2), (-0.13, 0.62, 0.22), (-0.19, 0.76, 0.16)], 0.024, 0.006
    )
    for x, y, z, size in clumps:
        with kit.at((x, y, z), size=size):
            _cloud(kit, Paint("#fbd8d0", "#e48e98", line=0.55, glow=0.7), (1.15, 0.75, 0.8), 9, 0.2)
            for index in range(9):
                with kit.on(
                    (1.2, 0.82, 0.9), -75 + 19 * index, (5, 52, 26)[index % 3], random.uniform(0, 70)
                ):
                    kit.plate(flat(("#fff6ee", "#d95573")[index % 2]), shapes.star(5, 0.17, 0.11), 0.05)
    for x, z in ((-0.26, 0.1), (0.22, 0.16), (0.34, -0.04), (-0.14, 0.2)):
        kit.ball(flat("#f4aab4"), (x, 0.01, z), (0.028, 0.01, 0.022))


def pine(kit: Kit) -> None:
    trunk = [ORIGIN, (0.05, 0.2, 0.02), (-0.05, 0.45, -0.03), (0.04, 0.7, 0.02), (0, 0.95, 0)]
    kit.tube(Paint("#84563c", "#4c362e"), trunk, 0.058, 0.038, 0.03, 0.014)
    needles = Paint("#5a9c74", "#1f4c44", glow=0.5)
    for index, y in enumerate((0.36, 0.45, 0.55, 0.64, 0.73, 0.82, 0.95)):
        reach, size = 0.27 * (1 - y**2), 0.2 - 0.08 * y
        with kit.at((0, y, 0), (0, 137 * index, 0)):
            kit.tube(BARK, [(0, -0.08, 0), (0, -0.06, 0.6 * reach), (0, 0, reach)], 0.018, 0.01)
            with kit.at((0, 0, reach), size=size):
                _cloud(kit, needles, (1, 0.36, 1), 6, 0.13)
                for _ in kit.around(11):
                    kit.tube(INK, [(0, 0.3, 0.72), (0, 0.55, 0.92)], 0.04, 0.008)


def _cloud(kit: Kit, paint: Paint, radii: Point, lobes: int, depth: float) -> None:
    """A billowing mass with one outline."""
    points, faces = shapes.lathe([(np.sin(a), -np.cos(a)) for a in np.linspace(0.1, 3.04, 15)], 36)
    x, y, z = points.T
    billow = np.abs(np.sin(lobes / 2 * np.arctan2(x, y + 0.4 * z))) * np.hypot(x, y) + np.abs(np.sin(3.5 * z))
    kit.add(paint, shapes.Polyhedron(points * (1 + depth * (billow - 1))[:, None] * radii, faces))


def rock(kit: Kit) -> None:
    random = np.random.default_rng(5)
    stone = Paint("#a8adb0", "#666c78", facets=True)
    for x, z, wide, tall in ((-0.05, -0.05, 0.3, 0.72), (0.27, 0.1, 0.22, 0.36), (-0.3, 0.17, 0.17, 0.22)):
        points, faces = shapes.lathe(
            [(wide, 0), (1.05 * wide, 0.4 * tall), (0.75 * wide, 0.8 * tall), (0.4 * wide, tall)], 6
        )
        kit.add(
            stone, shapes.Polyhedron(points + random.normal(0, 0.1 * wide, points.shape) + (x, 0, z), faces)
        )
        kit.ball(flat("#5f8f5a"), (x, tall, z + 0.02), (0.42 * wide, 0.04, 0.42 * wide))
    kit.tube(INK, [(-0.02, 0.6, 0.19), (-0.1, 0.4, 0.27), (-0.04, 0.14, 0.27)], 0.006, 0.022, 0.006)


def shiitake(kit: Kit) -> None:
    for at, lean, size in (((-0.1, 0, 0), 8, 1.0), ((0.3, 0, 0.16), -18, 0.58)):
        with kit.at(at, (0, 0, lean), size):
            kit.tube(WHITE, [(0, 0.06, 0), (0, 0.45, 0)], 0.11, 0.08)
            kit.vase(Paint("#a85c34", "#7c3f28"), [(0.36, 0.42), (0.38, 0.5), (0.27, 0.66), (0.03, 0.74)])
            for _ in kit.around(6, 15):
                kit.tube(flat(SHELL), [(0, 0.73, 0), (0, 0.705, 0.15), (0, 0.635, 0.29)], 0.036, 0.028, 0.006)


def bamboo(kit: Kit) -> None:
    """Canes side by side, which join up into stalks and fences."""
    kit.box(flat(SUMI, 0.2), (0, 0.5, -0.1), (0.5, 0.5, 0.02))
    for x, joint, color in ((-0.325, 0.3, "#6aa864"), (0, 0.68, "#86b96a"), (0.325, 0.42, "#5a9c66")):
        kit.box(Paint(color, line=0), (x, 0.5, 0), (0.145, 0.485, 0.1), bevel=0.04)
        kit.box(INK, (x, joint, 0.1), (0.16, 0.018, 0.02))
        kit.box(flat("#dfe6a8"), (x, joint + 0.04, 0.1), (0.14, 0.018, 0.02))
        for low, high in ((0.07, joint - 0.07), (joint + 0.12, 0.93)):
            kit.tube(flat("#c2d992"), [(x - 0.06, low, 0.1), (x - 0.06, high, 0.1)], 0.005, 0.024, 0.005)


def spears(kit: Kit) -> None:
    kit.box(BLACK, (0, 0.05, 0), (0.5, 0.05, 0.12))
    for x, tall in ((-0.33, 0.78), (0, 0.98), (0.33, 0.78)):
        with kit.at((x, 0, 0)):
            kit.plate(
                Paint(STEEL.color, "#9fb0c0", glow=0.6, line=1.6),
                [(-0.06, 0.25), (0.06, 0.25), (0.125, 0.4), (0, tall), (-0.125, 0.4)],
                0.04,
            )
            kit.tube(INK, [(0, 0.3, 0.04), (0, tall - 0.2, 0.04)], 0.016, 0.004)
            kit.lathe(RED, [(0.12, 0.1), (0.06, 0.24)], sides=10)
            kit.ball(GOLD, (0, 0.25, 0), (0.085, 0.03, 0.07))
