"""2D scenes as strokes, played by the real engine. Each stage of the project is a way in which games draw."""

import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from anygame_sdk import cast, open_clip
from anygame_sdk.config import Config
from anygame_sdk.frame import Shape, Text
from anygame_sdk.looks.painting import ArrayPainter
from anygame_sdk.play.local_styler import LocalStyler
from anygame_sdk.sources.godot.launch import screen_for
from support.godot import agr, need_engine
from support.redraw import redraw

PROJECT = Path(__file__).with_name("drawn")
STAGES = re.findall(r'"(\w+)"', re.search(r"STAGES := (.*)", (PROJECT / "main.gd").read_text("utf-8"))[1])
FRAMES = 12


def picture(folder, stage):
    return np.array(Image.open(folder / f"{stage}.png").convert("RGB"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    need_engine()
    return tmp_path_factory.mktemp("drawn é")


@pytest.fixture(scope="module")
def home(folder):
    return dict.fromkeys(("XDG_CACHE_HOME", "XDG_DATA_HOME"), str(folder / "home"))


@pytest.fixture(scope="module")
def stages(folder, home):
    """Each stage's frames."""
    options = "-o", "a.agr", "--headless", "--seed", 1, "--", folder
    assert "res://" not in agr(folder, "record", PROJECT, *options, pygame=True, **home)
    with open_clip(folder / "a.agr") as clip:
        frames = list(clip)
    return {stage: frames[n * FRAMES : (n + 1) * FRAMES] for n, stage in enumerate(STAGES)}


def styled(frame):
    styler = LocalStyler(None, Config(), threads=False)
    styler.submit(frame)
    return ArrayPainter().paint(styler.latest().picture).astype(int)


def words(frame):
    return {stroke.words: stroke.layer for stroke in frame.drawing if isinstance(stroke, Text)}


def test_one_draw_is_told_apart_into_a_player_enemies_and_a_score(stages):
    frame = stages["one_node"][-1]
    assert Counter(entity.color for entity in frame.entities) == {(255, 69, 0): 4, (0, 255, 255): 1}
    assert words(frame) == {"Points 75": "hud"}
    assert len(np.unique(frame.passes["material"])) == 1


def test_a_drawn_health_bar_is_an_effect_and_no_part_of_the_body(stages):
    frame = stages["bars"][-1]
    assert [(entity.kind, entity.size[:2]) for entity in frame.entities] == [("Grunt", (24, 24))] * 3
    painted = styled(frame)
    for entity in frame.entities:
        x, y = entity.box[0] + 7, entity.box[1] - 8
        assert tuple(frame.passes["effects"][y, x]) == (0, 255, 0, 255)
        assert painted[y, x, 1] > painted[y, x, [0, 2]].max() + 60


def test_a_turned_enemy_stays_in_its_box_and_a_warning_stays_visible(stages):
    frame = stages["hazards"][-1]
    enemy = next(entity for entity in frame.entities if entity.kind == "enemy")
    x, y, width, height = enemy.box
    painted = styled(frame)
    rows, columns = np.nonzero(np.minimum(painted[..., 0], painted[..., 2]) > painted[..., 1] + 90)
    assert width < 40 and height > 130 and np.ptp(rows) > 90
    assert x <= columns.min() <= columns.max() <= x + width and y <= rows.min() <= rows.max() <= y + height
    yellow = np.minimum(painted[120, :, 0], painted[120, :, 1]) - painted[120, :, 2]
    assert yellow[120] > 100 and yellow[95] > yellow[135] + 25


def test_dictionaries_and_objects_in_lists_are_entities_with_kinds_and_states(stages):
    seen = {(e.id, e.kind, e.state) for frame in stages["lists"][4:] for e in frame.entities}
    assert sorted(each[1:] for each in seen) == [
        ("Shot.BOLT", "move"),
        ("enemies.BAT", "move"),
        ("enemies.RAT", "hurt"),
        ("tower.Flame", "idle"),
        ("tower.Frost", "idle"),
    ]
    assert words(stages["lists"][-1]) == {"Wave 2": "hud"}


def test_calls_and_the_engines_own_nodes_give_shapes_and_words(stages):
    frame = stages["gallery"][-1]
    forms = Counter(stroke.form for stroke in frame.drawing if isinstance(stroke, Shape))
    assert forms == {"rect": 8, "line": 4, "polygon": 3}
    assert set(words(frame)) == {"one; draw_rect(", "two", "Lives 3", "Start", "40%", "Mind the gap", "ahead"}


@pytest.mark.parametrize("stage", [stage for stage in STAGES if stage != "icon"])
def test_the_strokes_draw_the_games_picture(stages, folder, stage):
    frame, seen = stages[stage][-1], picture(folder, stage).astype(int)
    assert np.abs(frame.passes["final"] - seen).max() <= 3
    wrong = np.abs(redraw(frame) - seen).max(axis=2) > 40
    assert np.argwhere(ndimage.minimum_filter(wrong, 3)).tolist() == [] and wrong.mean() < 0.02


def test_a_game_in_a_subviewport_is_taken_apart(stages):
    assert [(e.kind, e.box) for e in stages["inset"][-1].entities] == [("Player", (80, 60, 20, 20))]


def test_a_picture_whose_calls_cannot_be_had_is_split_into_shapes(stages):
    frame = stages["unfollowed"][-1]
    assert sorted(frame.drawing.of(entity).body[0].form for entity in frame.entities) == ["circle", "rect"]
    assert frame.passes["effects"][5:25, 5:80, 3].sum() > 100 * 255


def test_a_tile_map_is_scenery_under_bodies_that_draw_themselves(stages):
    frame = stages["tiles"][-1]
    (grunt,) = frame.entities
    assert len(frame.drawing.of(grunt).effects) == 2
    assert frame.materials[frame.passes["material"][20, 20]].name == "grass"
    assert (0, 0, 320, 160) in [stroke.box for stroke in frame.drawing if isinstance(stroke, Shape)]


def test_a_nameless_node_takes_the_name_of_its_variable_or_of_the_function_that_made_it(stages):
    assert Counter(entity.kind for entity in stages["built"][-1].entities) == {
        "Hero": 1,
        "Coin": 2,
        "Brick": 2,
    }


def test_what_is_drawn_without_a_node_stays_visible(stages):
    frame = stages["ownerless"][-1]
    assert (200, 60, 40, 20) in [stroke.box for stroke in frame.drawing if isinstance(stroke, Shape)]
    red, green, _ = styled(frame)[64:76, 204:236].mean(axis=(0, 1))
    assert red > green + 40


def test_particles_are_effects_where_the_game_drew_them(stages):
    effects = stages["sparks"][-1].passes["effects"]
    assert [effects[y, x].tolist() for x, y in ((100, 80), (220, 150), (50, 200))] == [
        [255, 255, 255, 255]
    ] * 3


def test_the_icon_of_a_new_project_is_a_box_in_its_tint(stages):
    frame = stages["icon"][-1]
    (enemy,) = frame.entities
    (body,) = frame.drawing.of(enemy).body
    assert (body.form, body.box, body.color) == ("rect", (84, 84, 32, 32), (191, 0, 0))


def test_a_game_gets_the_library_a_setting_and_the_users_own_art(stages, folder, tmp_path):
    Image.new("RGB", (16, 16), (255, 0, 255)).save(tmp_path / "Grunt.png")
    found = cast(folder / "a.agr", art=tmp_path, prompt="underwater")
    sources = {kind: found.kinds[kind].source for kind in ("Grunt", "Coin", "Brick")}
    assert (found.setting, sources) == ("underwater", {"Grunt": "user", "Coin": "library", "Brick": "game"})


def test_the_game_draws_the_same_as_without_capture(stages, folder, home, tmp_path):
    before, after = screen_for(headless=True)
    project = shutil.copytree(PROJECT, tmp_path / "project")
    command = [*before, need_engine().path, "--path", project, *after, "--fixed-fps", "60", "--", tmp_path]
    subprocess.run(command, env=os.environ | home, check=True, capture_output=True, timeout=600)
    for stage in STAGES:
        assert np.array_equal(picture(tmp_path, stage), picture(folder, stage)), stage
