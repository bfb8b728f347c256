"""Input past the server's limits. `tests/benchmarks/refusals.py` times the same cases under a memory cap."""

from dataclasses import replace

import numpy as np
import pytest

from anygame_sdk.client import LiveClient, clip_limits
from anygame_sdk.client.address import Address
from anygame_sdk.client.channel import check_server, explained, open_channel
from anygame_sdk.clip import Clip
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.frame import Material
from anygame_sdk.proto import render_pb2 as pb
from anygame_sdk.proto.frame_pb2 import Frame
from anygame_sdk.proto.render_pb2_grpc import RenderStub
from anygame_server.service.team import team_keys
from support.bad_input import CASES, unlimited_channel, uploaded
from support.frames import make_frame, write_clip
from support.fuzzing import clip_bytes, frame_message
from support.servers import eventually, local_server, styled


@pytest.fixture(scope="module")
def team():
    keys = team_keys()
    with local_server(keys=keys) as address:
        yield Address.parse(address), keys.access


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_and_the_server_goes_on(team, name):
    (address, access), (case, words) = team, CASES[name]
    with unlimited_channel(address, access) as channel:
        request = case(channel)
        with pytest.raises(ServerError, match=words), explained(address):
            request()
    check_server(address, 30, access)


@pytest.mark.parametrize("clip", [{"frames": [Frame(width=8192, height=8192)]}, {"frames": [], "end": 10**6}])
def test_a_clip_that_is_plainly_past_a_limit_never_joins_the_queue(clip):
    with local_server() as server, open_channel(address := Address.parse(server)) as channel:
        stub, blob = RenderStub(channel), uploaded(channel, clip_bytes(**clip))
        for submit, request in (
            (stub.Restyle, pb.RestyleRequest(clip=blob)),
            (stub.Fit, pb.FitRequest(examples=[pb.Example(clip=blob)])),
        ):
            with pytest.raises(ServerError, match="limit"), explained(address):
                submit(request)


def test_names_are_counted_over_a_whole_stream():
    checks = clip_limits.FrameLimits()
    frames = [frame_message() for _ in range(2)]
    for number, frame in enumerate(frames):
        frame.kinds.extend(f"{number}.{kind}" for kind in range(600))
    for _ in range(2):
        checks.check(frames[0])
    with pytest.raises(ServerError, match="over 1,024 kinds"):
        checks.check(frames[1])


def test_a_clip_without_an_end_is_counted_and_still_opens_outside_a_server(tmp_path, monkeypatch):
    path = write_clip(tmp_path / "run.agr", 5)
    path.write_bytes(path.read_bytes().rpartition(b"AGRclip")[0])
    monkeypatch.setattr(clip_limits, "MAX_CLIP_FRAMES", 5)
    assert len(clip_limits.open_limited(path, None, print)) == 5
    monkeypatch.setattr(clip_limits, "MAX_CLIP_FRAMES", 4)
    with pytest.raises(ServerError, match="limit of 4 frames"):
        clip_limits.open_limited(path, None, print)
    assert len(Clip(path)) == 5


def test_the_most_that_capture_makes_is_taken_and_a_larger_window_is_explained():
    frame = replace(
        make_frame(),
        kinds=tuple(f"kind {number}" for number in range(1000)),
        materials=tuple(Material(f"material {number}") for number in range(1000)),
    )
    with (
        local_server() as server,
        LiveClient(server=server, backend="passthrough", config=Config()) as client,
    ):
        np.testing.assert_array_equal(styled(client, frame).picture, frame.stored["color"])
        client.submit(replace(frame, size=(5120, 2880), stored={}))
        assert "window is 5120x2880" in eventually(lambda: client.error)
