import os
import tempfile
from dataclasses import replace

import numpy as np
import pytest

from anygame_sdk.client import spool as spool_module
from anygame_sdk.client.spool import Spool
from anygame_sdk.client.wire import FrameReceiver, FrameSender
from anygame_sdk.clip.pixels import FrameError
from anygame_sdk.proto.render_pb2 import LiveFrame
from support.frames import make_frame

TOKEN = bytes(range(16))
PASSES = {"material", "scenery_depth", "color"}


@pytest.fixture(autouse=True)
def temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@pytest.fixture
def spools():
    with Spool.offered(TOKEN) as (servers, name):
        return Spool.accept(name, TOKEN), servers


@pytest.fixture(params=["spooled", "in messages"])
def ends(request, spools):
    clients, servers = spools if request.param == "spooled" else (None, None)
    return FrameSender(clients), FrameReceiver(servers)


def encoded(sender, frame):
    message = LiveFrame()
    sender.encode(frame, message, PASSES)
    return LiveFrame.FromString(message.SerializeToString())


def test_a_frame_arrives_whole(ends):
    frame = make_frame(7, size=(33, 21), entities=40, solid=True)
    frame.stored["color"] = frame.stored["color"][::-1]
    odd = {"heading": 0.1, "flip": True, "visible": 0.3, "tint": (1, 2, 3, 4), "opacity": 0.7}
    odd |= {"box": (-5, -6, 7, 8), "rotation": None, "kind": "Unlisted", "position": (0.1, 0.2, 0.3)}
    frame.entities = (replace(frame.entities[0], **odd), *frame.entities[1:])
    back = ends[1].decode(encoded(ends[0], frame), PASSES)
    for field in ("index", "time", "size", "entities", "camera", "materials"):
        assert getattr(back, field) == getattr(frame, field)
    assert set(back.stored) == PASSES
    for name in PASSES:
        np.testing.assert_array_equal(back.stored[name], frame.stored[name], strict=True)


def test_numbers_that_are_not_finite_arrive_as_zero(ends):
    frame = make_frame(solid=True)
    frame.entities[0].velocity = (float("nan"), 2.0, float("inf"))
    frame.stored["scenery_depth"][0, 0] = np.inf
    frame.stored["scenery_depth"].flags.writeable = False
    for _ in ("sent", "unchanged"):
        back = ends[1].decode(encoded(ends[0], frame), PASSES)
        assert back.entities[0].velocity == (0, 2, 0) and back.stored["scenery_depth"][0, 0] == 0


def test_only_a_pass_that_cannot_have_changed_is_left_out(ends):
    sender, receiver = ends
    frame = make_frame(entities=0)
    frame.stored["material"].flags.writeable = False
    first = receiver.decode(encoded(sender, frame), PASSES)
    frame.stored["color"][:] = 9
    with pytest.raises(FrameError):  # a frame that never goes must not count as sent
        encoded(sender, replace(make_frame(), size=(3, 3)))
    message = encoded(sender, frame)
    second = receiver.decode(message, PASSES)
    assert message.unchanged == ["material"]
    assert second.stored["material"] is first.stored["material"] and (second.stored["color"] == 9).all()


@pytest.mark.parametrize("change", [{"id": 0}, {"color": (1, 2, 3, 4)}, {"tint": (256, 0, 0, 0)}, {"box": 1}])
def test_the_client_refuses_what_the_server_would(ends, change):
    frame = make_frame()
    with pytest.raises(FrameError):
        encoded(ends[0], replace(frame, entities=(replace(frame.entities[0], **change),)))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda m: setattr(m.spooled, "offset", 1 << 20), "past the end"),
        (lambda m: setattr(m.spooled, "offset", (1 << 64) - 1), "past the end"),
        (lambda m: m.spooled.passes.append("material"), "twice"),
        (lambda m: m.unchanged.append("scenery_depth"), "did not have one"),
        (lambda m: m.frame.ClearField("kinds"), "kind"),
        (lambda m: m.frame.materials.pop(), "material 1"),
    ],
)
def test_a_malformed_message_is_refused(spools, spoil, words):
    message = encoded(FrameSender(spools[0]), make_frame())
    with pytest.raises(FrameError, match="has none"):
        FrameReceiver(None).decode(message, PASSES)
    spoil(message)
    with pytest.raises(FrameError, match=words):
        FrameReceiver(spools[1]).decode(message, PASSES)


def test_a_frame_that_does_not_fit_its_spool_goes_in_the_message(spools, monkeypatch):
    monkeypatch.setattr(spool_module, "_MAX_BYTES", 1000)
    frame = make_frame()
    back = FrameReceiver(spools[1]).decode(encoded(FrameSender(spools[0]), frame), PASSES)
    assert (back.entities, back.kinds, back.materials) == (frame.entities, frame.kinds, frame.materials)


def test_a_write_spares_the_one_before_and_the_spool_stays_small(spools):
    writer, reader = spools
    rng, last = np.random.default_rng(0), None
    for _ in range(200):
        data = rng.integers(0, 256, rng.integers(0, 1000), np.uint8)
        offset = writer.write([data])
        if last:
            np.testing.assert_array_equal(reader.read(last[0], len(last[1])), last[1])
        assert offset < 2016
        last = offset, data


def test_a_spool_leaves_no_file_whether_or_not_it_is_accepted(tmp_path):
    with Spool.offered(TOKEN):
        pass
    with Spool.offered(TOKEN) as (_, name):
        Spool.accept(name, TOKEN)
        assert os.name != "posix" or not os.listdir(tmp_path)
    assert os.name != "posix" or not os.listdir(tmp_path)


def test_a_client_takes_only_a_spool_that_was_made_for_it(tmp_path):
    (tmp_path / "notes").write_bytes(TOKEN)
    with Spool.offered(bytes(16)) as (_, anothers):
        for name in ("notes", str(tmp_path / "notes"), "anygame-spool-missing", anothers):
            with pytest.raises(OSError):
                Spool.accept(name, TOKEN)
    assert (tmp_path / "notes").read_bytes() == TOKEN
