"""Whatever a clip or a look holds, it renders or is refused in plain words.

`tests/benchmarks/fuzz.py` runs the same with more seeds. Each kind of fault that it found has a test here.
"""

import random
from dataclasses import replace

import numpy as np
import pytest
from google.protobuf.message import DecodeError

from anygame_sdk.client.wire import FrameReceiver, FrameSender
from anygame_sdk.clip import Clip, records
from anygame_sdk.clip.codec import decode_frame
from anygame_sdk.clip.structure import check_structure
from anygame_sdk.errors import ClipError, LookError
from anygame_sdk.frame import Camera
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.format import store
from anygame_sdk.looks.scenery import textures
from anygame_sdk.proto.render_pb2 import FitRequest, LiveFrame
from anygame_sdk.video import open_pictures, write_pictures
from anygame_server.backend import Options
from anygame_server.look_backend import open_live
from support import meadow
from support.frames import IDENTITY, make_frame, write_clip
from support.fuzzing import LOOK, clip_bytes, frame_message, fuzz_clip, fuzz_look, look_bytes


@pytest.mark.parametrize(("fuzz", "cases"), [(fuzz_clip, 150), (fuzz_look, 60)])
def test_a_mutated_file_renders_or_is_refused(tmp_path, fuzz, cases):
    accepted = sum(fuzz(seed, tmp_path) for seed in range(cases))
    assert 0.1 < accepted / cases < 0.9  # or the mutations test little


def test_damage_costs_only_the_frames_that_it_touches(tmp_path):
    path = write_clip(tmp_path / "run.agr", 30, size=(32, 24))
    whole = path.read_bytes()
    with path.open("rb") as file:
        spans = [
            (f.offset - 31, f.offset + f.length) for f in records.scan(file) if f.record.HasField("frame")
        ]
    for seed in range(40):
        rng, data = random.Random(seed), bytearray(whole)
        spots = rng.sample(range(spans[0][0], len(whole)), 12)
        for spot in spots:
            data[spot] ^= 1 << rng.randrange(8)
        path.write_bytes(data)
        spared = {i for i, (start, end) in enumerate(spans) if not any(start <= spot < end for spot in spots)}
        with Clip(path) as clip:
            assert spared <= {frame.index for frame in clip}
            assert all(frame.entities == make_frame(frame.index, size=(32, 24)).entities for frame in clip)


def test_a_large_honest_message_passes_and_any_cut_of_it_is_safe():
    request = FitRequest(config="#" * 1000)
    pictures = request.examples.add().target_pictures
    for _ in range(20_000):
        pictures.add(sha256="0" * 64, size=1 << 40)
    check_structure(request.SerializeToString(), FitRequest.DESCRIPTOR)
    message = LiveFrame(frame=frame_message())
    message.frame.passes[0].pixels.data = bytes(20 << 20)
    check_structure(data := message.SerializeToString(), LiveFrame.DESCRIPTOR)
    with pytest.raises(DecodeError, match="cut short"):
        check_structure(data + b"\x08\xff", LiveFrame.DESCRIPTOR)


def test_a_runaway_entity_is_stored_at_the_limit():
    frame = make_frame(entities=1)
    frame.entities = (replace(frame.entities[0], box=(-(10**12), 0, 1 << 40, 5), velocity=(1e300, 2.0, 0.0)),)
    FrameSender(None).encode(frame, message := LiveFrame(), ())
    (entity,) = FrameReceiver(None).decode(message, ()).entities
    assert (entity.box, entity.velocity) == ((-(10**9), 0, 10**9, 5), (1e12, 2, 0))


@pytest.mark.parametrize("solid", [False, True])
def test_a_vanishing_body_and_a_camera_without_an_inverse_still_render(solid):
    frame = make_frame(solid=solid)
    frame.entities[0].size = (1e-200,) * 3
    frame.entities[1].size = (1e12, 1e-320, 0.0)
    if solid:
        frame.camera = Camera(view=(0.0,) * 16, projection=IDENTITY)
    assert open_live(Options(look=LOOK)).render(frame).shape == (64, 96, 3)


def test_a_thousand_shades_share_a_few_textures(monkeypatch):
    monkeypatch.setattr(textures, "_MAX_SHADED", 2)
    frame, reader = make_frame(), textures.SceneryReader(store.load_look(LOOK))
    frame.stored["material"][:, :48] = 999
    features = reader.read(frame, [MaterialArt("grass", 0.4 + step / 500) for step in range(1000)])
    plain = textures.SceneryReader(store.load_look(LOOK)).read(frame, [MaterialArt("grass")] * 1000)
    same = (features.values == plain.values)[features.window].all(axis=2)
    assert len(reader._atlas) == 3 and same[:, :48].all() and not same[:, 48:].any()


def test_a_frame_without_materials_has_ground():
    message = frame_message()
    message.ClearField("materials")
    assert [material.name for material in decode_frame(message).materials] == ["ground"]


def test_a_clip_with_a_wild_time_is_refused_on_opening(tmp_path):
    (path := tmp_path / "a.agr").write_bytes(clip_bytes([frame_message()]))
    assert len(Clip(path)) == 1
    (frame := frame_message()).time = float("nan")
    path.write_bytes(clip_bytes([frame]))
    with pytest.raises(ClipError, match=r"Frame 0 .* time"):
        Clip(path)


def test_a_pause_of_a_day_fits_an_mp4(tmp_path):
    write_pictures(tmp_path / "a.mp4", [np.zeros((16, 16, 3), np.uint8)] * 4, [0, 1, 86_400, 86_402])
    assert open_pictures(tmp_path / "a.mp4").times == pytest.approx([0, 1, 3601, 3603])


@pytest.mark.parametrize("weight", [99.0, 101.0])
def test_a_look_with_wild_numbers_renders_or_is_refused(tmp_path, weight):
    def change(header, tensors):
        header["subjects"][0]["stride"] = 1e-320
        for name in ("network.head.weight", "network.stem.weight"):
            tensors[name].fill(weight)

    (path := tmp_path / "a.look").write_bytes(look_bytes(change))
    frame = meadow.frame([replace(meadow.entity(1, "Beetle", 50, 40), distance=1e6)])
    if weight < 100:
        assert open_live(Options(look=path)).render(frame).shape[1::-1] == frame.size
    else:
        with pytest.raises(LookError, match="bad weights"):
            store.load_look(path)


@pytest.mark.parametrize("limit", ["MAX_PICTURE_PIXELS", "MAX_SCENERY_PIXELS", "MAX_PIXELS"])
def test_a_look_that_could_not_be_opened_is_not_saved(tmp_path, monkeypatch, limit):
    look = store.load_look(LOOK)
    monkeypatch.setattr(store, limit, 1000)
    for act in (lambda: store.load_look(LOOK), lambda: store.save_look(look, tmp_path / "a.look")):
        with pytest.raises(LookError, match="million pixels"):
            act()
