"""The bevelled tile that a game's plain box becomes, as an entity or as scenery."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Box, Rgb
from anygame_sdk.looks.finishes.colors import WHITE, darker, lighter, mixed
from anygame_sdk.looks.finishes.contours import Contour, rectangle


def block(box: Box, color: Rgb, line: float, *, bare: bool = True, radius: float = 0.0) -> list[Contour]:
    """A bevelled tile. A `bare` one has a face and a shine, which would crowd any other detail."""
    low, high = inset(box, line)
    short = min((high - low).real, (high - low).imag)
    radius, bevel = max(radius - line, min(0.17 * short, 6)), min(max(0.2 * short, 2), 9)
    body = [Contour((rectangle(low, high, (radius,) * 4),), color, bevel=bevel)]
    if short < 9 or not bare:
        return body
    low, high = low + bevel * (0.8 + 0.8j), high - bevel * (0.8 + 0.95j)
    top, inner = high - low, (max(radius - 0.6 * bevel, 1),) * 4
    sheen = rectangle(low, complex(high.real, low.imag + 0.46 * top.imag), (*inner[:2], 0, 0))
    start = low + min(0.2 * top.imag, 0.2 * top.real, 4) * (1 + 1j)
    shine = np.array([start, start + min(0.3 * top.real, 26)])
    return [
        *body,
        Contour((rectangle(low + 0.9j, high + 0.9j, inner),), darker(color, 0.22), flat=True, opacity=0.7),
        Contour((rectangle(low, high, inner),), color, flat=True),
        Contour((sheen,), lighter(color, 0.3), flat=True, opacity=0.6),
        Contour((shine,), mixed(color, WHITE, 0.8), min(max(0.09 * short, 1.2), 3), flat=True, opacity=0.85),
    ]


def inset(box: Box, by: float) -> tuple[complex, complex]:
    return complex(box[0] + by, box[1] + by), complex(box[0] + box[2] - by, box[1] + box[3] - by)
