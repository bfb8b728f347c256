"""Chooses between the library's drawings and the game's own shapes, for one kind."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from anygame_sdk.lexicon import LEXICON
from anygame_sdk.looks.cast import GAME
from anygame_sdk.looks.casting.choices import Place
from anygame_sdk.looks.casting.figures import GRID, LINES, MOUTH, PAIR, VARIED, Figure
from anygame_sdk.looks.casting.kind_names import KindName
from anygame_sdk.looks.casting.scoring import KIND, PROMPT, TITLE, Candidates, Tags, fading, want, weighted
from anygame_sdk.looks.casting.words import stem, stems
from anygame_sdk.looks.library import LIBRARY, Entry
from anygame_sdk.looks.settings import SETTINGS

SPRITE = "it has a sprite"
MOUTHED = "chomper"  # the drawing that opens where the game's own disc does

#: How much a drawing is wanted for offering a word: the kind's own noun, a word that stands in for a noun,
#: a word that only qualifies one, and the first of a setting's stock.
_NOUN, _STAND_IN, _QUALIFIER, _STOCK = 10.0, 9.0, 2.5, 5.0
#: What the game's own shapes score, by their detail. A drawing has to beat it.
_OWN = {"bare": 3.0, "simple": 3.5, "detailed": 7.0}
#: Against a drawing that only has the kind's noun among its tags.
_OWN_THING = {"bare": 5.0, "simple": 5.3, "detailed": 7.0}
_OWN_PIECE = dict.fromkeys(_OWN, 9.0)  # and in a game of shapes
_OWN_ACTOR = {"bare": 0.0, "simple": 1.0, "detailed": 7.0}
_ACTORS = ("hero", "ally", "unit", "enemy", "boss", "tower")
#: How much a drawing is wanted for offering one of the game's words, by that word's weight.
_HEARD = {PROMPT: 9.0, TITLE: 4.0}
#: By drawing, the one that it is in other proportions.
_BUILD_OF = {build: name for name, builds in LEXICON["builds"].items() for build in builds}
_SHAPES, _ROWS = stems("kind_words", "shapes"), stems("kind_words", "rows")
_CLASSES = stems("kind_words", "classes")
_SYNONYM = 0.75  # a drawing that offers a word this strongly is that thing, and not only something like it
_VERY_THING = 5.0  # more, for being what such a word names, or one that stands in for a noun
_EXACT = 1.5  # more, for being what the noun names
_TAKEN = 3.0
_UNSUITED = 3.5
_STEP = 0.15  # between the proportions that have a tag, as a logarithm
_STEPS = range(-16, 17)
_LOOSE = math.log(1.55)  # proportions may differ by this much at no cost
_ABSURD = math.log(2.4)  # a body that is this much longer is some other thing
_TINY = (11, 8)  # pixels below which a drawing would be a smudge, and the same for a kind that names one
_SMALL = 32  # pixels, below which being known matters more than proportions
_DUELLIST = 48  # pixels. A fighter that is taller belongs to a fighting game, and not to an army
_ROUND_HERO = "smiley"  # from the side, a disc that jumps is a ball and no walker
_VIEWS = ("top:", "side:")
_GRAND = 72  # pixels. A smaller figure of shapes is a sketch, however many it has
_VEHICLES = ("wheeled", "craft")
_GENERAL = stems("parts") | stems("game_words", "routine")


@cache
def drawings() -> Candidates[str]:
    return Candidates({GAME: {"#own": 1.0}} | {name: _offer(entry) for name, entry in LIBRARY.items()})


@cache
def _listed() -> dict[str, Tags]:
    """What the lexicon adds to each drawing's own tags."""
    listed: dict[str, Tags] = {}
    for table, prefix in (("means", ""), ("like", "like:")):
        for word, names in LEXICON[table].items():
            tag = prefix + (word if "@" in word else stem(word))
            for name, weight in fading(names, 0.95, 0.03, 0.7).items():
                listed.setdefault(name, {})[tag] = weight
    return listed


@lru_cache(maxsize=1024)
def is_person(noun: str) -> bool:
    """Whether what it most likely names walks on two legs."""
    best, score = drawings().ranked({noun: 1.0})[0]
    return score > 0.75 and LIBRARY[best].plan == "biped"


