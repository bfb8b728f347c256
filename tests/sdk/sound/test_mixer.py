"""What is recorded of each of pygame.mixer's calls. Sounds are flat levels, so gains can be read off."""

import io
import sys
import threading
import zipfile
from contextlib import contextmanager
from itertools import chain

import numpy as np
import pygame
import pytest

from anygame_sdk.patches import Patches
from anygame_sdk.play.mixer_time import MixerTime
from anygame_sdk.sources import mixdown
from anygame_sdk.sources.pygame.sound import calls, samples
from anygame_sdk.sources.pygame.sound.watch import MixerWatch
from support.sound import RATE, write_wav

music = pygame.mixer.music


class Play:
    """A recording on a clock that the test moves."""

    def __init__(self):
        self.time, self.taken = 0.0, []
        self.watch = MixerWatch(lambda: self.time)
        self.answers = MixerTime(self.watch, lambda: None)

    def until(self, time):
        self.time = time
        self.taken += self.watch.take(time)

    def levels(self, *times):
        """Ends the recording, and gives left and right at each time, in hundredths."""
        stretches = list(chain(*self.taken, *self.watch.finish(self.time)))
        found = np.zeros((len(times), 2))
        for place, time in enumerate(times):
            for start, rate, data in stretches:
                if 0 <= (index := round((time - start) * rate)) < len(data):
                    found[place] += data[index] / 327.68
        return [int(left) if left == right else (left, right) for left, right in found.round().tolist()]


@contextmanager
def playing(virtual=True):
    play, patches = Play(), Patches()
    pygame.mixer.init(RATE, -16, 2)
    play.watch.flat_out = virtual
    play.watch.install(patches)
    if virtual:
        play.answers.install(patches)
    play.watch.begin(0.0)
    try:
        yield play
        assert play.watch.working
    finally:
        patches.undo()
        pygame.quit()


