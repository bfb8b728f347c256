import math
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from anygame_sdk.art_making.exporting import export_art
from anygame_sdk.errors import LookError
from anygame_sdk.looks.format.store import load_look
from anygame_sdk.looks.scenery.network import CHANNELS, SceneryNetwork
from anygame_server.backend import Example, Options
from anygame_server.fitting import fit_look
from anygame_server.look_backend import open_live
from support import meadow

torch = pytest.importorskip("torch")

RED, BLUE = (250, 30, 30), (30, 30, 250)


def ignore(stage, done):
    pass


def psnr(a, b):
    return 10 * np.log10(255**2 / np.mean((a.astype(float) - b) ** 2))


def fit(example, path, steps=0, progress=ignore, base="storybook", **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("anygame_server.fitting.fitter.SCENERY_STEPS", steps)
        return fit_look([example], path, progress, base=base, **options)


def painted(frames, picture, alpha=None):
    alpha = np.full(picture.shape[:2], 255, np.uint8) if alpha is None else alpha
    return Example(frames, paintings={0: np.dstack([picture, alpha])})


def render(path, frame):
    return open_live(Options(look=path)).render(frame)


def two_tone(picture, x, y, half=8):
    picture[y - half : y + half, x - half : x], picture[y - half : y + half, x : x + half] = RED, BLUE


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    path = tmp_path_factory.mktemp("fit") / "meadow.look"
    fit(meadow.example(seed=1, count=200), path, steps=200)
    return path


def test_unseen_play_matches_its_finished_picture(fitted):
    unseen = meadow.example(seed=9, count=4)
    for frame, truth in zip(unseen.frames, unseen.targets, strict=True):
        picture = render(fitted, frame)
        inside = np.zeros(truth.shape[:2], bool)
        for x, y, width, height in (entity.box for entity in frame.entities):
            x -= frame.camera.offset[0]
            inside[y : y + height, x : x + width] = True
        assert psnr(picture, truth) > 30
        assert psnr(picture[inside], truth[inside]) > 27


def test_the_ground_period_and_each_way_of_moving_are_found(fitted):
    look = load_look(fitted)
    beetle, arrow, rock = (look.subjects[name] for name in ("Beetle", "Arrow", "Rock"))
    assert look.period == meadow.PERIOD
    assert min(beetle.sheet.shape[:2]) >= 8
    assert beetle.stride == pytest.approx(meadow.STRIDE, rel=0.02)
    assert (arrow.sheet.shape[:2], arrow.turns) == ((1, 1), True)
    assert (rock.sheet.shape[:2], rock.turns) == ((1, 1), False)


def test_alpha_is_solid_in_the_body_partial_in_the_shadow_and_clear_outside(fitted):
    alpha = np.asarray(
        Image.fromarray(load_look(fitted).subjects["Rock"].sheet[0, 0, ..., 3]).resize((32, 32))
    )
    assert alpha[14, 16] > 245
    assert int(alpha[25, 19]) == pytest.approx(90, abs=20)
    assert alpha[:5].max() == 0


def test_the_played_network_is_the_trained_one():
    from anygame_server.fitting.network import SceneryModel

    torch.manual_seed(0)
    model = SceneryModel()
    torch.nn.init.normal_(model.head.weight, std=0.1)
    features = np.random.default_rng(0).integers(256, size=(24, 36, CHANNELS), dtype=np.uint8)
    trained = model(torch.from_numpy(features).permute(2, 0, 1)[None] / 255)[0].permute(1, 2, 0)
    played = SceneryNetwork({name: value.numpy() for name, value in model.state_dict().items()})(features)[
        ..., :3
    ]
    assert np.abs(played - trained.detach().clamp(0, 1).numpy() * 255).max() < 0.51


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda targets: targets[:2], "3 frames and the target has 2"),
        (lambda targets: [t[:, :128] for t in targets], "192x128, but its target is 128x128"),
    ],
)
def test_unusable_examples_are_refused(tmp_path, spoil, message):
    example = meadow.example(seed=1, count=3)
    with pytest.raises(LookError, match=message):
        fit(Example(example.frames, spoil(example.targets)), tmp_path / "x.look")
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def from_one_painting(tmp_path_factory):
    """A crate is painted once, facing right. A wolf comes later, and is in no painting."""
    first = meadow.frame([meadow.entity(1, "Crate", 40, 24)])
    frames = [first, meadow.frame([meadow.entity(2, "Wolf", 120, 100)], time=1.0)]
    picture = meadow.finished(meadow.frame())
    two_tone(picture, 40, 24)
    path, drafts, shares = tmp_path_factory.mktemp("paint") / "one.look", [], []
    notes = fit(
        painted(frames, picture),
        path,
        base=None,
        progress=lambda stage, done: shares.append(done),
        on_draft=lambda look, preview: drafts.append((set(load_look(look).subjects), preview.shape)),
    )
    return path, notes, drafts, shares


def test_a_facing_that_nobody_painted_reuses_the_painted_one_unturned(from_one_painting):
    crate = meadow.entity(1, "Crate", 130, 60, heading=math.pi)
    truth = meadow.finished(meadow.frame())
    two_tone(truth, 130, 60)
    picture = render(from_one_painting[0], meadow.frame([crate]))
    assert psnr(picture[44:76, 114:146], truth[44:76, 114:146]) > 27
    assert psnr(picture[8:40, 24:56], truth[8:40, 24:56]) > 27  # where it was painted, the ground is back
    mirrored = render(from_one_painting[0], meadow.frame([replace(crate, flip=True)]))
    assert mirrored[60, 126].tolist() == pytest.approx(BLUE, abs=10)


