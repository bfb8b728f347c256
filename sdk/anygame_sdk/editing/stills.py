"""Any one frame of a clip, styled. Casting a whole clip is slow, so a change is first shown as a draft."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from anygame_sdk.client.clip_limits import open_limited
from anygame_sdk.clip import Clip, Playback
from anygame_sdk.clip.relayering import Relayering
from anygame_sdk.config import Config
from anygame_sdk.corrections import Corrections
from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.art.index import purpose_of
from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting import Caster, Choices
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.painting import Composer
from anygame_sdk.looks.remembered import recall_for_clip
from anygame_sdk.looks.renderer import LookRenderer
from anygame_sdk.restyling import OnProgress, Overlays
from anygame_sdk.sources.pygame.reclassify import Reclassifier

_SAMPLES = 20  # even steps through a clip, at which a draft is cast
_LEAD_IN = 4  # frames before the one shown, from which a draft tracks new entities
_MAX_KINDS = 100  # that have their clearest frame among the samples
_PICTURE_BYTES = 96 << 20


@dataclass(frozen=True, eq=False)
class Style:
    """All that decides a clip's pictures."""

    config: Config
    look: Look  # with the user's art

    @cached_property
    def key(self) -> tuple[Look, str]:
        return self.look, repr(self.config)


class _SameScenery(Composer):
    """One for other sprites, with the scenery that `warm` has painted, which is slow to paint again."""

    def __init__(self, look: Look, warm: Composer) -> None:
        super().__init__(look)
        self._setting = warm._setting


class StillRenderer(LookRenderer):
    """A renderer that can take another cast, and keep the pictures that it has made."""

    def __init__(self, style: Style, choices: Choices | None) -> None:
        super().__init__(style.look, style.config, "", choices, hud=True)
        self.style = style

    @property
    def cast(self) -> Cast:
        return self._caster.cast

    @property
    def choices(self) -> Choices:
        return self._caster.choices

    def draft(self, style: Style, choices: Choices, frames: Sequence[Frame]) -> StillRenderer:
        """One for `style` that is cast from a few `frames`, and not measured for legibility."""
        is_alike = style.look is self.style.look and style.config.look.hud == self.style.config.look.hud
        draft = copy(self) if is_alike else StillRenderer(style, None)
        if not is_alike and _scenery_of(style.look) == _scenery_of(self.style.look):
            draft._composer = _SameScenery(style.look, self._composer)
        draft.style, draft._mender = style, None
        draft._caster = Caster(style.look, style.config, "", choices)
        draft._caster.read_ahead(frames)
        draft._caster.watch(frames[-1])
        return draft

    def still(self, frame: Frame) -> Array:
        picture = self.render(frame)
        return picture if self.has_hud(frame) else Overlays().over(frame, picture)


class Reading(NamedTuple):
    """A whole clip, read and cast in one style."""

    clip: Clip
    renderer: StillRenderer
    choices: Choices
    samples: dict[int, Frame]  # by place in the clip
    clearest: dict[str, int]  # for each kind and material, the place of a frame that shows it well


