"""Keeping a `Mixer` in step with the game's calls and its clock."""

from __future__ import annotations

import math
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import pygame

from anygame_sdk.messages import note
from anygame_sdk.patches import Patches
from anygame_sdk.sources.pygame.sound import calls
from anygame_sdk.sources.pygame.sound.mixer import MUSIC, Mixer
from anygame_sdk.sources.pygame.sound.recording import Recording, Stretches
from anygame_sdk.sources.pygame.sound.samples import Track

_STEP_SECONDS = 0.002  # calls that are closer together than this count as made at once

_T = TypeVar("_T")


class MixerWatch:
    """Any thread may call it. If it fails, it says so once and stops, and the game goes on."""

    def __init__(self, now: Callable[[], float]) -> None:
        """`now` is the game's clock, in seconds."""
        self.recording: Recording | None = None
        self.flat_out = False  # nobody is playing, so the game may wait for music to be decoded
        self.repeatable = False  # the same play must give the same clip
        self.working = False
        self._now = now
        self._mixer: Mixer | None = None
        self._lock = threading.RLock()

    def install(self, patches: Patches) -> None:
        if "pygame.mixer" not in sys.modules:  # pygame was built without it
            return
        module, self.working = pygame.mixer, True
        self._music_is_busy = module.music.get_busy
        for owner, name, follow in calls.followers():
            patches.wrap(owner, name, partial(self._following, follow))
        patches.wrap(module.music, "load", partial(self._loading, calls.load))
        patches.wrap(module.music, "queue", partial(self._loading, calls.queue))
        patches.wrap(module, "quit", self._quitting)

    def use(self, action: Callable[[Mixer], _T]) -> _T | None:
        """What `action` makes of the mixer as it is now, or None if there is none."""
        with self._lock:
            try:
                mixer = self._current() if self.working else None
                return None if mixer is None else action(mixer)
            except Exception as error:
                self.working = False
                note(f"Sound is not followed from here on, because of {error!r}.")
                return None

    def begin(self, zero: float) -> None:
        """Record from now on. Game time counts from `zero` on the clock."""
        with self._lock:
            self.use(lambda mixer: None)
            self.recording = Recording(zero, self.repeatable)
            if self._mixer is not None:
                self.recording.follow(self._mixer)
            if self.use(lambda mixer: mixer.loaded is None and self._music_is_busy()):
                note("A clip will lack the music that is already playing: start it inside the Session.")

    def take(self, time: float) -> list[Stretches]:
        """The sound that is ready for the clip, at a frame with this game time."""
        with self._lock:
            if self.recording is None or not self.recording.is_due(time):
                return []
            if self._mixer is not None:
                self.use(lambda mixer: None)
            return self.recording.take(time, self.flat_out)

    def finish(self, time: float) -> list[Stretches]:
        """The rest of the sound, up to this game time. Nothing more is recorded."""
        with self._lock:
            recording, self.recording = self.recording, None
            if recording is None:
                return []
            if self._mixer is not None and self.working:
                self._mixer.advance(max(recording.position(time), self._mixer.position), recording.spans)
            return recording.take(time, wait=True, last=True)

    def _current(self) -> Mixer | None:
        if (mixer := self._mixer) is None:
            if (settings := pygame.mixer.get_init()) is None:
                return None
            mixer = self._mixer = Mixer(settings[0], settings[2] == 1, self._now())
            pygame.register_quit(self._quit)
            if self.recording is not None:
                self.recording.follow(mixer)
        position = round((self._now() - mixer.began) * mixer.rate)
        if position - mixer.position >= _STEP_SECONDS * mixer.rate:
            self._advance(mixer, position)
        return mixer

    def _advance(self, mixer: Mixer, position: int) -> None:
        voices = [voice for voice in (mixer.music.voice, mixer.music.queued) if voice]
        for voice in voices:
            assert isinstance(voice.source, Track)
            if self.recording is not None:
                self.recording.await_track(voice.source, mixer.began + mixer.position / mixer.rate)
            if voice.plays < math.inf:
                voice.source.is_ready(wait=self.flat_out)
        mixer.advance(position, self.recording.spans if self.recording else None)
        music = mixer.music.voice
        has_unknown_end = music and music.plays < math.inf and music.source.length() is None
        if music and has_unknown_end and not (music.paused or self._music_is_busy()):
            mixer.halt(MUSIC)

    def _quit(self) -> None:
        with self._lock:
            if self._mixer is not None:
                self.use(lambda mixer: None)
            self._mixer = None

    def _quitting(self, real: Callable[[], None]) -> Callable[[], None]:
        def quit() -> None:
            self._quit()
            real()

        return quit

    def _following(self, follow: calls.Follow, real: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **named: Any) -> Any:
            result = real(*args, **named)
            self.use(lambda mixer: follow(mixer, result, *args, **named))
            return result

        return call

    def _loading(self, follow: calls.Follow, real: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **named: Any) -> Any:
            file = args[0] if args else named.get("filename")
            track = self.use(lambda mixer: mixer.tracks.open(file))
            result = real(*args, **named)
            named.pop("filename", None)
            self.use(lambda mixer: follow(mixer, track, *args[1:], **named))
            return result

        return call
