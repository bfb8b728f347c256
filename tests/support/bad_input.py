"""Oversized and malformed requests, for the tests of their refusal and the benchmark of its speed.

Each case takes a channel, does what a client would do first, such as uploading, and returns the request
itself as a function. That raises an error with the case's words.
"""

import hashlib
import io
import struct
import zlib
from functools import cache, partial

import grpc
import numpy as np
import zstandard
from PIL import Image

from anygame_sdk.client.channel import MAX_MESSAGE_BYTES
from anygame_sdk.client.invites import SERVER_NAME
from anygame_sdk.clip import records
from anygame_sdk.errors import ServerError
from anygame_sdk.frame import MAX_ENTITIES
from anygame_sdk.frame_limits import MAX_CLIP_FRAMES
from anygame_sdk.proto import frame_pb2
from anygame_sdk.proto import render_pb2 as pb
from anygame_sdk.proto.render_pb2_grpc import RenderStub
from support.fuzzing import LOOK, clip_bytes, frame_message, look_bytes, webp, with_entities

MB = 1 << 20


def unlimited_channel(address, access):
    """As a teammate's, but without the client's own limits, so that it is the server that refuses."""
    credentials = grpc.composite_channel_credentials(
        grpc.ssl_channel_credentials(access.certificate.encode()),
        grpc.access_token_call_credentials(access.token),
    )
    options = [("grpc.ssl_target_name_override", SERVER_NAME), ("grpc.enable_http_proxy", 0)]
    return grpc.secure_channel(str(address), credentials, options)


def uploaded(channel, data):
    blob = pb.Blob(sha256=hashlib.sha256(data).hexdigest(), size=len(data))
    chunks = (pb.Chunk(blob=blob, offset=at, data=data[at : at + MB]) for at in range(0, len(data), MB))
    RenderStub(channel).Upload(chunks)
    return blob


def _field(number, data):
    """A string, bytes or message field as it is on the wire."""
    size, length = len(data), b""
    while size >= 128:
        length, size = length + bytes([size & 127 | 128]), size >> 7
    return bytes([number << 3 | 2]) + length + bytes([size]) + data


@cache
def _bomb(*, declared=True):
    """8 GB of zeros as a zstd frame of run-length blocks, which may keep its size to itself."""
    blocks = 1 << 16
    header = b"\xc0\x38" + struct.pack("<Q", blocks << 17) if declared else b"\x00\x38"
    block = [struct.pack("<I", 1 << 20 | 2 | last) for last in (0, 1)]
    return zstandard.FRAME_HEADER + header + block[0] * (blocks - 1) + block[1]


def _frame(change=lambda frame: None, **fields):
    change(frame := frame_message())
    frame.MergeFrom(frame_pb2.Frame(**fields))
    return frame


def _material(data):
    def change(frame):
        next(each for each in frame.passes if each.name == "material").pixels.data = data

    return _frame(change)


def _entity(column, value):
    return with_entities(frame_message(), lambda entities: getattr(entities, column).__setitem__(2, value))


