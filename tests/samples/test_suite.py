import json
import os
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from anygame_samples.suite import __main__ as cli
from anygame_samples.suite import building, doom, recorded, scoring
from anygame_samples.suite.cases import CLIP, SCORED, TRUTH, TUNING
from anygame_sdk import open_clip
from anygame_sdk.clip import ClipWriter
from anygame_sdk.config import Config
from anygame_sdk.frame.passes.camera import project
from anygame_sdk.video import open_pictures, write_pictures
from anygame_server import evaluation
from support.meadow import entity, frame
from support.opengl import require_opengl

FRAMES = 14
TIMES = [index / 24 for index in range(FRAMES)]


@pytest.fixture(autouse=True)
def short(monkeypatch):
    for module in (building, doom, recorded, scoring):
        monkeypatch.setattr(module, "FRAMES", FRAMES)
    monkeypatch.setattr(recorded, "_SECONDS", FRAMES / 24)


def run(*arguments):
    return CliRunner().invoke(cli.main, [str(argument) for argument in arguments])


def build(suite, name):
    result = run("build", suite, "--only", name)
    assert result.exit_code == 0, result.output
    assert sorted(os.listdir(suite / name)) == [CLIP, TRUTH]
    clip, truth = open_clip(suite / name / CLIP), open_pictures(suite / name / TRUTH)
    assert clip.times == pytest.approx(TIMES) == truth.times
    return clip, truth


def test_there_are_30_cases_and_tuning_shares_no_seed_with_them():
    assert len({case.name for case in SCORED}) == 30
    assert {case.genre for case in TUNING} == {case.genre for case in SCORED}
    assert {case.seed for case in TUNING}.isdisjoint(case.seed for case in SCORED)


def test_a_crowd_case_is_built_once(tmp_path, monkeypatch):
    require_opengl()
    case = next(case for case in SCORED if case.name == "isometric-9")
    monkeypatch.setattr(cli, "SCORED", [replace(case, size=(112, 64), height=400)])
    clip, truth = build(tmp_path, case.name)
    assert np.abs(truth[5].astype(int) - clip[5].passes["color"]).mean() > 15
    assert "Building" not in run("build", tmp_path).output


def test_a_game_with_real_art_keeps_it_out_of_the_clip(tmp_path):
    pytest.importorskip("pygame")
    clip, truth = build(tmp_path, "pygame-1")
    assert {"Player", "Alien"} <= {entity.kind for entity in clip[5].entities}
    assert np.array_equal(clip[5].passes["color"], clip[5].passes["primitive"])
    assert truth[5].mean() < 60  # its night sky


def test_dooms_labels_agree_with_the_camera_and_the_room(tmp_path):
    pytest.importorskip("vizdoom")
    clip, _ = build(tmp_path, "doom-4")
    assert clip[9].entities
    for monster in clip[9].entities:
        x, y, width, height = monster.box
        centre, depth = project(clip[9].camera, clip.size, np.array(monster.position))
        assert centre == pytest.approx((x + width / 2, y + height / 2), abs=8)
        assert depth < clip[9].passes["scenery_depth"][y, x + width // 2]


class RedDetector:
    name = "red"

    def calibrate(self, frames, pictures, progress):
        return ()

    def detect(self, pictures):
        for picture in pictures:
            points = np.argwhere((picture[..., 0] > 200) & (picture[..., 1] < 50))[:, ::-1]
            if len(points):
                box = np.hstack([points.min(0), points.max(0) + 1])[None].astype(float)
                yield evaluation.Detections(box, points.mean(0)[None], np.ones(1), np.array(["A"], object))
            else:
                yield evaluation.Detections.none()


def _square(index):
    scene = frame([entity(1, "A", 40 + index, 50, body=20)], time=TIMES[index])
    instance = np.zeros(scene.size[::-1], np.uint32)
    instance[40:60, 30 + index : 50 + index] = 1
    return replace(scene, index=index, stored={"instance": instance}, kinds=("A",))


@pytest.fixture
def suite(tmp_path):
    """Two cases with one red square. The folder `half` loses it in one of them."""
    for name in ("kart-1", "doom-1"):
        frames = [_square(index) for index in range(FRAMES)]
        with ClipWriter(tmp_path / "é suite" / name / CLIP, config=Config()) as clip:
            for each in frames:
                clip.write(each)
        truth = [((each.passes["instance"] > 0)[..., None] * (255, 0, 0)).astype(np.uint8) for each in frames]
        write_pictures(tmp_path / "é suite" / name / TRUTH, truth, TIMES)
        if name == "kart-1":
            write_pictures(tmp_path / "half" / "kart-1.mp4", truth, TIMES)
        else:
            write_pictures(tmp_path / "half" / name, [0 * picture for picture in truth], TIMES)
    return tmp_path / "é suite"


def test_scores_are_reported_by_genre_and_only_a_changed_video_is_scored_again(suite, monkeypatch):
    pytest.importorskip("torch")
    evaluate, scored, renders = evaluation.evaluate, [], suite.parent / "half"

    def counted(clip, pictures, **options):
        scored.append(pictures.path.name)
        return evaluate(clip, pictures, detector=RedDetector(), **options)

    monkeypatch.setattr(evaluation, "evaluate", counted)
    assert "Temporal match" in run("score", suite, renders).output
    report = json.loads((renders / "report.json").read_text())
    assert report["all"]["scores"]["temporal_match"] == {"value": 0.5, "low": 0, "high": 1}
    assert report["all"]["floor"]["temporal_match"]["value"] == 1
    assert report["genres"]["doom"]["scores"]["never_appears"]["value"] == 1
    assert "doom-1" in (renders / "report.html").read_text(encoding="utf-8")

    scored.clear()
    write_pictures(renders / "doom-1", open_pictures(suite / "doom-1" / TRUTH), TIMES)
    assert run("score", suite, renders, "--json").exit_code == 0
    assert scored == ["doom-1"]
    assert json.loads((renders / "report.json").read_text())["cases"]["doom-1"]["temporal_match"] == 1


def test_bad_input_is_refused_before_any_scoring(suite):
    renders = suite.parent / "half"
    assert "holds no suite" in run("score", renders, renders).output
    assert "The cases are: kart-1, doom-1." in run("score", suite, renders, "--only", "chess").output
    write_pictures(renders / "kart-1.mp4", [np.zeros((8, 8, 3), np.uint8)] * 3, TIMES[:3])
    assert f"has 3 frames and its clip has {FRAMES}" in run("score", suite, renders).output
    (renders / "kart-1.mp4").unlink()
    assert "has no video for: kart-1." in run("score", suite, renders).output
    assert not list(suite.glob("*/scores"))


def test_render_restyles_only_the_cases_that_lack_a_video(suite):
    renders = suite.parent / "half"
    before = (renders / "kart-1.mp4").read_bytes()
    assert run("render", suite, renders, "--", "--backend", "passthrough").exit_code == 0
    assert len(open_pictures(renders / "doom-1.mp4")) == FRAMES
    assert (renders / "kart-1.mp4").read_bytes() == before
