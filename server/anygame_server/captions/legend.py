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
from anygame_server.captions import stage
from anygame_server.captions.allotment import COLORS, allotted_colors, is_imported, own_colors
from anygame_server.captions.census import Tally, shape_of, take_census
from anygame_server.captions.phrases import described, kind_noun, listed, with_article
from anygame_server.captions.scene import Anchor, Caption, Scene, Subject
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
    tallies: dict[str, Tally]  # of the whole clip, by kind

    def reference(self, frame: Frame, scenery: str = "primitive") -> Array:
        """The blockout picture that the captions describe, as uint8 RGB. `scenery` is the pass behind it."""
        if self.as_filmed:
            return frame.passes["color"]
        return Coverage.of(frame).paint(
            frame.passes[scenery].copy(), lambda e: COLORS.get(self.colors.get(e.kind, ""), _SCENERY)
        )

    def caption(
        self, prompt: str = "", *, frames: Sequence[Frame] | None = None, anchor: Anchor | None = None
    ) -> Caption:
        """The caption of the whole clip, or of some of its `frames`."""
        return write_caption(self.scene(frames), prompt, anchor)

    def scene(self, frames: Sequence[Frame] | None = None) -> Scene:
        tallies, frames = self._tallies(frames), frames or self.frames
        samples, hints = stage.sampled(frames), self.config.caption
        followed = _followed(tallies, len(frames)) if stage.camera_moves(samples) else None
        subjects = tuple(
            self._subject(color, tallies[color], color == followed) for color in COLORS if color in tallies
        )
        areas = self._areas(samples)
        setting = f"a game world of {listed(dict.fromkeys(areas.values()))}" if areas else "a game world"
        if props := [self.descriptions.get(name[1:], "") for name in tallies if name not in COLORS]:
            props = [*filter(None, dict.fromkeys(props))][:_MAX_LISTED]
        if props and not self.as_filmed:
            areas["near-black shapes"] = f"part of the setting, each {listed(props, 'or')}"
            setting += f", with {listed(props)} here and there"
        camera = hints.camera or stage.camera_words(samples, imported=is_imported(self.frames))
        return Scene(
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

    def _tallies(self, frames: Sequence[Frame] | None) -> dict[str, Tally]:
        """By colour word, or by a dot and its name for a kind without one."""

        def group(kind: str) -> str:
            return self.colors.get(kind, f".{kind}")

        whole = {group(kind): tally for kind, tally in self.tallies.items()}
        is_known = not frames and len(whole) == len(self.tallies)
        return whole if is_known else take_census(frames or self.frames, group)

    def _subject(self, color: str, tally: Tally, followed: bool) -> Subject:
        return Subject(
            self.descriptions[tally.first.kind],
            color,
            self.shapes[color],
            many=tally.most > 1,
            count=(tally.fewest, tally.most),
            motion="" if tally.moves else "turning on the spot" if tally.turns else "staying in its place",
            followed=followed,
        )

    def _areas(self, samples: Sequence[Frame]) -> dict[str, str]:
        """Where materials share a shade, the commonest names it."""
        areas: dict[str, str] = {}
        for index, material, _ in stage.material_shares(samples)[:_MAX_LISTED]:
            shade = stage.color_word(material.color if self.as_filmed else [material_grey(index)] * 3)
            if words := stage.material_words(material, self.config):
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
    tallies = take_census(frames, lambda kind: kind, on_share)
    descriptions = {kind: _description(kind, tally, config) for kind, tally in tallies.items()}
    scenery = NameTable(dict.fromkeys(config.caption.scenery))
    cast = {kind: tally for kind, tally in tallies.items() if scenery.find(*with_class(kind)) is None}
    colors = own_colors(frames, cast, config) if len(cast) == len(tallies) else None
    as_filmed, warnings = colors is not None, list(_doubts(tallies, frames[-1], config))
    if colors is None:
        colors = allotted_colors(frames, cast, descriptions, config, len(COLORS) - spare)
        if left_out := [kind for kind in cast if kind not in colors]:
            warnings.append(
                f"A caption has room for nine subjects and this clip has {len(cast)} kinds, so these count "
                f"as scenery: {_some(left_out)}. To choose, list kinds under [caption] scenery in agr.toml, "
                "or give several the same description."
            )
    clearest = sorted(colors, key=lambda kind: tallies[kind].clearest)
    views = {colors[kind]: tallies[kind].clearest for kind in clearest}
    shapes = {color: shape_of(frames[place], entity_id) for color, (_, place, entity_id) in views.items()}
    return Legend(frames, config, colors, descriptions, shapes, as_filmed, tuple(warnings), tallies)


def with_absentees(scene: Scene, descriptions: Iterable[str], rng: random.Random) -> Scene:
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


def _description(kind: str, tally: Tally, config: Config) -> str:
    if words := described(kind, config):
        return words
    if words := kind_noun(kind, config):
        return with_article(words)
    if not tally.moves:
        return "a prop that suits the setting"
    if tally.pace > 10:
        return "a flying projectile"
    return "a game character" if tally.most > 1 else "the main character"


def _followed(tallies: dict[str, Tally], frames: int) -> str | None:
    """The lone mover that keeps nearest to the middle of the window."""
    lone = {
        name: tally.off_centre / tally.frames
        for name, tally in tallies.items()
        if tally.most == 1 and tally.moves and tally.frames > 0.9 * frames
    }
    return min((name for name in lone if lone[name] < _NEAR_CENTRE), key=lone.__getitem__, default=None)


def _doubts(tallies: dict[str, Tally], last: Frame, config: Config) -> Iterable[str]:
    if not tallies:
        yield "No entity is in view, so the caption names no subject. `agr inspect` shows what was captured."
    if vague := [kind for kind in tallies if not described(kind, config) and not kind_noun(kind, config)]:
        yield (
            f"These names say nothing of what to draw: {_some(vague)}. Describe each, as in "
            f'--describe "{vague[0]}=a goblin in leather armour", or under [descriptions] in agr.toml.'
        )
    rules = Rules(config)
    rules.see((*last.kinds, *tallies), tuple(material.name for material in last.materials))
    yield from rules.advice(["[descriptions]", "[caption] scenery"]).splitlines()


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MAX_LISTED
    return ", ".join(names[:_MAX_LISTED]) + f" and {more} more" * (more > 0)
