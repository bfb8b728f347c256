"""Real child processes on this machine, with jobs that fail to order."""

import json
import os
import sys
from contextlib import nullcontext
from functools import partial
from types import SimpleNamespace

import psutil
import pytest

from anygame_sdk.errors import ServerError
from anygame_server.cluster import file_chunks, local
from anygame_server.cluster.actor import WorkerActor
from anygame_server.cluster.batch_job import BatchJob
from anygame_server.cluster.pool import run_in_turn, run_jobs, run_on
from anygame_server.cluster.queues import ModelQueues
from anygame_server.cluster.report import BatchReport
from anygame_server.cluster.weights import fingerprints, require_weights
from anygame_server.runner.work import Ended, Outcome, RequiredModel
from support import chores
from support.servers import eventually


def quiet(stage, share):
    pass


def scripts(tmp_path, *each):
    return [
        chores.job(number, tmp_path / "results", chores.scripted, str(tmp_path / str(number)), script)
        for number, script in enumerate(each, 1)
    ]


def results(tmp_path):
    return {path.name: path.read_text() for path in (tmp_path / "results").iterdir()}


def test_a_lost_worker_is_replaced_and_a_bad_job_fails_alone(tmp_path):
    batch_report = BatchReport("Line", (said := []).append)
    jobs = scripts(tmp_path, "die work", "refuse", "crash die crash", "work", "refuse")
    run_jobs(jobs, batch_report, quiet, None, 1)
    assert results(tmp_path) == {"1": "whole", "4": "whole"}
    assert [len((tmp_path / str(number)).read_text()) for number in range(1, 6)] == [2, 1, 3, 1, 1]
    assert batch_report.complaints() == [
        "Lines 2, 5: The clip is bad.",
        "Line 3: It failed 3 times. The backend failed with ZeroDivisionError: oops",
    ]
    assert said[0].startswith("Line 1: Attempt 2 of 3 will follow. The worker died.")
    assert sum("The same note." in line for line in said) == 1


def test_in_this_process_too_a_bad_job_fails_alone(tmp_path):
    run_in_turn(
        scripts(tmp_path, "refuse", "crash", "work"), batch_report := BatchReport("Pair", print), quiet
    )
    assert (results(tmp_path), list(batch_report.failures)) == ({"3": "whole"}, [1, 2])


def test_each_visible_gpu_keeps_one_model_in_one_process(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    monkeypatch.setattr(local, "find_spec", bool)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(cuda=SimpleNamespace(device_count=lambda: 2)))
    (meeting := tmp_path / "meeting").mkdir()
    jobs = [
        chores.job(
            number, tmp_path / "results", chores.whereabouts, name, meeting, model=RequiredModel(name, ())
        )
        for number, name in enumerate("abababc")
    ]
    run_jobs(jobs, BatchReport("Line", print), quiet, None, 8)
    facts = [json.loads(text) for text in results(tmp_path).values()]
    assert len(facts) == 7 and {each["gpu"] for each in facts} == {"3", "5"}
    assert all(len(set(each["held"])) == 1 for each in facts)
    assert max(len(each["held"]) for each in facts) > 1


def test_an_interrupt_ends_a_silent_worker_and_its_children_and_leaves_nothing(tmp_path):
    before, family = set(psutil.Process().children(recursive=True)), set()

    def interrupt(stage, share):
        family.update(set(psutil.Process().children(recursive=True)) - before)
        if len(family) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_jobs(scripts(tmp_path, "hang", "work"), BatchReport("Line", print), interrupt, None, 1)
    assert results(tmp_path) == {}
    eventually(lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in family))


class Stand:
    """A worker with no process, on a machine that may be unfit."""

    def __init__(self, starts, trouble=None):
        starts.append(self)
        self.trouble = trouble

    def prepare(self, model, hear):
        return self.trouble or Outcome(Ended.DONE)

    def run(self, work, folder, hear):
        return Outcome(Ended.DONE, [])

    def close(self):
        pass


def idle(*models):
    return [BatchJob(n, "", RequiredModel(name, ()), quiet, nullcontext) for n, name in enumerate(models, 1)]


@pytest.mark.parametrize(
    ("trouble", "tries"),
    [(Outcome(Ended.REFUSED, error="No weights."), 1), (Outcome(Ended.DIED, error="No start."), 3)],
)
def test_an_unfit_machine_spoils_no_job_that_another_can_run(trouble, tries):
    starts = []
    unfit, fit = partial(Stand, starts, trouble), partial(Stand, [])
    run_on(lambda *_: [unfit], idle(*"aaa"), alone := BatchReport("Line", print), quiet)
    assert (alone.complaints(), len(starts)) == ([f"Lines 1-3: {trouble.error}"], tries)
    run_on(lambda *_: [unfit, fit], idle(*"aaa"), helped := BatchReport("Line", print), quiet)
    assert (helped.done, helped.failures) == (3, {})


def test_places_spread_over_the_models_before_they_double_up():
    queues = ModelQueues(idle(*"aaaaaaaab"))
    assert [next(queues.turns(())).key for _ in range(4)] == list("abaa")


def test_an_actor_is_sent_each_input_once_and_keeps_only_so_much(tmp_path, monkeypatch):
    monkeypatch.setattr(file_chunks, "CHUNK_BYTES", 7)
    monkeypatch.setattr("anygame_server.cluster.actor.KEPT_BYTES", 40)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    actor, sent = WorkerActor(1), []
    for name in "abacdb":
        (path := tmp_path / f"{name} é").write_bytes(name.encode() * 14)
        work, inputs = file_chunks.pickled(partial(chores.echo, path))
        for lacking in actor.lacks(list(inputs)):
            sent.append(name)
            for chunk in file_chunks.chunks_of(inputs[lacking]):
                actor.receive(lacking, chunk)
        notes = actor.run(work, dict.fromkeys(inputs, str(path))).unwrap()
        assert notes == [f"Read {path}, whose copy is elsewhere."]
        assert b"".join(piece for part in iter(actor.result, None) for _, piece in part) == path.read_bytes()
    actor.close()
    assert sent == list("abcdb")


def test_weights_must_be_the_same_on_a_worker(tmp_path):
    for name in ("mine", "theirs"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "unet.safetensors").write_bytes(os.urandom(64))
    mine = fingerprints([str(tmp_path / "mine"), "someone/hub-id"])
    require_weights(mine)
    (wanted,) = mine.values()
    with pytest.raises(ServerError, match="has other files in"):
        require_weights({str(tmp_path / "theirs"): wanted})
