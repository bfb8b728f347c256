"""Actors made of the user's own files."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import STATES, Blit, Box, Entity, EntityDrawing, Shape
from anygame_sdk.looks.art.fitting import sliced, zoom_for
from anygame_sdk.looks.art.values import ArtFile, UserArt
from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.cast import KindArt
from anygame_sdk.looks.casting.kind_names import read_name
from anygame_sdk.looks.casting.words import stems
from anygame_sdk.looks.finishes import Finish
from anygame_sdk.looks.finishes.colors import lifted, lighter
from anygame_sdk.looks.finishes.finish import Steps, over
from anygame_sdk.looks.finishes.masks import as_picture
from anygame_sdk.looks.library.plans import Pose, pose_of
from anygame_sdk.looks.painting.actors import Actor, Art, Facing, Placed, Request
from anygame_sdk.looks.painting.drawn_actors import (
    GROUNDED,
    PLAN_GAITS,
    Build,
    Stage,
    fitted_size,
    fixed_heading,
    lights_for,
    trim_for,
)
from anygame_sdk.looks.painting.masters import Master, Trim
from anygame_sdk.looks.user_cels import Dye, Placing, paint_cel, skeleton

WAYS = ("right", "down", "left", "up")  # by quarter turns
_LOOPED = ("idle", "move")
#: The plan of a drawing that states none, by the first of these limbs that it has.
_PLANS = (("leg", "biped"), ("wheel", "wheeled"), ("wing", "flyer"), ("fin", "swimmer"), ("flame", "craft"))
_THINNEST = 5  # pixels, to which a bitmap shot is enlarged if that no more than doubles it
_PADDLES = stems("kind_words", "paddles")
_STANDING, _HANGING = "standing", "hanging"  # the fits of a pipe, whose top end is at the gap
_MAX_CELLS = 400
_MAX_LENGTH = 4096

#: The arguments of `_box_actor` that vary.
BoxBuild = tuple[KindArt, str, tuple[int, int], Dye]
#: A cel, as its file and its place there.
_Cel = tuple[ArtFile, int]
#: The cels of each state and facing. A picture with no facing in its name has "".
_Reels = dict[tuple[str, str], list[_Cel]]


class _Choice(NamedTuple):
    actor: Actor
    ends: list[float]  # the time at which each of its cels ends, if it is an animation
    loops: bool


@dataclass(slots=True, eq=False)
class UserActor(Actor):
    """Hands each state and facing to an actor of its own."""

    choices: dict[tuple[str, int], _Choice] = field(default_factory=dict)  # by state and quarter turn
    ways: int = 1  # the facings that it has pictures of: 1, 2 (left and right) or 4

    def request(self, entity: Entity, time: float, sides: dict[int, int], step: int) -> Request:
        way = 0
        if self.ways == 4:
            way = round((entity.heading if self.heading is None else self.heading) * 2 / math.pi) % 4
        elif self.ways == 2:
            way = 2 * Actor.request(self, entity, time, sides, step)[3]
        actor, ends, loops = self.choices["die" if self.fallen else entity.state, way]
        request = actor.request(entity, time, sides, step)
        if not ends:
            return request
        moment = (time + 0.37 * entity.id) % ends[-1] if loops else entity.state_age
        if actor.fallen and entity.state != "die":
            moment = math.inf
        return actor, "idle", min(bisect_right(ends, moment), len(ends) - 1), *request[3:]


def box_actors(finish: Finish, art: UserArt) -> Mapping[BoxBuild, Actor]:
    return BoundedCache(lambda key: _box_actor(finish, art, *key), lambda _: 4000, 8 << 20)


def boxed(
    actors: Mapping[BoxBuild, Actor], entity: Entity, part: KindArt, drawing: EntityDrawing
) -> list[Placed] | None:
    """The actors of an entity whose art fills its boxes exactly, as a wall's must. None if it is a figure."""
    boxes, (left, top, _, _) = _boxes_of(entity, drawing), entity.box
    fit = _fit_of(entity.kind, part, len(boxes))
    if fit == "figure" or any(isinstance(each, Blit) and each.rotation for each in drawing.strokes[:1]):
        return None
    dye = dye_of(part, entity.team or entity.color, entity.team is not None)
    return [
        (
            actors[part, _HANGING if fit == _STANDING and y <= 0 else fit, (width, height), dye],
            x - left + width // 2,
            y - top + height // 2,
        )
        for x, y, width, height in boxes
    ]


