"""What a clip needs drawn: each kind and material as the game shows it, and the file that would play it."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import Literal, NamedTuple, get_args

import numpy as np

from anygame_sdk.clip import Playback
from anygame_sdk.frame import STATES, Array, Blit, Entity, Frame, Rgb, Shape, Text
from anygame_sdk.frame.cutouts import extent
from anygame_sdk.looks.art.index import purpose_of
from anygame_sdk.looks.art.naming import stem_for
from anygame_sdk.looks.cast import GAME, Cast, KindArt, MaterialArt
from anygame_sdk.looks.casting.kind_names import read_name
from anygame_sdk.looks.casting.traits import by_kind
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.painting.accessories import sort_strokes
from anygame_sdk.looks.settings import SETTINGS

BACKDROP = "backdrop"
#: `figure` stands up and is mirrored, `top` is seen from above and turned, and the others fill a box.
Sort = Literal["figure", "top", "stretch", "repeat"]

_PER_KIND = 12  # entities that are read in each frame
_GLANCES = 12  # frames whose scenery is measured
_LEAST_SHARE = 0.002  # of the window, for a material to need a tile
_THINNEST = 5  # pixels, likewise
_VEHICLES = ("craft", "wheeled", "crawler")  # body plans that read well from above
_ROOM = 16  # pixels round an entity that stands alone
_MAX_TEXTS = 16


class Sighting(NamedTuple):
    place: int  # in the clip
    entity: Entity


@dataclass(frozen=True)
class KindNeed:
    name: str
    art: KindArt  # what plays it now
    sort: Sort
    size: tuple[int, int]  # in pixels, usually. Of a `top` view, its length and then its width
    sizes: tuple[tuple[int, int], tuple[int, int]]  # the smallest and the largest, as the game draws them
    colors: list[Rgb]  # the commonest first
    shown: Rgb  # the colour of most of it, which may not be the one that `team` shapes take
    has_teams: bool
    states: list[str]
    most: int  # at once, up to _PER_KIND
    seconds: float  # at which it first shows
    drawn: str  # what the game draws it with
    sighting: Sighting  # the clearest
    family: str = ""  # its class, if that has other kinds which differ from it only in colour

    @property
    def stem(self) -> str:
        return self._stem(self.name)

    @property
    def file(self) -> str:
        """For an artist."""
        return f"{self._stem(self.family or self.name)}.svg"

    def _stem(self, name: str) -> str:
        return sprite_stem(name) + ("" if self.sort == "figure" else f".{self.sort}")


@dataclass(frozen=True)
class MaterialNeed:
    name: str
    art: MaterialArt
    color: Rgb
    share: float  # of the window, where it shows most
    box: tuple[int, int, int, int]  # left, top, right and bottom there
    thickness: int  # pixels, roughly
    place: int  # in the clip
    stem: str  # "" if it is better left as the look paints it
    is_canvas: bool = False  # it lies under all the rest and never scrolls, so may be one whole picture

    @property
    def file(self) -> str:
        """For an artist."""
        return f"{BACKDROP if self.is_canvas else self.stem}.svg"


@dataclass
class Needs:
    title: str
    size: tuple[int, int]
    cast: Cast
    scrolls: tuple[bool, bool]  # across and down
    kinds: list[KindNeed]
    materials: list[MaterialNeed]  # the largest first
    texts: list[tuple[str, Rgb]]
    moments: list[int]  # busy frames that between them show most kinds
    opening: int | None  # a frame of the title screen, if there is one


@dataclass
class _Tally:
    seconds: float
    most: int = 0
    sizes: list[tuple[int, int]] = field(default_factory=list)
    colors: Counter[Rgb] = field(default_factory=Counter)
    states: set[str] = field(default_factory=set)
    has_teams: bool = False
    best: tuple[float, Sighting] | None = None

    def add(self, entities: list[Entity], place: int, frame: Frame) -> None:
        self.most = max(self.most, min(len(entities), _PER_KIND))
        for entity in entities[:_PER_KIND]:
            self.sizes += [_size_of(entity)] if entity.state != "die" or not self.sizes else []
            self.colors[entity.team or entity.color] += 1
            self.states.add(entity.state)
            self.has_teams |= entity.team is not None
            least = self.best[0] if self.best else -1.0
            if (merit := _clarity(entity, frame.size)) > least and (
                merit := merit / (1 + _neighbours(entity, frame))
            ) > least:
                self.best = merit, Sighting(place, entity)


def _clarity(entity: Entity, window: tuple[int, int]) -> float:
    """1 for an entity that is whole, settled, as it usually looks, and going right."""
    x, y, width, height = entity.box
    room = min(x, y, window[0] - x - width, window[1] - y - height)
    is_usual = not entity.tint[3] and entity.state not in ("hurt", "die", "attack")
    shares = (
        entity.visible**4 * entity.opacity,
        0.2 if room < 0 else 0.8 if room < _ROOM else 1,
        1 if is_usual else 0.2,
        0.6 + 0.4 * min(2 * entity.age, 1),
        0.95 + 0.05 * math.cos(entity.heading),
    )
    return math.prod(shares)


def _neighbours(entity: Entity, frame: Frame) -> bool:
    x, y, width, height = entity.box
    return any(
        -across - _ROOM < left - x < width + _ROOM and -down - _ROOM < top - y < height + _ROOM
        for left, top, across, down in (other.box for other in frame.entities if other is not entity)
    )


def sprite_stem(kind: str) -> str:
    """A kind may be named Background."""
    return stem if purpose_of(stem := stem_for(kind)) == "sprite" else f"sprites/{stem}"


def survey(frames: Playback, cast: Cast, has_backdrop: bool) -> Needs:
    tallies, shown, offsets, title = dict[str, _Tally](), list[Counter[str]](), [], ""
    places = {*np.linspace(0, len(frames) - 1, _GLANCES).round().astype(int).tolist()}
    materials = 0
    for place, frame in enumerate(frames.skim(_PER_KIND)):
        groups = by_kind(frame)
        for kind, entities in groups.items():
            tallies.setdefault(kind, _Tally(frame.time)).add(entities, place, frame)
        shown.append(Counter({k: sum(e.visible > 0.5 for e in group) for k, group in groups.items()}))
        offsets.append(frame.camera.offset)
        places |= {place} if len(frame.materials) > materials else set()
        materials, title = len(frame.materials), frame.title or title
    moments = _moments(shown)
    first = next((i for i in (min(10, len(shown) - 1), 0) if len(+shown[i]) <= len(tallies) // 4), 0)
    opening = None if first in moments else first
    across, down = (np.ptp(offsets, axis=0) > 8).tolist()
    scenery = _materials(frames, sorted({*places, *moments}), cast, across or down)
    if cast.view == "side" and not any(need.stem == BACKDROP for need in scenery):
        scenery.append(_own_backdrop(frames[moments[0]], moments[0], has_backdrop))
    return Needs(
        title,
        frames[moments[0]].size,
        cast,
        (across, down),
        _in_families([_kind(name, it, frames, cast) for name, it in tallies.items() if name in cast.kinds]),
        scenery,
        _texts(frames[place] for place in (*moments, opening) if place is not None),
        moments,
        opening,
    )


def _size_of(entity: Entity) -> tuple[int, int]:
    width, height = entity.size[:2] if min(entity.size[:2]) >= 1 else entity.box[2:]
    return max(round(width), 1), max(round(height), 1)


def _moments(shown: Sequence[Counter[str]]) -> list[int]:
    """The best frame of each third of play: for kinds not yet shown, then for kinds, then for a crowd."""
    playing = [place for place, counts in enumerate(shown) if counts.total()] or list(range(len(shown)))
    chosen, seen = list[int](), set[str]()
    for part in np.array_split(playing[len(playing) // 10 :], min(3, len(playing))):
        middle = part[len(part) // 6 : len(part) - len(part) // 6].tolist()
        chosen.append(max(middle, key=lambda i: (len({*+shown[i]} - seen), len(+shown[i]), shown[i].total())))
        seen |= {*+shown[chosen[-1]]}
    return chosen


def _kind(name: str, tally: _Tally, frames: Playback, cast: Cast) -> KindNeed:
    assert tally.best
    art, sighting = cast.kinds[name], tally.best[1]
    frame = frames[sighting.place]
    strokes = (drawing := frame.drawing.of(sighting.entity)).strokes
    usual, sizes = median_low(tally.sizes), sorted(tally.sizes, key=math.prod)
    sort = _sort_of(name, art, strokes, sizes, cast)
    if sort == "figure" and len(strokes) > 1:
        parts = sort_strokes(drawing, None, attacking=False, repeats=art.role == "prop")
        usual = parts.figure[2:] if parts.figure != parts.body else usual
    is_across = art.facing is not None and abs(math.sin(art.facing)) > 0.7
    is_turned = sort == "top" or (art.role == "shot" and sort == "figure")
    size = usual[::-1] if is_turned and ((is_across and sort == "top") or usual[1] > usual[0]) else usual
    return KindNeed(
        name,
        art,
        sort,
        size,
        (sizes[0], sizes[-1]),
        [color for color, _ in tally.colors.most_common(8)],
        _main_color(frame, sighting.entity),
        tally.has_teams,
        [state for state in STATES if state in tally.states],
        tally.most,
        tally.seconds,
        _described(strokes),
        sighting,
    )


def _in_families(kinds: list[KindNeed]) -> list[KindNeed]:
    """One drawing that takes the game's colour also plays the colours that the clip never showed."""
    classes = defaultdict(list)
    for need in kinds:
        classes[need.name.partition(".")[0]].append(need)
    families = {
        name
        for name, members in classes.items()
        if (len(members) > 1 or members[0].has_teams)
        and len({(read_name(each.name).family, each.sort) for each in members}) == 1
        and all(math.dist(each.size, members[0].size) < max(each.size) / 4 for each in members)
    }
    return [
        replace(need, family=name) if (name := need.name.partition(".")[0]) in families else need
        for need in kinds
    ]


