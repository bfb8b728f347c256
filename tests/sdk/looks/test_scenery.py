"""Scenery in a setting: what must survive in every look, and what a frame may cost."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from anygame_sdk.clip import open_clip
from anygame_sdk.config import parse_config
from anygame_sdk.errors import LookError
from anygame_sdk.frame import Camera
from anygame_sdk.frame.picture import Picture
from anygame_sdk.looks.cast import Cast, KindArt
from anygame_sdk.looks.casting.layout import layout_of
from anygame_sdk.looks.casting.scenery import SceneryCasting
from anygame_sdk.looks.draw_list import DrawList
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.painting import ArrayPainter
from anygame_sdk.looks.renderer import LookRenderer
from anygame_sdk.looks.scenery.finished import terrain, workshop
from anygame_sdk.looks.scenery.finished.decoration import DECORATIONS
from anygame_sdk.looks.scenery.finished.painter import SettingPainter
from anygame_sdk.looks.scenery.finished.patterns import PATTERNS
from anygame_sdk.looks.scenery.finished.silhouettes import SILHOUETTES
from anygame_sdk.looks.scenery.finished.skies import LIGHTS
from anygame_sdk.looks.scenery.finished.tracing import Tracer
from anygame_sdk.looks.settings import SETTINGS, SURFACES
from support.meadow import entity
from support.playing import agr
from support.scenes import Scene
from support.sets import Thing, film
from support.stages import Stage, apart, looks, mean

BLACK, WHITE, GREY, DARK = (0, 0, 0), (255, 255, 255), (130, 130, 130), (60, 60, 60)
GREEN, BROWN, BLUE, SKY = (50, 140, 60), (140, 100, 60), (40, 110, 220), (140, 200, 240)
ORANGE, RED, YELLOW = (255, 80, 0), (220, 30, 30), (250, 220, 0)
every_look = pytest.mark.parametrize("look", FINISHES)


def level(ground=GREEN):
    """A path, a pond, lava, a wall, a goal and a trap."""
    scene = Scene().fill(ground).polygon(BROWN, (0, 250), (150, 250), (150, 150), (480, 150), line=30)
    scene.circle(BLUE, 400, 60, 44).rect(ORANGE, 200, 190, 100, 70).rect(GREY, 30, 30, 110, 36)
    return scene.rect(YELLOW, 220, 40, 50, 50).rect(RED, 360, 200, 60, 50)


def test_every_setting_is_made_of_things_that_exist():
    assert len(SETTINGS) == 22 and PATTERNS.keys() == SURFACES.keys()
    for setting in SETTINGS.values():
        paints = setting.floor, setting.path, setting.wall, setting.ledge
        assert {paint.surface for paint in paints} | {setting.behind or "plain"} <= SURFACES.keys()
        assert set(setting.decoration) <= DECORATIONS.keys() and setting.lights in ("", *LIGHTS)
        assert {layer.silhouette for layer in setting.layers} <= SILHOUETTES.keys()
        assert "side" not in setting.views or setting.layers or setting.lights


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_black_or_white_window_becomes_a_calm_place_where_its_text_can_be_read(setting):
    look = list(FINISHES)[list(SETTINGS).index(setting) % 5]
    for view, color in ((view, color) for view in SETTINGS[setting].views for color in (BLACK, WHITE)):
        picture = Stage(look, setting, view).paint(Scene((288, 192)).fill(color).frame())
        luma = picture @ (0.299, 0.587, 0.114)
        assert luma.std() > 1.5 and np.abs(np.diff(luma)).mean() < 7
        if color == BLACK:
            assert luma.mean() > 10 and np.percentile(luma, 90) < 115
        elif look != "neon" and setting not in ("space", "underwater"):
            assert luma.mean() > 110


@every_look
@pytest.mark.parametrize("ground", [GREEN, BLACK])
def test_a_level_keeps_its_meanings_and_their_exact_areas(look, ground):
    stage = Stage(look)
    picture, bare = stage.paint(level(ground).frame()), Stage(look).paint(Scene().fill(ground).frame())
    roles = [stage.art(color)[1] for color in (BROWN, BLUE, ORANGE, GREY, YELLOW, RED)]
    assert roles == ["path", "liquid", "liquid", "wall", "zone", "hazard"]
    lava, goal, trap, pond = (
        mean(picture, x, y, 30, 30) for x, y in ((230, 210), (230, 50), (375, 210), (385, 45))
    )
    assert lava[0] > lava[1] + 60 > lava[2] + 60 and trap[0] > 1.7 * max(trap[1:]) and pond[2] > pond[0] + 50
    assert min(goal[:2]) > 160 > 1.3 * goal[2]
    change = np.abs(picture - bare).max(axis=2)
    for x, y, width, height in ((200, 190, 100, 70), (220, 40, 50, 50), (360, 200, 60, 50)):
        row = change[y + 12 : y + height - 12, x - 14 : x + width + 14].mean(axis=0)
        assert row[16:-16].min() > 35 and max(row[:2].max(), row[-2:].max()) < 8
        across = (picture - bare)[y + 12 : y + height - 12, x - 5 : x + 6].mean(axis=0)
        edge = np.abs(np.diff(across, axis=0)).sum(axis=1)
        assert edge[4] > 2 * edge[:3].max()  # it begins at its very pixel, and outside is only a soft glow


@pytest.mark.parametrize("look", sorted(FINISHES.keys() - {"neon"}))
def test_a_wall_has_a_front_and_a_shadow(look):
    picture = Stage(look).paint(level().frame())
    assert mean(picture, 40, 58, 90, 5).sum() < 0.8 * mean(picture, 40, 36, 90, 14).sum()
    assert mean(picture, 50, 67, 80, 4).sum() < 0.85 * mean(picture, 50, 86, 80, 10).sum()


@every_look
def test_a_maze_of_tiles_is_one_wall_even_if_it_is_only_outlined(look):
    filled, whole, outlined = Scene().fill(BLACK), Scene().fill(BLACK), Scene().fill(BLACK)
    cells = [
        (x, y) for x in range(48, 432, 24) for y in range(24, 264, 24) if x in (48, 408) or y in (24, 240)
    ]
    for x, y in cells:
        filled.rect(BLUE, x, y, 24, 24).rect(WHITE, x, y, 24, 24, line=1)
        outlined.rect(BLUE, x, y, 24, 24, line=1)
    for box in ((48, 24, 384, 24), (48, 240, 384, 24), (48, 24, 24, 240), (408, 24, 24, 240)):
        whole.rect(BLUE, *box)
    first, *others = (Stage(look, "arcade").paint(scene.frame()) for scene in (whole, filled, outlined))
    assert all(np.array_equal(first, other) for other in others)
    assert apart(first, (100, 26, 200, 12), (100, 100, 200, 40)) > 40


@every_look
def test_zones_and_chequers_stay_apart(look):
    scene = Scene().fill(WHITE)
    for x, y in np.ndindex(6, 6):
        scene.rect((240, 217, 181) if (x + y) % 2 else (181, 136, 99), 20 + 40 * x, 20 + 40 * y, 40, 40)
    scene.rect(RED, 300, 30, 150, 100).rect(BLUE, 300, 160, 150, 100)
    picture = Stage(look, "board").paint(scene.frame())
    red, blue = mean(picture, 320, 50, 100, 60), mean(picture, 320, 180, 100, 60)
    assert red[0] > red[2] + 60 and blue[2] > blue[0] + 60
    assert apart(picture, (105, 105, 30, 30), (145, 105, 30, 30)) > 20


@every_look
@pytest.mark.parametrize(
    ("ground", "ink", "least"), [(GREEN, WHITE, 150), (BLACK, (100, 100, 100), 60), (BLACK, (30, 30, 30), 12)]
)
def test_lines_and_grids_survive_as_markings(look, ground, ink, least):
    scene = Scene().fill(ground).circle(ink, 240, 144, 100, line=2)
    for x in range(40, 480, 40):
        scene.rect(ink, x, 0, 2, 288)
    stage = Stage(look, "dungeon" if ground == BLACK else "pitch")
    picture = stage.paint(scene.frame())
    assert stage.art(ink) == ("game", "marking")
    assert apart(picture, (200, 60, 2, 160), (208, 60, 2, 160)) > least
    assert apart(picture, (338, 140, 2, 8), (330, 140, 2, 8)) > least


def platforms(shift=0):
    scene = Scene().begin((shift, 0)).fill(SKY).rect(BROWN, -500, 240, 2000, 48).rect(GREY, 150, 150, 130, 24)
    for x in (320, 344, 368):
        scene.polygon((80, 80, 90), (x, 240), (x + 12, 212), (x + 24, 240))
    return scene


@every_look
def test_from_the_side_ledges_have_a_top_and_spikes_their_points(look):
    stage = Stage(look, "forest", "side")
    picture, bare = (
        stage.paint(platforms().frame()),
        Stage(look, "forest", "side").paint(Scene().fill(SKY).frame()),
    )
    assert [stage.art(color)[1] for color in (SKY, BROWN, GREY, (80, 80, 90))] == [
        "backdrop",
        "ledge",
        "ledge",
        "hazard",
    ]
    assert apart(picture, (20, 243, 250, 3), (20, 262, 250, 20)) > 40
    change = np.abs(picture - bare).max(axis=2)
    assert change[150:174, 150:280].mean() > 25 and change[226:238, 352:360].mean() > 25
    assert change[100:136].max() == 0


def test_a_backdrop_scrolls_more_slowly_than_the_ground():
    stage = Stage("storybook", "city", "side")
    before, after = (stage.paint(platforms(shift).frame()) for shift in (0, 40))
    assert np.array_equal(before[244:, 40:], after[244:, :-40])
    errors = [
        np.abs(before[215:235, shift : shift + 200] - after[215:235, :200]).mean() for shift in range(41)
    ]
    assert 0 < np.argmin(errors) < 30


@every_look
def test_a_sky_drawn_as_bands_is_one_sky_and_what_stands_in_it_is_kept(look):
    scene = Scene()
    for band in range(9):
        scene.rect((20, 130 - 12 * band, 200 - 15 * band), 0, 32 * band, 480, 32)
    scene.rect(GREEN, 100, 170, 12, 90).rect((194, 170, 110), 0, 260, 480, 28)
    picture = Stage(look, "underwater", "side").paint(scene.frame())
    assert all(apart(picture, (0, y - 4, 480, 4), (0, y, 480, 4)) < 7 for y in (64, 96, 128))
    kelp = mean(picture, 103, 200, 6, 50)
    assert kelp[1] > kelp[0] + 20 and apart(picture, (103, 200, 6, 50), (130, 200, 20, 50)) > 30


@every_look
def test_the_games_own_pictures_are_kept(look):
    tile = np.random.default_rng(0).integers(40, 220, (48, 48, 3), np.uint8)
    scene = Scene().fill(BLACK)
    for x, y in np.ndindex(4, 3):
        scene.picture(tile, 48 * x, 48 * y)
    kept = Stage(look).paint(scene.frame())[48:96, 96:144]
    assert np.corrcoef(kept.ravel(), tile.ravel())[0, 1] > 0.93


def role(scene, color, feet, **place):
    stage, walkers = Stage(**place), tuple(entity(i, "enemy", *at) for i, at in enumerate(feet, 1))
    stage.compose(replace(scene.frame(), entities=walkers))
    return stage.art(color)[1]


@pytest.mark.parametrize("color", [RED, YELLOW, BLUE, ORANGE])
def test_a_long_way_that_is_walked_is_a_path_in_any_colour(color):
    scene = Scene().fill(GREEN).polygon(color, (0, 250), (150, 250), (150, 60), (480, 60), line=24)
    assert role(scene, color, [(60, 250), (150, 150)]) == "path"


def test_a_thin_line_that_winds_across_a_field_is_a_path_but_a_box_of_lines_is_not():
    way = (0, 200), (120, 200), (120, 90), (300, 90), (300, 200), (480, 200)
    for points, is_path in ((way, True), ((*way[:5], (300, 260), (0, 260), (0, 200)), False)):
        picture = Stage().paint(Scene().fill(GREEN).polygon(WHITE, *points, line=3).frame())
        red, green, _ = mean(picture, 150, 94, 120, 6)
        assert (red > green) == is_path


def test_grey_tiles_round_the_room_that_is_stood_in_are_walls():
    scene = Scene().fill(BLACK)
    for x, y in np.ndindex(15, 9):
        if not (3 < x < 11 and y > 2):
            scene.rect(GREY, 32 * x, 32 * y, 32, 32)
    assert role(scene, GREY, [(240, 200)], setting="dungeon") == "wall"
    assert role(scene, GREY, [(40, 40)], setting="dungeon") != "wall"


def test_ruled_tiles_are_walls_and_a_tile_with_a_sign_is_art():
    ruled, signed = (np.full((32, 32, 3), color, np.uint8) for color in (BROWN, GREY))
    ruled[::8], signed[10:22, 10:22] = 40, 250
    scene, stage = Scene().fill(GREEN), Stage()
    for x, y in np.ndindex(5, 2):
        scene.picture(ruled, 20 + 90 * x, 20 + 90 * y).picture(signed, 20 + 90 * x, 200)
    stage.compose(scene.frame())
    _, walls, signs = (stage.cast.materials[material.name] for material in scene.frame().materials)
    assert (walls.role, signs.art) == ("wall", "game")


@every_look
@pytest.mark.parametrize(("floor", "wall"), [((200, 200, 180), (156, 156, 156)), ((30, 30, 40), DARK)])
def test_walls_stand_out_from_a_floor_of_their_own_hue(look, floor, wall):
    scene = Scene(names={wall: "wall"}).fill(floor).rect(wall, 60, 60, 200, 60)
    picture = Stage(look, "dungeon").paint(scene.frame())
    assert apart(picture, (70, 66, 180, 36), (70, 160, 180, 60)) > (24 if look == "neon" else 50)


def test_the_one_platform_in_another_colour_keeps_it():
    lime, scene = (0, 255, 0), Scene().fill(SKY).rect(BROWN, 0, 250, 480, 38)
    scene.rect(BROWN, 20, 170, 100, 20).rect(BROWN, 340, 170, 100, 20).rect(lime, 190, 110, 80, 20)
    red, green, blue = mean(Stage(view="side").paint(scene.frame()), 195, 120, 70, 8)
    assert green > 1.6 * max(red, blue)


def test_deep_water_from_the_side_darkens_with_depth():
    stage = Stage(setting="sea", view="side")
    picture = stage.paint(Scene((480, 480)).fill(SKY).rect(BLUE, 0, 160, 480, 320).frame())
    assert stage.art(BLUE) == ("depths", "liquid")
    assert mean(picture, 0, 420, 480, 40).sum() < 0.8 * mean(picture, 0, 190, 480, 40).sum()


def test_a_white_disc_is_a_cloud_by_day_but_not_by_night():
    for sky, art in ((SKY, "cloud"), (BLACK, "game")):
        stage = Stage(view="side")
        stage.paint(Scene().fill(sky).circle(WHITE, 100, 60, 30).frame())
        assert stage.art(WHITE) == (art, "prop")


@pytest.mark.parametrize("shift", [0, 100])
def test_a_plain_backdrop_picture_is_finished_and_keeps_its_marks(shift):
    rgb = np.random.default_rng(0).integers(66, 76, (288, 480, 1), np.uint8).repeat(3, axis=2)
    rgb[:, :90] = rgb[:, 390:] = GREEN
    for y in range(0, 288, 72):
        rgb[y : y + 30, 238:243] = YELLOW
    scene = Scene().picture(rgb, 0, shift)
    picture = Stage(setting="highway").paint((scene.picture(rgb, 0, -188) if shift else scene).frame())
    assert picture[:, 10:80].std(axis=(0, 1)).min() > 2  # grass, where it was flat
    red, green, blue = mean(picture, 120, 20, 90, 240)
    assert blue > red + 6 and blue > green  # tarmac
    assert mean(picture, 239, shift + 76, 3, 20)[0] > 190 > 110 > mean(picture, 239, shift + 110, 3, 20)[0]


@pytest.mark.parametrize("painting", ["haze", "figure"])
def test_a_painted_backdrop_is_kept(painting):
    rows, columns = np.indices((288, 480))
    rgb = np.full((288, 480, 3), (60, 50, 110), np.uint8)
    if painting == "haze":
        rgb += (9 + 9 * np.sin(rows / 40) * np.sin(columns / 50)).astype(np.uint8)[..., None]
    else:
        rgb[100:140, 200:240] = np.random.default_rng(0).integers(130, 255, (40, 40, 3))
    assert np.array_equal(Stage().paint(Scene().picture(rgb, 0, 0).frame()), rgb)


def test_a_picture_loses_the_backing_that_only_matched_the_floor():
    rgb = np.full((60, 60, 3), GREY, np.uint8)
    rgb[15:45, 25:35] = YELLOW
    scene = Scene().fill(GREY)
    bare, picture = Stage().paint(scene.frame()), Stage().paint(scene.picture(rgb, 100, 100).frame())
    assert np.array_equal(picture[100:112], bare[100:112]) and tuple(picture[130, 130]) == YELLOW


def test_a_map_that_is_a_flat_field_with_a_daub_of_a_lake_gets_a_floor():
    rgb, lake = np.full((288, 480, 3), GREEN, np.uint8), np.s_[100:160, 200:280]
    rgb[lake], rgb[115:145, 220:260] = SKY, BLUE
    picture = Stage().paint(Scene().picture(rgb, 0, 0).frame())
    assert picture[:80].std(axis=(0, 1)).min() > 2 and np.array_equal(picture[lake], rgb[lake])


@pytest.mark.parametrize("is_tiled", [False, True])
def test_a_grid_on_the_ground_becomes_a_chequer_that_scrolls_with_it(is_tiled):
    def shading(stage, shift):
        scene = Scene().fill(GREEN)
        for x, y in np.ndindex(12, 7):
            if is_tiled:
                scene.rect(BLACK, 48 * x - shift % 48, 48 * y, 48, 48, line=1)
            else:
                scene.polygon(BLACK, (48 * x - shift % 48, 0), (48 * x - shift % 48, 288), line=1)
                scene.polygon(BLACK, (0, 48 * y), (480, 48 * y), line=1)
        bare = Stage().paint(Scene().fill(GREEN).frame())
        return (stage.paint(scene.frame())[100:140, :, 1] / bare[100:140, :, 1]).mean(axis=0)

    stage = Stage()
    before, after = shading(stage, 44), shading(stage, 52)
    assert before.min() > 0.85 and abs(before[110] - before[158]) > 0.05
    assert np.allclose(before[108:400], after[100:392], atol=0.02)


def test_a_pale_grid_in_the_dark_is_quiet():
    scene = Scene().fill(BLACK)
    for x, y in np.ndindex(10, 10):
        scene.rect(WHITE, 100 + 24 * x, 20 + 24 * y, 24, 24, line=1)
    assert 25 < apart(Stage(setting="arcade").paint(scene.frame()), (147, 26, 2, 12), (154, 26, 2, 12)) < 150


@pytest.mark.parametrize(("kind", "is_pool"), [("Lava", True), ("lava_pit", True), ("LavaButton", False)])
def test_an_entity_that_is_only_lava_gets_its_surface(kind, is_pool):
    frames = film(Thing(kind, 160, 120, (120, 60), RED), seconds=0.2)
    *_, picture = LookRenderer(looks("storybook"), parse_config("")).render_clip(frames)
    red, green, blue = picture[100:140, 110:210].astype(float).transpose(2, 0, 1)
    assert (((green > 140) & (blue < 90) & (red > 220)).mean() > 0.03) == is_pool  # its glowing veins


@every_look
def test_water_and_lava_move_and_nothing_else_does(look):
    stage, scene = Stage(look), level()
    first, *later = (stage.paint(scene.frame(time)) for time in (0, 0.5, 1, 1.5))
    moved = np.any([(first != picture).any(axis=2) for picture in later], axis=0)
    assert moved[16:104, 356:444].any() and moved[190:260, 200:300].any()
    moved[16:104, 356:444] = moved[190:260, 200:300] = False
    assert not moved.any()


def test_agr_toml_names_a_looks_material_a_surface_or_the_games_own_colour():
    names = [Scene().name(color) for color in (GREEN, BROWN, GREY)]
    toml = '[casting.materials]\n{} = "snow"\n{} = "lava"\n{} = "game"'.format(*names)
    for look in ("storybook", "pixel"):
        stage = Stage(look, toml=toml)
        picture = stage.paint(level().frame())
        assert [stage.art(color)[0] for color in (GREEN, BROWN, GREY)] == ["snow", "lava", "game"]
        assert mean(picture, 20, 100, 80, 80).min() > 190 and mean(picture, 300, 145, 100, 10)[0] > 170
    with pytest.raises(LookError, match="Did you mean 'lava'"):
        Stage(toml='[casting.materials]\npit = "lavva"')


def test_a_material_keeps_its_art_once_cast():
    stage, scene = Stage(), level()
    stage.compose(scene.frame())
    before = dict(stage.cast.materials)
    stage.compose(scene.begin().fill(GREY).rect(BROWN, 10, 10, 30, 30).rect(WHITE, 0, 100, 480, 2).frame(1.0))
    assert before.items() < stage.cast.materials.items()


@every_look
def test_a_source_without_strokes_is_painted_from_its_material_pass(look):
    frame, labels = level().frame(), np.zeros((288, 480), np.uint16)
    labels[190:260, 200:300], labels[30:66, 30:140], labels[101] = 3, 4, 5
    stage = Stage(look)
    picture = stage.paint(replace(frame, stored={"material": labels}))
    assert [stage.art(color)[1] for color in (GREEN, ORANGE, GREY, YELLOW)] == [
        "ground",
        "liquid",
        "wall",
        "marking",
    ]
    whole = Stage(look).paint(frame)
    assert (
        np.abs(picture - whole)[185:265, 195:305].max() <= 1
        and apart(picture, (0, 101, 480, 1), (0, 110, 480, 1)) > 80
    )


@pytest.fixture
def painted(monkeypatch):
    """The blocks that have been begun. Each reading of the clock takes a tenth of a millisecond."""
    cells, paint, clock = [], terrain.paint_block, iter(range(10**9))
    monkeypatch.setattr(terrain, "paint_block", lambda *given: (cells.append(given[2:]), paint(*given))[1])
    monkeypatch.setattr(workshop, "time", type("Time", (), {"perf_counter": lambda: next(clock) / 1e4}))
    return cells


def settled(stage, frame):
    for _ in range(200):
        draw_list = stage.compose(frame)
    assert stage.painter.is_ready
    return draw_list


@pytest.mark.parametrize(("scene", "view"), [(level, "top"), (platforms, "side")])
def test_live_scenery_is_right_at_once_and_whole_soon_after(painted, scene, view):
    stage, frame = Stage("clay", "farm", view, live=True), scene().frame()
    first = stage.paint(frame)
    assert not stage.painter.is_ready
    whole = Stage("clay", "farm", view).paint(frame)
    for area in ((210, 200, 80, 50), (225, 45, 40, 40)) if view == "top" else ((20, 255, 200, 25),):
        assert math.dist(mean(first, *area), mean(whole, *area)) < 60
    assert np.array_equal(ArrayPainter().paint(settled(stage, frame)), whole)


def test_a_still_frame_is_one_picture_and_moving_dashes_repaint_nothing(painted):
    def road(shift):
        scene = Scene().fill(GREEN).rect(DARK, 120, 0, 240, 288)
        for y in range(-60, 288, 60):
            scene.rect(WHITE, 237, y + shift % 60, 6, 30)
        return scene.frame(shift / 60)

    stage = Stage("storybook", "highway", live=True)
    still = settled(stage, road(0))
    assert not still.sprites and stage.compose(road(0)).scenery is still.scenery
    painted.clear()
    for shift in range(1, 40):
        moving = stage.compose(road(shift))
    assert not painted and len(moving.sprites) <= 6
    assert np.array_equal(ArrayPainter().paint(moving), Stage("storybook", "highway").paint(road(39)))


def test_only_what_changed_or_scrolled_in_is_painted(painted):
    def dungeon(offset, door):
        scene = Scene().begin(offset).fill(BLACK)
        for x, y in np.ndindex(30, 9):
            if (y % 4 == 0 or x % 5 == 0) and (x, y) != door:
                scene.rect(GREY, 32 * x, 32 * y, 32, 32)
        return scene.frame()

    stage = Stage("ink", "dungeon")
    stage.compose(dungeon((10, 0), None))
    painted.clear()
    stage.compose(dungeon((10, 0), (7, 4)))
    assert painted == [(2, 1)]
    last = [stage.paint(dungeon((x, 0), (7, 4))) for x in range(20, 150, 13)][-1]
    assert painted[1:] == [(6, 0), (6, 1), (6, 2)]
    assert np.array_equal(last, Stage("ink", "dungeon").paint(dungeon((137, 0), (7, 4))))


def test_a_map_that_scrolls_from_the_first_frame_does_not_stay_flat(painted):
    stage, frame = (
        Stage("storybook", "dungeon", live=True),
        Scene().fill(BLACK).rect(GREY, 0, 0, 9, 9).frame(),
    )
    rows, columns = np.indices((288, 700)) // 32
    world = ((rows % 3 == 0) & (columns % 4 > 0)).astype(np.uint16)
    for x in range(100):
        scrolled = replace(frame, stored={"material": world[:, x : x + 480]}, camera=Camera((x, 0)))
        draw_list = stage.compose(scrolled)
    assert ArrayPainter().paint(draw_list)[98:114, 140:210].std(axis=(0, 1)).min() > 5


def test_what_drifts_takes_its_pattern_along_and_is_painted_once(painted):
    stage = Stage("storybook", "sky", "side")
    scenes = [Scene().fill(SKY).rect(GREY, 300 - 3 * n, 120, 100, 40).frame(n / 60) for n in range(30)]
    pictures = [stage.paint(frame) for frame in scenes[:3]]
    painted.clear()
    assert (
        np.array_equal(stage.paint(scenes[-1])[122:158, 215:311], pictures[-1][122:158, 296:392])
        and not painted
    )


@pytest.mark.parametrize("seed", range(10))
def test_any_shapes_in_any_window(seed):
    luck = random.Random(seed)
    size, look = (luck.choice((1, 7, 97, 201)), luck.choice((1, 5, 96, 133))), list(FINISHES)[seed % 5]
    setting = luck.choice(list(SETTINGS))
    stages = [Stage(look, setting, ("top", "side")[seed // 5], live=live) for live in (False, True)]
    scene = Scene(size)
    for n in range(4):
        scene.begin((luck.randint(-300, 300), luck.randint(-9, 9)))
        for _ in range(25):
            color, reach = (
                luck.choice((BLACK, WHITE, GREY, GREEN, BROWN, BLUE, ORANGE, RED)),
                luck.choice((3, 60, 300, 9000)),
            )
            x, y, a, b, c, d = (luck.randint(-reach, reach) for _ in range(6))
            line = luck.choice((0, 0, 1, 9))
            luck.choice(
                (
                    lambda: scene.rect(color, x, y, abs(a) + 1, abs(b) + 1, line),  # noqa: B023
                    lambda: scene.circle(color, x, y, abs(a) + 1, line),  # noqa: B023
                    lambda: scene.polygon(color, (x, y), (a, b), (c, d), line=line),  # noqa: B023
                )
            )()
        for stage in stages:
            draw_list = stage.compose(scene.frame(n))
            assert draw_list.scenery.pixels.shape == (size[1], size[0], 4)
            assert draw_list.scenery.pixels[..., 3].min() == 255
            for bitmap, _ in draw_list.sprites:
                assert bitmap.pixels.flags.c_contiguous and (bitmap.pixels <= bitmap.pixels[..., 3:]).all()


CROSSING = """
import pygame
pygame.init()
screen = pygame.display.set_mode((400, 300))
pygame.display.set_caption("Meadow crossing")
world = pygame.Surface((900, 300))
world.fill((60, 140, 60))
pygame.draw.rect(world, (150, 115, 70), (0, 130, 900, 36))
pygame.draw.rect(world, (255, 75, 0), (260, 200, 130, 70))
for x in range(60, 900, 200):
    pygame.draw.rect(world, (125, 125, 125), (x, 40, 96, 32))

