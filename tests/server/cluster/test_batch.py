import json
import os
import shutil
from pathlib import Path

import pytest

from anygame_sdk.video import open_pictures
from anygame_server.captions import jobs_file, read_jobs
from anygame_server.cluster.batch import Defaults, plan_batch
from anygame_server.cluster.restyle_jobs import restyle_job
from support.commands import agr
from support.frames import write_clip

FIXTURE = Path(__file__).parents[2] / "fixtures" / "jobs.jsonl"
GOOD = {"clip": "run.agr", "out": "a.mp4"}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "mes jeux é").mkdir()
    write_clip(folder / "run.agr", 6)
    return folder


def write(folder, *lines):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    (folder / "jobs.jsonl").write_text(text, "utf-8")
    return folder / "jobs.jsonl"


def planned(path, **defaults):
    return plan_batch(path, Defaults(**defaults), lambda stage, share: None)


def test_a_batch_makes_what_restyle_would_and_a_rerun_makes_only_the_rest(folder):
    (folder / "kept").mkdir()
    (folder / "kept/notes.txt").write_text("mine")
    path = write(
        folder,
        {"clip": "run.agr", "out": "out/neon.mp4", "look": "neon"},
        {"clip": "late.agr", "out": "out/late.mp4", "backend": "passthrough"},
        {"clip": "run.agr", "out": "out/frames", "backend": "passthrough", "frames": 2},
        {"clip": "run.agr", "out": "kept", "backend": "passthrough", "frames": 1},
        {"clip": "run.agr", "out": "out/keys", "backend": "passthrough", "keyframes": 1},
    )
    result = agr("batch", path, "--workers", 1)
    assert (result.exit_code, result.stdout) == (1, "3 made, 0 already there, 2 failed.\n")
    assert result.stderr.index("Line 2: Cannot read the clip") < result.stderr.index("Wrote")
    assert "Line 5: The passthrough backend restyles whole clips" in result.stderr
    assert sorted(os.listdir(folder / "out")) == ["frames", "neon.mp4"]
    assert sorted(os.listdir(folder / "kept")) == ["000000.png", "notes.txt"]
    assert len(open_pictures(folder / "out/frames")) == 2
    assert agr("restyle", folder / "run.agr", "-o", folder / "alone.mp4", "--look", "neon").exit_code == 0
    video = (folder / "out/neon.mp4").read_bytes()
    assert video == (folder / "alone.mp4").read_bytes()

    write(folder, *path.read_text().splitlines()[:4])
    shutil.copy(folder / "run.agr", folder / "late.agr")
    result = agr("batch", path)
    assert (result.exit_code, result.stdout) == (0, "1 made, 3 already there, 0 failed.\n")
    assert agr("batch", path, "--check", "--again").stdout.startswith("4 to make, 0 already there")
    os.utime(folder / "out/neon.mp4", (0, 0))
    assert "neon.mp4 is older than" in agr("batch", path).stderr
    for size in (0, 100, len(video) // 2, len(video) - 1):
        (folder / "out/neon.mp4").write_bytes(video[:size])
        assert "has been changed since" in planned(path).hopeless[1]
    assert agr("batch", path, "--overwrite").stdout == "1 made, 3 already there, 0 failed.\n"
    assert (folder / "out/neon.mp4").read_bytes() == video


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (GOOD, "is also the output of line 1"),
        (GOOD | {"out": "new/../A.MP4"}, "is also the output of line 1"),
        ({"clip": "a.mp4", "out": "a.mp4/"}, "is also an input of line 3"),
        (GOOD | {"out": "b.mp4", "anchor": "b.mp4"}, "is also an input of line 3"),
        (GOOD | {"out": "keys", "anchor": "keys/000001.png"}, "the folder of an input of line 3"),
        (GOOD | {"out": "jobs.jsonl"}, "is also the jobs file"),
        (GOOD | {"out": "b.gif"}, "name an .mp4"),
        (GOOD | {"out": "b.mp4", "backend": "h4"}, "no backend named 'h4'"),
        (GOOD | {"promt": "clay"}, "no key 'promt'. Did you mean 'prompt'?"),
        (GOOD | {"primitive": "other.agr"}, '"clip" or "primitive", not both'),
        (GOOD | {"frames": 0}, "'frames'"),
        (GOOD | {"set": "steps=2"}, "set should be an object"),
        (GOOD | {"caption_file": "none.txt"}, "Cannot read"),
        ({"clip": "run.agr"}, 'give "out"'),
        (r'{"clip": "clips\run.agr", "out": "b.mp4"}', "write / in paths"),
        (r'{"clip": "my\game.agr", "out": "b.mp4"}', "/ in paths"),
        ('{"clip": "run.agr", "out": "b.mp4", "Out": "c.mp4"}', "given twice"),
        ("{\u201cclip\u201d: 1}", "straight double quotes"),
        ("[", "one job to a line"),
    ],
)
def test_a_fault_in_the_file_is_named_by_line_and_nothing_runs(folder, line, words):
    result = agr("batch", write(folder, GOOD, "", line))
    assert result.exit_code == 1 and "jobs.jsonl, line 3" in result.stderr and words in result.stderr
    assert sorted(os.listdir(folder)) == ["jobs.jsonl", "run.agr"]


