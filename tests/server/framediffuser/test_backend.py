"""Opening the backend: where models come from, what is shared, and what is refused before a download."""

import gc
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from diffusers import AutoencoderTiny
from PIL import Image

from anygame_cli import main
from anygame_sdk.client.style import names_weights
from anygame_sdk.errors import AnygameError, MissingExtraError
from anygame_sdk.video import open_pictures
from anygame_server.backend import Options
from anygame_server.framediffuser import backend, hardware, loading, sources
from anygame_server.framediffuser.card import CARD_FILE
from anygame_server.framediffuser.checkpoint import save_checkpoint
from anygame_server.service import registry
from support import tiny_framediffuser as tiny
from support.frames import make_frame, write_clip
from support.servers import local_server


@pytest.fixture
def scene(tiny_settings):
    return Path(tiny_settings("framediffuser")["weights"])


@pytest.fixture(autouse=True)
def downloads(monkeypatch):
    """A hub that has nothing. The list holds what was asked of it."""
    asked = []

    def refuse(repository, allow_patterns):
        asked.append(repository)
        raise OSError("404 Client Error")

    monkeypatch.setattr(sources, "snapshot_download", refuse)
    return asked


@pytest.fixture
def no_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)


def opened(weights, prompt="", **settings):
    return backend.open_live(Options(prompt=prompt, settings={"weights": str(weights), **settings}))


@pytest.mark.parametrize(
    ("weights", "settings", "advice"),
    [
        ("", {}, "needs a model. Give --model"),
        ("downtownwest", {}, "needs a GPU"),
        ("Downtown", {}, "no folder or scene named Downtown. .* DowntownWest, Hillside"),
        (__file__, {}, "is a file"),
        (Path(__file__).parent, {}, "no controlnet folder"),
        ("Hillside", {"device": "cuda:99"}, "no device cuda:99"),
        ("Hillside", {"device": "cpu", "cuda_graphs": "true"}, "needs an NVIDIA GPU"),
        ("Hillside", {"device": "cpu"}, "8 GB of memory, and 2.0 GB is free"),
        ("Hillside", {"steps": "0"}, "steps is '0'"),
    ],
)
def test_refusals_come_before_any_download(weights, settings, advice, downloads, no_gpu, monkeypatch):
    monkeypatch.setattr(hardware.psutil, "virtual_memory", lambda: SimpleNamespace(available=2e9))
    with pytest.raises(AnygameError, match=advice):
        opened(weights, **settings)
    assert downloads == []


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("anygame_sdk.extras.find_spec", lambda name: name != "peft")
    with pytest.raises(MissingExtraError, match="diffusion"):
        opened("Hillside")


def test_a_mistyped_folder_is_not_blamed_on_the_hub_alone():
    with pytest.raises(AnygameError, match=r"runs/kart is not a folder here, .*404"):
        opened("runs/kart")


def test_a_published_scene_is_fetched_alone_and_has_its_prompt_and_a_blue_ground(
    scene, tmp_path, monkeypatch
):
    def download(repository, allow_patterns):
        assert repository == sources.PUBLISHED
        assert all(pattern.startswith("CityPark/") for pattern in allow_patterns)
        shutil.copytree(scene, tmp_path / "CityPark", ignore=shutil.ignore_patterns(CARD_FILE))
        return str(tmp_path)

    monkeypatch.setattr(sources, "snapshot_download", download)
    stream = opened("citypark", base=str(scene.parent / "sd"))
    card, gbuffer = stream._card, stream.read(make_frame(solid=True))[1]
    assert gbuffer[0, 3:6, -1, -1].tolist() == [128, 128, 255]
    assert (card.prompt, card.size, card.steps) == (sources.SCENES["CityPark"], (512, 512), 10)
    assert sources.find_source(str(tmp_path / "CityPark")).on_base(card.base).card == card


def test_streams_share_a_model_and_keep_their_own_prompts(scene):
    alone = opened(scene).render(make_frame())
    plain, styled = opened(scene), opened(scene, prompt="Oil on canvas")
    assert plain._engine is styled._engine
    assert (styled.render(make_frame()) != alone).any()
    np.testing.assert_array_equal(plain.render(make_frame()), alone)


def test_a_compact_model_runs_without_a_gpu_and_is_loaded_again_when_it_changes(tmp_path, no_gpu):
    folder = tmp_path / "mön modèle"
    save_checkpoint(tiny.as_if_trained(tiny.COMPACT.random_model()), folder)
    first = opened(folder, steps=1)
    assert first.render(make_frame()).shape == (64, 96, 3)
    with pytest.raises(AnygameError, match="takes no prompt"):
        opened(folder, prompt="Oil on canvas")
    with pytest.raises(AnygameError, match="autoencoder of its own"):
        opened(folder, tiny_autoencoder=True)
    os.utime(folder / "controllora.safetensors", (1, 1))
    assert opened(folder)._engine is not first._engine
    del first
    opened(folder, fuse=False)
    gc.collect()
    assert len([key for key in loading._engines if key[0].folder == folder.resolve()]) == 1


def test_a_tiny_autoencoder_stands_in_if_its_latents_fit(scene, tmp_path):
    shape = {"encoder_block_out_channels": (4,) * 4, "decoder_block_out_channels": (4,) * 4}
    for channels in (4, 16):
        AutoencoderTiny(**shape, latent_channels=channels).save_pretrained(tmp_path / str(channels))
    usual = opened(scene).render(make_frame())
    stream = opened(scene, tiny_autoencoder=True, tiny_weights=str(tmp_path / "4"))
    assert all((picture != usual).any() for picture in stream.render_clip([make_frame(0), make_frame(1)]))
    with pytest.raises(AnygameError, match="other latents"):
        opened(scene, tiny_autoencoder=True, tiny_weights=str(tmp_path / "16"))


def test_a_client_cannot_name_files_or_load_another_model():
    allowed = registry.find("framediffuser").client_settings
    assert not any(map(names_weights, allowed))
    assert allowed.isdisjoint({"device", "half", "fuse", "compile", "tiny_autoencoder"})


def test_restyle_with_a_styled_first_frame(scene, tmp_path):
    clip = write_clip(tmp_path / "run.agr", 2, layers=False)
    Image.new("RGBA", (96, 64), "orange").save(tmp_path / "first.png")
    with local_server(models={"scene": {"backend": "framediffuser", "weights": str(scene)}}) as server:
        words = ["restyle", clip, "-o", tmp_path / "out", "--backend", "framediffuser", "--server", server]
        style = ["--anchor", tmp_path / "first.png", "--prompt", "Autumn", "--set", "keep_latent=true"]
        result = CliRunner().invoke(main, list(map(str, words + style)))
    assert result.exit_code == 0, result.output
    expected = opened(scene, prompt="Autumn", keep_latent=True)
    expected.start_from(np.full((64, 96, 3), (255, 165, 0), np.uint8))
    np.testing.assert_array_equal(
        list(open_pictures(tmp_path / "out")), list(expected.render_clip([make_frame(0), make_frame(1)]))
    )


def test_a_model_that_no_stream_uses_can_be_unloaded(tiny_settings):
    registry.open_live("framediffuser", Options(settings=tiny_settings("framediffuser")))
    assert [registry.unload_models(), registry.unload_models()] == [True, False]