def _fit_of(kind: str, part: KindArt, boxes: int) -> str:
    if stated := next((tags.fit for _, tags in part.files if tags.fit), ""):
        return stated
    name = read_name(kind)
    if name.is_pipe:
        return _STANDING
    if (name.noun or name.part_word) in _PADDLES:
        return "stretch"
    return "repeat" if name.is_shape and (part.role == "prop" or boxes > 1) else "figure"


def _boxes_of(entity: Entity, drawing: EntityDrawing) -> list[Box]:
    """The solid rects that an entity is made of, such as a snake's cells or a pair of pipes."""
    rects = [s.box for s in drawing.strokes if isinstance(s, Shape) and s.form == "rect" and not s.width]
    rects = sorted(rects[:_MAX_CELLS], key=lambda box: -box[2] * box[3])
    boxes: list[Box] = []
    for box in rects:
        if min(box[2:]) > 3 and not any(_overlaps(box, other) for other in boxes):
            boxes.append(box)
    return boxes if len(boxes) > 1 else [entity.box]


def _box_actor(
    finish: Finish, art: UserArt, part: KindArt, fit: str, size: tuple[int, int], dye: Dye
) -> Actor:
    """Its anchor is the middle of the box, rounded down."""
    reels = reels_of(art, part, "side")
    width, height = (min(max(side, 1), _MAX_LENGTH) for side in size)

    def actor(cels: list[_Cel], _: str, __: bool, ___: bool) -> Actor:
        def master(cel: int) -> Steps[Master]:
            return _filled(finish, *cels[cel], fit, (width, height), dye)

        key = *cels, fit, size, dye
        return Actor(
            Art(key, lambda _, beat, __: beat % len(cels), master),
            key,
            complex(width, height),
            trim=Trim(_outline(part, cels[0][0], dye)),
            washed=True,
        )

    return _directed(reels, actor, 1)