class Player:
    def draw(self):
        pygame.draw.rect(screen, (40, 80, 220), (190, 138, 20, 20))

player = Player()
for frame in range(21):
    pygame.event.get()
    screen.blit(world, (-3 * frame, 0))
    player.draw()
    pygame.display.flip()
"""


def test_a_captured_game_with_a_baked_and_scrolling_world_keeps_its_lava_path_and_walls(tmp_path):
    (tmp_path / "game.py").write_text(CROSSING)
    assert agr(tmp_path, "record", "game.py", "-o", "run.agr", "--headless").returncode == 0
    with open_clip(tmp_path / "run.agr") as clip:
        assert clip[-1].has_strokes("scenery")
        for look in FINISHES:
            picture = LookRenderer(looks(look), clip.config).render(clip[-1]).astype(float)
            lava, grass = mean(picture, 204, 204, 122, 62), (30, 210, 120, 50)
            assert lava[0] > lava[1] + 60 > lava[2] + 60 and mean(picture, 180, 210, 8, 50)[0] < lava[0] - 50
            assert (
                apart(picture, (20, 136, 120, 24), grass) > 40
                and apart(picture, (204, 42, 88, 16), grass) > 30
            )


@every_look
@pytest.mark.parametrize("is_ruled", [False, True])
def test_a_play_area_that_is_only_lines_gets_a_rail_outside_it(look, is_ruled):
    scene = Scene().fill(BLACK)
    if is_ruled:
        for x, y in ((x, y) for x in range(160, 320, 20) for y in range(40, 240, 20)):
            scene.rect(BLACK, x, y, 20, 20).rect((40, 40, 40), x, y, 20, 20, line=1)
    else:
        scene.rect(WHITE, 158, 38, 164, 204, line=2)
    picture = Stage(look, "arcade").paint(scene.frame())
    rail, field = mean(picture, 152, 100, 7, 80), mean(picture, 224, 124, 12, 12)
    assert rail.sum() > field.sum() + 60 and field.max() < 80


def test_a_maze_has_a_plain_floor_where_an_open_game_has_a_view():
    scene = Scene()
    stage = Stage(setting="arcade")
    assert stage.paint(scene.fill(BLACK).frame())[60:240, 60:420, 2].std() > 10
    for box in ((0, 0, 480, 30), (0, 258, 480, 30), (0, 0, 30, 288), (450, 0, 30, 288)):
        scene.rect(BLUE, *box)
    assert stage.paint(scene.frame(1.0))[60:240, 60:420, 2].std() < 3


def test_small_things_on_the_ground_keep_their_colours_from_the_side():
    pipe, trap = (0, 180, 0), (120, 60, 0)
    scene = Scene().fill(SKY).rect((80, 50, 20), 0, 260, 480, 28).rect(pipe, 300, 224, 40, 36)
    stage = Stage(view="side")
    picture = stage.paint(scene.rect(trap, 60, 240, 30, 20).rect(trap, 160, 240, 30, 20).frame())
    assert math.dist(mean(picture, 310, 232, 20, 20), pipe) < 80
    assert stage.art(pipe) == stage.art(trap) == ("game", "prop")


def test_a_maze_keeps_the_contrast_of_its_walls_and_floor():
    scene, stage = Scene().fill(BLACK), Stage(setting="dungeon")
    for column, row in ((column, row) for column in range(15) for row in range(9)):
        is_wall = column in (0, 14) or row in (0, 8) or (column % 2 == 0 and row != column % 7 + 1)
        scene.rect((100,) * 3 if is_wall else (200,) * 3, 32 * column, 32 * row, 32, 32)
    picture = stage.paint(scene.frame())
    assert mean(picture, 236, 70, 18, 100).mean() > mean(picture, 262, 100, 20, 100).mean() + 45


def test_a_backdrop_from_a_clip_is_finished_although_its_hidden_pixels_are_missing():
    pixels = np.full((288, 480, 4), (44, 62, 80, 255), np.uint8)
    whole = Scene().picture(pixels[..., :3], 0, 0).frame().drawing.layer("scenery")[0]
    pixels[:2] = pixels[100:160, 50:120] = pixels[:, :3] = 0
    (fill,) = Tracer().traced([replace(whole, picture=Picture.of(pixels))], (480, 288))
    assert (fill.picture.pixels == (44, 62, 80, 255)).all()


@pytest.mark.parametrize(("top", "is_level"), [(110, False), (228, True)])
def test_a_broad_trail_is_no_floor_of_a_side_view(top, is_level):
    labels = np.zeros((288, 480), np.uint8)
    labels[top : top + 60] = 1
    frame = replace(Scene().fill(SKY).rect(BROWN, 0, top, 480, 60).frame(), stored={"material": labels})
    assert ("#level" in layout_of(frame, None, [])) == is_level


def test_a_gradient_with_gaps_leaves_no_lines_in_the_sky():
    scene = Scene().fill(SKY)
    for y in range(0, 288, 5):
        scene.rect((140, 200, 250 - y // 2), 0, y, 480, 1)
    pictures = [Stage(view="side").paint(each.frame()) for each in (scene, Scene().fill(SKY))]
    assert np.array_equal(*pictures)


@pytest.mark.parametrize("fill", [BLACK, WHITE, GREEN])
def test_a_window_with_no_road_drawn_is_all_road_until_one_is(fill):
    stage, scene = Stage(setting="highway"), Scene().fill(fill)
    stage.compose(scene.frame())
    assert stage.art(fill) == ("road", "ground")
    stage.compose(scene.rect(DARK, 120, 0, 240, 288).frame(1.0))
    assert (stage.art(fill)[0], stage.art(DARK)[0]) == ("grass", "road")


def test_a_road_gets_lanes_and_runs_past_a_car_that_dodges():
    painter, casting = (
        SettingPainter(looks("storybook"), "storybook"),
        SceneryCasting(looks("storybook"), parse_config("")),
    )
    kinds, pictures = {"car": KindArt("car", "vehicle", facing=-math.pi / 2)}, []
    cars = entity(1, "car", 240, 250), replace(entity(2, "car", 100, 50), velocity=(0, 200, 0))
    for time in (0.1, 0.2):
        frame = replace(Scene().fill(WHITE).frame(time), entities=cars)
        cast = Cast("highway", "top", kinds, casting.watch(frame, "highway", "top"))
        pictures.append(ArrayPainter().paint(DrawList(*painter.paint(frame, cast))))
    assert np.array_equal(pictures[0][60:200, 60:420], pictures[1][80:220, 60:420])
    assert pictures[0][:, 60:420].max() > 180


def test_a_platform_picture_with_only_a_grain_is_finished():
    plank = np.full((20, 150, 3), BROWN, np.uint8)
    plank[6:8, 10:60] = plank[12:14, 70:140] = 50
    stage, scene = Stage(view="side"), Scene().fill(SKY).picture(plank, 100, 150)
    stage.compose(scene.frame())
    assert stage.cast.materials[scene.frame().materials[1].name].role == "ledge"


def test_white_dashes_on_a_road_are_paint_even_in_a_white_window():
    scene = Scene().fill(WHITE).rect(DARK, 0, 100, 480, 80).rect(WHITE, 200, 135, 40, 10)
    assert mean(Stage().paint(scene.frame()), 204, 138, 30, 4).min() > 200


def test_a_title_screen_shows_its_setting_from_the_side_but_words_during_play_do_not():
    title = film(backdrop=SKY, words=("Quest", "Start"), seconds=0.1)[0]
    play = replace(film(Thing("Player"), backdrop=SKY, seconds=0.1)[0], time=1.0)
    stage = Stage(setting="desert")
    before, _, after = (
        mean(stage.paint(each), 100, 0, 100, 10) for each in (title, play, replace(title, time=2.0))
    )
    assert before[2] > before[0] + 40 > 120 and after[0] > after[2]


def test_a_wide_road_is_one_tone_from_kerb_to_kerb():
    picture = Stage(setting="highway").paint(Scene().fill(GREEN).rect(DARK, 30, 0, 420, 288).frame())
    assert apart(picture, (80, 0, 15, 288), (97, 0, 15, 288)) < 2


@pytest.mark.parametrize("surface", SURFACES)
def test_any_surface_can_be_asked_for(surface):
    look = list(FINISHES)[list(SURFACES).index(surface) % 5]
    stage = Stage(look, "dungeon", toml=f'[casting.materials]\n{Scene().name(GREY)} = "{surface}"')
    picture = stage.paint(Scene((96, 96)).fill(BLACK).rect(GREY, 20, 20, 56, 56).frame())
    assert stage.art(GREY)[0] == surface and np.abs(picture[48, 16:26] - picture[48, 8]).max() > 8


def test_brown_squares_that_stand_apart_are_crates():
    stage = Stage(setting="dungeon")
    stage.compose(Scene().fill(BLACK).rect(BROWN, 40, 40, 40, 40).rect(BROWN, 200, 120, 40, 40).frame())
    assert stage.art(BROWN) == ("crate", "prop")


def test_a_green_strip_on_a_ledge_is_its_grass():
    stage = Stage(view="side")
    stage.compose(Scene().fill(SKY).rect(BROWN, 100, 150, 150, 30).rect(GREEN, 100, 150, 150, 5).frame())
    assert stage.art(GREEN) == ("cliff", "ledge")


@pytest.mark.parametrize(("floor", "ink"), [(BLACK, WHITE), (WHITE, BLACK)])
def test_a_maze_of_thin_lines_is_walls_and_no_grid(floor, ink):
    scene, luck = Scene().fill(floor), random.Random(0)
    walls = {(40 * x, 40 * y): luck.random() < 0.5 for x, y in np.ndindex(12, 7)}
    for (x, y), is_level in walls.items():
        scene.polygon(ink, (x, y), (x + 40, y) if is_level else (x, y + 40), line=2)
    change = np.abs(
        Stage(setting="dungeon").paint(scene.frame())
        - Stage(setting="dungeon").paint(Scene().fill(floor).frame())
    )
    assert all((change[y, x + 14 : x + 26].mean() > 30) == is_level for (x, y), is_level in walls.items())


def test_a_line_that_is_all_the_ground_gets_earth_under_it():
    pictures = [
        Stage(view="side").paint(Scene().fill(WHITE).rect(BLACK, 0, 240, width, 2).frame())
        for width in (480, 100)
    ]
    ground, air = (mean(picture, 0, 260, 480, 20) for picture in pictures)
    assert ground[0] > ground[1] and air[0] < air[1]


def test_blue_between_two_banks_is_a_river_and_no_sky():
    stage = Stage(setting="highway")
    stage.compose(Scene().fill(BLUE).rect(GREEN, 0, 0, 480, 30).rect(DARK, 0, 140, 480, 148).frame())
    assert stage.art(BLUE) == ("water", "liquid")


def test_a_deep_blue_sky_is_night():
    assert Stage(view="side").paint(Scene().fill((25, 25, 112)).frame()).mean() < 90
