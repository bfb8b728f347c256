import math
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from anygame_samples.styles.stages import looking
from anygame_sdk import Frame, Material
from anygame_sdk.config import parse_config
from anygame_sdk.errors import LookError
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.format.store import load_look
from anygame_sdk.looks.look import REACH, Mural, Subject
from anygame_sdk.looks.painting.sampling import coverage
from anygame_sdk.looks.placement import place
from anygame_sdk.looks.scenery.textures import SceneryReader
from anygame_server.backend import Options
from anygame_server.look_backend import open_live, open_offline
from support.floor import CRATE, road
from support.meadow import entity, frame
from support.painting import Easel

FIXTURES = Path(__file__).parents[2] / "fixtures"
OWN = [MaterialArt("grass"), MaterialArt("dirt")]
RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture
def render():
    return open_live(Options()).render


def changed(render, scene):
    """Where the entities alter the picture a lot."""
    return np.abs(render(scene).astype(int) - render(replace(scene, entities=()))).max(axis=-1) > 40


@pytest.mark.parametrize("kind", ["Player", "Enemy", "Bullet", "Tower", "Coin", "Tree"])
def test_art_lies_on_its_entity(render, kind):
    scrolled = replace(entity(1, kind, 70, 50, body=24), position=(170, 50, 0))
    render(frame([scrolled], offset=(100, 0)))
    ys, xs = np.nonzero(changed(render, frame([scrolled], offset=(100, 0), time=5.0)))  # by when it is cast
    assert len(xs) > 60
    assert (xs.mean(), ys.mean()) == pytest.approx((70, 50), abs=6)


def test_a_hit_flash_and_a_fade_survive(render):
    plain = entity(1, "Ogre", 90, 60, body=30)
    body = changed(render, frame([plain]))
    flash = render(frame([replace(plain, tint=(255, 255, 255, 255))]))
    assert flash[body].mean() > render(frame([plain]))[body].mean() + 50
    assert not changed(render, frame([replace(plain, opacity=0.0)])).any()


def test_later_entities_cover_earlier_ones(render):
    rock, ogre = entity(1, "Rock", 90, 60, body=40), entity(2, "Ogre", 90, 60, body=40)
    middle = np.s_[58:62, 88:92]
    assert np.abs(render(frame([rock, ogre]))[middle].astype(int) - render(frame([ogre]))[middle]).max() < 12


def test_walkers_turn_and_animate(render):
    goblin = entity(1, "Goblin", 90, 60, body=48)  # large enough for the subject, which strides
    poses = [goblin, replace(goblin, heading=3.1), replace(goblin, distance=15)]
    assert len({render(frame([pose])).tobytes() for pose in poses}) == 3


def test_a_long_wall_is_covered_from_end_to_end(render):
    wall = replace(entity(1, "Wall", 96, 60), size=(160, 16, 0), box=(16, 52, 160, 16))
    assert changed(render, frame([wall]))[:, 20:172].any(axis=0).mean() > 0.9


def test_ground_sticks_to_the_world_under_a_pan(render):
    before, after = render(frame(offset=(-3, 0))), render(frame(offset=(2, 1)))
    assert np.abs(before[17:-16, 21:-16].astype(int) - after[16:-17, 16:-21]).max() <= 1


def test_scenery_in_front_hides_a_3d_entity(render):
    crate = road(CRATE)
    depth = crate.passes["scenery_depth"].copy()
    depth[:, :32] = 1.0
    drawn = changed(render, replace(crate, stored={**crate.stored, "scenery_depth": depth}))
    assert drawn[:, 32:].any()
    assert not drawn[:, :32].any()


