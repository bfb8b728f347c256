"""Tones to play, and finding them again in a clip or a video."""

import wave
from itertools import pairwise
from pathlib import Path

import av
import numpy as np

from anygame_sdk import open_clip
from anygame_sdk.clip import ClipWriter
from anygame_sdk.config import Config
from anygame_sdk.frame.sound import Stretch
from support.frames import make_frame
from support.playing import write_game

RATE = 44_100
#: With the argument `flashing`, it does as `flashing_pygame`.
GODOT_PROJECT = Path(__file__).parents[1] / "sdk" / "sound" / "godot"


def tone(seconds, hertz=1000, level=0.5, rate=RATE):
    """int16 mono. It starts at its peak, so that its start can be found to the sample."""
    wave = np.cos(np.arange(round(seconds * rate)) * 2 * np.pi * hertz / rate)
    return (wave * level * 32767).astype(np.int16)


def write_wav(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.asarray(samples, "<i2").tobytes())
    return path


def sounding_clip(path):
    """Two seconds, with a beep of a tenth at 0.5 in mono, and one on the left at 1.5, at another rate."""
    left = tone(0.1, rate=8000)[:, None] * np.int16([1, 0])
    sound = {15: Stretch(0.5, RATE, tone(0.1)[:, None]), 45: Stretch(1.5, 8000, left)}
    with ClipWriter(path, config=Config(), game="synthetic") as writer:
        for index in range(60):
            writer.write(make_frame(index, size=(32, 24), entities=1, layers=False))
            writer.write_sound([sound[index]] if index in sound else [])
    return path


def clip_sound(path):
    """Floats (count, 2) from game time 0, and their rate, which must not change."""
    with open_clip(path) as clip:
        stretches = list(clip.stretches)
        (rate,) = {stretch.rate for stretch in stretches}
        total = np.zeros((round((clip.times[-1] + 2) * rate), 2), np.float32)
    for time, _, samples in stretches:
        total[round(time * rate) :][: len(samples)] += samples / 32768
    return total, rate


def video_sound(path):
    """Likewise, from the first picture."""
    with av.open(str(path)) as container:
        frames = list(container.decode(audio=0))
        assert abs(frames[0].time) < 1e-3
        return np.hstack([frame.to_ndarray() for frame in frames]).T, frames[0].sample_rate


def beeps(samples, rate, level=0.15):
    """The start and end in seconds of each loud part, which a fiftieth of a second of quiet ends."""
    loud = np.flatnonzero((np.abs(samples) > level).any(axis=1))
    parts = np.split(loud, np.flatnonzero(np.diff(loud) > rate / 50) + 1) if loud.size else []
    return np.array([(part[0] / rate, part[-1] / rate) for part in parts]).reshape(-1, 2)


def lateness(video):
    """For each time that the picture turns bright, the seconds until its beep."""
    with av.open(str(video)) as container:
        lit = [(each.time, each.to_ndarray(format="gray").mean() > 128) for each in container.decode(video=0)]
    flashes = [time for (_, was), (time, now) in pairwise(lit) if now and not was]
    starts = beeps(*video_sound(video))[:, 0]
    assert len(starts) == len(flashes), (starts, flashes)
    return starts - flashes


def flashing_pygame(folder):
    """A game that flashes and beeps every 30 frames, over quiet music."""
    write_wav(folder / "beep.wav", tone(0.05))
    write_wav(folder / "music.wav", tone(1.5, 200, 0.05, 22_050), 22_050)
    return write_game(
        folder,
        """
        beep = pygame.mixer.Sound("beep.wav")
        pygame.mixer.music.load("music.wav")
        pygame.mixer.music.play(-1)
        for frame in range(10**9):
            pygame.event.pump()
            if frame % 30 == 10:
                beep.play()
            screen.fill("white" if frame % 30 == 10 else "black")
            pygame.display.flip()
            clock.tick(60)
        """,
    )
