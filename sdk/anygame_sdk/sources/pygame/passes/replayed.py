"""A captured frame's stored passes, each replayed from its strokes when first read."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import pygame
from pygame import Rect, Surface

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.drawing import Drawing, DrawnPasses, LastLayers, WrappedPasses
from anygame_sdk.frame.evidence import Evidence
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.frame.table import StrokeTable
from anygame_sdk.sources.pygame import native, pool
from anygame_sdk.sources.pygame.observe.groups import fixed
from anygame_sdk.sources.pygame.passes import overlays, replay
from anygame_sdk.sources.pygame.passes.live import LiveDrawing
from anygame_sdk.sources.pygame.passes.materials import Layout
from anygame_sdk.sources.pygame.passes.origins import Origins
from anygame_sdk.sources.pygame.passes.overlays import LiftedLayer
from anygame_sdk.sources.pygame.passes.privacy import Witness
from anygame_sdk.sources.pygame.passes.shown import ShownPasses
from anygame_sdk.sources.pygame.passes.tables import StrokeLabels, whole_table
from anygame_sdk.sources.pygame.pictures import LIGHTING, FrozenSurface
from anygame_sdk.sources.pygame.sorting import Sorted
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, HUD, SCENERY, Stroke

_TOLERANCE = 32  # a pixel that differs this much from the replay was drawn unseen
_FEW = 256  # strokes in the effects and HUD, for which it pays to replay only what lies near them
_LAST = f"{__name__}.last"
_UNSEEN = fixed(EFFECTS)


#: By name, the latest layer that any frame made.
Latest = dict[str, LiftedLayer]


class ReplayedPasses(DrawnPasses):
    """`shot` is a copy of the window. With `unseen`, what the strokes do not explain joins the effects."""

    def __init__(
        self, shot: Surface, sorting: Sorted, layout: Layout,
        unseen: bool, on_failure: Callable[[Exception], None], latest: Latest, last_layers: LastLayers,
    ) -> None:  # fmt: skip
        self._shot, self._fail, self._latest = shot, on_failure, latest
        self._size, self._layout = shot.get_size(), layout
        self.last_layers = last_layers
        self._final = native.words(shot)
        self._strokes, self._sorting, self._unseen = sorting.strokes, sorting, unseen
        self._makers = {
            "color": ReplayedPasses._color,
            "instance": ReplayedPasses._instance,
            "material": lambda _: layout.material_pass,
        }
        if sorting.effects or unseen:
            self._makers["effects"] = ReplayedPasses._effects
        if sorting.hud:
            self._makers["hud"] = ReplayedPasses._hud
        self._names = self._makers
        self._made: dict[str, Array] = {}
        self._overlays: dict[str, LiftedLayer] = {}
        self._lock = threading.RLock()

    def __getitem__(self, name: str) -> Array:
        if name not in self._made:
            with self._lock:
                if name not in self._made:
                    self._make(name)
        return self._made[name]

    def bytes_like(self, window: Surface) -> Array | None:
        """The game's picture, if `window` would hold it as the very same bytes."""
        mine = self._shot
        alike = (window.get_masks(), window.get_pitch(), window.get_size()) == (
            mine.get_masks(),
            mine.get_pitch(),
            self._size,
        )
        return self._final.view(np.uint8).ravel() if alike else None

    def is_same(self, shot: Surface, sorting: Sorted, layout: Layout) -> bool:
        """Whether another frame would have just these passes, as most do in a game of turns."""
        mine = self._sorting
        alike = layout is self._layout and not self._unseen and mine.strokes == sorting.strokes
        alike = alike and (mine.hud, mine.ids, self.evidence()) == (
            sorting.hud,
            sorting.ids,
            sorting.evidence(),
        )
        return alike and np.array_equal(self._final, native.words(shot))

    def paint(self, name: str, surface: Surface) -> None:
        """Lay `effects` or `hud` over an opaque surface, within its clip. Mostly that takes no array."""
        if name not in self._makers:
            return
        if self._approximate:
            layer = pygame.image.frombuffer(self[name].data, self._size, "RGBA")
            native.blit(surface, native.convert_alpha(layer), (0, 0))  # SDL blends RGBA order very slowly
        else:
            replay.overlay(self._strokes_of(name), surface)

    def drawing(self, frame: Frame) -> Drawing:
        return Drawing(frame) if self._unseen else LiveDrawing(frame, self._sorting, self._layout)

    def evidence(self) -> tuple[Evidence, ...]:
        return self._sorting.evidence()

    def has_strokes(self, layer: str) -> bool:
        return True

    def tables(self) -> Sequence[StrokeTable]:
        try:
            return [whole_table([*self._strokes, *self._unexplained()], self._labels(Origins()), LAYERS)]
        except Exception as error:
            self._fail(error)
            return ()

    def shown(self, memory: dict[str, Any]) -> DrawnPasses:
        if memory.get(_LAST, [None])[0] is not self:
            memory[_LAST] = self, self._shown(memory)
        last: DrawnPasses = memory[_LAST][1]
        return last

    def _shown(self, memory: dict[str, Any]) -> DrawnPasses:
        try:
            witness, labels = Witness.of(memory), self._labels(memory.setdefault(__name__, Origins()))
            verdict = witness.look(self._strokes, labels, self._final, self._unseen)
            passes = self._with(verdict.stand_ins) if verdict.stand_ins else self
            if unexplained := passes._unexplained():
                witness.trust(unexplained[0])
            table = witness.table(verdict.strokes + unexplained, labels, LAYERS)
            return ShownPasses(passes, table, verdict.withheld, self._layers)
        except Exception as error:
            self._fail(error)
            return WrappedPasses(plain(self._shot))

    @cached_property
    def _ids(self) -> dict[Stroke, int]:
        return self._sorting.ids

    @cached_property
    def _layers(self) -> dict[Stroke, str]:
        return self._sorting.layers

    def _labels(self, origins: Origins) -> StrokeLabels:
        sorting, layout = self._sorting, self._layout
        return StrokeLabels(
            self._layers, self._ids, dict(layout.paints), layout.grounds, sorting.bodies, sorting.companions,
            partial(origins.of, sorting),
        )  # fmt: skip

    def _with(self, stand_ins: dict[Stroke, Stroke | None]) -> ReplayedPasses:
        """The same frame with other strokes, or none, in place of some."""
        other, swaps = copy.copy(self), [(old, new) for old, new in stand_ins.items() if new]
        other._strokes = [new for old in self._strokes if (new := stand_ins.get(old, old))]
        other._layers = self._layers | {new: self._layers[old] for old, new in swaps}
        other._ids = self._ids | {new: self._ids[old] for old, new in swaps if old in self._ids}
        other._made, other._overlays = {}, {}
        return other

    def _unexplained(self) -> list[Stroke]:
        """The pixels that were drawn unseen, if any, as a last picture among the effects."""
        if not self._unseen:
            return []
        pixels = (self._final | np.uint32(0xFF000000)) * unexplained_pixels(self._final, self._strokes)
        return [Stroke(self._shot.get_rect(), _UNSEEN, 0, picture=FrozenSurface(native.from_words(pixels)))]

    def _make(self, name: str) -> None:
        maker = self._makers[name]
        try:
            made = maker(self)
            made.flags.writeable = False  # frames may share it
            self._made[name] = made
        except Exception as error:
            self._fail(error)
            whole = plain(self._shot)
            self._made[name] = whole["hud" if name == "effects" else name]

    @cached_property
    def _approximate(self) -> bool:
        """Whether a replay can only come near the game's picture."""
        return self._unseen or any(
            s.blend or s.scaled for s in self._strokes if s.blend or s.drawn is not None
        )

    def _instance(self) -> Array:
        paints: list[tuple[Stroke, int | Surface]] = []
        covered: list[Rect] = []
        ids = self._ids
        for stroke in self._strokes:
            if stroke in ids:
                paints.append((stroke, ids[stroke] % 0xFFFFFF))
                covered.append(stroke.rect)
            elif covered and self._layers[stroke] == SCENERY and stroke.rect.collidelist(covered) >= 0:
                paints.append((stroke, 0))
        instance = native.words(replay.labels(paints, self._size, exact=True))
        instance &= 0xFFFFFF
        return instance

    def _hud(self) -> Array:
        return self._overlay(HUD).rgba

    def _effects(self) -> Array:
        return self._overlay(EFFECTS).rgba

    def _overlay(self, name: str) -> LiftedLayer:
        """A HUD is mostly redrawn just as it was, and then frames share one array."""
        if name not in self._overlays:
            above = self._overlay(HUD) if name == EFFECTS and "hud" in self else None
            layer = replay.layer(self._strokes_of(name), self._size)
            if name == EFFECTS and self._unseen:
                unexplained = unexplained_pixels(self._final, self._strokes)
                native.words(layer)[unexplained] = self._final[unexplained] | 0xFF000000
            made = overlays.lift(layer, self._final, above, self._approximate, self._latest.get(name))
            self._overlays[name] = self._latest[name] = made
        return self._overlays[name]

    def _strokes_of(self, name: str) -> list[tuple[Stroke, bool]]:
        """A layer's strokes, marked True, among those that were drawn over them."""
        strokes, covered, below = [], [], (ENTITY, SCENERY)
        for stroke in self._strokes:
            layer = self._layers[stroke]
            if layer == name:
                strokes.append((stroke, True))
                covered.append(stroke.rect)
            elif (
                covered
                and layer in below
                and stroke.blend not in LIGHTING
                and stroke.rect.collidelist(covered) >= 0
            ):
                strokes.append((stroke, False))
        return strokes

    def _color(self) -> Array:
        """The game's own pixels, and a replay of what lies beneath effects and the HUD."""
        color = overlays.to_rgb(self._final, pool.pixels(self._size, 3))
        if over := [self._overlay(name) for name in (EFFECTS, HUD) if name in self]:
            area, layers = overlays.bounds(over, self._size), self._layers
            below = [s for s in self._strokes if layers[s] in (SCENERY, ENTITY)]
            above = [s.rect for s in self._strokes if layers[s] in (EFFECTS, HUD)]
            scenery = self._layout.scenery
            if self._layout.shared and len(scenery) > _FEW // 4 and below[: len(scenery)] == scenery:
                below[: len(scenery)] = [self._layout.picture]
            if len(above) <= _FEW and not self._unseen:
                below = replay.near(below, above)
            overlays.uncover(color, self._final, native.words(replay.picture(below, self._size, area)), over)
        return color


def plain(shot: Surface) -> dict[str, Array]:
    """The passes of a frame that could not be taken apart: all of it is HUD, so all of it stays visible."""
    final = native.words(shot)
    hud = native.channels(overlays.to_rgba(final))
    return {
        "color": hud[..., :3].copy(),
        "hud": hud,
        "instance": np.zeros(final.shape, np.uint32),
        "material": np.zeros(final.shape, np.uint16),
    }


def unexplained_pixels(final: Array, strokes: list[Stroke], step: int = 1) -> Array:
    """Which pixels of the window, on a grid of `step`, the strokes do not account for."""
    replayed = native.words(replay.picture(strokes, (final.shape[1], final.shape[0])))
    return overlays.differs(final[::step, ::step], replayed[::step, ::step], _TOLERANCE)
