"""Makes a Look of a manifest and tensors that `looks.format` has checked. A shipped game carries this."""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from PIL import Image, WebPImagePlugin

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array
from anygame_sdk.looks.art.stored import INDEX, stored_art, tuples
from anygame_sdk.looks.art.values import UserArt
from anygame_sdk.looks.look import Calibration, Look, Mural, Subject, Texture
from anygame_sdk.looks.scenery.network import SHAPES

_WEBP = str(WebPImagePlugin.WebPImageFile.format)  # with its plug-in loaded, Pillow loads no others
SUBJECT_FIELDS = [field.name for field in fields(Subject) if field.name != "sheet"]
_Art = TypeVar("_Art", Subject, Texture, Look)


def _on_first_use(name: str) -> Any:
    """A picture that is decoded when it is first read: a game plays little of a look's art."""
    return cached_property(lambda art: art._decoders[name]())


class _StoredSubject(Subject):
    sheet = _on_first_use("sheet")


class _StoredTexture(Texture):
    tile = _on_first_use("tile")


class _StoredLook(Look):
    sky, backdrop = _on_first_use("sky"), _on_first_use("backdrop")


def _stored(cls: type[_Art], decoders: Mapping[str, Callable[[], Array | None]], **known: Any) -> _Art:
    art = cls.__new__(cls)
    vars(art).update(known, _decoders=decoders)
    return art


def assemble(manifest: Mapping[str, Any], tensors: Mapping[str, Array]) -> Look:
    """`manifest` has every field of the newest version. Its sequences may be lists, as JSON's are."""

    def rgb(name: str) -> Callable[[], Array | None]:
        return partial(_decoded, tensors[name], "RGB") if name in tensors else lambda: None

    subjects, materials = {}, {}
    for i, entry in enumerate(manifest["subjects"]):
        names = (name for name in (*SUBJECT_FIELDS, "color", "fullness") if entry[name] is not None)
        sheet = partial(_sheet, tensors[f"subjects.{i}"], entry)
        known = {name: tuples(entry[name]) for name in names}
        subjects[entry["name"]] = _stored(_StoredSubject, {"sheet": sheet}, **known)
    for i, entry in enumerate(manifest["materials"]):
        tile = partial(_decoded, tensors[f"materials.{i}"], "RGB")
        known = entry | {"features": np.array(entry["features"], np.uint8)}
        materials[entry["name"]] = _stored(_StoredTexture, {"tile": tile}, **known)
    murals = tuple(
        _mural(entry, opened(tensors[f"murals.{i}"]), opened(tensors[f"layouts.{i}"]))
        for i, entry in enumerate(manifest["murals"])
    )
    measured = manifest["calibration"]
    look = _stored(
        _StoredLook,
        {"sky": rgb("sky"), "backdrop": rgb("backdrop")},
        **{name: manifest[name] for name in ("name", "period", "origin", "finish")},
        subjects=subjects,
        materials=materials,
        network={name: tensors[f"network.{name}"] for name in SHAPES},
        murals=murals,
        art=stored_art(tensors) if INDEX in tensors else UserArt(),
        calibration=measured and Calibration(**{name: tuples(value) for name, value in measured.items()}),
        has_sky="sky" in tensors,
        has_backdrop="backdrop" in tensors,
    )
    if manifest["checksum"] is None:  # only decoding can show damage
        for art in (look, *subjects.values(), *materials.values()):
            for name in vars(art)["_decoders"]:
                getattr(art, name)
    return look


def opened(data: Array) -> Image.Image:
    return Image.open(io.BytesIO(data.tobytes()), formats=[_WEBP])


def damaged(error: Exception) -> LookError:
    cause = str(error).partition("\n")[0][:200]
    return LookError(f"The file is not a look, or is damaged ({cause}). Make one with `agr fit`.")


def _decoded(data: Array, mode: str) -> Array:
    try:
        image = opened(data)
        return np.asarray(image if image.mode == mode else image.convert(mode))
    except OSError as error:
        raise damaged(error) from None


def _sheet(data: Array, entry: Mapping[str, Any]) -> Array:
    atlas, facings, phases = _decoded(data, "RGBA"), entry["facings"], entry["phases"]
    columns = entry["columns"] or phases
    side = atlas.shape[1] // columns
    cells = atlas.reshape(-1, side, columns, side, 4).swapaxes(1, 2)
    if columns == phases:
        return cells
    return cells.reshape(-1, side, side, 4)[: facings * phases].reshape(facings, phases, side, side, 4)


def _mural(entry: Mapping[str, Any], picture: Image.Image, layout: Image.Image) -> Mural:
    indices = np.array(layout.getchannel(0))
    if picture.size != layout.size or indices.max() >= len(entry["names"]):
        raise ValueError("a mural does not match its layout")
    return Mural(tuples(entry["corner"]), np.array(picture.convert("RGBA")), indices, tuples(entry["names"]))
