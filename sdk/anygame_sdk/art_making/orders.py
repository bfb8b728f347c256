"""What an image model is asked for: a prompt for each picture, and the game's own shapes to follow."""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PIL import Image, ImageOps

from anygame_sdk.art_making.commission import Commission
from anygame_sdk.art_making.needs import BACKDROP, KindNeed, MaterialNeed
from anygame_sdk.art_making.providers import Request
from anygame_sdk.art_making.retouching import cut_out, repeated_across, seamless
from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.art.index import ArtIndex
from anygame_sdk.looks.art.naming import key_of
from anygame_sdk.looks.perception import difference
from anygame_sdk.names import NameTable, split_words, with_class

_SIDE = 1024  # a picture has about as many pixels as a square of this
_MULTIPLE = 16
_LONGEST = 2.9  # of its sides, over the other
_FILL = 0.8  # of a picture's sides, that a sprite takes
_KEPT = 512  # pixels along a sprite's or a tile's longer side, in the folder
_KEYS: dict[str, Rgb] = {"magenta": (255, 0, 255), "green": (0, 255, 0), "blue": (0, 0, 255)}
_MANNER = "Draw it in exactly the art style, palette and line weight of image 2. No text or watermark."
_POSES = {
    "figure": "It is seen from the side, whole, upright and facing right.",
    "top": "It is seen from straight above, pointing right.",
    "stretch": "It fills its rectangle to the corners, seen head-on, with a plain middle.",
    "repeat": "It is one square block, seen head-on, and copies of it will be laid side by side.",
}


@dataclass(frozen=True)
class Order:
    """One picture for the folder."""

    name: str  # of its kind or material, or BACKDROP
    path: str  # within the folder
    own_files: Sequence[str]  # those that are named for it already
    has_art: bool
    request: Callable[[bytes], Request]  # given the style picture
    retouch: Callable[[Array], Image.Image]  # given what came, as RGBA


