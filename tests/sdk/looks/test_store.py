import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from safetensors import safe_open

from anygame_sdk.errors import LookError
from anygame_sdk.looks import stored
from anygame_sdk.looks.format import FOLDER, open_look, store
from anygame_sdk.looks.format.store import VERSION, load_look, save_look
from anygame_sdk.looks.look import Mural, Subject
from anygame_server.backend import Options
from anygame_server.look_backend import open_live
from support import meadow
from support.fuzzing import look_bytes

FIXTURE = Path(__file__).parents[2] / "fixtures" / "v1.look"
FIXTURE_2 = FIXTURE.with_name("v2.look")
FIXTURE_3 = FIXTURE.with_name("v3.look")


def test_version_1_still_paints_the_game_it_was_fitted_on():
    frame = meadow.play(seed=4, count=1)[0]
    picture = open_live(Options(look=FIXTURE)).render(frame)
    assert np.abs(picture - meadow.finished(frame).astype(float)).mean() < 4


def test_storybook_is_small_and_has_a_subject_for_every_role():
    look = open_look(None)
    assert (FOLDER / "storybook.look").stat().st_size <= 4_000_000
    assert len(look.subjects) >= 12
    assert len(look.materials) >= 6
    roles = {subject.role for subject in look.subjects.values()}
    assert roles == {"hero", "enemy", "tower", "vehicle", "shot", "pickup", "prop", "burst"}


def test_a_name_is_never_a_path():
    with pytest.raises(LookError, match="Use clay, ink, neon, pixel, storybook"):
        open_look("../bundled/storybook")


@pytest.mark.parametrize("keep", [0, 7, 200, -100])
def test_a_cut_file_is_refused(tmp_path, keep):
    (tmp_path / "cut.look").write_bytes(FIXTURE.read_bytes()[:keep])
    with pytest.raises(LookError, match="damaged"):
        load_look(tmp_path / "cut.look")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header, tensors: header.update(version=VERSION + 1), "Upgrade"),
        (lambda header, tensors: header.update(period=0), "damaged"),
        (lambda header, tensors: header["subjects"][0].update(facings=7), "damaged"),
        (lambda header, tensors: tensors.pop("materials.0"), "damaged"),
        (lambda header, tensors: tensors.update({"network.head.bias": np.zeros(3, np.float32)}), "head.bias"),
        (lambda header, tensors: tensors.update({"subjects.0": np.zeros(9, np.uint8)}), "damaged"),
    ],
)
def test_an_inconsistent_file_is_refused(tmp_path, change, message):
    with safe_open(FIXTURE, "numpy") as file:
        header = json.loads(file.metadata()["anygame.look"])
    tensors = safetensors.numpy.load_file(FIXTURE)
    change(header, tensors)
    safetensors.numpy.save_file(tensors, tmp_path / "bad.look", {"anygame.look": json.dumps(header)})
    with pytest.raises(LookError, match=message):
        load_look(tmp_path / "bad.look")


def test_version_2_opens_whole():
    look = load_look(FIXTURE_2)
    beetle, rock = look.subjects.values()
    assert (beetle.sheet.shape, beetle.stride, beetle.borrowed) == ((4, 2, 16, 16, 4), 2, False)
    assert (rock.borrowed, rock.aliases, rock.sheet.shape) == (True, ("Boulder",), (1, 1, 16, 16, 4))
    assert beetle.sheet[3, 1, 8, 8].tolist() == [180, 200, 40, 255]
    assert [(m.name, m.borrowed) for m in look.materials.values()] == [("grass", False), ("dirt", True)]
    assert (look.sky.shape, look.backdrop.shape) == ((8, 32, 3), (8, 16, 3))
    picture = open_live(Options(look=FIXTURE_2)).render(meadow.frame([meadow.entity(1, "Beetle", 150, 100)]))
    assert (picture[30:62, 20:68] == (250, 0, 90)).all()  # the mural
    assert picture[100, 150].tolist() == [0, 0, 40]


def test_only_the_art_that_plays_is_decoded(monkeypatch):
    opened, read = [], stored._decoded
    monkeypatch.setattr(stored, "_decoded", lambda data, mode: opened.append(mode) or read(data, mode))
    renderer = open_live(Options(look=FIXTURE_3))
    for _ in range(2):
        renderer.render(meadow.frame([meadow.entity(1, "Beetle", 9, 9)]))
    assert sorted(opened) == ["RGB", "RGB", "RGBA"]  # two tiles and a sheet, but no sky


