import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from anygame_sdk.art_making.providers import DeclinedError
from anygame_sdk.art_making.retouching import cut_out, repeated_across, seamless


def ring_on(background):
    """With smoothed edges, a whisker and a model's grain."""
    picture = Image.new("RGBA", (400, 400), background)
    pen = ImageDraw.Draw(picture)
    pen.ellipse((100, 100, 300, 300), None, (30, 120, 40), 50)
    pen.line((295, 200, 360, 200), (30, 120, 40), 6)
    pixels = np.array(picture.reduce(2)).astype(int)
    pixels[..., :3] += np.random.default_rng(0).integers(-6, 7, (200, 200, 3))
    return pixels.clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(("background", "hole"), [("#f010e8", 0), ("white", 255), ("#00000000", 0)])
def test_a_sprite_is_cut_out_with_its_thin_parts(background, hole):
    sprite = cut_out(ring_on(background))
    assert sprite.shape[:2] == pytest.approx((100, 130), abs=2)
    assert sprite[0, 0, 3] == 0 and sprite[50, 50, 3] == hole and sprite[50, 120, 3] > 200
    if not hole:
        assert sprite[sprite[..., 3] > 60][:, 2].max() < 130  # no fringe of the background


def test_a_picture_with_no_sprite_to_find_is_declined():
    noise = np.random.default_rng(0).integers(0, 256, (40, 40, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    for picture in (noise, np.full_like(noise, 255), np.zeros_like(noise)):
        with pytest.raises(DeclinedError):
            cut_out(picture)


def jump(picture, axis):
    steps = np.abs(picture.astype(int) - np.roll(picture, 1, axis)).mean(axis=(1 - axis, 2))
    return steps.max() / np.median(steps)


@pytest.mark.parametrize("seed", range(4))
def test_a_tile_and_a_backdrop_join_up(seed):
    blobs = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(160, 200, 3)), (4, 4, 0))
    picture = (128 + 500 * blobs).clip(0, 255).astype(np.uint8)
    tile, backdrop = seamless(picture), repeated_across(picture)
    assert min(jump(picture, 0), jump(picture, 1)) > 5
    assert max(jump(tile, 0), jump(tile, 1), jump(backdrop, 1)) < 2
    assert np.array_equal(backdrop[:, :200], picture) and np.array_equal(seamless(tile), tile)
