"""What a game itself drew for a kind: how large it is, how much care went into it, and in what shape."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Literal

import numpy as np

from anygame_sdk.frame import Array, Entity, Frame, Rgb
from anygame_sdk.frame.cutouts import extent
from anygame_sdk.frame.picture import words_of
from anygame_sdk.frame.strokes import Blit, Shape, Text
from anygame_sdk.looks.finishes.masks import grown, padded

#: A box or a disc; a few shapes; a figure that its maker took trouble over; or a real sprite.
Detail = Literal["bare", "simple", "detailed", "sprite"]

LINES, CELLS, VARIED, GRID = (
    "it is made of lines",
    "it is made of cells",
    "its proportions vary",
    "it lies in a grid",
)

PIECES = "it is in separate pieces"
PAIR, HOLLOW = "it is two cells", "it is a hole"
MOUTH = "its mouth shows its heading"

_PLAIN = ("rect", "circle", "ellipse")
_DETAILED = 12  # shapes. Fewer are only a body, a head, eyes and limbs
_BOXED = 0.62  # the share of a figure that its body fills, if the rest is only a face and stubs
_FEW_COLORS = 7
_SAMPLE = 48  # pixels a side that are read of a picture
_FRINGE = 3  # pixels
_COMPARED = 24  # entities of a kind
_UNLIKE = 1.6  # proportions that differ by this factor are those of walls or pipes, not of one thing


@dataclass(frozen=True, slots=True)
class Figure:
    width: float  # in pixels, before rotation
    height: float
    detail: Detail = "bare"
    pictured: bool = False  # it is a picture, and not only shapes
    boxed: bool = False  # it is one box or disc, with at most a face and stubby limbs
    pointed: bool = False  # its body shows which way it faces, as a triangle does
    outline: str = ""  # why its outline matters, if it does: one of the reasons above
    marked: bool = False  # it bears a sign that art would hide, or has a ring round it
    is_disc: bool = False
    numbered: bool = False  # a number is written across it

    @property
    def length(self) -> float:
        return max(self.width, self.height)

    @property
    def elongation(self) -> float:
        return self.length / min(self.width, self.height)


def figure_of(frame: Frame, entities: Sequence[Entity]) -> Figure | None:
    """The figure of one kind's `entities`, from the one that is seen best. None if even that is hidden."""
    entities = nlargest(_COMPARED, entities, key=lambda each: each.visible > 0.95)
    entity = max(entities, key=lambda each: (each.state != "die", round(each.visible, 1)))
    try:
        drawn = frame.drawing.of(entity)
        strokes, body, effects = drawn.strokes, drawn.body, drawn.effects
    except KeyError:  # the frame has neither strokes nor the passes to cut them from
        strokes = body = effects = ()
    if not strokes and frame.has_strokes("entities"):
        return None
    shapes = [stroke for stroke in body if isinstance(stroke, Shape)]
    pictured = any(isinstance(stroke, Blit) and not isinstance(stroke, Text) for stroke in body)
    pointed = any(shape.form == "polygon" and len(shape.points) <= 4 for shape in shapes[:1])
    return Figure(
        *_full_size(entity, shapes, strokes),
        _detail(strokes, frame.has_strokes("entities")),
        pictured,
        _is_boxed(strokes),
        pointed,
        PIECES
        if _is_in_pieces(strokes)
        else MOUTH
        if mouth_of(strokes) is not None
        else HOLLOW
        if _is_hole(strokes)
        else _outline(shapes, entities) or (PAIR if _is_pair(strokes) else ""),
        bool(body) and frame.has_strokes("entities") and _is_marked(body[0], [*strokes, *effects]),
        any(shape.form in ("circle", "ellipse") or len(shape.points) > 8 for shape in shapes[:1]),
        bool(body) and any(_is_number(stroke, body[0]) for stroke in (*strokes, *effects)),
    )