def test_a_flipped_bit_is_found_on_opening(tmp_path):
    data = bytearray(FIXTURE_2.read_bytes())
    data[-20] ^= 1
    (tmp_path / "bad.look").write_bytes(data)
    with pytest.raises(LookError, match="checksum"):
        load_look(tmp_path / "bad.look")


def with_sheet(shape):
    sheet = np.random.default_rng(0).integers(1, 256, shape, dtype=np.uint8)
    return replace(load_look(FIXTURE_2), subjects={"A": Subject("A", "prop", 0.1, sheet)})


@pytest.mark.parametrize("quick", [False, True])
def test_saving_loses_nothing(tmp_path, quick):
    look = with_sheet((3, 2, 9, 9, 4))
    save_look(look, tmp_path / "a.look", quick=quick)
    again = load_look(tmp_path / "a.look")
    assert np.array_equal(again.subjects["A"].sheet, look.subjects["A"].sheet)
    assert again.subjects["A"].color == look.subjects["A"].color
    assert np.array_equal(replace(again.subjects["A"], name="B").sheet, look.subjects["A"].sheet)
    assert np.array_equal(again.materials["dirt"].tile, look.materials["dirt"].tile)


def test_pictures_too_long_for_webp_are_rearranged(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_MAX_SIDE", 100)
    picture = np.random.default_rng(0).integers(1, 256, (4, 250, 4), dtype=np.uint8)
    mural = Mural((-7, 3), picture, np.zeros((4, 250), np.uint8), ("grass",))
    look = replace(with_sheet((13, 1, 9, 9, 4)), murals=(mural,))
    save_look(look, tmp_path / "a.look")
    again = load_look(tmp_path / "a.look")
    assert np.array_equal(again.subjects["A"].sheet, look.subjects["A"].sheet)
    assert [piece.corner for piece in again.murals] == [(-7, 3), (93, 3), (193, 3)]
    assert np.array_equal(np.hstack([piece.picture for piece in again.murals]), picture)


def test_a_look_too_large_to_open_is_squeezed_or_refused(tmp_path, monkeypatch):
    look, path = with_sheet((4, 4, 32, 32, 4)), tmp_path / "a.look"
    save_look(look, path)
    monkeypatch.setattr(store, "MAX_BYTES", path.stat().st_size - 1)
    save_look(look, path)
    assert load_look(path).subjects["A"].sheet.shape == (4, 4, 32, 32, 4)
    monkeypatch.setattr(store, "MAX_BYTES", 1000)
    with pytest.raises(LookError, match="over the limit"):
        save_look(look, path)


def test_version_3_opens_whole_and_its_names_imply_nothing():
    look = load_look(FIXTURE_3)
    assert (look.origin, list(look.materials)) == ("modelled", ["grass", "dirt"])
    assert [(s.name, s.aliases, s.origin, s.tags, s.spare_of) for s in look.subjects.values()] == [
        ("Beetle", (), "modelled", ("niche",), ""),
        ("spare Rock", ("Ship",), "fitted", (), "Boulder"),
    ]
    assert look.subjects["Beetle"].sheet[3, 1, 8, 8].tolist() == [180, 200, 40, 255]
    assert (look.sky.shape, look.backdrop.shape, len(look.murals)) == ((8, 32, 3), (8, 16, 3), 1)
    assert look.calibration.accurate and replace(look, network={}).calibration is None


@pytest.mark.parametrize(("borrowed", "origin"), [(False, "modelled"), (True, "fitted")])
def test_an_older_looks_names_become_origins_and_tags_that_saving_keeps(tmp_path, borrowed, origin):
    def change(header, tensors):
        header["materials"][1].update(name="cliff", borrowed=borrowed)
        header["subjects"][0].update(name="spare Beetle", borrowed=False)
        header["subjects"][1].update(name="spare Rock", borrowed=True, aliases=["Ship", "Key"])

    (path := tmp_path / "a.look").write_bytes(look_bytes(change))
    save_look(load_look(path), tmp_path / "b.look")
    for look in map(load_look, (path, tmp_path / "b.look")):
        assert look.origin == origin
        assert [(s.origin, s.tags, s.spare_of) for s in look.subjects.values()] == [
            ("fitted", (), ""),
            ("modelled", ("spacecraft", "niche", "points_up"), "Rock"),
        ]
