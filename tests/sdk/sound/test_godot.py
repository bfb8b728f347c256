"""A Godot game's sound, played by the real engine."""

import json
import re
import shutil

import numpy as np
import pytest

from anygame_sdk import open_clip
from anygame_sdk.export import export_pass
from anygame_sdk.sources.godot.bridge import BridgeError
from anygame_sdk.sources.godot.sound import SoundMixer
from support.godot import agr, need_engine
from support.sound import GODOT_PROJECT, beeps, clip_sound, lateness


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    """Records the project, which is imported once. Returns the clip, and what was printed."""
    need_engine()
    folder = tmp_path_factory.mktemp("sound")
    home = dict.fromkeys(("ANYGAME_CACHE", "XDG_DATA_HOME"), str(folder / "home"))

    def record(way, *options, project=GODOT_PROJECT):
        options = "-o", "a.agr", "--overwrite", "--headless", *options, "--", way
        return folder / "a.agr", agr(folder, "record", project, *options, **home)

    return record


def test_with_a_seed_each_beep_is_at_its_flash(record, tmp_path):
    """tests/benchmarks/sound.py does this for five minutes, and on the real clock too."""
    with open_clip(record("flashing", "--seed", 1, "--frames", 120)[0]) as clip:
        export_pass(clip, "final", tmp_path / "a.mp4", None, lambda *_: None)
    late = lateness(tmp_path / "a.mp4")
    assert len(late) == 4 and np.abs(late).max() < 0.003


def test_levels_are_the_engines_own_and_a_slow_machine_cuts_no_sound_short(record):
    clip, printed = record("steps", "--seed", 1)
    samples, rate = clip_sound(clip)
    engines = np.array(re.findall(r"levels (\S+) (\S+)", printed), float)[:11]
    assert len(np.unique(engines.round(2), axis=0)) == 6
    np.testing.assert_allclose(samples[(np.arange(11) * 12 + 6) * rate // 60], engines, atol=0.002)
    np.testing.assert_allclose(beeps(samples, rate, level=0.5), [[2.2, 2.5]], atol=0.001)


def test_generated_sound_is_taken_from_the_master_bus(record):
    clip, printed = record("generating")
    samples, rate = clip_sound(clip)
    assert np.ptp(beeps(samples, rate)) >= 0.19 and not samples[:, 1].any()
    assert "An AudioStreamGenerator plays in real time" in printed


def test_a_project_that_can_use_a_microphone_is_recorded_silent(record, tmp_path):
    project = shutil.copytree(GODOT_PROJECT, tmp_path / "karaoke")
    with (project / "project.godot").open("a", encoding="utf-8") as file:
        file.write("\n[audio]\ndriver/enable_input=true\n")
    path, printed = record("flashing", "--seed", 1, "--frames", 20, project=project)
    with open_clip(path) as clip:
        assert clip.sound is None and "microphone" in printed


@pytest.mark.parametrize(
    ("span", "rate"), [([0, 3, [1, 1], [1, 1]], 44_100), ([0, 2, [1, 1], [1, 1]], 0), ([-1, 2], 44_100)]
)
def test_a_malformed_message_is_refused(span, rate):
    with pytest.raises(BridgeError, match="its sound"):
        SoundMixer(list).add(json.dumps({"sound": [span], "rate": rate}).encode(), np.zeros(16, np.uint8))
