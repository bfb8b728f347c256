"""Sets the game's lines, stars and clouds against the user's ground, and not against its own fill."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields

from anygame_sdk.frame import Rgb, Shape
from anygame_sdk.looks.art.inlaying import BOLD, FAINT, inlaid
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.perception import difference
from anygame_sdk.looks.scenery.finished.coats import Choice, Coats
from anygame_sdk.looks.scenery.finished.figures import HOLE, STAR, Coat
from anygame_sdk.looks.scenery.finished.strokes import Fill, Fitting, Stroke, is_thin
from anygame_sdk.looks.settings.palette import is_neutral

_STAR, _PALE_STAR = 4, 8  # pixels a side, at most
_FEWEST_STARS = 12
_SAME = 2.0  # in CIELAB
_SHAPE_FIELDS = [field.name for field in fields(Shape) if not field.kw_only]


class InlaidCoats(Coats):
    """`coats`, where the user's `ground` has taken the place of `fill`. `arts` are by material."""

    def __init__(self, coats: Coats, arts: Sequence[MaterialArt | None], fill: Fill, ground: Rgb) -> None:
        vars(self).update(vars(coats))
        self._arts, self._fill, self._ground = arts, fill, ground

    def choose(self, stroke: Stroke, crowded: bool) -> Choice:
        choice, index = super().choose(stroke, crowded), stroke.material
        if type(stroke) is not Shape or stroke.blend != "normal":
            return choice
        art = self._arts[index] if index is not None and index < len(self._arts) else None
        if art and art.art in ("cloud", "glow") and art.role == "prop" and not art.is_chosen:
            return Choice(HOLE, drifts=True)  # the user has drawn a sky
        is_on_ground = art is None or art.role in ("marking", "backdrop") or index in self._fill.materials
        is_line = choice.coat.role == "marking" and choice.coat.surface != STAR and is_thin(stroke)
        if not (is_on_ground and is_line) or (art and art.role == "marking" and art.is_chosen):
            return choice
        raw = difference(stroke.color, self._fill.top)
        if raw < _SAME and art and art.hollow:
            return choice  # a grid that never showed
        is_on_other = raw < 3 * _SAME and (raw < _SAME or min(stroke.color) > 200)  # or it would not show
        apart = BOLD if is_on_other else max(0.7 * raw * stroke.alpha / 255, FAINT)
        color, alpha = inlaid(stroke.color, self._ground, round(apart))
        return choice._replace(coat=Coat("plain", "marking", color, alpha=alpha))


def dimmed_stars(strokes: Sequence[Stroke], size: tuple[int, int], ground: Rgb) -> Sequence[Stroke]:
    """A field of stars becomes motes, which still show speed. Pellets, which lie in rows, stay."""
    specks = {id(stroke): stroke for stroke in strokes if type(stroke) is Shape and _is_speck(stroke)}
    places = [{speck.box[axis] for speck in specks.values()} for axis in (0, 1)]
    if len(specks) < _FEWEST_STARS or any(
        len(own) < 0.6 * min(len(specks), side / 2) for own, side in zip(places, size, strict=True)
    ):
        return strokes
    color, alpha = inlaid((255, 255, 255), ground, FAINT)
    coat = Coat("plain", "marking", color, alpha=alpha)
    return [_in_coat(specks[id(stroke)], coat) if id(stroke) in specks else stroke for stroke in strokes]


def _is_speck(shape: Shape) -> bool:
    side = max(shape.box[2:])
    return side <= _STAR or (side <= _PALE_STAR and is_neutral(shape.color))


def _in_coat(shape: Shape, coat: Coat) -> Fitting:
    return Fitting(**{name: getattr(shape, name) for name in _SHAPE_FIELDS}, coat=coat)