def test_a_kind_in_no_painting_is_borrowed_reported_and_seen(from_one_painting):
    path, notes, *_ = from_one_painting
    assert load_look(path).subjects["Wolf"].borrowed
    assert any("Wolf is in no painting" in note and "paint frame 1" in note for note in notes)
    wolf, bare = (render(path, meadow.frame(e)) for e in ([meadow.entity(2, "Wolf", 120, 100)], []))
    assert (np.abs(wolf.astype(int) - bare).max(axis=-1) > 40)[92:108, 112:128].mean() > 0.3


def test_a_fixed_views_painting_is_exported_as_a_backdrop_without_its_entities(from_one_painting, tmp_path):
    names = export_art(load_look(from_one_painting[0]), tmp_path)
    assert sorted(names) == ["Crate.png", "backdrop.png", "materials/dirt.png"]
    backdrop = np.array(Image.open(tmp_path / "backdrop.png")).astype(int)
    assert backdrop.shape == (128, 192, 3)
    assert np.abs(backdrop - meadow.finished(meadow.frame()))[8:40, 24:56].mean() < 4  # where the crate was


def test_walkers_and_arrows_are_exported_with_their_poses(fitted, tmp_path):
    names = {re.sub(r"strip\d", "strip", name) for name in export_art(load_look(fitted), tmp_path)}
    assert {
        "Arrow.top.right.png",
        "Beetle.left.move.strip.png",
        "Beetle.up.move.strip.png",
        "Rock.png",
    } <= names


def test_every_draft_is_a_whole_look_and_progress_only_rises(from_one_painting):
    *_, drafts, shares = from_one_painting
    assert len(drafts) >= 3
    assert all({"Crate", "Wolf"} <= names and shape == (128, 384, 3) for names, shape in drafts)
    assert shares == sorted(shares)


def test_a_neighbour_in_front_is_not_learned_as_part_of_a_subject(tmp_path):
    places = [("Crate", 30, 24), ("Rock", 42, 30), ("Rock", 100, 20), ("Crate", 150, 100), ("Rock", 138, 106)]
    frame = meadow.frame([meadow.entity(i, *place) for i, place in enumerate(places, 1)])
    picture = meadow.finished(meadow.frame())
    for kind, x, y in places:
        picture[y - 8 : y + 8, x - 8 : x + 8] = RED if kind == "Crate" else BLUE
    fit(painted([frame], picture), tmp_path / "x.look")
    alone = render(tmp_path / "x.look", meadow.frame([meadow.entity(1, "Crate", 80, 106)])).astype(int)
    assert np.abs(alone[100:112, 74:86] - RED).max() < 50
    assert (alone[90:122, 60:100, 2] < 110).all()


def test_a_freehand_painters_best_sighting_is_copied_and_not_blurred(tmp_path):
    places = [(30, 20), (90, 20), (150, 20), (60, 108), (130, 108)]
    frame = meadow.frame([meadow.entity(i, "Crate", *place) for i, place in enumerate(places, 1)])
    picture = meadow.finished(meadow.frame())
    for (x, y), (dx, dy) in zip(places, [(0, 0), (3, 1), (-3, -2), (2, -3), (-2, 3)], strict=True):
        two_tone(picture, x + dx, y + dy)
    notes = fit(painted([frame], picture), tmp_path / "x.look")
    assert "subject Crate: one picture, from the best of 5 sightings" in notes
    row = render(tmp_path / "x.look", meadow.frame([meadow.entity(1, "Crate", 90, 20)]))[20, 74:106].astype(
        int
    )
    assert min((np.abs(row - color).max(axis=1) < 30).sum() for color in (RED, BLUE)) >= 6


def test_a_layer_of_characters_keeps_its_own_alpha_and_borrows_the_ground(tmp_path):
    frame = meadow.frame([meadow.entity(1, "Crate", 40, 24)])
    picture, alpha = np.zeros((128, 192, 3), np.uint8), np.zeros((128, 192), np.uint8)
    two_tone(picture, 40, 24)
    alpha[16:32, 32:48], alpha[21:27, 37:43] = 255, 0
    fit(painted([frame], picture, alpha), tmp_path / "x.look")
    look = load_look(tmp_path / "x.look")
    cell = ndimage.zoom(look.subjects["Crate"].sheet[0, 0, ..., 3], 0.5, order=0)
    assert cell[10, 10] > 240
    assert max(cell[16, 16], cell[3, 3]) < 15
    assert look.materials["grass"].borrowed


def test_a_long_body_is_learned_from_end_to_end(tmp_path):
    def paddle_at(x, y):
        frame = meadow.frame([replace(meadow.entity(1, "Paddle", x, y), size=(80, 8, 0))])
        target = meadow.finished(meadow.frame())
        target[y - 4 : y + 4, x - 40 : x], target[y - 4 : y + 4, x : x + 40] = RED, BLUE
        return frame, target

    fit(
        Example(*zip(*(paddle_at(90 + i, 12 + 17 * i) for i in range(6)), strict=True)),
        tmp_path / "pong.look",
    )
    picture = render(tmp_path / "pong.look", paddle_at(100, 64)[0])
    assert picture[64, 64].tolist() == pytest.approx(RED, abs=20)
    assert picture[64, 136].tolist() == pytest.approx(BLUE, abs=20)
