"""`python -m anygame_samples.styles.pixel OUT`: make the pixel look from storybook's art."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from anygame_sdk.frame import Array
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.finishes.masks import grown
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.format.store import save_look
from anygame_sdk.looks.look import Look, Subject

SOURCE = "storybook"
_SUBJECT_PITCH = 3  # of the source's texels to a pixel
_MAX_PHASES = 4
_SHADOW = 72  # its alpha


def pixel_look() -> Look:
    """Each pixel is stored as a square of texels, which costs little and stays square when it is enlarged."""
    look = open_look(SOURCE)
    assert look.sky is not None and look.backdrop is not None
    materials = {
        name: replace(texture, tile=_scenery(texture.tile, 2 * len(texture.tile) // look.period, 7))
        for name, texture in look.materials.items()
    }
    return Look(
        "pixel",
        {name: _subject(subject) for name, subject in look.subjects.items()},
        materials,
        look.period,
        look.network,
        _scenery(look.sky, 3, 40),
        backdrop=_scenery(look.backdrop, 4, 40),
        origin="modelled",
        finish="pixel",
    )


def _scenery(picture: Array, pitch: int, colors: int) -> Array:
    small = Image.fromarray(picture).reduce(pitch)
    return _enlarged(_few_colors(ImageEnhance.Color(small).enhance(1.1), colors), pitch)


def _subject(subject: Subject) -> Subject:
    sheet = subject.sheet[:, :: max(subject.sheet.shape[1] // _MAX_PHASES, 1)]
    facings, phases, side = sheet.shape[:3]
    cells = round(side / _SUBJECT_PITCH)
    strip = Image.fromarray(sheet.reshape(-1, side, 4))
    strip = strip.resize((cells, cells * facings * phases), Image.Resampling.HAMMING)
    alpha = np.asarray(strip.getchannel("A"))
    is_light = np.asarray(strip.convert("L")) > 110
    solid = alpha > np.where(is_light, 110, 185)
    colors = np.array(strip.convert("RGB").filter(ImageFilter.UnsharpMask(0.8, 50, 0)))
    colors[solid] = _few_colors(ImageEnhance.Color(Image.fromarray(colors[solid][None])).enhance(1.15), 18)[0]
    line = grown(solid.view(np.uint8), 1).view(bool) & ~solid
    colors[~solid] = FINISHES["pixel"].outline
    if subject.role in ("shot", "burst"):
        line[:] = False
    texels = np.dstack([colors, np.where(solid | line, 255, _SHADOW * ((alpha > 45) & ~is_light))])
    texels = _enlarged(texels.astype(np.uint8) * (texels[..., 3:] > 0), _SUBJECT_PITCH)
    return replace(subject, sheet=texels.reshape(facings, phases, *(cells * _SUBJECT_PITCH,) * 2, 4))


def _few_colors(image: Image.Image, count: int) -> Array:
    fewer = image.quantize(count, Image.Quantize.MAXCOVERAGE, kmeans=4, dither=Image.Dither.NONE)
    return np.asarray(fewer.convert("RGB"))


def _enlarged(picture: Array, pitch: int) -> Array:
    return picture.repeat(pitch, axis=0).repeat(pitch, axis=1)


if __name__ == "__main__":
    save_look(pixel_look(), Path(sys.argv[1]))
