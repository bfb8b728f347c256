"""The Draw job, on a tiny FLUX.2 klein."""

import numpy as np
import pytest
from PIL import Image

from anygame_sdk.client import connect
from anygame_sdk.client.requests import DrawSubmission
from anygame_sdk.client.style import ArtDirection
from anygame_sdk.errors import AnygameError, ServerError
from anygame_sdk.proto.render_pb2 import DrawRequest, Job
from anygame_server.backend import Canvas, Options
from anygame_server.restyler import hardware
from anygame_server.service import registry
from anygame_server.service.store import JobRecord, JobStore
from support.servers import local_server


def test_the_prompt_the_reference_and_the_seed_each_change_the_picture(tmp_path, tiny_settings):
    for color in ("red", "blue"):
        Image.new("RGB", (64, 64), color).save(tmp_path / f"{color}.png")
    models = {"tiny": tiny_settings("klein") | {"backend": "klein"}}
    with local_server(models=models) as address, connect(address) as client:

        def draw(prompt="crab", color="red", seed=1):
            work = DrawSubmission("klein", ArtDirection(prompt), [tmp_path / f"{color}.png"], (96, 64), seed)
            client.draw(work, tmp_path / "out.png")
            return np.array(Image.open(tmp_path / "out.png"))

        first = draw()
        assert first.shape == (64, 96, 3) and np.array_equal(first, draw())
        assert not any(np.array_equal(first, it) for it in (draw("eel"), draw(color="blue"), draw(seed=2)))


def test_distilled_weights_take_four_steps_and_offloading_changes_nothing(tiny_settings):
    stages, canvas = [], Canvas((64, 64), [], 3)
    pictures = [
        registry.drawer("klein")(
            Options(
                prompt="crab",
                settings=tiny_settings("klein") | {"memory": memory},
                progress=lambda stage, share: stages.append(stage),
            ),
            canvas,
        )
        for memory in ("resident", "minimal")
    ]
    assert np.array_equal(*pictures) and stages.count("drawing") == 2 * 4


def test_a_machine_without_a_gpu_is_refused_before_any_download(monkeypatch):
    pytest.importorskip("diffusers")
    monkeypatch.setattr(hardware, "this_machine", lambda device: hardware.Machine("cpu", 0, 16))
    with pytest.raises(AnygameError, match=r"NVIDIA GPU of at least 8 GB.*Nothing was downloaded"):
        registry.drawer("klein")(Options(), Canvas((64, 64), [], 0))


@pytest.mark.parametrize(
    ("backend", "size", "references", "settings", "words"),
    [
        ("look", (64, 64), 0, {}, "draws no pictures"),
        ("klein", (100, 64), 0, {}, "multiples of 16"),
        ("klein", (4096, 64), 0, {}, "to 2048"),
        ("klein", (64, 64), 5, {}, "at most 4"),
        ("klein", (64, 64), 0, {"weights": "someone/else"}, "cannot set 'weights'"),
    ],
)
def test_a_bad_request_is_refused_at_once(tmp_path, backend, size, references, settings, words):
    Image.new("RGB", (64, 64)).save(picture := tmp_path / "a.png")
    work = DrawSubmission(backend, ArtDirection(settings=settings), [picture] * references, size, 0)
    with local_server() as address, connect(address) as client:
        with pytest.raises(ServerError, match=words):
            client.draw(work, tmp_path / "out.png")
        assert not client.jobs()


def test_restyling_with_klein_names_the_right_command():
    with pytest.raises(ServerError, match="agr art generate"):
        registry.offline_opener("klein")


def test_a_waiting_job_outlasts_its_server(tmp_path):
    request, store = DrawRequest(width=64, height=96, seed=5), JobStore(tmp_path)
    store.save(JobRecord(Job(id="a" * 32, product=Job.PRODUCT_PICTURE), request, {}, "key"))
    assert [record.request for record in store.unfinished()] == [request]
    store.close()
