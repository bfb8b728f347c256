"""Reading a clip, what is intact of one, or a video as one."""

from __future__ import annotations

import math
import threading
import warnings
import weakref
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, overload

from anygame_sdk.clip import records
from anygame_sdk.clip.codec import LastPasses, decode_frame
from anygame_sdk.clip.entities import parse_entities
from anygame_sdk.clip.index import Index, Vet
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.clip.relayering import Relayering
from anygame_sdk.clip.sound import decode_stretch
from anygame_sdk.config import Config, parse_config
from anygame_sdk.corrections import Corrections
from anygame_sdk.errors import ClipError
from anygame_sdk.file_limits import UPLOAD
from anygame_sdk.frame import MAX_ENTITIES, Frame
from anygame_sdk.frame.sound import Stretch
from anygame_sdk.lazy import Lazy
from anygame_sdk.proto.clip_pb2 import ClipHeader, ClipRecord
from anygame_sdk.rules import CAPTURE_TABLES, Rules, heading, shortened
from anygame_sdk.sources.pygame.reclassify import Reclassifier

if TYPE_CHECKING:
    from anygame_sdk.video.blockout import Blockout
    from anygame_sdk.video.sound import Sound

DEFAULT_FPS = 60.0  # for a clip too short to have a rate


class DamagedClipWarning(UserWarning):
    """A clip was cut short or corrupted. Its intact frames can still be read."""


def open_clip(path: str | Path, config: Config | None = None) -> Clip:
    """Open a clip, or import a blockout video as one. `config` takes the place of its own `agr.toml`."""
    clip = Clip(Path(path), config)
    if clip.damage:
        warnings.warn(f"{path} {clip.damage}", DamagedClipWarning, stacklevel=2)
    return clip


def check_clip(path: Path) -> str | None:
    """Refuse what `Clip` would refuse at once, and return a clip's damage. A video is not imported."""
    UPLOAD.check(path)
    if _is_video(path):
        from anygame_sdk.video.blockout import open_video

        open_video(path)
        return None
    with Clip(path) as clip:
        return clip.damage