def _sort_of(
    name: str, art: KindArt, strokes: Sequence[Shape | Blit], sizes: list[tuple[int, int]], cast: Cast
) -> Sort:
    for _, tags in art.files[:1]:
        stated: Sort = next((sort for sort in get_args(Sort) if sort in (tags.fit, tags.view)), "figure")
        return stated
    shapes = [math.log(width / height) for width, height in sizes]
    varies, word = np.subtract(*np.quantile(shapes, [0.95, 0.05])) > 0.5, read_name(name)
    is_boxy = all(isinstance(stroke, Blit) or stroke.form == "rect" for stroke in strokes[:1])
    if is_boxy and (word.is_shape or word.is_pipe or (varies and art.role in ("prop", "tower"))):
        return "repeat" if varies and not (word.is_pipe or art.role == "tower") else "stretch"
    if cast.view == "side" or art.role not in ("hero", "enemy", "vehicle", "tower"):
        return "figure"
    plan = LIBRARY[art.art].plan if art.source == "library" else ""
    is_turned = any(isinstance(stroke, Blit) and stroke.rotation is not None for stroke in strokes[:1])
    is_flying = art.role != "tower" and cast.setting in SETTINGS and SETTINGS[cast.setting].floorless
    return "top" if is_turned or plan in _VEHICLES or (is_flying and art.role == "hero") else "figure"


