"""Chooses a passage of the artwork for each material, and repaints tiles, murals and the sky with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image
from scipy.spatial.distance import cdist

from anygame_sdk.frame import Array
from anygame_sdk.looks.look import SKY, SKY_BOTTOM, SKY_TOP, Look, Mural
from anygame_server.fitting.anchor.artwork import Artwork
from anygame_server.fitting.anchor.brushwork import calmed, dragged, quilt
from anygame_server.fitting.colors import Grade, chroma, regraded, tile_colors, to_lab, to_rgb
from anygame_server.fitting.survey import flat_sky

#: Texels across a sheet of brushwork.
SHEET = 384
_SWATCHES = 8
#: Materials that may meet are kept this far apart in Oklab.
_APART = 0.17
#: The most that ground may vary in lightness. Subjects vary by three times this.
_QUIET, _QUIET_SKY = 0.055, 0.085
_LIFTS = np.array([0, -0.08, 0.08, -0.16, 0.16, -0.24, 0.24])


@dataclass(frozen=True)
class Coat:
    """The paint for one material, in Oklab."""

    color: Array
    swatches: Array  # the artwork's strokes, in this colour
    sheet: Array  # new strokes like them, square and seamless


def choose_coats(look: Look, art: Artwork, grade: Grade, used: Sequence[str]) -> dict[str, Coat]:
    """`used` names the materials that the clip shows, the most widespread first. They pick first."""
    pictures = {name: texture.tile for name, texture in look.materials.items()}
    if (sky := flat_sky(look)) is not None:
        pictures.setdefault(SKY, sky)
    colors = art.colors[:, None] + _LIFTS[:, None] * (1, 0, 0)
    colors[..., 0] = colors[..., 0].clip(0.3, 0.92)
    typical = np.exp(-cdist(art.colors, art.colors, "sqeuclidean") / 0.07**2).mean(1)
    vivid = np.minimum(chroma(art.colors) / (np.quantile(chroma(art.colors), 0.85) + 0.01), 1)
    coats: dict[str, Coat] = {}
    for name in dict.fromkeys([*used, *pictures]):
        wish = grade(tile_colors(pictures[name])).mean(0)
        cost = (
            4 * np.linalg.norm((colors - wish) * (0.8, 2, 2), axis=-1) - (art.merits + 0.7 * vivid)[:, None]
        )
        cost += 3 * np.abs(colors[..., 0] - art.colors[:, :1])
        if not coats or name == SKY:  # what fills the window should be what the artwork is known by
            cost -= 0.5 * (typical / typical.max())[:, None]
        if not coats:  # with no hue to tell a subject from it, the main ground must be pale or dark
            cost += 1.5 * max(1 - 2 * art.vividness, 0) * np.exp(-(((colors[..., 0] - 0.58) / 0.2) ** 2))
        for other, coat in coats.items():
            clash = (1 - np.linalg.norm(colors - coat.color, axis=-1) / _APART).clip(0, 1)
            cost += clash * (
                4 if name in used and SKY not in (name, other) else 1 + (other == next(iter(coats)))
            )
        index, lift = np.unravel_index(cost.argmin(), cost.shape)
        strokes = art.swatches(art.strokes, art.like(int(index), _SWATCHES))
        strokes = calmed(strokes, _QUIET_SKY if name == SKY else _QUIET)
        sheet = quilt(strokes, SHEET, np.random.default_rng(len(coats)))
        coats[name] = Coat(colors[index, lift], strokes + colors[index, lift], sheet + colors[index, lift])
    return coats


def repaint_scenery(look: Look, coats: dict[str, Coat], grade: Grade, is_3d: bool) -> Look:
    # Strokes show a repeat more than plain ground does. 3D ground is seen close, and needs the texels more.
    repeats = 1 if is_3d else max(SHEET // look.period, 1)
    period = look.period * repeats
    materials, shifts = {}, {}
    for name, texture in look.materials.items():
        strokes = _resized(to_rgb(coats[name].sheet), (max(period, SHEET),) * 2)
        old = regraded(_resized(np.tile(texture.tile, (repeats, repeats, 1)), strokes.shape[:2]), grade)
        shifts[name] = to_lab(strokes) - to_lab(old).mean(axis=(0, 1))
        tile = _brushed(old, shifts[name], shifts[name])
        materials[name] = replace(texture, tile=tile)
    sky, backdrop = (
        None if picture is None else _sky(regraded(picture, grade), coats[SKY])
        for picture in (look.sky, look.backdrop)
    )
    murals = tuple(_mural(mural, grade, shifts, period) for mural in look.murals)
    return replace(look, materials=materials, period=period, sky=sky, backdrop=backdrop, murals=murals)


def _brushed(picture: Array, shift: Array, strokes: Array) -> Array:
    """RGB with its own edges dragged along by `strokes`, and an Oklab `shift` added."""
    rows, columns = dragged(strokes[..., 0], 1.4)
    return to_rgb(to_lab(picture[rows.clip(0, len(picture) - 1), columns % picture.shape[1]]) + shift)


def _sky(sky: Array, coat: Coat) -> Array:
    """Its clouds and hills stay, under strokes that grow fainter towards the horizon."""
    height, width = sky.shape[:2]
    repeats = max(round(width / height), 1)
    sheet = _resized(np.tile(to_rgb(coat.sheet), (1, repeats, 1)), (height, width))
    strokes = to_lab(sheet) - coat.color
    elevation = np.linspace(SKY_TOP, SKY_BOTTOM, height, dtype=np.float32)[:, None, None]
    aloft = (elevation / 0.1).clip(0, 1)
    change = coat.color - tile_colors(sky[: height * 3 // 4 + 1]).mean(0)
    return _brushed(sky, change + strokes * (0.6 + 0.4 * aloft), strokes)


def _mural(mural: Mural, grade: Grade, shifts: dict[str, Array], period: int) -> Mural:
    """Each material's part of it gets the same strokes as the tile that it fades into."""
    shift = np.zeros((*mural.layout.shape, 3), np.float32)
    for index, name in enumerate(mural.names):
        if name in shifts:
            ys, xs = np.nonzero(mural.layout == index)
            side = len(shifts[name])
            row, column = (
                (at + start) % period * side // period
                for at, start in zip((ys, xs), mural.corner[::-1], strict=True)
            )
            shift[ys, xs] = shifts[name][row, column]
    color = to_rgb(to_lab(regraded(mural.picture, grade)[..., :3]) + shift)
    return replace(mural, picture=np.dstack([color, mural.picture[..., 3]]))


def _resized(picture: Array, shape: tuple[int, ...]) -> Array:
    return np.asarray(Image.fromarray(picture).resize((shape[1], shape[0]), Image.Resampling.BICUBIC))
