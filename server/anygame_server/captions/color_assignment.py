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


def own_colors(
    frames: Sequence[Frame], subjects: dict[str, KindStats], config: Config
) -> dict[str, str] | None:
    """A video's own colours, if its world is grey and no colour word would mean two things."""
    if not is_imported(frames):
        return None
    shares = scenery_words.material_shares(scenery_words.sampled(frames))
    if sum(share for _, material, share in shares if is_grey(material.color)) < _GREY_WORLD:
        return None
    colors: dict[str, str] = {}
    meanings: dict[str, str] = {}
    for kind, stats in subjects.items():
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
    subjects: dict[str, KindStats],
    player: str | None,
    config: Config,
    room: int,
) -> dict[str, str]:
    """Those that matter most get a colour: blue for the `player`, and else their own wherever that can be."""
    groups: dict[str, list[str]] = {}
    for kind in sorted(subjects, key=lambda kind: (kind != player, _rank(kind, subjects[kind], config))):
        shared = (
            len(subjects) > room and kind != player and (described(kind, config) or kind_noun(kind, config))
        )
        groups.setdefault(shared or f".{kind}", []).append(kind)
    chosen = list(groups.values())[:room]
    if is_imported(frames):
        own = {kind: scenery_words.color_word(stats.first.color) for kind, stats in subjects.items()}
    else:
        own = dict(zip(frames[-1].kinds, COLORS, strict=False))
        own |= {player: "blue"} if player else {}
    holders: dict[str, list[str]] = {}
    waiting = []
    for kinds in chosen:
        if kept := [own[kind] for kind in kinds if own.get(kind) in COLORS.keys() - holders]:
            holders[kept[0]] = kinds
        else:
            waiting.append(kinds)
    holders |= dict(zip([color for color in COLORS if color not in holders], waiting, strict=False))
    return {kind: color for color, kinds in holders.items() for kind in kinds}


def _rank(kind: str, stats: KindStats, config: Config) -> tuple[bool, bool, bool, float]:
    """Lone movers come first, and crowds of inert things last."""
    is_alone = stats.moves and stats.most == 1 == stats.fewest
    size = -stats.area if stats.is_lively else stats.most
    return not is_alone, not stats.is_lively, not described(kind, config), size
