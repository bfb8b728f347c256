"""A shared server's jobs, whose processes crash, hang and are killed."""

import os
import sys
import threading
from contextlib import closing, contextmanager

import psutil
import pytest

from anygame_sdk.client.address import Address
from anygame_sdk.client.jobs import JobClient, JobOptions
from anygame_sdk.client.style import ArtDirection
from anygame_sdk.errors import ServerError
from anygame_sdk.proto.render_pb2 import Job
from anygame_sdk.video import open_pictures
from anygame_server.service import jobs as jobs_module
from anygame_server.service import queues, registry
from anygame_server.service.jobs import Hosting, Jobs
from anygame_server.service.local import restyle_file
from anygame_server.service.server import serving
from support.frames import write_clip
from support.kills import Server, contents, noisy_clip, run_with_kills
from support.moody import MOODY, MOODY_AGR
from support.servers import eventually, is_gone

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the backend signals itself")


class Team:
    def __init__(self, address, folder):
        self.address, self.out = address, folder / "out"
        self.client, self._clip = JobClient(address), write_clip(folder / "run.agr", 2)

    def submit(self, mood, backend="moody"):
        seen = []
        client = JobClient(self.address, JobOptions(fresh=True, detach=True, on_job=seen.append))
        client.restyle(self._clip, self.out, backend=backend, direction=ArtDirection(prompt=mood))
        return seen[0]

    def run(self, mood):
        """The process that did it."""
        (note,) = self.client.follow(self.submit(mood), self.out)
        return psutil.Process(int(note.split()[-1]))

    def started(self, mood):
        job = self.submit(mood)
        stage = eventually(lambda: "process" in (stage := self.client.jobs()[-1].stage) and stage, 120)
        return job, psutil.Process(int(stage.split()[-1]))


@contextmanager
def shared_server(folder):
    jobs = Jobs(folder / "store", Hosting(shared=True))
    with serving(Address("127.0.0.1", 0), jobs) as address:
        yield Team(address, folder), jobs


@pytest.fixture(autouse=True)
def moody(monkeypatch):
    monkeypatch.setitem(registry.BACKENDS, "moody", MOODY)
    monkeypatch.setattr(queues, "LOW_MEMORY", 0)


@pytest.fixture
def team(tmp_path):
    with shared_server(tmp_path) as (team, _):
        yield team


@pytest.mark.parametrize(
    ("mood", "words"),
    [("segfault", r"crashed \(Segmentation fault.*lower"), ("killed", "memory ran out. Lower the game's")],
)
def test_a_job_that_keeps_killing_its_worker_fails_alone(team, tmp_path, mood, words):
    bad, good = team.submit(mood), team.submit("calm")
    with pytest.raises(ServerError, match=words):
        team.client.follow(bad, team.out)
    assert not team.out.exists()
    team.client.follow(good, team.out)
    assert len(open_pictures(team.out)) == 2
    eventually(lambda: not list((tmp_path / "store/blobs/scratch").iterdir()))


def test_running_out_of_memory_says_what_to_lower_and_the_next_job_runs(team):
    with pytest.raises(ServerError, match=r"ran out of memory\. Lower the game's window size"):
        team.run("greedy")
    team.run("calm")
    assert len(open_pictures(team.out)) == 2


def test_a_model_stays_loaded_until_its_memory_is_wanted(tmp_path, monkeypatch):
    with shared_server(tmp_path) as (team, jobs):
        first = team.run("calm")
        assert team.run("calm") == first
        second = team.run("jealous")
        assert second != first and is_gone(first)
        with jobs.giving_way("look"):
            eventually(lambda: second.nice() == min(psutil.Process().nice() + 10, 19))
            assert not is_gone(second)
        with jobs.giving_way("framediffuser"):
            eventually(lambda: is_gone(second))
        third = team.run("calm")
        monkeypatch.setattr(queues, "LOW_MEMORY", 1.1)
        eventually(lambda: is_gone(third) and not jobs.figures()["workers"])


def test_cancelling_spares_a_worker_that_listens_and_kills_one_that_is_stuck(tmp_path, monkeypatch):
    monkeypatch.setitem(jobs_module.GRACE, "long", 2)
    with shared_server(tmp_path) as (team, _):
        job, worker = team.started(f"until {tmp_path / 'never'}")
        assert team.client.cancel(job.id).state == Job.STATE_CANCELLED
        job, same = team.started("stuck")
        team.client.cancel(job.id)
        eventually(lambda: is_gone(worker))
        assert same == worker


def test_a_job_outlives_one_kill_of_its_worker_and_a_stop_of_its_server(tmp_path):
    with shared_server(tmp_path) as (team, _):
        job, first = team.started(f"until {tmp_path / 'go'}")
        first.kill()
        eventually(lambda: str(first.pid) not in (it := team.client.jobs()[0].stage) and "process" in it, 120)
        second = psutil.Process(int(team.client.jobs()[0].stage.split()[-1]))
    assert is_gone(second)
    (tmp_path / "go").touch()
    with shared_server(tmp_path) as (team, _):
        team.client.follow(job, team.out)
    assert len(open_pictures(team.out)) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker ends when its backend lets it")
def test_a_killed_server_leaves_no_worker_even_if_it_is_stuck(tmp_path):
    with closing(Server(tmp_path / "store", [sys.executable, "-c", MOODY_AGR])) as server:
        _, worker = Team(Address("127.0.0.1", server.port), tmp_path).started("stuck")
        threading.Event().wait(0.1)  # its report is answered, and it takes the lock
        server.kill()
    assert is_gone(worker)


def test_kills_during_upload_work_and_download_change_no_output(tmp_path):
    clips = {
        name: noisy_clip(tmp_path / f"{seed}.agr", seed, 24, (256, 192))
        for seed, name in enumerate(["a.mp4", "b"])
    }

    def restyling(name):
        return lambda client, folder, report: client.restyle(
            clips[name], folder / name, backend="passthrough", on_progress=report
        )

    aimed, _ = run_with_kills(tmp_path / "killed", list(map(restyling, clips)), kills=4, seed=1)
    assert aimed["upload"] and aimed["download"]
    for name, clip in clips.items():
        restyle_file(clip, tmp_path / name, backend="passthrough")
        assert contents(tmp_path / "killed" / name) == contents(tmp_path / name)
