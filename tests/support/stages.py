"""Paints scenery alone, and measures the picture."""

import math
from functools import cache

from anygame_sdk.config import parse_config
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting.scenery import SceneryCasting
from anygame_sdk.looks.draw_list import DrawList
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.painting import ArrayPainter
from anygame_sdk.looks.scenery.finished.painter import SettingPainter
from support.scenes import Scene

looks = cache(open_look)


class Stage:
    """Casts and paints one game's scenery."""

    def __init__(self, look="storybook", setting="meadow", view="top", toml="", live=False):
        self._casting, self._place = SceneryCasting(looks(look), parse_config(toml)), (setting, view)
        self.painter = SettingPainter(looks(look), look, live)

    def compose(self, frame):
        self.cast = Cast(*self._place, {}, self._casting.watch(frame, *self._place))
        return DrawList(*self.painter.paint(frame, self.cast))

    def paint(self, frame):
        return ArrayPainter().paint(self.compose(frame)).astype(float)

    def art(self, color):
        art = self.cast.materials[Scene().name(color)]
        return art.art, art.role


def mean(picture, x, y, width, height):
    return picture[y : y + height, x : x + width].mean(axis=(0, 1))


def apart(picture, one, other):
    return math.dist(mean(picture, *one), mean(picture, *other))
