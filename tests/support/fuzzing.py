"""Seeded mutations of clips and looks. Checksums are made good again, so that the readers see the change."""

import io
import json
import random
import struct
import warnings
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import safetensors.numpy
import zstandard
from google.protobuf.descriptor import FieldDescriptor as Field
from PIL import Image
from safetensors import safe_open

from anygame_sdk.client import clip_limits
from anygame_sdk.clip import Clip, records
from anygame_sdk.clip.codec import encode_frame
from anygame_sdk.errors import AnygameError
from anygame_sdk.frame import Camera
from anygame_sdk.frame.passes import view
from anygame_sdk.looks.format import open_look, store
from anygame_sdk.looks.scenery import painter
from anygame_sdk.looks.scenery.calibration import open_network
from anygame_sdk.proto import frame_pb2
from anygame_sdk.proto.clip_pb2 import ClipEnd, ClipHeader, ClipRecord
from anygame_server.backend import Options
from anygame_server.look_backend import open_live
from support import meadow
from support.frames import make_frame

LOOK = Path(__file__).parent.parent / "fixtures" / "v2.look"
_REALS = [0.0, -0.0, 1.0, -1.0, 0.5, 300.0, 1e-320, 1e-160, 1e-30, 1e-7, 1e5, 1e9, 1e12, -1e12, 1e39, 1e308]
_REALS += [float("nan"), float("inf")]
_WHOLES = [0, 1, 2, 3, 7, 255, 256, 8192, 65535, 10**6, 10**9, 2**31, 2**32 - 1, 2**63 - 1]
_TEXTS = [
    "",
    " ",
    ".",
    "sky",
    "wall",
    "Beetle",
    "\x00",
    "\x1b[2J",
    "\u0130",
    "[/]",
    "a" * 5000,
    "x = " + "[" * 5000,
]
_VIEW = (1.0, 0, 0, -48, 0, 0.8, -0.6, -20, 0, 0.6, 0.8, -90, 0, 0, 0, 1)
_LENS = (1.2, 0, 0, 0, 0, 1.8, 0, 0, 0, 0, -1, -0.2, 0, 0, -1, 0)


def clip_bytes(frames, config="", end=None):
    """A clip of Frame messages, or of sealed records given as bytes, however wrong they are."""
    head = ClipRecord(header=ClipHeader(version=1, config=config))
    tail = ClipRecord(end=ClipEnd(frames=len(frames) if end is None else end))
    parts = [head, *(f if isinstance(f, bytes) else ClipRecord(frame=f) for f in frames), tail]
    sealed = [part if isinstance(part, bytes) else records.seal(part) for part in parts]
    return records.MCAP_MAGIC + b"".join(struct.pack("<BQ22x", 5, len(data) + 22) + data for data in sealed)


def frame_message(index=0, *, solid=False, **options):
    frame, message = make_frame(index, solid=solid, **options), frame_pb2.Frame()
    if solid:
        frame.camera = Camera(view=_VIEW, projection=_LENS, view_rate=_LENS)
    encode_frame(frame, message)
    return message


def with_entities(message, change):
    """`message`, after `change(entities)`."""
    entities = frame_pb2.Entities.FromString(zstandard.decompress(message.entities))
    change(entities)
    message.entities = zstandard.compress(entities.SerializeToString())
    return message


def look_bytes(change):
    """The small look, after `change(header, tensors)`."""
    with safe_open(LOOK, "numpy") as file:
        header = json.loads(file.metadata()["anygame.look"])
    tensors = safetensors.numpy.load_file(LOOK)
    change(header, tensors)
    if "checksum" in header:
        header["checksum"] = store._checksum(tensors)
    return safetensors.numpy.save(tensors, {"anygame.look": json.dumps(header)})


def webp(size, mode="RGB"):
    data = io.BytesIO()
    Image.new(mode, size, "teal").save(data, "WEBP", lossless=True, quality=0, method=0)
    return np.frombuffer(data.getvalue(), np.uint8)


def fuzz_clip(seed, folder, look=LOOK):
    """Whether the clip of this seed was accepted. Any error but one for the user is a fault."""
    rng = random.Random(seed)
    solid = rng.random() < 0.5
    frames = [frame_message(index, solid=solid) for index in range(2)]
    for _ in range(rng.choice([1, 1, 2, 4])):
        _mutate_frame(rng.choice(frames), rng)
    data = clip_bytes(frames, rng.choice(_TEXTS) if rng.random() < 0.03 else "")
    (path := folder / "fuzzed.agr").write_bytes(_scrambled(data, rng) if rng.random() < 0.1 else data)

    def network(_):
        return _network(look)

    def use():
        with (
            clip_limits.open_limited(path, None, lambda *_: None) as clip,
            patch.object(painter, "open_network", network),
        ):
            assert np.isfinite([*clip.times, clip.fps]).all()
            for frame, picture in zip(clip, open_live(Options(look=look)).render_clip(clip), strict=True):
                assert picture.shape[1::-1] == frame.size
                for name in frame.passes:
                    view(frame, name)

    return _accepted(use)


