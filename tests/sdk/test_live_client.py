import os
import signal
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from anygame_sdk.client import LiveClient
from anygame_sdk.client.address import Address
from anygame_sdk.client.invites import remember
from anygame_sdk.client.pacing import FramePacer
from anygame_sdk.client.spool import Spool
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_server.service.team import team_keys
from support.frames import make_frame
from support.servers import child, eventually, local_server, script_backend, served, styled

posix_only = pytest.mark.skipif(os.name != "posix", reason="stops a process with a signal")


def live(server, backend="passthrough", **options):
    return LiveClient(server=server, backend=backend, config=options.pop("config", Config()), **options)


def test_only_the_backends_passes_go_up_and_notes_come_back(monkeypatch, tmp_path):
    seen = []
    opened = script_backend(monkeypatch, lambda frame: seen.append(set(frame.stored)))
    (tmp_path / "my.look").write_bytes(b"weights")
    config = Config(descriptions={"Slime": "a blob"})
    with (
        local_server() as server,
        live(server, "scripted", look=str(tmp_path / "my.look"), config=config) as client,
    ):
        client.wait_ready(30)
        frame = make_frame()
        np.testing.assert_array_equal(styled(client, frame).picture, frame.stored["color"])
        assert seen[0] == {"color"}
        assert client.take_notes() == ["Knight is played by [hero]"]
        assert opened[0].options.look.read_bytes() == b"weights"
        assert opened[0].options.look.parent != tmp_path
        assert opened[0].options.config.descriptions == config.descriptions


@pytest.mark.parametrize("route", ["same machine", "tunnel", "remote"])
def test_a_large_noisy_frame_passes_both_ways(monkeypatch, route):
    frame = make_frame(size=(1920, 1080))
    frame.stored["color"] = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), np.uint8)
    keys = team_keys() if route == "remote" else None
    with local_server(keys=keys) as server:
        if keys:
            remember(Address.parse(server), keys.access)
        monkeypatch.setattr(Address, "is_loopback", route != "remote")
        if route == "tunnel":
            accept = Spool.accept
            monkeypatch.setattr(Spool, "accept", lambda name, token: accept(name + "elsewhere", token))
        with live(server) as client:
            np.testing.assert_array_equal(styled(client, frame).picture, frame.stored["color"])
            assert (client._stream._picture_spool is not None) == (route == "same machine")


def test_a_frame_is_held_until_it_would_arrive_near_the_end_of_the_render(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr("anygame_sdk.client.pacing.time", SimpleNamespace(perf_counter=lambda: clock.now))
    window = FramePacer()
    monkeypatch.setattr(window._changed, "wait", lambda s: setattr(clock, "now", clock.now + s + 1e-9))
    for index in range(40):  # each takes 20 ms to render and 8 to travel
        window.put(make_frame(index))
        sent = window.take(window.stream)
        clock.now += 0.028
        window.settle(sent.sequence, np.zeros(1), 0.02)
    began = clock.now
    for step in (0.016, 0):
        window.put(make_frame())
        window.take(window.stream)
        clock.now += step
    assert clock.now - began == pytest.approx(0.017, abs=1e-4)


def test_an_answer_settles_the_frames_that_the_server_skipped():
    window = FramePacer()
    for index in range(2):
        window.put(make_frame(index))
        sent = window.take(window.stream)
    window.settle(sent.sequence, np.zeros(1), 0.0)
    assert (window.latest.frame.index, window.dropped, window.unanswered_seconds()) == (1, 1, 0)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"backend": "nope"}, "no backend named 'nope'"),
        ({"backend": "look", "look": "nope"}, "no look named 'nope'"),
        ({"look": "missing.look"}, "no look file"),
    ],
)
def test_a_refusal_lasts(options, words):
    with local_server() as server, live(server, **options) as client:
        with pytest.raises(ServerError, match=words):
            client.wait_ready(30)
        assert words in client.error


@pytest.mark.parametrize("text", ["", "localhost", "http://localhost:1", "localhost:0", "localhost:99999"])
def test_a_bad_address_is_refused(text):
    with pytest.raises(ServerError, match="HOST:PORT"):
        Address.parse(text)


def test_a_malformed_frame_is_skipped_with_one_note():
    bad = make_frame()
    bad.size = (3, 3)
    with local_server() as server, live(server) as client:
        client.submit(bad)
        assert "Frame 0 cannot be styled" in eventually(client.take_notes)[0]
        assert styled(client, make_frame(1))


def test_the_client_outlives_its_server_and_reconnects():
    with local_server() as server:
        client = live(server)
        styled(client, make_frame(0))
    with client:
        assert "No server answers" in eventually(client.take_notes)[0]
        assert (client.latest(), client.error) == (None, None)
        assert server in client.trouble
        with local_server(Address.parse(server).port):
            styled(client, make_frame(1))
            assert client.trouble is None


@posix_only
def test_a_stopped_server_stalls_neither_the_game_nor_its_exit(tmp_path):
    game = """if True:
        import os, signal, sys
        from anygame_sdk.client import LiveClient
        from support.frames import *
        from support.servers import styled
        client = LiveClient(server=sys.argv[1], backend="passthrough", config=Config())
        styled(client, make_frame())
        os.kill(int(sys.argv[2]), signal.SIGSTOP)
        frame = make_frame(size=(1920, 1080))
        frame.stored["color"] = np.random.randint(0, 256, (1080, 1920, 3), np.uint8)
        for _ in range(100_000):
            client.submit(frame)
        client.close()
        print(client.dropped)"""
    with (
        served(tmp_path) as (server, address),
        child([sys.executable, "-c", game, address, server.pid]) as process,
    ):
        out, errors = process.communicate(timeout=60)
        server.send_signal(signal.SIGCONT)
        with live(address) as client:
            assert styled(client, make_frame())
    assert (process.returncode, errors) == (0, "")
    assert int(out) >= 99_999


def test_grpc_and_the_server_are_not_imported_before_connecting():
    code = "import sys, anygame_sdk.client; print({'grpc', 'anygame_server', 'av'} & set(sys.modules))"
    with child([sys.executable, "-c", code]) as process:
        assert process.stdout.read().strip() == "set()"
