"""A clip's sound: how it is stored, and how it reaches each video."""

from pathlib import Path

import av
import numpy as np
import pytest
from click.testing import CliRunner

import anygame_sdk as agr
from anygame_cli import main
from anygame_sdk.clip import DamagedClipWarning, records
from anygame_sdk.errors import ClipError
from anygame_sdk.frame.sound import Stretch
from anygame_sdk.proto.clip_pb2 import ClipRecord, Sound
from anygame_sdk.restyling import Meter, write_restyled
from anygame_sdk.share.side_by_side import write_side_by_side
from anygame_sdk.video.sound import recorded_sound
from support.fuzzing import clip_bytes
from support.servers import local_server
from support.sound import RATE, beeps, tone, video_sound

FIXTURES = Path(__file__).parents[2] / "fixtures"
CLIP = FIXTURES / "v2.sound.agr"  # from support.sound.sounding_clip
BEEPS = np.array([[0.5, 0.6], [1.5, 1.6]])


def run(*words):
    result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == 0, result.output
    return result.output


def assert_beeps(video, expected=BEEPS):
    np.testing.assert_allclose(beeps(*video_sound(video)), expected, atol=0.003)


def test_the_fixture_opens_with_its_sound():
    with agr.open_clip(CLIP) as clip:
        first, second = clip.stretches
    assert (first.time, first.rate, second.time, second.samples.shape) == (0.5, RATE, 1.5, (800, 2))
    np.testing.assert_array_equal(first.samples[:, 0], tone(0.1))


def test_an_older_clip_gives_a_video_without_a_sound_track(tmp_path):
    run("export", FIXTURES / "v1.agr", "--pass", "color", "-o", tmp_path / "a.mp4")
    with av.open(str(tmp_path / "a.mp4")) as video:
        assert not video.streams.audio


@pytest.mark.parametrize("command", [["restyle"], ["export", "--pass", "primitive"]])
def test_sound_reaches_the_video_on_its_own_side(tmp_path, command):
    run(*command, CLIP, "-o", tmp_path / "a.mp4")
    samples, rate = video_sound(tmp_path / "a.mp4")
    assert len(samples) / rate == pytest.approx(2, abs=0.03)
    np.testing.assert_allclose(beeps(samples[:, :1], rate), BEEPS, atol=0.003)
    np.testing.assert_allclose(beeps(samples[:, 1:], rate), BEEPS[:1], atol=0.003)


def test_sound_comes_back_from_a_servers_backend(tmp_path):
    with local_server() as server:
        agr.restyle(CLIP, tmp_path / "a.mp4", backend="passthrough", server=server)
    assert_beeps(tmp_path / "a.mp4")


def test_part_of_a_clip_has_its_own_part_of_the_sound(tmp_path):
    def plain(frames):
        return (frame.passes["color"] for frame in frames)

    with agr.open_clip(CLIP) as clip:
        write_restyled(tmp_path / "first.mp4", clip, plain, {}, Meter(lambda *_: None), 30)
        write_restyled(tmp_path / "all.mp4", clip, plain, {}, Meter(lambda *_: None))
    assert_beeps(tmp_path / "first.mp4", BEEPS[:1])
    run("share", CLIP, tmp_path / "all.mp4", "-o", tmp_path / "page", "--start", 1.2, "--pass", "color")
    for name in ("view-0.mp4", "view-1.mp4"):
        assert_beeps(tmp_path / "page" / name, BEEPS[1:] - 1.2)
    write_side_by_side(CLIP, tmp_path / "all.mp4", tmp_path / "both.mp4", tmp_path / "a.png", lambda *_: None)
    assert_beeps(tmp_path / "both.mp4")


def test_a_folder_of_pictures_says_that_it_has_no_sound(tmp_path):
    assert "Write an .mp4 to keep the game's" in run("restyle", CLIP, "-o", tmp_path / "frames")


def test_a_clip_cut_short_keeps_its_sound_so_far(tmp_path):
    with CLIP.open("rb") as file:
        last = [found for found in records.scan(file) if found.record.HasField("sound")][-1]
    (path := tmp_path / "cut.agr").write_bytes(CLIP.read_bytes()[: last.offset + 100])
    with pytest.warns(DamagedClipWarning), agr.open_clip(path) as clip:
        assert [stretch.time for stretch in clip.stretches] == [0.5]


def test_stretches_join_without_a_click():
    parts = np.split(tone(1, 440)[:, None], np.arange(1, 10) * 4411)
    sound = recorded_sound([Stretch(n * 4411 / RATE, RATE, part) for n, part in enumerate(parts)], 0)
    samples = np.hstack([run for _, run in sound.runs()])[0]
    assert len(samples) == 48_000
    assert np.abs(samples - tone(1, 440, rate=48_000) / 32768)[100:-100].max() < 0.001


@pytest.mark.parametrize(
    "fault", [{"channels": 0}, {"sample_rate": 1}, {"samples": b"abc"}, {"time": np.nan}, {"time": 1e9}]
)
def test_malformed_sound_is_refused_by_name(tmp_path, fault):
    with CLIP.open("rb") as file:
        frame = next(found.record for found in records.scan(file) if found.record.HasField("frame"))
    sound = Sound(**{"sample_rate": RATE, "channels": 1, "samples": b"ab", **fault})
    (path := tmp_path / "bad.agr").write_bytes(
        clip_bytes([records.seal(frame), records.seal(ClipRecord(sound=sound))])
    )
    with pytest.raises(ClipError, match=r"The sound of .* is malformed"):
        agr.open_clip(path)
