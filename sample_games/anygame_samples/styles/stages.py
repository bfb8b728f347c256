"""Made-up frames that show a style's ground: patchworks from above, levels from the side, and 3D floors."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from anygame_samples.styles.roster import FLOORS, WALLS
from anygame_sdk import Camera, Frame, Material
from anygame_sdk.frame import Array, Vec3
from anygame_sdk.frame.passes.camera import unproject
from anygame_sdk.looks.look import SKY

SIZE = WIDTH, HEIGHT = 480, 360
_NAMES = (*FLOORS, *WALLS, SKY)
_MATERIALS = tuple(Material(name) for name in _NAMES)


def patchwork(random: np.random.Generator) -> Frame:
    """Curved regions, with a few square-cornered ones on top as tile maps have."""
    material = _regions(random, SIZE)
    _scatter(random, material, (*FLOORS, "brick"), 9, (12, 12), (140, 110))
    offset = random.integers(192, size=2).tolist()
    return Frame(0, 0.0, SIZE, {"material": material}, camera=Camera(tuple(offset)), materials=_MATERIALS)


def level(random: np.random.Generator) -> Frame:
    """A floor of steps or hills under the sky, with pools, pillars and floating platforms."""
    material = np.full((HEIGHT, WIDTH), _NAMES.index(SKY), np.uint16)
    material[HEIGHT - 36 :] = _NAMES.index("water" if random.random() < 0.4 else SKY)
    floor = ndimage.zoom(random.uniform(-10, 90, 8), WIDTH / 8, order=3 if random.random() < 0.3 else 0)
    material[np.arange(HEIGHT)[:, None] > HEIGHT - floor] = _NAMES.index(random.choice(WALLS))
    _scatter(random, material, (*WALLS, "stone", "grass"), 3, (20, 40), (60, 170))
    _scatter(random, material, (*WALLS * 5, *FLOORS), 15, (24, 8), (130, 34))
    return Frame(0, 0.0, SIZE, {"material": material}, materials=_MATERIALS)


def landscape(random: np.random.Generator) -> Frame:
    """A patchwork as a driver sees it."""
    size = (WIDTH, HEIGHT * 2 // 3)
    eye = (0.0, random.uniform(2, 6), 0.0)
    camera = looking(eye, random.uniform(0, math.tau), random.uniform(0.1, 0.35), 0.7, size[0] / size[1])
    depth = floor_depth(camera, size)
    x, z = (unproject(camera, depth)[::2] * 10 + 256).astype(int) % 512
    material = np.where(depth > 0, _regions(random, (512, 512))[z, x], _NAMES.index(SKY)).astype(np.uint16)
    stored = {"material": material, "scenery_depth": depth, "depth": depth}
    return Frame(0, 0.0, size, stored, camera=camera, materials=_MATERIALS)


def floor_depth(camera: Camera, size: tuple[int, int]) -> Array:
    """The depth of an endless level floor, and 0 for the sky."""
    height, one_ahead = (unproject(camera, np.full(size[::-1], depth, np.float32))[1] for depth in (0, 1))
    depth = height / np.maximum(height - one_ahead, 1e-6)
    depth[depth > 400] = 0
    return depth


def looking(eye: Vec3, bearing: float, pitch: float, fov: float, aspect: float = 1.0) -> Camera:
    ahead = np.array(
        [math.cos(bearing) * math.cos(pitch), -math.sin(pitch), math.sin(bearing) * math.cos(pitch)]
    )
    right = np.array([-math.sin(bearing), 0, math.cos(bearing)])
    view = np.eye(4)
    view[:3, :3] = right, np.cross(right, ahead), -ahead
    view[:3, 3] = -view[:3, :3] @ eye
    focal, near, far = 1 / math.tan(fov / 2), 0.3, 500.0
    projection = np.diag([focal / aspect, focal, (far + near) / (near - far), 0])
    projection[2, 3], projection[3, 2] = 2 * far * near / (near - far), -1
    return Camera(view=tuple(view.ravel().tolist()), projection=tuple(projection.ravel().tolist()))


def _regions(random: np.random.Generator, size: tuple[int, int]) -> Array:
    """The main ground is the commonest, as in games."""
    noise = random.normal(size=(len(FLOORS), 5, 6))
    noise[0] += 0.7
    fields = [ndimage.zoom(plane, (size[1] / 5, size[0] / 6), order=2) for plane in noise]
    return np.argmax(fields, axis=0).astype(np.uint16)


def _scatter(
    random: np.random.Generator,
    material: Array,
    names: Sequence[str],
    count: int,
    smallest: tuple[int, int],
    largest: tuple[int, int],
) -> None:
    for _ in range(count):
        (x, y), (width, height) = random.integers(SIZE), random.integers(smallest, largest)
        material[y : y + height, x : x + width] = _NAMES.index(random.choice(names))