def is_plain(noun: str) -> bool:
    """Whether it names one drawing, which does for any setting and view."""
    is_local = any(f"{noun}@{setting}" in drawings() for setting in SETTINGS)
    return noun in LIBRARY and LIBRARY[noun].plan not in _VEHICLES and not is_local


def _offer(entry: Entry) -> Tags:
    words = [stem(word) for word in entry.name.split("_")]
    whole = stem(entry.name.replace("_", ""))
    tags = fading(map(stem, entry.tags), 0.82, 0.05, 0.2)
    want(tags, words[:-1], 0.5)
    want(tags, words[-1:], 0.8)
    want(tags, [whole], 1.0)
    tags |= {tag: max(weight, tags.get(tag, 0.0)) for tag, weight in _listed().get(entry.name, {}).items()}
    if base := _BUILD_OF.get(entry.name):
        tags |= {tag: weight for tag, weight in _offer(LIBRARY[base]).items() if not tag.startswith(_VIEWS)}
    facts = [f"name:{entry.name}", f"is:{whole}", f"role:{entry.role}", f"plan:{entry.plan}"]
    facts += [f"suits:{stem(name)}" for name in entry.settings]
    facts += ["#shape"] * ("".join(words) in _SHAPES)
    if "any" not in entry.settings and not base:
        facts += [f"unsuited:{name}" for name in SETTINGS if name not in entry.settings]
    for view in ("top", "side"):
        shown = entry.view_for(view)
        step = round(math.log(entry.aspects[shown]) / _STEP)
        turns = entry.role == "shot" or (shown == "top" and entry.plan != "still")
        pose = "flying" if shown == "top" and entry.plan == "craft" else "turning" if turns else "upright"
        facts.append(f"{view}:{pose}:{min(max(step, _STEPS[0]), _STEPS[-1])}")
        if shown != view:
            facts.append(f"{view}:lacks:{'vehicle' if entry.plan in _VEHICLES else 'figure'}")
    return tags | dict.fromkeys(facts, 1.0)


@dataclass(frozen=True)
class Call:
    """A kind that wants a drawing."""

    name: KindName
    figure: Figure
    part: str  # a key of the lexicon's `parts`, or ""
    place: Place
    words: Mapping[str, float]  # the game's
    taken: Collection[str]  # the drawings that other kinds have
    barred: Collection[str]  # those in which it could be mistaken for one of them
    cases: tuple[str, ...] = ()  # the body plan of the hero's drawing, and what sets this kind apart
    course: float | None = None  # the heading along which craft fly, unless they turn
    is_abstract: bool = False  # the game is played by shapes

    @property
    def view(self) -> str:
        """What flies up the window is seen from above, whatever lies behind it."""
        return "top" if self.place.ahead and self.place.ahead < 0 else self.place.view

    @property
    def is_named(self) -> bool:
        return self.name.noun in drawings()


def own_shape_rule(name: KindName, figure: Figure, part: str) -> str:
    """Why no drawing may play a kind, whatever the scores; or nothing."""
    if figure.detail == "sprite":
        return SPRITE
    is_link = name.is_link and (figure.detail == "bare" or figure.boxed)
    if name.is_link and figure.outline == PAIR:
        return figure.outline
    is_pipe = name.is_pipe and (name.noun == "pipe" or figure.elongation > 2)  # a pillar may be a prop
    if name.is_shape or is_pipe or (is_link and figure.elongation < 1.2):
        return "its shape is the rule"
    is_token = part in ("pickup", "food", "piece") or not (part or figure.pictured or is_person(name.noun))
    is_token |= figure.pictured and not name.part and name.noun not in drawings()
    if (figure.numbered or (figure.marked and is_token)) and f"is:{name.noun}" not in drawings():
        return "it bears a mark"
    excuses = {
        LINES: part == "shot",
        PAIR: True,
        MOUTH: part == "hero",
        VARIED: name.noun in _ROWS,
        GRID: part in _ACTORS or f"is:{name.noun}" in drawings(),
    }
    if figure.outline and not excuses.get(figure.outline):
        return figure.outline
    return (
        "it is too small for a drawing"
        if figure.length < _TINY[name.noun in drawings() or part == "food"]
        else ""
    )


