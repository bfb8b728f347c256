"""`agr.restyle`, `agr.cast` and `agr.fit`, and what painting in the caller's process must keep."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import anygame_sdk as agr
from anygame_cli import main
from anygame_sdk.client.embedded import job_folders
from anygame_sdk.clip import Playback
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.renderer import LookRenderer
from anygame_sdk.video import open_pictures
from anygame_server.service import registry
from support.frames import make_frame, write_clip
from support.servers import child, local_server, script_backend

PICTURES = Path(__file__).parents[1] / "fixtures/pictures"
ALONE = """if True:
    import sys
    sys.modules.update(dict.fromkeys(["grpc", "anygame_server", *sys.argv[3:]]))
    sys.addaudithook(lambda event, _: event in ("subprocess.Popen", "os.fork") and print(event))
    import anygame_sdk as agr
    for output in (sys.argv[2], sys.argv[2] + ".mp4"):
        agr.restyle(sys.argv[1], output, look="clay")
"""
STOPPED = """if True:
    import os, sys
    from rich.progress import Progress
    from anygame_cli import main
    Progress.update = lambda *_, completed=0, **__: completed > 0.5 and os.kill(os.getpid(), int(sys.argv[1]))
    main(["restyle", "run.agr", "-o", "a.mp4"])
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip("run.agr", 5)


def command(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_local_served_and_pygame_less_restyles_are_the_same():
    with agr.open_clip(PICTURES / "tower_defense.agr") as sample:
        frames, (width, height) = list(sample[:4]), sample.size
    layers = np.random.default_rng(0).integers(0, 256, (5, height, width, 4), np.uint8)
    layers[:, 40:], layers[:, :, 100:-100] = 0, 0
    for frame, effects in zip(frames, layers, strict=False):
        frame.stored = {**frame.stored, "hud": layers[-1], "effects": effects}
    clip = write_clip("sample.agr", frames)
    for name, *hidden in (["local"], ["bare", "pygame"]):
        with child([sys.executable, "-c", ALONE, clip, name, *hidden]) as process:
            assert (*process.communicate(timeout=120), process.returncode) == ("", "", 0)
    with local_server() as server:
        for output in ("served", "served.mp4"):
            agr.restyle(clip, output, look="clay", server=server)
    for suffix in ("", ".mp4"):
        local, *others = (open_pictures(name + suffix) for name in ("local", "bare", "served"))
        for other in others:
            assert np.array_equal(list(local), list(other))
            for tag in ("comment", "anygame_clip", "anygame_look"):
                assert list(local.tagged(tag)) == list(other.tagged(tag)) != []


def test_it_works_off_the_main_thread_and_prints_nothing(capfd):
    stages = {}
    with ThreadPoolExecutor() as pool:
        painted = pool.submit(agr.restyle, Path("run.agr"), Path("a.mp4"), on_progress=stages.__setitem__)
        served = pool.submit(agr.restyle, "run.agr", "b", backend="passthrough")
    assert (painted.result().written, served.result().written) == ([Path("a.mp4")], [Path("b")])
    assert any("Knight" in note for note in painted.result().notes)
    assert (stages["Restyling"], job_folders(), capfd.readouterr()) == (1, [], ("", ""))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"clip": "missing.agr"}, "Cannot read the clip missing.agr"),
        ({"output": "run.agr", "overwrite": True}, "also an input"),
        ({"output": "mine.mp4"}, "overwrite=True"),
        ({"look": "oil"}, "no look named 'oil'"),
        ({"look": "mine.mp4"}, "not a look"),
        ({"look": Path("x.look")}, "no look file"),
        ({"config": "x.toml"}, "Cannot read x.toml"),
        ({"prompt": "gouache"}, "not a diffusion model"),
    ],
)
def test_a_mistake_is_an_anygame_error_and_writes_nothing(options, words):
    Path("mine.mp4").write_text("a film")
    with pytest.raises(agr.AnygameError, match=words):
        agr.restyle(**{"clip": "run.agr", "output": "a.mp4", **options})
    assert (sorted(os.listdir()), Path("mine.mp4").read_text()) == (["mine.mp4", "run.agr"], "a film")


