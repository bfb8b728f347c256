"""`agr eval` and its reports. Calibration is cut short, as test_faults.py covers what the detector finds."""

import json
import sys
import weakref
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from rich.console import Console

from support.frames import make_frame, write_clip

pytest.importorskip("torch")

from anygame_cli import main
from anygame_sdk import open_clip
from anygame_sdk.video import open_pictures, write_pictures
from anygame_sdk.video.reading import Pictures
from anygame_server.evaluation import (
    Case,
    Detections,
    EvaluationError,
    Result,
    evaluate,
    summarize,
    summary_table,
    write_page,
)
from anygame_server.evaluation.calibrated import examples
from anygame_server.evaluation.calibrated import model as detector_model
from anygame_server.evaluation.summary import MAIN, MORE

FIXTURE = Path(__file__).parents[2] / "fixtures" / "v1.result.json"
HOSTILE = '<script>"[bold]é'


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    monkeypatch.setattr(detector_model, "_STEPS", 4)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my évaluation")
    frames = [make_frame(index) for index in range(20)]
    write_clip(folder / "run.agr", frames)
    times = [frame.time for frame in frames]
    doubled = [np.array(Image.fromarray(frame.passes["final"]).resize((192, 128))) for frame in frames]
    write_pictures(folder / "raw.mp4", doubled, times)
    write_pictures(
        folder / "truth", np.random.default_rng(0).integers(0, 256, (20, 64, 96, 3), np.uint8), times
    )
    write_pictures(folder / "short.mp4", doubled[:17], times[:17])
    return folder


@pytest.fixture
def agr(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return lambda *arguments: CliRunner().invoke(main, ["eval", *arguments])


class Blind:
    """A detector that finds nothing, and keeps what it was shown."""

    name = "blind"

    def calibrate(self, frames, pictures, progress):
        self.seen = []
        return ()

    def detect(self, pictures):
        for picture in pictures:
            self.seen.append(picture)
            yield Detections.none()


def test_json_has_every_score_at_the_top_and_the_floor_beside_them(agr):
    arguments = "run.agr", "raw.mp4", "--floor", "truth", "--json"
    report = json.loads((run := agr(*arguments)).stdout)
    assert set(report["floor"]) == {metric.key for metric in MAIN + MORE} < set(report)
    assert (report["unrendered_rate"], report["floor"]["unrendered_rate"]) == (1, 0)
    assert report["missed_count_changes"] is None
    assert 0 < report["psnr"] < 20
    assert (report["version"], report["frames"], len(report["calibration_frames"])) == (1, 20, 3)
    assert agr(*arguments).stdout == run.stdout


def test_the_table_and_the_page(agr, folder):
    run = agr("run.agr", "raw.mp4", "--html", "out/report.html")
    assert run.exit_code == 0
    assert all(metric.label in run.stdout for metric in MAIN) and "Floor" not in run.stdout
    page = (folder / "out" / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 3 and "3 flat" in page and "data:image/jpeg" in page


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["short.mp4"], "short.mp4 has 17 frames, but run.agr has 20"),
        (["raw.mp4", "--floor", "short.mp4"], "short.mp4 has 17 frames, but run.agr has 20"),
        (["absent.mp4"], "Cannot read absent.mp4"),
        (["run.agr"], "not a readable video"),
        (["raw.mp4", "--html", "raw.mp4"], "also an input"),
        (["raw.mp4", "--html", "truth"], "is a directory"),
        (["raw.mp4", "--lpips"], "Give that with --floor"),
        (["raw.mp4", "--floor", "truth", "--lpips"], "'lpips' extra"),
        (["raw.mp4", "--model", "x"], "--detector sam3"),
    ],
)
def test_bad_input_is_refused_before_any_work(agr, monkeypatch, arguments, words):
    monkeypatch.setitem(sys.modules, "lpips", None)
    run = agr("run.agr", *arguments)
    assert run.exit_code and words in run.stderr
    assert "Calibrating" not in run.stderr


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ({"frames": 1}, "half a second"),
        ({"frames": 4}, "half a second"),
        ({"frames": 20, "entities": 0}, "no entities"),
        ({"frames": 2, "size": (11, 11)}, "half a second"),
    ],
)
def test_a_clip_with_nothing_to_score_says_so(tmp_path, options, note):
    with open_clip(write_clip(tmp_path / "run.agr", **options)) as clip:
        result = evaluate(clip, [frame.passes["color"] for frame in clip])
    assert result.scores["temporal_match"] is None
    assert note in result.notes[0]


