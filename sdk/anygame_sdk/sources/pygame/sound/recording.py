"""A mixer's sound on its way to a clip. It waits for music to be decoded, so that the game need not."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from anygame_sdk.frame.sound import Stretch
from anygame_sdk.sources.mixdown import STRETCH_SECONDS, Mixdown, Span
from anygame_sdk.sources.pygame.sound.mixer import Mixer
from anygame_sdk.sources.pygame.sound.samples import Track

Stretches = Iterator[Stretch]

#: In a repeatable run, sound is held back this long at new music, so that its place in the file does not
#: depend on how long the decoding took.
_HOLD_SECONDS = 3.0


class Recording:
    def __init__(self, zero: float, repeatable: bool) -> None:
        """Game time counts from `zero` on the mixers' clock."""
        self._zero, self._hold = zero, _HOLD_SECONDS * repeatable
        self._mixer: Mixer | None = None
        self._mixdown: Mixdown | None = None
        self._taken = 0.0
        self._tracks: set[Track] = set()  # that the sound which is not yet gathered may need
        self._waiting: deque[tuple[Stretches, set[Track]]] = deque()

    @property
    def spans(self) -> list[Span] | None:
        """Where the mixer adds what it plays."""
        return self._mixdown.spans if self._mixdown else None

    def follow(self, mixer: Mixer) -> None:
        """Record this mixer from now on, in place of any that has quit."""
        if self._mixer is not None:
            self._gather(self._mixer.position)
        self._mixer = mixer
        time = max(mixer.began - self._zero, 0.0)
        self._mixdown = Mixdown(mixer.rate, self.position(time), time)

    def position(self, time: float) -> int:
        """The mixer's sample at a game time."""
        return round((self._zero + time - self._mixer.began) * self._mixer.rate) if self._mixer else 0

    def await_track(self, track: Track, since: float) -> None:
        """It plays, or is queued, from that time on the mixer's clock."""
        self._tracks.add(track)
        if track.first_played is None:
            track.first_played = since - self._zero
            track.is_ready()

    def is_due(self, time: float) -> bool:
        return time - self._taken >= STRETCH_SECONDS

    def take(self, time: float, wait: bool, last: bool = False) -> list[Stretches]:
        """With `wait`, reading the result may have to wait for music."""
        self._taken, ready = time, []
        if self._mixer is not None:
            self._gather(min(self.position(time), self._mixer.position))
        while self._waiting and (last or all(self._is_free(t, time, wait) for t in self._waiting[0][1])):
            ready.append(self._waiting.popleft()[0])
        return ready

    def _is_free(self, track: Track, time: float, wait: bool) -> bool:
        return time >= (track.first_played or 0.0) + self._hold and (wait or track.is_ready())

    def _gather(self, position: int) -> None:
        if self._mixdown is not None and (stretches := self._mixdown.take(position)) is not None:
            self._waiting.append((stretches, self._tracks))
        self._tracks = set()
