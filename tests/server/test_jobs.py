"""The rules of the queue and its store, on a server in this process."""

import os
import shutil
import sqlite3
import threading
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from anygame_sdk.client import LiveClient, link
from anygame_sdk.client.address import Address
from anygame_sdk.client.channel import PassingError, open_stub
from anygame_sdk.client.job_watcher import REUSED
from anygame_sdk.client.jobs import JobClient, JobOptions
from anygame_sdk.client.style import ArtDirection
from anygame_sdk.client.transfer import CHUNK_BYTES, blob_of, download, upload
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.proto import render_pb2 as pb
from anygame_sdk.proto.render_pb2 import Job
from anygame_sdk.video import open_pictures
from anygame_server.service import budget, jobs, queues, result_keys, workspaces
from anygame_server.service.blobs import Blobs
from anygame_server.service.jobs import Hosting, Jobs
from anygame_server.service.local import restyle_file
from anygame_server.service.server import serving
from anygame_server.service.store import JobStore
from anygame_server.service.time_left import TimeLeft
from support.frames import make_frame, write_clip
from support.kills import contents
from support.servers import eventually, script_backend, styled

FIXTURES = Path(__file__).parent.parent / "fixtures"
DAY = 24 * 3600


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip("run.agr", 3)


@pytest.fixture
def gate(monkeypatch):
    """The backend "scripted" paints once this is set. `painted` has the frames that it has begun."""
    gate = threading.Event()
    gate.painted = []

    def render(frame):
        gate.painted.append(frame.index)
        gate.wait(60)

    gate.opened = script_backend(monkeypatch, render)
    yield gate
    gate.set()


@contextmanager
def server(models=None, port=0, **hosting):
    with serving(Address("127.0.0.1", port), Jobs(Path("store"), Hosting(**hosting)), models) as address:
        yield address


def submit(address, clip="run.agr", backend="scripted", prompt=""):
    seen = []
    client = JobClient(address, JobOptions(detach=True, on_job=seen.append))
    client.restyle(clip, "out", backend=backend, direction=ArtDirection(prompt=prompt))
    return seen[0]


def is_reused(address, out="out.mp4", clip="run.agr", **options):
    return REUSED in JobClient(address).restyle(clip, out, **{"backend": "passthrough", **options})


def noise(name, size):
    Path(name).write_bytes(os.urandom(size))
    return Path(name)


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def test_a_result_is_reused_across_restarts_but_only_for_the_same_request(monkeypatch):
    with server() as address:
        assert not is_reused(address)
    with server() as address:
        assert is_reused(
            address, "copy.mp4", clip=shutil.copy("run.agr", "renamed.agr"), backend=" Passthrough"
        )
        assert Path("copy.mp4").read_bytes() == Path("out.mp4").read_bytes()
        assert not is_reused(address, "frames")
        assert not is_reused(address, clip=write_clip("other.agr", 2))
        assert not is_reused(address, config=Config(kinds={"Knight": "hero"}))
        assert not is_reused(address, direction=ArtDirection(prompt="clay"))
        assert not is_reused(address, look="ink")
        for content in (b"one look", b"another"):
            Path("mine.look").write_bytes(content)
            assert not is_reused(address, look="mine.look")
        assert (
            JobClient(address, JobOptions(fresh=True)).restyle("run.agr", "out.mp4", backend="passthrough")
            == []
        )
        monkeypatch.setattr(result_keys, "_code", lambda: "another version")
        assert [is_reused(address), is_reused(address)] == [False, True]


def test_another_model_or_one_that_was_trained_again_reuses_nothing():
    (weights := Path("weights/unet/model.safetensors")).parent.mkdir(parents=True)
    weights.write_bytes(b"first")
    table = {"backend": "passthrough", "weights": os.path.abspath("weights")}
    with server({"a": table, "b": table | {"steps": 2}}) as address:
        assert [is_reused(address, direction=ArtDirection(model=name)) for name in "aba"] == [
            False,
            False,
            True,
        ]
        weights.write_bytes(b"second")
        assert not is_reused(address, direction=ArtDirection(model="a"))


