import gc
import os
import sys
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pytest
from mcap.reader import make_reader

from anygame_sdk.clip import Clip, ClipWriter, DamagedClipWarning, open_clip, writer
from anygame_sdk.config import Config, parse_config
from anygame_sdk.errors import ClipError
from support.frames import make_frame, write_clip
from support.servers import child, eventually


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mon jeu é.agr"


def open_damaged(path):
    with pytest.warns(DamagedClipWarning, match="frames are intact"):
        return open_clip(path)


def test_frames_come_back_in_any_order(path):
    with open_clip(write_clip(path, 10)) as clip:
        assert (len(clip), clip.damage, clip.game, clip.fps) == (10, None, "synthetic", pytest.approx(30))
        assert [frame.time for frame in clip] == list(clip.times) == [i / 30 for i in range(10)]
        assert [clip[i].index for i in (7, 0, -1, np.int64(3))] == [7, 0, 9, 3]
        assert [frame.index for frame in clip[2:9:2][::-1]] == [8, 6, 4, 2]
        with pytest.raises(IndexError, match="10 frames"):
            clip[10]
        frame = clip[4]
    np.testing.assert_array_equal(frame.passes["instance"], make_frame(4).stored["instance"])
    with pytest.raises(ClipError, match="closed"):
        clip[0]


def test_version_1_still_opens():
    with open_clip(Path(__file__).parent.parent / "fixtures" / "v1.agr") as clip:
        assert (len(clip), clip.damage, clip.config.heights) == (2, None, {"Tree": 10})
        assert [entity.box for entity in clip[1].entities][:2] == [(10, 10, 10, 10), (15, 13, 10, 10)]
        assert clip[1].stored["instance"][10, 10] == 1
        assert clip[1].stored["depth"][0, 0] == 30


def test_mcap_tools_read_a_clip(path):
    with write_clip(path, 5).open("rb") as file:
        schemas = [schema.name for schema, _, _ in make_reader(file, validate_crcs=True).iter_messages()]
    assert schemas == ["anygame.v1.ClipRecord"] * 7


def test_the_window_may_change_size(path):
    sizes = [(1, 1), (97, 65), (97, 65), (40, 300)]
    clip = open_clip(write_clip(path, [make_frame(i, size=size) for i, size in enumerate(sizes)]))
    assert [frame.stored["color"].shape[1::-1] for frame in clip] == sizes
    assert clip.size == (97, 65)


def test_another_config_renames_merges_and_sets_heights(path):
    write_clip(path, 1, config=parse_config("[kinds]\nPlayer = 'Knight'"))
    config = Config(
        kinds={"Player": "hero", "Tree": "Slime"}, materials={"grass": "dirt"}, heights={"hero": 50}
    )
    clip = open_clip(path, config)
    assert clip.config is config
    assert clip[0].kinds == ("hero", "Slime")
    assert [(e.kind, e.height) for e in clip[0].entities] == [("hero", 50), ("Slime", 10), ("Slime", 10)]
    assert [material.name for material in clip[0].materials] == ["dirt"]
    assert clip[0].stored["material"].max() == 0


def test_the_recorded_config_is_not_applied_twice(path):
    swap = parse_config("[kinds]\nKnight = 'Slime'\nSlime = 'Knight'")
    assert open_clip(write_clip(path, 1, config=swap), swap)[0].entities == make_frame().entities


def test_a_file_cut_anywhere_keeps_its_whole_frames(path):
    data = write_clip(path, 8).read_bytes()
    counts = []
    for end in range(0, len(data), 61):
        path.write_bytes(data[:end])
        try:
            clip = Clip(path)
        except ClipError:
            assert not counts
            continue
        assert [frame.index for frame in clip] == list(range(len(clip)))
        assert clip.damage or len(clip) == 8
        counts.append(len(clip))
    assert counts == sorted(counts)
    assert set(counts) == set(range(1, 9))


def test_a_flipped_byte_costs_one_frame_at_most_and_never_gives_a_wrong_one(path):
    data = write_clip(path, 4).read_bytes()
    for at in range(0, len(data), 29):
        path.write_bytes(data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :])
        clip = Clip(path)
        assert len(clip) == 4 or (len(clip) == 3 and "lost 1 of" in clip.damage)
        assert all(frame.entities == make_frame(frame.index).entities for frame in clip)


def test_frames_after_a_hole_are_kept(path):
    data = write_clip(path, 30).read_bytes()
    path.write_bytes(bytes(100) + data[100 : len(data) // 2] + data[len(data) // 2 + 2000 :])
    clip = open_damaged(path)
    assert 24 < len(clip) < 30
    assert (clip[0].index, clip[-1].index) == (0, 29)


@pytest.mark.parametrize(
    ("data", "words"), [(b"", "is empty"), (b"print(1)\n", "not a clip"), (None, "Cannot read")]
)
def test_other_files_are_refused(path, data, words):
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(ClipError, match=words):
        open_clip(path)


def test_a_newer_version_is_refused(path, monkeypatch):
    monkeypatch.setattr(writer, "VERSION", 3)
    with pytest.raises(ClipError, match=r"version 3.*Upgrade"):
        open_clip(write_clip(path, 1))


def test_an_old_file_stays_until_a_frame_is_written(path):
    path.write_bytes(b"precious")
    write_clip(path, 0)
    bad = make_frame()
    bad.size = (5, 5)
    with pytest.raises(ClipError, match="Nothing was recorded"):
        write_clip(path, [bad])
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"precious"]
    assert len(open_clip(write_clip(path, 1))) == 1


def test_an_unwritable_place_is_refused_at_once(path):
    path.touch()
    for place in (path.parent, path / "run.agr"):
        with pytest.raises(ClipError, match="Cannot write"):
            ClipWriter(place, config=Config())


def test_a_game_killed_while_it_stalls_loses_nothing(path):
    game = """if True:
        import sys, time
        from support.frames import *
        writer = ClipWriter(sys.argv[1], config=Config())
        for index in range(20):
            writer.write(make_frame(index))
        time.sleep(60)"""
    with child([sys.executable, "-c", game, path]):
        eventually(lambda: path.exists() and len(Clip(path)) == 20)
    clip = open_damaged(path)
    assert len(clip) == 20
    assert "cut short" in clip.damage


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files with setrlimit")
def test_a_full_disk_is_explained_and_keeps_what_is_intact(path):
    game = """if True:
        import resource, sys
        from support.frames import *
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
        write_clip(sys.argv[1], 1000)"""
    with child([sys.executable, "-B", "-c", game, path]) as process:
        last_line = process.stderr.read().splitlines()[-1]
    assert "ClipError" in last_line
    assert "disk is full" in last_line
    assert f"The first {len(open_damaged(path))} frames are intact" in last_line


def test_the_writer_keeps_nothing_for_each_frame(path):
    def held_after(count):
        tracemalloc.start()
        with ClipWriter(path, config=Config()) as clip:
            for _ in range(count):
                clip.write(frame)
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return held

    frame = make_frame()
    assert held_after(1000) - held_after(100) < 900 * 8


def test_a_whole_clip_gives_no_warning(path):
    with warnings.catch_warnings(action="error"):
        assert open_clip(write_clip(path, 1)).fps == 60
