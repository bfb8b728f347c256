import gc
import pickle
import subprocess
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from anygame_sdk.clip import Clip, open_clip, records
from anygame_sdk.clip.drawings import MAX_STROKES
from anygame_sdk.clip.pixels import compress, decompress
from anygame_sdk.config import Config
from anygame_sdk.errors import ClipError
from anygame_sdk.frame import Blit, Shape, Text
from anygame_sdk.frame.table import BACKDROP, ROW
from anygame_sdk.recent import Recent
from support.frames import MATERIALS, make_frame, write_clip
from support.fuzzing import clip_bytes
from support.redraw import wrong_share

FIXTURES = Path(__file__).parent.parent / "fixtures"
V2 = FIXTURES / "v2.agr"


def found_in(path):
    with path.open("rb") as file:
        return list(records.scan(file))


def test_version_2_still_opens():
    with open_clip(V2) as clip:
        frame = clip[1]
    kinds = [(type(stroke), stroke.layer) for stroke in frame.drawing]
    assert kinds == [
        *[(Shape, "scenery")] * 2, (Shape, "entities"), (Blit, "entities"), (Blit, "effects"), (Text, "hud"),
    ]  # fmt: skip
    assert frame.drawing[-1].words == "Score 7" and wrong_share(frame) == 0


def test_version_2_with_states_still_opens():
    with open_clip(FIXTURES / "v2.states.agr") as clip:
        title, first = clip[0].title, clip[0].entities[0]
    stored = title, first.state, first.state_age, first.age, first.team, first.appearance
    assert stored == ("Duel", "attack", 0.25, 3.5, (200, 40, 40), 77)