def turn_of(frame: Frame, entity: Entity) -> float | None:
    """An angle that changes when the game draws the entity's body turned, if there is one."""
    body = frame.drawing.of(entity).body if frame.has_strokes("entities") else ()
    if not body:
        return None
    if isinstance(body[0], Blit):
        return body[0].rotation or 0.0
    corners = np.array(body[0].points)
    x, y = corners[0] - corners.mean(axis=0)
    return math.atan2(y, x) if body[0].form == "polygon" else None


def boldest_color(frame: Frame, entity: Entity) -> Rgb | None:
    """The pure colour that a figure wears most of. Its mean is mud, and its largest shape may be its face."""
    areas = Counter[Rgb]()
    for stroke in frame.drawing.of(entity).strokes if frame.has_strokes("entities") else ():
        if isinstance(stroke, Shape):
            areas[stroke.color] += math.prod(stroke.box[2:]) * (not stroke.width)
        elif not isinstance(stroke, Text):
            pixels = _sampled(stroke.picture.pixels)
            areas.update(map(tuple, pixels[pixels[..., 3] > 200][:, :3].tolist()))
    return next((color for color, _ in areas.most_common(4) if is_pure(color)), None)


def is_pure(color: Rgb) -> bool:
    return max(color) > 150 and min(color) < 0.45 * max(color)


def size_of(entity: Entity) -> tuple[float, float]:
    width, height = entity.size[:2] if min(entity.size[:2]) > 0 else entity.box[2:]
    return max(width, 1), max(height, 1)


def _full_size(entity: Entity, body: Sequence[Shape], strokes: Sequence[Shape | Blit]) -> tuple[float, float]:
    """A body may be only the shirt of a figure that is stacked from boxes and ovals."""
    width, height = size_of(entity)
    solid = [
        each
        for each in strokes
        if isinstance(each, Shape) and each.form in _PLAIN and each.alpha == 255 and not each.width
    ]
    if len(solid) < 3 or not body or body[0].form not in _PLAIN or _extent(solid, 1) < 1.5 * height:
        return width, height
    return max(min(_extent(solid, 0), 1.5 * width), width), _extent(solid, 1)


def _detail(strokes: Sequence[Shape | Blit], exact: bool) -> Detail:
    shapes = [stroke for stroke in strokes if isinstance(stroke, Shape)]
    pictures = [stroke for stroke in strokes if isinstance(stroke, Blit) and not isinstance(stroke, Text)]
    largest = max(pictures, key=lambda each: math.prod(each.box[2:]), default=None)
    found = _picture_detail(largest.picture.pixels, exact) if largest else "bare"
    if found in ("sprite", "detailed"):
        return found
    if len(shapes) >= _DETAILED and len({shape.color for shape in shapes}) > 2:
        return "detailed"
    return "simple" if len(shapes) > 2 else found


def _picture_detail(rgba: Array, exact: bool) -> Detail:
    """Games also put plain shapes on surfaces. Pixels that are not `exact` may have a video's noise."""
    rgba = _sampled(rgba if exact else _without_fringe(rgba))
    rgb, solid = rgba[..., :3].astype(np.int32), rgba[..., 3] > 200
    if solid.sum() < 16:
        return "bare"
    _, counts = np.unique((rgb[solid] >> (1 if exact else 4)) @ (1 << 16, 1 << 8, 1), return_counts=True)
    shares = np.sort(counts)[::-1] / solid.sum()
    colors = int((shares > 0.015).sum())
    edges, runs = np.maximum(_crossings(rgb, solid), _crossings(rgb.swapaxes(0, 1), solid.T))
    is_drawn = exact and 1 < len(shares) <= _FEW_COLORS and bool(edges < 5) and _is_fine(rgb, solid)
    is_shaded = shares[:3].sum() < 0.8 and (len(shares) >= 8 if exact else edges > 1.5)
    if is_shaded or (colors >= 3 and edges > 4) or (runs > 1.9 and solid.mean() > 0.4):
        return "simple" if is_drawn else "sprite"
    if colors >= 4 and edges > 2.5 and not is_drawn:
        return "detailed"
    return "simple" if colors > 2 else "bare"