def test_identical_jobs_share_the_work_and_not_each_others_cancelling(gate):
    with server() as address:
        client = JobClient(address)
        first, other, second, third = (submit(address, prompt=prompt) for prompt in "abaa")
        eventually(lambda: gate.painted)
        assert [job.stage for job in client.jobs()] == [
            "Preparing",
            "Waiting behind 1 job",
            *["Preparing"] * 2,
        ]
        client.cancel(other.id)
        client.cancel(first.id)
        gate.set()
        assert [REUSED in client.follow(job, "out") for job in (second, third)] == [False, True]
        assert len(gate.opened) == 2


def test_a_look_does_not_wait_behind_a_model(gate):
    with server() as address:
        submit(address)
        eventually(lambda: gate.painted)
        assert not is_reused(address)
        assert [job.state for job in JobClient(address).jobs()] == [Job.STATE_RUNNING, Job.STATE_DONE]
        gate.set()


def test_a_model_gives_way_to_a_live_model_and_goes_on_after_it(gate):
    with server() as address:
        client, job = JobClient(address), submit(address)
        eventually(lambda: gate.painted)
        with LiveClient(server=str(address), backend="scripted", config=Config()) as live:
            live.wait_ready(30)
            gate.set()
            styled(live, make_frame(100))
            assert not is_reused(address)  # the quick lane goes on
            assert client.jobs()[0].stage == "Giving way to a live stream"
            assert set(gate.painted) == {0, 100}
        client.follow(job, "out")
    assert len(open_pictures("out")) == 3


