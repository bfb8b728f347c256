import hashlib
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest

from anygame_sdk.client import connect
from anygame_sdk.client.address import Address
from anygame_sdk.client.channel import open_stub
from anygame_sdk.clip.codec import encode_frame
from anygame_sdk.config import Config, parse_config
from anygame_sdk.errors import AnygameError, ServerError
from anygame_sdk.proto import render_pb2 as pb
from anygame_sdk.video import open_pictures, write_pictures
from anygame_server.service import live, registry
from anygame_server.service.live_workers import LiveWorkers
from support.frames import HUD_COLOR, make_frame, write_clip
from support.servers import eventually, local_server, script_backend


@pytest.fixture
def server():
    with local_server() as address:
        yield address


@pytest.fixture
def client(server):
    with connect(server) as client:
        yield client


@pytest.fixture
def clip(tmp_path):
    return write_clip(tmp_path / "run.agr", 6)


@pytest.fixture
def fitted(monkeypatch):
    """Stands in for the fitter, and collects the mean of each target that it was given."""
    means = []

    def fit_look(examples, out, progress, **_):
        means.extend([round(target.mean()) for target in example.targets] for example in examples)
        out.write_bytes(b"look")
        return ["fitted"]

    monkeypatch.setitem(sys.modules, registry.FITTER, SimpleNamespace(fit_look=fit_look))
    return means


def job_states(server):
    with open_stub(Address.parse(server)) as stub:
        return [job.state for job in stub.ListJobs(pb.ListJobsRequest()).jobs]


def test_restyle_puts_effects_and_hud_back_on_top(client, clip, tmp_path, monkeypatch):
    script_backend(monkeypatch, lambda frame: np.full((64, 96, 3), (0, 0, 200), np.uint8))
    reports = []
    notes = client.restyle(
        clip, tmp_path / "out", backend="scripted", on_progress=lambda *r: reports.append(r)
    )
    pictures = open_pictures(tmp_path / "out")
    assert (len(pictures), notes) == (6, ["Knight is played by [hero]"])
    assert tuple(pictures[5][0, 0]) == HUD_COLOR
    assert pictures[5][-1, 0] == pytest.approx((128, 0, 100), abs=1)
    assert tuple(pictures[5][30, 30]) == (0, 0, 200)
    assert reports[-1] == ("Saving", 1)


def test_restyle_keeps_the_clips_timing_and_names_the_backend(client, tmp_path):
    times, sizes = [0, 0.02, 0.02, 0.5], [(20, 20), (96, 64), (96, 64), (96, 64)]
    frames = [make_frame(index, time=times[index], size=sizes[index]) for index in range(4)]
    client.restyle(write_clip(tmp_path / "a.agr", frames), tmp_path / "a.mp4", backend="passthrough")
    with av.open(str(tmp_path / "a.mp4")) as video:
        assert (video.metadata["anygame_backend"], video.streams.video[0].codec_context.width) == (
            "passthrough",
            96,
        )
        assert [frame.time for frame in video.decode(video=0)] == pytest.approx(times, abs=1e-4)


def test_the_clips_own_config_is_used_unless_another_is_given(client, tmp_path, monkeypatch):
    kinds = []
    opened = script_backend(monkeypatch, lambda frame: kinds.append(frame.kinds[0]))
    clip = write_clip(tmp_path / "a.agr", 1, config=Config(descriptions={"Knight": "brave"}))
    for config in (None, Config(kinds={"Knight": "hero"})):
        client.restyle(clip, tmp_path / "out", backend="scripted", config=config)
    assert [each.options.config.descriptions for each in opened] == [{"Knight": "brave"}, {}]
    assert kinds == ["Knight", "hero"]


def test_a_job_takes_another_layers_table(client, tmp_path, monkeypatch):
    kinds = set()
    script_backend(monkeypatch, lambda frame: kinds.update(entity.kind for entity in frame.entities))
    clip = Path(__file__).parents[1] / "fixtures" / "v2.evidence.agr"
    config = parse_config('[layers]\nhud = ["Wombat"]\nentities = ["puddle"]')
    client.restyle(clip, tmp_path / "out", backend="scripted", config=config)
    assert kinds == {"Hero", "lanterns", "puddle"}


def test_a_damaged_clip_is_restyled_with_a_note(client, clip, tmp_path):
    clip.write_bytes(clip.read_bytes()[:-4000])
    (note,) = client.restyle(clip, tmp_path / "a.mp4", backend="passthrough")
    assert (
        f"run.agr was cut short, or is still being recorded; {len(open_pictures(tmp_path / 'a.mp4'))} fr"
        in note
    )


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (MemoryError(), "Lower the game's window size"),
        (RuntimeError("CUDA out of memory"), "Lower the game's window size"),
        (ZeroDivisionError("oops"), "ZeroDivisionError: oops"),
        (SystemExit(3), "SystemExit"),
        (np.zeros((2, 2, 3), np.uint8), "must be uint8"),
    ],
)
def test_a_failing_backend_fails_only_its_own_job(client, clip, tmp_path, monkeypatch, failure, words):
    def render(frame):
        if isinstance(failure, BaseException):
            raise failure
        return failure

    script_backend(monkeypatch, render)
    with pytest.raises(ServerError, match=words):
        client.restyle(clip, tmp_path / "a.mp4", backend="scripted")
    assert list(tmp_path.iterdir()) == [clip]
    client.restyle(clip, tmp_path / "a.mp4", backend="passthrough")
    assert len(open_pictures(tmp_path / "a.mp4")) == 6


