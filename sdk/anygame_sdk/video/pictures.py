"""Reading one picture as its author saw it, whatever program saved it."""

from __future__ import annotations

import warnings
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps

from anygame_sdk.errors import AnygameError
from anygame_sdk.file_limits import PICTURE
from anygame_sdk.frame import MAX_SIDE, Array

_FORMATS = ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF"]


class PictureError(AnygameError):
    """A picture cannot be read."""


def read_picture(path: str | Path, name: str | None = None) -> Array:
    """The picture as uint8 sRGB with straight alpha, upright. Errors call it `name`, or else by its path."""
    PICTURE.check(path)
    name = name or str(path)
    too_large = PictureError(f"{name} is too large. Scale it to at most {MAX_SIDE} pixels a side.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if max(image.size) > MAX_SIDE:
                raise too_large
            return np.array(_in_srgb(ImageOps.exif_transpose(image)))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError) as error:
        if reason := getattr(error, "strerror", None):
            raise PictureError(f"Cannot read {name}: {reason}.") from None
        raise PictureError(f"{name} is not a readable picture. Save it as a PNG, JPEG or WebP.") from None


def _in_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I;16"):  # convert() would clip 16-bit grey to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    rgba = image.convert("RGBA")
    if profile:
        colors = image if image.mode == "CMYK" else rgba.convert("L" if image.mode[0] == "L" else "RGB")
        alpha, srgb = rgba.getchannel("A"), ImageCms.createProfile("sRGB")
        with suppress(ImageCms.PyCMSError):  # viewers, too, ignore a profile that does not suit the picture
            rgba = ImageCms.profileToProfile(colors, BytesIO(profile), srgb, outputMode="RGB") or rgba
            rgba.putalpha(alpha)
    return rgba
