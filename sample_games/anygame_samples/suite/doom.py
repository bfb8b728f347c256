"""Plays a ViZDoom scenario, and makes frames of its labels and its map.

Its depth buffer has 8 bits and ends at each monster, so depth is worked out from the map instead. That is
exact for the suite's scenarios, each of which is a single room.
"""

from __future__ import annotations

import math
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir, closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from anygame_samples.crowd.script import FPS
from anygame_samples.styles.stages import looking
from anygame_samples.suite.cases import FRAMES, Doom
from anygame_sdk import Camera, Entity, Frame, Material
from anygame_sdk.errors import MissingExtraError
from anygame_sdk.frame import Array, Rgb, Vec3
from anygame_sdk.frame.passes.camera import eye_position, project, rays
from anygame_sdk.sources.motion import MotionTracker
from anygame_sdk.sources.states import StateTracker

SIZE = (640, 360)
_FOCAL = 240  # pixels: 90 degrees span the middle 4:3 of the window
_TICS = 35  # a second
_LEAD_IN = 175  # tics, in which monsters spawn and draw near
_METRE = 32  # map units
_UPRIGHT = 1.2  # Doom draws heights this much too large
_HIDDEN = ("hud", "weapon", "crosshair", "decals", "particles", "effects_sprites", "messages", "corpses")


class _DoomState(NamedTuple):
    picture: Array
    marks: Array  # each pixel's `label.value`
    labels: list[Any]
    camera: Camera


class _Build(NamedTuple):
    """What a kind usually looks like. Doom gives only the part that shows."""

    width: float  # metres
    height: float
    lift: float  # from its origin to its middle
    area: float  # square metres
    color: Rgb


def play(case: Doom, folder: Path) -> Iterator[tuple[Frame, Array]]:
    """Each frame, without a `color` pass, and Doom's own picture of it."""
    moments, room = _run(case, folder)
    builds, motion, camera = _builds(moments), MotionTracker(), Camera()
    ids: dict[tuple[int, str], int] = {}
    materials = _materials(moments[::8], room, ("floor", "wall", "sky" if case.open_air else "ceiling"))
    states = StateTracker()
    for index, moment in enumerate(moments):
        time, camera = index / FPS, moment.camera.after(camera, 1 / FPS)
        material, scenery_depth = _room_passes(room, camera)
        if case.open_air:
            scenery_depth[material == 2] = 0
        instance, depth = np.zeros(SIZE[::-1], np.uint32), scenery_depth.copy()
        entities: list[Entity] = []
        for label in sorted(moment.labels, key=lambda label: -_depth(label, camera)):
            id = ids.setdefault((label.object_id, label.object_name), len(ids) + 1)
            mask, away = moment.marks == label.value, _depth(label, camera)
            instance[mask], depth[mask] = id, away
            entity = _entity(id, label, builds[label.object_name], mask.sum() * (away / _FOCAL) ** 2)
            entity.velocity, entity.distance = motion.update(id, entity.position, time)
            entities.append(replace(entity, order=len(entities)))
        states.fill(entities, time, is_3d=True)
        stored = {"instance": instance, "material": material, "depth": depth, "scenery_depth": scenery_depth}
        kinds = tuple(dict.fromkeys(kind for _, kind in ids))
        yield Frame(index, time, SIZE, stored, tuple(entities), camera, kinds, materials), moment.picture


def _run(case: Doom, folder: Path) -> tuple[list[_DoomState], Any]:
    try:
        import vizdoom
    except ImportError:
        raise MissingExtraError("A Doom case", "doom") from None
    wanted = {_LEAD_IN + round(index * _TICS / FPS) for index in range(FRAMES)}
    eye = [
        getattr(vizdoom.GameVariable, f"CAMERA_{name}")
        for name in ("POSITION_X", "POSITION_Y", "POSITION_Z", "ANGLE")
    ]
    moments, dice, astray = [], random.Random(case.seed), 0.0
    game: Any = vizdoom.DoomGame()
    with chdir(folder), closing(game):  # it writes its settings where it runs
        game.load_config(str(Path(vizdoom.scenarios_path, f"{case.scenario}.cfg")))
        game.set_screen_resolution(vizdoom.ScreenResolution.RES_640X360)
        game.set_screen_format(vizdoom.ScreenFormat.RGB24)
        _start(game, case.seed)
        for tic in range(max(wanted) + 1):
            if tic % 12 == 0:  # every scenario's first buttons turn or step left and right
                side = dice.choice((0, 1, None))
            buttons = [button == side and tic % 12 < 8 for button in (0, 1)] + [tic % 36 < 20]
            if columns := [label.x + label.width / 2 for label in game.get_state().labels]:
                astray = sum(columns) / len(columns) / SIZE[0] - 0.5
            if not columns or abs(astray) > 0.25:  # turn back to the action, rather than stare at a wall
                buttons = [astray <= 0, astray > 0, False]
            game.make_action(buttons[: game.get_available_buttons_size()])
            if tic in wanted:
                state = game.get_state()
                camera = _camera(*map(game.get_game_variable, eye))
                labels = [label for label in state.labels if _depth(label, camera) > 0]
                moments.append(
                    _DoomState(state.screen_buffer.copy(), state.labels_buffer.copy(), labels, camera)
                )
    return moments, state.sectors[0]