def _png(side):
    """The start of a picture of that size."""
    data = io.BytesIO()
    Image.new("RGB", (8, 8)).save(data, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data.getvalue()[24:29]
    return data.getvalue()[:12] + header + struct.pack(">I", zlib.crc32(header)) + data.getvalue()[33:]


def _claiming(side):
    """A small lossless WebP whose header claims that size."""
    data = bytearray(webp((8, 8)))
    data[21:25] = struct.pack("<I", (side - 1) * (1 + (1 << 14)))
    return np.frombuffer(data, np.uint8)


def _false_records():
    """Each claims all that follows it, and none is intact."""
    start, count = records.seal(frame_pb2.Frame()), 200_000
    return b"".join(struct.pack("<BQ22x", 5, 45 * left) + start for left in range(count, 0, -1))


def _swollen_record():
    body = _field(4, _field(9, b"") * (32 * MB))
    return records.seal(frame_pb2.Frame())[:-4] + struct.pack("<I", zlib.crc32(body)) + body


def _call(method, make, channel, **options):
    requests = [each if isinstance(each, bytes) else each.SerializeToString() for each in make()]
    call = channel.stream_stream(f"/anygame.v1.Render/{method}")
    return lambda: list(call(iter(requests), **options))


def _opening(channel, look=None, **style):
    look = uploaded(channel, look or LOOK.read_bytes())
    return pb.LiveRequest(open=pb.LiveOpen(style=pb.Style(look_file=look, **style)))


def _live_frame(make, channel):
    frame = pb.LiveRequest(frame=pb.LiveFrame(frame=make()))
    return _call("Live", lambda: [_opening(channel), frame], channel)


def _live_style(make, channel):
    return _call("Live", lambda: [_opening(channel, **make())], channel)


def _job(make, channel):
    files = {"clip": clip_bytes([frame_message()]), "look_file": LOOK.read_bytes()} | make()
    blobs = {name: uploaded(channel, data) for name, data in files.items()}
    stub, request = RenderStub(channel), pb.RestyleRequest(clip=blobs.pop("clip"), style=pb.Style(**blobs))

    def run():
        *_, job = stub.Watch(pb.JobId(id=stub.Restyle(request).id))
        if job.error:
            raise ServerError(job.error)

    return run


def _with_picture(name, picture):
    return look_bytes(lambda header, tensors: tensors.update({name: picture}))


_FRAMES = {
    "a zstd bomb as a pass": (lambda: _material(_bomb()), "limit"),
    "a zstd bomb that hides its size": (lambda: _material(_bomb(declared=False)), "limit"),
    "a zstd bomb as entities": (lambda: _frame(entities=_bomb()), "limit"),
    "4 billion pixels a side": (lambda: _frame(width=2**32 - 1, height=2**32 - 1), "4294967295x"),
    "8192x8192 pixels": (lambda: frame_pb2.Frame(width=8192, height=8192), "as many pixels as 4096x2304"),
    "a NaN position": (lambda: _entity("position", float("nan")), "position is not a finite number"),
    "a giant size": (lambda: _entity("size", 1e300), "size is not a finite number within"),
    "a giant box": (lambda: _entity("box", 1 << 31), "box is not a finite number within"),
    "an infinite time": (lambda: _frame(time=float("inf")), "time is not finite"),
    "too many entities": (
        lambda: with_entities(frame_message(), lambda entities: entities.id.extend([1] * MAX_ENTITIES)),
        "limit is 20000",
    ),
    "too many kinds": (lambda: _frame(kinds=map(str, range(60_000))), "over 1,024 kinds"),
    "an endless name": (lambda: _frame(kinds=["a" * MB]), "name of over 256"),
}
_LOOKS = {
    "noise": (lambda: np.random.default_rng(0).bytes(MB), "not a look"),
    "a header of 60 MB": (lambda: struct.pack("<Q", 60 * MB) + b"{" + b" " * 60 * MB, "header is too large"),
    "a picture bomb": (lambda: _with_picture("sky", _claiming(9000)), "million pixels in one picture"),
    "a picture cut short": (lambda: _with_picture("sky", webp((4096, 64))[:-4]), "damaged"),
    "NaN weights": (
        lambda: look_bytes(lambda _, parts: parts["network.head.bias"].fill(np.nan)),
        "bad weights",
    ),
}
_STYLES = {
    "a path as a model": (lambda: {"model": "/models/mine"}, "no look model named"),
    "a hub id as weights": (lambda: {"settings": [pb.Setting(name="weights", value="a/b")]}, "cannot set"),
    "a prompt of 1 MB": (lambda: {"prompt": "a" * MB}, "over the limit"),
    "an agr.toml of 2 MB": (lambda: {"config": "#" * 2 * MB}, "over the limit"),
    "an agr.toml nested deeply": (lambda: {"config": "a = " + "[" * 100_000}, "agr.toml"),
    "an agr.toml with an endless key": (lambda: {"config": "a." * 400_000 + "a = 1"}, "agr.toml"),
    "an agr.toml of unknown settings": (
        lambda: {"config": "".join(f"k{i}=1\n" for i in range(100_000))},
        "agr.toml",
    ),
}
_FILES = {
    "a clip of noise": (lambda: {"clip": np.random.default_rng(0).bytes(8 * MB)}, "is not a clip"),
    "a clip of false records": (lambda: {"clip": records.MCAP_MAGIC + _false_records()}, "no intact"),
    "a clip whose record would swell": (lambda: {"clip": clip_bytes([_swollen_record()])}, "no intact"),
    "a clip over an hour long": (
        lambda: {"clip": clip_bytes([records.seal(_ONE_PIXEL)] * (MAX_CLIP_FRAMES + 1))},
        "limit of 216,000 frames",
    ),
    "an anchor of noise": (lambda: {"anchor": b"noise"}, "not a readable picture"),
    "an anchor 60,000 pixels a side": (lambda: {"anchor": _png(60_000)}, "too large"),
    "an anchor cut short": (lambda: {"anchor": _png(8192)}, "not a readable picture"),
}
_ONE_PIXEL = records.ClipRecord(frame=frame_pb2.Frame(width=1, height=1))
_MESSAGES = {
    "bytes that are no message": ("Restyle", lambda: [b"\xff" * 99], "malformed"),
    "no message": ("Restyle", list, "missing"),
    "a message that would swell": ("Fit", lambda: [_field(1, b"") * (30 * MB)], "8 MB besides"),
    "one that would swell in parts": (
        "Fit",
        lambda: [_field(1, _field(4, b"") * 500) * 60_000],
        "8 MB besides",
    ),
    "a message over 64 MB": ("Upload", lambda: [pb.Chunk(data=bytes(MAX_MESSAGE_BYTES))], "limit of 64 MB"),
    "an upload of 1 PB": ("Upload", lambda: [pb.Chunk(blob=pb.Blob(sha256="0" * 64, size=1 << 50))], "limit"),
}


def _gzipped(channel):
    chunk = pb.Chunk(data=bytes(MB))
    return _call("Upload", lambda: [chunk], channel, compression=grpc.Compression.Gzip)


def _each(table, label, case):
    return {label.format(name): (partial(case, make), words) for name, (make, words) in table.items()}


#: By name: the case, and words of its refusal.
CASES = {
    **_each(_FRAMES, "a live frame with {}", _live_frame),
    **_each(
        _FRAMES, "a clip with {}", lambda make, channel: _job(lambda: {"clip": clip_bytes([make()])}, channel)
    ),
    **_each(_LOOKS, "a look with {}", lambda make, channel: _live_style(lambda: {"look": make()}, channel)),
    **_each(_STYLES, "{}", _live_style),
    **_each(_FILES, "{}", _job),
    **{name: (partial(_call, method, make), words) for name, (method, make, words) in _MESSAGES.items()},
    "a gzip-compressed message": (_gzipped, "not an anygame server"),
}
