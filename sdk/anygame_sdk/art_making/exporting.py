"""What a look has learned, as a folder of art that can be edited."""

from __future__ import annotations

import glob
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from anygame_sdk.art_making.needs import BACKDROP, sprite_stem
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array
from anygame_sdk.frame.cutouts import extent
from anygame_sdk.looks.art.naming import stem_for
from anygame_sdk.looks.format.export import cell_picture, cell_size, spread
from anygame_sdk.looks.look import SKY, Look, Subject, Texture
from anygame_sdk.outputs import claim, whole_folder

_WAYS = ("right", "down", "left", "up")
_MAX_PHASES = 8
_BORDER = 8  # pixels of ground beside another material, which have its outline and shadow


def export_art(look: Look, folder: Path, *, overwrite: bool = False) -> list[str]:
    """Write all that the look did not borrow, among whatever else the folder has. Returns the files."""
    pictures = dict(_scenery(look))
    for subject in look.subjects.values():
        pictures |= {} if subject.borrowed else dict(_sprites(subject))
    if not pictures:
        raise LookError("All of this look's art is borrowed, so there is nothing to export.")
    names = [f"{stem}.png" for stem in pictures]
    with (
        claim(folder, overwrite=overwrite, names=list(map(glob.escape, names))),
        whole_folder(folder) as scratch,
    ):
        for name, pixels in zip(names, pictures.values(), strict=True):
            (scratch / name).parent.mkdir(exist_ok=True)
            Image.fromarray(pixels).save(scratch / name, compress_level=3)
    return names


def _sprites(subject: Subject) -> Iterator[tuple[str, Array]]:
    """A file for each way that it faces, all on one canvas. One that is only a mirror image is left out."""
    sheet, size = subject.sheet, cell_size(subject, subject.sheet.shape[2])
    rows = {way: round(len(sheet) * quarter / 4) % len(sheet) for quarter, way in enumerate(_WAYS)}
    ways = _WAYS if len(sheet) > 2 else ("right",)
    phases = spread(sheet.shape[1], _MAX_PHASES)
    cells = np.array([[cell_picture(sheet[rows[way], phase], size) for phase in phases] for way in ways])
    if not (area := extent(cells[..., 3].max(axis=(0, 1)))):
        return
    for way, row in zip(ways, cells, strict=True):
        tags = ["top"] * subject.turns + [way] * (subject.turns or len(ways) > 1)
        tags += ["move", f"strip{len(row)}"] * (len(row) > 1)
        yield ".".join([sprite_stem(subject.name), *tags]), np.hstack([cell[area] for cell in row])


def _scenery(look: Look) -> Iterator[tuple[str, Array]]:
    own = [texture for texture in look.materials.values() if not texture.borrowed]
    if look.backdrop is not None and any(SKY in mural.names for mural in look.murals):
        yield BACKDROP, look.backdrop
    elif own and (whole := _whole_view(look, own[0])) is not None:
        yield BACKDROP, whole
        own = own[1:]  # its tile would cover the backdrop
    for texture in own:
        yield f"materials/{stem_for(texture.name)}", _tile(texture, look.period)


def _tile(texture: Texture, period: int) -> Array:
    return np.asarray(Image.fromarray(texture.tile).resize((period, period), Image.Resampling.BOX))


def _whole_view(look: Look, ground: Texture) -> Array | None:
    """The painting of a view that has not scrolled. Only its main ground is kept, since walls may move."""
    for mural in reversed(look.murals):
        if (margin := -mural.corner[0]) > 0 and mural.corner[1] == -margin and ground.name in mural.names:
            view = np.s_[margin:-margin, margin:-margin]
            is_other = mural.layout[view] != mural.names.index(ground.name)
            rows, columns = np.indices(is_other.shape) % look.period
            near = ndimage.maximum_filter(is_other, 2 * _BORDER + 1).astype(np.float32)
            share = ndimage.uniform_filter(near, _BORDER)[..., None]
            tiled = _tile(ground, look.period)[rows, columns]
            return (share * tiled + (1 - share) * mural.picture[view][..., :3]).round().astype(np.uint8)
    return None
