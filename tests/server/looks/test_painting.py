import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from anygame_samples.storybook.parade import solid_parades
from anygame_sdk import Frame
from anygame_sdk.config import parse_config
from anygame_sdk.errors import LookError
from anygame_server.backend import Options
from anygame_server.looks.backend import open_live, open_offline
from support.meadow import entity, frame


@pytest.fixture
def render():
    return open_live(Options()).render


def changed(render, scene):
    """Where the entities alter the picture a lot."""
    return np.abs(render(scene).astype(int) - render(replace(scene, entities=()))).max(axis=-1) > 40


@pytest.mark.parametrize("kind", ["Player", "Enemy", "Bullet", "Tower", "Coin", "Tree"])
def test_art_lies_on_its_entity(render, kind):
    ys, xs = np.nonzero(changed(render, frame([entity(1, kind, 170, 50, body=24)], offset=(100, 0))))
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
    goblin = entity(1, "Goblin", 90, 60, body=30)
    poses = [goblin, replace(goblin, heading=3.1), replace(goblin, distance=15)]
    assert len({render(frame([pose])).tobytes() for pose in poses}) == 3


def test_a_long_wall_is_covered_from_end_to_end(render):
    wall = replace(entity(1, "Wall", 96, 60), size=(160, 16, 0))
    assert changed(render, frame([wall]))[:, 20:172].any(axis=0).mean() > 0.9


def test_ground_sticks_to_the_world_under_a_pan(render):
    before, after = render(frame(offset=(-3, 0))), render(frame(offset=(2, 1)))
    assert np.abs(before[17:-16, 21:-16].astype(int) - after[16:-17, 16:-21]).max() <= 1


def test_scenery_in_front_hides_a_3d_entity(render):
    crate = solid_parades()["Crate"][1]
    depth = crate.passes["scenery_depth"].copy()
    depth[:, :32] = 1.0
    drawn = changed(render, replace(crate, stored={**crate.stored, "scenery_depth": depth}))
    assert drawn[:, 32:].any()
    assert not drawn[:, :32].any()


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


def test_a_prompt_is_refused():
    with pytest.raises(LookError, match="not a diffusion model"):
        open_live(Options(prompt="a castle"))


def test_playing_imports_neither_torch_nor_opengl():
    code = (
        "import sys; from anygame_sdk import Frame; from anygame_server.looks.backend import *;"
        "open_live(Options()).render(Frame(0, 0, (8, 8), {}));"
        "print({'torch', 'moderngl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_scrolled_scenery_matches_scenery_painted_afresh(render):
    for offset in [(0, 0), (3, 0), (3, -5), (-6, 2), (40, 30), (400, 0)]:
        scene = frame(offset=offset)
        afresh = open_live(Options()).render(scene)
        assert np.abs(render(scene).astype(int) - afresh)[12:-12, 12:-12].max() <= 1


def test_scenery_that_changes_is_repainted(render):
    flooded = replace(frame(), stored={"material": 1 - frame().passes["material"]})
    render(frame())
    assert np.array_equal(render(flooded), open_live(Options()).render(flooded))
