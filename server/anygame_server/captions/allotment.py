"""Sharing nine colours among a clip's kinds."""

from __future__ import annotations

from collections.abc import Sequence

from anygame_sdk.clip import Clip
from anygame_sdk.config import Config
from anygame_sdk.frame import Frame
from anygame_sdk.frame.passes.colors import kind_color
from anygame_sdk.sources.video.names import is_grey
from anygame_server.captions import stage
from anygame_server.captions.census import Tally
from anygame_server.captions.phrases import described, kind_noun

COLORS = {word: kind_color(index) for index, word in enumerate(stage.HUES)}
_GREY_WORLD = 0.6  # the share of a video's scenery that is grey when it is a blockout already


def is_imported(frames: Sequence[Frame]) -> bool:
    return isinstance(frames, Clip) and frames.imported


def own_colors(frames: Sequence[Frame], cast: dict[str, Tally], config: Config) -> dict[str, str] | None:
    """A video's own colours, if its world is grey and no colour word would mean two things."""
    if not is_imported(frames):
        return None
    shares = stage.material_shares(stage.sampled(frames))
    if sum(share for _, material, share in shares if is_grey(material.color)) < _GREY_WORLD:
        return None
    colors: dict[str, str] = {}
    meanings: dict[str, str] = {}
    for kind, tally in cast.items():
        word, meaning = (
            stage.color_word(tally.first.color),
            described(kind, config) or kind_noun(kind, config),
        )
        if word in COLORS:
            colors[kind] = word
        if meanings.setdefault(word, meaning) != meaning or (meaning and word not in COLORS):
            return None
    return colors


def allotted_colors(
    frames: Sequence[Frame], cast: dict[str, Tally], descriptions: dict[str, str], config: Config, room: int
) -> dict[str, str]:
    """Those that matter most get a colour: the one that they have already, wherever that can be."""
    groups: dict[str, list[str]] = {}
    for kind in sorted(cast, key=lambda kind: _importance(kind, cast[kind], config), reverse=True):
        shares_a_colour = len(cast) > room and (described(kind, config) or kind_noun(kind, config))
        groups.setdefault(descriptions[kind] if shares_a_colour else f".{kind}", []).append(kind)
    chosen = list(groups.values())[:room]
    if is_imported(frames):
        own = {kind: stage.color_word(tally.first.color) for kind, tally in cast.items()}
    else:
        own = dict(zip(frames[-1].kinds, COLORS, strict=False))
    holders: dict[str, list[str]] = {}
    waiting = []
    for kinds in chosen:
        if kept := [own[kind] for kind in kinds if own.get(kind) in COLORS.keys() - holders]:
            holders[kept[0]] = kinds
        else:
            waiting.append(kinds)
    holders |= dict(zip([color for color in COLORS if color not in holders], waiting, strict=False))
    return {kind: color for color, kinds in holders.items() for kind in kinds}


def _importance(kind: str, tally: Tally, config: Config) -> tuple[bool, bool, bool, float]:
    """Lone movers lead and crowds of inert things, such as trees, come last."""
    lively = tally.moves or tally.turns or tally.spawns
    is_hero = tally.moves and tally.most == 1 == tally.fewest
    return is_hero, lively, bool(described(kind, config)), tally.area if lively else -tally.most