def user_actor(finish: Finish, art: UserArt, part: KindArt, stage: Stage, build: Build) -> Actor:
    """A figure that keeps its proportions."""
    view = view_of(part, stage.side_on)
    is_above = view == "top"
    reels = reels_of(art, part, view)
    faced = {facing for _, facing in reels}
    rest = next(iter(reels.values()))[0][0]
    plan = rest.plan or next((plan for limb, plan in _PLANS if limb in {j.name for j in rest.limbs}), "")
    plan = plan or ("blob" if part.role in ("hero", "enemy") and not is_above else "still")
    ways = 1 if len(faced) == 1 or is_above else 2 if stage.side_on or not faced & {"up", "down"} else 4
    facing = _facing(part, plan, is_above, stage, build) if ways == 1 else "fixed"
    points = facing in ("turned", "tilted")
    drawn_way = next(iter(reels))[1] or ("up" if points and points_up(rest, part, is_above) else "right")
    quarters = WAYS.index(drawn_way) if points else 0
    heading = fixed_heading(part, build, is_above and plan == "craft") if points else part.facing
    left, top, right, bottom = rest.box
    (width, height), aspect = build.size, (right - left) / (bottom - top)
    fallen = build.is_lying and width > height and aspect < 1.1 and part.role in ("hero", "enemy")
    if fallen or (points and (aspect > 1) != (width > height)):
        width, height = height, width
    size = fitted_size(width, height, aspect, part.role, plan, stage.largest)
    across, down = size.real / (right - left), size.imag / (bottom - top)
    if rest.style != "finished":  # it keeps its proportions exactly
        zoom = min(math.sqrt(across * down), 1.12 * min(across, down))
        if part.role == "shot":
            zoom = max(zoom, min(_THINNEST / min(right - left, bottom - top), 2 * zoom))
        across = down = zoom_for(zoom, rest.style == "pixels")
        size = complex(round(across * (right - left)), round(down * (bottom - top)))
    upright = not points and not is_above and plan not in ("ball", "spinner")
    stands = upright and plan in GROUNDED and part.role not in ("shot", "burst")
    gait = "beckons" if part.role == "pickup" and plan != "ball" else PLAN_GAITS.get(plan, "stands")
    gait = gait if upright or gait in ("spins", "rolls") else "stands"
    if gait in ("wobbles", "walks") and not rest.plan and not rest.limbs:
        gait = "hops" if rest.style == "pixels" else "walks"
    dye = dye_of(part, build.color, build.has_team)
    trim = trim_for(stage, part, size, upright, stands)
    trim = trim._replace(outline=build.ring or _outline(part, rest, dye))
    if rest.style == "finished":
        aura, base = lights_for(stage, part, build, lifted(build.color), stands)
        trim = trim._replace(aura=aura, base=base)

    def actor(cels: list[_Cel], way: str, is_own: bool, is_opposite: bool) -> Actor:
        """`is_own` cels were drawn for the state that they play, so nothing is added to their movement."""
        is_animation = len(cels) > 1
        is_mirrored = is_opposite or (facing == "mirrored" and way == "left")

        def pose(action: str, beat: int, _: int) -> Hashable:
            file, cel = cels[beat % len(cels)]
            moves = pose_of(skeleton(file, cel, plan), view, action, beat) if not is_animation else ()
            return beat % len(cels), moves

        def master(pose: tuple[int, Pose]) -> Steps[Master]:
            file, cel = cels[pose[0]]
            placing = _placing(file, rest, across, down)
            painted = Master(*(yield from paint_cel(finish, file, cel, placing, dye, plan, pose[1])))
            return _turned(painted, quarters, is_mirrored)

        return Actor(
            Art(
                (*cels, rest, across, down, dye, quarters, is_mirrored, plan),
                pose,
                master,
                bool(cels[0][0].limbs),
            ),
            (part.art, dye, fallen, round(2 * math.log2(abs(size) + 1))),
            size,
            "keeps still" if is_own or is_animation else gait,
            trim,
            facing,
            2 if facing == "mirrored" else 32 if abs(size) < 70 else 64,
            heading=heading if points else None,
            feet=size.imag / 2 if stands else 0.0,
            falls=upright and plan == "biped" and not (is_own or is_animation),
            fallen=fallen,
            enters=part.role in ("hero", "enemy", "tower", "pickup") and rest.style != "pixels",
            washed=True,
            spun=stage.side_on and build.turning == "picture" and not build.aims,
            leftward=part.role == "enemy" and stage.side_on,
        )

    whole = _directed(reels, actor, ways)
    whole.heading = heading if ways == 4 else None
    return whole


def dye_of(part: KindArt, color: tuple[int, int, int], has_team: bool) -> Dye:
    return Dye(lifted(color), part.keeps_color or has_team, any(tags.dye for _, tags in part.files))


def view_of(part: KindArt, side_on: bool) -> str:
    views = {tags.view or "side" for _, tags in part.files}
    return "top" if "top" in views and not (side_on and "side" in views) else "side"


def reels_of(art: UserArt, part: KindArt, view: str) -> _Reels:
    """Those of `view`, if it has any, and the plainest first."""
    reels: _Reels = defaultdict(list)
    for path, tags in [each for each in part.files if (each[1].view or "side") == view] or part.files:
        file = art.files[path]
        reels[tags.state or "idle", tags.facing] += [(file, cel) for cel in range(len(file.cels))]
    return dict(reels)


