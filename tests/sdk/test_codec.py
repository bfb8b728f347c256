from dataclasses import replace

import numpy as np
import pytest
import zstandard

from anygame_sdk.clip.codec import decode_frame, encode_config, encode_frame
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.config import Casting, Config, parse_config
from anygame_sdk.frame import MAX_ENTITIES, STORED_PASSES, Camera
from anygame_sdk.proto import frame_pb2
from support.frames import IDENTITY, make_frame


def encoded(frame, *passes):
    message = frame_pb2.Frame()
    encode_frame(frame, message, *passes)
    return frame_pb2.Frame.FromString(message.SerializeToString())


def pixels(message, name):
    return next(each.pixels for each in message.passes if each.name == name)


def test_every_pass_and_field_survives():
    frame = make_frame(7, size=(33, 21), entities=300, solid=True, target=True)
    rng = np.random.default_rng(0)
    frame.stored["depth"] = rng.random((21, 33), np.float32)
    frame.stored["instance"] = rng.integers(0, 1 << 32, (21, 33), np.uint32)
    frame.stored["color"] = rng.integers(0, 256, (33, 21, 3), np.uint8).transpose(1, 0, 2)
    frame.stored["target"] = rng.integers(0, 256, (42, 66, 3), np.uint8)
    for name in ("basecolor", "roughness", "metallic"):
        frame.stored[name] = rng.integers(0, 256, (21, 33, STORED_PASSES[name][1]), np.uint8)
    frame.camera = Camera((0.1, -2.0), IDENTITY, IDENTITY, (3.0, 4.0), tuple(rng.random(16)))
    odd = {"heading": 0.1, "flip": True, "visible": 0.3, "tint": (1, 2, 3, 4), "opacity": 0.7}
    odd |= {"state": "attack", "state_age": 0.1, "age": 7.3, "team": (0, 0, 0), "appearance": -(1 << 63)}
    frame.title = "Perles & épaves"
    first = replace(frame.entities[0], box=(-5, -6, 7, 8), rotation=None, **odd)
    frame.entities = (first, *frame.entities[1:])

    back = decode_frame(encoded(frame))

    for field in ("index", "time", "size", "entities", "camera", "kinds", "materials", "title"):
        assert getattr(back, field) == getattr(frame, field)
    assert set(back.stored) == set(STORED_PASSES)
    for name, array in frame.stored.items():
        np.testing.assert_array_equal(back.stored[name], array, strict=True)
        assert back.stored[name].flags.writeable


def test_only_the_wanted_passes_are_sent():
    assert list(decode_frame(encoded(make_frame(), {"material", "depth"})).stored) == ["material"]


def test_an_empty_layer_costs_next_to_nothing():
    assert len(pixels(encoded(make_frame(size=(1280, 720))), "hud").data) < 500


def test_numbers_that_are_not_finite_are_stored_as_zero():
    frame = make_frame(solid=True)
    frame.entities[0].velocity = (float("nan"), 2.0, float("inf"))
    frame.stored["depth"][0, 0] = np.inf
    back = decode_frame(encoded(frame))
    assert back.entities[0].velocity == (0, 2, 0)
    assert back.stored["depth"][0, 0] == 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"stored": {"color": np.zeros((64, 96, 4), np.uint8)}}, "color pass"),
        ({"stored": {"instance": np.zeros((64, 96), np.int64)}}, "uint32"),
        ({"size": (95, 64)}, "96x64, not 95x64"),
        ({"materials": make_frame().materials[:1]}, "material 1"),
        ({"entities": make_frame().entities[:1] * (MAX_ENTITIES + 1)}, "limit"),
        ({"entities": (replace(make_frame().entities[0], id=0),)}, "id 0"),
        ({"entities": (replace(make_frame().entities[0], color=(1, 2, 3, 4)),)}, "3 values"),
        ({"camera": Camera(view=IDENTITY)}, "projection"),
        ({"time": float("nan")}, "finite"),
    ],
)
def test_a_frame_that_could_not_be_read_back_is_refused(change, words):
    with pytest.raises(FrameError, match=words):
        encoded(replace(make_frame(), **change))


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("color", zstandard.compress(bytes(1 << 24)), "limit"),
        ("color", zstandard.compress(bytes(10)), "need"),
        ("color", zstandard.compress(np.random.default_rng(0).bytes(96 * 64 * 3))[:-99], "ends early"),
        ("color", b"not zstd", "corrupt"),
        ("material", zstandard.compress(b"\x02\x00" * 96 * 64), "material 2"),
        ("depth", zstandard.compress(b"\xff" * 96 * 64 * 4), "finite"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_pass_is_refused_when_it_is_read_and_spoils_no_other(name, data, words):
    message = encoded(make_frame(solid=True))
    pixels(message, name).data = data
    frame = decode_frame(message)
    assert name in frame.stored
    assert frame.stored["instance"].max() == 3
    with pytest.raises(FrameError, match=words):
        frame.stored[name]


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [("kind", 9, "kind"), ("position", float("inf"), "finite"), ("tint", 256, "255")],
)
def test_bad_entities_are_refused(field, value, words):
    message = encoded(make_frame())
    entities = frame_pb2.Entities.FromString(zstandard.decompress(message.entities))
    getattr(entities, field)[0] = value
    message.entities = zstandard.compress(entities.SerializeToString())
    with pytest.raises(FrameError, match=words):
        decode_frame(message)


def test_a_huge_size_is_refused():
    with pytest.raises(FrameError, match="8192"):
        decode_frame(frame_pb2.Frame(width=100_000, height=100_000))


def test_a_config_travels_as_written_or_as_an_equal_file():
    assert encode_config(parse_config("# mine\n[kinds]\nA = 'b'\n")) == "# mine\n[kinds]\nA = 'b'\n"
    made = Config(heights={'Big "Ögre"': 2.5}, casting=Casting(kinds={"a.b": "c"}))
    assert parse_config(encode_config(made)) == made


def test_a_title_is_cut_to_its_limit_and_need_not_be_unicode():
    assert decode_frame(encoded(replace(make_frame(), title="\udce9" + "x" * 999))).title == "?" + "x" * 199


@pytest.mark.parametrize("wrong", [{"state": "dance"}, {"team": (1, 2, 300)}, {"appearance": 1 << 64}])
def test_a_state_team_or_appearance_that_cannot_be_stored_is_refused(wrong):
    frame = make_frame()
    with pytest.raises(FrameError, match=r"state is 'dance', not one of idle|wrong type or range"):
        encoded(replace(frame, entities=(replace(frame.entities[0], **wrong),)))
