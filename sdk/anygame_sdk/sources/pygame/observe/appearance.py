"""Signs from how a group's members look in one frame."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from pygame import Rect

from anygame_sdk.frame import Rgb
from anygame_sdk.sources.pygame.observe import vocabulary
from anygame_sdk.sources.pygame.observe.figures import Figure, glyph, is_solid, is_symbol, strength
from anygame_sdk.sources.pygame.observe.groups import Group
from anygame_sdk.sources.pygame.pictures import LIGHTING
from anygame_sdk.sources.pygame.strokes import Stroke

SPECK = 4  # pixels a side; smaller things are particles
MANY = 8
LARGEST = 0.3  # of the window's longer side, for a thing that no object owns
_SMALLEST_PROP = 0.04
_GROUT = 3  # pixels; tiles may be this far apart
_SAMPLE = 8
_T = TypeVar("_T")


def sample(items: Sequence[_T]) -> Sequence[_T]:
    return items[:: len(items) // _SAMPLE + 1]


def most(strokes: Sequence[Stroke], test: Callable[[Stroke], object]) -> bool:
    some = sample(strokes)
    return 2 * sum(map(bool, map(test, some))) > len(some)


def form(stroke: Stroke) -> str:
    return stroke.shape.form if stroke.shape else "picture"


def color_of(stroke: Stroke) -> Rgb:
    if stroke.ground and stroke.ground.strokes:
        return color_of(stroke.ground.strokes[0])
    return stroke.picture.measures.color if stroke.picture else stroke.color


def is_vivid(stroke: Stroke) -> bool:
    color = color_of(stroke)
    return max(color) >= 140 and max(color) - min(color) >= 70


def is_too_large(stroke: Stroke, group: Group, window: Rect) -> bool:
    """For a body that no object owns. What moves and is named as a pipe is may be of any length."""
    is_actor = "named like an actor" in group.code.signs and "moves" in group.behaviour.signs
    return (min if is_actor else max)(stroke.rect.size) > LARGEST * max(window.size)


def signs(group: Group, bodies: list[Stroke], window: Rect) -> set[str]:
    """`bodies` has one stroke for each of its members."""
    if most(bodies, lambda stroke: stroke.text) and not (group.owned and group.figures):
        letters = all(glyph(stroke) for stroke in bodies)
        symbols = group.site.grid and (is_symbol(bodies[0]) or "moves" in group.behaviour.signs)
        actor = "named like an actor" in group.code.signs
        return {"pieces on a board"} if letters and (actor or symbols) else {"text", "no body"}
    solid = bool(group.figures) if group.owned or group.named else most(bodies, _can_be_body)
    unnamed = "named like an actor" not in group.code.signs
    solid = solid and (group.owned or most(bodies, lambda s: not is_too_large(s, group, window)))
    boxes = [figure.mosaic or figure.body.rect for figure in group.figures] or [s.rect for s in bodies]
    side = sorted(max(box.size) for box in sample(boxes))[len(sample(boxes)) // 2]
    faint = most(bodies, lambda stroke: min(strength(stroke), stroke.alpha) < 128 or _is_haze(stroke))
    still = "moves" not in group.behaviour.signs
    hollow = ("round", "rect", "line") if still and unnamed else ("round", "rect")
    bare = not any(figure.parts[1:] for figure in group.figures[:1])
    is_chain = group.owned and vocabulary.words(group.code.name)[-1:] == ("segment",)  # a snake, however long
    found = {
        "no body": not solid,
        "an object with a body": solid and group.owned,
        "only an outline": solid and bare and most(bodies, lambda s: not s.filled and form(s) in hollow),
        "built by its own function": solid and _is_prop(group, window),
        "a speck": side <= SPECK and unnamed and not group.site.grid,
        "named like scenery": side <= (3 if len(bodies) > MANY else 2) * SPECK
        and vocabulary.words(group.code.namer)[-1:] == ("star",),
        "light": not solid and most(bodies, lambda stroke: stroke.blend in LIGHTING),
        "faint": not solid and faint,
        "a glow": not solid and faint and most(bodies, lambda s: form(s) != "rect" and s.rect.w == s.rect.h),
        "a cloud of puffs": unnamed and any(map(_is_puffy, group.figures[:1])),
        "labelled": unnamed and _is_labelled(group, bodies[0]),
        "paves the ground": unnamed
        and not is_chain
        and len(bodies) >= MANY
        and _pave(boxes, window, group.owned),
        "recedes like a road": unnamed and len(bodies) >= MANY and _recede(bodies),
    }
    return {sign for sign, holds in found.items() if holds}


def touch(rects: list[Rect]) -> bool:
    """Whether most of them have another right beside them."""
    probes, reach = sample(rects), 2 * _GROUT + 2
    return sum(len(rect.inflate(reach, reach).collidelistall(rects)) > 1 for rect in probes) > len(probes) / 2


def is_lattice(rects: list[Rect]) -> bool:
    """Whether they are alike, and fill their bounds with only grout between."""
    board = rects[0].unionall(rects)
    alike = all(abs(rect.w - rects[0].w) <= 2 for rect in sample(rects))
    return alike and len(rects) * rects[0].w * rects[0].h > 0.7 * board.w * board.h and touch(rects)


def _can_be_body(stroke: Stroke) -> bool:
    return not stroke.ground and (is_solid(stroke) or (form(stroke) == "polygon" and stroke.alpha == 255))


def _is_haze(stroke: Stroke) -> bool:
    return stroke.picture is not None and not is_solid(stroke)


def _is_prop(group: Group, window: Rect) -> bool:
    """Whether it is a compact thing of several shapes from a function of its own, as `draw_well(x, y)` is."""
    if not (group.named and group.site.figurine) or (figure := group.figures[0]).body.source.hud_class:
        return False
    short, long = sorted(figure.body.rect.unionall([part.rect for part in figure.parts]).size)
    return len(figure.parts) > 1 and _SMALLEST_PROP * max(window.size) <= long <= 3 * short


def _is_puffy(figure: Figure) -> bool:
    """Whether it is several round shapes of one pale colour, and nothing else."""
    pale = len({part.color for part in figure.parts}) == 1 and min(figure.body.color) >= 200
    return pale and len(figure.parts) > 1 and all(form(part) == "round" for part in figure.parts)


def _is_labelled(group: Group, body: Stroke) -> bool:
    """Whether it is a box with a word on it, as a button is. A round thing with a name is a landmark."""
    caption = body.content.caption if body.content else 0
    for figure in group.figures[:1]:
        caption = max([caption, *(s.text for s in figure.extras if body.rect.contains(s.rect))])
    landmark = form(body) not in ("rect", "picture") or vocabulary.words(group.code.namer) == ("base",)
    return caption >= (4 if group.owned else 1) and not landmark


def _pave(rects: list[Rect], window: Rect, objects: bool) -> bool:
    """Whether they cover a board's worth of the window, or are objects that stand edge to edge."""
    corners, board = {rect.topleft for rect in rects}, rects[0].unionall(rects)
    if objects and sum(rect.topright in corners or rect.bottomleft in corners for rect in rects) >= 0.6 * len(
        rects
    ):
        return True
    wide = board.h > 0.45 * window.h and board.w * board.h > 0.25 * window.w * window.h
    return wide and len(corners) == len(rects) and is_lattice(rects)


def _recede(bodies: list[Stroke]) -> bool:
    """Whether they are strips that follow one another towards the horizon, as a road's do."""
    if form(bodies[0]) in ("picture", "round"):
        return False
    rects = sorted((body.rect for body in bodies), key=lambda rect: rect.bottom)
    if rects[-1].w < 2 * rects[0].w or rects[-1].h < 2 * rects[0].h:
        return False
    tops = {rect.top + slack for rect in rects for slack in (0, 1, 2)}
    return sum(rect.bottom in tops or rect.bottom == rects[-1].bottom for rect in rects) >= 0.9 * len(rects)
