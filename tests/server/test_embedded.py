import os
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from anygame_sdk import frozen
from anygame_sdk.client import LiveClient, connect
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from support.frames import make_frame, write_clip
from support.servers import TESTS, child, eventually, is_gone, styled

GAME = """if True:
    import os, signal, sys, time
    from anygame_sdk.client import LiveClient
    from support.frames import *
    from support.servers import styled
    for name in ("grpc", "numpy", "random", "anygame_server"):  # the game has loaded its own copies by now
        open(name + ".py", "w").write("raise SystemExit('a file of the game was imported')")
    client = LiveClient(backend="passthrough", config=Config())
    styled(client, make_frame(0))
    if os.name == "posix":  # what a terminal does on Ctrl-C, in a game that handles it
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        os.killpg(0, signal.SIGINT)
    styled(client, make_frame(1))
    print(client.take_notes(), flush=True)
    sys.stdin.read()"""


@pytest.fixture
def temp(tmp_path, monkeypatch):
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    return tmp_path / "temp"


def servers_of(pid=None):
    """On Windows, a game in a virtual environment is the child of a launcher."""
    found = []
    for each in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            if not is_gone(each) and "anygame_server" in each.cmdline():
                found.append(each)
    return found


@pytest.mark.parametrize("killed", [True, False], ids=["killed", "exits without closing"])
def test_it_ignores_the_games_surroundings_and_ends_with_it(tmp_path, temp, killed):
    with socket.create_server(("127.0.0.1", 0)) as silent_proxy:
        proxy = f"http://127.0.0.1:{silent_proxy.getsockname()[1]}"
        env = {"TMPDIR": str(temp), "PYTHONPATH": os.pathsep.join([".", TESTS])}
        env |= {"grpc_proxy": proxy, "http_proxy": proxy, "no_proxy": "", "no_grpc_proxy": ""}
        options = {"env": env, "cwd": tmp_path, "start_new_session": True, "stdin": -1}
        with child([sys.executable, "-c", GAME], **options) as game:
            assert game.stdout.readline() == "[]\n", game.stderr.read()
            (server,) = servers_of(game.pid)
            assert server.environ()["OPENBLAS_NUM_THREADS"] == "1"
            if not killed:
                assert (game.communicate(timeout=30), game.returncode) == (("", ""), 0)
    eventually(lambda: is_gone(server))
    assert not list(temp.iterdir())


def test_a_dead_server_is_replaced_and_a_hung_one_is_cleared_away(temp):
    with LiveClient(backend="passthrough", config=Config()) as client:
        styled(client, make_frame(0))
        servers_of()[0].kill()
        assert "Starting another" in eventually(client.take_notes)[0]
        styled(client, make_frame(1))
        servers_of()[0].suspend()
    assert (servers_of(), list(temp.iterdir())) == ([], [])


def test_closing_at_once_leaves_nothing(temp):
    client = LiveClient(config=Config())
    client.close()
    assert (servers_of(), list(temp.iterdir()), client.error) == ([], [], None)


def test_a_server_that_cannot_start_says_why(tmp_path, monkeypatch):
    (tmp_path / "grpc.py").write_text("raise ImportError('a broken install')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with LiveClient(config=Config()) as client, pytest.raises(ServerError, match="a broken install"):
        client.wait_ready(30)


@pytest.mark.skipif(os.name != "posix", reason="tells a kill by its signal")
def test_a_server_killed_during_a_job_says_what_to_lower(tmp_path):
    def kill(stage, share):
        for server in servers_of():
            server.send_signal(signal.SIGKILL)

    with connect(None) as client, pytest.raises(ServerError, match=r"was killed.*window size"):
        client.restyle(write_clip(tmp_path / "a.agr"), tmp_path / "a.mp4", on_progress=kill)
    assert [file.name for file in tmp_path.iterdir()] == ["a.agr"]


def test_the_sdk_never_names_the_server():
    files = [path for path in Path(frozen.__file__).parent.rglob("*") if path.is_file()]
    sources = [path for path in files if path.suffix != ".pyc"]
    assert len(sources) > 100
    assert [
        path for path in sources if b"anygame_server" in path.read_bytes() + bytes(path.name, "utf-8")
    ] == []


def test_with_no_server_registered_the_error_says_so(temp, monkeypatch):
    monkeypatch.setattr(frozen, "SERVER_GROUP", "nothing")
    with pytest.raises(ServerError, match="No render server is installed"), connect(None):
        pass
    with LiveClient(config=Config()) as client, pytest.raises(ServerError, match="No render server"):
        client.wait_ready(30)
    assert not list(temp.iterdir())