def choose_drawing(call: Call) -> tuple[str, str]:
    """A drawing's name or GAME, and why."""
    name, part, detail = call.name, call.part, call.figure.detail
    is_car = SETTINGS[call.place.setting].driven and call.figure.elongation > 1.3 and call.view == "top"
    if (
        detail == "detailed"
        and (call.figure.boxed or is_car or call.figure.length < _GRAND)
        and part in _ACTORS
    ):
        detail = "simple"
    said: Tags = {name.noun: _NOUN, f"is:{name.noun}": _EXACT} if name.noun else {}
    want(said, name.words, _QUALIFIER if call.is_named else 0.6 * _NOUN if name.noun else _STAND_IN)
    for word in name.words:  # a `TankEnemy` is a sturdy one, except in a game of tanks
        if part and f"like:{word}" in drawings() and call.words.get(word, 0.0) < TITLE:
            said[f"like:{word}"], said[word] = said[word] * (1 + (part == "obstacle") / 2), _QUALIFIER
        elif (not call.is_named and part in _ACTORS[:-1]) or name.noun in _CLASSES:
            said[f"is:{word}"] = _VERY_THING
    said[f"{name.noun}@{call.place.setting}"] = _NOUN
    if (
        name.part_word == "fighter"
        and call.view == "side"
        and call.figure.height > max(call.figure.width, _DUELLIST)
    ):
        said["name:boxer"] = _STAND_IN
    if part == "ball" and name.part_word != part:
        said[f"is:{name.part_word}"] = 2 * _NOUN  # a puck, though it does not roll
    if call.figure.outline == MOUTH:
        return MOUTHED, "it has a mouth"
    if part == "obstacle" and call.figure.pointed and call.view == "side" and not call.is_named:
        return GAME, "it is a spike"
    is_chessman = any(f"chess_{word}" in LIBRARY for word in (name.noun, *name.words))
    if call.figure.is_disc and call.place.setting == "board" and part != "hero" and not is_chessman:
        return GAME, "it is a piece on a board"
    misfits = _misfits(call)
    wanted = _suggested(call, misfits) | said
    want(wanted, [name.part_word], _QUALIFIER if part in ("tower", "shot", "ball") else 0.5)
    wanted |= misfits | {_tag(other): -_NOUN for other in call.barred if LIBRARY[other].plan != "ball"}
    for other in call.taken:
        if name.words or not _comes_in_colors(other):
            wanted[_tag(other)] = wanted.get(_tag(other), 0.0) - _TAKEN / (1 + call.is_named)
    if part != "tower" and name.noun in LIBRARY and LIBRARY[name.noun].role != "tower":
        wanted["role:tower"] = -_NOUN  # an `Arrow` is no arrow tower, however ill an arrow fits
    is_exact = f"is:{name.noun}" in drawings()
    wanted["#own"] = (
        _OWN_ACTOR
        if part in _ACTORS and (name.part or not call.is_named)
        else _OWN
        if part or is_exact
        else _OWN_PIECE
        if call.is_abstract
        else _OWN_THING
    )[detail]
    best = drawings().ranked(wanted)[0][0]
    if best == GAME:
        return GAME, "its maker drew it in detail" if detail == "detailed" else "no drawing is that thing"
    if call.figure.is_disc and best == "ball" and call.place.setting == "arcade":
        return GAME, "it is a ball already, and is lit"
    if not _is_sure(call, best, detail):
        return GAME, "its name does not say what its maker drew"
    tag = next(iter(drawings().grounds(best, wanted)), "")
    if said.get(tag, 0.0) > _QUALIFIER:
        return best, "by name"
    tag = tag.removeprefix("is:")
    return best, f"the game says '{tag}'" if tag in call.words else f"the {part} of this setting"


def _tag(drawing: str) -> str:
    """The tag that a drawing shares with its other builds."""
    return f"name:{_BUILD_OF.get(drawing, drawing)}"


def _is_sure(call: Call, drawing: str, detail: str) -> bool:
    """A guess may replace a bare shape or a plain actor. What else the maker drew must be named."""
    offer, name = drawings().offers[drawing], call.name
    words = [word for word in (name.noun, name.part_word, *name.words) if word not in _CLASSES]
    if any(offer.get(word, 0.0) >= _SYNONYM for word in words if word != name.part_word or word in LIBRARY):
        return call.place.setting != "board" or LIBRARY[drawing].plan != "biped" or f"is:{name.noun}" in offer
    if call.part == "ball":  # whatever else the title speaks of
        return "ball" in drawing or "sport" in offer
    if call.part == "obstacle" and LIBRARY[drawing].plan == "wheeled":  # on a road, that is what it is
        return detail == "bare" or call.figure.elongation > 1.25
    return (
        detail == "bare"
        or call.part in (*_ACTORS, "food", "goal")
        or (call.part == "obstacle" and detail == "simple" and call.figure.boxed)
        or f"{name.noun}@{call.place.setting}" in offer
    )


