"""Decides which actors show an entity, from its kind's art in the Cast and what the game drew for it."""

from __future__ import annotations

import cmath
import math
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Blit, Box, Entity, EntityDrawing, Rgb, Shape, Text
from anygame_sdk.frame.picture import Picture
from anygame_sdk.looks.art.values import UserArt
from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.cast import GAME, HOLE, KindArt
from anygame_sdk.looks.casting.drawings import MOUTHED
from anygame_sdk.looks.casting.figures import mouth_of
from anygame_sdk.looks.finishes import Contour, Finish
from anygame_sdk.looks.finishes.colors import WHITE
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.look import Subject
from anygame_sdk.looks.painting.accessories import (
    Anatomy,
    Stroke,
    centre,
    gap,
    is_flame,
    is_light,
    likeness,
    ring_of,
    sort_strokes,
)
from anygame_sdk.looks.painting.actors import Actor, Placed
from anygame_sdk.looks.painting.builds import (
    LIE_STEP,
    changed_color,
    crosswise_lie,
    faces_its_barrel,
    livery_of,
    nose_of,
    turning_of,
)
from anygame_sdk.looks.painting.carving import (
    ARM,
    BALL,
    FLAME,
    LIGHT,
    MOSAIC,
    SWINGS,
)
from anygame_sdk.looks.painting.chains import Cell
from anygame_sdk.looks.painting.crafts import as_one, craft_of, pipe_of
from anygame_sdk.looks.painting.drawn_actors import Build, Stage, drawing_actor, light_of, subject_actor
from anygame_sdk.looks.painting.masters import Trim
from anygame_sdk.looks.painting.own_actors import Manner, OwnActors
from anygame_sdk.looks.painting.own_pictures import as_shape, unboxed
from anygame_sdk.looks.painting.snakes import Species
from anygame_sdk.looks.painting.stamps import Stamper
from anygame_sdk.looks.painting.streaks import streak_of
from anygame_sdk.looks.painting.things import PADDLE
from anygame_sdk.looks.painting.user_actors import box_actors, boxed, user_actor

UNCAST = KindArt(GAME, "prop", source="game")
_GOLD = (255, 208, 56)
_ROW = {"prop": 2.2, "pickup": 2.6}  # a body this many times longer than its art is a row of them
_FLUSH = Trim(edged=False)
_PENNANT = 1.25  # a polygon on a pole is as sparse as a drawing, and all colour
_MAX_ROW = 200
_EDGE_ON, _ROW_LENGTH = 14, 48  # pixels. A thinner pickup is a spinning coin, and a shorter one is no row
_SIZE_STEP = 0.07  # sizes this close share their art


class Outfit(NamedTuple):
    actors: list[Placed]  # back to front
    strokes: tuple[Stroke, ...]  # what the game drew, to show until the art is ready
    corner: complex  # of the entity's box, where those strokes lie
    plain: list[Placed]  # actors for those, once they have been needed


