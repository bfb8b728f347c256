import numpy as np
import pytest

from anygame_sdk.sources.swatch import Swatch

RED, WHITE = (220, 50, 50), (240, 240, 240)


@pytest.mark.parametrize(("reds", "color"), [(45, WHITE), (55, WHITE), (80, RED)])
def test_a_chequer_has_one_colour_whichever_tone_shows_a_little_more(reds, color):
    swatch = Swatch()
    swatch.measure(np.array([RED] * reds + [WHITE] * (100 - reds), np.uint8))
    assert swatch.color == color