@pytest.mark.parametrize(("pitch", "parallel"), [(math.pi / 2, False), (0.6, True)])
@pytest.mark.parametrize("spot", [(-4, -3), (0, 0), (5, 4)])
def test_from_above_or_in_parallel_a_walker_faces_alike_all_over_the_window(pitch, parallel, spot):
    camera = looking((0, 20 * math.sin(pitch), 20 * math.cos(pitch)), -math.pi / 2, pitch, 0.8)
    if parallel:
        camera = replace(camera, projection=tuple(np.diag([0.1, 0.1, -0.01, 1]).ravel()))
    walker = replace(CRATE, position=(spot[0], 0.6, spot[1]), heading=math.pi / 2)
    assert place(replace(road(walker), camera=camera))[0].facing == pytest.approx(math.pi / 2)


def test_bundled_art_far_larger_than_its_texels_keeps_its_place_and_a_sharp_edge():
    rows, columns = np.indices((32, 32)) - 15.5
    sheet = np.full((1, 1, 32, 32, 4), 255, np.uint8)
    sheet[..., 3] = np.clip(9 - np.hypot(rows, columns), 0, 1) * 255
    scene, covers = frame([entity(1, "Disc", 96, 60, body=96)]), []
    for origin in ("fitted", "modelled"):
        look = own_look(Subject("Disc", "enemy", 0.1, sheet, origin=origin))
        bare = paint(Easel(look), replace(scene, entities=()))
        covers.append(((paint(Easel(look), scene) - bare) / (255.5 - bare)).min(axis=-1))
    fitted, bundled = covers
    assert ndimage.center_of_mass(bundled) == pytest.approx(ndimage.center_of_mass(fitted), abs=0.2)
    assert bundled.sum() == pytest.approx(fitted.sum(), rel=0.03)
    assert (np.abs(bundled - 0.5) < 0.35).sum() < 0.8 * (np.abs(fitted - 0.5) < 0.35).sum()


def test_a_broad_subject_is_slimmed_on_a_thin_3d_body(render):
    broad, thin = (
        replace(CRATE, kind="Ogre", size=size, heading=1.57) for size in [(1, 1, 1), (0.3, 1.68, 0.3)]
    )
    widths = [changed(render, road(body))[:36].any(axis=0).sum() for body in (broad, thin)]
    assert widths[1] == pytest.approx(0.7 * widths[0], abs=2)


def test_bricks_lie_level_on_a_3d_wall(render):
    camera, depth = looking((0, 2, 0), -math.pi / 2, 0, 0.9), np.full((128, 128), 4, np.float32)
    wall = Frame(0, 0.0, (128, 128), {"scenery_depth": depth}, camera=camera, materials=(Material("brick"),))
    grey = render(wall).mean(axis=-1)
    assert grey.mean(axis=1).std() > 0.5 * grey.std()  # whole rows of mortar


@pytest.mark.parametrize("size", [(1, 1), (3, 50), (333, 211)])
def test_any_window_size_and_any_body(render, size):
    entities = (entity(1, "Enemy", 0, 0, body=0), entity(2, "Tree", 5, 5, body=10**6), entity(3, "X", 1e9, 0))
    assert render(Frame(0, 0.0, size, {}, entities)).shape == (size[1], size[0], 3)


def test_a_clip_keeps_one_casting_throughout():
    still, moving = entity(1, "Thing", 90, 60), entity(1, "Thing", 90, 60, velocity=(40, 0, 0))
    frames = [frame([still]), frame([moving], time=1.0)]
    first, last = open_offline(Options()).render_clip(frames)
    assert np.array_equal(first, last)


def test_a_misspelled_kind_in_the_casting_is_pointed_out():
    config = parse_config('[casting.kinds]\nEnemey = "Ogre"\nenemy = "Bat"')
    renderer = open_offline(Options(config=config))
    list(renderer.render_clip([frame([entity(1, "Enemy.fast", 9, 9)])]))
    assert [note for note in renderer.take_notes() if "no such" in note] == [
        "agr.toml casts 'Enemey', but this clip has no such kind"
    ]


def test_a_prompt_that_names_nothing_is_refused():
    with pytest.raises(LookError, match="not a diffusion model"):
        open_live(Options(prompt="an impressionist gouache"))


