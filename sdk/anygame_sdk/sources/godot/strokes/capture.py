"""Makes a frame of a scene's strokes, with the sorting, tracking and passes of a pygame game."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pygame import Rect, Surface

from anygame_sdk.frame import MAX_ENTITIES, Array, Camera, Frame
from anygame_sdk.frame.drawing import LastLayers
from anygame_sdk.rules import Rules
from anygame_sdk.sources.godot.rewriting import Line
from anygame_sdk.sources.godot.shots import Shot
from anygame_sdk.sources.godot.strokes.canvas import Canvas
from anygame_sdk.sources.godot.strokes.origins import Origins
from anygame_sdk.sources.motion import SURVEY_FRAMES
from anygame_sdk.sources.pygame import native, pool
from anygame_sdk.sources.pygame.passes import replay, replayed
from anygame_sdk.sources.pygame.passes.materials import Materials
from anygame_sdk.sources.pygame.record.histories import MAX_STROKES
from anygame_sdk.sources.pygame.sorting import Sorted, Sorter
from anygame_sdk.sources.pygame.strokes import Stroke
from anygame_sdk.sources.pygame.track.entities import EntityBuilder, set_visible
from anygame_sdk.sources.pygame.track.identities import Identities
from anygame_sdk.sources.pygame.track.scrolling import CameraFinder
from anygame_sdk.sources.pygame.track.tracks import Point


class _PassesOfStrokes(replayed.ReplayedPasses):
    """A preview does not read the window back. Its picture is drawn from the strokes, if a pass needs it."""

    _is_drawn = False

    def __getitem__(self, name: str) -> Array:
        with self._lock:
            if not self._is_drawn and name not in ("material", "instance"):
                self._final[:], self._is_drawn = native.words(replay.picture(self._strokes, self._size)), True
        return super().__getitem__(name)


class StrokeCapture:
    """`lines` are those of the game that report what they draw. `report` is told of a fault."""

    def __init__(self, lines: Sequence[Line], rules: Rules, report: Callable[[str], object]) -> None:
        self.draws_unseen = False  # the game makes canvas items that no node has
        self._report = report
        self._origins = Origins(lines, rules)
        self._owners, self._canvas = self._origins.owners, Canvas(self._origins)
        self._sorter = Sorter(self._owners, Identities(), rules, [])
        self._entities, self._materials = EntityBuilder(rules, []), Materials(rules.materials)
        self._scrolling, self._offset = CameraFinder(), (0.0, 0.0)
        self._latest: replayed.Latest = {}
        self._last_layers: LastLayers = {}

    def frame(self, shot: Shot, index: int, time: float) -> Frame:
        canvas, size = shot.header.canvas, shot.header.size
        assert canvas is not None
        self._origins.begin(canvas.objects)
        strokes = self._canvas.strokes(shot)
        self._owners.sweep()
        picture = _surface(shot.planes["color"]) if "color" in shot.planes else None
        if picture and self.draws_unseen:
            self._canvas.add_unexplained(strokes, picture)
        frame = Frame(index, time, size, {}, camera=Camera(self._offset))
        try:
            is_whole = self._take_apart(frame, strokes, picture, canvas.scroll)
        except Exception as error:
            is_whole = False
            self._fail(error)
        if not is_whole:
            frame.stored, frame.entities = replayed.plain(picture or replay.picture(strokes, size)), ()
        self._owners.frame += 1
        frame.kinds, frame.materials = tuple(self._entities.names), self._materials.all or frame.materials
        return frame

    def _take_apart(
        self, frame: Frame, strokes: list[Stroke], picture: Surface | None, scroll: Point | None
    ) -> bool:
        """Fill in its passes, entities and camera, unless there is too much of it."""
        bounds, count, before = Rect((0, 0), frame.size), self._owners.frame, self._offset
        result = self._sorter.sort(strokes, bounds, False) if len(strokes) <= MAX_STROKES else None
        if result is None or len(result.figures) > MAX_ENTITIES:
            self._report(
                f"A frame of over {MAX_STROKES:,} shapes or {MAX_ENTITIES:,} entities is kept as drawn."
            )
            return False
        if panes := self._sorter.panes.follow(result.scenery, result.figures, count):
            scroll = panes[0].offset
        elif scroll is None:
            step = self._scrolling.update(_landmarks(result), result.figures, bounds, count)
            scroll = before[0] + step[0], before[1] + step[1]
        self._offset, frame.camera = scroll, Camera(scroll, panes=panes)
        self._sorter.watch((scroll[0] - before[0], scroll[1] - before[1]))
        frame.entities = self._entities.build(result.figures, scroll, count, frame.time)
        if picture or count % SURVEY_FRAMES == 0:
            set_visible(frame.entities, result, bounds)
        layout = self._materials.layout(result.scenery, bounds.size)
        rest = layout, False, self._fail, self._latest, self._last_layers
        if picture is None:
            frame.stored = _PassesOfStrokes(
                pool.canvas(frame.size, native.opaque, clear=False), result, *rest
            )
        else:
            frame.stored = replayed.ReplayedPasses(picture, result, *rest)
        return True

    def _fail(self, error: Exception) -> None:
        self._report(
            f"Capture failed ({error!r}), so some frames are kept as the game drew them. Please report this."
        )


def _landmarks(result: Sorted) -> list[Stroke]:
    """Without a Camera2D the view is mostly still, so pieces that march together do not scroll it."""
    groups = [
        own for evidence, own in result.groups.values() if "stands out from the ground" in evidence.signs
    ]
    pieces = {stroke for own in groups for stroke in own}
    return [stroke for stroke in result.scenery if stroke not in pieces] if pieces else result.scenery


def _surface(plane: Array) -> Surface:
    size = plane.shape[1], plane.shape[0]
    surface = pool.canvas(size, native.opaque, clear=False)
    source = native.frombuffer(plane.data, size, "RGBX" if plane.shape[2] == 4 else "RGB")
    native.blit(surface, source, Rect((0, 0), size))
    return surface
