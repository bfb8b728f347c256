"""What is picked up or broken open."""

from __future__ import annotations

import numpy as np

from anygame_samples.finished import shapes
from anygame_samples.finished.kit import ORIGIN, Kit, Paint
from anygame_samples.styles.ink.models.parts import BLACK, GOLD, INK, RED, TILES, WOOD, disc, flat
from anygame_samples.styles.ink.pigments import INDIGO, SHELL, VERMILION


def coin(kit: Kit) -> None:
    """Round, with a square hole right through."""
    angle = np.arange(24) * np.pi / 12
    circle = np.column_stack([np.sin(angle), np.cos(angle)])
    square = circle / np.abs(circle).max(1, keepdims=True)
    outlines = (
        (0.16 * square, 0.06),
        (0.47 * circle, 0.07),
        (0.5 * circle, 0),
        (0.47 * circle, -0.07),
        (0.16 * square, -0.06),
    )
    rings = np.array([np.column_stack([xy, np.full(24, z)]) for xy, z in (*outlines, outlines[0])])
    points, faces = shapes.loft(rings)
    with kit.at((0, 0.5, 0)):
        kit.add(
            Paint("#ffd23f", "#f0a824", glow=0.7, line=1.2), shapes.Polyhedron(points[:-2], faces[:-48] % 120)
        )
        for _ in kit.around(2):
            for quarter in range(4):
                with kit.at(turn=(0, 0, 90 * quarter)):
                    kit.box(INK, (0, 0.17, 0.06), (0.19, 0.02, 0.012))
                    kit.tube(flat("#9a5a1c"), [(-0.08, 0.32, 0.06), (0.08, 0.34, 0.06)], 0.034, 0.02)


def barrel(kit: Kit) -> None:
    kit.vase(Paint("#f3e2b0", glow=0.3, mark=TILES), [(0.4, 0), (0.48, 0.2), (0.48, 0.75), (0.41, 0.95)])
    kit.lathe(WOOD, [(0.36, 0.93), (0.36, 0.98)])
    for y in (0.14, 0.82):
        kit.ring(Paint(INDIGO, line=0.7), (0, y, 0), 0.465, 0.045)
    for _ in kit.around(4, 28):
        kit.ball(flat(SHELL, 0.5), (0, 0.48, 0.45), (0.25, 0.25, 0.06))
        kit.ball(flat(VERMILION), (0, 0.48, 0.49), (0.16, 0.16, 0.04))


def jewel(kit: Kit) -> None:
    stone = Paint("#62d6cc", "#1896a8", facets=True, gloss=1, glow=0.35, line=1.3)
    kit.add(stone, shapes.lathe([(0.01, 0), (0.44, 0.56), (0.44, 0.6), (0.26, 0.84)], 6))
    kit.tube(flat(SHELL), [(-0.16, 0.56, 0.4), (-0.04, 0.2, 0.17)], 0.045, 0.01)


def heart(kit: Kit) -> None:
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    y = 13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)
    kit.plate(
        Paint("#ee4438", "#cf2a2a", glow=0.6),
        np.column_stack([16 * np.sin(turn) ** 3, y + 17]) / 32,
        0.1,
        0.4,
    )
    kit.tube(flat(SHELL), [(-0.32, 0.56, 0.11), (-0.34, 0.72, 0.11), (-0.19, 0.79, 0.11)], 0.01, 0.045, 0.01)


def chest(kit: Kit) -> None:
    kit.box(Paint("#b82c22", "#8c221e"), (0, 0.21, 0), (0.44, 0.21, 0.27))
    kit.box(BLACK, (0, 0.51, 0), (0.47, 0.11, 0.3), bevel=0.05)
    for _ in kit.mirrored():
        kit.box(Paint(GOLD.color, line=0.3, glow=0.6), (0.31, 0.32, 0), (0.045, 0.315, 0.31), bevel=0.03)
    disc(kit, flat(GOLD.color, 0.6), (0, 0.37, 0.32), 0.12)
    kit.box(INK, (0, 0.36, 0.33), (0.022, 0.055, 0.008))
    with kit.at((0, 0.625, 0), (-90, 0, 0)):
        kit.plate(flat(GOLD.color), shapes.star(12, 0.16, 0.12), 0.01)


def key(kit: Kit) -> None:
    with kit.at((0, 0.5, 0), (0, 0, 50)):
        kit.ring(GOLD, (0, 0.32, 0), 0.17, 0.07, (90, 0, 0))
        kit.box(GOLD, (0, -0.18, 0), (0.06, 0.34, 0.04))
        for y, reach in ((-0.46, 0.13), (-0.27, 0.1)):
            kit.box(GOLD, (reach, y, 0), (reach, 0.055, 0.04))
    with kit.at((-0.33, 0.52, 0.08)):
        kit.tube(RED, [ORIGIN, (-0.02, -0.14, 0), (0.01, -0.34, 0)], 0.025, 0.05, 0.085)