def test_overwrite_replaces_a_users_file():
    Path("mine.mp4").write_text("a film")
    agr.restyle("run.agr", "mine.mp4", overwrite=True)
    assert len(open_pictures("mine.mp4")) == 5


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_stopped_restyle_keeps_the_older_output_and_leaves_nothing(name):
    agr.restyle("run.agr", "a.mp4", look="ink")
    older = Path("a.mp4").read_bytes()
    done = subprocess.run(
        [sys.executable, "-c", STOPPED, str(int(signal.Signals[name]))], capture_output=True
    )
    assert Path("a.mp4").read_bytes() == older
    if name == "SIGKILL":  # the next writer clears up
        agr.restyle("run.agr", "a.mp4")
    else:
        assert (done.returncode, done.stderr.splitlines()[-1]) == (130, b"Cancelled. a.mp4 was not written.")
    assert (sorted(os.listdir()), job_folders()) == (["a.mp4", "run.agr"], [])


def test_a_detached_job_gives_its_id_and_settings_need_not_be_text(monkeypatch):
    script_backend(monkeypatch, lambda frame: None)
    with local_server() as server:
        receipt = agr.restyle("run.agr", "a.mp4", server=server, detach=True)
        assert (receipt.written, os.listdir()) == ([], ["run.agr"])
        command("jobs", "fetch", receipt.job_id, "-o", "a.mp4", "--server", server)
        with pytest.raises(agr.AnygameError, match="cannot set 'steps'"):
            agr.restyle("run.agr", "b.mp4", backend="scripted", settings={"steps": 2}, server=server)
    assert len(open_pictures("a.mp4")) == 5


def test_fit_takes_one_clip_and_one_target(monkeypatch):
    def fit_look(examples, out, progress, **_):
        out.write_bytes(b"a look")
        return [f"{len(example.targets)} pictures" for example in examples]

    monkeypatch.setattr(registry, "fitter", lambda: fit_look)
    agr.restyle("run.agr", "finished")
    with local_server() as server:
        receipt = agr.fit("run.agr", "mine.look", targets="finished", server=server)
    assert (receipt.notes, receipt.written[0].read_bytes()) == (["5 pictures"], b"a look")


def test_the_cast_is_what_restyle_paints_and_lists_idle_entries():
    Path("agr.toml").write_text('[kinds]\nCart = "car"\n[casting.kinds]\nKnight = "Bat"\nOgre = "Bat"')
    found = json.loads(command("cast", "run.agr", "--config", "agr.toml", "--json"))
    assert list(found) == ["setting", "view", "kinds", "materials", "problems"]
    assert {"art": "Bat", "source": "look", "role": "enemy"}.items() <= found["kinds"]["Knight"].items()
    assert [sum(name in problem for problem in found["problems"]) for name in ("Cart", "Ogre")] == [1, 1]
    notes = agr.restyle("run.agr", "a.mp4", config="agr.toml").notes
    for what in ("kind", "material"):
        for name, art in found[f"{what}s"].items():
            assert any(note.startswith(f"{what} {name} -> {art['art']}") for note in notes)
    lines = command("cast", "run.agr", "--config", "agr.toml").splitlines()
    assert ["Knight", "Bat", "enemy", "look", "agr.toml"] in map(str.split, lines) and "Problems:" in lines


def test_skimming_a_crowd_casts_as_reading_it_whole_does():
    def frame(index):
        entities = [
            agr.Entity(n + 1, f"k{n % (2 + index // 4)}", (n % 50, 5, 4, 4), velocity=(n * index / 9, 0, 0))
            for n in range(200)
        ]
        return replace(make_frame(index), entities=tuple(entities), kinds=())

    with agr.open_clip(write_clip("crowd.agr", list(map(frame, range(8))))) as clip:
        assert [len(it.entities) for it in Playback(clip).skim(8)] == [200, 16, 16, 16, 200, 24, 24, 24]
        assert list(Playback(clip).skim(8))[1].entities == clip[1].entities[:16]
        caster = Caster(open_look(None), clip.config)
        caster.read_ahead(clip)
        whole = [caster.watch(each) for each in clip][-1]
        assert (
            LookRenderer(open_look(None), clip.config).cast_clip(Playback(clip)).to_json() == whole.to_json()
        )