def fuzz_look(seed, folder):
    """As `fuzz_clip`."""
    rng = random.Random(seed)

    def change(header, tensors):
        if rng.random() < 0.1:
            del header["checksum"]
        for _ in range(rng.choice([1, 1, 2])):
            _mutate_json(header, rng) if rng.random() < 0.6 else _mutate_tensor(tensors, rng)

    data = look_bytes(change)
    (path := folder / "fuzzed.look").write_bytes(_scrambled(data, rng) if rng.random() < 0.1 else data)

    def use():
        for frame in _scenes(folder):
            assert open_live(Options(look=path)).render(frame).shape[1::-1] == frame.size

    return _accepted(use)


@cache
def _network(look):
    """Most of the cost of a renderer, and no clip changes it."""
    return open_network(open_look(look))


@cache
def _scenes(folder):
    (path := folder / "scene.agr").write_bytes(clip_bytes([frame_message(3, solid=True)]))
    flat = meadow.frame([meadow.entity(1, "Beetle", 50, 40), meadow.entity(2, "Boulder", 90, 50)])
    flat.entities[0].distance = 7.0
    return flat, Clip(path)[0]


def _accepted(use):
    with warnings.catch_warnings(action="ignore"):  # NumPy's, of sums that overflow
        try:
            use()
        except AnygameError:
            return False
    return True


def _scrambled(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 3, 20])):
        at = rng.randrange(min(len(data), rng.choice([40, 800, len(data)])) or 1)
        data[at : at + rng.choice([0, 1, 1, 8, 1 << 30])] = rng.randbytes(rng.choice([0, 1, 1, 8]))
    return bytes(data)


def _mutate_frame(message, rng):
    if rng.random() < 0.5:
        _mutate_message(rng.choice([message, message, message.camera]), rng)
    elif message.entities == b"" or rng.random() < 0.02:
        message.entities = rng.randbytes(20)
    else:
        try:
            with_entities(message, lambda entities: _mutate_message(entities, rng))
        except Exception:  # an earlier change has spoiled them
            return


def _mutate_message(message, rng):
    field = rng.choice(message.DESCRIPTOR.fields)
    old = getattr(message, field.name)
    repeated = hasattr(old, "append")
    if rng.random() < 0.08 or (repeated and not old):
        message.ClearField(field.name)
    elif repeated and rng.random() < 0.08:
        old.append(old[0]) if rng.random() < 0.5 else old.pop()
    elif field.message_type:
        _mutate_message(rng.choice(old) if repeated else old, rng)
    elif repeated:
        same = _value(field, old[0], rng) if rng.random() < 0.5 else None
        for at in rng.sample(range(len(old)), rng.choice([1, len(old) // 2, len(old)])):
            old[at] = _value(field, old[at], rng) if same is None else same
    else:
        setattr(message, field.name, _value(field, old, rng))


def _value(field, old, rng):
    match field.type:
        case Field.TYPE_DOUBLE:
            return rng.choice(_REALS if rng.random() < 0.2 else _REALS[:-4])
        case Field.TYPE_STRING:
            return rng.choice(_TEXTS)
        case Field.TYPE_BYTES if old.startswith(zstandard.FRAME_HEADER) and rng.random() < 0.7:
            try:
                return zstandard.compress(rng.randbytes(min(zstandard.frame_content_size(old), 1 << 20)))
            except (zstandard.ZstdError, ValueError):
                return old
        case Field.TYPE_BYTES:
            return _scrambled(old, rng)
        case Field.TYPE_BOOL:
            return not old
        case Field.TYPE_SINT64:
            return rng.choice([-1, 1]) * rng.choice(_WHOLES if rng.random() < 0.2 else _WHOLES[:-3])
    return min(rng.choice(_WHOLES), 3 if field.enum_type else 2**32 - 1)


def _mutate_json(parent, rng):
    key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
    old = parent[key]
    if isinstance(old, dict | list) and old and rng.random() < 0.9:
        _mutate_json(old, rng)
    elif rng.random() < 0.1:
        del parent[key]
    else:
        alike = {str: _TEXTS, float: _REALS, int: [*_WHOLES, -1, 10**400], bool: [not old]}.get(type(old))
        parent[key] = rng.choice(
            alike if alike and rng.random() < 0.85 else [None, [], {}, "1", 1.5, [old], 2]
        )


def _mutate_tensor(tensors, rng):
    name = rng.choice(sorted(tensors))
    old, roll = tensors[name], rng.random()
    if roll < 0.1:
        del tensors[name]
    elif roll < 0.2:
        tensors[name] = old.astype(rng.choice(["f2", "f8", "i1", "i8", "?"]))
    elif roll < 0.3:
        tensors[name] = rng.choice([old[:0], old.reshape(1, -1), old[::-1].copy()])
    elif name.startswith("network"):
        tensors[name] = np.full(
            old.shape, rng.choice([0, 1e-44, 1e-20, 1e3, -1e20, 3e38, np.nan]), np.float32
        )
    elif roll < 0.6:
        tensors[name] = np.frombuffer(_scrambled(old.tobytes(), rng), np.uint8)
    else:
        size = rng.choice([1, 2, 4, 16, 48, 16383]), rng.choice([1, 2, 4, 16, 32])
        tensors[name] = webp(size[:: rng.choice([1, -1])], rng.choice(["RGB", "RGBA"]))
