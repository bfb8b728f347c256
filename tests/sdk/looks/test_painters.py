"""Both painters give the same pixels, and the code that plays is a good guest."""

import os
import subprocess
import sys

import numpy as np
import pygame
import pytest
from scipy import ndimage

from anygame_sdk.looks.arrays import counts_within, islands, product
from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.looks.painting import ArrayPainter
from anygame_sdk.looks.painting.surface import paint_surface

RGB, BGR = (0xFF0000, 0xFF00, 0xFF), (0xFF, 0xFF00, 0xFF0000)


def every_blend():
    """Every alpha over every level, then sprites of many widths that overlap and cross each edge."""
    random, (levels, alphas) = np.random.default_rng(0), np.indices((256, 256))

    def sprite(alpha):
        colors = [0 * alpha, alpha, random.integers(alpha + 1)]
        return Bitmap(np.dstack([*colors, alpha]).astype(np.uint8))

    scenery = np.full((300, 256, 4), 255, np.uint8)
    scenery[:256, :, :3] = levels[..., None]
    sprites = [(sprite(alphas), (0, 0))]
    for width in range(1, 40):
        corner = int(random.integers(-45, 270)), int(random.choice([-30, -29, 256, 260, 290, 300]))
        sprites.append((sprite(random.integers(256, size=(30, width))), corner))
    for place, blend in enumerate(("add", "subtract", "multiply", "min", "max")):
        light = np.dstack([*random.integers(256, size=(3, 20, 70)), np.full((20, 70), 255)]).astype(np.uint8)
        corners = (50 * place - 9, 20 * place - 5), (220, 285), (-80, 9), (9, 300)
        sprites += [(Bitmap(light, blend), corner) for corner in corners]
    return DrawList(Bitmap(scenery), sprites)


@pytest.mark.parametrize(
    ("bits", "masks"), [(32, (*RGB, 0)), (32, (*RGB, 0xFF000000)), (32, (*BGR, 0)), (24, (*RGB, 0))]
)
def test_a_surface_and_an_array_get_the_same_pixels(bits, masks):
    draw_list = every_blend()
    surface = pygame.Surface((256, 300), pygame.SRCALPHA if masks[3] else 0, bits, masks)
    paint_surface(surface, draw_list)
    assert np.array_equal(pygame.surfarray.array3d(surface).swapaxes(0, 1), ArrayPainter().paint(draw_list))
    assert pygame.surfarray.array_alpha(surface).min() == 255


def test_casting_and_painting_need_few_libraries_and_leave_the_process_as_it_was(tmp_path):
    code = """
import os, sys, types, numpy, psutil
from anygame_sdk import Entity, Frame
before, environment = set(sys.modules), dict(os.environ)
from anygame_sdk.looks import casting, painting
assert "pydantic" not in sys.modules.keys() - before
from anygame_sdk.config import Config
from anygame_sdk.looks.format import open_look
threads, look = psutil.Process().num_threads(), open_look(None)
frame, composer = Frame(0, 0, (64, 64), {}, (Entity(1, "Ogre", (9, 9, 30, 30)),)), painting.Composer(look)
painting.ArrayPainter().paint(composer.compose(frame, casting.Caster(look, Config()).watch(frame)))
assert not {"scipy", "onnx", "pygame", "google.protobuf"} & (sys.modules.keys() - before)
assert os.environ == environment and psutil.Process().num_threads() == threads
"""
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(tmp_path))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")} | homes
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("share", [0, 0.3, 0.6, 1])
@pytest.mark.parametrize("shape", [(1, 1), (3, 50), (40, 31)])
def test_islands_and_counts_agree_with_scipy(shape, share):
    mask = np.random.default_rng(0).random(shape) < share
    for diagonal in (False, True):
        labels, _ = ndimage.label(mask, np.ones((3, 3)) if diagonal else None)
        boxes, areas = islands(mask, diagonal=diagonal)
        assert boxes.tolist() == [[x.start, y.start, x.stop, y.stop] for y, x in ndimage.find_objects(labels)]
        assert areas.tolist() == np.bincount(labels.ravel())[1:].tolist()
    assert counts_within(mask, 3) == pytest.approx(
        49 * ndimage.uniform_filter(mask.astype(float), 7), abs=1e-6
    )


def test_a_product_in_parts_is_the_whole():
    random = np.random.default_rng(0)
    left, right = random.random((50, 70)), random.random((70, 301))
    assert np.allclose(product(left, right), left @ right)
