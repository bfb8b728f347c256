"""Every drawing keeps to the format, and every finish keeps a drawing's shape and colours."""

import json
import re
from typing import get_args
from xml.etree import ElementTree

import numpy as np
import pytest

from anygame_sdk.errors import LookError
from anygame_sdk.looks.finishes import FINISHES, Contour, rasterised
from anygame_sdk.looks.finishes.colors import hsv
from anygame_sdk.looks.finishes.contours import bounds, ellipse, signed_area
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.format.store import load_look
from anygame_sdk.looks.gallery import draw_library
from anygame_sdk.looks.library import LIBRARY, picture
from anygame_sdk.looks.library.index import FOLDER, INDEX, read_headers
from anygame_sdk.looks.library.paths import path_points
from anygame_sdk.looks.library.plans import BEATS, PLANS, pose_of
from anygame_sdk.looks.library.svg import read_artwork
from anygame_sdk.looks.look import Role
from anygame_sdk.looks.settings import SETTINGS

PAINT = {"fill", "stroke", "stroke-width", "class"}
GEOMETRY = {
    "path": {"d"},
    "rect": {"x", "y", "width", "height", "rx"},
    "circle": {"cx", "cy", "r"},
    "ellipse": {"cx", "cy", "rx", "ry"},
    "polygon": {"points"},
}
LIMBS = {"leg", "arm", "wing", "tail", "fin", "wheel", "rotor", "weapon", "head", "flame"}

every_finish = pytest.mark.parametrize("finish", FINISHES.values(), ids=FINISHES)


def faults(file):
    root, art = ElementTree.parse(file).getroot(), read_artwork(file)
    low, high = bounds(art.contours)
    checks = {
        "name": re.fullmatch(r"[a-z][a-z0-9_]*(\.top)?\.svg", file.name),
        "viewBox": root.get("viewBox").startswith("0 0 ")
        and abs(max(art.size.real, art.size.imag) - 100) < 0.6,
        "tight box": abs(low) < 3 and abs(high - art.size) < 3,
        "role": root.get("data-role") in get_args(Role),
        "plan": root.get("data-plan") in PLANS,
        "tags": re.fullmatch(r"[a-z0-9]+( [a-z0-9]+)*", root.get("data-tags", "")),
        "settings": set(root.get("data-settings", "none").split()) <= {*SETTINGS, "any"},
    }
    yield from (name for name, holds in checks.items() if not holds)
    for element in root:
        is_group = element.tag.endswith("}g")
        if is_group and not (
            set(element.attrib) == {"class", "data-pivot"} and element.get("class") in LIMBS
        ):
            yield "group"
        for shape in element if is_group else [element]:
            color = shape.get("stroke" if shape.get("fill") == "none" else "fill", "")
            if not set(shape.attrib) <= PAINT | GEOMETRY.get(shape.tag.rpartition("}")[2], set()):
                yield f"attributes {sorted(shape.attrib)}"
            if not re.fullmatch("#[0-9a-f]{6}", color) or (
                shape.get("stroke") and shape.get("fill") != "none"
            ):
                yield "paint"
            if not set(shape.get("class", "").split()) <= {"flat", "glow", "team", "tint"}:
                yield "class"


def test_every_drawing_keeps_to_the_format():
    assert {file.name: found for file in FOLDER.iterdir() if (found := set(faults(file)))} == {}
    assert len(LIBRARY) >= 300 and sum(file.stat().st_size for file in FOLDER.iterdir()) < 5e6


def test_the_index_is_current():
    assert json.loads(INDEX.read_bytes()) == read_headers(), "Run python -m anygame_sdk.looks.library"


def test_whatever_has_legs_wings_or_wheels_moves_them():
    for entry in LIBRARY.values():
        for view in entry.views:
            art = read_artwork(entry.file(view))
            poses = {pose_of(art, view, action, beat) for action in BEATS for beat in range(BEATS[action])}
            wanted = {
                "biped": "leg",
                "quadruped": "leg",
                "flyer": "wing",
                "wheeled": "wheel" * (view == "side"),
            }
            if any(limb.name == wanted.get(entry.plan) for limb in art.limbs):
                assert len(poses) > 2, (entry.name, view)


@pytest.mark.parametrize(
    ("data", "area"),
    [
        ("M0 0H10V5L0 5Z", 50),
        ("M0 0A5 5 0 0 1 10 0Z", np.pi * 25 / 2),
        ("M0 0A1 1 0 0 0 10 0Z", -np.pi * 25 / 2),  # too small a radius grows
        ("M0-5A5 5 0 1 1-5 0L0 0Z", np.pi * 25 * 3 / 4),
        ("M0 0Q5-12 10 0Z", 40),
    ],
)
def test_a_path_encloses_what_svg_says(data, area):
    assert signed_area(*path_points(data)) == pytest.approx(area, rel=0.02)


def test_a_relative_path_is_refused():
    with pytest.raises(ValueError, match="'l3 4'"):
        path_points("M0 0l3 4")


@every_finish
@pytest.mark.parametrize("side", [16, 40])
@pytest.mark.parametrize(
    "color", [(255, 255, 255), (220, 40, 40), (40, 90, 230), (250, 220, 40), (40, 180, 70)]
)
def test_a_ball_keeps_its_size_and_its_colour(finish, side, color):
    ball = Contour((ellipse(32 + 32j, side / 2, side / 2),), color)
    pixels = finish.apply(rasterised([ball], scale=2), (64, 64), 2, line=finish.line((side, side)))
    solid = pixels[..., 3] > 200
    assert (pixels[..., :3] <= pixels[..., 3:]).all() and side <= solid.any(axis=0).sum() <= side + 5
    middle = pixels[32 - side // 4 : 32 + side // 4, 32 - side // 4 : 32 + side // 4, 2::-1]
    (hue, saturation, value), wanted = hsv(tuple(middle.mean(axis=(0, 1)))), hsv(color)
    if wanted[1]:
        assert abs((hue - wanted[0] + 0.5) % 1 - 0.5) < 0.04 and saturation > 0.5 and value > 0.5
    else:
        assert saturation < 0.16 and value > 0.85


@every_finish
def test_a_picture_has_the_size_and_the_team_colour_asked_for(finish):
    blue, red = (picture("knight", finish, (40, 56), color=color) for color in (None, (220, 40, 40)))
    assert blue.shape == (56, 40, 4) and ((blue[..., 3] > 200) == (red[..., 3] > 200)).mean() > 0.97
    assert (red[..., 2].astype(int) - red[..., 0] > 90).sum() > 2 * (
        blue[..., 2].astype(int) - blue[..., 0] > 90
    ).sum()


def test_a_contact_sheet_needs_a_finish_and_real_names(pytestconfig):
    assert draw_library(open_look("pixel"), "pixel", ["knight", "cat"]).height < 300
    with pytest.raises(LookError, match="no drawing named 'knigt'"):
        draw_library(open_look("pixel"), "pixel", ["knigt"])
    with pytest.raises(LookError, match="was fitted"):
        draw_library(load_look(next((pytestconfig.rootpath / "tests/fixtures").glob("*v2*.look"))), "old")
