"""A drawing in a game's colour, and as a finished picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.finishes import Contour, Finish, rasterised
from anygame_sdk.looks.finishes.colors import WHITE, darker, luma, mixed
from anygame_sdk.looks.finishes.contours import signed_area
from anygame_sdk.looks.library.index import LIBRARY
from anygame_sdk.looks.library.svg import read_artwork

TEAM_BLUE = (0x3D, 0x72, 0xF2)
_LARGE = 120  # pixels a side, beyond which edges are smooth enough without finer masks


def picture(
    name: str,
    finish: Finish,
    size: tuple[int, int],
    *,
    view: str = "side",
    color: Rgb | None = None,
    tint: bool = False,
    flip: bool = False,
) -> Array:
    """A library drawing at rest, as premultiplied BGRA of exactly `size`. It takes about 3 ms, so keep it.

    It keeps its proportions, and is centred across. A side view stands at the bottom, `finish.margin(size)`
    above the edge. Its `team` shapes take `color`, and with `tint` its `tint` shapes do too.
    """
    view = LIBRARY[name].view_for(view)
    art, margin = read_artwork(LIBRARY[name].file(view)), min(finish.margin(size), min(size) // 6)
    zoom = min((size[0] - 2 * margin) / art.size.real, (size[1] - 2 * margin) / art.size.imag)
    down = size[1] - margin - art.size.imag * zoom / 2 if view == "side" else size[1] / 2
    centre, middle = complex(size[0] / 2, down), art.size / 2

    def move(points: Array) -> Array:
        return (-(points - middle).conj() if flip else points - middle) * zoom + centre

    contours = (contour.moved(move, zoom) for contour in dyed(art.contours, color, tint))
    return finish.apply(rasterised(contours, 0j, scale_for(size)), size, scale_for(size))


def scale_for(size: tuple[float, float]) -> int:
    """Mask pixels to a window pixel, for a picture of `size`."""
    return 2 if size[0] * size[1] <= _LARGE**2 else 1


def dyed(contours: Sequence[Contour], color: Rgb | None, tint: bool) -> list[Contour]:
    """With the `team` shapes in `color`, and with `tint` those too. Each keeps its relative shade."""
    if color is None:
        return list(contours)
    bases = {"team": TEAM_BLUE}
    if tint and (tinted := [contour for contour in contours if contour.dye == "tint"]):
        bases["tint"] = max(tinted, key=area).color
    return [
        replace(c, color=_shaded(color, c.color, bases[c.dye])) if c.dye in bases else c for c in contours
    ]


def area(contour: Contour) -> float:
    if contour.width:
        return contour.width * sum(float(abs(path[1:] - path[:-1]).sum()) for path in contour.paths)
    return abs(sum(map(signed_area, contour.paths)))


def _shaded(color: Rgb, shade: Rgb, base: Rgb) -> Rgb:
    """`color`, as much lighter or darker as `shade` is than `base`."""
    change = luma(shade) - luma(base)
    if change > 0:
        return mixed(color, WHITE, min(change / (1 - luma(base)), 0.75))
    return darker(color, min(-change / max(luma(base), 0.01), 0.8)) if change else color
