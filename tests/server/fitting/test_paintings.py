from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageOps
from scipy import ndimage

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Entity
from anygame_sdk.frame.passes import over
from anygame_server.backend import Example
from anygame_server.fitting.selections import select_frames
from support.frames import make_frame

SIZE = (160, 96)
Y, X = np.indices(SIZE[::-1])


def scene(index):
    """A winding path and a pond, with round entities that move 12 pixels a frame. It stores no colour."""
    material = (abs(Y - 55 - 20 * np.sin(X / 17 + X**2 / 9000)) < 9) | (np.hypot(X - 125, Y - 22) < 12)
    instance, entities = np.zeros(X.shape, np.uint32), []
    for number, (x, y) in enumerate([(20, 25), (44, 84), (70, 18), (100, 84)], 1):
        x += 12 * index
        instance[np.hypot(X - x, Y - y) < 6] = number
        entities.append(Entity(number, "Slime", (x - 6, y - 6, 12, 12), velocity=(360.0, 0.0, 0.0)))
    hud = np.zeros((*X.shape, 4), np.uint8)
    hud[2:9, 2:40:3] = 255
    stored = {"material": material.astype(np.uint16), "instance": instance, "hud": hud}
    return replace(make_frame(index, size=SIZE), stored=stored, entities=tuple(entities))


FRAMES = [scene(index) for index in range(4)]
BODIES = FRAMES[0].stored["instance"] > 0


@cache
def repaint(index=0, entities=True):
    stored = FRAMES[index].stored
    picture = np.array([(70, 40, 110), (200, 170, 90)], float)[stored["material"]]
    if entities:
        picture[stored["instance"] > 0] = (90, 230, 220)
    grain = ndimage.gaussian_filter(np.random.default_rng(0).normal(0, 25, picture.shape), (1, 1, 0))
    return Image.fromarray((picture + grain).clip(0, 255).astype(np.uint8))


def read(image, frames=FRAMES):
    example = Example(frames, paintings={0: np.asarray(image.convert("RGBA"))})
    (selection,) = select_frames([example], lambda *_: None)
    assert [shot.index for shot in selection.shots] == [0]
    _, picture, clear = selection.read(0)
    return np.asarray(Image.fromarray(picture).resize(SIZE)), clear, " ".join(selection.notes)


def error(picture, clear):
    return np.abs(picture.astype(int) - np.asarray(repaint()))[clear].mean()


def test_an_aligned_painting_is_untouched_and_usable_under_the_hud():
    picture, clear, notes = read(repaint())
    assert np.array_equal(picture, repaint())
    assert (clear.all(), notes) == (True, "")


def test_art_that_stands_above_its_entity_is_not_taken_for_a_shift():
    picture = np.array(repaint(entities=False))
    picture[np.roll(BODIES, -2, axis=0)] = (90, 230, 220)
    assert np.array_equal(read(Image.fromarray(picture))[0], picture)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda image: image.resize((256, 256)), "stretched"),
        (lambda image: ImageOps.pad(image, (320, 320)), "bars"),
        (lambda image: ImageOps.fit(image, (288, 192)), "cropped"),
        (lambda image: ImageOps.expand(image, 20, "white"), "margin"),
        (lambda image: image.transform(SIZE, Image.AFFINE, (1, 0, -3, 0, 1, 2)), "+3.0 px across and -2.0"),
        (lambda image: image.resize(SIZE, box=(5, 2, 157, 94)), "scaled by +5."),
    ],
)
def test_a_reshaped_painting_is_put_back(change, words):
    picture, clear, notes = read(change(repaint()))
    assert words in notes
    assert 0.85 < clear.mean() <= (0.99 if words[0] in "c+" else 1)
    assert error(picture, clear) < 3


def test_a_hud_that_is_painted_in_is_masked_with_a_margin():
    restyled = np.roll(FRAMES[0].stored["hud"], 1, axis=1) // np.array([1, 2, 4, 1], np.uint8)
    _, clear, notes = read(Image.fromarray(over(np.asarray(repaint()), restyled)))
    assert "HUD" in notes
    assert (clear[:10, :40].any(), clear[14:].all()) == (False, True)


@pytest.mark.parametrize("painted", [BODIES, ~BODIES])
def test_transparent_pixels_are_not_painted(painted):
    picture, clear, _ = read(Image.fromarray(np.dstack([repaint(), painted.astype(np.uint8) * 255])))
    assert np.array_equal(clear, painted)
    assert error(picture, clear) == 0


def test_entities_that_were_painted_out_are_not_learned_as_ground():
    _, clear, notes = read(repaint(entities=False))
    assert "4 Slime" in notes
    assert (clear[BODIES].any(), clear.mean() > 0.9) == (False, True)


def test_an_unpainted_export_gets_a_note():
    frame = replace(FRAMES[0], stored={**FRAMES[0].stored, "color": np.asarray(repaint())})
    assert "not your repaint" in read(repaint(), [frame])[2]


@pytest.mark.parametrize(
    ("image", "words"),
    [
        (ImageOps.mirror(repaint()), "is mirrored"),
        (repaint(2), "matches frame 2"),
        (Image.effect_mandelbrot((90, 200), (-2, -1, 1, 1), 30), "does not match.*another shape"),
        (Image.new("RGB", (1, 1)), "does not match"),
        (Image.new("RGBA", SIZE), "transparent all over"),
    ],
)
def test_a_painting_of_something_else_is_refused(image, words):
    with pytest.raises(LookError, match=f"The painting of frame 0 .*{words}"):
        read(image)
