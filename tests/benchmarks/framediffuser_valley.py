"""A scene whose light is in no pass: a flight over a valley, at one of four times of day, under clouds.

It is seen from above, wraps round, and needs only NumPy.
"""

import math

import numpy as np

from anygame_sdk.frame import Camera, Frame
from anygame_sdk.frame.passes.geometry import GROUND_DEPTH

SIDE, FPS = 512, 30
WIND = (0.25, 0.1)  # pixels a frame
#: Where the sun is (degrees from east, and above the horizon), its colour, and the colour of the shade.
TIMES = {
    "morning": (10, 28, (1.05, 0.92, 0.70), (0.36, 0.42, 0.54)),
    "noon": (100, 65, (0.72, 0.70, 0.64), (0.50, 0.54, 0.60)),
    "evening": (195, 22, (1.45, 0.72, 0.34), (0.40, 0.28, 0.36)),
    "night": (300, 45, (0.22, 0.32, 0.52), (0.12, 0.16, 0.32)),
}
_GROUNDS = np.array([(52, 104, 168), (196, 178, 128), (104, 156, 76), (74, 124, 66), (140, 134, 126)])
_ROOFS = np.array([(186, 84, 64), (200, 196, 186), (96, 110, 150), (190, 150, 70)])


class Valley:
    def __init__(self, seed, size):
        rng, self.size = np.random.default_rng(seed), size
        land = _smooth(rng, 22)
        height = 5 * land.clip(min=-1)
        color = _GROUNDS[np.digitize(land, (-1, -0.7, 0.4, 1.3))] * (1 + 0.06 * _smooth(rng, 3))[..., None]
        _build(rng, land, height, color)
        down, right = ((np.roll(height, -1, axis) - np.roll(height, 1, axis)) / 2 for axis in (0, 1))
        normal = np.dstack([-right, down, np.ones_like(height)])
        normal /= np.linalg.norm(normal, axis=-1, keepdims=True)
        self._passes = {
            "basecolor": color.clip(0, 255).astype(np.uint8),
            "normal": np.rint(normal * 127.5 + 127.5).astype(np.uint8),
            "depth": (GROUND_DEPTH - 6 - height).astype(np.float32),
            "roughness": np.where(land < -1, 64, 217).astype(np.uint8)[..., None],
            "metallic": np.zeros((SIDE, SIDE, 1), np.uint8),
        }
        base = self._passes["basecolor"] / 255
        shaded = [base * shade for *_, shade in TIMES.values()]
        sunlit = [base * (shade + _sun(height, normal, *at) * sun) for *at, sun, shade in TIMES.values()]
        self._lit = np.stack([shaded, sunlit]).clip(0, 1).transpose(2, 3, 0, 1, 4).astype(np.float32)
        self._clear = (0.9 - 0.9 * _smooth(rng, 14)).clip(0.15, 1).astype(np.float32)

    def frame(self, index, corner):
        """What the game gives, which is the same in every light."""
        stored = {name: self._crop(values, corner) for name, values in self._passes.items()}
        stored["color"] = stored["basecolor"]
        return Frame(index, index / FPS, self.size, stored, camera=Camera(offset=tuple(corner)))

    def extremes(self, corner):
        """In full shade and in full sun, at each time of day: (2, times, height, width, 3) from 0 to 1."""
        return self._crop(self._lit, corner).transpose(2, 3, 0, 1, 4)

    def truth(self, index, corner, clouds):
        """uint8 (times, height, width, 3). `clouds` is how far they had drifted at frame 0."""
        shaded, sunlit = self.extremes(corner)
        at = np.add(corner, clouds) - np.multiply(WIND, index)
        (x, y), (right, down) = np.floor(at).astype(int), (at % 1).tolist()
        clear = sum(
            self._crop(self._clear, (x + dx, y + dy)) * across * along
            for dx, across in enumerate((1 - right, right))
            for dy, along in enumerate((1 - down, down))
        )
        return np.rint((shaded + (sunlit - shaded) * clear[..., None]) * 255).astype(np.uint8)

    def _crop(self, values, corner):
        columns, rows = ((np.arange(side) + at) % SIDE for side, at in zip(self.size, corner, strict=True))
        return values[rows[:, None], columns]


def flight(rng, frames):
    """The window's corner in each frame. It wanders at about a pixel a frame."""
    heading = rng.uniform(0, 2 * math.pi) + rng.normal(0, 0.08, frames).cumsum()
    steps = np.stack([np.cos(heading), np.sin(heading)], axis=-1)
    return np.rint(rng.uniform(0, SIDE, 2) + steps.cumsum(axis=0)).astype(int).tolist()


def _smooth(rng, blur):
    """Blurred noise with a standard deviation of 1."""
    waves = np.hypot(*np.meshgrid(*[np.fft.fftfreq(SIDE)] * 2))
    spectrum = np.fft.fft2(rng.normal(size=(SIDE, SIDE))) * np.exp(-2 * (math.pi * blur * waves) ** 2)
    field = np.fft.ifft2(spectrum).real
    return (field - field.mean()) / field.std()


def _build(rng, land, height, color):
    """Round trees and gabled houses, on dry land."""
    ys, xs = np.mgrid[-10:11, -10:11]
    for x, y in rng.integers(10, SIDE - 10, (260, 2)):
        if land[y, x] < -0.7:
            continue
        if rng.random() < 0.65:
            rise = np.sqrt((rng.uniform(5, 9) ** 2 - xs**2 - ys**2).clip(0))
            paint = np.multiply((58, 128, 60), rng.uniform(0.75, 1.25, 3))
        else:
            along, across = (xs, ys) if rng.random() < 0.5 else (ys, xs)
            rise = (9 - 0.6 * abs(across)) * (abs(along) <= rng.integers(6, 11)) * (abs(across) <= 6)
            paint = rng.choice(_ROOFS)
        area = np.s_[y - 10 : y + 11, x - 10 : x + 11]
        above = (rise > 0) & (5 * land[y, x] + rise > height[area])
        height[area][above], color[area][above] = 5 * land[y, x] + rise[above], paint


def _sun(height, normal, bearing, elevation):
    """The share of the sun's light that each place gets, with cast shadows."""
    east, north = math.cos(math.radians(bearing)), math.sin(math.radians(bearing))
    slope = math.tan(math.radians(elevation))
    toward = [np.roll(height, (round(far * north), round(-far * east)), (0, 1)) for far in range(2, 26)]
    horizon = np.max([there - far * slope for far, there in enumerate(toward, 2)], axis=0)
    facing = (normal @ (east, north, slope) / math.hypot(1, slope)).clip(0)
    return (facing * (1 + height - horizon).clip(0, 1))[..., None]