def _directed(reels: _Reels, make: Callable[[list[_Cel], str, bool, bool], Actor], ways: int) -> UserActor:
    """A state that has no picture borrows one, and left and right are each other's mirror images."""
    choices, made = {}, dict[Hashable, Actor]()
    for state, quarter in product(STATES, range(0, 4, 4 // ways)):
        way, opposite = WAYS[quarter], WAYS[quarter ^ 2]
        facings = [way, *(("", opposite) if quarter % 2 == 0 else ("", "right"))] if ways > 1 else []
        wanted = [(each, facing) for facing in facings for each in (state, "idle", "move")]
        wanted += [key for each in (state, "idle") for key in reels if key[0] == each]
        key = next((key for key in wanted if key in reels), next(iter(reels)))
        is_own = key[0] == state != "idle"
        # What only has an animation of moving stands in its first picture.
        cels = (
            reels[key]
            if key[0] == state or (key[0] == "idle" and state in (*_LOOPED, "jump"))
            else reels[key][:1]
        )
        is_opposite = ways > 1 and quarter % 2 == 0 and (key[1] or "right") == opposite
        recipe = key, len(cels), is_own, is_opposite
        if recipe not in made:
            made[recipe] = make(cels, key[1], is_own, is_opposite)
        ends = list(accumulate(file.cels[cel].seconds for file, cel in cels)) if cels[1:] else []
        choices[state, quarter] = _Choice(made[recipe], ends, key[0] in _LOOPED)
    first = choices["idle", 0].actor
    return UserActor(
        first.art,
        first.family,
        first.size,
        facing="mirrored" if ways == 2 else first.facing,
        feet=first.feet,
        fallen=first.fallen,
        leftward=first.leftward,
        choices=choices,
        ways=ways,
    )


def _facing(part: KindArt, plan: str, is_above: bool, stage: Stage, build: Build) -> Facing:
    if plan in ("ball", "spinner") or part.role == "burst":
        return "fixed"
    if is_above:
        return "turned"
    is_steered = build.turning == "picture" or (build.turning == "polygon" and not stage.side_on)
    if part.role == "shot" or (is_steered and part.role in ("hero", "enemy", "vehicle") and plan != "biped"):
        return "tilted"
    return "mirrored" if part.role in ("hero", "enemy", "vehicle") or plan != "still" else "fixed"


@lru_cache(maxsize=256)
def points_up(file: ArtFile, part: KindArt, is_above: bool) -> bool:
    """Whether a picture that is to be turned is more like its mirror image across than down."""
    if is_above and file.style == "finished":
        return False
    left, top, right, bottom = file.box
    small = file.image().crop(file.box).convert("RGBa").resize((24, 24), Image.Resampling.BOX)
    pixels = np.frombuffer(small.tobytes(), np.uint8).reshape(24, 24, 4).astype(np.int16)
    across, down = (float(np.abs(pixels - np.flip(pixels, axis)).mean()) for axis in (1, 0))
    is_tall = part.role == "shot" and bottom - top > 1.3 * (right - left)
    return is_tall or (across < 8 and across + 2 < 0.5 * down and right - left < 2 * (bottom - top))


def _placing(file: ArtFile, rest: ArtFile, across: float, down: float) -> Placing:
    """Files with one canvas keep their places on it. Any other stands where the figure at rest does."""
    left, top, right, bottom = rest.box
    anchor = complex((left + right) // 2, (top + bottom) // 2)
    if file.size == rest.size and file.unit == rest.unit:
        return Placing(anchor, across, down)
    zoom, (x, y, end_x, end_y) = rest.unit / file.unit, file.box
    lengths = math.hypot(right - left, bottom - top) / math.hypot(end_x - x, end_y - y)
    zoom = zoom if 0.5 < zoom / lengths < 2 else lengths
    return Placing(
        complex((x + end_x) // 2, end_y - (bottom - anchor.imag) / zoom), across * zoom, down * zoom
    )


def _turned(master: Master, quarters: int, is_mirrored: bool) -> Master:
    """So that it faces right, if it was drawn `quarters` of a turn clockwise from that."""
    picture, corner, scale, line = master
    if is_mirrored or quarters == 2:
        corner = complex(-corner.real - picture.width // scale, corner.imag)
        return Master(picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT), corner, scale, line)
    for _ in range(quarters):
        corner = complex(corner.imag, -corner.real - picture.width // scale)
        picture = picture.transpose(Image.Transpose.ROTATE_90)
    return Master(picture, corner, scale, line)


def _outline(part: KindArt, file: ArtFile, dye: Dye) -> tuple[int, int, int] | None:
    """Art that cannot take a colour which tells sides apart is outlined in it."""
    has_dye = dye.is_whole or any(layer.dye for layer in file.cels[0].layers)
    return lighter(dye.color, 0.1) if dye.tints and dye.color and not has_dye else part.outline


def _filled(
    finish: Finish, file: ArtFile, cel: int, fit: str, size: tuple[int, int], dye: Dye
) -> Steps[Master]:
    """A box of `size`, filled with a row of a picture, or with one whose middle is stretched."""
    left, top, right, bottom = file.box
    aspect, (width, height) = (right - left) / (bottom - top), size
    is_upright = fit in (_STANDING, _HANGING) or height > width
    is_sideways = fit != "repeat" and min(aspect, 1 / aspect) < 0.6 and (aspect > 1) == is_upright
    width, height = (height, width) if is_sideways else (width, height)
    length = width / height / aspect
    columns: float = min(max(round(length), 1), max(width // 4, 1))
    rows: float = min(max(round(1 / length), 1), max(height // 4, 1))
    if fit != "repeat":  # it is as thick as the box, and keeps the shape of its ends
        length = min(max(length, 1 / 64), 64)
        columns, rows = (1, 1 / length) if is_upright != is_sideways else (length, 1)
    zoom = width / columns / (right - left), height / rows / (bottom - top)
    placing = Placing(complex(left, top), *zoom)
    picture, corner, scale, line = yield from paint_cel(finish, file, cel, placing, dye)
    cell = complex(width / columns, height / rows) * scale
    whole = picture.width + round(cell.real * (columns - 1)), picture.height + round(cell.imag * (rows - 1))
    whole = max(whole[0] + -whole[0] % scale, scale), max(whole[1] + -whole[1] % scale, scale)
    if fit != "repeat":
        picture = sliced(picture, whole, (picture.width // 3, picture.height // 3))
    else:  # premultiplied, so each is laid over the last by hand
        pixels = np.zeros((whole[1], whole[0], 4), np.uint8)
        one = np.asarray(picture)
        for column, row in product(range(int(columns)), range(int(rows))):
            x, y = round(column * cell.real), round(row * cell.imag)
            area = pixels[y : y + picture.height, x : x + picture.width]
            area[:] = over(one, area)
        picture = as_picture(pixels)
    if is_sideways:
        picture, corner = picture.transpose(Image.Transpose.TRANSPOSE), complex(corner.imag, corner.real)
    if fit == _HANGING:
        picture = picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        corner = complex(corner.real, size[1] - corner.imag - picture.height // scale)
    return Master(picture, corner - complex(size[0] // 2, size[1] // 2), scale, line)


def _overlaps(box: Box, other: Box) -> bool:
    """Whether over half of `box` lies in `other`."""
    across, down = (min(box[i] + box[i + 2], other[i] + other[i + 2]) - max(box[i], other[i]) for i in (0, 1))
    return min(across, down) > 0 and 2 * across * down > box[2] * box[3]
