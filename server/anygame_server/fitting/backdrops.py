"""Lifts what lies behind a scrolling side view out of its mural, to repeat for as far as play goes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage

from anygame_sdk.art_making.retouching import repeated_across
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.casting.setting import SettingFinder, backdrop
from anygame_sdk.looks.look import SKY, Look, Mural
from anygame_sdk.looks.scenery.painter import SceneryPainter
from anygame_sdk.looks.scenery.textures import PARALLAX, corner
from anygame_server.fitting.crops import own_grounds
from anygame_server.fitting.inpainting import invent
from anygame_server.fitting.plates import Plate
from anygame_server.fitting.quilting import plain

_OVERHANG = 10  # pixels that painted ground may reach over the backdrop
_UNLIKE = 40  # levels from the backdrop, at which a pixel there is ground's
_GLANCES = 16


def is_side_view(frame: Frame) -> bool:
    """Whether play would find so from this frame alone."""
    finder = SettingFinder()
    finder.watch(frame)
    return finder.side_on and not finder.in_space


def with_backdrop(look: Look, plates: Sequence[Plate], frames: Sequence[Frame]) -> Look:
    """`look` has only learned scenery. It stays as it is unless a side view was painted and scrolls."""
    plate = max((p for p in plates if is_side_view(p.frame)), key=lambda p: p.painted.sum(), default=None)
    if plate is None or not look.materials:
        return look
    frame, indices = plate.frame, backdrop(plate.frame)
    is_air, names = np.isin(frame.passes["material"], indices), {frame.materials[i].name for i in indices}
    places = [frames[i].camera.offset[0] for i in range(0, len(frames), len(frames) // _GLANCES + 1)]
    if np.ptp(places) < _OVERHANG or plate.painted[is_air].mean() < 0.5:
        return look
    picture = SceneryPainter(look).paint(frame, own_grounds(frame)).rgb()
    known = ndimage.binary_erosion(is_air, iterations=_OVERHANG, border_value=1)
    if not known.any():
        return look
    behind = invent(plain(picture, known), np.ones_like(known), known)
    return replace(
        look,
        backdrop=np.roll(repeated_across(behind), corner(frame)[0] // PARALLAX, axis=1),
        materials={name: texture for name, texture in look.materials.items() if name not in names},
        murals=tuple(_without(mural, names) for mural in look.murals),
    )


def _without(mural: Mural, names: set[str]) -> Mural:
    """It keeps the ground, and what sticks out from that: turf, a frond, an outline."""
    air = [place for place, name in enumerate(mural.names) if name in names]
    if not air:
        return mural
    is_air = np.isin(mural.layout, air)
    kept = ~is_air | _overhang(mural.picture[..., :3], is_air)
    alpha = mural.picture[..., 3] * kept
    return replace(
        mural,
        picture=np.dstack([mural.picture[..., :3] * kept[..., None], alpha]),
        layout=np.where(is_air, air[0], mural.layout).astype(np.uint8),
        names=tuple(SKY if place == air[0] else name for place, name in enumerate(mural.names)),
    )


def _overhang(picture: Array, is_air: Array) -> Array:
    near = is_air & (ndimage.distance_transform_edt(is_air) <= _OVERHANG)
    if not (is_air & ~near).any():
        return near
    nearest = ndimage.distance_transform_edt(near | ~is_air, return_distances=False, return_indices=True)
    is_unlike = np.abs(picture.astype(np.int16) - picture[*nearest]).max(axis=-1) > _UNLIKE
    return ndimage.binary_propagation(~is_air, mask=~is_air | (near & is_unlike)) & near
