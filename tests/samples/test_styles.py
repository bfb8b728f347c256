import math
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from anygame_samples.finished import FinishedPass
from anygame_samples.finished.style import style_names
from anygame_samples.platformer import Flag, Game
from anygame_samples.styles.__main__ import main
from anygame_samples.styles.posing import SCALE, pose_subject
from anygame_sdk.errors import AnygameError
from anygame_sdk.looks.format import open_look
from support.floor import CRATE, road
from support.meadow import entity, frame
from support.opengl import require_opengl
from support.painting import Easel

require_opengl()


@pytest.mark.parametrize(
    "scene",
    [frame([entity(1, "Slime", 96, 64, body=28, heading=math.tau / 3, distance=21)]), road(CRATE)],
    ids=["2D", "3D"],
)
def test_a_posed_subject_plays_as_the_finished_pass_draws_it(scene):
    kind, bare = scene.entities[0].kind, replace(scene, entities=())
    with FinishedPass(SCALE) as finished:
        subjects = {kind: pose_subject(finished, kind)}
        layer = Image.frombytes(
            "RGBa", np.multiply(scene.size, SCALE).tolist(), finished.cut_out(scene).tobytes()
        )
    layer = np.asarray(layer.reduce(SCALE), float)
    painter = Easel(replace(open_look(None), subjects=subjects, finish=None))  # a finish would enlarge it
    truth = painter.paint(bare) * (1 - layer[..., 3:] / 255) + layer[..., :3]
    assert np.abs(painter.paint(scene) - truth)[layer[..., 3] > 0].mean() < 6


@pytest.mark.parametrize("name", style_names())
def test_a_bundled_subject_is_up_to_date_with_its_style(name):
    with FinishedPass(SCALE, name) as finished:
        subject = next(s for s in open_look(name).subjects.values() if "Rock" in s.aliases)
        fresh = pose_subject(finished, subject.name).sheet.astype(int)
    assert np.abs(fresh - subject.sheet)[fresh[..., 3] > 200].mean() < 12


def test_a_proof_is_drawn_and_mistakes_are_named(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, ["storybook", *arguments, "-o", str(tmp_path / "a.png")])

    assert "Use any of: space" in run("--proof", "tiles", "lava").output
    assert "add --proof" in run("Knight").output
    assert run("--proof", "tiles", "kerb").exit_code == 0
    assert np.asarray(Image.open(tmp_path / "a.png"))[:300, :300].std() > 30
    with pytest.raises(AnygameError, match=r"'oil'.*storybook"):
        FinishedPass(style="oil")


def test_the_platformers_autopilot_reaches_the_flag():
    game = Game()
    assert not all(game.update(automatic=True) for _ in range(2000))
    assert any(isinstance(thing, Flag) and thing.rect.colliderect(game.player.rect) for thing in game.things)
