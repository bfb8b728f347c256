"""Frames of scenery alone, made from a few shapes without running a game."""

import numpy as np

from anygame_sdk.frame import Camera, Frame, Material
from anygame_sdk.frame import table as forms
from anygame_sdk.frame.drawing import DrawnPasses
from anygame_sdk.frame.picture import Picture
from anygame_sdk.frame.strokes import LAYERS


class _Drawn(DrawnPasses):
    _names = ()

    def __init__(self, table):
        self.tables = lambda: [table]

    def __getitem__(self, name):
        raise KeyError(name)


class Scene:
    """Each colour is a material, which `names` may name. Shapes are placed in the world."""

    def __init__(self, size=(480, 288), names=None):
        self.size, self._names, self._materials = size, names or {}, {}
        self.begin()

    def begin(self, offset=(0, 0)):
        self._offset, self._rows, self._numbers, self._pictures = offset, b"", [], []
        return self

    def fill(self, color):
        return self.rect(color, *self._offset, *self.size)

    def rect(self, color, x, y, width, height, line=0):
        x, y = x - self._offset[0], y - self._offset[1]
        numbers = [line, x, y, x + width, y + height] if line else []
        return self._add(forms.RECT, color, (x, y, width, height), numbers)

    def circle(self, color, x, y, radius, line=0):
        x, y = x - self._offset[0], y - self._offset[1]
        box = x - radius, y - radius, 2 * radius, 2 * radius
        return self._add(forms.CIRCLE, color, box, [line, x, y, radius, radius])

    def polygon(self, color, *points, line=0):
        """With a `line`, it is open."""
        points = np.array(points) - self._offset
        low, high = points.min(axis=0) - line // 2, points.max(axis=0) + line // 2 + 1
        form = forms.LINE if line else forms.POLYGON
        return self._add(form, color, (*low, *(high - low)), [line, *points.ravel()])

    def picture(self, rgb, x, y):
        self._pictures.append(Picture.of(np.dstack([rgb, np.full(rgb.shape[:2], 255, np.uint8)])))
        color = tuple(int(level) for level in rgb.mean(axis=(0, 1)))
        return self._add(
            forms.PICTURE, color, (x - self._offset[0], y - self._offset[1], *rgb.shape[1::-1]), []
        )

    def frame(self, time=0.0):
        rows, numbers = np.frombuffer(self._rows, forms.ROW), np.array(self._numbers, float)
        stored = _Drawn(forms.StrokeTable(LAYERS, rows, numbers, self._pictures))
        materials = tuple(Material(self.name(color), color) for color in self._materials)
        return Frame(0, time, self.size, stored, camera=Camera(self._offset), materials=materials)

    def name(self, color):
        return self._names.get(color, f"x-{bytes(color).hex()}")

    def _add(self, form, color, box, numbers):
        material, piece = self._materials.setdefault(color, len(self._materials)), len(self._pictures) - 1
        style = form, 0, 0, 0, *color, 255
        self._rows += forms.PACKED_ROW.pack(*style, 0, material, *box, max(piece, 0), len(numbers))
        self._numbers += numbers
        return self
