"""`agr export --layout framediffuser`, read back by the trainer's own reader."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from anygame_cli import main
from anygame_sdk.errors import ConfigError
from anygame_server.framediffuser.card import Card
from anygame_server.framediffuser.export import CONVENTIONS_FILE, stated_conventions
from anygame_server.framediffuser.gbuffer import PASSES, TARGET, Conventions
from anygame_server.framediffuser.training.sources import FrameSource, read_examples
from support.frames import make_frame, write_clip

FIXTURE = Path(__file__).parents[2] / "fixtures" / "v1.conventions.json"


def export(clip, output, *more):
    words = ["export", clip, "-o", output, "--layout", "framediffuser", *more]
    return CliRunner().invoke(main, list(map(str, words)))


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.parametrize("solid", [False, True])
def test_an_export_reads_back_as_the_clip_does(tmp_path, solid):
    frames = [make_frame(index, target=True, solid=solid) for index in range(3)]
    sky = np.zeros((64, 96), bool)
    if solid:
        sky[:8] = True
        for frame in frames:
            frame.stored["depth"][sky] = 0
            frame.stored["color"][20:24] = 0
    clip = write_clip(tmp_path / "run.agr", frames)
    assert export(clip, tmp_path / "data" / "train" / "première course").exit_code == 0
    card = Card(size=(96, 64), conventions=stated_conventions([tmp_path / "data"]))
    pairs = zip(*(read_examples(FrameSource(path), card) for path in (clip, tmp_path / "data")), strict=True)
    for (ours, _), (theirs, _) in pairs:
        ours.gbuffer[:3, sky] = ours.target[:, sky]  # the layout's sky is the finished picture's
        np.testing.assert_array_equal(theirs.gbuffer, ours.gbuffer)
        np.testing.assert_array_equal(theirs.target, ours.target)
        assert theirs.follows == ours.follows


def test_the_final_image_is_the_target_or_nothing(tmp_path):
    clip, out = write_clip(tmp_path / "run.agr", 2), tmp_path / "out"
    assert "--target" in export(clip, out).output
    names = {f"{name}/{name}_000{number}.png" for name in PASSES for number in range(2)}
    assert set(files(out)) == {*names, CONVENTIONS_FILE}
    assert not (out / TARGET).exists()
    (tmp_path / "art").mkdir()
    for number in range(2):
        Image.new("RGB", (192, 128), (number, 2, 3)).save(tmp_path / "art" / f"{number}.png")
    export(clip, out, "--target", tmp_path / "art")
    assert np.array_equal(Image.open(out / TARGET / f"{TARGET}_0001.png"), np.full((128, 192, 3), (1, 2, 3)))
    assert "also an input" in export(clip, out, "--target", out / TARGET).stderr


def test_a_second_export_replaces_the_first_whole_or_not_at_all(tmp_path):
    out = tmp_path / "out"
    export(write_clip(tmp_path / "long.agr", 3, target=True), out)
    (out / "Depth" / "notes.txt").write_text("mine")
    before, short = files(out), write_clip(tmp_path / "short.agr", 2, target=True, entities=1)
    (tmp_path / "art").mkdir()
    Image.new("RGB", (96, 64)).save(tmp_path / "art" / "0.png")
    (tmp_path / "art" / "1.png").write_text("not a picture")
    for folder in (out, tmp_path / "new"):
        assert "not a readable picture" in export(short, folder, "--target", tmp_path / "art").stderr
    assert files(out) == before
    assert not (tmp_path / "new").exists()
    export(short, out)
    assert set(files(out)) == {name for name in before if "0002" not in name}


@pytest.mark.parametrize(
    ("output", "more", "advice"),
    [("out.mp4", [], "Name a folder"), ("out", ["--pass", "depth"], "Leave out")],
)
def test_a_layout_is_a_folder_of_every_pass(tmp_path, output, more, advice):
    assert advice in export(write_clip(tmp_path / "run.agr", 1), tmp_path / output, *more).stderr


def test_stated_conventions(tmp_path):
    assert stated_conventions([tmp_path, FIXTURE]) is None
    shutil.copy(FIXTURE, tmp_path / CONVENTIONS_FILE)
    assert stated_conventions([tmp_path]) == Conventions(normals="world", depth="inverse", depth_scale=10)
    (tmp_path / "other").mkdir()
    faults = {'{"version": 1, "normals": "view"}': "disagree", '{"version": 2}': "newer", "[1]": "damaged"}
    for text, advice in faults.items():
        (tmp_path / "other" / CONVENTIONS_FILE).write_text(text, "utf-8-sig")
        with pytest.raises(ConfigError, match=advice):
            stated_conventions([tmp_path])
