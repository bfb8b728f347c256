"""Other users of the machine get nothing from a server. A second config folder stands in for one."""

import os
import re
import shutil
import socket
import stat
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import grpc
import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.client import invites, secret_files
from anygame_sdk.client.address import Address
from anygame_sdk.client.channel import check_server
from anygame_sdk.client.embedded import FOLDER_PREFIX, EmbeddedServer, job_folder, job_folders
from anygame_sdk.errors import ServerError
from anygame_sdk.folders import cache_folder
from anygame_server import logs
from anygame_server.service.identity import new_keys, own_keys
from anygame_server.service.workspaces import workspace
from support.frames import write_clip
from support.servers import AGR, bare_channel, call, child, eventually, local_server, served

posix_only = pytest.mark.skipif(os.name != "posix", reason="reads file modes")
RESTYLE = ["restyle", "run.agr", "--backend", "passthrough", "-o", "run.mp4"]
FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip("run.agr", 2)
    before = os.umask(0)
    yield
    os.umask(before)


def agr(*words, status=0, **options):
    result = CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result.output


def as_another_user(*words):
    return agr(
        *words,
        status=1,
        env={name: str(Path("other").absolute()) for name in ("ANYGAME_CONFIG", "ANYGAME_CACHE")},
    )


def open_to_others(path):
    """The files in `path` that another user could read or change."""
    if not stat.S_IMODE(path.stat().st_mode) & 0o077:
        return []
    return (
        [file for each in path.iterdir() for file in open_to_others(each)] if path.is_dir() else [path.name]
    )


def test_a_restyles_embedded_server_lets_only_its_owner_in():
    job = re.search(r"jobs fetch (\w+)", agr(*RESTYLE, "--detach"))[1]
    with EmbeddedServer(folder=job_folders()[0]) as server:
        eventually(lambda: not (server.address and server.is_borrowed) or server.restart())
        address, access = server.address, server.address.access
        for words in (["list"], ["cancel", job], ["fetch", job, "-o", "taken.mp4"]):
            said = as_another_user("jobs", *words, "--server", address)
            assert "is not yours" in said and "agr join" in said and access.token not in said
        with bare_channel(address, access) as channel:
            for method in ("ListJobs", "Fetch", "Cancel", "Live"):
                assert call(channel, f"/anygame.v1.Render/{method}")[0] == grpc.StatusCode.UNAUTHENTICATED
            assert call(channel, "/grpc.health.v1.Health/Check")[0] == grpc.StatusCode.OK
        assert job in agr("jobs", "--server", f"localhost:{address.port}")
        agr("jobs", "watch", job)  # which borrows the server
        assert access.token not in f"{address!r} {server.process.args} {(server.folder / 'log').read_text()}"
    with EmbeddedServer(folder=server.folder) as later:
        assert later.address.access.token != access.token
    agr("jobs", "fetch", job, "-o", "run.mp4")


def test_serve_lets_its_owner_in_by_any_name_for_loopback_and_nobody_else(tmp_path):
    hosts = ["127.0.0.1", "localhost", "LocalHost.", "127.1", "[::ffff:127.0.0.1]"]
    with suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
        hosts.append("[::1]")
    with served(tmp_path) as (_, address):
        for host in hosts:
            assert agr("jobs", "--server", f"{host}:{Address.parse(address).port}") == "No jobs.\n"
        assert "is not yours" in as_another_user(*RESTYLE, "--server", address)
        assert agr("jobs", "--server", address) == "No jobs.\n"


def test_whatever_takes_over_a_port_is_sent_no_call():
    with local_server() as server:
        check_server(address := Address.parse(server), 30)
    events = []
    with local_server(address.port, keys=new_keys()), logs.listening(lambda name, _: events.append(name)):
        assert "nothing was sent" in agr(*RESTYLE, "--server", server, status=1)
        with pytest.raises(
            ServerError, match="nothing was sent"
        ):  # had it come between the look and the call
            check_server(address, 30, own_keys().access)
        assert events == []


def test_a_server_without_tls_is_told_nothing_and_cannot_be_joined():
    own_keys()
    plain = grpc.server(ThreadPoolExecutor(1))
    address = Address("127.0.0.1", plain.add_insecure_port("127.0.0.1:0"))
    plain.start()
    try:
        assert "older `agr serve`" in agr(*RESTYLE, "--server", address, status=1)
        assert "No team's server answers" in agr("join", new_keys().access.invite(address), status=1)
    finally:
        plain.stop(0).wait()


def test_serving_on_a_port_keeps_a_server_that_was_joined_there():
    keys = new_keys()
    with local_server(keys=keys) as server:
        agr("join", input=keys.access.invite(address := Address.parse(server)))
    with child([*AGR, "serve", "--port", address.port]) as process:
        assert server in process.stdout.readline()
        agr("jobs", "--server", server)
    assert invites.access_to(address) == keys.access


def test_servers_that_start_at_once_agree_on_their_keys():
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: own_keys(), range(8))) == {own_keys()}


@posix_only
def test_a_store_in_an_open_folder_is_closed_though_version_1_left_it_open():
    (store := Path("store")).mkdir()
    (store / "blobs").mkdir()
    shutil.copyfile(FIXTURES / "v1.jobs.sqlite", store / "jobs.sqlite")
    with socket.create_server(("127.0.0.1", 0)) as free:
        metrics = free.getsockname()[1]
    with child([*AGR, "serve", "--port", 0, "--store", store, "--metrics-port", metrics]) as process:
        agr(*RESTYLE, "--server", re.search(r"127\.0\.0\.1:\d+", process.stdout.readline())[0])
        assert str(secret_files.folder() / "metrics.token") in process.stdout.readline()
    assert open_to_others(store) == ["port"]
    assert {stat.S_IMODE(file.stat().st_mode) for file in secret_files.folder().iterdir()} == {0o600}


@posix_only
def test_nothing_in_the_cache_is_open():
    for name in ("jobs", "unfinished"):  # as an earlier release left them
        (cache_folder() / name).mkdir(parents=True)
        (cache_folder() / name / "old").touch()
    (job_folder("run.mp4", {}) / "new").touch()
    with workspace("key") as folder:
        folder.mkdir()
        (folder / "window.npy").touch()
        assert open_to_others(cache_folder()) == []


def test_the_next_run_clears_away_a_killed_servers_folder_and_no_other(tmp_path, monkeypatch):
    (temp := tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temp))
    monkeypatch.setenv("TMPDIR", str(temp))
    old, starting, notes = (temp / f"{FOLDER_PREFIX}{name}" for name in ("a" * 8, "b" * 8, "my_notes"))
    for each in (old, starting, notes):
        each.mkdir()
        (each / ("notes" if each == notes else "log")).touch()
    os.utime(old, (0, 0))
    os.utime(notes, (0, 0))
    with EmbeddedServer(beside_game=True) as killed, EmbeddedServer(beside_game=True) as alive:
        assert killed.address != alive.address
        killed.process.kill()
        killed.process.wait()
        agr(*RESTYLE)
        assert set(temp.iterdir()) == {alive.folder, starting, notes}
        check_server(alive.address, 30)