def test_every_faulty_line_is_named_up_to_a_screenful(folder, monkeypatch):
    path = write(folder, *["{}"] * 25)
    said = agr("batch", path).stderr
    assert "line 20:" in said and said.endswith("And 5 more.\n")
    monkeypatch.setattr(jobs_file, "MAX_JOBS", 24)
    assert "over 24 jobs" in agr("batch", path).stderr


def test_a_job_that_cannot_succeed_is_found_before_any_work(folder):
    (folder / "text.agr").write_text("not a clip")
    faults = {
        "is not": {"clip": "text.agr"},
        "no look named 'noen'": {"look": "noen"},
        "mine.look": {"look": "mine.look"},
        "not a diffusion model": {"prompt": "gouache"},
        "takes no look": {"backend": "vace", "look": "neon"},
        "no setting 'stpes'": {"backend": "vace", "set": {"stpes": 2}},
        "no LoRA file": {"caption": "a cat", "lora": "none.safetensors"},
        "needs a model": {"backend": "framediffuser"},
        "none.toml": {"config": "none.toml"},
        "none.png": {"anchor": "none.png"},
    }
    path = write(folder, *(GOOD | {"out": f"{n}.mp4"} | own for n, own in enumerate(faults.values())), GOOD)
    plan = planned(path)
    assert [job.line for job in plan.waiting] == [11]
    for words, reason in zip(faults, plan.hopeless.values(), strict=True):
        assert words in reason
    result = agr("batch", path, "--check")
    assert (result.exit_code, result.stdout) == (1, "1 to make, 0 already there, 10 failed.\n")


def test_a_clip_that_was_cut_short_is_restyled_with_a_warning(folder):
    whole = write_clip(folder / "run.agr", 60).read_bytes()
    (folder / "run.agr").write_bytes(whole[: len(whole) // 2])
    plan = planned(write(folder, GOOD))
    assert plan.waiting and "frames are intact" in plan.notes[1]


def test_the_command_line_fills_in_what_a_line_leaves_out(folder):
    lines = [
        {"caption": "a cat"},
        {"look": "ink"},
        {"backend": "vace", "set": {"Steps": 3, "hold-color": False}},
    ]
    path = write(folder, *(GOOD | {"out": f"{n}.mp4"} | own for n, own in enumerate(lines)))
    assert [(job.backend, job.settings) for job in planned(path, accepted=True).waiting] == [
        ("h3", {"accept_licence": "true"}),
        ("look", {}),
        ("vace", {"steps": "3", "hold_color": "false"}),
    ]
    jobs = planned(path, backend="vace", settings={"steps": "9"}).waiting
    assert [(job.backend, job.settings.get("steps")) for job in jobs] == [
        ("vace", "9"),
        ("look", None),
        ("vace", "3"),
    ]
    first, second, third = (restyle_job(job, print).model for job in jobs)
    assert first == third and second is None
    assert "apply to no line" in agr("batch", write(folder, GOOD), "--model", "mine").stderr


def test_caption_and_batch_read_one_file_however_it_was_saved(folder):
    text = FIXTURE.read_text("utf-8")
    upstream, ours = jobs = read_jobs(write(folder, text), strict=True)
    assert (upstream.name, upstream.primitive, upstream.frames) == ("pier", folder / "in/pier.mp4", 124)
    assert (ours.descriptions, ours.settings) == ({"Knight": "a crab"}, {"steps": "20", "weights": "me/vace"})
    assert json.loads(agr("caption", folder / "jobs.jsonl").stdout)["caption"] == upstream.caption
    spoiled = text.replace('"clip"', '"Clip"').replace("in/", "in\\\\").replace("\n", " \n\n\ufeff")
    (folder / "jobs.jsonl").write_text(spoiled, "utf-8-sig", newline="\r\n")
    assert read_jobs(folder / "jobs.jsonl", strict=True) == jobs
