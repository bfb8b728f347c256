"""The capture that a Session drives."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import pygame
from pygame import Surface

from anygame_sdk.config import Config
from anygame_sdk.errors import CaptureError
from anygame_sdk.frame import MAX_ENTITIES, STORED_PASSES, Camera, Frame, Material
from anygame_sdk.frame.drawing import LastLayers
from anygame_sdk.frame_limits import check_size
from anygame_sdk.names import with_class
from anygame_sdk.rules import CAPTURE_TABLES, Rules
from anygame_sdk.sources.hints import Hint, HintValues
from anygame_sdk.sources.motion import SURVEY_FRAMES
from anygame_sdk.sources.pygame import native, pool
from anygame_sdk.sources.pygame.advice import compose
from anygame_sdk.sources.pygame.doubts import Doubts
from anygame_sdk.sources.pygame.observe.groups import PLAIN
from anygame_sdk.sources.pygame.observe.owners import Owners
from anygame_sdk.sources.pygame.passes import replayed
from anygame_sdk.sources.pygame.passes.materials import Materials
from anygame_sdk.sources.pygame.record.blocks import Block
from anygame_sdk.sources.pygame.record.histories import MAX_STROKES, SurfaceHistory
from anygame_sdk.sources.pygame.record.hooks import Hooks
from anygame_sdk.sources.pygame.record.quick import QuickRecorder
from anygame_sdk.sources.pygame.sorting import Sorter
from anygame_sdk.sources.pygame.spent import Spent
from anygame_sdk.sources.pygame.strokes import EFFECTS, ENTITY, HUD, SCENERY, Stroke
from anygame_sdk.sources.pygame.track.entities import EntityBuilder, set_visible
from anygame_sdk.sources.pygame.track.identities import Identities
from anygame_sdk.sources.pygame.track.scrolling import CameraFinder
from anygame_sdk.sources.pygame.worker import CaptureThread

_NAMES = (str, int, float, tuple)  # they stand for an entity by value
_MAX_BLOCKS = 256
_MAX_NOTES = 20
_MAX_STALE = 1500  # strokes left over from earlier frames on a window that is never wiped
_AUDIT_FRAMES = 120
_UNSEEN_SHARE = 0.004  # of the window
_BLURRED_SHARE = 0.2

_OVERDRAWN = (
    f"Some frames are kept as the game drew them, unstyled: it made over {MAX_STROKES:,} drawing calls in a "
    "frame, or kept drawing without clearing the window."
)
_UNWATCHED = "does nothing in a game that hands over its own frames. Name things in its calls instead."
_UNSEEN = (
    "The game draws some pixels in a way that capture cannot follow, such as with surfarray or PixelArray. "
    "They are kept, unstyled, among the effects."
)


@dataclass(slots=True)
class _PendingFrame:
    """All that is needed of the game's own state to make a frame."""

    index: int
    time: float
    shot: Surface  # a copy of the window
    recorded: bool  # all of its passes will be read
    camera: tuple[float, float] | None  # the hint
    history: SurfaceHistory | None = None  # the window's, if all of its drawing was seen
    menu: bool = False
    window: Surface | None = None  # if it has yet to be copied into `shot`


