"""`agr train inverse` and `agr import`."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from anygame_sdk import open_clip
from anygame_sdk.video import write_pictures
from anygame_server.framediffuser.gbuffer import PASSES, Conventions, frame_passes
from anygame_server.framediffuser.inverse import trainer
from anygame_server.framediffuser.inverse.card import CARD_FILE, InverseCard, read_inverse_card
from anygame_server.framediffuser.inverse.footage import as_frame, found_passes
from anygame_server.framediffuser.inverse.model import load_inverter
from anygame_server.framediffuser.presets import PRESETS
from support import tiny_framediffuser as tiny
from support.commands import agr
from support.frames import make_frame, write_clip

FIXTURE = Path(__file__).parents[2] / "fixtures" / "v1.inverse"
SIZE = (32, 16)


def train(clip, output, *more):
    return agr("train", "inverse", clip, "-o", output, "--size", "32x16", "--validations", 0, *more)


def ground(flipped):
    """Two materials in either order, which only the picture tells apart."""
    frame = make_frame(size=SIZE, entities=0, target=True, layers=False)
    return replace(
        frame, stored={name: each[::-1] if flipped else each for name, each in frame.stored.items()}
    )


@pytest.fixture
def clip(tmp_path):
    frames = [replace(ground(index % 2), index=index, time=index / 30) for index in range(5)]
    return write_clip(tmp_path / "run.agr", frames)


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setitem(PRESETS, "compact", tiny.COMPACT)
    monkeypatch.setattr(trainer, "_COMPACT_WIDTHS", (8, 16))


def test_compact_models_learn_to_read_the_picture(clip, tmp_path, small, monkeypatch):
    monkeypatch.setitem(trainer.RECIPES, "compact", replace(trainer.RECIPES["compact"], rate=1e-2, batch=2))
    monkeypatch.setattr(trainer, "_FROM_SCRATCH", 2)
    result = train(clip, tmp_path / "out", "--preset", "compact", "--steps", 40)
    assert "Metallic never varies" in result.output
    assert [path.stem for path in (tmp_path / "out").glob("*.safetensors")] == ["BaseColor"]
    card = read_inverse_card(tmp_path / "out")
    model = load_inverter(tmp_path / "out", card, torch.device("cpu"))
    truth = np.array(
        [frame_passes(ground(flipped), card.conventions)["BaseColor"] for flipped in (0, 1)], float
    )
    found = [found_passes(model, ground(flipped).stored["target"]) for flipped in (0, 1)]
    assert np.mean((truth - [each["BaseColor"] for each in found]) ** 2) < 0.5 * truth.var(axis=0).mean()
    assert (found[0]["Roughness"] == 217).all()


def test_on_stable_diffusion_each_pass_is_a_control_lora_and_a_run_resumes(
    tmp_path, tiny_settings, monkeypatch
):
    monkeypatch.setitem(
        trainer.RECIPES, "sd15", replace(trainer.RECIPES["sd15"], card=InverseCard(steps=1), batch=1)
    )
    frames = [make_frame(index, size=SIZE, entities=1, target=True, solid=True) for index in range(2)]
    clip, out = write_clip(tmp_path / "run.agr", frames), tmp_path / "out"
    options = ["--base", Path(tiny_settings("framediffuser")["weights"]).parent / "sd", "--steps", 1]
    assert train(clip, out, *options).exit_code == 0
    first = {path.stem: load_file(path) for path in out.glob("*.safetensors")}
    assert set(first) == {"BaseColor", "Depth"}
    assert all(".lora_" in name for name in first["Depth"])
    assert first["Depth"]["unet.conv_in.lora_A.weight"].shape[:2] == (64, 8)
    assert not torch.equal(*(each["unet.conv_in.lora_B.weight"] for each in first.values()))
    shutil.rmtree(out / "Depth")
    train(clip, out, *options)
    torch.testing.assert_close(load_file(out / "Depth.safetensors"), first["Depth"], rtol=0, atol=0)
    model = load_inverter(out, read_inverse_card(out), torch.device("cpu"))
    assert set(found_passes(model, frames[0].stored["target"])) == set(PASSES)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--preset", "compact", "--size", "30x16"], "multiple of 8"),
        (["--preset", "compact", "--base", "nowhere"], "no readable autoencoder"),
        pytest.param(
            [],
            "needs a GPU",
            marks=pytest.mark.skipif(torch.accelerator.is_available(), reason="there is one"),
        ),
    ],
)
def test_training_refuses_early(clip, tmp_path, options, advice):
    assert advice in train(clip, tmp_path / "out", *options).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("solid", "conventions"),
    [
        (False, {}),
        (True, {"normals": "view"}),
        (True, {"normals": "z-up", "depth": "log"}),
        (True, {"depth": "linear"}),
    ],
)
def test_an_imported_frame_gives_back_the_passes_that_it_was_made_from(solid, conventions):
    frame = make_frame(solid=solid)
    card = InverseCard(conventions=Conventions(**conventions), lens=(1, 1) if solid else None)
    if solid:
        frame.stored["depth"][:8] = 0
    passes = frame_passes(frame, card.conventions)
    imported = as_frame(0, 0, frame.stored["color"], passes, card)
    for name, values in frame_passes(imported, card.conventions).items():
        assert np.abs(values.astype(int) - passes[name]).max() <= 1, name
    np.testing.assert_array_equal(imported.passes["depth_valid"], frame.passes["depth_valid"])


@pytest.fixture
def footage(tmp_path):
    path = tmp_path / "vidéo 1.mp4"
    write_pictures(path, [make_frame(index).stored["color"] for index in range(3)], [0, 0.04, 0.12])
    return path


def test_imported_footage_is_a_clip_that_other_commands_read(footage, tmp_path):
    clip = tmp_path / "footage.agr"
    assert "3 frames" in agr("import", footage, "--model", FIXTURE, "-o", clip).output
    with open_clip(clip) as frames:
        assert frames.times == pytest.approx([0, 0.04, 0.12], abs=1e-3)
        assert np.abs(frames[2].passes["target"].astype(int) - make_frame(2).stored["color"]).mean() < 5
        assert frames[2].passes["basecolor"].std() > 0
    assert "basecolor" in json.loads(agr("inspect", clip, "--json").stdout)["passes"]
    assert agr("export", clip, "-o", tmp_path / "data", "--layout", "framediffuser").exit_code == 0
    assert len(list(tmp_path.glob("data/*/*.png"))) == 3 * 6


def test_a_bad_import_leaves_the_output_alone(footage, tmp_path):
    models, clip = shutil.copytree(FIXTURE, tmp_path / "models"), tmp_path / "old.agr"
    clip.write_text("earlier")

    def refusal(output=clip):
        return agr("import", footage, "--model", models, "-o", output, "--overwrite").stderr

    assert "also an input" in refusal(footage)
    assert "with .agr" in refusal(tmp_path / "out.mp4")
    weights = load_file(FIXTURE / "BaseColor.safetensors")
    del weights["conv_in.bias"]
    save_file(weights, models / "BaseColor.safetensors")
    assert "conv_in.bias is missing" in refusal()
    (models / "BaseColor.safetensors").unlink()
    assert "There is no" in refusal()
    (models / CARD_FILE).write_text('{"version": 2}')
    assert "newer anygame" in refusal()
    (models / CARD_FILE).unlink()
    assert "has finished" in refusal()
    assert clip.read_text() == "earlier"
