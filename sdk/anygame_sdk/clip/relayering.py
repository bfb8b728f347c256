"""Gives a clip's frames the layers of another agr.toml."""

from __future__ import annotations

import pickle
import tempfile
import weakref
import zlib
from array import array
from collections.abc import Callable

from anygame_sdk.errors import CaptureError, ClipError
from anygame_sdk.frame import MAX_ENTITIES, Frame
from anygame_sdk.frame.drawing import DrawnPasses
from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.sources.pygame import import_pygame
from anygame_sdk.sources.pygame.reclassify import Reclassifier

_IN_MEMORY = 32 << 20  # bytes; what comes to more goes to a temporary file


class Relayering:
    """Tracking must go in order. So frames are sorted in turn, as far as any is asked for, and once only."""

    def __init__(
        self, verdicts: Reclassifier, read: Callable[[int], Frame], last: Frame, highest: int
    ) -> None:
        """`read` gives a frame as it was recorded, and `highest` is of the clip's ids."""
        try:
            import_pygame()
        except CaptureError:
            raise ClipError(
                "Changing [layers] draws a clip's strokes again, which needs pygame where the clip is read. "
                "Run `pip install pygame-ce` there, or record the game again with this agr.toml."
            ) from None
        from anygame_sdk.sources.pygame.resorting import Resorter

        self._changes, self._read, self._recorded = verdicts.changes, read, len(last.materials)
        self._resorter = Resorter(verdicts, highest, last.materials)
        self._kinds: dict[str, None] = {}
        self._counts: list[tuple[int, int]] = []  # of the kinds and materials so far, for each frame
        self._ends = array("q", [0])
        self._sorted = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._sorted.close)

    def apply(self, frame: Frame, index: int) -> Frame:
        """Change a freshly decoded frame, with all of its entities, in place."""
        from anygame_sdk.sources.pygame.passes.revived import RevivedPasses

        for turn in range(len(self._counts), index + 1):
            self._sort(frame if turn == index else self._read(turn), turn)
        kinds, count = self._counts[index]
        materials = frame.materials
        if count > self._recorded or self._ends[index] < self._ends[index + 1]:
            materials += self._resorter.materials.all[len(materials) : count]
        self._sorted.seek(self._ends[index])
        if data := self._sorted.read(self._ends[index + 1] - self._ends[index]):
            assert isinstance(frame.stored, DrawnPasses)
            rows, entities = pickle.loads(zlib.decompress(data))  # only what `_sort` wrote
            frame.stored = RevivedPasses(frame, frame.stored.tables()[0], rows, materials)
            frame.entities = entities
        frame.kinds, frame.materials = tuple(self._kinds)[:kinds], materials
        return frame

    def _sort(self, frame: Frame, index: int) -> None:
        stored, entities = frame.stored, frame.entities
        self._sorted.seek(self._ends[-1])
        if isinstance(stored, DrawnPasses) and any(origin in self._changes for origin in stored.origins()):
            whole = [table for table in stored.tables() if table.layers == LAYERS]
            if whole and (result := self._resorter.sort(frame, whole[0], index)):
                if len(entities := result.entities) > MAX_ENTITIES:
                    raise ClipError(
                        f"With this [layers], frame {index} has over {MAX_ENTITIES:,} entities. "
                        "List fewer names under entities."
                    )
                self._sorted.write(zlib.compress(pickle.dumps(result), 1))
        self._ends.append(self._sorted.tell())
        self._kinds.update(dict.fromkeys(entity.kind for entity in entities))
        self._counts.append((len(self._kinds), len(self._resorter.materials.all)))