def _is_fine(rgb: Array, solid: Array) -> bool:
    """Whether it is too large for pixel art, and is not pixel art enlarged."""
    changes: Array = np.abs(np.diff(rgb * solid[..., None], axis=0)).sum(axis=(1, 2)) > 0
    return min(solid.shape) >= 18 and max(solid.shape) >= 30 and bool((changes[1:] & changes[:-1]).any())


def _without_fringe(rgba: Array) -> Array:
    """A video blends a shape's edge with its ground, and spreads their colours further still."""
    outside = grown(~padded((rgba[..., 3] > 200) * np.uint8(255), _FRINGE), _FRINGE)
    return rgba * (outside[_FRINGE:-_FRINGE, _FRINGE:-_FRINGE, None] == 0)


def _crossings(rgb: Array, solid: Array) -> tuple[float, float]:
    """In a mean row: the changes of colour, and the separate runs of solid pixels."""
    changes = (np.abs(np.diff(rgb, axis=1)).max(axis=2) > 24) & solid[:, 1:] & solid[:, :-1]
    runs = (solid[:, 1:] & ~solid[:, :-1]).sum() + solid[:, 0].sum()
    return changes.sum() / len(solid), runs / len(solid)


def _outline(body: Sequence[Shape], entities: Sequence[Entity]) -> str:
    if body and all(shape.form in ("line", "arc") for shape in body):
        return LINES
    if body:
        (_, width, height), cells = Counter((s.form, *s.box[2:]) for s in body).most_common(1)[0]
        across, down = (_extent(body, axis) for axis in (0, 1))
        if cells >= max(3, 0.7 * len(body)) and across * down > 2.5 * width * height:
            return CELLS
    whole = [entity for entity in entities if entity.visible > 0.95 and entity.state != "die"]
    sizes = [size_of(entity) for entity in whole]
    ratios = [max(size) / min(size) for size in sizes]
    if ratios and max(ratios) > max(_UNLIKE * min(ratios), 2):
        return VARIED
    return GRID if _is_tiled(whole) else ""


def _is_pair(strokes: Sequence[Shape | Blit]) -> bool:
    """Whether it is two like squares or discs side by side, with details."""
    boxes = nlargest(2, {stroke.box for stroke in strokes}, key=lambda box: box[2] * box[3])
    if len(boxes) < 2 or len({*boxes[0][2:], *boxes[1][2:]}) > 1:
        return False
    return math.dist(boxes[0][:2], boxes[1][:2]) > 0.9 * boxes[0][2]


def _is_hole(strokes: Sequence[Shape | Blit]) -> bool:
    """Whether it is a black oval in a rim: where a creature of its name will come out."""
    ovals = [each for each in strokes[:2] if isinstance(each, Shape) and each.form == "ellipse"]
    if len(ovals) < 2 or max(ovals[1].color) > 50 or not _is_centred(ovals[1], ovals[0]):
        return False
    return ovals[1].box[2] > max(1.6 * ovals[1].box[3], 0.6 * ovals[0].box[2])


def mouth_of(strokes: Sequence[Shape | Blit]) -> float | None:
    """The bearing of a wedge that a disc lacks, which is either left out or painted over in black."""
    shapes = [stroke for stroke in strokes[:3] if isinstance(stroke, Shape) and stroke.points]
    if not shapes or shapes[0].form not in ("circle", "ellipse", "polygon"):
        return None
    (x, y, width, height), is_cut = shapes[0].box, shapes[0].form == "polygon"
    for shape in shapes[:1] if is_cut else shapes[1:]:
        if shape.form == "polygon" and (len(shape.points) > 8 if is_cut else max(shape.color) < 40):
            corners = (np.array(shape.points) @ (1, 1j) - complex(x + width / 2, y + height / 2)) / max(
                width, height, 1
            )
            reach = np.sort(abs(corners))
            if reach[0] < 0.15 and reach[min(2, len(reach) - 1)] > 0.38:
                return float(np.angle(-corners.mean() if is_cut else corners.mean()))
    return None


