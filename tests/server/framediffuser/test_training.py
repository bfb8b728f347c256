import signal
from dataclasses import replace

import pytest
import torch
from click.testing import CliRunner
from safetensors.torch import load_file

from anygame_cli import main
from anygame_server.framediffuser.card import read_card
from anygame_server.framediffuser.checkpoint import load_checkpoint
from anygame_server.framediffuser.presets import PRESETS
from anygame_server.framediffuser.training.choices import chosen
from anygame_server.framediffuser.training.history import Cue, History
from anygame_server.framediffuser.training.recipes import RECIPES, Conditioning
from anygame_server.framediffuser.training.sources import FrameSource
from anygame_server.framediffuser.training.tasks import Denoising, Distilling
from anygame_server.framediffuser.training.trainer import Trainer, new_model, read_frames
from anygame_server.training import Draw, TrainingRun, TrainingStage, train
from support import tiny_framediffuser as tiny
from support.frames import write_clip

BRIEF = {"stage1": 2, "stage2": 2, "stage3": 4, "distil": 2, "batch": 2, "pools": 2, "pool_steps": 1}


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clip") / "run.agr", 9, size=tiny.SIZE, target=True)


@pytest.fixture(scope="module")
def data(clip):
    return read_frames([FrameSource(clip)], None, tiny.COMPACT.card, TrainingRun(clip.parent))


def agr(*arguments):
    return CliRunner().invoke(main, ["train", "framediffuser", *map(str, arguments)])


def trained(data, folder, report=lambda *_: None, **settings):
    torch.manual_seed(0)
    recipe = chosen("compact", {**BRIEF, "autoencoder": 2, **settings})[1]
    model = new_model(tiny.COMPACT)
    Trainer(recipe, *data, TrainingRun(folder, validations=0, report=report)).train(model, tiny.COMPACT.rank)
    return model


def test_sd15_has_the_published_recipe():
    recipe = RECIPES["sd15"]
    assert [recipe.stage(f"stage{number}") for number in (1, 2, 3)] == [
        TrainingStage("stage1", 40_000, {"controlnet": 2e-5}, 8, warmup=2000, weight_decay=0.01),
        TrainingStage("stage2", 10_000, {"lora": 2e-4}, 8, warmup=1000, weight_decay=0.01),
        TrainingStage(
            "stage3", 30_000, {"lora": 5e-5, "controlnet": 2e-5}, 8, warmup=1000, weight_decay=0.01
        ),
    ]
    shares = recipe.conditioning
    assert (shares.noise, shares.generated, shares.pool, shares.pool_steps) == (0.2, 0.5, 500, 40)
    assert (30_000 / shares.pools, recipe.micro_batch) == (2000, 2)


def test_the_command_trains_each_stages_parts_on_a_frozen_base_and_distils(
    clip, tiny_settings, tmp_path, monkeypatch
):
    monkeypatch.setitem(PRESETS, "sd15", replace(PRESETS["sd15"], widths=tiny.WIDTHS, rank=4))
    base, out = read_card(clip.parent / tiny_settings("framediffuser")["weights"]).base, tmp_path / "my model"
    flags = [
        clip,
        "-o",
        out,
        "--base",
        base,
        "--size=48x32",
        "--prompt=Snow",
        "--validations=0",
        "--set=depth=log",
    ]
    flags += [f"--set={key}={value}" for key, value in {**BRIEF, "distil": 1}.items()]
    result = agr(*flags, "--distil=2")
    assert result.exit_code == 0, result.output

    def parts(stage):
        names = [
            name for name in load_file(out / stage / "checkpoint.safetensors") if not name.endswith("text")
        ]
        return {"lora" if ".lora_" in name else name.removeprefix("weights/").split(".")[0] for name in names}

    assert parts("stage1") == {"controlnet", "embedding"}
    assert parts("stage2") == {"lora"}
    assert parts("stage3") == {"controlnet", "embedding", "lora"}
    teacher, student = load_checkpoint(out), load_checkpoint(out / "2-step")
    assert (teacher.card.prompt, teacher.card.conventions.depth, teacher.card.cold_start) == (
        "Snow",
        "log",
        True,
    )
    assert student.card == teacher.card.model_copy(update={"steps": 2, "distilled": True})
    assert teacher.lora_parameters()["unet.conv_in.lora_B.weight"].any()
    assert not torch.equal(student.embedding[0].weight, teacher.embedding[0].weight)
    assert "prompt was 'Snow' and is now 'Rain'" in agr(*flags, "--prompt=Rain").output