@pytest.fixture(autouse=True)
def no_device(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


@pytest.fixture
def play():
    with playing() as play:
        yield play


def flat(level, seconds=10):
    return pygame.mixer.Sound(buffer=np.full((round(seconds * RATE), 2), level * 327.68, np.int16))


def steps(path, *levels):
    """A file with a second at each level."""
    return write_wav(path, np.repeat(np.array(levels) * 327.68, RATE))


@pytest.mark.parametrize("virtual", [True, False])
def test_sounds_add_up_and_follow_volume_panning_and_stop(virtual):
    with playing(virtual) as play:
        hum = flat(40)
        channel = hum.play()
        for second, step in enumerate(
            [
                lambda: hum.set_volume(0.5),
                lambda: channel.set_volume(0.5),
                lambda: channel.set_volume(1.0, 0.25),
                lambda: flat(10).play(),
                hum.stop,
                lambda: channel.play(hum),  # its panning went with the last sound
                pygame.mixer.stop,
                lambda: None,
            ],
            1,
        ):
            play.until(second)
            step()
        assert play.levels(*np.arange(8) + 0.5) == [40, 20, 10, (20, 5), (30, 15), 10, 30, 0]


def test_loops_time_limits_and_queues_end_on_time(play):
    flat(10, 0.5).play(loops=2)
    flat(20, 0.01).play(-1, 2000)
    channel = pygame.mixer.Channel(5)
    channel.queue(flat(1, 1))
    channel.queue(flat(2, 2))
    play.until(4)
    assert play.levels(0.999, 1.001, 1.499, 1.501, 1.999, 2.001, 2.999, 3.001) == [
        31,
        32,
        32,
        22,
        22,
        2,
        2,
        0,
    ]


def test_pauses_and_fades(play):
    flat(40, 4).play(fade_ms=1000)
    play.until(2)
    pygame.mixer.pause()
    play.until(5)
    pygame.mixer.unpause()
    play.until(5.5)
    pygame.mixer.fadeout(1000)
    play.until(8)
    assert play.levels(0.25, 0.75, 1.5, 3, 5.25, 6, 6.75) == [10, 30, 40, 0, 40, 20, 0]


def test_a_loud_mix_clips_and_changed_samples_are_heard(play):
    sound = flat(70)
    sound.play(), sound.play()
    play.until(1)
    pygame.sndarray.samples(sound)[:] = 3277
    play.until(2)
    assert play.levels(0.5, 1.5) == [100, 20]


def test_a_mixer_may_start_again_in_any_format(play, tmp_path):
    file = steps(tmp_path / "a.wav", 50, 50)
    for second, (rate, size, channels) in enumerate([(22050, 8, 1), (48000, 32, 2), (8000, -8, 2)]):
        pygame.quit() if second % 2 else pygame.mixer.quit()
        pygame.mixer.init(rate, size, channels, allowedchanges=0)
        play.until(second + 0.25)
        pygame.mixer.Sound(file).play()
        play.until(second + 1)
    assert play.levels(*np.arange(6) / 2 + 0.1) == pytest.approx([0, 50] * 3, abs=2)  # of 8 bits


def test_music_is_sought_paused_queued_and_faded(play, tmp_path):
    first = steps(tmp_path / "é 1.wav", 10, 20, 30)
    music.load(first)
    music.set_volume(1)
    music.play(start=1.0)
    music.queue(str(steps(tmp_path / "2.wav", 80)), loops=-1)
    play.until(0.5)
    music.pause()
    play.until(1)
    music.unpause()
    play.until(2)
    music.set_pos(0.5)
    play.until(6)
    music.set_volume(0.5)
    play.until(7)
    music.fadeout(1000)
    play.until(9)
    times = 0.25, 0.75, 1.25, 1.75, 2.25, 4.49, 4.51, 5.75, 6.5, 7.5, 8.5
    assert play.levels(*times) == [20, 0, 20, 30, 10, 30, 80, 80, 40, 20, 0]


def test_music_may_come_from_an_open_file_or_one_that_is_then_removed(play, tmp_path):
    file = steps(tmp_path / "a.wav", 40)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.write(file, "a.wav")
    music.set_volume(1)
    music.load(zipfile.Path(packed, "a.wav").open("rb"), "wav")
    music.play(2)
    play.until(3)
    music.load(steps(file, 20))
    if sys.platform != "win32":
        file.unlink()
    music.play()
    play.until(5)
    assert play.levels(0.5, 1.5, 2.5, 3.5, 4.5) == [40, 40, 0, 20, 0]


def test_the_game_does_not_wait_for_its_music_to_be_decoded(tmp_path, monkeypatch):
    go = threading.Event()
    monkeypatch.setattr(samples, "_decoded", lambda *_: go.wait(30) and np.full((RATE, 2), 16384, np.int16))
    with playing(virtual=False) as play:
        music.load(steps(tmp_path / "a.wav", *[50] * 30))
        music.set_volume(1)
        music.play()
        play.until(0.5)
        assert not play.taken
        go.set()
        assert play.levels(0.25) == [50]


def test_music_over_the_limit_is_named_and_the_rest_is_kept(play, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(samples, "MAX_MUSIC_BYTES", 1000)
    music.load(steps(tmp_path / "long.wav", 40))
    music.play(-1)
    flat(10).play()
    play.until(1)
    assert play.levels(0.5) == [10]
    for thread in threading.enumerate():
        thread.join() if thread.name == "anygame-music" else None
    assert "lack the music long.wav: it is over the limit" in capsys.readouterr().err


def test_sound_stops_at_its_limit(monkeypatch, capsys):
    monkeypatch.setattr(mixdown, "MAX_SOUND_SECONDS", 2)
    with playing() as play:
        flat(10, 0.1).play(-1)
        play.until(1e6)
        assert play.levels(1.99, 2.01) == [10, 0]
    assert capsys.readouterr().err.count("The rest will be silent") == 1


def test_the_game_gets_pygames_own_errors(play, tmp_path):
    with pytest.raises(TypeError):
        flat(10).play("twice")
    with pytest.raises((pygame.error, FileNotFoundError)):
        music.load(tmp_path / "absent.ogg")
    with pytest.raises(pygame.error, match="not loaded"):
        music.play()
    pygame.mixer.quit()
    with pytest.raises(pygame.error, match="not initialized"):
        music.get_busy()


def test_a_fault_of_ours_is_one_note_and_the_game_plays_on(play, monkeypatch, capsys):
    monkeypatch.setattr(calls, "Effect", None)
    channels = [flat(10).play() for _ in range(2)]
    assert all(channel.get_busy() for channel in channels)
    assert capsys.readouterr().err.count("Sound is not followed") == 1
    play.watch.working = True


def test_on_the_virtual_clock_channels_are_busy_and_end_in_game_time(play, tmp_path):
    pygame.mixer.set_num_channels(3)
    pygame.mixer.set_reserved(1)
    sound = flat(10, 20)
    first = sound.play()
    first.set_endevent(pygame.USEREVENT)
    music.set_endevent(pygame.USEREVENT + 1)
    music.load(steps(tmp_path / "a.wav", *[10] * 25))
    music.play()
    play.until(5)
    assert calls.number_of(first) == 1 and sound.play() and sound.play() is None
    assert calls.number_of(pygame.mixer.find_channel()) == 0
    pygame.mixer.Channel(0).play(sound, maxtime=1000)
    assert pygame.mixer.find_channel() is None and calls.number_of(pygame.mixer.find_channel(True)) == 1
    play.until(19.9)
    assert first.get_sound() is sound and sound.get_num_channels() == 2 and music.get_pos() == 19_900
    assert play.answers.has_events_to_come and not list(play.answers.events())
    play.until(20.1)
    assert not first.get_busy() and pygame.mixer.get_busy() and music.get_busy()
    assert [(event.type, event.code) for event in play.answers.events()] == [(pygame.USEREVENT, 1)]
    play.until(25.1)
    assert not (pygame.mixer.get_busy() or music.get_busy() or play.answers.has_events_to_come)
    assert [event.type for event in play.answers.events()] == [pygame.USEREVENT + 1]


def test_the_levels_are_those_that_sdl_itself_plays(tmp_path, monkeypatch):
    """SDL's disk driver writes what a speaker would get."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(output := tmp_path / "speaker.raw"))
    with playing(virtual=False) as play:
        channel, sound, other = pygame.mixer.Channel(0), flat(80, 100), flat(30, 100)
        actions = [
            lambda: channel.play(sound),
            lambda: channel.set_volume(0.5),
            lambda: channel.set_volume(0.25, 0.75),
            lambda: (channel.queue(other), channel.stop()),
            lambda: channel.set_volume(1.0, 0.5),
            lambda: channel.play(sound),
            lambda: sound.set_volume(0.3),
            lambda: (music.load(steps(tmp_path / "a.wav", *[20] * 60)), music.play(-1)),
            lambda: music.set_volume(0.5),
        ]
        if hasattr(channel, "set_source_location"):
            actions += [lambda a=angle: channel.set_source_location(a, 50) for angle in (45, 90, 200, 300)]
        real = []
        for second, action in enumerate(actions, 1):
            action()
            size = output.stat().st_size
            while output.stat().st_size < size + 16_384:
                pygame.time.wait(5)
            real.append(np.fromfile(output, np.int16).reshape(-1, 2)[-1] / 327.68)
            play.until(second)
        ours = [np.broadcast_to(each, 2) for each in play.levels(*np.arange(len(actions)) + 0.5)]
        np.testing.assert_allclose(ours, real, atol=1)
