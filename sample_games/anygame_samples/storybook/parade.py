"""The samples' kinds on parade: large, apart, facing every way, over a patchwork of every material.

Play alone seldom shows a goblin from behind or a rock on snow, and alpha can only be told from colour
where the ground behind a subject changes.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np
from scipy import ndimage

from anygame_sdk import Camera, Entity, Frame, Material
from anygame_sdk.frame import Array, Vec3
from anygame_sdk.passes.camera import unproject

_GROUND = ("grass", "dirt", "stone", "water", "sand", "road", "kerb", "snow", "planks")
_MATERIALS = tuple(Material(name) for name in (*_GROUND, "sky"))
_WALKERS = ("Knight", "Goblin", "Wolf", "Ogre", "Bat", "Slime", "Skeleton", "Ghost")
_TOWERS = ("ArcherTower", "CannonTower", "FrostTower")
_SHOTS = ("Arrow", "Cannonball", "FrostBolt", "Fireball")
_STILL = ("Castle", "Tree", "Rock", "Gem", "Heart", "Chest", "Mushroom", "Explosion")
_IN_3D: dict[str, Vec3] = {
    "PlayerKart": (2.0, 1.3, 1.4),
    "RivalKart": (2.0, 1.3, 1.4),
    "Coin": (0.9, 0.9, 0.9),
    "Crate": (1.2, 1.2, 1.2),
    "Pine": (3.0, 6.0, 3.0),
}
_FRAMES_PER_SCENE = 8


def flat_parade(seed: int = 0) -> list[Frame]:
    rng = random.Random(seed)
    frames = _ranks(rng, _poses(rng, _WALKERS, 8, 100), body=28)
    frames += _ranks(rng, _poses(rng, _TOWERS, 16, 16) + _poses(rng, _SHOTS, 16, 12), body=32)
    frames += _ranks(rng, _poses(rng, _STILL, 1, 40), body=48)
    return frames


def _poses(rng: random.Random, kinds: tuple[str, ...], facings: int, each: int) -> list[tuple[str, float]]:
    poses = [(kind, math.tau * (0.25 + f / facings)) for kind in kinds for f in range(facings)] * each
    rng.shuffle(poses)
    return poses


def _ranks(rng: random.Random, poses: list[tuple[str, float]], body: int) -> list[Frame]:
    """Frames of entities on a grid. Each scene opens empty, so that its bare ground is known."""
    size, step = (640, 360), 2 * body + 4
    cells = [
        (x, y) for y in range(body + 2, size[1] - body, step) for x in range(body + 2, size[0] - body, step)
    ]
    frames: list[Frame] = []
    ids = count(1)
    for start in range(0, len(poses), len(cells)):
        if start // len(cells) % _FRAMES_PER_SCENE == 0:
            camera = Camera(offset=(rng.randrange(192), rng.randrange(192)))
            stored = {"material": _patchwork(rng, size)}
            frames.append(Frame(0, 0.0, size, stored, camera=camera, materials=_MATERIALS))
        entities = tuple(
            Entity(
                next(ids),
                kind,
                (x - body // 2, y - body // 2, body, body),
                position=(x + camera.offset[0], y + camera.offset[1], 0.0),
                size=(body, body, 0.0),
                heading=heading,
                distance=rng.uniform(0, 10 * body) if kind in _WALKERS else 0.0,
            )
            for (x, y), (kind, heading) in zip(cells, poses[start:], strict=False)
        )
        frames.append(replace(frames[-1], entities=entities))
    return frames


def _patchwork(rng: random.Random, size: tuple[int, int]) -> Array:
    """Curved regions, with a few square-cornered ones on top as tile maps have."""
    noise = np.random.default_rng(rng.getrandbits(32)).normal(size=(len(_GROUND), 4, 6))
    fields = [ndimage.zoom(plane, (size[1] / 4, size[0] / 6), order=3) for plane in noise]
    material = np.argmax(fields, axis=0).astype(np.uint16)
    for _ in range(6):
        x, y = rng.randrange(size[0]), rng.randrange(size[1])
        material[y : y + rng.randrange(24, 120), x : x + rng.randrange(24, 160)] = rng.randrange(len(_GROUND))
    return material


def solid_parades() -> dict[str, list[Frame]]:
    """Each 3D kind from 32 sides at the chase camera's angle, and the sky all round."""
    parades = {kind: list(_turntable(kind, size)) for kind, size in _IN_3D.items()}
    parades["sky"] = [
        _stage(_camera((0.0, 3.0, 0.0), math.tau * turn / 12, pitch, fov=0.75), 240, "grass")
        for turn in range(12)
        for pitch in (-0.2, -0.6)
    ]
    return parades


def _turntable(kind: str, size: Vec3) -> Iterator[Frame]:
    pitch, away = 0.3, 2.6 * math.hypot(*size)
    side = 128 if "Kart" in kind or kind == "Pine" else 64
    eye = (0.0, size[1] / 2 + away * math.sin(pitch), away * math.cos(pitch))
    camera = _camera(eye, -math.pi / 2, pitch, fov=0.56)
    for ground in ("road", "snow", "grass", "water"):
        empty = _stage(camera, side, ground)
        yield empty
        for turn in range(32):
            heading = math.tau * turn / 32
            rotation = (0.0, -math.sin(heading / 2), 0.0, math.cos(heading / 2))
            position = (0.0, size[1] / 2, 0.0)
            entity = Entity(1, kind, (0, 0, side, side), 0, position, size, heading, rotation=rotation)
            yield replace(empty, entities=(entity,))


def _camera(eye: Vec3, bearing: float, pitch: float, *, fov: float) -> Camera:
    ahead = np.array(
        [math.cos(bearing) * math.cos(pitch), -math.sin(pitch), math.sin(bearing) * math.cos(pitch)]
    )
    right = np.array([-math.sin(bearing), 0, math.cos(bearing)])
    view = np.eye(4)
    view[:3, :3] = right, np.cross(right, ahead), -ahead
    view[:3, 3] = -view[:3, :3] @ eye
    focal, near, far = 1 / math.tan(fov / 2), 0.3, 500.0
    projection = np.diag([focal, focal, (far + near) / (near - far), 0])
    projection[2, 3], projection[3, 2] = 2 * far * near / (near - far), -1
    return Camera(view=tuple(view.ravel().tolist()), projection=tuple(projection.ravel().tolist()))


def _stage(camera: Camera, side: int, ground: str) -> Frame:
    """An endless floor of one material under the sky."""
    height, one_ahead = (unproject(camera, np.full((side, side), depth, np.float32))[1] for depth in (0, 1))
    depth = height / np.maximum(height - one_ahead, 1e-6)
    depth[depth > 400] = 0
    material = np.where(depth > 0, _GROUND.index(ground), len(_GROUND)).astype(np.uint16)
    stored = {"material": material, "scenery_depth": depth, "depth": depth}
    return Frame(0, 0.0, (side, side), stored, camera=camera, materials=_MATERIALS)