def test_ctrl_c_cancels_the_job(server, client, clip, tmp_path, monkeypatch):
    go_on, rendered = threading.Event(), []

    def render(frame):
        rendered.append(frame.index)
        go_on.wait(30)

    def interrupt(stage, share):
        if stage != "Uploading":
            eventually(lambda: rendered)
            raise KeyboardInterrupt

    script_backend(monkeypatch, render)
    with pytest.raises(KeyboardInterrupt):
        client.restyle(clip, tmp_path / "a.mp4", backend="scripted", on_progress=interrupt)
    go_on.set()
    client.restyle(clip, tmp_path / "b.mp4", backend="passthrough")
    assert job_states(server) == [pb.Job.STATE_CANCELLED, pb.Job.STATE_DONE]
    assert rendered == [0]
    assert not (tmp_path / "a.mp4").exists()


def test_fit_takes_a_video_a_folder_or_the_target_pass(client, clip, tmp_path, fitted):
    greys = [0, 40, 40, 120, 160, 200]
    targets = [tmp_path / "t.mp4", tmp_path / "t"]
    for target in targets:
        write_pictures(target, [np.full((128, 192, 3), grey, np.uint8) for grey in greys], range(6))
    assert client.fit([clip, clip], tmp_path / "a.look", targets=targets) == ["fitted"]
    client.fit([write_clip(tmp_path / "pairs.agr", 1, target=True)], tmp_path / "a.look")
    assert fitted == [pytest.approx(greys, abs=2), greys, [round(255 - make_frame().stored["color"].mean())]]
    assert (tmp_path / "a.look").read_bytes() == b"look"


@pytest.mark.parametrize(
    ("count", "shape", "words"),
    [
        (0, None, "no target pass.*--target"),
        (5, (64, 96, 3), "5 pictures.*6 frames"),
        (6, (64, 64, 3), "64x64.*96x64"),
    ],
)
def test_fit_refuses_a_target_that_does_not_match(client, clip, tmp_path, fitted, count, shape, words):
    if count:
        write_pictures(tmp_path / "t.mp4", [np.zeros(shape, np.uint8)] * count, range(count))
    with pytest.raises(AnygameError, match=words):
        client.fit([clip], tmp_path / "a.look", targets=[tmp_path / "t.mp4"] if count else [])
    assert not (tmp_path / "a.look").exists()


def test_a_look_fitted_by_a_job_restyles_a_clip(client, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("anygame_server.fitting.fitter.SCENERY_STEPS", 5)
    clip = write_clip(tmp_path / "pairs.agr", 4, entities=1, target=True)
    client.fit([clip], tmp_path / "mine.look")
    client.restyle(clip, tmp_path / "out", look=tmp_path / "mine.look")
    error = (
        open_pictures(tmp_path / "out")[2][8:-8].astype(int)
        - 255
        + make_frame(2, entities=1).stored["color"][8:-8]
    )
    assert np.abs(error).mean() < 20


def test_fit_without_torch_names_the_extra(client, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ServerError, match="'train' extra"):
        client.fit([write_clip(tmp_path / "a.agr", 1, target=True)], tmp_path / "a.look")


@pytest.mark.parametrize(
    ("blob", "words"),
    [
        (pb.Blob(sha256="run.agr", size=4), "SHA-256"),
        (pb.Blob(sha256="0" * 64, size=4), "does not match its hash"),
        (pb.Blob(sha256="0" * 64, size=3), "add up to its size"),
        (pb.Blob(sha256="0" * 64, size=1 << 50), "limit"),
    ],
)
def test_a_bad_upload_is_refused(server, blob, words):
    with pytest.raises(ServerError, match=words), open_stub(Address.parse(server)) as stub:
        stub.Upload(iter([pb.Chunk(blob=blob, data=b"data")]))


def test_a_blob_is_known_by_its_hash_and_errors_name_no_server_path(server):
    blob = pb.Blob(sha256=hashlib.sha256(b"data").hexdigest(), size=4)
    with open_stub(Address.parse(server)) as stub:
        assert not stub.FindBlob(blob).complete
        stub.Upload(iter([pb.Chunk(blob=blob, data=b"da"), pb.Chunk(offset=2, data=b"ta")]))
        assert stub.FindBlob(blob).complete
        assert [chunk.data for chunk in stub.Fetch(pb.FetchRequest(blob=blob, offset=1))] == [b"ata"]
        *_, job = stub.Watch(pb.JobId(id=stub.Restyle(pb.RestyleRequest(clip=blob)).id))
    assert job.error.startswith("(uploaded file) is not a clip")


def test_the_server_skips_to_the_newest_frame(monkeypatch):
    all_sent = threading.Event()

    def requests():
        yield pb.LiveRequest(open=pb.LiveOpen(style=pb.Style(backend="scripted")))
        for sequence in range(50):
            request = pb.LiveRequest(frame=pb.LiveFrame(sequence=sequence))
            encode_frame(make_frame(sequence), request.frame.frame)
            yield request
        all_sent.set()

    script_backend(monkeypatch, lambda frame: None if all_sent.wait(30) else 1 / 0)
    _ready, *answers = live.stream(requests(), None, {}, LiveWorkers(separate=False), lambda: True)
    assert len(answers) <= 2
    assert answers[-1].picture.sequence == 49


@pytest.mark.parametrize(("opens", "words"), [(False, "begin with `open`"), (True, "Frame 0 is malformed")])
def test_a_malformed_stream_is_refused(server, opens, words):
    opening = [pb.LiveRequest(open=pb.LiveOpen(style=pb.Style(backend="passthrough")))] * opens
    with pytest.raises(ServerError, match=words), open_stub(Address.parse(server)) as stub:
        list(stub.Live(iter([*opening, pb.LiveRequest(frame=pb.LiveFrame(sequence=1))])))