def style_request(job: Commission, prompt: str) -> Request:
    """One busy frame, repainted. Every other picture follows it, so that they agree."""
    frame = job.frames[job.needs.moments[len(job.needs.moments) // 2]]
    size = _canvas(*frame.size)
    words = (
        f"Repaint this placeholder screenshot of a 2D game as finished game art. The theme: {prompt}. "
        "Keep the layout, and every thing's place, size and main colour. Characters are bold and outlined, "
        "and the scenery is calmer than they are. No text or interface."
    )
    return Request(words, size, [_png(Image.fromarray(frame.passes["color"]).resize(size))])


def orders_for(job: Commission, prompt: str, has_alpha: bool) -> Iterator[Order]:
    """`Enemy.fast` comes before `Enemy`, whose file would seem to cover it if the work were broken off."""
    index, needs = ArtIndex(job.files), job.needs
    rivals = {key_of(name) for need in needs.kinds for name in with_class(need.name)}
    chosen = NameTable(job.config.casting.kinds), NameTable(job.config.casting.materials)
    for kind in sorted(needs.kinds, key=lambda need: -need.name.count(".")):
        if not chosen[0].get(*with_class(kind.name)):
            points = ".right" * (kind.sort == "top" or (kind.sort == "figure" and kind.art.role == "shot"))
            yield Order(
                kind.name,
                f"{kind.stem}{points}.png",
                [path for path, _ in index.find("sprite", kind.name, rivals)],
                bool(index.for_kind(kind.name, rivals)) or kind.art.source == "user",
                partial(_sprite, job, kind, prompt, has_alpha),
                lambda rgba: _reduced(cut_out(rgba)),
            )
    wanted = [need for need in needs.materials if need.stem and not chosen[1].get(need.name)]
    for material in (need for need in wanted if need.stem != BACKDROP):
        own = [path for path, tags in index.find("material", material.name) if not tags.view]
        yield Order(
            material.name,
            f"{material.stem}.png",
            own,
            bool(own) or material.art.source == "user",
            partial(_tile, job, material, prompt),
            lambda rgba: Image.fromarray(seamless(np.asarray(_reduced(rgba[..., :3])))),
        )
    for material in [need for need in wanted if need.stem == BACKDROP][:1]:
        yield Order(
            BACKDROP,
            f"{BACKDROP}.png",
            index.paths["backdrop"],
            bool(index.backdrops),
            partial(_backdrop, job, material, prompt),
            lambda rgba: Image.fromarray((repeated_across if needs.scrolls[0] else np.array)(rgba[..., :3])),
        )


def _sprite(job: Commission, need: KindNeed, prompt: str, has_alpha: bool, style: bytes) -> Request:
    shape = _own_picture(job, need)
    shape = shape.resize((min(shape.size),) * 2) if need.sort == "repeat" else shape
    size, key = (
        _canvas(*shape.size),
        max(_KEYS, key=lambda name: _distance(_KEYS[name], [need.shown, *need.colors])),
    )
    shape = ImageOps.contain(shape, (round(_FILL * size[0]), round(_FILL * size[1])))
    sheet = Image.new("RGBA", size, (*_KEYS[key], 0 if has_alpha else 255))
    sheet.alpha_composite(shape, ((size[0] - shape.width) // 2, (size[1] - shape.height) // 2))
    behind = "a transparent background" if has_alpha else f"a flat, pure {key} background"
    words = (
        f"Redraw the placeholder in image 1 as one finished 2D game sprite: {_subject(job, need.name)}, "
        f"a {need.art.role} in a game whose theme is: {prompt}. {_POSES[need.sort]} Keep its proportions, "
        f"and its main colour, {_hex(need.shown)}. It will be {max(need.size)} pixels long, so give it a "
        f"bold outline and few details. It is alone on {behind}, with no shadow or ground. {_MANNER}"
    )
    return Request(words, size, [_png(sheet), style], transparent=True)


def _tile(job: Commission, need: MaterialNeed, prompt: str, style: bytes) -> Request:
    view = "from the side" if job.needs.cast.view == "side" else "from straight above"
    words = (
        f"Fill image 1 from edge to edge with a seamless, repeating texture for the {need.art.role} of a 2D "
        f"game, seen {view}: {_subject(job, need.name, need.art.role)}. The theme: {prompt}. Stay as light "
        f"or dark as image 1, and near its colour, {_hex(need.color)}. It is evenly lit and low in contrast, "
        f"with no characters, objects, border or perspective. {_MANNER}"
    )
    return Request(words, (_SIDE, _SIDE), [_png(Image.new("RGB", (256, 256), need.color)), style])


def _backdrop(job: Commission, need: MaterialNeed, prompt: str, style: bytes) -> Request:
    size = _canvas(*job.needs.size)
    words = (
        f"Fill image 1 from edge to edge with the far background of a 2D game. The theme: {prompt}. Stay as "
        "light or dark as image 1. It is hazy and low in contrast, and its left side continues its right. "
        f"It has no characters, platforms or foreground. {_MANNER}"
    )
    return Request(words, size, [_png(Image.new("RGB", _canvas(*size, side=256), need.color)), style])


def _own_picture(job: Commission, need: KindNeed) -> Image.Image:
    """The kind as the game drew it, pointing right."""
    entity, frame = need.sighting.entity, job.frames[need.sighting.place]
    mask = (frame.passes["instance"] == entity.id) * np.uint8(255)
    picture = Image.fromarray(np.dstack([frame.passes["color"], mask]))
    if not (box := picture.getbbox()):
        return Image.new("RGBA", need.size, need.colors[0])
    picture = ImageOps.contain(picture.crop(box), (_KEPT, _KEPT), Image.Resampling.NEAREST)
    if need.sort == "top" or (need.sort == "figure" and need.art.role == "shot"):
        heading = entity.heading if need.art.facing is None else need.art.facing
        picture = picture.rotate(math.degrees(heading), expand=True)
    elif entity.flip:
        picture = ImageOps.mirror(picture)
    return picture.crop(picture.getbbox())


def _subject(job: Commission, name: str, otherwise: str = "") -> str:
    """A material's name is mostly only its colour."""
    described = NameTable(job.config.descriptions).get(*with_class(name))
    return (described or (otherwise if "-" in name else "") or " ".join(split_words(name)) or name)[:300]


def _canvas(width: int, height: int, side: int = _SIDE) -> tuple[int, int]:
    stretch = math.sqrt(min(max(width / height, 1 / _LONGEST), _LONGEST))
    across, down = (int(side * factor / _MULTIPLE) * _MULTIPLE for factor in (stretch, 1 / stretch))
    return across, down


def _distance(key: Rgb, colors: Sequence[Rgb]) -> float:
    """Any that is far enough will do, and the first is the rarest in art."""
    return min(90.0, *(difference(key, color) for color in colors))


def _hex(color: Rgb) -> str:
    return f"#{bytes(color).hex()}"


def _reduced(pixels: Array) -> Image.Image:
    picture = Image.fromarray(pixels)
    picture.thumbnail((_KEPT, _KEPT), Image.Resampling.HAMMING)
    return picture


def _png(picture: Image.Image) -> bytes:
    picture.save(data := io.BytesIO(), "PNG", compress_level=3)
    return data.getvalue()