class Clip(Sequence[Frame]):
    """Recorded frames, each read from the file when it is asked for. Threads may share one."""

    path: Path
    game: str  # what was recorded
    config: Config
    times: Sequence[float]  # each frame's game time in seconds
    size: tuple[int, int]  # the width and height that most frames have
    damage: str | None  # what is wrong with the file, as the rest of a sentence that starts with its name
    imported: bool  # from a video
    verdicts: Reclassifier  # of its evidence, under its `config`

    def __init__(
        self,
        path: Path,
        config: Config | None = None,
        on_progress: Callable[[str, float], None] = lambda stage, share: None,
        *,
        vet: Vet = lambda frame: None,
    ) -> None:
        """`on_progress` is told a stage and a share from 0 to 1 while a video is imported."""
        self.path = path
        self._lock = threading.Lock()
        self._source: Blockout | _Recording
        self.imported = _is_video(path)
        if self.imported:
            from anygame_sdk.video import blockout

            self._source = blockout.Blockout(path, on_progress)
        else:
            self._source = _Recording(path, vet)
        source = self._source
        self._close = weakref.finalize(self, source.close)
        recorded = parse_config(source.header.config, f"The agr.toml inside {path}")
        self._corrections = None if config is None else Corrections(recorded, config)
        self.config = recorded if config is None else config
        self.game = source.header.game
        self._recorded = recorded
        self._advice = source.advice if isinstance(source, _Recording) else ""
        self.times = tuple(source.times)
        self.size, self.damage = source.size, source.damage
        origins = source.origins if isinstance(source, _Recording) else ()
        self.verdicts = Reclassifier(origins, recorded, self.config)
        self._relayering: Relayering | None = None

    @property
    def fps(self) -> float:
        """The mean frames a second of game time."""
        span = self.times[-1] - self.times[0]
        return (len(self) - 1) / span if span > 1e-9 else DEFAULT_FPS

    @property
    def stretches(self) -> Sequence[Stretch]:
        """The sound that the game played, in order. Each stretch is read when it is asked for."""
        source = self._source
        if not isinstance(source, _Recording):
            return ()
        return Lazy(lambda index: self._stretch(source, index), range(source.stretches))

    @property
    def sound(self) -> Sound | None:
        """The game's sound or an imported video's, for `write_pictures`. None if it is silent."""
        if not isinstance(self._source, _Recording):
            return self._source.sound
        from anygame_sdk.video.sound import recorded_sound  # loads FFmpeg

        return recorded_sound(self.stretches, self.times[0]) if self.stretches else None

    @property
    def advice(self) -> str:
        """Which entries of its `agr.toml` did nothing, and what capture was unsure of. Mostly empty."""
        return "\n\n".join(filter(None, ["\n".join(self.idle_entries), self.doubts]))

    @property
    def doubts(self) -> str:
        """What capture was unsure of, with the lines that would mend it."""
        lines = [line for line in self._advice.split("\n") if not line.startswith(heading())]
        doubts = "\n".join(lines).strip("\n")
        return (
            f"As it was recorded, before [layers] changed:\n{doubts}"
            if doubts and self.verdicts.changes
            else doubts
        )

    @cached_property
    def idle_entries(self) -> list[str]:
        """A line for each entry of its `agr.toml` that did nothing."""
        stored = self._advice.split("\n")
        if self._corrections is None:
            return [line for line in stored if line.startswith(heading())]
        self[-1]  # it lists every kind and material
        rules, before = self._corrections.rules, Rules(self._recorded)
        limits = self.verdicts.limits() if self.verdicts.origins else {}
        lines = [f"{heading('[layers]', entry)}{limit}" for entry, limit in limits.items()]
        rules.layers.absorb(self.verdicts.rules.layers)
        unmatched = rules.advice(["[layers]"]).splitlines()
        for title in CAPTURE_TABLES:
            for entry, value in rules.tables[title].entries.items():
                start = heading(title, entry)
                if before.tables[title].entries.get(entry) == value:
                    lines += [line for line in stored if line.startswith(start)]
                elif title == "[layers]" and self.verdicts.origins:
                    lines += [line for line in unmatched if line.startswith(start)]
                else:
                    why = ", since this has no evidence" if title == "[layers]" else ""
                    lines.append(f"{start}works only while a game is recorded{why}. Record it again.")
        others = [title for title in rules.tables if title not in CAPTURE_TABLES]
        return shortened([*lines, *rules.advice(others).splitlines()])

    def __len__(self) -> int:
        return len(self.times)

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Frame]: ...
    def __getitem__(self, index: int | slice) -> Frame | Sequence[Frame]:
        if isinstance(index, slice):
            return Lazy(self.__getitem__, range(len(self))[index])
        if not -len(self) <= index < len(self):
            raise IndexError(f"{self.path} has {len(self)} frames, so there is no frame {index}")
        return self._read(index % len(self))

    def _read(self, index: int, per_kind: int = MAX_ENTITIES, last: LastPasses | None = None) -> Frame:
        try:
            with self._reading():
                source = self._source
                if not isinstance(source, _Recording):
                    frame = source.read(index)
                elif self.verdicts.changes:
                    self._relayering = self._relayering or source.relayering(self.verdicts)
                    frame = self._relayering.apply(source.read(index, MAX_ENTITIES, last), index)
                else:
                    frame = source.read(index, per_kind, last)
        except FrameError as error:
            raise ClipError(f"Frame {index} of {self.path} is malformed: {error}.") from None
        return self._corrections.apply(frame) if self._corrections else frame

    def _stretch(self, source: _Recording, index: int) -> Stretch:
        with self._reading():
            return source.stretch(index)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with self._lock:
                if not self._close.alive:
                    raise ClipError(f"{self.path} is closed. Read its frames inside the `with` block.")
                yield
        except OSError as error:
            raise ClipError(f"Cannot read the clip {self.path}: {error.strerror}.") from None

    def __iter__(self) -> Iterator[Frame]:
        return (self[index] for index in range(len(self)))

    def close(self) -> None:
        """Release the file. Frames that were already read stay usable."""
        with self._lock:
            self._close()

    def __enter__(self) -> Clip:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Clip {self.path}: {len(self)} frames of {self.size[0]}x{self.size[1]}>"