def _is_marked(body: Shape | Blit, strokes: Sequence[Shape | Blit]) -> bool:
    if isinstance(body, Blit):
        rgb = _sampled(body.picture.pixels)[..., :3].astype(np.int32)
        middle = rgb[len(rgb) // 4 : -(len(rgb) // 4), rgb.shape[1] // 4 : -(rgb.shape[1] // 4)]
        if middle.size and (np.abs(middle - np.median(middle, (0, 1))).max(axis=2) > 60).mean() > 0.08:
            return True
    return any(_is_sign(stroke, body) for stroke in strokes)


def _is_sign(stroke: Shape | Blit, body: Shape | Blit) -> bool:
    """Whether it is a ring round `body`, or a polygon on it such as a bolt or a star."""
    if not isinstance(stroke, Shape) or not _is_centred(stroke, body):
        return False
    wider = stroke.box[2] - body.box[2]
    if stroke.form == "polygon":
        return len(stroke.points) > 4 and wider < -0.2 * body.box[2]
    return stroke.form == "circle" and bool(stroke.width) and 2 < wider < 0.5 * body.box[2]


def _is_number(stroke: Shape | Blit, body: Shape | Blit) -> bool:
    is_large = stroke.box[3] > 0.35 * body.box[3]
    return (
        isinstance(stroke, Text) and stroke.words.strip().isdigit() and is_large and _is_centred(stroke, body)
    )


def _is_centred(stroke: Shape | Blit, body: Shape | Blit) -> bool:
    one, other = stroke.box, body.box
    return all(abs(2 * (one[i] - other[i]) + one[i + 2] - other[i + 2]) < 0.5 * other[i + 2] for i in (0, 1))


def _is_boxed(strokes: Sequence[Shape | Blit]) -> bool:
    largest = max(strokes, key=lambda stroke: math.prod(stroke.box[2:]), default=None)
    if isinstance(largest, Blit):
        return _is_one_color(largest.picture.pixels)
    if largest is None or largest.form not in _PLAIN:
        return False
    return math.prod(largest.box[2:]) >= _BOXED * _extent(strokes, 0) * _extent(strokes, 1)


def _is_one_color(rgba: Array) -> bool:
    """Whether a picture is mostly a slab of one colour, with none of the blends that an artist leaves."""
    words = words_of(_sampled(rgba).copy())
    _, counts = np.unique(words[words >> 24 > 200], return_counts=True)
    is_slab = counts.max(initial=0) >= 0.5 * words.size and counts.sum() >= _BOXED * words.size
    return bool(is_slab) and len(counts) <= _FEW_COLORS


def _sampled(rgba: Array) -> Array:
    rgba = rgba[extent(rgba[..., 3] > 200) or np.s_[:1, :1]]
    return rgba[:: len(rgba) // _SAMPLE + 1, :: rgba.shape[1] // _SAMPLE + 1]


def _is_in_pieces(strokes: Sequence[Shape | Blit]) -> bool:
    """Whether its two largest strokes are of one make and far apart, as the halves of a gate are."""
    boxes = nlargest(2, (stroke.box for stroke in strokes), key=lambda box: box[2] * box[3])
    if len(boxes) < 2 or boxes[0][2:] == boxes[1][2:]:
        return False
    one, other = boxes
    for across, along in ((0, 1), (1, 0)):
        gap = max(one[along] - other[along] - other[along + 2], other[along] - one[along] - one[along + 2])
        if one[across::2] == other[across::2] and gap > one[across + 2] * 0.8:
            return True
    return False


def _extent(shapes: Sequence[Shape | Blit], axis: int) -> int:
    return max(s.box[axis] + s.box[axis + 2] for s in shapes) - min(s.box[axis] for s in shapes)


def _is_tiled(entities: Sequence[Entity]) -> bool:
    """Whether most of them sit edge to edge with another."""
    if len(entities) < 3:
        return False
    boxes = np.array([entity.box for entity in entities])
    apart, sides = np.abs(boxes[:, None, :2] - boxes[:, :2]), boxes[:, 2:]
    beside = (apart >= sides) & (apart <= 1.12 * sides + 1) & (apart[..., ::-1] == 0)
    return bool(beside.any(axis=(1, 2)).mean() > 0.7)