def test_a_drawing_is_read_without_pygame():
    script = f"""if True:
        import sys
        sys.modules["pygame"] = None
        import anygame_sdk as agr
        print(agr.open_clip({str(V2)!r})[0].drawing[-1].picture.pixels.shape[2])"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "4\n"


def test_a_frame_keeps_its_drawing_without_its_clip():
    frame = open_clip(V2)[0]
    gc.collect()
    assert frame.drawing[-1].words == "Score 7"
    assert pickle.loads(pickle.dumps(open_clip(V2)[0].drawing[-1])) == frame.drawing[-1]


@pytest.mark.parametrize(
    "frame", [make_frame(), open_clip(FIXTURES / "v1.agr")[1]], ids=["built", "version 1"]
)
def test_a_frame_of_pixels_is_cut_into_regions_entities_and_layers(frame):
    layers = [stroke.layer for stroke in frame.drawing]
    assert layers == ["scenery"] * 2 + ["entities"] * 3 + ["effects", "hud"] and wrong_share(frame) == 0
    assert [stroke.material for stroke in frame.drawing[:2]] == [0, 1]
    assert [(s.entity, s.box[:2]) for s in frame.drawing[2:5]] == [(e.id, e.box[:2]) for e in frame.entities]
    assert (frame.drawing[0].picture.pixels == (*MATERIALS[0].color, 255)).all()


def test_pixels_that_cannot_show_are_cleared_from_given_layers(tmp_path):
    frame = make_frame()
    frame.stored["hud"][20:30, 20:30] = (1, 2, 3, 0)
    frame.stored["effects"][:4, :16] = (4, 5, 6, 255)
    kept = open_clip(write_clip(tmp_path / "run.agr", [frame]))[0]
    assert all(np.array_equal(kept.stored[name], make_frame().stored[name]) for name in ("hud", "effects"))


def test_a_copy_keeps_the_drawing_and_each_picture_once(tmp_path):
    frames = list(open_clip(V2))
    copy = write_clip(tmp_path / "copy.agr", [replace(frames[n % 2], index=n) for n in range(6)])
    assert list(open_clip(copy)[5].drawing) == list(frames[1].drawing)
    pieces = [[f.record.piece.hash for f in found_in(path) if f.record.piece.hash] for path in (V2, copy)]
    assert pieces[0] == pieces[1] and len(set(pieces[0])) == len(pieces[0])


def test_a_frame_with_other_passes_gets_their_drawing():
    frame = open_clip(V2)[0]
    flat = replace(frame, stored={**frame.stored, "color": frame.passes["primitive"]})
    assert wrong_share(flat) == 0 and wrong_share(flat, frame.passes["final"]) > 0.5


def test_merged_materials_are_merged_in_the_drawing():
    first, second = (material.name for material in open_clip(V2)[0].materials)
    assert [stroke.material for stroke in open_clip(V2)[0].drawing[:2]] == [0, 1]
    frame = open_clip(V2, Config(materials={second: first}))[0]
    assert [stroke.material for stroke in frame.drawing[:2]] == [0, 0] and frame.drawing[-1].words


def test_a_lost_picture_loses_no_frame(tmp_path):
    data, path = V2.read_bytes(), tmp_path / "damaged.agr"
    for found in [found for found in found_in(V2) if found.record.HasField("piece")]:
        at = found.offset + found.length - 1
        path.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
        with Clip(path) as clip:
            assert len(clip) == 2 and "damaged" in clip.damage
            assert [wrong_share(frame) for frame in clip] == [0, 0]


def _edit_rows(strokes, change):
    rows = np.frombuffer(decompress(strokes.rows, 1 << 20).reshape(ROW.itemsize, -1).T.tobytes(), ROW).copy()
    rows = change(rows)
    strokes.rows = compress(rows.view(np.uint8).reshape(-1, ROW.itemsize).T.tobytes())


def _set(field, value):
    def change(rows):
        rows[field][-1] = value
        return rows

    return lambda frame, pieces: _edit_rows(frame.strokes[0], change)


def _swollen(frame, pieces):
    frame.strokes[0].rows = compress(bytes((MAX_STROKES + 1) * ROW.itemsize))


def _backdrop_in_itself(frame, pieces):
    pieces["backdrop"].backdrop.pieces = pieces["backdrop"].hash


def _vast_picture(frame, pieces):
    pieces["tiles"].tiles.width = pieces["tiles"].tiles.height = 1 << 20


def _other_pixels(frame, pieces):
    pixels = pieces["pixels"].pixels
    pixels.data = compress(bytes(pixels.width * pixels.height * 4))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (_set("form", 99), "not known"),
        (_set("material", 99), "not known"),
        (_set("count", 1 << 31), "too many numbers"),
        (_set("piece", 99), "does not list"),
        (_set("form", BACKDROP), "does not list"),
        (_set("box", 0), "empty box"),
        (lambda frame, pieces: frame.strokes[0].ClearField("words"), "words differ"),
        (lambda frame, pieces: frame.strokes.append(frame.strokes[0]), "each once"),
        (_swollen, "the limit is"),
        (_backdrop_in_itself, "holds a backdrop"),
        (_vast_picture, "too large"),
        (_other_pixels, "its hash"),
    ],
)
def test_a_malformed_drawing_is_refused_and_the_passes_still_read(tmp_path, spoil, words):
    kept = [found.record for found in found_in(V2)][1:-1]
    spoil(kept[0], {r.piece.WhichOneof("content"): r.piece for r in kept if r.HasField("piece")})
    for record in kept:
        record.ClearField("mark")
        record.ClearField("crc32")
    (path := tmp_path / "bad.agr").write_bytes(clip_bytes(list(map(records.seal, kept)), end=2))
    with warnings.catch_warnings(action="error"), open_clip(path) as clip:
        frame = clip[0]
    assert frame.passes["instance"].any()
    with pytest.raises(ClipError, match=words):
        [stroke.picture.pixels for stroke in frame.drawing if isinstance(stroke, Blit)]


def test_what_a_writer_remembers_is_bounded():
    recent = Recent(10)
    for number in range(1000):
        recent.put(number, True)
        recent.get(0)
    assert [number for number in range(1, 970) if recent.get(number)] == [] and recent.get(0)
