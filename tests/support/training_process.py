"""Two CPU processes that train together: `python -m support.training_process FOLDER MODEL`."""

import gc
import json
import os
import socket
import sys
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import torch
from accelerate import DistributedType, FullyShardedDataParallelPlugin
from accelerate.commands.launch import _validate_launch_command, launch_command_parser
from accelerate.state import AcceleratorState, PartialState
from accelerate.utils import prepare_multi_gpu_env

from anygame_server.datasets import open_dataset
from anygame_server.restyler.training import lora, task
from anygame_server.restyler.training.recipe import LoraRecipe
from anygame_server.training import TrainingError, TrainingRun, TrainingStage, train
from support.training import STAGE, Toy, interrupted

RECIPE = LoraRecipe(rank=2, rate=0.02, warmup=1, batch=4, epochs=6)


def two_stages(run):
    toy = Toy()
    return train(toy, TrainingStage("near", 2, {"near": 0.1}, batch=2), run) + train(toy, STAGE, run)


def join(rank, folder):
    loopback = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE="2", LOCAL_WORLD_SIZE="2")
    os.environ.update(GLOO_SOCKET_IFNAME=loopback, MASTER_ADDR="127.0.0.1")
    store = torch.distributed.FileStore(str(folder / "meeting"), 2)
    torch.distributed.init_process_group("gloo", store=store, rank=rank, world_size=2)


def use_shipped_fsdp_config():
    """Reads it as `accelerate launch` does. Accelerate shards only on GPUs, so that choice is made here."""
    config = files("anygame_server.restyler.training") / "fsdp.yaml"
    arguments = launch_command_parser().parse_args(
        ["--config_file", str(config), "--main_process_port=0", "x"]
    )
    environment = prepare_multi_gpu_env(_validate_launch_command(arguments)[0])
    assert environment["ACCELERATE_USE_FSDP"] == "true"
    os.environ.update({name: value for name, value in environment.items() if name.startswith("FSDP_")})
    AcceleratorState(cpu=True).fsdp_plugin = FullyShardedDataParallelPlugin()
    PartialState().distributed_type = DistributedType.FSDP


def main(rank, folder, model):
    join(rank, folder)
    dataset, results, sharded = open_dataset(folder / "pairs"), {}, set()

    def run(name, **options):
        return TrainingRun(folder / name, **{"micro_batch": 1, "validations": 0, **options})

    def watched(given, stage, run):
        losses = train(given, stage, run)
        sharded.update(type(part).__name__ for part in given.model.modules() if hasattr(part, "reshard"))
        return losses

    results["stages"] = two_stages(run("stages"))
    try:
        train(Toy(), replace(STAGE, batch=3), run("uneven"))
    except TrainingError as error:
        results["uneven"] = str(error)
    results["ddp"] = lora.train_lora(dataset, model, RECIPE, run("ddp"))
    use_shipped_fsdp_config()
    lora.train, task.SAMPLING_STEPS = watched, 1
    with suppress(KeyboardInterrupt):  # only one process hears it
        lora.train_lora(dataset, model, RECIPE, interrupted(run("fsdp"), 1 / 3 if rank else None))
    results["fsdp"] = lora.train_lora(dataset, model, RECIPE, run("fsdp", validations=2))
    results["bf16"] = lora.train_lora(
        dataset, model, replace(RECIPE, epochs=2), run("bf16", precision="bf16")
    )
    (folder / f"{rank}.json").write_text(json.dumps({**results, "sharded": sorted(sharded)}))
    torch.distributed.destroy_process_group()


if __name__ == "__main__":
    gc.freeze()  # or each collection walks all of the libraries
    # Forked, so that the libraries are imported once.
    torch.multiprocessing.start_processes(main, tuple(map(Path, sys.argv[1:])), 2, start_method="fork")