def test_playing_imports_neither_torch_nor_opengl():
    code = (
        "import sys; from anygame_sdk import Frame; from anygame_server.look_backend import *;"
        "open_live(Options()).render(Frame(0, 0, (8, 8), {}));"
        "print({'torch', 'moderngl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("name", [None, FIXTURES / "v1.look"])
def test_scrolled_scenery_matches_scenery_painted_afresh(name):
    easel = Easel(look := open_look(name))
    for offset in [(0, 0), (3, 0), (3, -5), (-6, 2), (40, 30), (400, 0)]:
        scene = frame(offset=offset)
        afresh = Easel(look).paint(scene)
        assert np.abs(easel.paint(scene).astype(int) - afresh)[12:-12, 12:-12].max() <= 1


@pytest.mark.parametrize("name", [None, FIXTURES / "v1.look"])
def test_scenery_that_changes_is_repainted(name):
    flooded = replace(frame(), stored={"material": 1 - frame().passes["material"]})
    easel = Easel(look := open_look(name))
    easel.paint(frame())
    assert np.array_equal(easel.paint(flooded), Easel(look).paint(flooded))


def own_look(*subjects, murals=()):
    """A look fitted on the meadow, with other subjects and murals."""
    look = load_look(FIXTURES / "v1.look")
    return replace(look, subjects={s.name: s for s in subjects}, murals=tuple(murals))


def paint(painter, scene, grounds=OWN):
    return painter.paint(scene, grounds).astype(float)


def blobs(facings, phases, side):
    """A sheet with hard edges in colour and in alpha."""
    noise = np.random.default_rng(0).normal(size=(facings, phases, side, side, 4))
    return ((ndimage.gaussian_filter(noise, (0, 0, 2, 2, 0)) > 0) * 255).astype(np.uint8)


def by_the_rule(ground, cell, x, y, width, height):
    texels = np.dstack([cell[..., :3] * (cell[..., 3:] / 255), cell[..., 3]])
    down = coverage(np.arange(ground.shape[0]) + 0.5 - y, height, len(cell))
    across = coverage(np.arange(ground.shape[1]) + 0.5 - x, width, len(cell))
    layer = np.einsum("yi,xj,ijc->yxc", down, across, texels, optimize=True)
    return layer[..., :3] + ground * (1 - layer[..., 3:] / 255)


@pytest.mark.parametrize(
    ("x", "y", "size", "worst"),
    [
        (90, 60, (16, 16), 1.5),
        (90.5, 60.5, (15, 15), 1.5),
        (90.3, 59.85, (17.3, 17.3), 14),
        (2, 125.5, (40, 40), 1.5),
        (90, 60, (48, 9), 1.5),
        (-20, 60, (400, 150), 1.5),
    ],
)
def test_a_sprite_follows_the_sampling_rule(x, y, size, worst):
    sheet = blobs(4, 3, 64)
    look = own_look(Subject("Beetle", "enemy", 0.1, sheet, stride=3, stretched=size[0] != size[1]))
    body = np.sqrt(size[0] * size[1])
    beetle = replace(entity(1, "Beetle", x, y, heading=1.4, distance=2.1 * body), size=(*size, 0))
    scale = min(body, 192) / body * REACH
    painter = Easel(look)
    wanted = by_the_rule(paint(painter, frame()), sheet[1, 2], x, y, scale * size[0], scale * size[1])
    assert np.abs(paint(painter, frame([beetle])) - wanted).max() < worst


def test_a_turning_subject_keeps_its_corners():
    sheet = np.full((1, 1, 32, 32, 4), 255, np.uint8)
    look = own_look(Subject("Arrow", "shot", 0.1, sheet, turns=True))
    picture = paint(Easel(look), frame([entity(1, "Arrow", 90, 60, heading=np.pi / 4)]))
    assert picture[60, 70:110].min() == 255
    assert picture[46, 76].min() < 200


def test_a_still_entity_ignores_a_crowd():
    look = own_look(Subject("Beetle", "enemy", 0.1, blobs(1, 1, 64)))
    still = entity(1, "Beetle", 30.37, 30.11)
    crowd = [entity(i + 2, "Beetle", 150, 90, velocity=(9, 0, 0)) for i in range(200)]
    alone, among = (paint(Easel(look), frame([still, *others])) for others in ([], crowd))
    assert np.array_equal(alone[:60, :60], among[:60, :60])


def mural(color, scene):
    layout = scene.passes["material"].astype(np.uint8)
    picture = np.full((*layout.shape, 4), (*color, 255), np.uint8)
    return Mural(scene.camera.offset, picture, 1 - layout, ("dirt", "grass"))


def with_a_door(scene, x, y):
    material = scene.passes["material"].copy()
    material[y : y + 8, x : x + 8] ^= 1
    return replace(scene, stored={"material": material})


def test_a_mural_sticks_to_the_world():
    look = own_look(murals=[mural(RED, frame(offset=(10, 5)))])
    painter = Easel(look)
    for x, y in [(0, 0), (3, -2), (30, 9), (27, 9)]:
        ys, xs = np.indices((128, 192))
        inside = (xs + x >= 10) & (xs + x < 202) & (ys + y >= 5) & (ys + y < 133)
        assert np.array_equal((paint(painter, frame(offset=(x, y))) == RED).all(axis=-1), inside)


def test_a_mural_gives_way_where_the_level_or_the_casting_differs():
    look = own_look(murals=[mural(RED, frame())])
    painter, opened = Easel(look), with_a_door(frame(), 100, 8)
    paint(painter, frame())
    picture, bare = paint(painter, opened), paint(Easel(own_look()), opened)
    assert np.array_equal(picture[2:22, 94:114], bare[2:22, 94:114])
    assert (picture[:, :88] == RED).all()
    recast = paint(painter, frame(), [MaterialArt("dirt"), MaterialArt("dirt")])
    assert not (recast[frame().passes["material"] == 0] == RED).all(axis=-1).any()


def test_the_mural_of_this_level_wins_and_otherwise_the_later():
    other_level = replace(frame(), stored={"material": frame(offset=(90, 0)).passes["material"]})
    for scene, color in [(other_level, RED), (with_a_door(frame(), 100, 8), BLUE)]:
        look = own_look(murals=[mural(RED, frame()), mural(BLUE, scene)])
        assert tuple(paint(Easel(look), frame())[0, 0]) == color


def test_only_the_surroundings_of_a_door_are_repainted(monkeypatch):
    look = own_look()
    painter, opened = Easel(look), with_a_door(frame(), 100, 70)
    paint(painter, frame())
    afresh, boxes, read = paint(Easel(look), opened), [], SceneryReader.read
    monkeypatch.setattr(SceneryReader, "read", lambda *args: boxes.append(args[3]) or read(*args))
    assert np.abs(paint(painter, opened) - afresh).max() <= 1
    paint(painter, opened)
    assert boxes == [(84, 52, 140, 108)]


def test_a_looks_own_materials_are_not_dappled():
    look = own_look()
    dappled = [replace(ground, dappled=True) for ground in OWN]
    assert np.array_equal(paint(Easel(look), frame(), dappled), paint(Easel(look), frame()))


def test_a_moving_crowd_stays_near_the_sampling_rule():
    sheet = ndimage.uniform_filter(blobs(1, 1, 64), (1, 1, 3, 3, 1))
    look = own_look(Subject("Beetle", "enemy", 0.1, sheet))
    beetle, painter = entity(1, "Beetle", 60.3, 60.7, body=32, velocity=(9, 0, 0)), Easel(look)
    wanted = by_the_rule(paint(painter, frame()), sheet[0, 0], 60.3, 60.7, 64, 64)
    error = paint(painter, frame([beetle, *[entity(2, "Beetle", -99, 0)] * 200])) - wanted
    assert 10 * np.log10(255**2 / np.mean(error[44:76, 44:76] ** 2)) > 36
