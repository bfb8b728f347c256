"""`agr jobs`, and the ways in which a command leaves a job behind."""

import json
import os
import re
import select
import shlex
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.client.embedded import job_folders
from anygame_sdk.video import open_pictures
from support.frames import write_clip
from support.servers import AGR, TESTS, child, eventually, is_gone, local_server, script_backend

posix_only = pytest.mark.skipif(os.name != "posix", reason="sends signals")
WAITING = ["restyle", "my run.agr", "-o", "é.mp4", "--backend", "moody", "--prompt"]
SITE = """if True:
    import sys
    sys.path.append({tests!r})
    from anygame_sdk.client import embedded
    from anygame_server.service.registry import BACKENDS
    from support.moody import MOODY
    BACKENDS["moody"], embedded.WORTH_SECONDS = MOODY, {worth}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip("my run.agr", 2)


@pytest.fixture
def slow(tmp_path, monkeypatch):
    """Gives a restyle that waits for the file "go". Its job is worth finishing after `worth` seconds."""

    def command(worth=60):
        (tmp_path / "site").mkdir(exist_ok=True)
        (tmp_path / "site/sitecustomize.py").write_text(SITE.format(tests=TESTS, worth=worth), "utf-8")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
        return [*WAITING, f"until {tmp_path / 'go'}"]

    yield command
    (tmp_path / "go").touch()


def agr(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def offered(output, verb):
    """The arguments of a command that the output tells the user to run."""
    return shlex.split(re.search(f"agr (jobs {verb} .*)", output)[1])


def painting(arguments, **options):
    return child([*AGR, *arguments], env={"PYTHONPATH": os.environ["PYTHONPATH"]}, **options)


def painter(lines):
    return psutil.Process(int(next(filter(None, (re.search(r"in process (\d+)", it) for it in lines)))[1]))


def test_a_detached_job_is_listed_watched_and_fetched():
    with local_server() as server:
        command = ["restyle", "my run.agr", "--backend", "passthrough", "--server", server]
        said = agr(*command, "-o", "a b\x1b.mp4", "--detach")
        fetch = offered(said, "fetch")
        assert os.listdir() == ["my run.agr"]
        watched = agr("jobs", "--server", server, "watch", fetch[2][:3].upper())
        assert "name an .mp4" in agr(*fetch, "-o", "my run.agr", status=1)
        assert "makes a video" in agr(*fetch, "-o", "frames", status=1)
        agr(*offered(watched, "fetch"))
        assert "had already ended: done" in agr(*offered(said, "cancel"))
        assert "identical job" in agr(*command, "-o", "again.mp4")
        listed = agr("jobs", "--server", server).splitlines()
        facts = json.loads(agr("jobs", "list", "--json", "--server", server))
        assert "There is no job 'zz'" in agr("jobs", "cancel", "zz", "--server", server, status=1)
    assert re.fullmatch(
        rf"{fetch[2]} +done +\d+ s +restyle with passthrough +my run.agr -> a b\\x1b.mp4 +took.*", listed[1]
    )
    assert [(job["state"], job["reused"]) for job in facts] == [("done", False), ("done", True)]
    assert Path("styled.mp4").read_bytes() == Path("again.mp4").read_bytes()


@posix_only
@pytest.mark.parametrize("ending", [signal.SIGTERM, getattr(signal, "SIGKILL", None)])
def test_a_servers_job_outlives_its_client(monkeypatch, ending):
    def render(frame):
        if frame.index == 0:
            next(line for line in process.stderr if "Preparing" in line)
            process.send_signal(ending)
            process.wait(60)

    script_backend(monkeypatch, render)
    with local_server() as server:
        with child(
            [*AGR, "restyle", "my run.agr", "-o", "a.mp4", "--backend", "scripted", "--server", server]
        ) as process:
            process.wait(120)
            assert ("agr jobs fetch" in process.stderr.read()) == (ending == signal.SIGTERM)
        assert os.listdir() == ["my run.agr"]
        (job,) = json.loads(agr("jobs", "--json", "--server", server))
        agr("jobs", "fetch", job["id"], "-o", "a.mp4", "--server", server)
    assert len(open_pictures("a.mp4")) == 2


def test_without_a_server_a_finished_or_refused_job_leaves_nothing():
    agr("restyle", "my run.agr", "-o", "a.mp4", "--backend", "passthrough")
    agr("restyle", "missing.agr", "-o", "b.mp4", status=1)
    assert (job_folders(), "No jobs were left here" in agr("jobs")) == ([], True)


def test_without_a_server_a_detached_job_finishes_in_the_background(slow):
    fetch = offered(agr(*slow(), "--detach"), "fetch")
    server = painter([eventually(lambda: "process" in (listed := agr("jobs")) and listed, 120)])
    Path("go").touch()
    eventually(lambda: is_gone(server))
    agr(*fetch)
    assert (len(open_pictures("é.mp4")), job_folders()) == (2, [])


@posix_only
def test_a_young_job_stops_with_its_killed_command_and_the_same_command_takes_it_up(slow):
    with painting(command := slow()) as process:
        server = painter(process.stderr)
    eventually(lambda: is_gone(server))
    assert "Interrupted" in agr("jobs")
    Path("go").touch()
    agr(*command)
    assert (len(open_pictures("é.mp4")), job_folders()) == (2, [])


@posix_only
def test_a_long_job_outlives_its_killed_command_and_other_commands_for_its_output(slow):
    with painting(command := slow(worth=0)) as process:
        server = painter(process.stderr)
    assert "is still making this output" in agr(*WAITING, "calm", status=1)
    Path("go").touch()
    eventually(lambda: is_gone(server))
    agr(*WAITING, "greedy", status=1)
    assert f"process {server.pid}" in agr(*command)
    assert (len(open_pictures("é.mp4")), job_folders()) == (2, [])


@posix_only
@pytest.mark.parametrize("cancels", [False, True])
def test_ctrl_c_on_a_terminal_asks_before_it_throws_long_work_away(slow, cancels):
    ours, theirs = os.openpty()
    pipes = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with (
        subprocess.Popen([*AGR, *slow(worth=0)], env=os.environ | {"TERM": "xterm"}, **pipes) as process,
        ExitStack() as stack,
    ):
        stack.callback(process.kill)

        def read_until(pattern, seen=""):
            while not re.search(pattern, seen):
                assert select.select([ours], [], [], 60)[0], seen[-500:]
                seen += os.read(ours, 4096).decode(errors="replace")
            return seen

        server = painter([read_until(r"in process \d+\D")])
        process.send_signal(signal.SIGINT)
        read_until(r"finish in the background.*\[Y/n\]: ")
        if cancels:  # Python misses a signal that comes between a prompt and its wait for input
            eventually(lambda: process.send_signal(signal.SIGINT) or select.select([ours], [], [], 5)[0])
        else:
            os.write(ours, b"\n")
        said = read_until(r"was not written|agr jobs cancel \w{8}")
        process.wait(60)
    os.close(ours), os.close(theirs)
    assert (process.returncode, is_gone(server)) == (130, cancels)
    if not cancels:
        assert "is cancelled" in agr(*offered(said, "cancel"))
    eventually(lambda: is_gone(server) and not job_folders())
