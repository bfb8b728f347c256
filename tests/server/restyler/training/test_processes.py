import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file

from anygame_server.restyler.training.lora import train_lora
from anygame_server.training import TrainingRun
from support.training import paired_set
from support.training_process import RECIPE, two_stages

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the processes are forked, and use only CPUs")


@pytest.fixture(scope="module")
def runs(tmp_path_factory, tiny_settings):
    folder, model = tmp_path_factory.mktemp("processes"), Path(tiny_settings("h3")["weights"])
    alone = train_lora(
        paired_set(folder / "pairs"), model, RECIPE, TrainingRun(folder / "alone", validations=0)
    )
    for name in ("fsdp", "bf16"):
        shutil.copytree(folder / "alone" / "cache", folder / name / "cache")
    subprocess.run(
        [sys.executable, "-m", "support.training_process", folder, model],
        cwd=Path(__file__).parents[3],
        env={**os.environ, "OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""},
        check=True,
        timeout=600,
    )
    first, second = (json.loads((folder / f"{rank}.json").read_text()) for rank in "01")
    assert first == second
    return SimpleNamespace(folder=folder, alone=alone, **first)


def assert_same_lora(runs, name):
    ours, theirs = (load_file(runs.folder / each / "lora.safetensors") for each in ("alone", name))
    torch.testing.assert_close(theirs, ours, atol=1e-4, rtol=0)


def test_two_processes_give_the_loss_and_the_lora_of_one(runs):
    assert len(runs.alone) == 3
    assert runs.ddp == pytest.approx(runs.alone, rel=1e-5)
    assert_same_lora(runs, "ddp")


def test_the_fsdp_config_shards_each_block_and_stops_and_resumes_to_the_same_lora(runs):
    assert runs.sharded == ["FSDPMiniMaxH3TransformerBlock"]
    assert runs.fsdp == pytest.approx(runs.alone[1:], rel=1e-5)
    assert_same_lora(runs, "fsdp")
    assert (runs.folder / "fsdp" / "lora" / "held-out-000003.png").exists()


def test_fsdp_takes_a_bf16_base_under_a_float32_lora(runs):
    assert runs.bf16 != runs.ddp[:1]
    assert runs.bf16 == pytest.approx(runs.alone[:1], rel=0.02)


def test_two_processes_go_through_stages_as_one_does(runs, tmp_path):
    assert runs.stages == pytest.approx(two_stages(TrainingRun(tmp_path)), rel=1e-4)


def test_a_batch_that_cannot_be_shared_is_refused(runs):
    assert "A batch of 3 cannot be shared evenly by 2 processes" in runs.uneven
