"""Edges as complex numbers, for comparing a painting with a frame that shares none of its colours.

An edge's angle is doubled, so that light-to-dark, dark-to-light and a drawn line all agree, while
texture that runs every way cancels out.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array

_FAINT = 1.0  # grey levels a pixel: weaker slopes are noise


@dataclass(frozen=True)
class Borders:
    """Points on the borders between a frame's regions."""

    points: Array  # N x 2: x and y, as shares of the frame's sides
    directions: Array  # N, complex, of length 1

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: Array | slice) -> Borders:
        return Borders(self.points[chosen], self.directions[chosen])

    def where(self, mask: Array) -> Borders:
        return self[self.read(mask)]

    def read(self, plane: Array) -> Array:
        """The value of a plane of any size at each point."""
        x, y = (self.points * plane.shape[::-1]).astype(int).T
        return plane[y, x]


def agreement(edges: Array, directions: Array) -> float:
    """1 if all the edges run in those directions, and near 0 by chance."""
    return float((edges * directions.conj()).real.sum() / (np.abs(edges).sum() + 1e-6))


def edges_of(picture: Array) -> Array:
    """For each pixel of a height x width x channels picture, its edge. Strong ones are compressed."""
    tensor = _tensor(picture)
    return tensor / (np.abs(tensor) + _FAINT**2) ** 0.75


def borders_of(labels: Array) -> Borders:
    hashed = labels.astype(np.uint32) * np.uint32(2654435761)
    tensor = _tensor(np.dstack([(hashed >> shift) & 255 for shift in (16, 24)]))
    points, directions = [], []
    for right, down in ((1, 0), (0, 1)):
        y, x = np.nonzero(np.diff(labels, axis=right))
        points.append(np.column_stack([x + (1 + right) / 2, y + (1 + down) / 2]))
        directions.append(tensor[y, x] + tensor[y + down, x + right])
    found = np.concatenate(directions)
    return Borders(np.concatenate(points) / labels.shape[::-1], found / (np.abs(found) + 1e-6))


def resampled(plane: Array, size: tuple[int, int]) -> Array:
    """Labels, a mask or a layer at another size."""
    rows, columns = (
        ((np.arange(n) + 0.5) * m / n).astype(int) for n, m in zip(size[::-1], plane.shape[:2], strict=True)
    )
    return plane[rows][:, columns]


def grown(mask: Array, pixels: int) -> Array:
    return ndimage.maximum_filter(mask, 2 * pixels + 1)


def _tensor(picture: Array) -> Array:
    tensor = np.zeros(picture.shape[:2], np.complex64)
    for channel in np.moveaxis(picture, -1, 0).astype(np.float32, order="C"):
        across, down = (
            ndimage.gaussian_filter(channel, 0.9, order, truncate=3) for order in ((0, 1), (1, 0))
        )
        tensor += (across + 1j * down) ** 2
    return tensor
