"""Scenes whose truth is known, played by the real engine."""

import math
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from anygame_sdk import open_clip
from anygame_sdk.frame.passes.camera import project
from anygame_sdk.sources.godot.launch import screen_for
from support.godot import agr, need_engine

SCENES = Path(__file__).with_name("scenes")
RED, GREEN, BLUE, CYAN, MAGENTA, YELLOW = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 1, 0)
COLORS = {
    "flat": {"Hero": RED, "Bee": GREEN, "Flag": BLUE, "bats": MAGENTA, "Moth.pale": YELLOW, "Box": CYAN},
    "solid": {"Player": RED, "Bee": GREEN, "Tower": BLUE, "Ghost": MAGENTA, "Crate": YELLOW, "worms": CYAN},
}
INPUT = "1 key left\n2 hold shift+a 2\n5 click 40 100 right\n"
RENDERERS = ["compatibility", "forward+"]


class Play(NamedTuple):
    frames: list
    pictures: list  # what the game read from its own window
    diary: list


def seen(folder):
    pictures = [np.array(Image.open(folder / f"{n}.png").convert("RGB")) for n in range(8)]
    return pictures, (folder / "diary.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def shaders(tmp_path_factory):
    """One home for what the engine and its driver compile."""
    return dict.fromkeys(("XDG_CACHE_HOME", "XDG_DATA_HOME"), str(tmp_path_factory.mktemp("shaders")))


@pytest.fixture(scope="module")
def play(tmp_path_factory, shaders):
    need_engine()

    @cache
    def play(scene, renderer="compatibility"):
        folder = tmp_path_factory.mktemp("a play é")
        (folder / "input.txt").write_text(INPUT, encoding="utf-8")
        (folder / "names.toml").write_text('[kinds]\nFlat = "Box"\nColorRect = "Box"\n', encoding="utf-8")
        options = f"-o a.agr --headless --seed 1 --input input.txt --config names.toml --renderer {renderer}"
        agr(folder, "record", SCENES, *options.split(), "--", scene, folder, **shaders)
        with open_clip(folder / "a.agr") as clip:
            return Play(list(clip)[:8], *seen(folder))

    return lambda scene, renderer="compatibility": play(scene, renderer)


def only(frame, kind):
    (entity,) = (entity for entity in frame.entities if entity.kind == kind)
    return entity


def names(frame):
    return np.array([material.name for material in frame.materials])[frame.passes["material"]]


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("scene", COLORS)
def test_ids_are_exactly_where_the_game_drew_each_kind(play, scene, renderer):
    frames, pictures, _ = play(scene, renderer)
    for frame, picture in list(zip(frames, pictures, strict=True))[1:]:  # the box is scenery until it moves
        for kind, color in COLORS[scene].items():
            drawn = (np.abs(picture / 255 - color) < 0.05).all(axis=-1)
            ids = [entity.id for entity in frame.entities if entity.kind == kind]
            assert np.array_equal(np.isin(frame.passes["instance"], ids), drawn), (frame.index, kind)
    assert set(frames[3].kinds) == set(COLORS[scene])


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("scene", COLORS)
def test_each_instance_has_its_own_id_within_its_own_box(play, scene, renderer):
    frame = play(scene, renderer).frames[7]
    assert sum(entity.kind == "Bee" for entity in frame.entities) == 300
    for entity in frame.entities:
        ys, xs = np.nonzero(frame.passes["instance"] == entity.id)
        x, y, width, height = entity.box
        y += 5 * (entity.kind == "Flag")  # a box does not follow a vertex shader
        assert len(xs) and x <= xs.min() <= xs.max() < x + width and y <= ys.min() <= ys.max() < y + height


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("scene", COLORS)
def test_the_layers_add_up_to_the_games_picture(play, scene, renderer):
    frames, pictures, _ = play(scene, renderer)
    for frame, picture in zip(frames, pictures, strict=True):
        hud, effects = frame.passes["hud"], frame.passes["effects"][..., 3] > 0
        assert np.abs(hud[:4].astype(int) - (255, 255, 255, 128)).max() <= 2 and not hud[4:].any()
        assert effects.any() and frame.passes["color"][effects].max() < 100
        soft = effects & (scene == "solid")  # 3D effects blend in linear light
        assert np.abs(frame.passes["final"].astype(int) - picture)[~soft].max() <= 2


@pytest.mark.parametrize("scene", COLORS)
def test_the_game_sees_and_does_the_same_as_without_capture(play, scene, tmp_path, shaders):
    before, after = screen_for(headless=True)
    project = shutil.copytree(SCENES, tmp_path / "project")
    command = [
        *before,
        need_engine().path,
        "--path",
        project,
        *after,
        "--fixed-fps",
        "60",
        "--",
        scene,
        tmp_path,
    ]
    subprocess.run(command, env=os.environ | shaders, check=True, capture_output=True, timeout=600)
    pictures, diary = seen(tmp_path)
    assert np.array_equal(play(scene).pictures, pictures)
    assert [line for line in play(scene).diary if not line.endswith(("true", "false", ")"))] == diary
    assert scene == "solid" or sum("exited" in line for line in diary) == 1


def test_an_input_file_arrives_on_its_frames(play):
    assert play("solid").diary[1:] == [
        *(
            "1 Left true",
            "1 (just pressed)",
            "2 Left false",
            "2 Shift true",
            "2 A true",
            "4 A false",
            "4 Shift false",
        ),
        *("5 button 2 true at (40, 100)", "6 button 2 false at (40, 100)"),
    ]


def test_2d_entities_keep_their_ids_and_true_bodies(play):
    frames = play("flat").frames
    for kind in ("Hero", "Moth.pale", "Flag"):  # the moth changes its parent
        assert len({only(frame, kind).id for frame in frames}) == 1
    for n, frame in enumerate(frames):
        hero = only(frame, "Hero")
        assert frame.camera.offset == (n, 0) and hero.box == (15 + 2 * n, 15, 10, 10)
        assert (hero.position, hero.size, hero.flip) == ((20 + 3 * n, 20, 0), (10, 10, 0), n >= 4)
    assert (hero.heading, hero.color) == (0, (255, 0, 0)) and hero.velocity[0] == pytest.approx(180)
    assert [only(frame, "bats").size[0] for frame in frames[:6]] == [8] * 6
    assert "bats" not in {entity.kind for entity in frames[7].entities}


def test_tiles_are_materials_that_go_on_behind_entities(play):
    frames = play("flat").frames
    for frame, changed in ((frames[3], "grass"), (frames[4], "water")):
        assert (names(frame)[:32] == "grass").all() and (names(frame)[40:48] == "water").all()
        assert names(frame)[36, 40] == changed and (names(frame)[48:] == "black-0c0c0c").all()


@pytest.mark.parametrize("renderer", RENDERERS)
def test_depth_normals_and_the_camera_are_true(play, renderer):
    frame = play("solid", renderer).frames[7]
    passes, player = frame.passes, only(frame, "Player")
    world, normal = passes["world"], passes["normal"] / 127.5 - 1
    top = (names(frame) == "grass") & (passes["instance"] == 0) & (normal[..., 1] > 0.9)
    assert top.sum() > 2000 and np.abs(world[top][:, 1]).max() < 0.005
    assert np.abs(normal[top] - (0, 1, 0)).max() < 0.01
    own = passes["instance"] == player.id
    assert np.abs(np.abs(world[own] - (-3.3, 0.5, 2)).max(axis=1) - 0.5).max() < 0.005
    assert (passes["scenery_depth"][own] > passes["depth"][own]).all()
    assert np.array_equal(passes["scenery_depth"] == 0, names(frame) == "sky")
    assert player.position == pytest.approx((-3.3, 0.5, 2), abs=1e-4) and player.size == pytest.approx(
        (1, 1, 1)
    )
    assert player.heading == pytest.approx(0, abs=1e-4) and only(frame, "Tower").heading == pytest.approx(
        -math.pi / 2
    )


def test_a_skinned_mesh_is_where_its_bones_put_it(play):
    frame = play("solid").frames[7]
    worm = only(frame, "worms")
    centre, _ = project(frame.camera, frame.size, np.array([1.4, 0.5, 2]))
    assert np.abs(np.add(worm.box[:2], np.divide(worm.box[2:], 2)) - centre).max() < 2


def test_a_cell_keeps_its_id_when_another_is_removed(play):
    frames = play("solid").frames
    before = {entity.id: entity.position for entity in frames[3].entities if entity.kind == "Crate"}
    crate = only(frames[4], "Crate")
    assert len(before) == 2 and before[crate.id] == crate.position == (-0.5, 0.5, -0.5)