def _start(game: Any, seed: int) -> None:
    for part in (*_HIDDEN, "screen_flashes"):
        getattr(game, f"set_render_{part}")(False)
    game.set_window_visible(False)
    game.set_labels_buffer_enabled(True)
    game.set_sectors_info_enabled(True)
    game.set_seed(seed)
    game.init()
    game.send_game_command("god")


def _world(x: float, y: float, z: float) -> Vec3:
    return x / _METRE, z * _UPRIGHT / _METRE, -y / _METRE


def _camera(x: float, y: float, z: float, degrees: float) -> Camera:
    fov = 2 * math.atan(SIZE[1] / 2 / _FOCAL)
    return looking(_world(x, y, z), -math.radians(degrees), 0, fov, SIZE[0] / SIZE[1])


def _origin(label: Any) -> Vec3:
    return _world(label.object_position_x, label.object_position_y, label.object_position_z)


def _depth(label: Any, camera: Camera) -> float:
    return float(project(camera, SIZE, np.array(_origin(label)))[1])


def _median(pixels: Array) -> Rgb:
    red, green, blue = np.median(pixels, axis=0).astype(int).tolist()
    return red, green, blue


def _materials(moments: list[_DoomState], room: Any, names: tuple[str, ...]) -> tuple[Material, ...]:
    pictures = np.array([moment.picture[::4, ::4] for moment in moments])
    labels = np.array([_room_passes(room, moment.camera)[0][::4, ::4] for moment in moments])
    return tuple(Material(name, _median(pictures[labels == i])) for i, name in enumerate(names))


def _builds(moments: list[_DoomState]) -> dict[str, _Build]:
    sightings, pixels = defaultdict(list), defaultdict(list)
    for picture, marks, labels, camera in moments:
        for label in labels:
            (_, row), depth = project(camera, SIZE, np.array(_origin(label)))
            mask, pixel = marks == label.value, depth / _FOCAL
            spans = np.array([label.width, label.height, row - label.y - label.height / 2]) * pixel
            sightings[label.object_name].append([*spans, mask.sum() * pixel**2])
            pixels[label.object_name].append(picture[mask][::7])
    usual = {kind: np.median(rows, axis=0).tolist() for kind, rows in sightings.items()}
    return {
        kind: _Build(width, height, lift, area, _median(np.vstack(pixels[kind])))
        for kind, (width, height, lift, area) in usual.items()
    }


def _entity(id: int, label: Any, build: _Build, area: float) -> Entity:
    x, y, z = _origin(label)
    return Entity(
        id,
        label.object_name,
        (label.x, label.y, label.width, label.height),
        position=(x, y + build.lift, z),
        size=(build.width, build.height, build.width),
        heading=-math.radians(label.object_angle),
        height=build.height,
        visible=min(float(area) / max(build.area, 1e-9), 1.0),
        color=build.color,
    )


def _room_passes(room: Any, camera: Camera) -> tuple[Array, Array]:
    """The material and the depth of the bare room."""
    eye, directions = eye_position(camera), rays(camera, SIZE)[1]
    x, _, z = directions[:, :1] * np.arange(SIZE[0]) + directions[:, 2:]
    rise = directions[1, 1] * np.arange(SIZE[1])[:, None] + directions[1, 2]
    ends = np.array([(_world(line.x1, line.y1, 0), _world(line.x2, line.y2, 0)) for line in room.lines]) - eye
    start, end = (ends[..., 0] + 1j * ends[..., 2]).T[..., None] / (x + 1j * z)  # along and across each ray
    crosses = (start.imag > 0) != (end.imag > 0)
    hits = start.real + (end.real - start.real) * start.imag / np.where(crosses, (start - end).imag, 1)
    wall = np.where(crosses & (hits > 0), hits, np.inf).min(axis=0)
    floor, ceiling = (_world(0, 0, level)[1] - eye[1] for level in (room.floor_height, room.ceiling_height))
    level = np.where(rise < 0, floor, ceiling) / rise
    material = np.where(wall < level, 1, np.where(rise < 0, 0, 2))
    return material.astype(np.uint16), np.minimum(wall, level).astype(np.float32)
