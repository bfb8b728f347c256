import os
import signal

import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.video import open_pictures
from support.frames import write_clip
from support.servers import AGR, child, eventually, local_server, script_backend, served

posix_only = pytest.mark.skipif(os.name != "posix", reason="sends signals")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip("my run.agr", 5)


def agr(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_restyle_prints_the_casting():
    result = agr("restyle", "my run.agr", "-o", "new/é.mp4")
    assert result.exit_code == 0, result.output
    assert "Knight" in result.output
    assert len(open_pictures("new/é.mp4")) == 5


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["restyle", "my run.agr", "-o", "./my run.agr"], "also an input"),
        (["restyle", "my run.agr", "-o", ""], "no name"),
        (["restyle", "missing.agr", "-o", "a.mp4"], "Cannot read the clip missing.agr"),
        (["restyle", "my run.agr", "-o", "a.webm"], "name an .mp4"),
        (["restyle", "my run.agr", "-o", "a.mp4", "--look", "[red]"], "no look named '[red]'"),
        (["restyle", "my run.agr", "-o", "a.mp4", "--look", "my run.agr"], "not a look"),
        (["restyle", "my run.agr", "-o", "a.mp4", "--backend", "x"], "look, h3, vace"),
        (["restyle", "my run.agr", "-o", "a.mp4", "--config", "x.toml"], "Cannot read x.toml"),
        (["fit", "my run.agr", "-o", "my run.agr"], "also an input"),
        (["fit", "my run.agr", "-o", "a.look"], "--target"),
        (["fit", "my run.agr", "-o", "a.look", "--target", "x.mp4"], "Cannot read x.mp4"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(arguments, words):
    with local_server() as server:
        result = agr(*arguments, "--server", server)
    assert (result.exit_code, os.listdir()) == (1, ["my run.agr"])
    assert words in result.output


def test_a_server_that_has_gone_is_explained():
    with local_server() as server:
        pass
    assert (
        f"No server answers at {server}"
        in agr("restyle", "my run.agr", "-o", "out", "--server", server).output
    )
    assert os.listdir() == ["my run.agr"]


@posix_only
def test_ctrl_c_ends_a_job_quietly(monkeypatch):
    def render(frame):
        process.send_signal(signal.SIGINT)
        eventually(process.poll)

    script_backend(monkeypatch, render)
    with local_server() as server:
        command = [*AGR, "restyle", "my run.agr", "-o", "a.mp4", "--backend", "scripted", "--server", server]
        with child(command) as process:
            output, errors = process.communicate(timeout=60)
    assert output == ""
    assert [line for line in errors.splitlines() if not line.endswith("...")] == [
        "Cancelled. a.mp4 was not written."
    ]
    assert (process.returncode, os.listdir()) == (130, ["my run.agr"])


@posix_only
def test_serve_keeps_its_port_to_itself_and_tidies_up(tmp_path):
    with served(tmp_path) as (process, server):
        assert "in use" in agr("serve", "--port", server.split(":")[1]).output
        assert (
            agr(
                "restyle", "my run.agr", "-o", "out", "--backend", "passthrough", "--server", server
            ).exit_code
            == 0
        )
        process.terminate()
        assert (process.communicate(timeout=30), process.returncode) == (("", ""), 0)
    assert sorted(os.listdir()) == ["my run.agr", "out"]
