"""What each of `pygame.mixer`'s calls does to a `Mixer`.

A function here is called after pygame's own has succeeded, with its result and then its arguments.
"""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable
from typing import Any

import pygame

from anygame_sdk.sources.pygame.sound.mixer import MUSIC, Mixer, Voice
from anygame_sdk.sources.pygame.sound.samples import Effect, Track

Follow = Callable[..., None]

_Action = Callable[..., None]  # takes a mixer, a channel's number and the call's own arguments


def number_of(channel: pygame.mixer.Channel) -> int:
    """pygame-ce calls it `id`, and pygame hides it. In both it is the object's only field."""
    return ctypes.c_int.from_address(id(channel) + object.__basicsize__).value


def followers() -> list[tuple[object, str, Follow]]:
    """Each owner and name, with what follows that call. Loading music is followed by `load` and `queue`."""
    module = pygame.mixer
    sound, channel, music = module.Sound, module.Channel, module.music
    shared: dict[str, _Action] = {"stop": _stop, "fadeout": _fade_out, "pause": _pause, "unpause": _unpause}
    own: dict[str, _Action] = {"play": _play, "queue": _queue, "set_volume": _set_volume}
    return [
        *((module, name, _on_all(action)) for name, action in shared.items()),
        *((sound, name, _on_sound(action)) for name, action in shared.items()),
        *((channel, name, _on_channel(action)) for name, action in (shared | own).items()),
        *((music, name, _on_music(action)) for name, action in (shared | {"set_pos": _seek}).items()),
        (module, "set_num_channels", _set_num_channels),
        (module, "set_reserved", _set_reserved),
        (sound, "play", _play_anywhere),
        (sound, "set_volume", _set_sound_volume),
        (channel, "set_source_location", _on_channel(_place)),
        (music, "play", _play_music),
        (music, "unload", lambda mixer, _: load(mixer, None)),
        (music, "rewind", lambda mixer, _: _seek(mixer, MUSIC, 0)),
        (music, "set_volume", _set_music_volume),
    ]


def load(mixer: Mixer, track: Track | None, namehint: str = "") -> None:
    mixer.loaded, mixer.music.voice, mixer.music.queued = track, None, None


def queue(mixer: Mixer, track: Track, namehint: str = "", loops: int = 0) -> None:
    mixer.music.queued = Voice(track, _music_plays(loops))


def _on_all(action: _Action) -> Follow:
    return lambda mixer, result, *args: _on_sound(action)(mixer, result, None, *args)


def _on_sound(action: _Action) -> Follow:
    def follow(mixer: Mixer, _: object, sound: object, *args: Any) -> None:
        for number in mixer.playing(sound):
            action(mixer, number, *args)

    return follow


def _on_channel(action: _Action) -> Follow:
    return lambda mixer, _, channel, *args, **named: action(mixer, number_of(channel), *args, **named)


def _on_music(action: _Action) -> Follow:
    return lambda mixer, _, *args: action(mixer, MUSIC, *args)


def _stop(mixer: Mixer, number: int) -> None:
    if number == MUSIC or not getattr(pygame, "IS_CE", False):  # pygame-ce goes on to a queued Sound
        mixer.channels[number].queued = None
    mixer.halt(number)


def _fade_out(mixer: Mixer, number: int, milliseconds: int) -> None:
    if number == MUSIC:
        mixer.music.queued = None
    mixer.fade_out(number, milliseconds)


def _pause(mixer: Mixer, number: int, paused: bool = True) -> None:
    if voice := mixer.channels[number].voice:
        voice.paused = paused


def _unpause(mixer: Mixer, number: int) -> None:
    _pause(mixer, number, False)


def _play(
    mixer: Mixer,
    number: int,
    sound: Any = None,
    loops: int = 0,
    maxtime: int = 0,
    fade_ms: int = 0,
    **named: Any,
) -> None:
    mixer.channels[number].queued = None
    mixer.halt(number)
    effect = Effect(named.get("Sound", sound))
    if effect.length():
        allowed = mixer.samples(maxtime) if maxtime > 0 else math.inf
        mixer.play(number, Voice(effect, math.inf if loops < 0 else loops + 1, allowed=allowed), fade_ms)


def _play_anywhere(mixer: Mixer, channel: pygame.mixer.Channel | None, *args: Any, **named: Any) -> None:
    if channel is not None:
        _play(mixer, number_of(channel), *args, **named)
        mixer.channels[number_of(channel)].volume = 1.0


def _queue(mixer: Mixer, number: int, sound: pygame.mixer.Sound) -> None:
    if mixer.channels[number].voice is None:
        _play(mixer, number, sound)
    else:
        mixer.channels[number].queued = Voice(Effect(sound))


def _set_volume(mixer: Mixer, number: int, volume: float, right: float | None = None) -> None:
    channel = mixer.channels[number]
    channel.pan = (1.0, 1.0)
    if right is not None:
        channel.volume = 1.0
        if not mixer.is_mono:
            channel.pan = (int(volume * 255) % 256 / 255, int(right * 255) % 256 / 255)
    elif volume > -1 / 128:
        channel.volume = int(min(volume, 1) * 128) / 128


def _place(mixer: Mixer, number: int, angle: float, distance: float) -> None:
    """The far speaker is silent for a source straight to one side, and full ahead and behind."""
    turn, near = round(angle) % 360, 1 - distance / 255
    far = near if mixer.is_mono else near * abs(turn % 180 - 90) / 90
    mixer.channels[number].pan = (far, near) if turn < 180 else (near, far)


def _set_sound_volume(mixer: Mixer, _: object, sound: pygame.mixer.Sound, volume: float) -> None:
    for channel in mixer.channels.values():
        for voice in (channel.voice, channel.queued):
            if voice and isinstance(voice.source, Effect) and voice.source.sound is sound:
                voice.source.volume = sound.get_volume()


def _set_num_channels(mixer: Mixer, _: object, count: int) -> None:
    for number in [number for number in mixer.channels if number >= count >= 0]:
        del mixer.channels[number]


def _set_reserved(mixer: Mixer, _: object, count: int) -> None:
    mixer.reserved = max(count, 0)


def _music_plays(loops: int) -> float:
    """pygame's manual says one more, but it hands SDL the number as it is."""
    return math.inf if loops < 0 else max(loops, 1)


def _play_music(mixer: Mixer, _: object, loops: int = 0, start: float = 0.0, fade_ms: int = 0) -> None:
    track = mixer.loaded or Track("that was loaded earlier", "load it inside the Session", mixer.rate)
    mixer.loaded = track
    mixer.play(MUSIC, Voice(track, _music_plays(loops), mixer.samples(max(start, 0) * 1000)), fade_ms)
    _set_music_volume(mixer, None, 0)


def _seek(mixer: Mixer, number: int, seconds: float) -> None:
    if voice := mixer.music.voice:
        if voice.plays < math.inf and (length := voice.source.length()):
            voice.plays -= voice.position // length
        voice.position = mixer.samples(max(seconds, 0) * 1000)


def _set_music_volume(mixer: Mixer, _: object, volume: float) -> None:
    mixer.music.volume = pygame.mixer.music.get_volume()
