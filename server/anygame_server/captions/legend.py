"""Which colour stands for which kind in one clip, and the reference pictures and captions that follow."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.cast import Cast
from anygame_sdk.names import NameTable, split_words, with_class
from anygame_sdk.rules import Rules
from anygame_server.captions import scenery_words
from anygame_server.captions.blockout import draw_blockout
from anygame_server.captions.cast_words import NO_CAST, cast_of, setting_of, subject_of
from anygame_server.captions.color_assignment import COLORS, assigned_colors, is_imported, own_colors
from anygame_server.captions.kind_stats import KindStats, gather_stats, shape_of
from anygame_server.captions.phrases import described, kind_noun
from anygame_server.captions.scene import SHAPE_WORDS, AnchorRole, Caption, CaptionScene, CaptionSubject
from anygame_server.captions.template import Template
from anygame_server.captions.wording import write_caption

_NEAR_CENTRE = 0.3
_MAX_LISTED = 8
_SCENERY_ROLES = ("prop", "tower")
_BINDING = re.compile(rf"(?<![\w-])({'|'.join(COLORS)}) ({'|'.join(SHAPE_WORDS.values())}|shape)\b")


@dataclass(frozen=True)
class Legend:
    """It holds for the whole clip, so that a colour means the same in every window."""

    frames: Sequence[Frame]
    config: Config
    cast: Cast
    colors: dict[str, str]  # kind -> colour word; a kind without one is part of the scenery
    words: dict[str, CaptionSubject]  # for every kind that comes into view
    shape: str  # of every subject's solid
    as_filmed: bool  # the clip is a blockout video, whose own pictures are the reference
    warnings: tuple[str, ...]
    all_stats: dict[str, KindStats]  # of the whole clip, by kind

    def reference(self, frame: Frame, ground: Array | None = None) -> Array:
        """The blockout picture that the captions describe, as uint8 RGB. `ground` replaces its greys."""
        if self.as_filmed:
            return frame.passes["color"]
        colors = {kind: COLORS[word] for kind, word in self.colors.items()}
        return draw_blockout(frame, colors, self.shape, ground)

    def caption(
        self,
        prompt: str = "",
        *,
        frames: Sequence[Frame] | None = None,
        anchor: AnchorRole | None = None,
        template: Template | None = None,
    ) -> Caption:
        """The caption of the whole clip, or of some of its `frames`."""
        return write_caption(self.scene(frames, prompt), prompt, anchor, template)

    def scene(self, frames: Sequence[Frame] | None = None, prompt: str = "") -> CaptionScene:
        all_stats, frames = self._all_stats(frames), frames or self.frames
        samples, hints = scenery_words.sampled(frames), self.config.caption
        followed = _followed(all_stats, samples, len(frames))
        subjects = tuple(
            self._subject(color, all_stats[color], color == followed)
            for color in COLORS
            if color in all_stats
        )
        props = [self._prop(name[1:]) for name in all_stats if name not in COLORS]
        setting = hints.setting or setting_of(samples, props, self.cast, self.config, prompt.strip().lower())
        camera = hints.camera or scenery_words.camera_words(samples, imported=is_imported(self.frames))
        return CaptionScene(subjects, setting, self.shape, camera, hints.sound, warnings=self.warnings)

    def mismatches(self, caption: str) -> list[str]:
        """A warning if a ready-made caption speaks of other solids than the reference shows."""
        named = set(_BINDING.findall(caption))
        shown = {(color, SHAPE_WORDS[self.shape]) for color in self.colors.values()}
        if self.as_filmed or not named or shown <= named:
            return []
        lacking = (
            f"{color} {SHAPE_WORDS[self.shape]} ({kind})"
            for kind, color in self.colors.items()
            if (color, SHAPE_WORDS[self.shape]) not in named
        )
        return [
            f"The caption does not name these solids of the blockout: {_some(list(lacking))}. "
            "Start from what `agr caption` prints, or set [caption] shape in agr.toml."
        ]

    def shuffled(self, rng: random.Random) -> Legend:
        """With other colours, so that a model learns them from the caption and not by heart."""
        new = dict(zip(COLORS, rng.sample(list(COLORS), len(COLORS)), strict=True))
        return replace(self, colors={kind: new[color] for kind, color in self.colors.items()})

    def _all_stats(self, frames: Sequence[Frame] | None) -> dict[str, KindStats]:
        """By colour word, or by a dot and its name for a kind without one."""

        def group(kind: str) -> str:
            return self.colors.get(kind, f".{kind}")

        whole = {group(kind): stats for kind, stats in self.all_stats.items()}
        is_known = not frames and len(whole) == len(self.all_stats)
        return whole if is_known else gather_stats(frames or self.frames, group)

    def _subject(self, color: str, stats: KindStats, followed: bool) -> CaptionSubject:
        motion = "" if stats.moves else "turning on the spot" if stats.turns else "staying in its place"
        words = self.words[stats.first.kind]
        return replace(words, color=color, many=stats.most > 1, motion=motion, followed=followed)

    def _prop(self, kind: str) -> str:
        """Nothing for one that moves, since a character that is named without a solid is drawn anywhere."""
        is_named = described(kind, self.config) or kind_noun(kind, self.config)
        return self.words[kind].description if is_named and not self.all_stats[kind].moves else ""


def survey(
    frames: Sequence[Frame],
    config: Config,
    *,
    cast: Cast | None = None,
    spare: int = 0,
    on_share: Callable[[float], None] = lambda share: None,
) -> Legend:
    """Give each subject that comes into view a colour. Pass a `Clip` itself, since a video is treated apart.

    Args:
        cast: In place of the one that `frames` give.
        spare: How many colours to leave unused.
    """
    all_stats = gather_stats(frames, lambda kind: kind, on_share)
    cast = cast or (NO_CAST if is_imported(frames) else cast_of(frames, config))
    subjects = {kind: stats for kind, stats in all_stats.items() if _is_subject(kind, stats, cast, config)}
    player = None if cast is NO_CAST else _player(subjects, cast, frames)
    words = {
        kind: subject_of(kind, stats, cast, config, is_player=kind == player)
        for kind, stats in all_stats.items()
    }
    colors = own_colors(frames, subjects, config) if len(subjects) == len(all_stats) else None
    as_filmed, warnings = colors is not None, list(_doubts(subjects, all_stats, frames[-1], config))
    if colors is None:
        colors = assigned_colors(frames, subjects, player, config, len(COLORS) - spare)
        if left_out := [kind for kind in subjects if kind not in colors]:
            warnings.append(
                f"A caption has room for nine subjects and this clip has {len(subjects)}, so these count "
                f"as scenery: {_some(left_out)}. To choose, list kinds under [caption] scenery in agr.toml, "
                "or give several the same description."
            )
    shape = config.caption.shape or _commonest_shape([all_stats[kind] for kind in colors], frames)
    return Legend(frames, config, cast, colors, words, shape, as_filmed, tuple(warnings), all_stats)


def with_absentees(scene: CaptionScene, descriptions: Iterable[str], rng: random.Random) -> CaptionScene:
    """Add subjects in colours that the clip lacks, from which a model learns to draw only what it sees.

    Each is worded like one that is there, so that the text gives none away.
    """
    subjects = {subject.color: subject for subject in scene.subjects}
    free = [color for color in rng.sample(list(COLORS), len(COLORS)) if color not in subjects]
    for words, color in zip(descriptions, free, strict=False):
        like = rng.choice(scene.subjects)
        subjects[color] = replace(like, description=words, color=color, followed=False)
    return replace(scene, subjects=tuple(subjects[color] for color in COLORS if color in subjects))


def _is_subject(kind: str, stats: KindStats, cast: Cast, config: Config) -> bool:
    """All but the props and buildings that never stir, unless `agr.toml` says."""
    for names, verdict in ((config.caption.scenery, False), (config.caption.subjects, True)):
        if NameTable(dict.fromkeys(names)).find(*with_class(kind)) is not None:
            return verdict
    art = cast.kinds.get(kind)
    return stats.is_lively or not art or art.role not in _SCENERY_ROLES


def _player(subjects: dict[str, KindStats], cast: Cast, frames: Sequence[Frame]) -> str | None:
    """The lone kind that is named as the player, cast as the hero, followed, or the only vehicle."""
    lone = sorted((kind for kind in subjects if subjects[kind].most == 1), key=lambda k: -subjects[k].frames)
    roles = {kind: cast.kinds[kind].role for kind in subjects if kind in cast.kinds}
    vehicles = [kind for kind in roles if roles[kind] == "vehicle"]
    candidates = [
        *(kind for kind in lone if "player" in split_words(kind) and roles.get(kind) != "shot"),
        *(kind for kind in lone if roles.get(kind) == "hero"),
        _followed(subjects, scenery_words.sampled(frames), len(frames)),
        *(kind for kind in lone if vehicles == [kind] and subjects[kind].moves),
    ]
    return next(filter(None, candidates), None)


def _commonest_shape(subjects: Iterable[KindStats], frames: Sequence[Frame]) -> str:
    """The solid that the game draws most of, by area. Whatever is none of them counts as a box."""
    votes = Counter[str](box=0)
    for stats in sorted(subjects, key=lambda stats: stats.clearest[1]):
        votes[shape_of(frames[stats.clearest[1]], stats.clearest[2])] += round(1e6 * stats.area)
    return votes.most_common(1)[0][0]


def _followed(all_stats: dict[str, KindStats], samples: Sequence[Frame], frames: int) -> str | None:
    """If the camera moves, the lone mover that keeps nearest to the middle of the window."""
    lone = {
        name: stats.off_centre / stats.frames
        for name, stats in all_stats.items()
        if stats.most == 1 and stats.moves and stats.frames > 0.9 * frames
    }
    near = [name for name in lone if lone[name] < _NEAR_CENTRE and scenery_words.camera_moves(samples)]
    return min(near, key=lone.__getitem__, default=None)


def _doubts(subjects: Collection[str], kinds: Iterable[str], last: Frame, config: Config) -> Iterable[str]:
    if not subjects:
        yield (
            "Nothing in view moves, so the caption names no subject. `agr inspect` shows what was captured, "
            "and [caption] subjects in agr.toml gives a still kind a colour."
        )
    if vague := [kind for kind in subjects if not described(kind, config) and not kind_noun(kind, config)]:
        yield (
            f"These names say nothing of what to draw: {_some(vague)}. Describe each, as in "
            f'--describe "{vague[0]}=a goblin in leather armour", or under [descriptions] in agr.toml.'
        )
    rules = Rules(config)
    rules.see((*last.kinds, *kinds), tuple(material.name for material in last.materials))
    yield from rules.advice(["[descriptions]", "[caption] scenery", "[caption] subjects"]).splitlines()


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MAX_LISTED
    return ", ".join(names[:_MAX_LISTED]) + f" and {more} more" * (more > 0)
