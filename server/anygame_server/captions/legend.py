"""Which colour stands for which kind in one clip, and the reference pictures and captions that follow."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes.colors import material_grey
from anygame_sdk.frame.passes.coverage import Coverage
from anygame_sdk.names import NameTable, with_class
from anygame_sdk.rules import Rules
from anygame_server.captions import scenery_words
from anygame_server.captions.color_assignment import COLORS, assigned_colors, is_imported, own_colors
from anygame_server.captions.kind_stats import KindStats, gather_stats, shape_of
from anygame_server.captions.phrases import described, kind_noun, listed, with_article
from anygame_server.captions.scene import AnchorRole, Caption, CaptionScene, CaptionSubject
from anygame_server.captions.wording import write_caption

_SCENERY = (45, 45, 45)  # darker than any material's grey
_NEAR_CENTRE = 0.3
_MAX_LISTED = 8
_UNCOUNTED = 0.3  # the share of a training caption's subjects that go without a count, as a spec's do


@dataclass(frozen=True)
class Legend:
    """It holds for the whole clip, so that a colour means the same in every window."""

    frames: Sequence[Frame]
    config: Config
    colors: dict[str, str]  # kind -> colour word; a kind without one is part of the scenery
    descriptions: dict[str, str]  # by kind
    shapes: dict[str, str]  # by colour word
    as_filmed: bool  # the clip is a blockout video, whose own pictures are the reference
    warnings: tuple[str, ...]
    all_stats: dict[str, KindStats]  # of the whole clip, by kind

    def reference(self, frame: Frame, scenery: str = "primitive") -> Array:
        """The blockout picture that the captions describe, as uint8 RGB. `scenery` is the pass behind it."""
        if self.as_filmed:
            return frame.passes["color"]
        return Coverage.of(frame).paint(
            frame.passes[scenery].copy(), lambda e: COLORS.get(self.colors.get(e.kind, ""), _SCENERY)
        )

    def caption(
        self, prompt: str = "", *, frames: Sequence[Frame] | None = None, anchor: AnchorRole | None = None
    ) -> Caption:
        """The caption of the whole clip, or of some of its `frames`."""
        return write_caption(self.scene(frames), prompt, anchor)

    def scene(self, frames: Sequence[Frame] | None = None) -> CaptionScene:
        all_stats, frames = self._all_stats(frames), frames or self.frames
        samples, hints = scenery_words.sampled(frames), self.config.caption
        followed = _followed(all_stats, len(frames)) if scenery_words.camera_moves(samples) else None
        subjects = tuple(
            self._subject(color, all_stats[color], color == followed)
            for color in COLORS
            if color in all_stats
        )
        areas = self._areas(samples)
        setting = f"a game world of {listed(dict.fromkeys(areas.values()))}" if areas else "a game world"
        if props := [self.descriptions.get(name[1:], "") for name in all_stats if name not in COLORS]:
            props = [*filter(None, dict.fromkeys(props))][:_MAX_LISTED]
        if props and not self.as_filmed:
            areas["near-black shapes"] = f"part of the setting, each {listed(props, 'or')}"
            setting += f", with {listed(props)} here and there"
        camera = hints.camera or scenery_words.camera_words(samples, imported=is_imported(self.frames))
        return CaptionScene(
            subjects,
            hints.setting or setting,
            tuple(areas.items()),
            camera,
            hints.sound,
            warnings=self.warnings,
        )

    def shuffled(self, rng: random.Random) -> Legend:
        """With other colours, so that a model learns them from the caption and not by heart."""
        new = dict(zip(COLORS, rng.sample(list(COLORS), len(COLORS)), strict=True))
        colors = {kind: new[color] for kind, color in self.colors.items()}
        return replace(self, colors=colors, shapes={new[color]: word for color, word in self.shapes.items()})

    def _all_stats(self, frames: Sequence[Frame] | None) -> dict[str, KindStats]:
        """By colour word, or by a dot and its name for a kind without one."""

        def group(kind: str) -> str:
            return self.colors.get(kind, f".{kind}")

        whole = {group(kind): stats for kind, stats in self.all_stats.items()}
        is_known = not frames and len(whole) == len(self.all_stats)
        return whole if is_known else gather_stats(frames or self.frames, group)

    def _subject(self, color: str, stats: KindStats, followed: bool) -> CaptionSubject:
        return CaptionSubject(
            self.descriptions[stats.first.kind],
            color,
            self.shapes[color],
            many=stats.most > 1,
            count=(stats.fewest, stats.most),
            motion="" if stats.moves else "turning on the spot" if stats.turns else "staying in its place",
            followed=followed,
        )

    def _areas(self, samples: Sequence[Frame]) -> dict[str, str]:
        """Where materials share a shade, the commonest names it."""
        areas: dict[str, str] = {}
        for index, material, _ in scenery_words.material_shares(samples)[:_MAX_LISTED]:
            shade = scenery_words.color_word(material.color if self.as_filmed else [material_grey(index)] * 3)
            if words := scenery_words.material_words(material, self.config):
                areas.setdefault(f"{shade} areas", words)
        return areas


def survey(
    frames: Sequence[Frame],
    config: Config,
    *,
    spare: int = 0,
    on_share: Callable[[float], None] = lambda share: None,
) -> Legend:
    """Give each kind that comes into view a colour. Pass a `Clip` itself, since a video is treated apart.

    `spare` colours are left unused.
    """
    all_stats = gather_stats(frames, lambda kind: kind, on_share)
    descriptions = {kind: _description(kind, stats, config) for kind, stats in all_stats.items()}
    scenery = NameTable(dict.fromkeys(config.caption.scenery))
    cast = {kind: stats for kind, stats in all_stats.items() if scenery.find(*with_class(kind)) is None}
    colors = own_colors(frames, cast, config) if len(cast) == len(all_stats) else None
    as_filmed, warnings = colors is not None, list(_doubts(all_stats, frames[-1], config))
    if colors is None:
        colors = assigned_colors(frames, cast, descriptions, config, len(COLORS) - spare)
        if left_out := [kind for kind in cast if kind not in colors]:
            warnings.append(
                f"A caption has room for nine subjects and this clip has {len(cast)} kinds, so these count "
                f"as scenery: {_some(left_out)}. To choose, list kinds under [caption] scenery in agr.toml, "
                "or give several the same description."
            )
    clearest = sorted(colors, key=lambda kind: all_stats[kind].clearest)
    views = {colors[kind]: all_stats[kind].clearest for kind in clearest}
    shapes = {color: shape_of(frames[place], entity_id) for color, (_, place, entity_id) in views.items()}
    return Legend(frames, config, colors, descriptions, shapes, as_filmed, tuple(warnings), all_stats)


def with_absentees(scene: CaptionScene, descriptions: Iterable[str], rng: random.Random) -> CaptionScene:
    """Add subjects in colours that the clip lacks, from which a model learns to draw only what it sees.

    Each is worded like one that is there, and some counts are dropped, so that the text gives none away.
    """
    subjects = {subject.color: subject for subject in scene.subjects}
    free = [color for color in rng.sample(list(COLORS), len(COLORS)) if color not in subjects]
    for words, color in zip(descriptions, free, strict=False):
        like = rng.choice(scene.subjects)
        count = like.count and (0, like.count[1])
        subjects[color] = replace(like, description=words, color=color, count=count, followed=False)
    ordered = [subjects[color] for color in COLORS if color in subjects]
    return replace(
        scene, subjects=tuple(replace(s, count=None) if rng.random() < _UNCOUNTED else s for s in ordered)
    )


def _description(kind: str, stats: KindStats, config: Config) -> str:
    if words := described(kind, config):
        return words
    if words := kind_noun(kind, config):
        return with_article(words)
    if not stats.moves:
        return "a prop that suits the setting"
    if stats.top_speed > 10:
        return "a flying projectile"
    return "a game character" if stats.most > 1 else "the main character"


def _followed(all_stats: dict[str, KindStats], frames: int) -> str | None:
    """The lone mover that keeps nearest to the middle of the window."""
    lone = {
        name: stats.off_centre / stats.frames
        for name, stats in all_stats.items()
        if stats.most == 1 and stats.moves and stats.frames > 0.9 * frames
    }
    return min((name for name in lone if lone[name] < _NEAR_CENTRE), key=lone.__getitem__, default=None)


def _doubts(all_stats: dict[str, KindStats], last: Frame, config: Config) -> Iterable[str]:
    if not all_stats:
        yield "No entity is in view, so the caption names no subject. `agr inspect` shows what was captured."
    if vague := [kind for kind in all_stats if not described(kind, config) and not kind_noun(kind, config)]:
        yield (
            f"These names say nothing of what to draw: {_some(vague)}. Describe each, as in "
            f'--describe "{vague[0]}=a goblin in leather armour", or under [descriptions] in agr.toml.'
        )
    rules = Rules(config)
    rules.see((*last.kinds, *all_stats), tuple(material.name for material in last.materials))
    yield from rules.advice(["[descriptions]", "[caption] scenery"]).splitlines()


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MAX_LISTED
    return ", ".join(names[:_MAX_LISTED]) + f" and {more} more" * (more > 0)
