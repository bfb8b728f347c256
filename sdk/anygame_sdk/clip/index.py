"""Finding a clip file's frames."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from anygame_sdk.clip import records
from anygame_sdk.clip.codec import check_size_and_time
from anygame_sdk.clip.pieces import Pieces
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.clip.sound import check_stretch
from anygame_sdk.config import MAX_BYTES
from anygame_sdk.errors import ClipError
from anygame_sdk.proto import frame_pb2
from anygame_sdk.proto.clip_pb2 import ClipHeader

#: Is shown each frame of a clip file as it is found, still packed. It raises to refuse the clip.
Vet = Callable[[frame_pb2.Frame], None]


class Index:
    """Where each intact frame is, from one pass over the file."""

    def __init__(self, file: BinaryIO, path: Path, vet: Vet) -> None:
        self._vet = vet
        self.header: ClipHeader | None = None
        self.offsets, self.lengths, self.times = array("q"), array("q"), array("d")
        self.sound_offsets, self.sound_lengths = array("q"), array("q")
        self.sizes: Counter[tuple[int, int]] = Counter()
        self.pieces = Pieces(file)
        self.advice = ""
        self._gaps = 0
        self._written: int | None = None
        if not file.read(1):
            raise ClipError(f"{path} is empty. Record it again with `agr record`.")
        if records.looks_like_clip(file):
            for found in records.scan(file):
                self._add(found, path)
        if not self.times:
            file.seek(0)
            if self.header or file.read(len(records.MCAP_MAGIC)) == records.MCAP_MAGIC:
                raise ClipError(f"{path} holds no intact anygame frames. Record it again with `agr record`.")
            raise ClipError(
                f"{path} is not a clip or a video. Give an .agr file from `agr record`, "
                "or a blockout as an mp4, mov, webm, mkv, avi or GIF file."
            )

    def _add(self, found: records.Found, path: Path) -> None:
        record = found.record
        self._gaps += found.after_damage
        if record.HasField("frame"):
            try:
                check_size_and_time(record.frame)
                for origin in record.origins:
                    self.pieces.origins.add(origin)
            except FrameError as error:
                raise ClipError(f"Frame {len(self.times)} of {path} is malformed: {error}.") from None
            self._vet(record.frame)
            self.offsets.append(found.offset)
            self.lengths.append(found.length)
            self.times.append(record.frame.time)
            self.sizes[record.frame.width, record.frame.height] += 1
        elif record.HasField("piece"):
            self.pieces.note(found)
        elif record.HasField("sound"):
            try:
                check_stretch(record.sound, len(self.sound_offsets))
            except FrameError as error:
                raise ClipError(f"The sound of {path} is malformed: {error}.") from None
            self.sound_offsets.append(found.offset)
            self.sound_lengths.append(found.length)
        elif record.HasField("end"):
            self._written, self.advice = record.end.frames, record.end.advice[:MAX_BYTES]
        elif record.HasField("header"):
            self.header = record.header
            if self.header.version > records.VERSION:
                raise ClipError(
                    f"{path} is a version {self.header.version} clip, and this anygame reads version "
                    f"{records.VERSION}. Upgrade anygame."
                )
            if len(self.header.config) > MAX_BYTES:
                raise ClipError(f"The agr.toml inside {path} is over the limit of {MAX_BYTES >> 20} MB.")

    def damage(self) -> str | None:
        faults = []
        if self.header is None:
            faults.append("is damaged at the start, where its agr.toml was")
        if self._written is not None and self._written > len(self.times):
            faults.append(f"is damaged and has lost {self._written - len(self.times)} of its frames")
        elif self._gaps:
            faults.append("is damaged part of the way through")
        if self._written is None:
            faults.append("was cut short, or is still being recorded")
        return f"{' and '.join(faults)}; {len(self.times)} frames are intact." if faults else None