def _suggested(call: Call, misfits: Tags) -> Tags:
    """What the setting and the game's other words suggest for a part, whatever the kind's own name."""
    place, table = call.place, LEXICON.get(f"stock_{call.part}", {})
    keys = [f"any_{word}" for word, weight in call.words.items() if weight >= KIND]
    for where in (place.setting, "any"):
        keys += [*(f"{where}_{case}" for case in (*call.cases, call.view)), where]
    stock = next((table[key] for key in keys if key in table), ())
    is_ball = call.figure.is_disc and call.figure.boxed
    if call.part == "hero" and is_ball and call.view == "side" and stock and is_person(stock[0]):
        stock = (_ROUND_HERO,)
    tags = fading((f"name:{name}" for name in stock), _STOCK, 0.3, 3.0)
    for name in stock:  # it is stock for this part in this setting, whatever its own tags say
        excused = (f"role:{LIBRARY[name].role}", f"unsuited:{place.setting}")
        tags[f"name:{name}"] -= sum(
            misfits.get(tag, 0.0) * drawings().offers[name].get(tag, 0.0) for tag in excused
        )
    spent = [drawings().offers[name] for name in call.taken if not _comes_in_colors(name)]
    for word, weight in call.words.items() if call.part else ():
        if word in drawings() and word not in _GENERAL:
            is_spent = any(offer.get(word, 0.0) >= 0.5 for offer in spent)
            tags[word] = _HEARD.get(weight, 0.4) * (not is_spent)
            if weight in _HEARD and not is_spent:
                tags[f"is:{word}"] = _VERY_THING
    return {tag: weight * (0.3 if call.is_named else 1.0) for tag, weight in tags.items()}


def _comes_in_colors(name: str) -> bool:
    """Cars, tanks, discs and hazards need only their colours to be told apart."""
    entry = LIBRARY[name]
    is_driven = entry.role == "vehicle" and entry.plan != "craft" and "sea" not in entry.settings
    return (
        is_driven or entry.plan == "ball" or (entry.plan in ("still", "spinner") and "hazard" in entry.tags)
    )


def _misfits(call: Call) -> Tags:
    figure, setting, view = call.figure, call.place.setting, call.view
    costs = weighted(LEXICON["part_costs"].get(call.part or ("named" if call.is_named else "unknown"), ()))
    tags = {tag: -cost * (0.25 if call.is_named else 1) for tag, cost in costs.items()}
    tags[f"unsuited:{setting}"] = -_UNSUITED * (0.5 if call.is_named or PROMPT in call.words.values() else 1)
    tags[f"{view}:lacks:vehicle"] = -0.5 if setting == "space" else -3.0
    tags[f"{view}:lacks:figure"] = -4.0 if figure.pointed and view == "top" and not call.is_named else -0.3
    tags["#shape"] = -_NOUN * (call.name.noun not in _SHAPES)
    if call.name.noun in _ROWS or (call.part == "obstacle" and "afloat" in call.cases):
        return tags
    wide, long = math.log(figure.width / figure.height), math.log(figure.elongation)
    along = long if call.course is None else -wide if abs(math.sin(call.course)) > 0.7 else wide
    is_small_thing = call.name.noun in LIBRARY and figure.length < _SMALL and long < _ABSURD
    strictness = 2.0 if is_small_thing else 7.0
    for step in _STEPS:
        gaps = {"upright": wide - step * _STEP, "flying": along - step * _STEP}
        for pose, signed in (gaps | {"turning": long - abs(step) * _STEP}).items():
            gap = abs(signed)
            is_other = (
                gap > _ABSURD and long > abs(step) * _STEP and call.part != "shot" and not is_small_thing
            )
            tags[f"{view}:{pose}:{step}"] = (
                -0.5 * gap - strictness * max(gap - _LOOSE, 0.0) - _NOUN * is_other
            )
    return tags
