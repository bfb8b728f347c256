"""The samples in each look, against reference pictures. `pytest --regenerate` writes those anew."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from anygame_sdk import open_clip
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.format import bundled_names, open_look
from anygame_sdk.looks.painting import ArrayPainter, Composer

FOLDER = Path(__file__).parents[2] / "fixtures" / "pictures"
SAMPLES = ("tower_defense", "survivor", "kart", "platformer")
ROUNDING = 4  # levels of 255: processors round the scenery network differently
CASES = [(game, look) for look in bundled_names() for game in SAMPLES] + [("meadow", "v1"), ("meadow", "v2")]


def played(game, name):
    """The clip's last draw list, and the notes on its casting."""
    look = open_look(FOLDER.parent / f"{name}.look" if game == "meadow" else name)
    with open_clip(FOLDER / f"{game}.agr") as clip:
        caster, composer = Caster(look, clip.config), Composer(look)
        caster.read_ahead(clip)
        return [composer.compose(frame, caster.watch(frame)) for frame in clip][-1], caster.take_notes()


def halved(draw_list):
    return Image.fromarray(ArrayPainter().paint(draw_list)).reduce(2)


def wrong_pixels(draw_list, game, look):
    with Image.open(FOLDER / f"{game}-{look}.webp") as reference:
        return (
            np.abs(np.asarray(halved(draw_list), int) - np.asarray(reference)).max(axis=2) > ROUNDING
        ).sum()


@pytest.mark.parametrize(("game", "look"), CASES)
def test_a_game_looks_as_its_reference_does(request, game, look):
    (draw_list, notes), cast = played(game, look), FOLDER / f"{game}-{look}.txt"
    if request.config.getoption("--regenerate"):
        halved(draw_list).save(FOLDER / f"{game}-{look}.webp", lossless=True)
        cast.write_text("".join(f"{note}\n" for note in notes), encoding="utf-8")
    assert sorted(notes) == sorted(cast.read_text(encoding="utf-8").splitlines())
    # In 3D, rounding may take a pixel to the next texel.
    assert wrong_pixels(draw_list, game, look) <= (10 if game == "kart" else 0)


@pytest.mark.parametrize("game", ["platformer", "kart"])
def test_the_references_show_one_sprite_moved_by_a_pixel_or_a_tenth_darker(game):
    draw_list, _ = played(game, "storybook")
    *others, (bitmap, (x, y)) = draw_list.sprites
    darker = Bitmap((bitmap.pixels * (0.9, 0.9, 0.9, 1)).astype(np.uint8))
    for last in ((bitmap, (x + 1, y)), (darker, (x, y))):
        assert wrong_pixels(replace(draw_list, sprites=[*others, last]), game, "storybook") > 10