def test_a_clips_own_target_is_a_truth_and_a_resized_window_is_unboxed(tmp_path):
    frames = [make_frame(i, size=(96, 64) if i < 6 else (48, 64), target=True) for i in range(9)]
    write_pictures(tmp_path / "v.mp4", [f.passes["target"] for f in frames], range(9), size=(96, 64))
    with open_clip(write_clip(tmp_path / "run.agr", frames)) as clip:
        assert evaluate(clip, open_pictures(tmp_path / "v.mp4")).scores["psnr"] > 25


def test_a_long_video_is_streamed_and_studied_sparingly(tmp_path):
    alive, most = [], []

    class Video(Pictures):
        def _read(self, index):
            alive.append(weakref.ref(picture := np.zeros((64, 96, 3), np.uint8)))
            most.append(sum(each() is not None for each in alive))
            return picture

    with open_clip(write_clip(tmp_path / "run.agr", 120)) as clip:
        evaluate(clip, Video(None, 120))
    assert max(most) <= 4
    chosen = examples.choose_frames([make_frame()] * 20_000)
    assert len(chosen) == 48 and max(np.diff(chosen)) < 900


def test_calibration_frames_cover_a_kind_that_is_seen_briefly():
    frames = [make_frame(index, entities=3 if index in (40, 41) else 2) for index in range(200)]
    assert {40, 41} & set(examples.choose_frames(frames))


def test_any_detector_will_do_and_is_shown_only_pixels(folder):
    with open_clip(folder / "run.agr") as clip:
        result = evaluate(clip, open_pictures(folder / "raw.mp4"), detector=(blind := Blind()))
    assert [picture.shape for picture in blind.seen] == [(64, 96, 3)] * 20
    assert (result.detector, result.scores["never_appears"], result.calibration_frames) == ("blind", 1, [])
    assert result.entities[0].timeline == [("flat", 0, 20)]
    assert "Was it rendered from this clip?" in result.notes[0]


def test_results_are_saved_and_version_1_still_opens(tmp_path):
    result = Result.load(FIXTURE)
    assert (result.scores["temporal_match"], result.entities[0].timeline[1]) == (0.75, ("found", 6, 24))
    result.save(tmp_path / "copy.json")
    assert Result.load(tmp_path / "copy.json") == result
    for text in ("", FIXTURE.read_text().replace('"version": 1', '"version": 2')):
        (tmp_path / "copy.json").write_text(text)
        with pytest.raises(EvaluationError, match="not a version 1 result"):
            Result.load(tmp_path / "copy.json")


def case(genre, value):
    result = Result.load(FIXTURE)
    return Case("case", genre, result.model_copy(update={"scores": {"temporal_match": value}}), result)


def test_many_cases_are_averaged_by_genre_with_bootstrap_intervals():
    cases = [case("racing", 0.0), case("racing", None), *(case("crowd", value) for value in [0.4, 0.6] * 50)]
    summary = summarize(cases)
    crowd, racing = (summary["genres"][genre]["scores"]["temporal_match"] for genre in ("crowd", "racing"))
    # The standard error is 0.1 / sqrt(100).
    assert list(crowd.values()) == pytest.approx([0.5, 0.5 - 0.0196, 0.5 + 0.0196], abs=0.003)
    assert racing == {"value": 0, "low": None, "high": None}
    assert summary["all"]["scores"]["temporal_match"]["value"] == pytest.approx(50 / 101)
    assert (summary["all"]["cases"], summary["all"]["floor"]["temporal_match"]["value"]) == (102, 0.75)
    assert summarize(cases) == summary


def test_names_stay_text_in_the_table_and_the_page_fetches_nothing(tmp_path):
    odd = replace(case(HOSTILE, 0.5), name=HOSTILE)
    odd.result.entities[0].kind = HOSTILE
    console = Console(record=True, width=120)
    console.print(summary_table([odd, case("crowd", 1)]))
    assert f"{HOSTILE} (1)" in console.export_text()
    write_page(tmp_path / "page.html", [odd, case("crowd", 1)], HOSTILE)
    parser, tags, texts = HTMLParser(), [], []
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert "".join(texts).count(HOSTILE) == 6
    assert not {"script", "link"} & {tag for tag, _ in tags}
    assert all(attributes.get("src", "data:").startswith("data:") for _, attributes in tags)
