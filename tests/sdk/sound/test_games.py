"""Whole pygame games, recorded with their sound."""

import numpy as np
import pytest

import anygame_sdk
from anygame_sdk.clip import DamagedClipWarning
from anygame_sdk.export import export_pass
from support.playing import python, record, write_game
from support.sound import beeps, clip_sound, flashing_pygame, lateness, tone, video_sound, write_wav


def recorded(folder, *options):
    result = record(folder, *options)
    assert result.returncode == 0 and "Traceback" not in result.stderr, result.stderr
    return folder / "a.agr"


def test_a_game_that_beeps_twice_a_second_does_so_in_its_restyled_video(tmp_path):
    write_game(
        tmp_path,
        """
        import array, math
        class Hero:
            x = 20
            def draw(self):
                pygame.draw.rect(screen, "dodgerblue", (self.x, 50, 14, 14))
        hero = Hero()
        ping = pygame.mixer.Sound(array.array("h", [int(9e3 * math.sin(n / 16)) for n in range(16000)]))
        while not pygame.event.peek(pygame.QUIT):
            if hero.x % 30 == 20:
                ping.play()
            hero.x += 1
            screen.fill("darkgreen")
            hero.draw()
            pygame.display.flip()
            clock.tick(60)
        """,
    )
    anygame_sdk.restyle(recorded(tmp_path, "--seed", 1, "--seconds", 1.5), tmp_path / "a.mp4")
    expected = np.add.outer([0, 0.5, 1], [0, 8000 / 44_100])
    np.testing.assert_allclose(beeps(*video_sound(tmp_path / "a.mp4")), expected, atol=0.003)


def test_on_the_virtual_clock_each_beep_is_at_its_flash(tmp_path):
    """tests/benchmarks/sound.py does this for five minutes, and on the real clock too."""
    flashing_pygame(tmp_path)
    with anygame_sdk.open_clip(recorded(tmp_path, "--seed", 1, "--seconds", 5)) as clip:
        export_pass(clip, "final", tmp_path / "a.mp4", None, lambda *_: None)
    late = lateness(tmp_path / "a.mp4")
    assert len(late) == 10 and np.abs(late).max() < 0.003
    assert beeps(*video_sound(tmp_path / "a.mp4"), level=0.02)[0] == pytest.approx([0, 5], abs=0.03)


def test_a_game_that_waits_for_its_sounds_repeats_byte_for_byte(tmp_path):
    write_wav(tmp_path / "step.wav", np.concatenate([tone(0.1), tone(0.2, level=0)]))
    write_game(
        tmp_path,
        """
        step, music = pygame.mixer.Sound("step.wav"), pygame.mixer.music
        pygame.display.flip()
        step.play()
        while pygame.mixer.get_busy():
            pass
        music.set_endevent(pygame.USEREVENT)
        music.load("step.wav")
        music.play()
        while pygame.event.wait().type != pygame.USEREVENT:
            pass
        while True:
            if not step.get_num_channels():
                step.play().set_volume(1, 0)
            pygame.display.flip()
            clock.tick(50)
        """,
    )
    first = recorded(tmp_path, "--seed", 1, "--frames", 200).read_bytes()
    assert recorded(tmp_path, "--seed", 1, "--frames", 200).read_bytes() == first
    starts = beeps(*clip_sound(tmp_path / "a.agr"))[:, 0]
    assert len(starts) == 16 and np.diff(starts) == pytest.approx(0.3, abs=0.021)


def test_a_session_on_the_real_clock_keeps_its_sound_when_it_is_killed(tmp_path):
    write_wav(tmp_path / "beep.wav", tone(0.05))
    write_game(
        tmp_path,
        """
        import os, anygame_sdk
        beep = pygame.mixer.Sound("beep.wav")
        with anygame_sdk.Session(record="a.agr"):
            for frame in range(30):
                if frame == 5:
                    beep.play()
                pygame.display.flip()
                pygame.time.wait(20)
            os._exit(9)
        """,
    )
    assert python(tmp_path, "game.py").returncode == 9
    with pytest.warns(DamagedClipWarning):
        ((start, end),) = beeps(*clip_sound(tmp_path / "a.agr"))
        times = anygame_sdk.open_clip(tmp_path / "a.agr").times
    assert times[4] < start < times[5] + 0.001 and end - start == pytest.approx(0.05, abs=0.001)


def test_pygame_zeros_sounds_and_music(tmp_path):
    pytest.importorskip("pgzero")
    for folder, name in (("sounds", "beep.wav"), ("music", "tune.oga")):  # SDL goes by its content
        (tmp_path / folder).mkdir()
        write_wav(tmp_path / folder / name, tone(0.1))
    write_game(
        tmp_path,
        """
        WIDTH, HEIGHT = 64, 48
        def on_music_end():
            clock.schedule(beep, 0.2)
        def beep():
            sounds.beep.play()
        def update():
            pass
        def draw():
            screen.fill("navy")
        def begin():
            music.play_once("tune")
        clock.schedule(begin, 0.2)
        """,
        start="",
    )
    found = beeps(*clip_sound(recorded(tmp_path, "--seed", 1, "--seconds", 1)))
    np.testing.assert_allclose(found, [[0.2, 0.3], [0.5, 0.6]], atol=0.04)
