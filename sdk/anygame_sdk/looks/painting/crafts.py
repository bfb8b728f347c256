"""What a kind's own shapes are carved as, where its name, its role or its fellows say more than they do."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from anygame_sdk.frame import Entity, Frame, Shape
from anygame_sdk.looks.cast import KindArt
from anygame_sdk.looks.casting.kind_names import read_name
from anygame_sdk.looks.casting.words import stems, words_in
from anygame_sdk.looks.painting.accessories import Stroke, is_glow, union
from anygame_sdk.looks.painting.carving import BALL, HANGING, MOSAIC, PIPE, STANDING
from anygame_sdk.looks.painting.things import BUMPER, FOE, FRIEND, PADDLE, ROOF, WALL

_CRAFTS = {
    PADDLE: stems("kind_words", "paddles"),
    WALL: stems("kind_words", "walls"),
    ROOF: stems("kind_words", "roofs"),
    BUMPER: stems("kind_words", "bumpers"),
    MOSAIC: stems("kind_words", "flats"),
}
_BAR = 3.2  # times as long as it is thick
_MOST_PADDLES = 2


def craft_of(kind: str, part: KindArt, side_on: bool, is_labelled: bool) -> str:
    """The role in which its shapes are carved, if that is not its Cast's."""
    name, craft = read_name(kind), part.carving or _named(kind)
    if craft:
        return "" if craft == ROOF and side_on else craft
    if name.part == "ball" and part.role == "shot":
        return BALL
    if is_labelled:  # a face would lie under its number
        return ""
    if part.role == "hero" and (name.part == "hero" or side_on):
        return FRIEND
    return FOE if part.role == "enemy" and name.hostile else ""


def is_paddle(entity: Entity, frame: Frame, kinds: Mapping[str, KindArt]) -> bool:
    """Whether it is a bar with no telling name, alone or one of a pair, in a game with a ball."""
    short, long = sorted(entity.box[2:])
    name = read_name(entity.kind)
    if (
        not _BAR * short < long < 0.45 * max(frame.size)
        or _named(entity.kind)
        or "brick" in words_in(name.family)
    ):
        return False
    like = sum(sorted(other.box[2:]) == [short, long] for other in frame.entities)
    has_ball = any(read_name(kind).part == "ball" for kind in kinds)
    return has_ball and like <= _MOST_PADDLES and name.part not in ("goal", "obstacle", "shot", "pickup")


@lru_cache(maxsize=1024)
def _named(kind: str) -> str:
    name = read_name(kind)
    return next((role for role, words in _CRAFTS.items() if (name.noun or name.part_word) in words), "")


def as_one(strokes: tuple[Stroke, ...]) -> tuple[Stroke, ...]:
    """A paddle or a ball without the game's glow, and as one box if it was pieced together in one colour."""
    solids = [stroke for stroke in strokes if isinstance(stroke, Shape) and stroke.alpha == 255]
    if solids:
        strokes = tuple(each for each in strokes if each in solids or not is_glow(each))
    if len(solids) < 3 or solids[0].form != "rect" or len({solid.color for solid in solids}) > 1:
        return strokes
    x, y, width, height = box = union([solid.box for solid in solids])
    if math.prod(max((solid.box[2:] for solid in solids), key=math.prod)) < 0.4 * width * height:
        return strokes
    return (replace(solids[0], box=box, points=((x, y), (x + width, y + height))),)


def pipe_of(entity: Entity, strokes: tuple[Stroke, ...]) -> tuple[list[Stroke], str] | None:
    """The lengths of a pipe that is drawn as plain boxes, and their role."""
    shapes = [stroke for stroke in strokes if isinstance(stroke, Shape) and stroke.form in ("rect", "line")]
    if not read_name(entity.kind).is_pipe or len(shapes) < len(strokes):
        return None
    solids = [shape for shape in shapes if shape.form == "rect" and not shape.width]
    widest = max((solid.box[2] for solid in solids), default=0)
    lengths: list[Stroke] = [
        solid for solid in solids if solid.box[2] > max(0.6 * widest, 8) and solid.box[3] > 6
    ]
    if not lengths or widest > 200:
        return None
    return lengths, PIPE if len(lengths) > 1 else HANGING if entity.box[1] <= 0 else STANDING
