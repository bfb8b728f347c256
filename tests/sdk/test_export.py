import tracemalloc

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from anygame_cli import main
from anygame_sdk.frame.passes import PASS_NAMES, view
from anygame_sdk.video import open_pictures
from support.frames import make_frame, write_clip


def export(clip, output, name, *more):
    return CliRunner().invoke(main, ["export", *map(str, (clip, "-o", output, "--pass", name, *more))])


@pytest.fixture
def clip(tmp_path):
    return write_clip(tmp_path / "run.agr", 4)


@pytest.mark.parametrize("name", PASS_NAMES)
def test_every_pass_goes_to_pngs_exactly(tmp_path, name):
    clip = write_clip(tmp_path / "run.agr", 2, target=True)
    assert export(clip, tmp_path / "out", name).exit_code == 0
    frame = make_frame(1, target=True)
    expected = frame.passes[name] if name in ("effects", "hud") else view(frame, name)
    assert np.array_equal(Image.open(tmp_path / "out" / "000001.png"), expected)


@pytest.mark.parametrize("name", ["Final", "hud"])
def test_a_video_has_every_frame(clip, tmp_path, name):
    export(clip, tmp_path / "out.mp4", name)
    pictures = open_pictures(tmp_path / "out.mp4")
    assert len(pictures) == 4
    assert np.abs(pictures[3].astype(int) - view(make_frame(3), name.lower())).mean() < 5


def test_a_target_from_outside(clip, tmp_path):
    assert "--target" in export(clip, tmp_path / "out", "target").stderr
    assert not (tmp_path / "out").exists()
    export(clip, tmp_path / "art", "semantic")
    export(clip, tmp_path / "out", "target", "--target", tmp_path / "art")
    assert np.array_equal(open_pictures(tmp_path / "out")[2], open_pictures(tmp_path / "art")[2])
    (tmp_path / "art" / "000003.png").unlink()
    assert "has 3 pictures" in export(clip, tmp_path / "out", "target", "--target", tmp_path / "art").stderr


def test_inputs_are_never_overwritten(tmp_path):
    clip = write_clip(tmp_path / "run.mp4", 2)
    before = clip.read_bytes()
    export(clip, tmp_path / "art", "color")
    assert "also an input" in export(clip, clip, "color").stderr
    assert "also an input" in export(clip, tmp_path / "art", "target", "--target", tmp_path / "art").stderr
    assert clip.read_bytes() == before


def test_an_unknown_pass_lists_the_real_ones(clip, tmp_path):
    assert "'normal'" in export(clip, tmp_path / "out", "normals").stderr


def test_a_damaged_clip_exports_what_is_intact(tmp_path):
    clip = write_clip(tmp_path / "run.agr", 20)
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    assert "cut short" in export(clip, tmp_path / "out", "color").stderr
    assert 0 < len(open_pictures(tmp_path / "out")) < 20


def test_memory_is_flat(tmp_path):
    peaks = []
    for frames in (2, 8, 80):  # the first pays for imports
        clip = write_clip(tmp_path / "run.agr", frames, size=(256, 192))
        tracemalloc.start()
        export(clip, tmp_path / "out.mp4", "final")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]


def test_one_frame(clip, tmp_path):
    assert "frames 0 to 3" in export(clip, tmp_path / "a.png", "hud", "--frame", 4).stderr
    assert "with .png" in export(clip, tmp_path / "a.mp4", "hud", "--frame", 3).stderr
    export(clip, tmp_path / "a.PNG", "hud", "--frame", 3)
    assert np.array_equal(Image.open(tmp_path / "a.PNG"), make_frame(3).stored["hud"])
