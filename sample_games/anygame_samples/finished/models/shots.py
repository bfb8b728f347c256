"""Shots and blasts. Each is centred on the origin, and shots fly towards +z."""

from __future__ import annotations

import numpy as np

from anygame_samples.finished import shapes
from anygame_samples.finished.kit import ORIGIN, Kit, Paint
from anygame_samples.finished.models.parts import WHITE


def arrow(kit: Kit) -> None:
    kit.tube(Paint("#f0c07a", line=0.8, glow=0.4), [(0, 0, -0.44), (0, 0, 0.3)], 0.034)
    for roll in (0, 90):  # a second set of blades shows from above in 3D
        with kit.at(turn=(0, 0, roll)), kit.at(turn=(0, -90, 0)):
            head = [(0.5, 0), (0.2, 0.135), (0.25, 0), (0.2, -0.135)]
            kit.plate(Paint("#f2f7ff", glow=0.5, line=0.8), head, 0.03, 0.5)
            feathers = [(-0.17, 0), (-0.3, 0.125), (-0.5, 0.125), (-0.42, 0), (-0.5, -0.125), (-0.3, -0.125)]
            kit.plate(Paint("#f85a48", glow=0.4, line=0.8), feathers, 0.015)


def cannonball(kit: Kit) -> None:
    kit.ball(Paint("#565b72", "#33344a", gloss=0.8), ORIGIN, 0.5)


def frost_bolt(kit: Kit) -> None:
    ice = Paint("#e8feff", "#55c4fa", glow=0.6, facets=True)
    for at, size in (((0, 0, 0.08), 0.86), ((0, 0.17, -0.28), 0.4), ((0, -0.17, -0.3), 0.36)):
        with kit.at(at, (90 + 70 * at[1], 0, 0), size):
            kit.add(ice, shapes.lathe([(0.005, -0.5), (0.23, 0.08), (0.005, 0.5)], 6))
    with kit.at((-0.2, 0.03, 0.17), (0, 90, 0)):
        kit.plate(WHITE, shapes.star(4, 0.15, 0.04), 0.01)


def fireball(kit: Kit) -> None:
    """Hotter flames sit inside cooler ones, and bulge out of both flanks."""
    flames = (("#ff5a24", 1.0, 1.0, 0.8), ("#ffa52c", 0.76, 1.2, 0), ("#fff3a0", 0.48, 1.45, 0))
    for color, size, width, line in flames:
        paint = Paint(color, glow=1, line=line)
        with kit.at((0, 0, 0.22), size=(width, size, size)):
            kit.ball(paint, ORIGIN, 0.28)
            kit.tube(paint, [ORIGIN, (0, -0.02, -0.3), (0, 0.04, -0.52), (0, 0, -0.72)], 0.26, 0.16, 0.01)
            kit.tube(paint, [(0, 0.12, 0), (0, 0.2, -0.24), (0, 0.27, -0.46)], 0.15, 0.09, 0.008)
            kit.tube(paint, [(0, -0.12, 0), (0, -0.21, -0.2), (0, -0.24, -0.42)], 0.15, 0.085, 0.008)


def explosion(kit: Kit) -> None:
    random = np.random.default_rng(2)
    burst = shapes.star(10, 0.56, 0.3) * random.uniform(0.88, 1.08, (20, 1))
    kit.plate(Paint("#ffc43c", glow=1, line=0.7), burst, 0.02)
    billows = (
        (Paint("#ff7d2e", "#e2402c", glow=0.62, line=0.7), 9, 0.29, 0.135),
        (Paint("#ffd04a", "#ff9a2c", glow=0.8, line=0), 7, 0.17, 0.125),
    )
    for layer, (paint, count, reach, radius) in enumerate(billows):
        for angle in np.arange(count) * 2 * np.pi / count + layer:
            at = (reach * np.cos(angle), reach * np.sin(angle), 0.1 * layer)
            kit.ball(paint, at, radius * random.uniform(0.85, 1.15))
    with kit.at((0, 0, 0.25)):
        kit.plate(Paint("#fff3a8", glow=1, line=0), shapes.star(8, 0.23, 0.125), 0.02)
        kit.ball(WHITE, ORIGIN, (0.1, 0.1, 0.04))
