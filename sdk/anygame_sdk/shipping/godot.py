"""Writes a Cast's art as Godot 4 resources. Their paths are relative, so the folder may lie anywhere."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.format.export import PictureFiles, bled
from anygame_sdk.looks.look import Look
from anygame_sdk.shipping import Progress
from anygame_sdk.shipping.animations import LOOPED, RATE, Animations, kind_animations, material_tile

VERSION = 1
CAST, TILES = "cast.tres", "tiles.tres"
FILES = [CAST, TILES, "kind*.png", "kind*.tres", "material*.png"]

_MAX_SIDE = 16384  # Godot's limit
_TILE = 32  # pixels, or the largest side that divides this and every material's picture


class _Raw(str):
    """Text that is in Godot's syntax already."""


def write_resources(
    look: Look, cast: Cast, frames: Sequence[Frame], folder: Path, progress: Progress
) -> None:
    """A SpriteFrames for each kind, a TileSet with a source for each material, and the Cast."""
    pictures, links = PictureFiles(folder, _MAX_SIDE), list[str]()
    described = cast.to_json()
    kinds, materials = (
        {name: {key: art[key] for key in ("art", "source", "role")} for name, art in described[table].items()}
        for table in ("kinds", "materials")
    )
    for count, (kind, animations) in enumerate(kind_animations(look, cast, frames)):
        progress("Drawing the sprites", count / len(kinds))
        kinds[kind]["frames"] = _link(
            links, "SpriteFrames", _sprite_frames(kind, animations, pictures, folder)
        )
    tiles = {name: material_tile(look, cast, art) for name, art in cast.materials.items()}
    tiled = {name: tile for name, tile in tiles.items() if tile is not None}
    for number, (name, file) in enumerate(_tile_set(tiled, pictures, folder).items()):
        materials[name] |= {"texture": _link(links, "Texture2D", file), "tile_source": number}
    values = {"version": VERSION, "look": look.name, "setting": cast.setting, "view": cast.view}
    values |= {"kinds": kinds, "materials": materials, "tiles": _link(links, "TileSet", TILES)}
    _write(folder / CAST, "Resource", links, {f"metadata/{key}": value for key, value in values.items()})


def _sprite_frames(kind: str, animations: Animations, pictures: PictureFiles, folder: Path) -> str:
    cels = {cel.pixels.tobytes(): cel.pixels for cels in animations.values() for cel in cels}
    places, columns = {key: place for place, key in enumerate(cels)}, math.isqrt(len(cels) - 1) + 1
    height, width, _ = next(iter(cels.values())).shape
    sheet = np.zeros((math.ceil(len(cels) / columns) * (height + 2), columns * (width + 2), 4), np.uint8)
    corners = [(n % columns * (width + 2) + 1, n // columns * (height + 2) + 1) for n in range(len(cels))]
    for (x, y), pixels in zip(corners, cels.values(), strict=True):
        sheet[y : y + height, x : x + width] = pixels
    file, parts = pictures.add(f"kind {kind}", bled(sheet))["file"], list[str]()
    atlas = _link(parts, "Texture2D", file)
    regions = [_Raw(f"Rect2({x}, {y}, {width}, {height})") for x, y in corners]
    textures = [_inner(parts, "AtlasTexture", {"atlas": atlas, "region": region}) for region in regions]
    listed = [
        {
            "name": _Raw(f'&"{name}"'),
            "loop": name.startswith(LOOPED),
            "speed": float(RATE),
            "frames": [
                {"texture": textures[places[cel.pixels.tobytes()]], "duration": float(cel.ticks)}
                for cel in cels
            ],
        }
        for name, cels in animations.items()
    ]
    path = (folder / file).with_suffix(".tres")
    _write(path, "SpriteFrames", parts, {"resource_name": kind, "animations": listed})
    return path.name


def _tile_set(tiles: Mapping[str, Array], pictures: PictureFiles, folder: Path) -> dict[str, str]:
    """Returns each material's picture, in the order of their sources."""
    files = {name: pictures.add(f"material {name}", tile)["file"] for name, tile in tiles.items()}
    side, parts = math.gcd(_TILE, *map(len, tiles.values())), list[str]()
    side = side if side >= 8 else math.gcd(*map(len, tiles.values()))
    size, textures = _Raw(f"Vector2i({side}, {side})"), [_link(parts, "Texture2D", f) for f in files.values()]
    values: dict[str, object] = {"tile_size": size}
    for number, (name, tile) in enumerate(tiles.items()):
        cells = {f"{x}:{y}/0": 0 for y, x in np.ndindex(len(tile) // side, len(tile) // side)}
        source = {"resource_name": name, "texture": textures[number], "texture_region_size": size}
        values[f"sources/{number}"] = _inner(parts, "TileSetAtlasSource", source | cells)
    _write(folder / TILES, "TileSet", parts, values)
    return files


def _link(parts: list[str], type_name: str, file: str) -> _Raw:
    parts.append(f'[ext_resource type="{type_name}" path="{file}" id="{len(parts) + 1}"]')
    return _Raw(f'ExtResource("{len(parts)}")')


def _inner(parts: list[str], type_name: str, values: Mapping[str, object]) -> _Raw:
    parts.append(_section(f'sub_resource type="{type_name}" id="{len(parts) + 1}"', values))
    return _Raw(f'SubResource("{len(parts)}")')


def _write(path: Path, type_name: str, parts: list[str], values: Mapping[str, object]) -> None:
    sections = [f'[gd_resource type="{type_name}" format=3]', *parts, _section("resource", values)]
    path.write_text("\n\n".join(sections) + "\n", "utf-8", "replace", newline="\n")


def _section(header: str, values: Mapping[str, object]) -> str:
    return "\n".join([f"[{header}]", *(f"{key} = {_literal(value)}" for key, value in values.items())])


def _literal(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",\n".join(map(_literal, value)) + "]"
    return value if isinstance(value, _Raw) else json.dumps(value, ensure_ascii=False)