def test_a_run_stopped_while_self_conditioning_resumes_to_the_same_files(data, tmp_path):
    def stop(stage, share):
        if (stage, share) == ("Training stage3", 0.75):
            signal.raise_signal(signal.SIGINT)

    trained(data, tmp_path / "whole", generated=1)
    with pytest.raises(KeyboardInterrupt):
        trained(data, tmp_path / "broken", stop, generated=1)
    assert "task/pictures" in load_file(tmp_path / "broken/stage3/checkpoint.safetensors")
    assert not (tmp_path / "broken/controllora.safetensors").exists()
    trained(data, tmp_path / "broken", generated=1)
    files = [path.relative_to(tmp_path / "whole") for path in (tmp_path / "whole").rglob("*[la].safetensors")]
    assert len(files) == 4
    assert all(
        (tmp_path / "whole" / name).read_bytes() == (tmp_path / "broken" / name).read_bytes()
        for name in files
    )


def test_compact_learns_to_paint_from_the_gbuffer(data, tmp_path):
    model = trained(data, tmp_path, autoencoder=60, stage1=50, rate_scale=4).requires_grad_(False)
    task = Denoising(model, *data, Conditioning(), RECIPES["compact"].stage("stage3"))
    validation, truth = task.validate(), data[1].pictures([0])
    flat = -10 * (truth - truth.mean((2, 3), keepdim=True)).square().mean().log10()
    assert validation.scores["psnr"] > flat + 1
    assert validation.pictures["frames"].shape == (3 * 32, 48, 3)


def test_distilling_brings_one_step_nearer_to_the_teacher_and_leaves_it_alone(data, tmp_path):
    torch.manual_seed(0)
    teacher = tiny.as_if_trained(tiny.COMPACT.random_model())
    teacher.card = teacher.card.model_copy(update={"steps": 3})
    stage = TrainingStage("distil", 8, {"lora": 5e-4, "controlnet": 5e-4}, batch=4)
    task = Distilling(teacher, 1, *data, Conditioning(), stage)

    @torch.no_grad()
    def measure():
        picture = History(teacher, data[0], Conditioning()).render([Cue(0)], Draw(1, "test", 0), 1)
        return task.loss([Draw(1, "test", step) for step in range(4)]), picture

    gap, picture = measure()
    train(task, stage, TrainingRun(tmp_path, validations=0))
    later_gap, later_picture = measure()
    assert later_gap < 0.9 * gap
    assert torch.equal(later_picture, picture)
    assert task.student.vae.decoder[0].weight is teacher.vae.decoder[0].weight


@pytest.mark.skipif(torch.accelerator.is_available(), reason="there is a GPU")
def test_sd15_on_a_cpu_is_refused_before_any_download(clip, tmp_path):
    assert "add --preset compact" in agr(clip, "-o", tmp_path / "out").output


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--set", "stage1"], "is not NAME=VALUE"),
        (["--set", "autoencoder=5"], "has no setting 'autoencoder'. It has: stage1"),
        (["--set", "stage1=0"], "'0' will not do for stage1"),
        (["--set", "noise=nan"], "will not do for noise"),
        (["--set", "normals=tangent"], "'world', 'view' or 'z-up'"),
        (["--size", "500x500"], "multiple of 8"),
        (["--preset", "compact", "--validation", "nowhere.agr"], "nowhere.agr"),
        (["--size", "big"], "such as 512x288"),
        (["--preset", "compact", "--prompt", "Snow"], "takes no prompt"),
        (["--target", "a", "--target", "b"], "one --target for each clip"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_written(clip, tmp_path, flags, message):
    result = agr(clip, "-o", tmp_path / "out", *flags)
    assert result.exit_code in (1, 2)
    assert message in " ".join(result.output.split())
    assert not (tmp_path / "out").exists()
