"""Reading the user's files, and packing them into a look."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFont

import anygame_sdk as agr
from anygame_sdk.config import load_config, parse_config
from anygame_sdk.looks.art.index import ArtIndex
from anygame_sdk.looks.art.naming import Tags, stem_for
from anygame_sdk.looks.art.stored import stored_art
from anygame_sdk.looks.format.art import ArtReader, limits, packing
from anygame_sdk.looks.format.store import load_look
from support.art import FISH, LIME, PINK, TEAL, aseprite, blob, encoded, read, row, svg, write
from support.fuzzing import _mutate_json

FIXTURES = Path(__file__).parents[2] / "fixtures"
FRAMES = [blob(PINK), blob(LIME), blob(TEAL)]


def colors(file):
    return [cel.layers[0].color for cel in file.cels]


@pytest.mark.parametrize(
    ("path", "kind", "tags"),
    [
        ("jelly_fish.PNG", "JellyFish", Tags()),
        ("Fighter.attack.2.png", "Fighter.red", Tags("attack", number=2)),
        ("chars/fighter/Run (32x32).png", "Fighter", Tags("move")),
        ("FighterWalkLeft03.gif", "fighter", Tags("move", facing="left", number=3)),
        ("PowerUp.png", "power_up", Tags()),
        ("Fly.png", "Fly", Tags()),
        ("Enemy.fast.top.svg", "Enemy.fast", Tags(view="top")),
        ("He\u0301ros.png", "H\xe9ros", Tags()),
        ("敌人.png", "敌人", Tags()),
        (stem_for("<a>/b:c") + ".svg", "<a>/b:c", Tags()),
    ],
)
def test_a_name_matches_whatever_its_case_and_separators(path, kind, tags):
    assert ArtIndex([path, "Other.png"]).for_kind(kind) == [(path, tags)]


def test_a_file_goes_to_the_kind_with_the_longer_name():
    index = ArtIndex(["Player2.png", "PowerUp.png", "EnemyBullet.png", "Enemy.fast.png"])
    rivals = {"player", "player2", "power", "powerup", "enemy"}
    assert [index.for_kind(kind, rivals) for kind in ("Player", "Power", "Enemy", "Bullet")] == [[]] * 4


@pytest.mark.parametrize("form", ["png", "gif", "webp"])
def test_an_animation_keeps_its_frames_and_their_times(tmp_path, form):
    options = {"append_images": FRAMES[1:], "duration": [50, 100, 200], "lossless": True, "disposal": 1}
    (file,) = read(tmp_path, {f"a.{form}": encoded(FRAMES[0], form, save_all=True, **options)}).files.values()
    assert colors(file) == [PINK, LIME, TEAL]
    assert [cel.seconds for cel in file.cels] == [0.05, 0.1, 0.2]


@pytest.mark.parametrize("name", ["a.png", "a_strip3.png", "a.3x1.png", "a (24x24).png"])
def test_a_strip_is_cut_into_frames(tmp_path, name):
    assert colors(read(tmp_path, {name: row(*FRAMES)}).files[name]) == [PINK, LIME, TEAL]


def test_a_long_figure_is_no_strip_and_a_block_keeps_its_border(tmp_path):
    crate = Image.new("RGB", (24, 24), LIME)
    crate.paste(PINK, (2, 2, 22, 22))
    files = read(tmp_path, {"a.png": blob(size=(72, 24)), "b.png": crate}).files
    assert len(files["a.png"].cels) == 1 and files["b.png"].box == (0, 0, 24, 24)


@pytest.mark.parametrize("form", ["png", "jpeg"])
def test_a_plain_background_goes_but_not_an_eye_of_its_colour(tmp_path, form):
    image = blob(TEAL, (96, 96), "white").convert("RGB")
    image.paste("white", (40, 40, 56, 56))
    (file,) = read(tmp_path, {f"a.{form}": encoded(image, form)}).files.values()
    alpha = np.asarray(file.image())[..., 3]
    assert (alpha[4, 4], alpha[48, 48], alpha[20, 48]) == (0, 255, 255)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_aseprite_sheet_gives_each_tag(tmp_path, encoding):
    tags = [
        {"name": "Idle", "from": 0, "to": 0},
        {"name": "Run", "from": 0, "to": 2, "direction": "pingpong"},
    ]
    sheet = aseprite(frameTags=tags, image="C:\\art\\sheet.png")
    sheet["frames"] = dict(reversed(sheet["frames"].items()))
    art = read(tmp_path, {"Imp.json": json.dumps(sheet).encode(encoding), "sheet.png": row(*FRAMES)})
    assert list(art.files) == ["Imp.json/Idle", "Imp.json/Run"]
    assert colors(run := art.files["Imp.json/Run"]) == [PINK, LIME, TEAL, LIME]
    assert [cel.seconds for cel in run.cels] == [0.05, 0.1, 0.15, 0.1]


def test_an_atlas_frame_is_unrotated_and_untrimmed(tmp_path):
    arrow = Image.new("RGBA", (8, 4), PINK)
    arrow.paste(LIME, (6, 0, 8, 4))
    frame = {"frame": {"x": 0, "y": 0, "w": 8, "h": 4}, "rotated": True, "sourceSize": {"w": 12, "h": 12}}
    frame["spriteSourceSize"] = {"x": 3, "y": 5, "w": 8, "h": 4}
    frames = [frame | {"filename": name} for name in ("shots/Arrow.png", "Dart.png")]
    picture = Image.new("RGBA", (9, 9))
    picture.paste(arrow.transpose(Image.Transpose.ROTATE_270))  # clockwise
    art = read(tmp_path, {"all.json": {"frames": frames}, "all.png": picture})
    ((path, _),) = ArtIndex(art.files).for_kind("Arrow")
    assert art.files[path].box == (3, 5, 11, 9) and art.files[path].image().getpixel((10, 5))[:3] == LIME


def test_each_shape_of_an_svg_is_a_layer_wherever_its_styles_and_transforms_put_it(tmp_path):
    file = read(tmp_path, {"a.svg": FISH}).files["a.svg"]
    tail, body, eye = file.cels[0].layers
    assert (tail.color, tail.limb, body.dye, eye.flat, body.flat) == (PINK, 0, "team", True, False)
    assert np.allclose([*eye.corner, *eye.size], np.array([74, 16, 12, 12]) * file.unit, atol=2)
    (joint,) = file.limbs
    assert np.allclose([joint.x, joint.y], 30 * file.unit, atol=1.5) and file.plan == "swimmer"


def test_an_editors_names_page_and_hidden_layers(tmp_path):
    body = """<rect width="40" height="40" fill="white"/><style>.a{fill:#ff00c8}</style><script>x</script>
    <g i:label="Left Leg"><rect class="a" x="10" y="20" width="6" height="20"/></g>
    <g style="display:none"><circle r="30"/></g><circle id="body_team" cx="20" cy="12" r="12" fill="red"/>"""
    text = '<?xml version="1.0"?>' + svg(body, attributes='xmlns:i="urn:inkscape" width="40mm" height="40mm"')
    file = read(tmp_path, {"a.svg": text}).files["a.svg"]
    assert [(each.color, each.dye) for each in file.cels[0].layers] == [(PINK, ""), ((255, 0, 0), "team")]
    assert file.limbs[0].name == "leg" and file.limbs[0].y < 0.6 * file.size[1]


USES = "".join(f'<g id="a{i + 1}"><use href="#a{i}"/><use href="#a{i}"/></g>' for i in range(30))
BAD = {
    "half.png": (encoded(blob(), "PNG")[:60], "half written"),
    "text.gif": ("hello", "not a PNG"),
    "clear.png": (Image.new("RGBA", (4, 4)), "shows nothing"),
    "uneven.5x1.png": (blob(), "does not divide"),
    "vast.png": (Image.new("1", (6000, 6000)), "million pixels"),
    "half.svg": (FISH[:200], "half written"),
    "outside.svg": (svg('<image href="good.png" width="9" height="9"/>'), "refers to good.png"),
    "nested.svg": (svg('<image href="data:image/svg+xml;base64,PHN2Zy8+"/>'), "outside itself"),
    "entity.svg": ('<!DOCTYPE a [<!ENTITY a SYSTEM "good.png">]>' + svg("&a;"), "not valid SVG"),
    "copies.svg": (svg(f'<defs><rect id="a0"/>{USES}</defs><use href="#a30"/>'), "over the limit"),
    "loop.svg": (svg('<g id="a"><use href="#a"/></g>'), "over the limit"),
    "deep.svg": (svg("<g>" * 3000 + "</g>" * 3000), "nested"),
    "plan.svg": (svg("", attributes='data-plan="walker"'), "biped"),
    "lost.json": (aseprite(image="gone.png"), "gone.png"),
    "stale.json": (aseprite(2, image="good.png"), "Export both again"),
    "twice.json": ('{"frames": {"a": 1, "a": 2}}', "twice"),
    "spelled.json": (aseprite(frametags=[]), "frameTags"),
    "font.ttf": ("hello", "not a TrueType"),
    "drawn.aseprite": ("", "Export it"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_reported_by_name_and_the_rest_are_read(tmp_path, name):
    art = read(tmp_path, {name: BAD[name][0], "good.png": blob(), "fine.png": blob(), ".hidden.png": ""})
    (problem,) = art.problems
    assert problem.startswith(name) and BAD[name][1] in problem and "fine.png" in art.files


def test_a_spoiled_file_keeps_its_picture_and_only_changed_files_are_read_again(tmp_path):
    reader, config = ArtReader([write(tmp_path, {"a.png": blob(), "b.png": blob()})]), parse_config("")
    first = reader.read(config)
    assert reader.read(config) is first
    write(tmp_path, {"a.png": b"\x89PNG"})
    assert reader.read(config).files == first.files and len(reader.read(config).problems) == 1
    write(tmp_path, {"a.png": blob(LIME)})
    last = reader.read(config)
    assert colors(last.files["a.png"]) == [LIME] and last.files["b.png"] is first.files["b.png"]
    assert not last.problems


def test_too_much_art_is_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TOTAL_PIXELS", 1000)
    art = read(tmp_path, {f"{name}.png": blob() for name in "abcd"})
    assert list(art.files) == ["a.png", "b.png"] and "c.png and the files after it" in art.problems[0]


def test_only_an_agr_toml_on_disk_may_name_a_file_outside_its_folder(tmp_path):
    text = "[casting.kinds]\nImp = '..\\x\\imp.png'"
    write(
        tmp_path, {"x/imp.png": blob(), "x/imp.hurt.png": blob(), "x/imp.old.png": blob(), "g/agr.toml": text}
    )
    reader = ArtReader([], tmp_path / "g")
    assert list(reader.read(load_config(tmp_path / "g/agr.toml")).files) == [
        "./../x/imp.hurt.png",
        "./../x/imp.png",
    ]
    from_clip = reader.read(parse_config(text))
    assert not from_clip.files and "only files in its own folder" in from_clip.problems[0]


def test_a_packed_look_holds_the_same_art(tmp_path):
    files = {"Fish.svg": FISH, "Imp.png": row(*FRAMES), "font.ttf": ImageFont.load_default(9).font_bytes}
    write(tmp_path, {"agr.toml": "[casting.kinds]\nBat = 'b.png'", "b.png": blob(), "art/bad.png": ""})
    art = read(tmp_path / "art", files, load_config(tmp_path / "agr.toml"))
    receipt = agr.pack_art(tmp_path / "art", tmp_path / "a.look", look=FIXTURES / "v1.look")
    stored = load_look(tmp_path / "a.look").art
    assert "bad.png" in receipt.notes[0] and stored.named == {"b.png": ("./b.png",)}
    assert packing.packed(stored)["art.pixels"].tobytes() == packing.packed(art)["art.pixels"].tobytes()
    assert stored.files["Fish.svg"].limbs == art.files["Fish.svg"].limbs and "A" in stored.font


def test_version_4_opens_whole():
    look = load_look(FIXTURES / "v4.look")
    assert look.subjects.keys() == load_look(FIXTURES / "v3.look").subjects.keys()
    fish, imp = look.art.files["Fish.svg"], look.art.files["./imp.png"]
    assert [(each.dye, each.flat, each.limb) for each in fish.cels[0].layers] == [
        ("", False, 0),
        ("team", False, None),
        ("", True, None),
    ]
    assert (fish.style, fish.plan, fish.limbs[0].name) == ("finished", "swimmer", "tail")
    assert (colors(imp), imp.style, look.art.named) == (
        [PINK, LIME, TEAL],
        "pixels",
        {"imp.png": ("./imp.png",)},
    )
    assert look.art.font["A"].mask.any()


def test_a_damaged_index_is_refused_or_drawable():
    tensors = packing.packed(load_look(FIXTURES / "v4.look").art)
    for seed in range(150):
        index = json.loads(tensors["art.index"].tobytes())
        _mutate_json(index["files"] if seed % 4 else index, random.Random(seed))
        try:
            changed = tensors | {"art.index": np.frombuffer(json.dumps(index).encode(), np.uint8)}
            art = stored_art(tensors | {"art.index": packing.checked_index(changed)})
        except ValueError:
            continue
        assert all(file.image().size == file.size for file in art.files.values())
