"""Reads the part of a kind such as `block` or `shape` from what it does, since its name does not say."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from anygame_sdk.looks.casting.drawings import drawings
from anygame_sdk.looks.casting.figures import GRID
from anygame_sdk.looks.casting.kind_names import KindName
from anygame_sdk.looks.casting.scoring import KIND, TITLE
from anygame_sdk.looks.casting.sightings import DOWN, LEFT, RIGHT, UP, Sighting
from anygame_sdk.looks.casting.words import stems
from anygame_sdk.sources.swatch import color_word

_VAGUE, _TRAPS = stems("kind_words", "vague"), stems("kind_words", "traps")
_PADDLES, _CATCHING = stems("kind_words", "paddles") - {"bat"}, stems("game_words", "catching")
_SIZES = (14, 130)  # pixels. What is smaller is a shot or a speck, and what is larger is a place
_STOUT = 2.7  # a longer body is a wall or a ledge
_CRAWL = 3  # steps, which is more than food takes by being eaten
_FEW = 20  # more are a maze's dots


def is_vague(seen: Sighting) -> bool:
    name = seen.name
    if name.part or any(word in drawings() for word in name.words if word not in _VAGUE):
        return False
    return name.noun in _VAGUE or not (name.is_shape or name.noun in drawings())


def may_be_renamed(seen: Sighting) -> bool:
    """Whether it is worth watching a kind for longer before it is cast."""
    is_open = (is_vague(seen) and seen.name.is_shape) or (seen.name.noun in _TRAPS and not seen.whole)
    return is_open and (_is_loose(seen) or seen.traits.crowd == 1)


def renamed(kinds: Mapping[str, Sighting], words: Mapping[str, float]) -> dict[str, KindName]:
    """New names for the kinds whose conduct has given them away."""
    shown = {kind: seen for kind, seen in kinds.items() if seen.shown and seen.figure.detail != "sprite"}
    vague = {kind: seen for kind, seen in shown.items() if is_vague(seen) and not seen.is_scrap}
    found = dict(_snake_and_food(shown, vague, words))
    is_rally = any(seen.name.part == "ball" or seen.name.noun in _PADDLES for seen in kinds.values())
    if not (found or is_rally or any(seen.name.is_link for seen in kinds.values())):
        found = dict(_round_the_player(kinds, vague, words))
    return found


def _as(seen: Sighting, part: str, *words: str) -> KindName:
    return replace(seen.name, noun="", words=words, part=part, hostile=part == "enemy", is_shape=False)


def _snake_and_food(
    kinds: Mapping[str, Sighting], vague: Mapping[str, Sighting], words: Mapping[str, float]
) -> Iterator[tuple[str, KindName]]:
    """Either the game says so, or it has only a chain of cells that turns corners and one cell that waits."""
    has_snake = any(seen.name.is_link for seen in kinds.values())
    cells = {
        kind: seen
        for kind, seen in kinds.items()
        if (kind in vague or (seen.name.part == "hero" and not (has_snake or seen.name.noun)))
        and seen.figure.boxed
        and seen.figure.elongation < 1.1
    }
    crawlers = {
        kind: seen
        for kind, seen in cells.items()
        if seen.steps >= _CRAWL and seen.directions <= {RIGHT, DOWN, LEFT, UP}
    }
    is_said = words.get("snake", 0.0) >= TITLE and "ladder" not in words
    is_plain = len(kinds) == len(cells) == 2 and len(crawlers) == 1
    is_plain = is_plain and len({seen.figure.length for seen in cells.values()}) == 1
    is_plain = is_plain and all(
        seen.traits.crowd > 1 and UP in seen.directions if kind in crawlers else seen.traits.crowd == 1
        for kind, seen in cells.items()
    )
    if not (is_said or is_plain):
        return
    has_crawled = bool(crawlers) or any(s.name.is_link and s.steps >= 2 * _CRAWL for s in kinds.values())
    has_food = any(seen.name.part == "food" or seen.name.noun == "apple" for seen in kinds.values())
    for kind, seen in cells.items():
        if kind in crawlers:
            yield kind, replace(_as(seen, ""), noun="snake", is_shape=True)
        elif has_crawled and not has_food and seen.traits.crowd == 1 and seen.steps < _CRAWL - 1:
            yield kind, _as(seen, "food")


def _round_the_player(
    kinds: Mapping[str, Sighting], vague: Mapping[str, Sighting], words: Mapping[str, float]
) -> Iterator[tuple[str, KindName]]:
    """A shape is only a threat or a prize if there is a player to meet it, and the other way round."""
    players = [kind for kind, seen in kinds.items() if seen.name.part == "hero"]
    players = players or [kind for kind, seen in kinds.items() if _is_steered(seen)]
    if not players:
        return
    player, others = kinds[players[0]], {k: s for k, s in vague.items() if k not in players and _is_loose(s)}
    fallers = [seen for kind, seen in kinds.items() if _falls(seen) and seen.name.part != "shot"]
    is_armed = any(seen.name.part == "shot" for seen in kinds.values())
    is_catch = any(words.get(word, 0.0) >= KIND for word in _CATCHING)
    is_catch |= player.figure.width > 2.5 * player.figure.height and not is_armed and "dodge" not in words
    has_company = any(seen.name.part in ("enemy", "obstacle", "shot", "food") for seen in kinds.values())
    for kind, seen in others.items():
        color, part = color_word(seen.traits.color), ""
        if _falls(seen) and is_catch:
            part = "obstacle" if color == "black" and len(fallers) > 1 else "food"
        elif _falls(seen):
            is_prize = color == "yellow" or (color == "green" and len(fallers) > 1)
            part = "pickup" if is_prize else "enemy" if is_armed else "obstacle"
        elif seen.scatters:
            part = "obstacle" if player.figure.pointed and not seen.figure.boxed else "enemy"
        elif color == "yellow" and seen.figure.is_disc and seen.figure.length < 32:
            part = "pickup" if seen.traits.crowd < _FEW and seen.whole and len(seen.directions) < 2 else ""
        elif seen.directions == {LEFT} and seen.start[0] > 0.8 and player.directions <= {UP, DOWN}:
            part = (
                "obstacle" if player.directions and seen.name.noun != "block" else ""
            )  # one may stand on those
        if part:
            has_company = True
            yield kind, _as(seen, part)
    if has_company and len(players) == 1 and players[0] in vague:
        yield players[0], _as(player, "hero")
    for kind, seen in kinds.items():
        is_box = seen.figure.detail == "bare" and seen.figure.boxed and seen.figure.length < _SIZES[1] / 2
        if seen.name.noun in _TRAPS and not seen.name.words and is_box and seen.whole and _is_loose(seen):
            is_lying = seen.name.noun == "spike" and not (seen.figure.is_disc or _falls(seen))
            drawing = "spike" if is_lying else "spikeball" if seen.figure.is_disc else "crusher"
            yield kind, replace(_as(seen, "obstacle"), noun=drawing)


def _is_steered(seen: Sighting) -> bool:
    """Whether it is alone of its kind, and hops, keeps to the bottom or is a dart that turns."""
    is_free = seen.name.part in ("", "unit") and (is_vague(seen) or not seen.name.is_shape)
    if not (is_free and seen.first and seen.traits.crowd == 1 and seen.figure.outline != GRID):
        return False
    is_low = seen.start[1] > 0.7 and bool(seen.directions) and seen.directions <= {LEFT, RIGHT}
    hops = seen.start[0] < 0.35 and seen.directions == {UP, DOWN} and seen.figure.elongation < 2
    return is_low or hops or seen.jumps or (seen.figure.pointed and len(seen.directions) > 2)


def _is_loose(seen: Sighting) -> bool:
    figure = seen.figure
    return _SIZES[0] <= figure.length <= _SIZES[1] and figure.elongation < _STOUT and not figure.outline


def _falls(seen: Sighting) -> bool:
    """It may be put back at the top, which is a move upward."""
    return seen.whole and seen.directions - {UP} == {DOWN} and seen.start[1] < 0.25 and not seen.jumps
