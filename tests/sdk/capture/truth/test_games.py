"""Every game in games/ is captured right with no configuration, and its drawing gives its picture."""

import pytest

from anygame_sdk import open_clip
from support import truth
from support.redraw import wrong_share

#: The share of pixels that may be redrawn wrong. `redraw` does not smooth the edges of filled shapes, and
#: strokes that overlap on a canvas which is added to the window are each added.
INEXACT = {"smooth_shapes": 0.01, "blend_modes": 0.01}


@pytest.mark.parametrize("name", truth.names())
def test_capture_finds_the_true_actors(name, tmp_path, capsys):
    score = truth.grade(name, tmp_path)
    assert score.matched, score
    assert score.precision >= 0.98 and score.recall >= 0.98, str(score)
    assert not score.switches, str(score)
    assert score.camera_error <= 1, str(score)
    assert not capsys.readouterr().err  # no note, warning or advice
    with open_clip(tmp_path / f"{name}.agr") as clip:
        for frame in clip[:: len(clip) // 4]:
            assert frame.stored.tables() and wrong_share(frame) <= INEXACT.get(name, 0)
