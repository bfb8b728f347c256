"""The user's art wins, and what a player reads survives in it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image, ImageFont
from pygame import draw

import anygame_sdk as agr
from anygame_sdk.clip import ClipWriter
from anygame_sdk.config import Config, load_config
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.renderer import LookRenderer
from anygame_sdk.sources.hints import HintValues
from support.art import FISH, LIME, PINK, TEAL, blob, damaged, read, row, svg, write
from support.capture import GRASS, rigged, window
from support.playing import agr as run_agr
from support.playing import write_game
from support.servers import local_server

BODY = pygame.Rect(100, 100, 40, 40)
FITTED = Path(__file__).parents[2] / "fixtures/v1.look"


@pytest.fixture
def shoot():
    """Captures a frame with an entity for each kind's box or boxes. `fields` replace those of all of them."""
    with window(), rigged() as rig:

        def shoot(kinds=None, *, camera=0, more=lambda rig: None, color=(220, 30, 30), **fields):
            rig.capture.camera(camera, 0)
            with rig.capture.scenery("grass"):
                rig.screen.fill(GRASS)
            for kind, boxes in ({"Imp": [BODY]} if kinds is None else kinds).items():
                with rig.capture.entity((rig.count, kind), HintValues(kind=kind)):
                    for box in boxes:
                        draw.rect(rig.screen, color, box)
            more(rig)
            frame = rig.shoot()
            steady = {"age": 5.0, "state": "idle", "state_age": 0.0, "heading": 0.0, "tint": (0, 0, 0, 0)}
            frame.entities = tuple(replace(entity, **steady | fields) for entity in frame.entities)
            return frame

        yield shoot


def painted(art, frame, look="storybook", config=None):
    renderer = LookRenderer(open_look(look).with_art(art), config or Config(), hud=True)
    return next(renderer.render_clip([frame])).astype(int)


def near(picture, color, slack=12):
    return np.abs(picture - color).max(axis=-1) <= slack


def box_of(mask):
    return Image.fromarray(mask).getbbox()


