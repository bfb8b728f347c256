"""On the virtual clock, sounds last as long in game time as they really would.

SDL plays in real time, so a game that runs flat out would find its channels always busy. Here the game's
questions, its choice of a channel and its end events are answered from the mixer that keeps to game time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pygame
from pygame.event import Event

from anygame_sdk.patches import Patches
from anygame_sdk.sources.pygame.sound.calls import number_of
from anygame_sdk.sources.pygame.sound.mixer import MUSIC, Mixer, Voice
from anygame_sdk.sources.pygame.sound.samples import Effect
from anygame_sdk.sources.pygame.sound.watch import MixerWatch


class MixerTime:
    def __init__(self, watch: MixerWatch, on_question: Callable[[], None]) -> None:
        """`on_question` lets time pass for a game that does nothing but ask."""
        self._watch, self._on_question = watch, on_question
        self._end_events: dict[int, int] = {}  # by channel

    def install(self, patches: Patches) -> None:
        if not self._watch.working:
            return
        module = pygame.mixer
        sound, channel, music = module.Sound, module.Channel, module.music
        answers: list[tuple[object, str, Callable[..., Any]]] = [
            (module, "get_busy", lambda mixer: bool(mixer.playing())),
            (module, "find_channel", _find_channel),
            (sound, "get_num_channels", lambda mixer, sound: len(mixer.playing(sound))),
            (channel, "get_busy", lambda mixer, own: mixer.channels[number_of(own)].voice is not None),
            (channel, "get_sound", lambda mixer, own: _sound_of(mixer.channels[number_of(own)].voice)),
            (channel, "get_queue", lambda mixer, own: _sound_of(mixer.channels[number_of(own)].queued)),
            (music, "get_busy", lambda mixer: bool(mixer.music.voice and not mixer.music.voice.paused)),
            (music, "get_pos", _music_position),
        ]
        for owner, name, answer in answers:
            patches.wrap(owner, name, partial(self._answering, answer))
        patches.wrap(sound, "play", self._playing)
        patches.set(channel, "set_endevent", lambda own, *args: self._set_event(number_of(own), *args))
        patches.set(channel, "get_endevent", lambda own: self._end_events.get(number_of(own), 0))
        patches.set(music, "set_endevent", partial(self._set_event, MUSIC))
        patches.set(music, "get_endevent", lambda: self._end_events.get(MUSIC, 0))

    @property
    def has_events_to_come(self) -> bool:
        def has(mixer: Mixer) -> bool:
            voices = (mixer.channels[number].voice for number, type in self._end_events.items() if type)
            return any(voice and not voice.paused and voice.will_end for voice in voices)

        return bool(self._end_events and self._watch.use(has))

    def events(self) -> Iterator[Event]:
        """The end events that have come due, oldest first."""
        endings = self._watch.use(lambda mixer: mixer.endings) if self._end_events else None
        while endings:
            if type := self._end_events.get(number := endings.popleft()):
                has_code = number != MUSIC and type >= pygame.USEREVENT
                yield Event(type, {"code": number} if has_code else {})

    def _set_event(self, number: int, type: int = pygame.NOEVENT) -> None:
        def forget_earlier(mixer: Mixer) -> None:
            while number in mixer.endings:
                mixer.endings.remove(number)

        if not self._end_events.get(number):
            self._watch.use(forget_earlier)
        self._end_events[number] = int(type)

    def _answering(self, answer: Callable[..., Any], real: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any, **named: Any) -> Any:
            own = real(*args, **named)  # it raises what the game should see
            self._on_question()
            return (self._watch.use(lambda mixer: [answer(mixer, *args, **named)]) or [own])[0]

        return call

    def _playing(self, real: Callable[..., Any]) -> Callable[..., Any]:
        def play(sound: pygame.mixer.Sound, *args: Any, **named: Any) -> pygame.mixer.Channel | None:
            found = self._watch.use(lambda mixer: [_free_channel(mixer, mixer.reserved)])
            if found is None or not sound.get_length():
                return real(sound, *args, **named)
            if (channel := found[0]) is not None:
                channel.set_volume(1.0)
                channel.play(sound, *args, **named)
            return channel

        return play


def _free_channel(mixer: Mixer, first: int) -> pygame.mixer.Channel | None:
    numbers = range(first, pygame.mixer.get_num_channels())
    return next((pygame.mixer.Channel(each) for each in numbers if mixer.channels[each].voice is None), None)


def _find_channel(mixer: Mixer, force: bool = False) -> pygame.mixer.Channel | None:
    channel, playing = _free_channel(mixer, 0), mixer.playing()
    if channel is None and force and playing:
        return pygame.mixer.Channel(min(playing, key=lambda number: mixer.channels[number].began))
    return channel


def _sound_of(voice: Voice | None) -> pygame.mixer.Sound | None:
    return voice.source.sound if voice and isinstance(voice.source, Effect) else None


def _music_position(mixer: Mixer) -> int:
    return mixer.music.voice.played * 1000 // mixer.rate if mixer.music.voice else -1
