from dataclasses import replace

import numpy as np
import pytest

from anygame_sdk.errors import LookError
from anygame_server.backend import Example, Options
from anygame_server.looks.backend import open_live
from anygame_server.looks.fitting import fit_look
from anygame_server.looks.network import CHANNELS, SceneryNetwork
from anygame_server.looks.store import load_look
from support import meadow

torch = pytest.importorskip("torch")


def ignore(stage, done):
    pass


def psnr(a, b):
    return 10 * np.log10(255**2 / np.mean((a.astype(float) - b) ** 2))


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    path = tmp_path_factory.mktemp("fit") / "meadow.look"
    fit_look([meadow.example(seed=1, count=200)], path, ignore, steps=300)
    return path


def test_unseen_play_matches_its_finished_picture(fitted):
    renderer, unseen = open_live(Options(look=fitted)), meadow.example(seed=9, count=4)
    for frame, truth in zip(unseen.frames, unseen.targets, strict=True):
        picture = renderer.render(frame)
        inside = np.zeros(truth.shape[:2], bool)
        for x, y, width, height in (entity.box for entity in frame.entities):
            x -= frame.camera.offset[0]
            inside[y : y + height, x : x + width] = True
        assert psnr(picture, truth) > 30
        assert psnr(picture[inside], truth[inside]) > 23


def test_the_ground_period_and_each_way_of_moving_are_found(fitted):
    look = load_look(fitted)
    beetle, arrow, rock = (look.subjects[name] for name in ("Beetle", "Arrow", "Rock"))
    assert look.period == meadow.PERIOD
    assert beetle.sheet.shape[:2] == (8, 6)
    assert beetle.stride == pytest.approx(meadow.STRIDE, rel=0.02)
    assert (arrow.sheet.shape[:2], arrow.turns) == ((1, 1), True)
    assert (rock.sheet.shape[:2], rock.turns) == ((1, 1), False)


def test_alpha_is_solid_in_the_body_partial_in_the_shadow_and_clear_outside(fitted):
    alpha = load_look(fitted).subjects["Rock"].sheet[0, 0, ..., 3]
    assert alpha[14, 16] > 245
    assert int(alpha[25, 19]) == pytest.approx(90, abs=20)
    assert alpha[:5].max() == 0


def test_the_played_network_is_the_trained_one():
    from anygame_server.looks.fitting.network import SceneryModel

    torch.manual_seed(0)
    model = SceneryModel()
    torch.nn.init.normal_(model.head.weight, std=0.1)
    features = np.random.default_rng(0).integers(256, size=(24, 36, CHANNELS), dtype=np.uint8)
    trained = model(torch.from_numpy(features).permute(2, 0, 1)[None] / 255)[0].permute(1, 2, 0)
    played = SceneryNetwork({name: value.numpy() for name, value in model.state_dict().items()})(features)
    assert np.abs(played - trained.detach().clamp(0, 1).numpy() * 255).max() < 0.51


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda frames, targets: (frames, targets[:2]), "3 frames and the target has 2"),
        (
            lambda frames, targets: (frames, [t[:, :128] for t in targets]),
            "192x128, but its target is 128x128",
        ),
        (lambda frames, targets: ([meadow.frame()] * 3, targets), "0 kinds"),
    ],
)
def test_unusable_examples_are_refused(tmp_path, spoil, message):
    example = meadow.example(seed=1, count=3)
    with pytest.raises(LookError, match=message):
        fit_look([Example(*spoil(example.frames, example.targets))], tmp_path / "x.look", ignore)
    assert not list(tmp_path.iterdir())


def test_a_single_frame_is_enough_to_make_a_look(tmp_path):
    example = meadow.example(seed=1, count=1)
    fit_look([example], tmp_path / "one.look", ignore, steps=50)
    picture = open_live(Options(look=tmp_path / "one.look")).render(example.frames[0])
    assert psnr(picture, example.targets[0]) > 24


def test_a_long_body_is_learned_from_end_to_end(tmp_path):
    def paddle_at(x, y):
        frame = meadow.frame([replace(meadow.entity(1, "Paddle", x, y), size=(80, 8, 0))])
        target = meadow.finished(meadow.frame())
        target[y - 4 : y + 4, x - 40 : x] = (250, 30, 30)
        target[y - 4 : y + 4, x : x + 40] = (30, 30, 250)
        return frame, target

    frames, targets = zip(*(paddle_at(90 + i % 12, 12 + 5 * i) for i in range(20)), strict=True)
    fit_look([Example(frames, targets)], tmp_path / "pong.look", ignore, steps=50)
    picture = open_live(Options(look=tmp_path / "pong.look")).render(paddle_at(100, 64)[0])
    assert picture[64, 64].tolist() == pytest.approx((250, 30, 30), abs=20)
    assert picture[64, 136].tolist() == pytest.approx((30, 30, 250), abs=20)
