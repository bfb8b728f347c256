"""Awkward lengths and sizes, all the way through a server."""

import numpy as np
import pytest

from anygame_sdk.client import LiveClient, connect
from anygame_sdk.client.spool import Spool
from anygame_sdk.config import Config
from anygame_sdk.video import open_pictures
from support.frames import make_frame, write_clip
from support.servers import local_server, styled


@pytest.fixture
def server():
    with local_server() as address:
        yield address


@pytest.mark.parametrize("count", [1, 4, 31, 123, 124, 125])
def test_a_restyle_has_as_many_frames_as_its_clip(server, tmp_path, count):
    with connect(server) as client:
        client.restyle(write_clip(tmp_path / "a.agr", count, size=(48, 32)), tmp_path / "a.mp4")
    assert sum(1 for _ in open_pictures(tmp_path / "a.mp4").scan()) == count


def test_a_noisy_1344x768_frame_passes_both_ways(server, tmp_path, monkeypatch):
    def from_another_machine(name, token):
        raise FileNotFoundError(name)

    monkeypatch.setattr(Spool, "accept", from_another_machine)
    frame = make_frame(size=(1344, 768), layers=False)
    noise = frame.stored["color"] = np.random.default_rng(0).integers(0, 256, (768, 1344, 3), np.uint8)
    with LiveClient(server=server, backend="passthrough", config=Config()) as live:
        assert np.array_equal(styled(live, frame).picture, noise)
    with connect(server) as client:
        client.restyle(write_clip(tmp_path / "a.agr", [frame]), tmp_path / "out", backend="passthrough")
    assert np.array_equal(open_pictures(tmp_path / "out")[0], noise)