def _main_color(frame: Frame, entity: Entity) -> Rgb:
    colors, counts = np.unique(
        frame.passes["color"][frame.passes["instance"] == entity.id], axis=0, return_counts=True
    )
    if not len(counts) or counts.max() < counts.sum() / 3:
        return entity.color
    red, green, blue = colors[counts.argmax()].tolist()
    return red, green, blue


def _described(strokes: Sequence[Shape | Blit]) -> str:
    forms = Counter(
        stroke.form if isinstance(stroke, Shape) else "text" if isinstance(stroke, Text) else "picture"
        for stroke in strokes
    )
    return ", ".join(f"{count} {form}{'s' * (count > 1)}" for form, count in forms.items())


def _materials(frames: Playback, places: list[int], cast: Cast, scrolls: bool) -> list[MaterialNeed]:
    found, lasting = dict[str, MaterialNeed](), defaultdict[str, float](float)
    for place in places:
        frame = frames[place]
        plane = frame.passes["material"]
        for index, count in enumerate(np.bincount(plane.ravel()).tolist()[: len(frame.materials)]):
            material, share = frame.materials[index], count / plane.size
            lasting[material.name] += share if frame.entities else share / 100
            known = found.get(material.name)
            if share > (known.share if known else 0) and (art := cast.materials.get(material.name)):
                mask = plane == index
                rows, columns = extent(mask) or np.s_[0:0, 0:0]
                box = columns.start, rows.start, columns.stop, rows.stop
                thickness = min(_usual_run(mask), _usual_run(mask.T))
                stem = _stem(material.name, art, share > _LEAST_SHARE and thickness >= _THINNEST)
                found[material.name] = MaterialNeed(
                    material.name, art, material.color, share, box, thickness, place, stem
                )
    first = found.get(next(iter(cast.materials), ""))
    if first and first.art.role == "ground" and first.art.source != "user" and first.stem and not scrolls:
        found[first.name] = replace(first, is_canvas=True)
    return sorted(found.values(), key=lambda need: -lasting[need.name])


def _usual_run(mask: Array) -> int:
    """The median length of its unbroken stretches along rows."""
    starts, stops = np.flatnonzero(np.diff(mask, axis=1, prepend=False, append=False)).reshape(-1, 2).T
    return int(np.median(stops - starts))


def _own_backdrop(frame: Frame, place: int, is_replaced: bool) -> MaterialNeed:
    """A picture of the game's, which is no material."""
    red, green, blue = np.median(frame.passes["color"][::8, ::8], axis=(0, 1)).astype(int).tolist()
    art = MaterialArt(GAME, source="user" if is_replaced else "game", role="backdrop")
    return MaterialNeed(
        BACKDROP, art, (red, green, blue), 1, (0, 0, *frame.size), min(frame.size), place, BACKDROP
    )


def _stem(name: str, art: MaterialArt, is_large: bool) -> str:
    if art.role == "backdrop":
        return BACKDROP
    is_plain = art.role in ("marking", "prop") or not is_large or (art.art == GAME and not art.color)
    return "" if is_plain and art.source != "user" else f"materials/{stem_for(name)}"


def _texts(frames: Iterable[Frame]) -> list[tuple[str, Rgb]]:
    """One of those that differ only in their numbers."""
    strokes = (each for frame in frames if frame.has_strokes("hud") for each in frame.drawing.layer("hud"))
    texts = {re.sub(r"[\d-]", "", s.words): (s.words[:60], s.color) for s in strokes if isinstance(s, Text)}
    return list(texts.values())[:_MAX_TEXTS]
