import colorsys
import math
import random
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from anygame_sdk.clip import open_clip
from anygame_sdk.config import Config, parse_config
from anygame_sdk.frame import Camera, Entity, Frame, Material
from anygame_sdk.looks.cast import Cast, KindArt, MaterialArt
from anygame_sdk.video import write_pictures
from anygame_server import captions
from anygame_server.captions.cast_words import NO_CAST
from anygame_server.datasets.footage.lifting import Viewpoint
from support.frames import MATERIALS, make_frame

#: The hues that the published LoRA knows, in OpenCV's half degrees.
HUES = {"red": 0, "orange": 13, "yellow": 27, "yellow-green": 40, "green": 60, "cyan": 92, "blue": 113}
HUES |= {"purple": 135, "magenta": 152}
ANIMALS = ("Ant", "Bee", "Cat", "Dog", "Elk", "Fox", "Gnu", "Hen", "Ibis", "Jay", "Koi", "Lynx", "Mole")


def thing(number, kind, side=8, speed=20.0, **fields):
    box = (2 + number % 8 * 20, 2 + number // 8 * 20, side, side)
    return Entity(number + 1, kind, box, size=(side, side, 0), velocity=(speed, 0, 0), **fields)


def frame_of(entities, kinds=(), **fields):
    instance = np.zeros((90, 160), np.uint32)
    for entity in entities:
        x, y, width, height = entity.box
        instance[y : y + height, x : x + width] = entity.id
    kinds = tuple(dict.fromkeys([*kinds, *(entity.kind for entity in entities)]))
    return Frame(0, 0.0, (160, 90), {"instance": instance}, tuple(entities), kinds=kinds, **fields)


def color_at(picture, entity):
    x, y, width, height = entity.box
    hue, saturation, _ = colorsys.rgb_to_hsv(*picture[y + height // 2, x + width // 2] / 255)
    if saturation < 0.4:
        return None
    return min(HUES, key=lambda word: abs((HUES[word] - hue * 180 + 90) % 180 - 90))


def bindings(text):
    return re.findall(r"(?m)^<Subject \d+> is (?:[^:\n]*: )?(.*?)\. In <Video 1>, (?:each|the) (\S+) ", text)


def scene_of(frames, toml="", cast=None):
    return captions.survey(frames, parse_config(toml), cast=cast).scene()


@pytest.mark.parametrize("seed", range(12))
def test_each_colour_in_the_reference_is_bound_once_to_the_kind_that_has_it(seed):
    rng = random.Random(seed)
    kinds = rng.sample(ANIMALS, seed + 2)
    frame = frame_of([thing(n, kind, rng.randint(4, 16)) for n, kind in enumerate(kinds)], ANIMALS)
    legend = captions.survey([frame], Config())
    picture, caption = legend.reference(frame), legend.caption()
    seen = {(e.kind.lower(), color) for e in frame.entities if (color := color_at(picture, e))}
    assert {(words.split()[1], color) for words, color in bindings(caption.text)} == seen
    assert len({color for _, color in seen}) == len(seen) == min(len(kinds), 9)
    assert bool(caption.warnings) == (len(kinds) > 9)


def test_the_player_is_blue_and_the_others_keep_their_colours_where_they_can():
    frame = frame_of([thing(n, kind) for n, kind in enumerate(["Bee", "Cat", "Dog", "PlayerKart"])])
    colors = captions.survey([frame], Config()).colors
    assert colors == {"PlayerKart": "blue", "Cat": "red", "Dog": "green", "Bee": "yellow"}


def test_the_kind_that_the_camera_follows_is_blue():
    hero = replace(thing(1, "Ant"), box=(76, 40, 8, 8))
    frames = [frame_of([thing(0, "Bee"), thing(2, "Bee"), hero], camera=Camera((x, 0))) for x in (0, 50)]
    assert captions.survey(frames, Config()).colors["Ant"] == "blue"


def test_inert_props_are_scenery_unless_the_user_chooses():
    still = [thing(n, kind, speed=0) for n, kind in enumerate(["Tree", "Tree", "Castle", "Coin", "Goblin"])]
    frames = [frame_of([*still, thing(7, "Ant")])]
    for toml, grey in [
        ("[descriptions]\nTree = 'a dead oak'", {"Tree", "Castle"}),
        ("[caption]\nscenery = 'ant'\nsubjects = 'castle'", {"Tree", "Ant"}),
    ]:
        legend = captions.survey(frames, parse_config(toml))
        assert set(frames[0].kinds) - set(legend.colors) == grey
        assert not legend.warnings
    assert (
        "here and there a dead oak and a castle"
        in scene_of(frames, "[descriptions]\nTree = 'a dead oak'").setting
    )


def test_a_prop_that_is_destroyed_in_plain_sight_is_a_subject_but_a_cut_makes_none():
    crates = [thing(n, "Crate", speed=0) for n in range(9, 15)]
    assert "Crate" in captions.survey([frame_of(crates), frame_of(crates[1:])], Config()).colors
    assert "Crate" not in captions.survey([frame_of(crates), frame_of([], ["Crate"])], Config()).colors


def test_past_nine_subjects_the_least_turn_grey_unnamed_or_share_a_description():
    frames = [frame_of([thing(n, kind, 16 - n) for n, kind in enumerate(ANIMALS[:10])])]
    caption = captions.survey(frames, Config()).caption()
    assert "as scenery: Jay." in caption.warnings[0] and "jay" not in caption.text
    legend = captions.survey(frames, parse_config("[descriptions]\nCat = 'a bug'\nBee = 'a bug'"))
    assert len(legend.colors) == 10 and not legend.warnings


def test_a_window_names_only_what_it_shows_and_keeps_the_clips_colours():
    hidden = [thing(5, "Cat", visible=0.0), replace(thing(6, "Dog"), box=(200, 0, 8, 8))]
    frames = [frame_of([thing(0, "Ant"), *hidden], ANIMALS), frame_of([thing(1, "Bee")], ANIMALS)]
    legend = captions.survey(frames, Config())
    assert bindings(legend.caption().text) == [("an ant", "blue"), ("a bee", "red")]
    assert bindings(legend.caption(frames=frames[1:]).text) == [("a bee", "red")]


@pytest.mark.parametrize(("counts", "many"), [([1, 0], False), ([3, 3], True), ([0, 12], True)])
def test_a_caption_says_lone_or_group_and_has_no_number_and_no_shade_of_grey(counts, many):
    frames = [frame_of([thing(n, "Ant") for n in range(count)], materials=MATERIALS) for count in counts]
    text = re.sub(r"<\w+ \d>|\[Shot 1]", "", captions.survey(frames, Config()).caption().text)
    assert ("each blue box" in text) == many != ("the blue box " in text)
    assert not re.search(r"(?i)\d|\b(one|two|three|twelve)\b|(grey|black|white) (areas|shapes)", text)


def test_one_shape_word_serves_the_whole_clip():
    frame = frame_of([thing(0, "Ant", 30), thing(3, "Bee", 12), thing(4, "Cat", 3)])
    mask = Image.fromarray(frame.stored["instance"].astype(np.uint8))
    ImageDraw.Draw(mask).rectangle((0, 0, 40, 40), fill=0)
    ImageDraw.Draw(mask).ellipse((2, 2, 31, 31), fill=1)
    frame.stored = {"instance": np.array(mask, np.uint32)}
    for toml, word in [("", "ellipsoid"), ("[caption]\nshape = 'wire'", "wireframe box")]:
        text = captions.survey([frame], parse_config(toml)).caption().text
        assert set(re.findall(r"wireframe box|box|ellipsoid|cylinder|shape", text)) == {word}


def test_a_prompt_overrules_the_casts_light_and_its_place():
    legend = captions.survey([make_frame()], Config(), cast=Cast("desert"))
    settings = [legend.scene(prompt=words).setting for words in ("", "Neon", "oil paint", "a rainy city")]
    assert [("desert" in words, "sun" in words) for words in settings] == [(1, 1), (1, 0), (1, 0), (0, 0)]


def test_a_ready_made_caption_for_other_solids_is_pointed_out():
    legend = captions.survey([frame_of([thing(0, "Ant"), thing(1, "Bee")])], Config())
    text = legend.caption().text
    assert not legend.mismatches(text) and not legend.mismatches("clay")
    assert "blockout: red box (Bee)." in legend.mismatches(text.replace("red box", "yellow box"))[0]


def test_the_cast_gives_roles_colours_and_the_setting():
    looks = [("Player", (240, 200, 40)), ("Enemy", (230, 40, 40)), ("Fighter.blue", (40, 70, 230))]
    frame = frame_of([thing(n, kind, color=color) for n, (kind, color) in enumerate(looks)])
    frame.materials = (Material("tan-c2b280", (194, 178, 128)),)
    kinds = {"Player": KindArt("submarine", "hero", source="library"), "Enemy": KindArt("game", "enemy")}
    kinds["Fighter.blue"] = KindArt("game", "vehicle")
    scene = scene_of([frame], cast=Cast("underwater", "side", kinds, {"tan-c2b280": MaterialArt("sand")}))
    assert [subject.in_full for subject in scene.subjects] == [
        "the player's character: a gold-coloured submarine",
        "an enemy: a scarlet-coloured creature",
        "an azure-coloured fighter",
    ]
    assert scene.setting == "the depths of the sea, with sand, with shafts of sunlight through the water"
    assert scene_of([frame], "[look]\nsetting = 'snow'").setting.startswith("a snowy wilderness")


@pytest.mark.parametrize(
    ("sides", "turn", "word"), [(4, 0, "box"), (4, 30, "box"), (60, 0, "sphere"), (3, 0, "box")]
)
def test_shapes_come_from_outlines(sides, turn, word):
    frame, mask = frame_of([thing(0, "Ant", 30)]), Image.new("L", (160, 90))
    ImageDraw.Draw(mask).regular_polygon((17, 17, 14), sides, turn, fill=1)
    frame.stored = {"instance": np.array(mask, np.uint32)}
    assert scene_of([frame]).shape == word


def test_the_camera_comes_from_the_clip():
    hero = replace(thing(0, "Ant"), box=(76, 40, 8, 8))
    scene = scene_of([frame_of([hero, thing(1, "Bee")], camera=Camera((x, 0))) for x in (0, 50)])
    assert scene.camera == "a moving top-down view"
    assert [subject.followed for subject in scene.subjects] == [True, False]
    assert scene_of([frame_of([hero], materials=(Material("sky"),))]).camera == "a fixed side view"
    for degrees, words in [(5, "near the ground"), (45, "high-angle"), (85, "top-down")]:
        camera = Viewpoint((160, 90), 100, math.radians(degrees), 5).camera
        assert words in scene_of([frame_of([hero], camera=camera)]).camera


def test_the_setting_comes_from_materials_unless_the_user_gives_it():
    scene = scene_of([make_frame()], "[descriptions]\ndirt = 'red mud'")
    assert "with grass and red mud" in scene.setting
    scene = scene_of([make_frame()], "[caption]\nsetting = 'a moor'\ncamera = 'a drone'\nsound = 'wind'")
    assert (scene.setting, scene.camera, scene.sound) == ("a moor", "a drone", "wind")


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("ArcherTower", "an archer tower"),
        ("Enemy.fast", "a fast enemy"),
        ("Entity.orc", "an orc"),
        ("big_UFO2", "a big ufo"),
        ("Unicorn", "a unicorn"),
        ("Boss", "a boss"),
        ("Spikes", "spikes"),
        ("Drachenkönig", "a drachenkönig"),
        ("disc.red", "the main character"),
    ],
)
def test_a_kind_without_a_description_is_worded_from_its_name(kind, words):
    assert scene_of([frame_of([thing(0, kind)])], cast=NO_CAST).subjects[0].description == words


def test_vague_and_unknown_names_are_pointed_out():
    frames = [frame_of([thing(0, "Sprite3"), thing(1, "Goblin")])]
    vague, unknown = scene_of(frames, "[descriptions]\nGobblin = 'a rat'").warnings
    assert '--describe "Sprite3=' in vague
    assert '"Gobblin" matched no kind or material. Nearest seen: "Goblin"' in unknown


def test_a_vague_kind_is_named_after_the_file_that_plays_it():
    scene = scene_of([frame_of([thing(0, "Sprite3")])], "[casting.kinds]\nSprite3 = 'sprites/jelly.png'")
    assert scene.subjects[0].description == "a jelly"


def test_subject_phrases_are_short():
    config = parse_config("[descriptions]\nenemy = 'A hungry wolf with red eyes, limping'")
    phrases = captions.subject_phrases(["Enemy.fast", "ArcherTower", "red"], config)
    assert phrases == {"Enemy.fast": "hungry wolf", "ArcherTower": "archer tower", "red": "character"}


@pytest.mark.parametrize(("ground", "as_filmed"), [((170, 170, 170), True), ((60, 130, 60), False)])
def test_a_videos_kinds_keep_their_own_colours(tmp_path, ground, as_filmed):
    pictures = np.full((12, 96, 160, 3), ground, np.uint8)
    for index, picture in enumerate(pictures):
        picture[10:26, 10 + 3 * index : 26 + 3 * index] = (240, 10, 230)
        picture[60:76, 120 - 3 * index : 136 - 3 * index] = (250, 120, 0)
    write_pictures(tmp_path / "v.mp4", pictures, np.arange(12) / 24)
    with open_clip(tmp_path / "v.mp4") as clip:
        legend = captions.survey(clip, parse_config("[descriptions]\nmagenta = 'a witch'\norange = 'a fox'"))
        assert bindings(legend.caption().text) == [("a witch", "magenta"), ("a fox", "orange")]
        picture = legend.reference(clip[5])
        assert all(color_at(picture, entity) == entity.kind for entity in clip[5].entities)
        assert np.array_equal(picture, clip[5].passes["color"]) == as_filmed
        assert np.ptp(picture[45, 80]) < 4
