import os
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from anygame_cli import main
from anygame_sdk.video import write_pictures
from anygame_sdk.video.keyframes import write_keyframes
from anygame_server.service import registry
from anygame_server.service.blobs import MAX_BRIEF, Blobs
from support.frames import write_clip
from support.servers import eventually, local_server, script_backend

GREY = np.full((4, 4, 3), 90, np.uint8)


@pytest.fixture
def agr(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip("run.agr", 10)
    Image.new("RGB", (96, 64), (1, 2, 3)).save("a=b c.png")
    with local_server() as server:
        yield lambda *words: CliRunner().invoke(main, [*words, "--server", server], catch_exceptions=False)


@pytest.fixture
def fitter(monkeypatch):
    """Stands in for the fitter. It keeps what it was given, and calls `meanwhile`."""
    given = SimpleNamespace(meanwhile=lambda: None)

    def fit_look(examples, out, progress, **options):
        vars(given).update(options, example=examples[0], out=out, progress=progress)
        given.frames = [frame.index for frame in examples[0].frames]
        given.greys = [target.mean() for target in examples[0].targets]
        given.meanwhile()
        out.write_bytes(b"finished")
        return []

    monkeypatch.setitem(sys.modules, registry.FITTER, SimpleNamespace(fit_look=fit_look))
    return given


def fit(agr, *words):
    return agr("fit", "run.agr", "-o", "mine.look", *words)


def test_paintings_reach_the_fitter(agr, fitter):
    assert "Uploading...\n" in fit(agr, "--paint", "7=a=b c.png", "--paint", "002=a=b c.png").stderr
    assert {frame: tuple(p[0, 0]) for frame, p in fitter.example.paintings.items()} == {
        7: (1, 2, 3, 255),
        2: (1, 2, 3, 255),
    }


def test_an_anchor_reaches_the_fitter_and_the_backend(agr, fitter, monkeypatch):
    opened = script_backend(monkeypatch, lambda frame: None)
    fit(agr, "--anchor", "a=b c.png", "--look", "clay")
    agr("restyle", "run.agr", "-o", "out", "--anchor", "a=b c.png", "--backend", "scripted")
    assert (fitter.base, fitter.greys, fitter.example.paintings) == ("clay", [], {})
    assert (
        fitter.anchor.read_bytes() == opened[0].options.anchor.read_bytes() == Path("a=b c.png").read_bytes()
    )


def test_a_target_at_another_frame_rate_is_matched_by_time(agr, fitter):
    pictures = [np.full((64, 96, 3), 30 * index, np.uint8) for index in range(7)]
    write_pictures("t.mp4", pictures, [index / 20 for index in range(7)])
    assert "4 frames that coincide" in fit(agr, "--target", "t.mp4").stdout
    assert (fitter.frames, fitter.greys) == ([0, 3, 6, 9], pytest.approx([0, 60, 120, 180], abs=2))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--paint", "a=b c.png"], "not FRAME=IMAGE"),
        (["--paint", "-1=a=b c.png"], "not FRAME=IMAGE"),
        (["--paint", "10=a=b c.png"], "frames 0 to 9"),
        (["--paint", "1=none.png"], "Cannot read none.png"),
        (["--paint", "1=a=b c.png", "--paint", "01=x.png"], "given twice"),
        (["--paint", "1=a=b c.png", "--target", "t.mp4"], "not both"),
        (["--paint", "1=a=b c.png", "run.agr"], "Give one clip"),
        (["--paint", "1=a=b c.png", "-o", "a=b c.png"], "also an input"),
        ([f"--paint={frame}=a=b c.png" for frame in range(33)], "limit is 32"),
        (["--anchor", "run.agr"], "run.agr is not a readable picture"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(agr, fitter, words, message):
    assert message in fit(agr, *words).stderr
    assert sorted(os.listdir()) == ["a=b c.png", "run.agr"]


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
def test_ctrl_c_keeps_the_draft_and_loses_nothing(agr, fitter):
    def draft_then_interrupt():
        fitter.out.write_bytes(b"draft")
        fitter.on_draft(fitter.out, GREY)
        eventually(Path("mine.preview-2.png").exists)
        os.kill(os.getpid(), signal.SIGINT)
        eventually(lambda: fitter.progress("Fitting", 0.5))

    fitter.meanwhile = draft_then_interrupt
    Path("a=b c.png").rename("mine.preview.png")
    Path("mine.look").write_bytes(b"older")
    Path("mine.previous.look").write_bytes(b"oldest")
    result = fit(agr, "--anchor", "mine.preview.png", "--overwrite")
    assert (result.exit_code, "is now mine.previous-2.look" in result.stderr) == (130, True)
    looks = {path.name: path.read_bytes() for path in Path().glob("*.look")}
    assert looks == {"mine.look": b"draft", "mine.previous-2.look": b"older", "mine.previous.look": b"oldest"}
    assert np.array_equal(Image.open("mine.preview-2.png"), GREY)
    assert Image.open("mine.preview.png").size == (96, 64)


def test_old_drafts_leave_the_server(tmp_path):
    blobs = Blobs(tmp_path)
    for number in range(20):
        (tmp_path / "draft").write_bytes(b"%d" % number)
        blob = blobs.keep_briefly(tmp_path / "draft")
    assert sum(path.is_file() for path in tmp_path.rglob("*")) == MAX_BRIEF
    assert [chunk.data for chunk in blobs.send(blob, 0)] == [b"19"]


@pytest.mark.parametrize("target", ["keys", "keys.mp4"])
def test_keyframes_are_fitted_to_their_own_frames_and_a_notice_is_shown(agr, fitter, target):
    picture = np.full((64, 96, 3), 90, np.uint8)
    write_keyframes(Path(target), [(2, picture), (7, picture)], range(10), {"anygame_notice": "Mind\x1b it."})
    assert f"{target}: Mind it.\n" in fit(agr, "--target", target).stderr
    assert fitter.frames == [2, 7]


def test_keyframes_of_another_clip_are_refused(agr, fitter):
    write_keyframes(Path("keys"), [(12, GREY)], range(20), {})
    assert "shows frame 12, but the clip has 10" in fit(agr, "--target", "keys").stderr
