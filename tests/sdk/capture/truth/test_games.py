"""Every game in games/ is captured right with no configuration."""

import pytest

from support import truth


@pytest.mark.parametrize("name", truth.names())
def test_capture_finds_the_true_actors(name, tmp_path, capsys):
    score = truth.grade(name, tmp_path)
    assert score.matched, score
    assert score.precision >= 0.98 and score.recall >= 0.98, str(score)
    assert not score.switches, str(score)
    assert score.camera_error <= 1, str(score)
    assert not capsys.readouterr().err  # no note, warning or advice