class Stills:
    """Threads may share one."""

    def __init__(self, path: Path, style: Style, on_progress: OnProgress) -> None:
        self.recorded = open_limited(path, None, on_progress)
        self._painting, self._sketching = threading.RLock(), threading.Lock()
        self._sketches: BoundedCache[object, Array] = BoundedCache.of_values(_size, _PICTURE_BYTES)
        self._sketcher: StillRenderer | None = None
        self._near: tuple[object, list[Frame]] = None, []
        self.reading = self._read(style, self._open(style.config, on_progress), on_progress)
        self._renderer = self.reading.renderer

    @property
    def latest_cast(self) -> Cast:
        return self._renderer.cast

    def is_settled(self, style: Style) -> bool:
        return self.reading.renderer.style.key == style.key

    def settle(self, style: Style, on_progress: OnProgress) -> None:
        """Cast the whole clip as `restyle` would. `on_progress` may raise to stop that."""
        clip = self.reading.clip
        if clip.imported and _same_frames(clip.config, style.config):  # importing it again would be slow
            reading = self._read(style, clip, on_progress)
        else:
            reading = self._read(style, self._open(style.config), on_progress)
        with self._painting:
            self.reading, self._renderer = reading, reading.renderer

    def frame(self, config: Config, index: int) -> tuple[Frame, Reclassifier]:
        """A frame as `config` has it, and the verdicts on its strokes."""
        clip = self.reading.clip
        if _same_frames(clip.config, config):
            return clip[index], clip.verdicts
        return self._frames_until(config, index)[-1], self._verdicts(config)

    def cast(self, style: Style, index: int) -> Cast:
        with self._painting:
            return self._renderer_for(style, index).cast

    def picture(self, style: Style, index: int) -> Array:
        if not self.is_settled(style) and (sketch := self._sketches.get((style.key, index))) is not None:
            return sketch
        with self._painting:
            return self._renderer_for(style, index).still(self.frame(style.config, index)[0])

    def sketch(self, style: Style, index: int) -> Array:
        """A draft in a style that may be chosen next. It is kept, and holds up no other picture."""
        with self._sketching:
            if (key := (style.key, index)) not in self._sketches:
                self._sketcher = self._draft(self._sketcher or StillRenderer(style, None), style, index)
                self._sketches.put(key, self._sketcher.still(self.frame(style.config, index)[0]))
            return self._sketches[key]

    def close(self) -> None:
        self.recorded.close()
        self.reading.clip.close()

    def _open(self, config: Config, on_progress: OnProgress = lambda stage, share: None) -> Clip:
        return open_limited(self.recorded.path, config, on_progress)

    def _read(self, style: Style, clip: Clip, on_progress: OnProgress) -> Reading:
        frames = _Watched(clip, on_progress)
        renderer = StillRenderer(style, recall_for_clip(clip.game, frames))
        renderer.cast_clip(frames)
        clearest = {kind: place for kind, (_, place) in frames.clearest.items()}
        places = {len(clip) * step // _SAMPLES for step in range(_SAMPLES)}
        samples = {place: clip[place] for place in sorted({*places, *[*clearest.values()][:_MAX_KINDS]})}
        return Reading(clip, renderer, renderer.choices, samples, clearest)

    def _renderer_for(self, style: Style, index: int) -> StillRenderer:
        if self.is_settled(style):
            return self.reading.renderer
        if self._renderer.style.key != style.key:
            self._renderer = self._draft(self._renderer, style, index)
        return self._renderer

    def _draft(self, warm: StillRenderer, style: Style, index: int) -> StillRenderer:
        reading = self.reading
        if _same_frames(reading.clip.config, style.config):
            return warm.draft(style, reading.choices, [*reading.samples.values()])
        return warm.draft(style, reading.choices, self._frames_until(style.config, index))

    def _verdicts(self, config: Config) -> Reclassifier:
        return Reclassifier(self.recorded.verdicts.origins, self.recorded.config, config)

    def _frames_until(self, config: Config, index: int) -> list[Frame]:
        """A clip that is given new layers sorts every frame before the one asked for. This sorts a few."""
        key, frames = self._near
        if key != (config, index):
            frames, verdicts = [*self.recorded[max(index - _LEAD_IN, 0) : index + 1]], self._verdicts(config)
            if verdicts.changes:
                highest = max((entity.id for frame in frames for entity in frame.entities), default=0)
                relayering = Relayering(verdicts, frames.__getitem__, self.recorded[-1], highest)
                frames = [relayering.apply(frame, turn) for turn, frame in enumerate(frames)]
            frames = [*map(Corrections(self.recorded.config, config).apply, frames)]
            self._near = (config, index), frames
        return frames


class _Watched(Playback):
    """Notes where each kind is clearest as the clip is read."""

    def __init__(self, clip: Clip, on_progress: OnProgress) -> None:
        super().__init__(clip)
        self._on_progress = on_progress
        self.clearest: dict[str, tuple[tuple[float, ...], int]] = {}  # a score and a place

    def skim(self, per_kind: int) -> Iterator[Frame]:
        for place, frame in enumerate(super().skim(per_kind)):
            self._on_progress("Casting", place / len(self))
            kinds = {entity.kind: round(entity.visible * entity.opacity, 1) for entity in frame.entities}
            for kind, shown in kinds.items():
                found = (shown, len(kinds), -abs(place - len(self) // 2)), place
                self.clearest[kind] = max(self.clearest.get(kind, found), found)
            for material in frame.materials:
                self.clearest.setdefault(material.name, ((), place))
            yield frame


def _same_frames(one: Config, other: Config) -> bool:
    return all(
        getattr(one, name) == getattr(other, name) for name in ("layers", "kinds", "materials", "heights")
    )


def _scenery_of(look: Look) -> object:
    """A file that only agr.toml names may be a tile."""
    files = look.art.files
    return look.name, {
        key: files[key] for key in files if key.startswith("./") or purpose_of(key) != "sprite"
    }


def _size(picture: Array) -> int:
    return picture.nbytes