def arrow(size=(24, 24)):
    """Pink, with a green nose on the right."""
    image = Image.new("RGBA", size, PINK)
    image.paste(LIME, (size[0] * 3 // 4, 0, *size))
    return image


def nose(picture):
    (y, x), (back_y, back_x) = (np.mean(np.nonzero(near(picture, color)), axis=1) for color in (LIME, PINK))
    return round((x - back_x) / 30), round((y - back_y) / 30)


@pytest.mark.parametrize("look", [*FINISHES, FITTED])
def test_a_png_plays_its_kind_in_its_own_colours(tmp_path, shoot, look):
    left, top, right, bottom = box_of(near(painted(read(tmp_path, {"imp.png": blob()}), shoot(), look), PINK))
    assert 36 <= right - left <= 58 and abs(left + right - 2 * BODY.centerx) <= 2
    assert abs(top + bottom - 2 * BODY.centery) <= 12


def test_one_png_replaces_one_character_with_only_agr_preview(tmp_path):
    body = """
        class Jellyfish:
            def __init__(self):
                self.rect = pygame.Rect(20, 40, 30, 30)
            def draw(self):
                pygame.draw.rect(screen, (200, 40, 40), self.rect)
        jelly = Jellyfish()
        for frame in range(30):
            screen.fill((20, 40, 90))
            jelly.rect.x += 1
            jelly.draw()
            pygame.display.flip()
    """
    write_game(write(tmp_path, {"game/agr-art/jellyfish.png": blob()}) / "game", body)
    done = run_agr(tmp_path, "preview", "game/game.py", "--headless", "--seed", "1", "--screenshot", "a.png")
    assert "kind Jellyfish -> jellyfish.png" in done.stderr
    assert near(np.asarray(Image.open(tmp_path / "a.png")).astype(int), PINK).sum() > 600


@pytest.mark.parametrize(
    ("name", "turn", "heading", "way"),
    [
        ("Hero.png", 0, 0, (1, 0)),
        ("Hero.png", 0, np.pi, (-1, 0)),
        ("Hero.left.png", 180, 0, (1, 0)),
        ("Hero.top.png", 0, np.pi / 2, (0, 1)),
        ("Hero.top.png", 90, np.pi, (-1, 0)),
        ("Hero.top.down.png", 270, 0, (1, 0)),
    ],
)
def test_art_faces_its_heading(tmp_path, shoot, name, turn, heading, way):
    art = read(tmp_path, {name: arrow().rotate(turn)})
    assert nose(painted(art, shoot({"Hero": [BODY]}, heading=heading))) == way


def test_states_frames_and_facings_pick_their_pictures(tmp_path, shoot):
    files = {"Imp.png": blob(PINK), "imp_attack.png": row(blob(LIME), blob(TEAL)), "Imp/up.png": blob(TEAL)}
    art = read(tmp_path, files)
    for fields, color in [
        ({}, PINK),
        ({"state": "jump"}, PINK),
        ({"state": "attack"}, LIME),
        ({"state": "attack", "state_age": 9.0}, TEAL),
        ({"heading": -np.pi / 2}, TEAL),
    ]:
        assert near(painted(art, shoot(**fields)), color).sum() > 900, fields


def test_an_svg_is_lit_dyed_and_moved(tmp_path, shoot):
    art = read(tmp_path, {"Imp.svg": FISH})
    body = painted(art, shoot(color=(240, 200, 20)))[112:128, 120:130]
    assert np.median(body[..., 0] - body[..., 2]) > 100 and np.ptp(body[..., 1]) > 20
    frames = [replace(shoot(state="move", id=0), time=time) for time in (0.1, 0.35)]
    tails = [box_of(near(painted(art, frame), PINK, 70)) for frame in frames]
    assert tails[0] != tails[1]


@pytest.mark.parametrize(
    ("kind", "boxes"),
    [
        ("Wall", [(20, 30, 200, 21)]),
        ("Paddle", [(90, 200, 121, 15)]),
        ("Pipe", [(50, 0, 40, 70), (50, 150, 40, 90)]),
    ],
)
def test_art_fills_a_box_whose_shape_is_the_rule(tmp_path, shoot, kind, boxes):
    picture = painted(read(tmp_path, {f"{kind}.png": Image.new("RGB", (16, 16), PINK)}), shoot({kind: boxes}))
    wanted = np.zeros(picture.shape[:2], bool)
    for x, y, width, height in boxes:
        wanted[y : y + height, x : x + width] = True
    assert np.array_equal(near(picture, PINK, 60), wanted)


@pytest.mark.parametrize("name", ["backdrop.png", "materials/floor.png", "materials/Grass.png"])
@pytest.mark.parametrize("camera", [0, -5003])
def test_nothing_of_the_setting_shows_through_the_users_ground(tmp_path, shoot, name, camera):
    art = read(tmp_path, {name: Image.new("RGB", (50, 40), TEAL)})
    assert near(painted(art, shoot({}, camera=camera)), TEAL, 0).all()


def test_a_wall_takes_its_tile_and_decoration_keeps_its_place_in_the_world(tmp_path, shoot):
    def wall(rig):
        with rig.capture.scenery("wall"):
            draw.rect(rig.screen, (90, 90, 90), (0, 0, 60, 60))

    tile = svg('<rect width="40" height="40" fill="#3cfa14"/>')
    art = read(tmp_path, {"materials/wall.svg": tile, "decoration/a.png": blob()})
    assert near(painted(art, shoot({}, more=wall))[20:30, 20:40], LIME, 20).all()
    here, there = (near(painted(art, shoot({}, camera=x)), PINK) for x in (0, 40))
    assert here.any() and np.array_equal(here[:, 40:], there[:, :-40])


def test_the_hud_takes_a_panel_and_a_font(tmp_path, shoot):
    def hud(rig):
        pygame.font.init()
        with rig.capture.hud():
            draw.rect(rig.screen, (60, 60, 60), (20, 20, 260, 150))
            rig.screen.blit(pygame.font.Font(None, 30).render("Good luck", True, "white"), (40, 40))

    frame = shoot({}, more=hud)
    plain = painted(read(tmp_path, {"hud/panel.png": Image.new("RGB", (30, 30), TEAL)}), frame)
    lettered = painted(read(tmp_path, {"font.ttf": ImageFont.load_default(9).font_bytes}), frame)
    assert near(plain[80:170, 20:280], TEAL).all()
    left, top, right, bottom = box_of(~near(lettered, plain, 0))
    assert left >= 35 and top >= 35 and 100 < right < 150 and bottom < 66


def test_agr_toml_wins_over_a_name_and_a_file_over_a_remembered_cast(tmp_path, shoot):
    frame, look = (
        shoot({"Goblin": [BODY], "Coin": [(9, 9, 30, 30)], "Bat": [(200, 9, 30, 30)]}),
        open_look(None),
    )
    (earlier := Caster(look, Config())).read_ahead([frame])
    text = "[casting.kinds]\nCoin = 'game'\nbat = 'x/wing.png'\nOwl = 'owl.png'"
    config = load_config(write(tmp_path, {"agr.toml": text, "x/wing.png": blob()}) / "agr.toml")
    art = read(
        tmp_path / "art",
        {f"{name}.png": blob() for name in ("goblin", "Coin", "Goblen", "materials/path")},
        config,
    )
    cast = LookRenderer(look.with_art(art), config, choices=earlier.choices).cast_clip([frame])
    assert {kind: (each.art, each.source) for kind, each in cast.kinds.items()} == {
        "Goblin": ("goblin.png", "user"),
        "Coin": ("game", "game"),
        "Bat": ("x/wing.png", "user"),
    }
    problems = "\n".join(cast.problems)
    assert "owl.png, but there is no such file" in problems
    assert "Goblen.png matches no kind. Did you mean 'Goblin'?" in problems and "path.png" not in problems


def test_a_pack_is_cast_by_its_names_and_never_turns_a_prize_into_a_bomb(tmp_path, shoot):
    names = [
        "Player/p1_stand",
        "Player/p1_sheet",
        "UI/player",
        "Enemies/snail",
        "Items/coinGold",
        "Items/bomb",
    ]
    names += [
        "Items/powerup_bolt",
        "Rocks/meteorBrown_big1",
        *(f"Other/{a}{b}q" for a in "bcdfgh" for b in "klmnv"),
    ]
    art = read(tmp_path, {f"{name}.png": blob() for name in names})
    kinds = ["Player", "Enemy", "Coin", "Asteroid", "Pearl", "Bullet"]
    frame = shoot({kind: [(50 * place, 50, 30, 30)] for place, kind in enumerate(kinds)})
    cast = LookRenderer(open_look(None).with_art(art), Config()).cast_clip([frame])
    assert [cast.kinds[kind].art.removesuffix(".png") for kind in kinds[:-1]] == [
        *("Player/p1_stand", "Enemies/snail", "Items/coinGold", "Rocks/meteorBrown_big1", "pearl")
    ]
    assert cast.kinds["Bullet"].source != "user"
    assert not any("matches no" in problem for problem in cast.problems)


def test_a_server_paints_the_same_picture_from_the_packed_folder(tmp_path, shoot):
    write(tmp_path, {"agr.toml": "[casting.kinds]\nImp = 'fish.svg'", "fish.svg": FISH})
    write(tmp_path / "agr-art", {"backdrop.png": Image.new("RGB", (8, 8), TEAL), "bad.png": ""})
    writer = ClipWriter(clip := tmp_path / "a.agr", config=load_config(tmp_path / "agr.toml"))
    writer.write(shoot())
    writer.close()
    assert agr.cast(clip).kinds["Imp"].source == "user"
    agr.restyle(clip, tmp_path / "here")
    with local_server() as server:
        notes = agr.restyle(clip, tmp_path / "there", server=server).notes
    here, there = (np.asarray(Image.open(tmp_path / name / "000000.png")) for name in ("here", "there"))
    assert np.array_equal(here, there) and tuple(here[0, 0]) == TEAL
    assert any(note.startswith("bad.png") for note in notes)


def test_damaged_files_are_reported_or_painted(tmp_path, shoot):
    frame, outcomes = shoot(), set()
    for seed in range(60):
        art = read(tmp_path / str(seed), damaged(seed))
        outcomes.add(bool(art.problems))
        assert art.problems or painted(art, frame).shape[1::-1] == frame.size
    assert outcomes == {True, False}
