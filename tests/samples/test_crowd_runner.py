"""The crowd runner's rules, and the art that it gets with no configuration."""

import random
import subprocess
import sys

import pytest

import anygame_sdk as agr

pytest.importorskip("pygame")

from anygame_samples.crowd_runner import MIDDLE, MOST_PENGUINS, TOP, Game, Gate


@pytest.mark.parametrize(
    ("count", "gain", "doubles", "after"),
    [(10, 3, False, 13), (10, 0, True, 20), (30, 0, True, MOST_PENGUINS), (4, -9, False, 0)],
)
def test_only_the_gate_that_the_crowd_takes_counts(count, gain, doubles, after):
    game = Game()
    game.resize_crowd(count)
    game.pos.y = MIDDLE - 40
    game.gates = [Gate(100, TOP, gain, doubles), Gate(100, MIDDLE, -1)]
    game.update(0)
    assert (len(game.penguins), game.result) == (after, "" if after else "GAME OVER")


def test_it_takes_steering_to_win():
    def wins(seed, steer):
        random.seed(seed)
        game = Game()
        while not game.result:
            game.update(steer(game))
        return game.result == "YOU WIN"

    assert any(wins(seed, Game.autopilot) for seed in range(6))
    assert not any(wins(seed, lambda game: 0) for seed in range(3))


def test_its_names_choose_the_setting_and_the_drawings(tmp_path):
    record = ["record", "crowd_runner", "-o", str(tmp_path / "run.agr"), "--headless", "--seed", "1"]
    subprocess.run(
        [sys.executable, "-m", "anygame_cli", *record, "--frames=20", "--", "--skip=5"], check=True
    )
    cast = agr.cast(tmp_path / "run.agr", recast=True)
    assert (cast.setting, cast.view) == ("snow", "top")
    assert {"penguin", "snowman", "pine_tree"} <= {art.art for art in cast.kinds.values()}