class Outfitter:
    def __init__(self, finish: Finish, subjects: Mapping[str, Subject], art: UserArt, stage: Stage) -> None:
        self._finish, self._subjects, self._stage = finish, subjects, stage
        self._art, self._boxes = art, box_actors(finish, art)
        self._own, self._stamper = OwnActors(finish), Stamper()
        self._actors = BoundedCache(self._actor, lambda _: 2000, 8 << 20)
        self._usual: dict[str, set[Hashable]] = {}  # the strokes of each kind's plainest appearance
        self._unboxed: BoundedCache[tuple[Picture, Rgb], Picture] = BoundedCache(
            lambda key: unboxed(*key), lambda picture: 8 * math.prod(picture.size), 16 << 20
        )
        self.ground: Rgb | None = None  # the game's first colour behind its entities
        self.rooms: dict[str, tuple[float, float] | None] = {}  # of each kind, as for a `Build`
        self._aims: dict[str, bool] = {}  # whether each kind had a barrel when it was first seen
        self._figures: BoundedCache[Hashable, Box] = BoundedCache.of_values(lambda _: 0, 1 << 20)

    def outfit(self, entity: Entity, part: KindArt, drawing: EntityDrawing, middle: complex) -> Outfit:
        """`middle` is the centre of the entity's body in the window. `drawing` may have no strokes."""
        corner = complex(*entity.box[:2])
        if part.source == "user" and (boxes := boxed(self._boxes, entity, part, drawing)):
            actors = boxes
        elif part.source != "game":
            actors = self._drawn(entity, part, drawing, middle, corner)
        else:
            actors = self._finished(entity, part, drawing, corner)
        if part.marked and not _has_marker(drawing):
            top = min([0, *(down - round(actor.size.imag / 2) for actor, _, down in actors)])
            marker = self._own.figure("marker", partial(_arrow, math.pi / 2, 7, _GOLD), 1.2)
            actors.append((marker, round((middle - corner).real), top - 10))
        return Outfit(actors, drawing.strokes or (_stand_in(entity),), corner, [])

    def plain(self, outfit: Outfit) -> list[Placed]:
        """The game's own strokes, as actors that each have a `plain` stamp."""
        if not outfit.plain:
            outfit.plain.extend(self._own.place(outfit.strokes, Manner("prop"), outfit.corner))
        return outfit.plain

    def snakes(self, cells: list[Cell], species: Species) -> list[Placed]:
        """For entities that are the cells of snakes. The anchors are in the window."""
        found = self._own.snakes(cells, Trim(drop=3 * self._stage.has_floor), species)
        return [(actor, math.floor(place.real), math.floor(place.imag)) for actor, place in found]

    def _finished(
        self, entity: Entity, part: KindArt, drawing: EntityDrawing, corner: complex
    ) -> list[Placed]:
        """Actors for the game's own shapes."""
        strokes = tuple(as_shape(self._bared(each)) for each in drawing.strokes or (_stand_in(entity),))
        manner = self._manner(entity, part)
        is_labelled = any(isinstance(each, Text) for each in (*strokes, *drawing.effects))
        if self._stage.side_on and (pipe := pipe_of(entity, strokes)):
            return self._own.place(pipe[0], Manner(pipe[1], Trim(part.outline)), corner)
        if craft := craft_of(entity.kind, part, self._stage.side_on, is_labelled):
            strokes = as_one(strokes) if craft in (PADDLE, BALL) else strokes
            manner = manner._replace(role=craft, trim=_FLUSH if craft in (MOSAIC, HOLE) else manner.trim)
        is_shot = part.role == "shot" and craft in ("", BALL)
        if not (is_shot and (streak := streak_of(entity, strokes, self._stage.is_dark))):
            return self._own.place(strokes, manner, corner)
        spot = centre(strokes[0].box) - corner
        tail = self._own.streak(streak), round(spot.real), round(spot.imag)
        return [tail, *(self._own.place(strokes, manner, corner) if streak.is_ball else ())]

    def _bared(self, stroke: Stroke) -> Stroke:
        if type(stroke) is not Blit or self.ground is None:
            return stroke
        return replace(stroke, picture=self._unboxed[stroke.picture, self.ground])

    def _manner(self, entity: Entity, part: KindArt) -> Manner:
        stage, is_bar = self._stage, max(entity.size) > 3 * min(entity.size[:2])
        casts_shadow = stage.has_floor and not stage.side_on and part.role not in ("shot", "burst")
        gait = "twitches" if part.role in ("hero", "enemy") else "keeps still"
        aura = light_of(entity.color) if stage.is_dark and part.role == "hero" and not is_bar else None
        return Manner(part.role, Trim(part.outline, 3 * casts_shadow, aura=aura), gait, part.role == "pickup")

    def _drawn(
        self, entity: Entity, part: KindArt, drawing: EntityDrawing, middle: complex, corner: complex
    ) -> list[Placed]:
        width, height, _ = entity.size
        if width < 1 or height < 1:
            (width, height), middle = (max(side, 1) for side in entity.box[2:]), centre(entity.box)
        anatomy = self._anatomy(entity, part, drawing)
        if part.art == MOUTHED and (mouth := mouth_of(drawing.strokes)) is not None:
            part = replace(part, facing=round(mouth / LIE_STEP) * LIE_STEP)
        turning = turning_of(drawing.body[0]) if drawing.strokes else ""
        is_square_on = turning == "polygon" and (part.facing is not None or _has_box(drawing))
        if (
            turning == "polygon"
            and part.facing is None
            and (nose := nose_of(drawing.body[0], part)) is not None
        ):
            part = replace(part, facing=nose)
        is_planted = turning == "polygon" and part.source == "library" and _is_planted(part)
        turning = "" if is_planted else turning
        body = anatomy.body if anatomy else entity.box
        if anatomy and anatomy.figure != body and (is_square_on or not turning):
            x, y, width, height = self._steady(entity.kind, anatomy)
            middle = centre((body[0] + x, body[1] + y, width, height))
            zoom = _PENNANT if is_planted and height < 1.3 * body[3] else 1
            width, height = zoom * width, zoom * height
        is_lying = self._stage.side_on and width > (1.2 if entity.state == "die" else 2.2) * height
        count, step = self._row(part, width, height) if not turning else (1, 0j)
        size = (abs(step.real) or width, abs(step.imag) or height)
        changed = changed_color(entity)
        build = Build(
            (_rounded(size[0]), _rounded(size[1])),
            changed or livery_of(drawing) or entity.team or entity.color,
            bool(changed or entity.team),
            turning,
            self._aims.setdefault(entity.kind, faces_its_barrel(entity, anatomy)),
            is_lying,
            ring_of(drawing, entity.team or entity.color),
            crosswise_lie(entity, drawing.body[0], part) if turning == "picture" else None,
            self.rooms.get(entity.kind),
        )
        actor = self._actors[part, build]
        if actor.feet and part.source != "look":  # it stands on the bottom of its body
            is_level = self._stage.side_on or part.role == "tower"
            rise = 1 if is_level else -0.8 if _has_bar(drawing, body) else 0.3
            middle += 1j * (size[1] / 2 - actor.feet) * rise
        elif actor.fallen:
            middle += 1j * (size[1] / 2 - actor.feet)
        elif self._stage.side_on and part.role in ("hero", "enemy"):  # its feet must not sink into the floor
            middle += 1j * min(size[1] / 2 - actor.feet, 0)
        spots = [middle + step * (index - (count - 1) / 2) for index in range(count)]
        spots += [middle + centre(twin) - centre(body) for twin in (anatomy.twins if anatomy else ())]
        actors = [
            (actor, math.floor((spot - corner).real + 0.5), math.floor((spot - corner).imag + 0.5))
            for spot in spots
        ]
        if anatomy is None:
            return actors
        if anatomy.arm and anatomy.barrel is not None and actor.facing not in ("turned", "tilted"):
            aim = anatomy.barrel - middle
            if abs(aim) > 0.6 * actor.size.real:  # a punch or a blade: its reach is a rule
                actors = self._own.place([anatomy.arm], Manner(ARM), corner) + actors
            elif part.role == "hero":
                actors.append(self._pointer(aim, abs(actor.size) * 0.48, middle - corner))
        behind, before = (
            self._accessories([s for s in strokes if not _is_initial(s, part)], body, part, corner)
            for strokes in (anatomy.behind, anatomy.before)
        )
        return behind + actors + before

    def _accessories(self, strokes: list[Stroke], body: Box, part: KindArt, corner: complex) -> list[Placed]:
        has_jet = part.source == "library" and LIBRARY[part.art].plan == "craft"
        lights = [(s, FLAME if has_jet and is_flame(s) else LIGHT * is_light(s, body)) for s in strokes]
        placed = [
            each for s, role in lights if role for each in self._own.place([s], Manner(role, _FLUSH), corner)
        ]
        rest = [stroke for stroke, role in lights if not role]
        return placed + self._own.place(rest, Manner(_accessory_role(rest, body)), corner)

    def _anatomy(self, entity: Entity, part: KindArt, drawing: EntityDrawing) -> Anatomy | None:
        if not drawing.strokes:
            return None
        seen, usual = set(map(likeness, drawing.strokes)), self._usual.get(entity.kind)
        if entity.state in ("idle", "move") and (usual is None or len(seen) < len(usual)):
            self._usual[entity.kind] = seen
        repeats = part.source != "library" or LIBRARY[part.art].plan not in ("flyer", "wheeled", "craft")
        is_more = usual is not None and len(seen) > len(usual) and part.role != "shot"
        return (
            sort_strokes(
                drawing, usual if is_more else None, attacking=entity.state == "attack", repeats=repeats
            )
            if len(drawing.strokes) > 1
            else None
        )

    def _steady(self, kind: str, anatomy: Anatomy) -> Box:
        """The figure from its body's corner: as first seen, unless more than a limb's swing has changed."""
        (x, y, *size), (left, top, width, height) = anatomy.body, anatomy.figure
        wider = min(max(x - left, left + width - x - size[0]), size[0] // 2)  # it may face either way
        now = -wider, top - y, size[0] + 2 * wider, height
        if not x < left + width / 2 < x + size[0] and anatomy.arm is None:
            return left - x, top - y, width, height  # its largest part is a wing, and not its middle
        known = self._figures.get((kind, *size)) or self._figures.put((kind, *size), now)
        return (
            known if all(abs(a - b) <= 0.2 * max(now[2:]) for a, b in zip(known, now, strict=True)) else now
        )

    def _row(self, part: KindArt, width: float, height: float) -> tuple[int, complex]:
        """How many figures a body holds, and the step from one to the next."""
        if part.source == "user" or (part.source == "look" and self._subjects[part.art].stretched):
            return 1, 0j
        length = width / height / (LIBRARY[part.art].aspect if part.source == "library" else 1)
        is_one = part.role == "pickup" and (min(width, height) < _EDGE_ON or max(width, height) < _ROW_LENGTH)
        if is_one or max(length, 1 / length) < _ROW.get(part.role, math.inf):
            return 1, 0j
        count = max(min(round(max(length, 1 / length)), int(max(width, height) / 8), _MAX_ROW), 1)
        return count, complex(width / count) if length > 1 else 1j * height / count

    def _pointer(self, aim: complex, distance: float, middle: complex) -> Placed:
        """An arrowhead that shows where upright art is aiming."""
        angle = round(cmath.phase(aim) * 48 / math.tau) * math.tau / 48
        spot = middle + cmath.rect(distance, angle)
        return (
            self._own.figure(("pointer", angle), partial(_arrow, angle, 5.5, WHITE), 1.1),
            round(spot.real),
            round(spot.imag),
        )

    def _actor(self, key: tuple[KindArt, Build]) -> Actor:
        part, build = key
        if part.source == "user":
            return user_actor(self._finish, self._art, part, self._stage, build)
        if part.source == "library":
            return drawing_actor(self._finish, part, self._stage, build)
        return subject_actor(self._finish, self._stamper, self._subjects[part.art], part, self._stage, build)


def _is_planted(part: KindArt) -> bool:
    """Whether it stands as it is, like a flag, so that a polygon is only a piece of it."""
    entry = LIBRARY[part.art]
    return entry.plan == "still" and part.role != "shot" and entry.view_for("top") == "side"


def _has_box(drawing: EntityDrawing) -> bool:
    """A game cannot turn a box, and so does not turn the figure that it is part of."""
    return any(isinstance(stroke, Shape) and stroke.form == "rect" for stroke in drawing.strokes)


def _is_initial(stroke: Stroke, part: KindArt) -> bool:
    """Whether it is a letter that told towers apart, as their art now does."""
    return (
        part.role == "tower"
        and isinstance(stroke, Text)
        and len(stroke.words) == 1
        and stroke.words.isalpha()
    )


def _has_marker(drawing: EntityDrawing) -> bool:
    """Whether the game itself draws an arrow over the body."""
    top = min((stroke.box[1] for stroke in drawing.body), default=0)
    shapes = (stroke for stroke in (*drawing.strokes, *drawing.effects) if isinstance(stroke, Shape))
    return any(shape.form == "polygon" and shape.box[1] + shape.box[3] < top for shape in shapes)


def _has_bar(drawing: EntityDrawing, body: Box) -> bool:
    """Whether the game draws a gauge or a label just over the body."""
    return any(-0.5 * body[3] < each.box[1] + each.box[3] - body[1] <= 1 for each in drawing.effects)


def _accessory_role(strokes: list[Stroke], body: Box) -> str:
    """One shape that is held against the body's side is a swing."""
    if len(strokes) != 1 or not -0.3 * min(body[2:]) <= gap(strokes[0].box, body) <= 2:
        return "accessory"
    away = centre(strokes[0].box) - centre(body)
    away = complex(away.real / max(body[2], 1), away.imag / max(body[3], 1))
    return max(SWINGS, key=lambda role: (away / SWINGS[role]).real)


def _arrow(angle: float, size: float, color: Rgb) -> list[Contour]:
    return [Contour((np.array([1, -0.7 + 0.95j, -0.3, -0.7 - 0.95j]) * cmath.rect(size, angle),), color)]


def _rounded(side: float) -> float:
    return max(round(math.exp(round(math.log(side) / _SIZE_STEP) * _SIZE_STEP)), 1)


def _stand_in(entity: Entity) -> Shape:
    """For an entity of which only the box is known."""
    x, y, width, height = box = entity.box
    placed = "entities", entity.id, None, box, None, round(255 * min(max(entity.opacity, 0), 1)), "normal"
    return Shape(
        *placed, "rect", entity.color, ((x, y), (x + width, y + height)), 0, (0,) * 4, (), False, (1, 1)
    )
