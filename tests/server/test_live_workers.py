"""A shared server's live streams, whose backends crash and hang."""

import os
import re
import sys
import threading
from contextlib import ExitStack
from dataclasses import replace

import psutil
import pytest

from anygame_sdk.client import LiveClient
from anygame_sdk.client.address import Address
from anygame_sdk.client.style import ArtDirection
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_server.service import live, live_workers, queues, registry, servicer
from anygame_server.service.jobs import Hosting, Jobs
from anygame_server.service.server import serving
from support.frames import make_frame
from support.moody import MOODY, MOODY_AGR
from support.servers import child, eventually, is_gone, styled

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the backend calls the C library")

MODELS = {name: {"backend": "model", "weights": name} for name in ("a", "b")}


@pytest.fixture
def team(tmp_path, monkeypatch):
    """Opens streams on a server with two places. Each comes with the process that renders it."""
    monkeypatch.setitem(registry.BACKENDS, "light", replace(MOODY, light=True))
    monkeypatch.setitem(registry.BACKENDS, "model", replace(MOODY, client_settings=frozenset({"steps"})))
    monkeypatch.setattr(servicer, "MAX_STREAMS", 2)
    monkeypatch.setattr(queues, "LOW_MEMORY", 0)
    jobs, processes = Jobs(tmp_path, Hosting(shared=True)), []
    with serving(Address("127.0.0.1", 0), jobs, MODELS) as address, ExitStack() as clients:

        def play(backend, **direction):
            options = {"backend": backend, "config": Config(), "direction": ArtDirection(**direction)}
            client = clients.enter_context(LiveClient(server=str(address), **options))
            client.wait_ready(60)
            processes.append(process_of(client))
            return client, processes[-1]

        play.jobs = jobs
        yield play
    assert all(map(is_gone, processes))


def process_of(client):
    """The one that has most lately opened a renderer for it."""
    styled(client, make_frame())
    return psutil.Process(int(re.findall(r"process (\d+)", " ".join(client.take_notes()))[-1]))


def provoke(client, mood):
    client.submit(replace(make_frame(), title=mood))


def be_impatient(monkeypatch, **seconds):
    for name in ("LIGHT", "MODEL"):
        monkeypatch.setattr(live_workers, name, getattr(live_workers, name)._replace(**seconds))


def test_a_crash_or_a_hang_costs_its_own_stream_and_frees_its_place(team, monkeypatch):
    other, others_process = team("light")
    be_impatient(monkeypatch, frame=2)
    for mood, words in [
        ("segfault", r"The light backend ended this stream.*crashed \(Segmentation fault"),
        ("stuck", "The light backend gave no answer for 2 seconds"),
    ]:
        client, process = team("light")
        provoke(client, mood)
        styled(other, make_frame(1))
        assert re.search(words, eventually(lambda client=client: client.error))
        assert is_gone(process)
    styled(other, make_frame(2))
    assert not other.take_notes() and not is_gone(others_process)


def test_a_hung_worker_ends_soon_after_its_client_leaves(team, monkeypatch):
    be_impatient(monkeypatch, frame=600, unwanted=0.1)
    client, process = team("light")
    provoke(client, "asleep")
    eventually(lambda: client._pacer.unanswered_seconds() > 0.3)
    client.close()
    eventually(lambda: is_gone(process))


def test_a_crash_on_opening_or_in_a_change_is_told_to_its_client(team):
    with pytest.raises(ServerError, match="Segmentation fault"):
        team("light", prompt="stillborn")
    client, process = team("light")
    assert client.change(config=Config(descriptions={"mood": "calm"})) and process_of(client) == process
    with pytest.raises(ServerError, match="Segmentation fault"):
        client.change(config=Config(descriptions={"mood": "stillborn"}))
    provoke(client, "calm")
    assert "Segmentation fault" in eventually(lambda: client.error)


def test_streams_share_a_model_and_only_the_one_at_fault_is_lost(team, monkeypatch):
    be_impatient(monkeypatch, frame=2)
    other, process = team("model")
    for mood, words in [("segfault", "Segmentation"), ("asleep", "no answer"), ("broken", "CUDA error")]:
        client, shared = team("model", settings={"steps": "3"})
        assert shared == process
        provoke(client, mood)
        assert words in eventually(lambda client=client: client.error)
        process = process_of(other)
        assert is_gone(shared) and process != shared


def test_a_model_waits_for_the_next_stream_until_its_memory_is_wanted(team):
    def leave(client):
        client.close()
        eventually(lambda: not any(team.jobs._open_jobs.streams.values()))

    client, first = team("model")
    leave(client)
    client, again = team("model")
    assert again == first and not team.jobs.live_workers.unload_models()
    leave(client)
    client, second = team("model", model="b")
    assert is_gone(first)
    leave(client)
    assert team.jobs.live_workers.unload_models() and is_gone(second)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker needs the interpreter's lock to end")
def test_a_killed_server_leaves_no_worker_even_if_it_is_stuck(tmp_path):
    with child([sys.executable, "-c", MOODY_AGR, "serve", "--port", "0", "--store", tmp_path]) as server:
        address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]
        with LiveClient(server=address, backend="moody", config=Config()) as client:
            process = process_of(client)
            provoke(client, "stuck")
            eventually(lambda: client._pacer.unanswered_seconds() > 0.3)
            server.kill()
            eventually(lambda: is_gone(process))


def test_a_flood_of_frames_is_left_unread_behind_a_slow_renderer():
    read, is_full = [], threading.Event()

    def requests():
        while True:
            read.append(live.LiveRequest(frame={"frame": {"width": 8, "height": 8}}))
            if len(read) == live._MAX_WAITING:
                is_full.set()
            yield read[-1]

    arrivals = live._Arrivals(requests())
    assert is_full.wait(30)
    eventually(lambda: len(arrivals._waiting) == live._MAX_WAITING)
    arrivals.close()
    assert [len(messages) for messages, _ in arrivals] == [len(read)]
