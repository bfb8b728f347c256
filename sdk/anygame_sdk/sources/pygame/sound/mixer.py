"""What SDL's mixer would be playing, if it kept to game time."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from dataclasses import dataclass

from anygame_sdk.sources.mixdown import Gains, Span
from anygame_sdk.sources.pygame.sound.samples import Effect, Track, Tracks

MUSIC = -1  # in place of a channel's number

_MAX_ENDINGS = 1000


@dataclass
class Voice:
    """One playing of a source. Times are in samples."""

    source: Effect | Track
    plays: float = 1  # infinite for a loop
    position: int = 0  # it goes on counting through each loop
    allowed: float = math.inf  # how much longer it may play
    played: int = 0
    paused: bool = False
    level: float = 1.0
    goal: float = 1.0  # the level that it fades to. At 0 it ends
    fading: int = 0  # how much longer

    @property
    def left(self) -> float:
        length = None if self.plays == math.inf else self.source.length()
        rest = math.inf if length is None else length * self.plays - self.position
        return min(rest, self.allowed, math.inf if self.goal else self.fading)

    @property
    def will_end(self) -> bool:
        return min(self.plays, self.allowed) < math.inf or not self.goal

    def fade(self, goal: float, samples: int) -> None:
        self.goal, self.fading = goal, max(samples, 0)

    def move(self, count: int) -> None:
        if self.fading:
            self.level += (self.goal - self.level) * count / self.fading
            self.fading -= count
        self.position, self.played = self.position + count, self.played + count
        self.allowed -= count


@dataclass
class Channel:
    voice: Voice | None = None
    queued: Voice | None = None
    volume: float = 1.0
    pan: Gains = (1.0, 1.0)
    began: int = 0

    @property
    def gains(self) -> Gains:
        gain = self.volume * self.voice.source.volume * self.voice.level if self.voice else 0.0
        return gain * self.pan[0], gain * self.pan[1]


class Mixer:
    """From one `pygame.mixer.init` to its `quit`."""

    def __init__(self, rate: int, is_mono: bool, began: float) -> None:
        self.rate, self.is_mono, self.began = rate, is_mono, began
        self.position = 0  # samples since it began
        self.channels: defaultdict[int, Channel] = defaultdict(Channel)
        self.music = self.channels[MUSIC]
        self.tracks = Tracks(rate)
        self.loaded: Track | None = None
        self.reserved = 0  # channels that `Sound.play` passes over
        self.endings: deque[int] = deque(maxlen=_MAX_ENDINGS)  # the channels on which a voice has ended

    def samples(self, milliseconds: float) -> int:
        return round(milliseconds * self.rate / 1000)

    def playing(self, sound: object = None) -> dict[int, Voice]:
        """The channels that have a voice, without the music's; or only those with that Sound."""
        return {
            number: voice
            for number, channel in self.channels.items()
            if (voice := channel.voice)
            and isinstance(voice.source, Effect)
            and (sound is None or voice.source.sound is sound)
        }

    def play(self, number: int, voice: Voice, fade_ms: int = 0) -> None:
        if fade_ms > 0:
            voice.level = 0.0
            voice.fade(1.0, self.samples(fade_ms))
        self.channels[number].voice, self.channels[number].began = voice, self.position

    def halt(self, number: int) -> None:
        """End a channel's voice. As in SDL, its panning goes too, and what was queued follows."""
        channel = self.channels[number]
        if channel.voice is not None:
            self.endings.append(number)
            channel.voice, channel.queued, channel.pan = channel.queued, None, (1.0, 1.0)
            channel.began = self.position
            if channel.voice and isinstance(channel.voice.source, Track):
                self.loaded = channel.voice.source

    def fade_out(self, number: int, milliseconds: int) -> None:
        if (voice := self.channels[number].voice) and voice.goal:
            voice.fade(0.0, self.samples(milliseconds))

    def advance(self, position: int, spans: list[Span] | None) -> None:
        """Play on to that sample, and add what is heard to `spans`."""
        for number, channel in self.channels.items():
            at = self.position
            while (voice := channel.voice) and not voice.paused:
                if (left := voice.left) <= 0:
                    self.halt(number)
                    continue
                if (count := int(min(position - at, left, voice.fading or math.inf))) <= 0:
                    break
                first, start = channel.gains, voice.position
                voice.move(count)
                if spans is not None and any((*first, *channel.gains)):
                    read = voice.source.reader(start, count, voice.plays)
                    spans.append(Span(at, count, read, first, channel.gains))
                at += count
        self.position = position
