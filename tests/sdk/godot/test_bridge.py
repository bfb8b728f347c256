"""The connection to the addon, and the reader of what it sends."""

import json
import random
import socket
import struct
import warnings
from contextlib import suppress

import numpy as np
import pytest

from anygame_sdk.clip.codec import decode_frame, encode_frame
from anygame_sdk.config import Config
from anygame_sdk.errors import CaptureError
from anygame_sdk.proto import frame_pb2
from anygame_sdk.sources.godot.bridge import MAX_BODY_BYTES, MAX_HEADER_BYTES, Bridge, BridgeError
from anygame_sdk.sources.godot.frames import FrameMaker
from anygame_sdk.sources.godot.labels import ENTITIES
from anygame_sdk.sources.godot.shots import ROW, read_shot
from support.godot import SIZE, message

ODD = [
    None,
    True,
    -1,
    0,
    1,
    0.5,
    2**31,
    2**70,
    1e300,
    "",
    "\x1b[2J",
    "x" * 999,
    [],
    [[]],
    {},
    [0] * 16,
    [1e9] * 16,
]
ODD_FLOATS = [np.nan, np.inf, -1, 0, 1e-40, 0.5, 1e9, -1e9, 3e38, 2**24]


def make(header, body, maker=None):
    shot = read_shot(json.dumps(header).encode(), np.frombuffer(body, np.uint8))
    return (maker or FrameMaker(Config())).make(shot, 0, 0.0)


def call(bridge, secret=None):
    port, own, _ = next(iter(bridge.environment.values())).split()
    caller = socket.create_connection(("127.0.0.1", int(port)), timeout=30)
    caller.sendall((secret or own).encode())
    return caller


def test_only_the_caller_with_the_secret_is_heard_and_then_nobody_else_can_call():
    with Bridge() as bridge:
        assert bridge._listener.getsockname()[0] == "127.0.0.1"
        with call(bridge, "0" * 32) as stranger:
            assert not bridge.accept(30) and stranger.recv(1) == b""
        with call(bridge) as addon:
            assert bridge.accept(30) and bridge._listener.fileno() == -1
            assert addon.recv(32).decode() == next(iter(bridge.environment.values())).split()[2]
            addon.sendall(struct.pack("<II", 2, 3) + b"{}abc")
            header, body = bridge.receive(30)
            assert (header, body.tobytes()) == (b"{}", b"abc")
    with Bridge() as another:
        assert another.environment != bridge.environment


@pytest.mark.parametrize("lengths", [(MAX_HEADER_BYTES + 1, 0), (2, MAX_BODY_BYTES + 1)])
def test_a_message_over_the_limit_is_refused_before_it_is_read(lengths):
    with Bridge() as bridge, call(bridge) as addon:
        bridge.accept(30)
        addon.sendall(struct.pack("<II", *lengths))
        with pytest.raises(BridgeError, match="over the limit of 2 MB of names and 256 MB"):
            bridge.receive(30)


def test_any_stream_ends_in_a_refusal_or_as_the_game_leaving():
    chance = random.Random(1)
    header, body = message()
    text = json.dumps(header).encode()
    whole = struct.pack("<II", len(text), len(body)) + text + body
    for _ in range(60):
        data = bytearray(whole[: chance.randrange(len(whole))])
        if data and chance.random() < 0.7:
            data[chance.randrange(min(len(data), 16))] = chance.randrange(256)
        with Bridge() as bridge:
            with call(bridge) as addon:
                addon.sendall(data)
            assert bridge.accept(30)
            with pytest.raises((EOFError, BridgeError)):
                read_shot(*bridge.receive(30))


@pytest.mark.parametrize("is_3d", [False, True])
def test_any_message_is_refused_or_makes_a_frame_that_a_clip_can_hold(is_3d):
    chance, maker, made = random.Random(2), FrameMaker(Config()), 0
    for _ in range(600):
        header, body = message(is_3d)
        data = bytearray(body)
        match chance.randrange(4):
            case 0:
                header[chance.choice([*header, "offset", "backdrop", "notes", "waits"])] = chance.choice(ODD)
            case 1:
                values = chance.choice([header["size"], *header["planes"], header.get("view", [0])])
                values[chance.randrange(len(values))] = chance.choice(ODD)
            case 2:
                for _ in range(chance.randrange(1, 4)):
                    struct.pack_into(
                        "<f", data, 4 * chance.randrange(ROW.itemsize // 4), chance.choice(ODD_FLOATS)
                    )
            case 3:
                for _ in range(40):
                    data[chance.randrange(ROW.itemsize, len(data))] = chance.randrange(256)
        with suppress(BridgeError), warnings.catch_warnings(action="error"):
            frame, stored = make(header, bytes(data), maker), frame_pb2.Frame()
            encode_frame(frame, stored)
            instance = decode_frame(stored).passes["instance"]
            assert set(np.unique(instance)) <= {0, *(entity.id for entity in frame.entities)}
            made += 1
    assert 200 < made < 550


def test_a_renderer_that_changes_the_ramp_is_refused():
    ramp = np.tile(np.arange(256) * 0x010101, (4, 1))
    assert make(*message(ramp=ramp)).entities[0].box == (4, 4, 4, 4)
    ramp[2, 9] -= 1
    with pytest.raises(CaptureError, match=r"changes 1 of the 256 values.*--renderer"):
        make(*message(ramp=ramp))


def test_pixels_with_no_valid_id_are_counted_and_left_as_scenery():
    maker, instance = FrameMaker(Config()), np.zeros(SIZE[::-1])
    instance[0, :3] = ENTITIES + 8
    assert not make(*message(instance=instance), maker).passes["instance"].any()
    assert maker.labels.strays == 3


def test_a_passing_paint_is_a_tint_and_a_lasting_one_is_not():
    maker, (header, body) = FrameMaker(Config()), message()
    tints = []
    for time, green in enumerate([1, 0, 1, 0, 0, 0]):
        data = np.frombuffer(body, np.uint8).copy()
        data[: ROW.itemsize].view(ROW)["paint"] = (1, green, green, 0.5)
        (entity,) = maker.make(read_shot(json.dumps(header).encode(), data), time, time).entities
        tints.append(entity.tint[3] > 0 and entity.tint[:3])
    assert tints == [False, (255, 0, 0), False, (255, 0, 0), (255, 0, 0), False] and entity.opacity == 0.5
