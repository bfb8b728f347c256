"""Paint-overs of a scrolling side view, whose swimmer has limbs that reach well beyond its body."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw

import anygame_sdk
from anygame_cli import main
from anygame_sdk import Camera, Entity, Frame, Material
from anygame_sdk.art_making.exporting import export_art
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.format.export import Limits, export_look
from anygame_server.backend import Example, Options
from anygame_server.fitting import fit_look
from anygame_server.look_backend import open_live
from support.frames import write_clip

pytest.importorskip("torch")
from anygame_server.fitting.subjects.turning import unmirrored_kinds

WIDTH, HEIGHT, FLOOR = 256, 160, 136
MATERIALS = (Material("blue", (120, 180, 240)), Material("tan", (190, 160, 100)))
PALE, PINK, BLACK = (250, 246, 236), (250, 60, 180), (10, 10, 10)


def swimmer(x, y, **fields):
    """Its body is 24x14, and it trails limbs for 24 pixels below."""
    return Entity(1, "Player", (x - 12, y - 7, 24, 38), position=(x, y, 0), size=(24, 14, 0), **fields)


def frame(entities=(), left=0):
    material = np.zeros((HEIGHT, WIDTH), np.uint16)
    material[FLOOR:] = 1
    moved = tuple(replace(e, position=(e.position[0] + left, *e.position[1:])) for e in entities)
    color = np.array([each.color for each in MATERIALS], np.uint8)[material]
    stored = {"material": material, "color": color, "instance": np.zeros(material.shape, np.uint32)}
    for entity in entities:
        x, y, width, _ = entity.box
        stored["instance"][y : y + 14, x : x + width] = entity.id
    return Frame(0, 0.0, (WIDTH, HEIGHT), stored, moved, Camera((left, 0)), ("Player",), MATERIALS)


def scenery():
    """A sky that darkens downward, with a sun, and a reef whose tip only just clears the swimmer."""
    shades = np.linspace((150, 220, 250), (20, 60, 140), HEIGHT)
    picture = Image.fromarray(np.repeat(shades[:, None], WIDTH, axis=1).astype(np.uint8)).convert("RGBA")
    pen = ImageDraw.Draw(picture)
    pen.ellipse((180, 10, 210, 40), (255, 220, 40))
    pen.polygon([(70, 58), (50, FLOOR), (100, FLOOR)], (20, 90, 80))
    pen.rectangle((0, FLOOR, WIDTH, HEIGHT), (170, 130, 70))
    return picture


def with_swimmer(picture, x=80, y=70):
    pen = ImageDraw.Draw(picture)
    pen.rectangle((x - 12, y - 7, x + 11, y + 6), PALE)
    pen.rectangle((x + 4, y - 4, x + 9, y + 1), BLACK)
    for across in (-9, 7):
        pen.rectangle((x + across, y + 7, x + across + 1, y + 33), PINK)
    return np.array(picture)


def fitted(folder, painting):
    frames, path = [frame([swimmer(80, 70)]), frame(left=300)], folder / "x.look"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("anygame_server.fitting.fitter.SCENERY_STEPS", 0)
        fit_look([Example(frames, paintings={0: painting})], path, lambda *_: None, base="storybook")
    return path


def render(look, *entities, left=0):
    return open_live(Options(look=look)).render(frame(entities, left)).astype(int)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return fitted(tmp_path_factory.mktemp("whole"), with_swimmer(scenery()))


@pytest.fixture(scope="module")
def layer(tmp_path_factory):
    return fitted(tmp_path_factory.mktemp("layer"), with_swimmer(Image.new("RGBA", (WIDTH, HEIGHT))))


@pytest.fixture(params=["whole", "layer"])
def look(request):
    return request.getfixturevalue(request.param)


def is_near(picture, color):
    return np.abs(picture - color).max(axis=-1) < 50


@pytest.mark.parametrize("left", [0, 700, -4000, 50_000])
def test_the_backdrop_lasts_however_far_play_scrolls(whole, left):
    picture, painted = render(whole, left=left)[: FLOOR - 12], np.array(scenery())[: FLOOR - 12, :, :3]
    assert np.abs(np.median(picture, axis=1) - np.median(painted, axis=1)).max() < 12
    assert is_near(picture, (255, 220, 40)).any() or is_near(picture, (20, 90, 80)).sum() > 500
    assert not is_near(picture, PINK).any()


def test_the_painted_view_has_its_backdrop_where_it_was_painted(whole):
    assert np.abs(render(whole) - np.array(scenery())[..., :3]).mean() < 4


def test_thin_limbs_are_kept_to_their_tips_and_nothing_else_comes_along(look):
    picture, bare = render(look, swimmer(180, 80)), render(look)
    assert is_near(picture[87:113, [171, 187]], PINK).all()
    truth = with_swimmer(Image.new("RGBA", (WIDTH, HEIGHT)), 180, 80)[..., 3] > 0
    assert ((np.abs(picture - bare).max(axis=-1) > 24) & ~truth).sum() < 12


def test_an_actor_that_was_painted_going_right_is_mirrored_going_left(look):
    for heading, eye in ((0, 186), (math.pi, 173)):
        picture = render(look, swimmer(180, 80, heading=heading))
        assert is_near(picture[79, eye], BLACK) and is_near(picture[79, 359 - eye], PALE)


def test_pale_characters_alone_leave_the_borrowed_scenery_as_it_was(layer):
    look, donor = open_look(layer), open_look("storybook")
    assert all(texture.borrowed for texture in look.materials.values())
    assert look.materials["grass"].color == pytest.approx(donor.materials["grass"].color, abs=4)
    assert np.abs(look.backdrop.astype(int) - donor.backdrop).mean() < 3


def test_an_exported_sheet_keeps_a_long_subjects_proportions(whole, tmp_path):
    export_look(open_look(whole), tmp_path, Limits(None, 1, 1, 4096))
    entry = json.loads((tmp_path / "look.json").read_text("utf-8"))["subjects"]["Player"]
    sheet = Image.open(tmp_path / entry["file"])
    left, top, right, bottom = sheet.getchannel(3).point(lambda level: level > 128).getbbox()
    zoom = math.sqrt(24 * 14) / entry["body"]
    assert list(sheet.size) == entry["cell_size"]
    assert (zoom * (right - left), zoom * (bottom - top)) == pytest.approx((24, 41), abs=1.5)


def test_what_was_learned_becomes_art_that_plays_and_is_not_overwritten(whole, layer, tmp_path):
    folder, clip = tmp_path / "agr-art", write_clip(tmp_path / "run.agr", [frame([swimmer(80, 70)])])
    assert export_art(open_look(layer), tmp_path / "other") == ["Player.png"]
    line = ["looks", "export", str(whole), "-o", str(folder), "--as-art"]
    assert CliRunner().invoke(main, line).exit_code == 0
    cast = anygame_sdk.cast(clip)
    arts = {**cast.kinds, **cast.materials}
    assert {name: art.art for name, art in arts.items()} == {
        "Player": "Player.png",
        "blue": "backdrop.png",
        "tan": "materials/tan.png",
    }
    sprite = Image.open(folder / "Player.png")
    assert sprite.width / sprite.height == pytest.approx(24 / 41, abs=0.06)
    sprite.rotate(180).save(folder / "Player.png")
    assert "has been changed" in CliRunner().invoke(main, line).output


@pytest.mark.parametrize(("turns_round", "expected"), [(False, {"Player"}), (True, set())])
def test_what_the_game_keeps_one_way_round_is_not_mirrored(turns_round, expected):
    frames = []
    for speed in (60, -60):
        is_mirrored = turns_round and speed < 0
        one = frame([swimmer(80, 70, velocity=(speed, 0, 0), state="move", appearance=1 + is_mirrored)])
        color = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
        color[63:77, 68 + 12 * is_mirrored : 80 + 12 * is_mirrored] = 255
        frames.append(replace(one, stored={"color": color, "instance": np.ones((HEIGHT, WIDTH), np.uint32)}))
    assert unmirrored_kinds(frames) == expected