class Playback(Lazy[Frame]):
    """A clip's first `length` frames, for a reader that goes in order and changes nothing.

    A pass that is the same as in the frame before is the same array, and so is a frame that is read again.
    """

    def __init__(self, clip: Clip, length: int | None = None) -> None:
        self._read = partial(clip._read, last={})
        super().__init__(lru_cache(maxsize=1)(self._read), range(len(clip))[:length])

    def skim(self, per_kind: int) -> Iterator[Frame]:
        """Frames with at least the first `per_kind` entities of each kind, and all where a name is new."""
        kinds, materials = set[str](), 0
        for index in range(len(self)):
            frame = self._read(index, per_kind)
            shown = {entity.kind for entity in frame.entities}
            yield frame if shown <= kinds and len(frame.materials) <= materials else self[index]
            kinds, materials = kinds | shown, max(materials, len(frame.materials))


def _is_video(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            if file.read(len(records.MCAP_MAGIC)) == records.MCAP_MAGIC:
                return False
        from anygame_sdk.video.reading import is_video  # loads FFmpeg

        return is_video(path)
    except OSError as error:
        raise ClipError(f"Cannot read the clip {path}: {error.strerror}.") from None


class _Recording:
    """The frames and sound of a clip file."""

    def __init__(self, path: Path, vet: Vet) -> None:
        self._path = path
        try:
            with ExitStack() as stack:
                self._file = stack.enter_context(path.open("rb"))
                self._index = Index(self._file, path, vet)
                stack.pop_all()
        except OSError as error:
            raise ClipError(f"Cannot read the clip {path}: {error.strerror}.") from None
        self.close = self._index.pieces.close
        self.header = self._index.header or ClipHeader()
        self.times = self._index.times
        self.stretches = len(self._index.sound_offsets)
        self.size = self._index.sizes.most_common(1)[0][0]
        self.damage, self.advice = self._index.damage(), self._index.advice
        self.origins = self._index.pieces.origins.all.values()
        self._highest = array("q", [0])  # of the ids before each frame, as far as `_first_sight` has read

    def read(self, index: int, per_kind: int, last: LastPasses | None) -> Frame:
        with self._index.pieces.lock:
            record = self._record(index)
            frame = decode_frame(record.frame, per_kind, last, self._first_sight)
            return self._index.pieces.attach(frame, record.strokes)

    def relayering(self, verdicts: Reclassifier) -> Relayering:
        with self._index.pieces.lock:
            self._first_sight(math.inf)
        read = partial(self.read, per_kind=MAX_ENTITIES, last=None)
        return Relayering(verdicts, read, read(len(self.times) - 1), self._highest[-1])

    def stretch(self, index: int) -> Stretch:
        with self._index.pieces.lock:
            record = self._record_at(self._index.sound_offsets[index], self._index.sound_lengths[index])
        return decode_stretch(record.sound)

    def _record(self, index: int) -> ClipRecord:
        return self._record_at(self._index.offsets[index], self._index.lengths[index])

    def _record_at(self, offset: int, length: int) -> ClipRecord:
        record = records.read_record(self._file, offset, length)
        if record is None:
            raise ClipError(f"{self._path} has changed since it was opened. Open it again.")
        return record

    def _first_sight(self, id: float) -> float:
        """For a clip without ages. Sources count their ids up, and an id out of turn only seems older."""
        highest = self._highest
        while highest[-1] < id and len(highest) <= len(self.times):
            ids: Sequence[int] = ()
            with suppress(FrameError):  # that frame says so when it is read
                ids = parse_entities(self._record(len(highest) - 1).frame.entities).id
            highest.append(max(highest[-1], max(ids, default=0)))
        return self.times[bisect_left(highest, id, hi=len(highest) - 1) - 1]
