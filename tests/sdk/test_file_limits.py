"""A file that is over its limit is refused by its size, before anything is hashed or sent."""

import hashlib
import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from anygame_cli import main
from anygame_sdk.client import LiveClient, live
from anygame_sdk.config import Config
from anygame_sdk.errors import AnygameError
from anygame_sdk.file_limits import UPLOAD
from anygame_sdk.proto.frame_pb2 import Frame
from support.frames import write_clip
from support.fuzzing import clip_bytes
from support.playing import python, write_game
from support.servers import local_server

pytestmark = pytest.mark.skipif(os.name != "posix", reason="its large files are sparse")
LOOK, PICTURE = "big.look is over the limit of 64 MB", "big.png is over the limit of 520 MB"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(hashlib, "file_digest", lambda *_: pytest.fail("a file was hashed"))
    monkeypatch.setattr("anygame_sdk.extras.find_spec", lambda name: True)
    for name in ("run.agr", "big.agr"):
        write_clip(name, 2)
    Path("wide.agr").write_bytes(clip_bytes(frames=[Frame(width=8192, height=8192)]))
    os.mkdir("frames")
    for name in ("big.png", "frames/big.png"):  # sound pictures, with much after their end
        Image.new("RGB", (8, 8)).save(name)
    for name in ("big.look", "big.png", "frames/big.png", "big.toml", "big.txt", "big.agr"):
        with open(name, "ab") as file:
            file.truncate(UPLOAD.max_bytes + 1 if name == "big.agr" else 1 << 30)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("restyle run.agr -o out.mp4 --look big.look", LOOK),
        ("restyle run.agr -o out.mp4 --anchor big.png", PICTURE),
        ("restyle big.agr -o out.mp4", "big.agr is over the limit of 64 GB"),
        ("restyle wide.agr -o out.mp4", "is 8192x8192, and the limit"),
        ("restyle run.agr -o out.mp4 --config big.toml", "1 MB limit"),
        ("restyle run.agr -o out.mp4 --caption big.txt", "1 MB limit"),
        pytest.param(
            f"restyle run.agr -o out.mp4 --prompt {'x' * 100_001}", "100,000 characters", id="prompt"
        ),
        ("fit run.agr -o out.look --look big.look", LOOK),
        ("fit run.agr -o out.look --anchor big.png", PICTURE),
        ("fit run.agr -o out.look --paint 0=big.png", PICTURE),
        ("fit run.agr -o out.look --target frames", PICTURE),
        ("fit run.agr big.agr -o out.look", "64 GB"),
        pytest.param(f"fit {'run.agr ' * 65} -o out.look", "1 to 64 clips", id="clips"),
    ],
)
def test_a_job_is_refused(line, words):
    with local_server() as server:
        result = CliRunner().invoke(main, [*line.split(), "--server", server], catch_exceptions=False)
    assert result.exit_code == 1 and words in result.output


def test_a_batch_refuses_a_look():
    Path("jobs.jsonl").write_text(json.dumps({"clip": "run.agr", "out": "out.mp4", "look": "big.look"}))
    result = CliRunner().invoke(main, ["batch", "jobs.jsonl", "--check"], catch_exceptions=False)
    assert result.exit_code == 1 and "limit of 64 MB" in result.output


@pytest.mark.parametrize(("option", "words"), [("--look=big.look", LOOK), ("--anchor=big.png", PICTURE)])
def test_a_preview_is_refused(tmp_path, option, words):
    game = write_game(tmp_path, "\n    pygame.display.flip()\n")
    result = python(tmp_path, "-m", "anygame_cli", "preview", game, "--headless", option)
    assert result.returncode == 1 and words in result.stderr


def test_a_session_says_so_and_plays_on(tmp_path):
    game = """
        import anygame_sdk as agr
        with agr.Session(look="big.look", wait=30):
            pygame.display.flip()
    """
    result = python(tmp_path, write_game(tmp_path, game))
    assert result.returncode == 0 and LOOK in result.stderr


def test_no_server_is_started_for_a_look_that_is_too_large(monkeypatch):
    monkeypatch.setattr(live, "EmbeddedServer", None)
    with LiveClient(look="big.look", config=Config()) as client, pytest.raises(AnygameError, match=LOOK):
        client.wait_ready(30)


def test_a_look_that_grows_too_large_in_play_is_refused():
    with (
        local_server() as server,
        LiveClient(server=server, backend="passthrough", config=Config()) as client,
    ):
        client.wait_ready(30)
        with pytest.raises(AnygameError, match=LOOK):
            client.change(look=Path("big.look").absolute())
