"""Giving each of a clip's kinds one of the blockout's nine colours."""

from __future__ import annotations

from collections.abc import Sequence

from anygame_sdk.clip import Clip
from anygame_sdk.config import Config
from anygame_sdk.frame import Frame
from anygame_sdk.frame.passes.colors import kind_color
from anygame_sdk.video.blockout.names import is_grey
from anygame_server.captions import scenery_words
from anygame_server.captions.kind_stats import KindStats
from anygame_server.captions.phrases import described, kind_noun

COLORS = {word: kind_color(index) for index, word in enumerate(scenery_words.HUES)}
_GREY_WORLD = 0.6  # the share of a video's scenery that is grey when it is a blockout already


def is_imported(frames: Sequence[Frame]) -> bool:
    return isinstance(frames, Clip) and frames.imported


def own_colors(frames: Sequence[Frame], cast: dict[str, KindStats], config: Config) -> dict[str, str] | None:
    """A video's own colours, if its world is grey and no colour word would mean two things."""
    if not is_imported(frames):
        return None
    shares = scenery_words.material_shares(scenery_words.sampled(frames))
    if sum(share for _, material, share in shares if is_grey(material.color)) < _GREY_WORLD:
        return None
    colors: dict[str, str] = {}
    meanings: dict[str, str] = {}
    for kind, stats in cast.items():
        word, meaning = (
            scenery_words.color_word(stats.first.color),
            described(kind, config) or kind_noun(kind, config),
        )
        if word in COLORS:
            colors[kind] = word
        if meanings.setdefault(word, meaning) != meaning or (meaning and word not in COLORS):
            return None
    return colors


def assigned_colors(
    frames: Sequence[Frame],
    cast: dict[str, KindStats],
    descriptions: dict[str, str],
    config: Config,
    room: int,
) -> dict[str, str]:
    """Those that matter most get a colour: the one that they have already, wherever that can be."""
    groups: dict[str, list[str]] = {}
    for kind in sorted(cast, key=lambda kind: _importance(kind, cast[kind], config), reverse=True):
        shares_a_colour = len(cast) > room and (described(kind, config) or kind_noun(kind, config))
        groups.setdefault(descriptions[kind] if shares_a_colour else f".{kind}", []).append(kind)
    chosen = list(groups.values())[:room]
    if is_imported(frames):
        own = {kind: scenery_words.color_word(stats.first.color) for kind, stats in cast.items()}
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


def _importance(kind: str, stats: KindStats, config: Config) -> tuple[bool, bool, bool, float]:
    """Lone movers lead and crowds of inert things, such as trees, come last."""
    lively = stats.moves or stats.turns or stats.spawns
    is_hero = stats.moves and stats.most == 1 == stats.fewest
    return is_hero, lively, bool(described(kind, config)), stats.area if lively else -stats.most
