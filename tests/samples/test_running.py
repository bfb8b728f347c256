"""The samples as a user starts and records them."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from anygame_samples.arcade.options import parse_options
from anygame_sdk.clip import open_clip
from support.opengl import require_opengl

pygame = pytest.importorskip("pygame")

from anygame_samples.arcade.pace import Pace  # noqa: E402

#: For each sample: seconds to skip, the kinds that may show, those that must, and its materials.
SAMPLES = {
    "tower_defense": (
        45,
        "Wolf Ogre Bat Cannonball FrostBolt Arrow",
        "Goblin ArcherTower CannonTower FrostTower Castle Tree Rock",
        "grass dirt water sand",
    ),
    "survivor": (
        0,
        "Ogre Gem Heart Explosion",
        "Knight Slime Skeleton Ghost Bat Fireball Chest Mushroom Tree Rock",
        "grass dirt stone water",
    ),
    "kart": (0, "", "PlayerKart RivalKart Coin Crate Pine", "sky grass road kerb sand"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_records_with_its_kinds_and_materials(name, tmp_path):
    if name == "kart":
        require_opengl()
    skip, possible, certain, materials = SAMPLES[name]
    record = ["record", name, "-o", str(tmp_path / "run.agr"), "--headless", "--seed", "1", "--frames", "20"]
    subprocess.run([sys.executable, "-m", "anygame_cli", *record, "--", "--skip", str(skip)], check=True)
    with open_clip(tmp_path / "run.agr") as clip:
        frame = clip[-1]
    assert set(certain.split()) <= set(frame.kinds) <= {*certain.split(), *possible.split()}
    assert {material.name for material in frame.materials} == set(materials.split())
    assert frame.passes["hud"][10, :, 3].all()


@pytest.mark.parametrize("module", ["tower_defense.__main__", "crowd_runner"])
def test_a_plain_sample_never_imports_the_sdk(module):
    check = f"import sys, anygame_samples.{module}; sys.exit('anygame_sdk' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(
    ("headless", "arguments", "autopilot"),
    [("", [], False), ("", ["--autopilot"], True), ("1", [], True), ("1", ["--manual"], False)],
)
def test_who_plays(monkeypatch, headless, arguments, autopilot):
    monkeypatch.setenv("AGR_HEADLESS", headless)
    assert parse_options("kart", None, arguments).autopilot == autopilot


@pytest.mark.parametrize("seconds", ["-1", "nan", "1e9", "soon"])
def test_a_bad_skip_is_refused(seconds, capsys):
    with pytest.raises(SystemExit):
        parse_options("kart", None, [f"--skip={seconds}"])
    assert "from 0 to 600" in capsys.readouterr().err


@pytest.mark.parametrize(("milliseconds", "steps"), [(16, 100), (17, 100), (25, 150), (5000, 400)])
def test_slow_frames_play_more_steps(monkeypatch, milliseconds, steps):
    monkeypatch.setattr(pygame.time, "Clock", lambda: SimpleNamespace(tick=lambda fps: milliseconds))
    pace = Pace()
    assert sum(pace.tick() or pace.steps for _ in range(100)) == pytest.approx(steps, abs=1)
