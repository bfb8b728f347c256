"""The manual's examples, run as they are written."""

import re
import subprocess
import sys

import pytest

from anygame_sdk import cast
from anygame_sdk.config import parse_config
from anygame_sdk.config.values import Config, settings_in
from anygame_sdk.play.input_file import parse_input
from anygame_server.captions.jobs_file import read_jobs
from anygame_server.evaluation.detection import Detections
from anygame_server.service.models import load_models
from support import playing
from support.commands import agr, agr_words
from support.docs import FENCED, examples, page_text

#: Stands for the reader, who plays a little and closes the window.
BRIEFLY = ("--headless", "--seed", "1", "--frames", "40")


def follow(text, folder):
    """Saves each file and runs each command of a page, in order. Returns what each command printed."""
    printed, start = {}, 0
    for block in FENCED.finditer(text):
        if saved := re.search(r"Save this as `(.*?)`", text[start : block.start()]):
            (folder / saved[1]).parent.mkdir(exist_ok=True)
            (folder / saved[1]).write_text(block[2], encoding="utf-8")
        else:
            printed |= {line.split()[1]: run(line, folder) for line in block[2].splitlines()}
        start = block.end()
    return printed


def run(line, folder):
    words = agr_words(line)
    if words[0] == "studio":
        return visit_studio(words, folder)
    if line.startswith("python "):  # a shipped game, which fails if it is not styled by then
        briefly = {"ANYGAME_FRAMES": "20", "ANYGAME_SCREENSHOT": str(folder / "shipped.png")}
        done = playing.python(folder, *words, env=playing.ENVIRONMENT | briefly)
    elif words[0] in ("preview", "record"):
        done = playing.agr(folder, *words, *BRIEFLY)
    else:
        result = agr(*words)
        assert result.exit_code == 0, result.output
        return result.output
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def visit_studio(words, folder):
    command = [sys.executable, "-m", "anygame_cli", *words, "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as studio:
        try:
            return next(line for line in studio.stdout if line.startswith("http"))
        finally:
            studio.terminate()


def test_the_tutorial_works_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = follow(page_text("tutorial"), tmp_path)
    assert "underwater" in printed["preview"] and re.search(r"Submarine +submarine", printed["cast"])
    assert re.search(r"Enemy +fish", printed["cast"]) and "127.0.0.1" in printed["studio"]
    final = cast("run.agr")
    assert (final.kinds["Enemy"].art, final.kinds["Pearl"].source) == ("shark", "user")
    assert not final.problems and "shark" in printed["restyle"]
    assert (tmp_path / "page/index.html").exists() and (tmp_path / "page/preview.gif").exists()
    assert "shark" in printed["ship"] and (tmp_path / "shipped.png").exists()


class FindsNothing:
    """Stands for the default detector, which takes seconds to train."""

    name = "nothing"

    def calibrate(self, frames, pictures, progress):
        return ()

    def detect(self, pictures):
        return (Detections.none() for _ in pictures)


def test_the_apis_examples_run(tmp_path, monkeypatch):
    restyling, session, reading, scoring = examples("api", "python")
    done = playing.python(tmp_path, "-W", "error::RuntimeWarning", "-c", session + restyling + reading)
    assert done.returncode == 0 and "goblin" in done.stdout, done.stderr
    pytest.importorskip("torch")
    monkeypatch.setattr("anygame_server.evaluation.calibrated.detector.CalibratedDetector", FindsNothing)
    monkeypatch.chdir(tmp_path)
    exec(scoring, {})
    assert "goblin" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_reference_for_agr_toml_shows_every_setting():
    shown = settings_in(parse_config("\n".join(examples("config", "toml"))))
    for name, table in vars(Config()).items():
        if hasattr(table, "__dataclass_fields__"):
            assert set(shown[name]) == set(vars(table)) - {"written"}
    assert set(shown) == set(vars(Config())) - {"text", "folder", "game"}


@pytest.mark.parametrize("page", ["tutorial", "agents", "godot"])
def test_other_examples_of_agr_toml_are_valid(page):
    assert all(settings_in(parse_config(block)) for block in examples(page, "toml"))


def test_the_input_file_is_valid():
    play = parse_input(examples("formats", "text")[0])
    assert play.seed == 7 and play.actions


def test_the_models_file_and_the_jobs_file_are_valid(tmp_path):
    (models := tmp_path / "models.toml").write_text(examples("server", "toml")[0], encoding="utf-8")
    (jobs := tmp_path / "jobs.jsonl").write_text(examples("server", "json")[0], encoding="utf-8")
    assert set(load_models(models)) == {"clay", "kart"} and len(read_jobs(jobs, strict=True)) == 2
