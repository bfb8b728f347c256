"""Icons that stand for one of the game's kinds, as in a shop, and so show that kind's art."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Blit, Box, Frame, Picture, Rgb, Shape
from anygame_sdk.frame.cutouts import extent
from anygame_sdk.frame.drawing import DrawnPasses
from anygame_sdk.looks import library
from anygame_sdk.looks.art.values import ArtFile
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.hud.boxes import meets, middle, widened
from anygame_sdk.looks.hud.canvas import Pieces
from anygame_sdk.looks.hud.pictures import Pasted
from anygame_sdk.looks.hud.reading import Element, Stroke
from anygame_sdk.looks.hud.skins import Skin
from anygame_sdk.looks.hud.user_art import user_icon, user_portrait
from anygame_sdk.looks.hud.widgets import Placement
from anygame_sdk.looks.look import Look, Subject
from anygame_sdk.looks.user_cels import Dye
from anygame_sdk.names import split_words

_ALIKE = 14  # levels by which the thumbnails of one picture at two sizes may differ
_LARGEST = 128  # pixels a side, of an icon


class Portrait(NamedTuple):
    """A look's subject, a user's file or the library's drawing of this name, at rest in a square."""

    art: Subject | ArtFile | str
    side: int
    view: str = "side"
    color: Rgb | None = None
    tint: bool = False
    flip: bool = False

    def draw(self, skin: Skin) -> Pieces:
        size = self.side, self.side
        if isinstance(self.art, ArtFile):
            return user_portrait(skin, self.art, self.side, Dye(self.color, self.tint), self.flip)
        if isinstance(self.art, str):
            if self.color is None and (own := user_icon(skin, self.art, self.side, Dye())):
                return own
            pixels = library.picture(
                self.art, skin.finish, size, view=self.view, color=self.color, tint=self.tint, flip=self.flip
            )
            return ((Bitmap(np.minimum(pixels, pixels[..., 3:])), (0, 0)),)
        rgba = self.art.sheet[len(self.art.sheet) // 8, 0]
        image = Image.fromarray(rgba[extent(rgba[..., 3] > 150) or np.s_[:, :]])
        width, height = (max(round(side * self.side / max(image.size)), 1) for side in image.size)
        picture = Picture.of(np.asarray(image.resize((width, height), Image.Resampling.LANCZOS)))
        ((bitmap, _),) = Pasted(picture, picture.size).draw(skin)
        return ((bitmap, ((self.side - width) // 2, (self.side - height) // 2)),)


class _Sample(NamedTuple):
    strokes: Sequence[Stroke]
    team: Rgb | None
    color: Rgb


class Shop:
    """Knows how the game drew the first of each kind that it has shown."""

    def __init__(self, look: Look) -> None:
        self._look, self._cast = look, Cast()
        self._samples: dict[str, _Sample] = {}
        self.version = 0  # it changes whenever an icon might

    def watch(self, frame: Frame, cast: Cast) -> None:
        if cast is not self._cast:
            self.version += (cast.kinds, cast.view) != (self._cast.kinds, self._cast.view)
            self._cast = cast
        if len(self._samples) < len(frame.kinds) and isinstance(frame.stored, DrawnPasses):
            for kind, entity in {e.kind: e for e in frame.entities if e.kind not in self._samples}.items():
                self._samples[kind] = _Sample(frame.drawing.of(entity).strokes, entity.team, entity.color)
                self.version += 1

    def portraits(self, elements: Sequence[Element]) -> dict[Element, Placement]:
        """Icons that differ keep their own shapes rather than become one kind's art."""
        icons = [
            each for each in elements if each.role in ("icon", "picture") and max(each.box[2:]) <= _LARGEST
        ]
        kinds = [kind for kind in self._cast.kinds if self._art(kind, 1, None)] if icons else []
        texts = [each for each in elements if each.role == "text"] if kinds else []
        found: dict[str, list[tuple[Element, Element | None]]] = {}
        for icon in icons if kinds else ():
            label = _label_of(icon, texts)
            scores = sorted([(0, ""), *((self._likeness(kind, icon, label), kind) for kind in kinds)])
            if scores[-1][0] > scores[-2][0]:
                found.setdefault(scores[-1][1], []).append((icon, label))
        placements = {}
        for kind, matches in found.items():
            for icon, label in matches if len({_paints(icon.strokes) for icon, _ in matches}) == 1 else ():
                x, y, side, _ = _room(icon.box, label)
                own = icon.strokes[0].color if isinstance(icon.strokes[0], Shape) else None
                if portrait := self._art(kind, side, own):
                    placements[icon] = Placement(portrait, x, y, icon.strokes[0].alpha)
        return placements

    def mascots(self, side: int) -> list[Portrait]:
        """The hero and then an enemy, facing each other, as far as there are drawings of them."""
        found: list[Portrait] = []
        for roles in (("hero", "tower", "vehicle"), ("enemy", "vehicle", "pickup")):
            kinds = (kind for role in roles for kind, art in self._cast.kinds.items() if art.role == role)
            portraits = (_as_mascot(each) for kind in kinds if (each := self._art(kind, side, None)))
            if drawn := next(
                (each for each in portraits if not isinstance(each.art, Subject) and each not in found), None
            ):
                found.append(drawn._replace(flip=bool(found)))
        return found

    def _art(self, kind: str, side: int, own: Rgb | None) -> Portrait | None:
        """None if the kind keeps the game's own shapes, or is a recoloured subject."""
        art, sample = self._cast.kinds[kind], self._samples.get(kind)
        if art.source in ("library", "user"):
            tint = bool(art.keeps_color or art.dye or (sample and sample.team))
            color = art.dye or (sample.team or sample.color if sample else own)
            drawn = self._look.art.files[art.files[0][0]] if art.files else art.art
            return Portrait(drawn, side, "top" if self._cast.view == "top" else "side", color, tint)
        subject = (
            self._look.subjects.get(art.art)
            if art.source == "look" and not (art.dye or art.keeps_color)
            else None
        )
        return Portrait(subject, side) if subject else None

    def _likeness(self, kind: str, icon: Element, label: Element | None) -> int:
        """0 if there is too little to go on. One plain shape could be anything, unless it is for sale."""
        words = set(split_words(kind.rpartition(".")[2]))
        words = words - {"tower"} or words
        score = len(words) if label and words and words <= set(split_words(label.text.words)) else 0
        score *= icon.role == "icon" and self._cast.kinds[kind].role not in ("shot", "burst")
        if (sample := self._samples.get(kind)) and sample.strokes:
            main, body = icon.strokes[0], max(sample.strokes, key=lambda each: each.box[2] * each.box[3])
            if isinstance(main, Blit):
                return 8 * (isinstance(body, Blit) and _is_alike(main.picture, body.picture))
            is_plain = len(icon.strokes) == 1 and main.form != "polygon"
            if not is_plain and {*_paints([body])} <= {*_paints(icon.strokes)} <= {*_paints(sample.strokes)}:
                return score + 8
            is_sold = (
                label is not None
                and any(map(str.isalpha, label.text.words))
                and self._cast.kinds[kind].role == "tower"
            )
            score += 2 * (is_sold and main.color == (body.color if isinstance(body, Shape) else sample.color))
        return score


def _as_mascot(portrait: Portrait) -> Portrait:
    """A creature shows its face. A machine is seen as in play, where from the side it would be another."""
    is_machine = isinstance(portrait.art, str) and library.LIBRARY[portrait.art].plan in ("craft", "wheeled")
    return portrait if is_machine else portrait._replace(view="side")


def _paints(strokes: Sequence[Stroke]) -> tuple[object, ...]:
    return tuple((each.form, each.color) if isinstance(each, Shape) else each.picture for each in strokes)


def _label_of(icon: Element, texts: Sequence[Element]) -> Element | None:
    """The nearest text on its panel that follows it, beside it or below."""
    x, y, width, height = icon.box
    beside, below = (x + width, y, width // 2 + 16, height), (x, y + height, width, height // 2 + 12)
    near = [
        each
        for each in texts
        if each.parent is icon.parent and (meets(each.box, beside) or meets(each.box, below))
    ]
    return min(near, key=lambda each: (not meets(each.box, beside), each.box[1], each.box[0]), default=None)


def _room(box: Box, label: Element | None) -> Box:
    """A square a little larger than the icon, and no smaller than its label is high, clear of that label."""
    side = max(round(max(box[2:]) * 1.25), label.box[3] + 3 if label else 0)
    x, y, _, _ = widened(middle(box), side // 2)
    if label and label.box[0] >= box[0] + box[2]:
        x = min(x, label.box[0] - side)
    elif label:
        y = min(y, label.box[1] - side + 2)
    return x, y, side, side


@lru_cache(maxsize=1024)
def _is_alike(one: Picture, other: Picture) -> bool:
    return one == other or float(np.abs(_thumbnail(one) - _thumbnail(other)).mean()) < _ALIKE


@lru_cache(maxsize=256)
def _thumbnail(picture: Picture) -> Array:
    image = Image.fromarray(picture.pixels).convert("RGBa").resize((8, 8), Image.Resampling.BOX)
    return np.frombuffer(image.tobytes(), np.uint8).astype(np.int16)
