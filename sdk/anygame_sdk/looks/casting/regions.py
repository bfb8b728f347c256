"""Where each material lies in a frame, and in what shape."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from anygame_sdk.frame import Array


@dataclass(frozen=True)
class Region:
    share: float
    thickness: float  # pixels
    length: float  # thicknesses
    neighbour: int  # the material that it borders most
    support: int  # the material that it most lies on top of
    level: float  # the mean height of its outline: 0 at the window's top and 1 at its bottom
    footing: float  # its share of the window's bottom edge
    curved: bool  # its outline is not made of upright and level lines


def find_regions(material: Array, counts: Array) -> dict[int, Region]:
    """`counts` holds each material's pixels. Only those in view have a region."""
    below, beside = material[1:] != material[:-1], material[:, 1:] != material[:, :-1]
    pairs = []
    for a, b, edge in ((material[1:], material[:-1], below), (material[:, 1:], material[:, :-1], beside)):
        rows = np.nonzero(edge)[0]
        pairs += [np.stack([a[edge], b[edge], rows]), np.stack([b[edge], a[edge], rows])]
    inside, outside, rows = np.concatenate(pairs, axis=1)
    bends = below[:, 1:] != below[:, :-1]
    sides = (
        material[:-1, :-1][bends],
        material[1:, 1:][bends],
        material[1:, :-1][bends],
        material[:-1, 1:][bends],
    )
    corners = np.stack(sides)
    upper, lower = material[:-1][below], material[1:][below]
    regions = {}
    for i in np.flatnonzero(counts).tolist():
        own = inside == i
        outline = int(own.sum())
        thickness = 2 * counts[i] / max(outline, 1)
        regions[i] = Region(
            share=counts[i] / material.size,
            thickness=thickness,
            length=counts[i] / thickness**2,
            neighbour=int(np.bincount(outside[own]).argmax()) if outline else i,
            support=int(np.bincount(lower[upper == i], minlength=1).argmax()),
            level=float(rows[own].mean()) / len(material) if outline else 0.5,
            footing=float((material[-1] == i).mean()),
            curved=bool((corners == i).any(axis=0).sum() > 0.22 * outline),
        )
    return regions
