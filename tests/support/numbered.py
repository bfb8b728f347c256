"""A clip and videos whose every frame spells its own number in stripes, which survive a codec."""

from dataclasses import replace

import numpy as np

from anygame_sdk.frame import Entity
from anygame_sdk.video import write_pictures
from support.frames import make_frame, write_clip

SIZE = (336, 96)
BITS = 9
#: A lit stripe's colour. The top stripe is always lit, and so tells the pictures apart.
INKS = {"game": (255, 255, 255), "red": (255, 40, 40), "green": (40, 255, 40)}
_STRIPES = BITS + 3  # the bottom two are left for an entity


def stripes(number, ink, size=SIZE):
    lit = np.array([1, *((number >> bit) & 1 for bit in range(BITS)), 0, 0], np.uint8)
    rows = lit[np.arange(size[1]) * _STRIPES // size[1]]
    return np.tile(rows[:, None, None] * np.array(INKS[ink], np.uint8), (1, size[0], 1))


def read_stripes(picture, across=0.5):
    """The ink and the number, read this share of the way across."""
    height, width = picture.shape[:2]
    rows = ((np.arange(BITS + 1) + 0.5) * height / _STRIPES).astype(int)
    first, *bits = picture[rows, int(across * width), :3].astype(int)
    ink = min(INKS, key=lambda name: np.abs(first - INKS[name]).sum())
    return ink, sum(int(color.max() > 128) << bit for bit, color in enumerate(bits))


def box_at(number):
    return 8 + number % 100 * 3, 84, 10, 8


def numbered_clip(path, times, kind="Knight"):
    def frame(number, time):
        plain = make_frame(number, size=SIZE, entities=0, layers=False, time=time)
        stored = {**plain.stored, "color": stripes(number, "game")}
        return replace(plain, stored=stored, entities=(Entity(1, kind, box_at(number)),), kinds=(kind,))

    return write_clip(path, (frame(*each) for each in enumerate(times)))


def numbered_video(path, times, ink, size=SIZE, **options):
    write_pictures(path, (stripes(number, ink, size) for number in range(len(times))), times, **options)
    return path
