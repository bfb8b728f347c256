from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from anygame_sdk.config import Config
from anygame_sdk.errors import LookError
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.format.store import save_look
from anygame_sdk.looks.look import Mural
from anygame_server.backend import Options
from anygame_server.fitting.anchor import apply_anchor
from anygame_server.fitting.colors import body_colors, tile_colors, to_lab
from anygame_server.look_backend import open_live, open_offline
from support.meadow import entity, frame

torch = pytest.importorskip("torch")
hub_settings = pytest.importorskip("huggingface_hub.constants")

from anygame_server import features  # noqa: E402
from anygame_server.fitting.anchor import brushwork, repainting  # noqa: E402
from anygame_server.fitting.anchor.artwork import study  # noqa: E402
from support.tiny_features import save_features  # noqa: E402

FRAMES = [frame([entity(1, "Goblin", 60, 30, body=24)])]
CPU = torch.device("cpu")


def hatching(side=64):
    """Upright violet strokes, pale on the left and deep on the right."""
    stripes = 22 * np.sin(np.arange(side) * 1.7)[None, :, None]
    halves = np.where(np.arange(side)[None, :, None] < side // 2, (205, 170, 230), (110, 60, 170))
    return np.dstack([(halves + stripes).repeat(side, 0), np.full((side, side), 255)]).astype(np.uint8)


def small_look():
    look = open_look(None)
    still = look.subjects["Goblin"].sheet[2:3, :1, ::2, ::2].repeat(2, axis=1)
    mural = Mural(
        (0, 0), np.full((20, 20, 4), (60, 160, 60, 255), "u1"), np.zeros((20, 20), "u1"), ("grass",)
    )
    return replace(
        look,
        subjects={"Goblin": replace(look.subjects["Goblin"], sheet=still)},
        materials={name: look.materials[name] for name in ("grass", "dirt")},
        sky=look.sky[::8, ::8],
        backdrop=look.backdrop[::8, ::8],
        murals=(mural,),
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """An anchor picture, and narrow random weights in the model's layout."""
    folder = tmp_path_factory.mktemp("anchor")
    save_features(folder)
    Image.fromarray(hatching()).save(folder / "art", "PNG")
    return folder


@pytest.fixture
def tiny_model(folder, monkeypatch):
    monkeypatch.setenv(features.FOLDER_VARIABLE, str(folder))


@pytest.fixture(scope="module")
def anchored(folder):
    drafts, shares = [], []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(features.FOLDER_VARIABLE, str(folder))
        report = lambda stage, share: shares.append(share)  # noqa: E731
        look, _ = apply_anchor(
            small_look(), folder / "art", FRAMES, Config(), report, drafts.append, effort=0.02
        )
    return look, drafts, shares


def test_nothing_keeps_the_old_palette(anchored):
    look = anchored[0]
    pictures = [
        *(m.tile for m in look.materials.values()),
        look.sky,
        look.backdrop,
        look.murals[0].picture[..., :3],
    ]
    for colors in [*map(tile_colors, pictures), body_colors(look.subjects["Goblin"].sheet)]:
        _, to_red, to_yellow = np.median(colors, axis=0)
        assert to_red > 0.02 > -0.02 > to_yellow


def test_tiles_have_the_strokes_and_no_seam_and_stay_apart(anchored):
    grass, dirt = (to_lab(texture.tile) for texture in anchored[0].materials.values())
    across, down = (np.abs(grass - np.roll(grass, 1, axis))[..., 0].mean(1 - axis) for axis in (1, 0))
    assert across.mean() > 2 * down.mean()
    assert across[0] < across[1:].max()
    assert down[0] < down[1:].max()
    assert np.linalg.norm(grass.mean(axis=(0, 1)) - dirt.mean(axis=(0, 1))) > 0.12


def test_a_subject_keeps_its_shape_shows_on_the_ground_and_cannot_flicker(anchored):
    old, new = (look.subjects["Goblin"].sheet for look in (small_look(), anchored[0]))
    assert np.array_equal(new[0, 0], new[0, 1])
    assert ((old[..., 3] > 200) != (new[..., 3] > 200)).mean() < 0.08
    ground = tile_colors(anchored[0].materials["grass"].tile).mean(0)
    assert np.linalg.norm(body_colors(new) - ground, axis=1).mean() > 0.18


def test_drafts_play_and_progress_only_rises(anchored, tmp_path):
    _, drafts, shares = anchored
    assert np.diff(shares).min() > -1e-9
    assert 0.7 < shares[-1] <= 1
    save_look(drafts[0], tmp_path / "draft.look")
    red, green, blue = open_live(Options(look=tmp_path / "draft.look")).render(FRAMES[0]).mean(axis=(0, 1))
    assert blue > red > green


def test_a_restyle_takes_an_anchor_and_can_be_cancelled(folder, tiny_model, monkeypatch, tmp_path):
    def cancel(stage, share):
        raise InterruptedError

    save_look(replace(small_look(), sky=None, backdrop=None, murals=()), tmp_path / "x.look")
    monkeypatch.setattr(repainting, "_SHEET_STEPS", 1)
    monkeypatch.setattr(repainting, "_NETWORK_STEPS", 1)
    options = Options(look=tmp_path / "x.look", anchor=folder / "art")
    red, green, blue = next(open_offline(options).render_clip(FRAMES)).mean(axis=(0, 1))
    assert blue > red > green
    with pytest.raises(InterruptedError):
        open_offline(replace(options, progress=cancel)).render_clip(FRAMES)
    with pytest.raises(LookError, match="agr fit CLIP --anchor"):
        open_live(options)


@pytest.mark.parametrize("shape", [(1, 1), (2, 90)])
def test_a_tiny_flat_picture_gives_its_one_colour(tiny_model, shape):
    art = study(np.full((*shape, 4), (200, 30, 30, 255), np.uint8), features.Features(CPU))
    assert np.abs(art.palette - to_lab((200, 30, 30))).max() < 0.01
    assert np.isfinite(art.merits).all()
    assert np.isfinite(art.textures).all()


def test_what_is_transparent_does_not_count(tiny_model):
    cutout = hatching(96)
    cutout[:40, :40] = (0, 255, 0, 0)
    assert study(cutout, features.Features(CPU)).palette[:, 2].max() < -0.02
    with pytest.raises(LookError, match="wholly transparent"):
        study(cutout * np.uint8([1, 1, 1, 0]), features.Features(CPU))


def test_missing_weights_say_how_to_get_them(monkeypatch, tmp_path):
    monkeypatch.setattr(hub_settings, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(hub_settings, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(LookError, match=f"Go online once.*{features.FOLDER_VARIABLE}"):
        features.Features(CPU)
    monkeypatch.setenv(features.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(LookError, match="does not hold the weights"):
        features.Features(CPU)


def test_the_real_model_is_timms_and_draws_noise_towards_the_strokes():
    model = features.Features(CPU)
    waves = torch.linspace(0, 40, 3 * 32 * 32).sin().view(1, 3, 32, 32) / 2 + 0.5
    from_timm = [1.67489, 3.57757, 1.62768]  # its resnet18 after act1, layer1 and layer2[0]
    assert [float(layer.mean()) for layer in model(waves)] == pytest.approx(from_timm, rel=1e-3)
    swatches = to_lab(hatching(64)[None, :, :32, :3].repeat(2, axis=2))
    noise = swatches.mean(axis=(0, 1, 2)) + np.random.default_rng(0).normal(0, 0.005, (64, 64, 1))
    light = brushwork.refine(noise, swatches, model, 30, lambda share: None)[..., 0]
    assert np.abs(np.diff(light, axis=1)).mean() > 1.3 * np.abs(np.diff(light, axis=0)).mean()
