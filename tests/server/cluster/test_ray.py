"""A real Ray cluster on loopback, whose workers run in another folder than the command."""

import json
import os
import socket
from contextlib import suppress
from importlib.util import find_spec

import psutil
import pytest

from anygame_server.cluster.file_chunks import CHUNK_BYTES
from support.commands import agr, files_in
from support.frames import write_clip
from support.ray_cluster import GPUS, ray_cluster
from support.servers import AGR, child, eventually

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the cluster extra")
DEADLINE = 600


@pytest.fixture(scope="module")
def cluster():
    with ray_cluster() as running:
        yield running


def kill_a_writing_worker(cluster):
    """Stopped first, so that it is sure to be in the middle of a file."""
    for work in cluster.folder.glob(".anygame-*/work"):
        pid = int(work.parent.name.split(".")[2])
        with suppress(psutil.NoSuchProcess, FileNotFoundError):
            if any(work.rglob("*.part")) and cluster.process in (worker := psutil.Process(pid)).parents():
                worker.suspend()
                if any(work.rglob("*.part")):
                    worker.kill()
                    return True
                worker.resume()


def run_with_a_kill(cluster, folder, *arguments):
    with child([*AGR, *arguments, "--ray", cluster.address], env=cluster.env, cwd=folder) as command:
        eventually(lambda: command.poll() is not None or kill_a_writing_worker(cluster), DEADLINE)
        out, said = command.communicate(timeout=DEADLINE)
    assert command.returncode == 0 and said.count("Attempt 2 of 3 will follow. The worker died.") == 1, said
    return out


def test_a_batch_survives_a_killed_worker_and_equals_a_local_run(cluster, tmp_path):
    lines = [
        {"clip": "../run é.agr", "out": "neon.mp4", "look": "neon", "config": "../agr.toml"},
        {"clip": "../run é.agr", "out": "ink.mp4", "look": "ink"},
        {"clip": "../run é.agr", "out": "frames", "backend": "passthrough"},
    ]
    write_clip(tmp_path / "run é.agr", 60)
    (tmp_path / "agr.toml").write_text('[casting.kinds]\nTree = "Skeleton"\n')
    for name in ("here", "there"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "jobs.jsonl").write_text("\n".join(map(json.dumps, lines)))
    out = run_with_a_kill(cluster, tmp_path / "there", "batch", "jobs.jsonl")
    assert out == agr("batch", tmp_path / "here/jobs.jsonl", "--workers", 1).stdout
    assert out == "3 made, 0 already there, 0 failed.\n"
    assert files_in(tmp_path / "there") == files_in(tmp_path / "here")
    again = agr("batch", tmp_path / "there/jobs.jsonl", "--ray", cluster.address)
    assert again.stdout == "0 made, 3 already there, 0 failed.\n"


def test_a_paired_set_survives_a_killed_worker_and_equals_a_local_one(cluster, tmp_path):
    write_clip(tmp_path / "run.agr", 60, fps=24, target=True)
    options = ["--no-samples", "--mix", "1/0/0", "--frames", 24, "--size", "96x64"]
    out = run_with_a_kill(cluster, tmp_path, "dataset", "run.agr", "-o", "there", *options)
    assert "games           4" in out
    agr("dataset", tmp_path / "run.agr", "-o", tmp_path / "here", *options)
    assert files_in(tmp_path / "there") == files_in(tmp_path / "here")


def test_each_gpu_keeps_one_worker_files_are_sent_and_weights_are_not(cluster, tmp_path):
    if not find_spec("diffusers"):
        pytest.skip("a worker with a model asks for the diffusion extra")
    (tmp_path / "input").write_bytes(contents := os.urandom(CHUNK_BYTES + 5))
    with child([AGR[0], "-m", "support.chores", cluster.address, tmp_path], env=cluster.env) as command:
        out, said = command.communicate(timeout=DEADLINE)
    assert command.returncode == 0, said
    facts = [json.loads((tmp_path / f"results/{number}").read_text()) for number in range(1, 7)]
    workers = {each["pid"]: each["gpu"] for each in facts}
    assert sorted(workers.values()) == [str(gpu) for gpu in range(GPUS)]
    assert (tmp_path / "results/8").read_bytes() == contents and "whose copy is elsewhere" in out
    assert "Chore 7: The worker on" in out and "has no weights" in out
    assert not list(cluster.folder.glob(".anygame-*"))


def test_a_wrong_address_is_refused_without_waiting_for_ray(tmp_path):
    write_clip(tmp_path / "run.agr", 1)
    (path := tmp_path / "jobs.jsonl").write_text(
        '{"clip": "run.agr", "out": "a.mp4", "backend": "passthrough"}'
    )
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for form in ("", "ray://"):
            result = agr("batch", path, "--ray", f"{form}127.0.0.1:{deaf.getsockname()[1]}")
            assert result.exit_code == 1 and "No Ray cluster answers" in result.stderr
    assert "is not a Ray cluster's address" in agr("batch", path, "--ray", "").stderr