def test_a_repeated_submission_is_one_job_and_a_bad_one_is_refused_before_the_queue(gate, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_WAITING", 2)
    with server() as address:

        def restyle(job_id="", clip=None, **style):
            with open_stub(address) as stub:
                clip, style = clip or upload(stub, Path("run.agr")), pb.Style(backend="scripted", **style)
                submission = pb.Submission(id=job_id, label="x" * 999)
                return stub.Restyle(pb.RestyleRequest(clip=clip, style=style, submission=submission))

        assert {(job.id, len(job.label)) for job in (restyle("a" * 32), restyle("a" * 32))} == {
            ("a" * 32, 200)
        }
        for words, fault in [
            ("32 lower-case", {"job_id": "../up"}),
            ("Upload it first", {"clip": pb.Blob(sha256="1" * 64)}),
            ("no scripted model", {"model": "mine"}),
            ("TOML", {"config": "["}),
        ]:
            with pytest.raises(ServerError, match=words):
                restyle(**fault)
        restyle()
        with pytest.raises(ServerError, match="2 jobs waiting"):
            restyle()
        gate.set()


def test_an_upload_and_a_download_go_on_from_where_they_broke():
    blob = blob_of(file := noise("big", 3 * CHUNK_BYTES))
    with server() as address, pytest.raises(ServerError, match="add up"), open_stub(address) as stub:
        stub.Upload(iter([pb.Chunk(blob=blob, data=file.read_bytes()[: 2 * CHUNK_BYTES])]))
    shares, sizes = [], []
    with server() as address, open_stub(address) as stub, Path("copy").open("w+b") as copy:
        assert stub.FindBlob(blob) == pb.BlobState(received=2 * CHUNK_BYTES)
        upload(stub, file, shares.append)
        copy.write(file.read_bytes()[:-10])
        download(stub, blob, copy, sizes.append)
    assert (shares, sizes, blob_of(Path("copy"))) == ([2 / 3], [blob.size], blob)


@pytest.mark.parametrize("size", [0, 10])
def test_an_upload_that_arrived_whole_but_was_not_yet_checked_is_finished(size):
    blob = blob_of(file := noise("small", size))
    with server() as address, open_stub(address) as stub:
        shutil.copy(file, f"store/blobs/{blob.sha256}.{size}.part")
        upload(stub, file)
        assert stub.FindBlob(blob).complete


def test_two_uploads_of_one_file_may_overlap_but_leave_no_gap():
    blobs, data = Blobs(Path("store")), noise("small", 6).read_bytes()
    blob = blob_of(Path("small"))

    def slow():
        yield pb.Chunk(blob=blob, data=data[:2])
        with pytest.raises(ServerError, match="go on from"):
            blobs.receive(iter([pb.Chunk(blob=blob, offset=3, data=data[3:])]), print)
        blobs.receive(iter([pb.Chunk(blob=blob, offset=1, data=data[1:])]), print)
        yield pb.Chunk(offset=2, data=b"evil")

    blobs.receive(slow(), print)
    assert [file.path.read_bytes() for file in blobs.stored()] == [data]


def test_a_damaged_result_is_never_written():
    with server() as address:
        is_reused(address)
        result = Path("store/blobs", blob_of(Path("out.mp4")).sha256)
        result.write_bytes(result.read_bytes()[::-1])
        with pytest.raises(ServerError, match=r"damaged.*--fresh"):
            is_reused(address, "again.mp4")
        assert not Path("again.mp4").exists()
        JobClient(address, JobOptions(fresh=True)).restyle("run.agr", "again.mp4", backend="passthrough")
    assert Path("again.mp4").read_bytes() == Path("out.mp4").read_bytes()


def test_the_budget_removes_the_oldest_files_but_none_that_a_job_needs(gate):
    with server(budget=1_000_000) as address, open_stub(address) as stub:
        client = JobClient(address)
        is_reused(address, clip=write_clip("done.agr", 1))
        waiting = [submit(address), submit(address, write_clip("queued.agr", 2))]
        old, newer = (upload(stub, noise(name, 300_000)) for name in "ab")
        for file in Path("store/blobs").iterdir():
            age(file, {old.sha256: 4000, newer.sha256: 3000}.get(file.name, 5000))
        upload(stub, noise("c", 500_000))
        kept = set(os.listdir("store/blobs"))
        assert old.sha256 not in kept and {newer.sha256, blob_of(Path("out.mp4")).sha256} <= kept
        with pytest.raises(PassingError, match="disk budget"), open_stub(address) as other:
            upload(other, noise("d", 600_000))
        with pytest.raises(ServerError, match="over the server's disk budget"), open_stub(address) as other:
            upload(other, noise("e", 1_000_001))
        with pytest.raises(ServerError, match="removed this job's result"):
            client.follow(client.jobs()[0], "late.mp4")
        gate.set()
        for job in waiting:
            client.follow(job, "out")
        assert not is_reused(address, clip="done.agr")
    assert sum(file.stat().st_size for file in Path("store/blobs").iterdir()) < 1_000_000


def test_old_jobs_and_files_go_even_under_the_budget(monkeypatch):
    with server() as address:
        is_reused(address)
    monkeypatch.setattr(budget, "KEPT_SECONDS", 0)
    monkeypatch.setattr(budget, "GRACE_SECONDS", 0)
    with server() as address:
        assert (JobClient(address).jobs(), list(Blobs(Path("store")).stored())) == ([], [])


def test_unfinished_work_is_kept_within_its_own_budget(monkeypatch):
    monkeypatch.setattr(workspaces, "MAX_BYTES", 25)
    for name, days in {"a": 0, "b": 2, "c": 3, "mine": 20}.items():
        with pytest.raises(KeyError), workspaces.workspace(name) as folder:
            folder.mkdir(parents=True)
            noise(folder / "window.npy", 10)
            age(folder, days * DAY)
            raise KeyError
    with workspaces.workspace("mine"):
        assert sorted(os.listdir(folder.parent)) == ["a", "b", "mine"]


def test_two_servers_cannot_share_a_store_and_each_finds_its_usual_one_again():
    with (
        server() as address,
        pytest.raises(ServerError, match=f"port {address.port} keeps its jobs.*--store"),
    ):
        Jobs(Path("store"))
    with closing(Jobs(None, port=1111)) as first, closing(Jobs(None, port=2222)) as second:
        first.start(1111)
        second.start(2222)
    with closing(Jobs(None, port=2222)) as again, closing(Jobs(None, port=0)) as other:
        assert again.folder == second.folder != first.folder == other.folder


def test_a_version_1_store_opens_and_its_queued_job_runs():
    Path("store/blobs").mkdir(parents=True)
    shutil.copy(FIXTURES / "v1.jobs.sqlite", "store/jobs.sqlite")
    shutil.copy(FIXTURES / "v1.agr", f"store/blobs/{blob_of(FIXTURES / 'v1.agr').sha256}")
    with closing(JobStore(Path("store"))) as store:
        (done,) = store.done()
        assert (done.title, done.results[0].size, list(done.notes)) == ("fit", 4, ["fitted"])
    with server() as address:
        job = JobClient(address).jobs()[-1]
        JobClient(address).follow(job, "out.mp4")
    restyle_file(FIXTURES / "v1.agr", Path("direct.mp4"), backend="passthrough")
    assert (job.label, Path("out.mp4").read_bytes()) == ("v1.agr -> v1.mp4", Path("direct.mp4").read_bytes())


def test_a_store_that_is_damaged_or_newer_is_refused_and_left_alone():
    Jobs(Path("store")).close()
    with closing(sqlite3.connect("store/jobs.sqlite")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(ServerError, match=r"version 2.*Upgrade"):
        Jobs(Path("store"))
    junk = noise("store/jobs.sqlite", 5000).read_bytes()
    with pytest.raises(ServerError, match="is damaged"):
        Jobs(Path("store"))
    assert Path("store/jobs.sqlite").read_bytes() == junk


def test_a_job_that_no_server_outlives_is_given_up(gate):
    with server() as address:
        job = submit(address)
        eventually(lambda: gate.painted)
        shutil.copy("store/jobs.sqlite", "as a kill leaves it")
        gate.set()
    shutil.copy("as a kill leaves it", "store/jobs.sqlite")
    with closing(sqlite3.connect("store/jobs.sqlite")) as database, database:
        database.execute("UPDATE jobs SET starts = starts + ?", [queues.MAX_STARTS - 1])
    with server() as address, pytest.raises(ServerError, match="server died 25 times"):
        JobClient(address).follow(job)


def test_a_waiting_client_gives_up_in_the_end_and_the_job_stays(monkeypatch):
    monkeypatch.setattr(link, "PATIENCE_SECONDS", 0.1)
    with server(sole=True) as address:
        client, job = JobClient(address), submit(address, backend="passthrough")
        client.jobs()
    stages = []
    with pytest.raises(ServerError, match="has not answered"):
        client.follow(job, on_progress=lambda stage, share: stages.append(stage))
    with server() as address:
        JobClient(address).follow(job, "out")
    assert (stages[0], len(open_pictures("out"))) == ("Reconnecting to the server", 3)


def test_time_left_ignores_loading_and_windows_that_were_already_done():
    pace = TimeLeft()
    for share, now in [(0, 0), (0.1, 300), (0.5, 300.2)]:
        pace.advance(share, now)
    assert pace.seconds_left(301) is None
    for step in range(1, 5):
        pace.advance(0.5 + step / 40, 300 + 50 * step)
    assert pace.seconds_left(510) == pytest.approx(16 * 50 - 10)
    pace.advance(0, 520)
    assert pace.seconds_left(520) is None


def test_time_left_reaches_the_client(monkeypatch):
    seen = []

    def render(frame):
        opened[0].options.progress("Painting", 0.1 + len(seen) / 1000)
        time.sleep(0.05)
        if not any(job.seconds_left for job in seen):
            render(frame)

    opened = script_backend(monkeypatch, render)
    with server() as address:
        JobClient(address, JobOptions(on_job=seen.append)).restyle("run.agr", "out", backend="scripted")
    assert seen[-1].seconds_worked >= 1 and not seen[-1].HasField("seconds_left")


def test_frames_count_on_from_the_work_before_them(monkeypatch):
    def apply_anchor(look, anchor, frames, config, progress):
        progress("Repainting", 1.0)
        return look, []

    monkeypatch.setattr("anygame_server.fitting.anchor.apply_anchor", apply_anchor)
    reports, direction = [], ArtDirection(anchor=noise("art.png", 1))
    restyle_file(
        Path("run.agr"), Path("out"), direction=direction, frames=2, progress=lambda *it: reports.append(it)
    )
    assert reports[-3:] == [("Repainting", 0.6), ("Restyling", 0.8), ("Restyling", 1)]
    pictures = open_pictures("out")
    assert (len(contents(Path("out"))), set(pictures.tagged("anygame_look"))) == (2, {"storybook"})
    assert set(pictures.tagged("anygame_clip")) == {blob_of(Path("run.agr")).sha256}