class PygameCapture:
    """Watches a game draw, and turns what is in its window into frames."""

    def __init__(self, config: Config) -> None:
        self._rules = Rules(config)
        self._owners = Owners(self._rules)
        self._spent = Spent()
        self._recorder = QuickRecorder(self._owners, self._spent.objects)
        self._surfaces = self._recorder.surfaces
        self._worker = CaptureThread()
        self._hooks = Hooks(self._recorder, self._worker, self._failed)
        self._sorter = Sorter(self._owners, Identities(), self._rules, self._spent.objects)
        self._entities = EntityBuilder(self._rules, self._spent.objects)
        self._materials = Materials(self._rules.materials)
        self._scrolling = CameraFinder()
        self._doubts, self._layers = Doubts(), config.layers
        self._block = lru_cache(_MAX_BLOCKS)(partial(Block, self._recorder.blocks))
        self._latest: replayed.Latest = {}
        self._last_layers: LastLayers = {}
        self._passes: replayed.ReplayedPasses | None = None  # the last frame's
        self._offset = (0.0, 0.0)
        self._told: tuple[float, float] | None = None  # the camera hint
        self._installed = self._broken = self._unseen = self._opengl = False
        self._said: set[str] = set()
        self._notes: list[str] = []

    def install(self) -> None:
        """Start watching. Raises CaptureError if this Python will not let pygame be wrapped."""
        if self._installed:
            return
        try:
            self._hooks.install()
            self._self_test()
        except Exception as error:
            self._hooks.uninstall()
            raise CaptureError(
                f"Cannot watch the drawing of pygame {pygame.version.ver} on {sys.implementation.name} "
                f"{sys.version.split()[0]} ({error}). Use CPython 3.11 or later, with pygame 2.6 or "
                "pygame-ce 2.5 or later."
            ) from error
        self._installed = True
        window = pygame.display.get_surface()
        if window is not None:
            self._surfaces.adopt(window, self._owners.frame)

    def uninstall(self) -> None:
        """Put pygame back as it was."""
        self._worker.stop()
        if not self._installed:
            return
        self._installed = False
        self._hooks.uninstall()
        self._surfaces.forget()
        self._owners.forget()
        self._recorder.next_frame(remember=False)
        pool.forget()

    def reconfigure(self, config: Config) -> None:
        """Follow another agr.toml from now on. Ids go on; kinds and materials are listed afresh."""
        self.wait()
        self._rules = Rules(config)
        self._owners.configure(self._rules)
        self._entities.configure(self._rules)
        self._last_layers = {}
        self._sorter.rules = self._rules
        self._recorder.next_frame(remember=False)
        self._materials = Materials(self._rules.materials)
        self._doubts, self._layers = Doubts(), config.layers
        self._block.cache_clear()

    def snapshot(self, index: int, time: float, wanted: Collection[str] = STORED_PASSES) -> Frame:
        """The frame that is about to be shown. It owns its data, and any thread may read it.

        Unless `instance` is among the `wanted` passes, how much of each entity shows is measured seldom.
        """
        return self.begin_frame(index, time, wanted)()

    def begin_frame(
        self, index: int, time: float, wanted: Collection[str] = STORED_PASSES
    ) -> Callable[[], Frame]:
        """The part of `snapshot` that needs the game's thread. Returns the rest, to call now or `later`."""
        self.wait()
        window = pygame.display.get_surface()
        if window is None:
            raise CaptureError("There is no window to capture. Call pygame.display.set_mode first.")
        check_size(window.get_size())
        shot = pool.canvas(window.get_size(), native.opaque, clear=False)
        pending = _PendingFrame(index, time, shot, "instance" in wanted, self._told)
        if self._stays_still(window):
            pending.window = window
        else:
            native.flatten(window, shot)
        try:
            if self._installed and not (self._broken or self._opengl):
                pending.history, pending.menu = self._surfaces.history(window), self._owners.in_menu()
            self._owners.sweep()
            self._recorder.next_frame()
        except Exception as error:
            self._report(error)
        self._broken = False
        return partial(self._finish_frame, pending)

    def hud_strokes(self, size: tuple[int, int]) -> list[list[Stroke]]:
        """For an OpenGL game: what has been drawn on each surface of `size` since the last call.

        From now on all drawing is taken for HUD, which spares the search for its owners.
        """
        self.wait()
        if not self._opengl:
            self._opengl = True
            self._recorder.blocks.insert(0, self.hud())
        self._owners.sweep()
        self._recorder.next_frame(remember=False)
        self._owners.frame += 1
        found = []
        for history in list(self._surfaces.histories.values()):
            surface = history.reference()
            if surface is not None and surface.get_size() == size and surface.get_masks()[3]:
                found += [history.strokes] if history.strokes and not self._broken else []
                history.restart([], self._owners.frame, solid=False)
        self._broken = False
        return found

    def later(self, job: Callable[[], object]) -> None:
        """Run `job` on another thread. The game's next drawing waits for it, so timing changes nothing."""
        self._hooks.listen(self._hooks.listening)
        self._worker.start(job)

    def wait(self) -> None:
        """Until the job that was given to `later` has ended."""
        self._worker.wait()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Drawing inside this block is not the game's. The caller puts the window's pixels back."""
        listening = self._hooks.listening
        self._hooks.listen(False)
        try:
            yield
        finally:
            self._hooks.listen(listening and self._installed)

    def camera(self, x: float, y: float) -> None:
        """The world position of the window's top-left corner, until the next call."""
        self._told = (x, y)

    def scenery(self, name: str) -> Block:
        return self._block(SCENERY, str(name))

    def entity(self, obj: Any, values: HintValues, heading: float | None = None) -> Block:
        """`obj` is the game's object, or any number, string or tuple that stays the same for its life."""
        self._hooks.catch_up()
        owners = self._owners
        try:
            owner = owners.known.get(id(obj)) or owners.owner(
                obj, "", ("hint", repr(obj)) if isinstance(obj, _NAMES) else None
            )
            if owner.seen != owners.frame:
                owners.greet(owner)
        except Exception as error:
            self._failed(error)
            return self._block(EFFECTS)
        if owner.block is None or owner.hint is None or owner.hint.values != values:
            kind = None if values.kind is None else str(values.kind)
            if owner.block is None or owner.hint is None or owner.hint.values.kind != values.kind:
                owner.block = Block(self._recorder.blocks, ENTITY, None, owner)
            owner.hint = Hint(values, kind and (self._rules.kinds.get(*with_class(kind)) or kind))
        owner.hint.heading = heading
        block: Block = owner.block
        return block

    def hud(self) -> Block:
        return self._block(HUD)

    def effects(self) -> Block:
        return self._block(EFFECTS)

    def advise(self, presented: Rules | None = None) -> str:
        """What capture is unsure of in the frames so far, and how to mend it. It becomes a note too.

        `presented` are the rules that corrected the frames which the game made itself.
        """
        self.wait()
        reasons = {} if self._rules.frames else dict.fromkeys(CAPTURE_TABLES, _UNWATCHED)
        if presented is not None:
            self._rules.absorb(presented)
        parts = self._rules.advice(reasons=reasons), compose(self._doubts.all(), self._layers)
        if advice := "\n\n".join(filter(None, parts)):
            self._note(advice)
        return advice

    def take_notes(self) -> list[str]:
        """What the user should be told, each thing once."""
        notes, self._notes = self._notes, []
        return notes

    def _stays_still(self, window: Surface) -> bool:
        """Whether nothing will change its pixels without first waiting for the worker."""
        watched = self._installed and self._owners.frame > 1 and not (self._unseen or self._recorder.exposed)
        fixed = window is native.get_surface() and not window.get_flags() & pygame.RESIZABLE
        return watched and fixed and not window.get_locked()

    def _finish_frame(self, pending: _PendingFrame) -> Frame:
        if pending.window is not None:
            native.flatten(pending.window, pending.shot)
        try:
            frame = None if pending.history is None else self._take_apart(pending, pending.history)
        except Exception as error:
            self._report(error)
            frame = None
        self._owners.frame += 1
        return frame or self._frame(pending, replayed.plain(pending.shot))

    def _take_apart(self, pending: _PendingFrame, history: SurfaceHistory) -> Frame | None:
        shot, bounds, count = pending.shot, pending.shot.get_rect(), self._owners.frame
        if (strokes := self._strokes(history, shot)) is None:
            return None
        result = self._sorter.sort(strokes, bounds, pending.menu)
        if self._sorter.raycast and (doubt := self._doubts.of_raycast(strokes)):
            self._note(compose([doubt], self._layers))
            return None
        if len(result.figures) > MAX_ENTITIES:
            self._note(f"A frame has over {MAX_ENTITIES} entities, so it is kept as the game drew it.")
            return None
        scenery = result.scenery
        before = self._offset
        if panes := self._sorter.panes.follow(scenery, result.figures, count):
            self._offset = panes[0].offset
        elif pending.camera is None:
            step = self._scrolling.update(scenery, result.figures, bounds, count)
            self._offset = (before[0] + step[0], before[1] + step[1])
        else:
            self._offset = pending.camera
        self._sorter.watch((self._offset[0] - before[0], self._offset[1] - before[1]))
        entities = self._entities.build(result.figures, self._offset, count, pending.time)
        self._doubts.see(result, bounds)
        if pending.recorded or pending.index % SURVEY_FRAMES == 0:
            set_visible(entities, result, bounds)
        self._audit(history, shot, strokes)
        layout = self._materials.layout(scenery, bounds.size)
        passes = self._passes if pending.recorded and not self._unseen else None
        if passes is None or not passes.is_same(shot, result, layout):
            passes = replayed.ReplayedPasses(
                shot, result, layout, self._unseen, self._report, self._latest, self._last_layers
            )
        self._passes = passes if pending.recorded else None
        frame = self._frame(pending, passes)
        frame.entities = entities
        if panes:
            frame.camera = Camera(self._offset, panes=panes)
        self._spent.add(strokes, result.figures, entities)
        return frame

    def _frame(self, pending: _PendingFrame, passes: Any) -> Frame:
        kinds, materials = tuple(self._entities.names), self._materials.all or (Material("ground"),)
        size = pending.shot.get_size()
        self._rules.see(kinds, tuple(material.name for material in materials))
        return Frame(pending.index, pending.time, size, passes, (), Camera(self._offset), kinds, materials)

    def _strokes(self, history: SurfaceHistory, shot: Surface) -> list[Stroke] | None:
        """The strokes of the window's picture, or None if they do not describe it."""
        count = self._owners.frame
        history.prune(count, shot.get_rect())
        strokes = history.strokes
        if strokes is not None and history.cleared != count:
            stale = sum(stroke.frame != count for stroke in strokes[history.base :])
            strokes = None if stale > _MAX_STALE else strokes
        if strokes is None:
            self._note(_OVERDRAWN)
            history.adopt(shot, count, PLAIN)
            return None
        return list(strokes)

    def _audit(self, history: SurfaceHistory, shot: Surface, strokes: list[Stroke]) -> None:
        """Now and then, check that the strokes explain the picture."""
        exposed, self._recorder.exposed = self._recorder.exposed, False
        due = self._owners.frame % _AUDIT_FRAMES == 1 and not history.leaky
        if exposed or due:
            share = replayed.unexplained_pixels(native.words(shot), strokes, step=1 if exposed else 4).mean()
            blurred = any(stroke.scaled for stroke in strokes)  # smooth scaling softens every edge
            self._unseen = bool(share > (_BLURRED_SHARE if blurred else 0 if exposed else _UNSEEN_SHARE))
            if self._unseen:
                self._note(_UNSEEN)
            if self._unseen and not exposed:
                self._surfaces.refresh()

    def _self_test(self) -> None:
        canvas = native.opaque((128, 128))
        canvas.fill((1, 2, 3))
        canvas.blit(native.opaque((4, 4)), (8, 8))
        pygame.draw.line(canvas, (9, 9, 9), (0, 0), (5, 5))
        if len(self._surfaces.history(canvas).strokes or ()) != 3:
            raise RuntimeError("a test drawing went unseen")

    def _failed(self, error: Exception) -> None:
        self._broken = True
        self._report(error)

    def _report(self, error: Exception) -> None:
        place = traceback.extract_tb(error.__traceback__)[-1]
        self._note(
            f"Capture failed ({type(error).__name__} at {Path(place.filename).name}:{place.lineno}), "
            "so some frames are kept as the game drew them. Please report this."
        )

    def _note(self, text: str) -> None:
        if text not in self._said and len(self._said) < _MAX_NOTES:
            self._said.add(text)
            self._notes.append(text)
