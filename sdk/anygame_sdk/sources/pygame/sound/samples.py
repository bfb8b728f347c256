"""The samples of a Sound, and of a piece of music."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import threading
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pygame

from anygame_sdk.frame import Array
from anygame_sdk.messages import note
from anygame_sdk.names import printable
from anygame_sdk.recent import Recent

MAX_MUSIC_BYTES = 128 << 20

_DECODE_SECONDS = 60
_KEPT_TRACKS = 8
_DECODER = """
import io, sys
sys.modules["numpy"] = sys.modules["pkg_resources"] = None  # pygame starts sooner without them
import pygame
pygame.mixer.init(int(sys.argv[1]), -16, 2, allowedchanges=0)
sys.stdout.buffer.write(pygame.mixer.Sound(file=io.BytesIO(sys.stdin.buffer.read())))
"""

Read = Callable[[int, int], Array]


class Effect:
    """A `pygame.mixer.Sound`. Its samples are copied as they play, since a game may change them."""

    def __init__(self, sound: pygame.mixer.Sound) -> None:
        view = memoryview(sound)  # type: ignore[arg-type]
        self.sound, self.volume = sound, sound.get_volume()
        self._bytes = view.cast("B") if view.nbytes else memoryview(b"")
        self._type, self._channels = view.format, (*(view.shape or ()), 1)[1]
        self._width = view.itemsize * self._channels

    def length(self) -> int:
        return len(self._bytes) // self._width

    def reader(self, position: int, count: int, plays: float) -> Read:
        """For `count` samples from `position`, which goes on counting through each loop."""
        first, size = position % self.length() * self._width, min(count, self.length()) * self._width
        data = bytes(self._bytes[first : first + size])
        data += self._bytes[: size - len(data)]
        return partial(_read_bytes, data, self._type, self._channels)


class Track:
    """A piece of music, which pygame decodes in another process when it is first needed.

    In this one, SDL would hold up the game's sound, and its next call of the mixer, until it had finished.
    """

    volume = 1.0

    def __init__(self, name: str, data: bytes | str, rate: int) -> None:
        """`data` is the file's bytes, or the reason why there are none."""
        self.first_played: float | None = None  # in game seconds
        self._samples: Array | None = None
        self._done = threading.Event()
        self._thread: threading.Thread | None = threading.Thread(
            target=self._decode, args=(name, data, rate), name="anygame-music", daemon=True
        )

    def is_ready(self, wait: bool = False) -> bool:
        thread, self._thread = self._thread, None
        if thread is not None:
            thread.start()
        return self._done.wait() if wait else self._done.is_set()

    def length(self) -> int | None:
        """None until it is decoded, and for ever if it cannot be."""
        return len(self._samples) if self.is_ready() and self._samples is not None else None

    def reader(self, position: int, count: int, plays: float) -> Read:
        self.is_ready()
        return partial(self._read, position, plays)

    def _read(self, position: int, plays: float, low: int, high: int) -> Array:
        self.is_ready(wait=True)
        if self._samples is None:
            return np.zeros((0, 2), np.float32)
        return _looped(self._samples, position + low, int(min(position + high, len(self._samples) * plays)))

    def _decode(self, name: str, data: bytes | str, rate: int) -> None:
        why = data if isinstance(data, str) else ""
        try:
            self._samples = None if isinstance(data, str) else _decoded(data, rate)
        except subprocess.TimeoutExpired:
            why = f"it took over {_DECODE_SECONDS} seconds to decode"
        except (subprocess.CalledProcessError, ValueError):
            why = "pygame cannot load it as a Sound. Convert it to Ogg"
        except OSError as error:
            why = f"it could not be decoded ({error.strerror})"
        finally:
            self._done.set()
        if why:
            note(f"A clip will lack the music {printable(name)}: {why}.")


class Tracks:
    """The music that was loaded lately, so that none is decoded twice."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._known: Recent[object, Track] = Recent(_KEPT_TRACKS)

    def open(self, file: Any) -> Track:
        """For a path or a file object, which is left as it was. It is read now, as the game may remove it."""
        name, data = "that the game loaded", None
        try:
            if isinstance(file, str | bytes | os.PathLike):
                path = Path(os.fsdecode(file))
                name, status = path.name, path.stat()
                key: object = (path.absolute(), status.st_size, status.st_mtime_ns)
                if self._known.get(key) is None:
                    with path.open("rb") as opened:
                        data = _rest_of(opened)
            else:
                data = _rest_of(file)
                key = data if isinstance(data, str) else (len(data), zlib.crc32(data))
        except (OSError, AttributeError, TypeError, ValueError):  # mostly, pygame will now refuse it too
            return Track(name, "its file cannot be read a second time", self._rate)
        if (track := self._known.get(key)) is None:
            self._known.put(key, track := Track(name, data or b"", self._rate))
        return track


def _rest_of(file: Any) -> bytes | str:
    """As `Track` takes it."""
    if getattr(sys, "frozen", False):
        return "a frozen game has no Python to decode it. Record the game's script"
    start = file.tell()
    try:
        file.seek(0, os.SEEK_END)
        if file.tell() - start > MAX_MUSIC_BYTES:
            return f"it is over the limit of {MAX_MUSIC_BYTES >> 20} MB. Convert it to Ogg"
        file.seek(start)
        return bytes(file.read())
    finally:
        file.seek(start)


def _decoded(data: bytes, rate: int) -> Array:
    """Kept in a nameless file, since a minute takes 10 MB."""
    paths = [str(Path(pygame.__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    settings = {"SDL_AUDIODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    with tempfile.TemporaryFile() as file:
        subprocess.run(
            [sys.executable, "-P", "-c", _DECODER, str(rate)],
            input=data,
            stdout=file,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings | {"PYTHONPATH": os.pathsep.join(paths)},
            timeout=_DECODE_SECONDS,
            start_new_session=True,  # Ctrl-C must not cost the clip its music
            check=True,
        )
        return np.asarray(np.memmap(file, np.int16, "r")).reshape(-1, 2)


def _read_bytes(data: bytes, type: str, channels: int, low: int, high: int) -> Array:
    return _looped(np.frombuffer(data, type).reshape(-1, channels), low, high)


def _looped(samples: Array, low: int, high: int) -> Array:
    """Those from `low` up to `high` of endless repeats, as floats from -1 to 1."""
    first, count = low % len(samples), max(high - low, 0)
    part = samples[first : first + count]
    if len(part) < count:
        part = samples.take(np.arange(first, first + count) % len(samples), axis=0)
    if samples.dtype.kind == "f":
        return part
    return part * np.float32(2.0 ** (1 - 8 * samples.itemsize)) - (samples.dtype.kind == "u")
