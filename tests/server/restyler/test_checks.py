"""What is found out before a download or a long run."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
import torch
from safetensors.torch import load_file, save_file

from anygame_sdk.errors import AnygameError, MissingExtraError
from anygame_server.backend import Options
from anygame_server.restyler import hardware, networks
from anygame_server.restyler.h3.layout import HUB_ID, REPOSITORY
from anygame_server.restyler.h3.licence import URL, require_licence
from anygame_server.restyler.h3.settings import PRESETS, H3Settings
from anygame_server.restyler.weights import Weights
from anygame_server.service.registry import open_offline
from support.frames import make_frame
from support.tiny_h3 import save_lora


@pytest.fixture(autouse=True)
def no_hub(monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    for name in ("snapshot_download", "hf_hub_download"):
        monkeypatch.setattr(huggingface_hub, name, lambda *_, **__: pytest.fail("the hub was asked"))


@pytest.fixture
def machine(monkeypatch):
    def pretend(gpu, ram):
        found = hardware.Machine("cuda" if gpu else "cpu", gpu, ram)
        monkeypatch.setattr(hardware, "this_machine", lambda device: found)

    return pretend


@pytest.fixture
def copy(tiny_settings, tmp_path):
    return shutil.copytree(tiny_settings("h3")["weights"], tmp_path / "my modèl [1]")


@pytest.mark.parametrize("backend", ["h3", "vace"])
def test_a_laptop_is_told_what_it_lacks(backend, machine):
    machine(0, 16)
    with pytest.raises(AnygameError, match=r"needs an NVIDIA GPU of at least \d+ GB.*--server.*look backend"):
        open_offline(backend, Options())


def test_the_best_preset_that_fits_is_chosen(machine, monkeypatch):
    def choose(gpu, ram, wanted="auto", **settings):
        machine(gpu, ram)
        return hardware.choose_preset(Weights(HUB_ID, REPOSITORY), PRESETS, wanted, H3Settings(**settings))[1]

    monkeypatch.setattr("anygame_sdk.extras.find_spec", lambda name: True)
    assert [choose(*m) for m in [(190, 250), (85, 250), (25, 135), (17, 135)]] == list(PRESETS)
    with pytest.raises(AnygameError, match=r"90 GB of RAM\. This machine has 25 GB and 33 GB"):
        choose(25, 33)
    with pytest.raises(AnygameError, match="memory=resident needs"):
        choose(85, 250, "resident")
    assert choose(12, 33, skip_checks=True) == "minimal"
    monkeypatch.setattr("anygame_sdk.extras.find_spec", lambda name: name != "torchao")
    with pytest.raises(MissingExtraError, match=r"torchao.*'gpu' extra"):
        choose(25, 135)


def test_missing_libraries_name_the_extra(monkeypatch):
    monkeypatch.setattr("anygame_sdk.extras.find_spec", lambda name: name != "diffusers")
    with pytest.raises(MissingExtraError, match="'diffusion' extra"):
        open_offline("vace", Options())


def test_the_licence_is_accepted_once(machine):
    machine(85, 250)
    with pytest.raises(AnygameError, match=f"{URL}.*--accept-licence") as refusal:
        open_offline("h3", Options())
    assert len(str(refusal.value)) < 600  # or the service would cut it short
    require_licence(Weights(HUB_ID, REPOSITORY), accepted=True)
    require_licence(Weights(HUB_ID, REPOSITORY), accepted=False)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"window": "100"}, "takes 22, 39, 56 and so on up to 345"),
        ({"size": "720p"}, "as in 960x544"),
        ({"steps": "0"}, "The setting steps is '0'"),
        ({"device": "cuda:99"}, "NVIDIA GPUs"),
        ({"weights": "/no/such/folder"}, "is not a folder"),
        ({"lora": "mine.safetensors"}, "no LoRA file"),
        ({"lora": __file__}, "not a whole .safetensors file"),
    ],
)
def test_a_bad_setting_is_explained(tiny_settings, settings, message):
    with pytest.raises(AnygameError, match=message):
        open_offline("h3", Options(settings=tiny_settings("h3") | settings))


def test_a_folder_that_is_not_whole_is_refused(copy):
    def refused(message):
        with pytest.raises(AnygameError, match=message):
            open_offline("h3", Options(settings={"weights": str(copy)}))

    file = copy / "vae" / "diffusion_pytorch_model.safetensors"
    file = file.rename(file.with_stem(f"{file.stem}-00001-of-00002"))
    refused("lacks some of the 2 files of vae")
    file.write_bytes(file.read_bytes()[:-10])
    refused("damaged or unfinished vae/")
    shutil.rmtree(copy / "audio_scheduler")
    refused("has no audio_scheduler/")


def test_a_missing_tensor_is_not_filled_with_noise(copy):
    file = copy / "text_encoder" / "model.safetensors"
    save_file(
        {k: v.clone() for k, v in load_file(file).items() if ".layers.7." not in k}, file, {"format": "pt"}
    )
    with pytest.raises(AnygameError, match=r"text_encoder lacks \d+ of"):
        networks.load_part(copy, REPOSITORY, "text_encoder")


def test_a_hub_model_is_downloaded_only_if_it_fits(copy, tmp_path, monkeypatch):
    names, fetched = [f.relative_to(copy).as_posix() for f in copy.rglob("*.*")], []

    def download(hub_id, name):
        fetched.append(name)
        (tmp_path / "snapshot" / name).parent.mkdir(parents=True, exist_ok=True)
        return shutil.copy(copy / name, tmp_path / "snapshot" / name)

    def listing(size):
        files = [SimpleNamespace(filename=name, file_size=size, will_download=True) for name in names]
        monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, dry_run, **__: dry_run and files)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    listing(10**15)
    with pytest.raises(AnygameError, match=r"GB free\. Make room, or set HF_HOME"):
        Weights("me/mine", REPOSITORY).fetch()
    assert not fetched
    listing(1000)
    assert Weights("me/mine", REPOSITORY).fetch() == Path(tmp_path, "snapshot")
    assert set(fetched) == set(names)


@pytest.mark.parametrize(
    ("backend", "sampler"), [("h3", "h3.sampling.denoise"), ("vace", "vace.pipeline.sample")]
)
def test_running_out_of_memory_says_what_to_lower_and_the_next_job_runs(
    backend, sampler, tiny_settings, monkeypatch
):
    def exhausted(*_, **__):
        raise torch.cuda.OutOfMemoryError("CUDA out of memory")

    def run():
        return next(
            open_offline(backend, Options(settings=tiny_settings(backend))).render_clip([make_frame()])
        )

    with monkeypatch.context() as patch, pytest.raises(AnygameError, match="memory=offload or --set size="):
        patch.setattr(f"anygame_server.restyler.{sampler}", exhausted)
        run()
    assert run().shape == (64, 96, 3)


@pytest.mark.parametrize("backend", ["h3", "vace"])
def test_a_full_size_model_runs_in_half_precision(backend, tiny_settings, tmp_path, monkeypatch):
    asked, lora = [], save_lora(tmp_path / "published.safetensors")
    monkeypatch.setattr("anygame_server.restyler.weights.FULL_SIZE", 0)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *name: asked.append(name) or lora)
    monkeypatch.setattr(networks, "_kept", {})
    settings = {"memory": "offload", "skip_checks": True} | (
        {"accept_licence": True} if backend == "h3" else {}
    )
    renderer = open_offline(backend, Options(settings=tiny_settings(backend) | settings, caption="clay"))
    assert next(renderer.render_clip([make_frame()])).std() > 1
    (pipeline,) = networks._kept.values()
    assert pipeline.text_encoder.dtype == torch.bfloat16
    assert asked == [("AlayaLab/AnyGameRenderer", "anygamerenderer_lora.safetensors")] * (backend == "h3")
