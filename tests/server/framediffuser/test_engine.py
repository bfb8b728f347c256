"""The switches that are only for speed must leave the picture as it was."""

from pathlib import Path

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from anygame_server.framediffuser.checkpoint import load_checkpoint
from anygame_server.framediffuser.engine import Cues, DiffuserEngine
from anygame_server.framediffuser.hardware import Tuning
from anygame_server.framediffuser.settings import DiffuserSettings
from anygame_server.framediffuser.stream import DiffuserStream
from support.frames import make_frame

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")


@pytest.fixture
def engine(tiny_settings):
    folder = Path(tiny_settings("framediffuser")["weights"])
    return lambda device="cpu", **tuning: DiffuserEngine(
        load_checkpoint(folder), Tuning(torch.device(device), **tuning)
    )


def rollout(engine, text=None, **settings):
    stream = DiffuserStream(engine, DiffuserSettings(**settings), text)
    stream.warm_up()
    return np.array(list(stream.render_clip([make_frame(index) for index in range(2)])), int)


def test_fusing_and_half_precision_keep_the_picture(engine):
    plain = rollout(engine(fuse=False))
    assert plain.std() > 10
    assert np.abs(rollout(engine()) - plain).mean() < 0.1
    assert 0 < np.abs(rollout(engine(half=True)) - plain).mean() < 3


def test_warming_up_shows_the_compiler_every_layout_that_frames_will(engine, monkeypatch):
    layouts = set()

    def watched(part, **_):
        def call(*inputs):
            layouts.add((part, *((x.shape, x.stride(), x.dtype, x.is_inference()) for x in inputs)))
            return part(*inputs)

        return call

    monkeypatch.setattr(torch, "compile", watched)
    stream = DiffuserStream(engine(compile=True), DiffuserSettings(warp=True))
    stream.warm_up()
    assert len(layouts) == 4  # one for each network
    list(stream.render_clip([make_frame(index) for index in range(2)]))
    assert len(layouts) == 4


class Uploads(TorchDispatchMode):
    """Finds operations that carry an array from the CPU to the meta device."""

    def __init__(self):
        super().__init__()
        self.found = []

    def __torch_dispatch__(self, operation, _types, args=(), kwargs=None):
        result = operation(*args, **(kwargs or {}))
        inputs, outputs = ([x for x in tree_leaves(tree) if torch.is_tensor(x)] for tree in (args, result))
        if any(x.is_cpu and x.ndim for x in inputs) and any(x.is_meta for x in outputs):
            self.found.append(operation)
        return result


def test_what_a_graph_captures_neither_waits_for_the_device_nor_copies_to_it(engine):
    """Reading a value from the meta device raises, just where it would break a capture."""
    meta = engine("meta")
    gbuffer = torch.zeros(1, 12, 32, 48, dtype=torch.uint8, device="meta")
    noise, shift = (torch.zeros(1, *shape, device="meta") for shape in (meta.latent_shape, (2, 32, 48)))
    text = meta.text.to("meta")
    past = meta.paint(gbuffer, Cues(noise, shift[:, :1]), noise, text, 1)
    with Uploads() as uploads:
        for keep_latent in (False, True):
            cues = meta.recall(past, noise, shift, keep_latent=keep_latent)
        assert meta.paint(gbuffer, cues, noise, text, 1).picture.shape == (1, 3, 32, 48)
    assert uploads.found == []


def test_an_overflow_does_not_spoil_the_next_frame(engine):
    model = engine()
    gbuffer, noise = torch.zeros(1, 12, 32, 48, dtype=torch.uint8), torch.zeros(1, *model.latent_shape)
    past = model.paint(gbuffer, Cues(noise + torch.inf, gbuffer[:, :1].float()), noise, model.text, 1)
    assert past.latent.isfinite().all()


@needs_cuda
@pytest.mark.parametrize("tuning", [{}, {"half": True}, {"half": True, "compile": True}], ids=str)
def test_cuda_graphs_replay_with_each_streams_own_inputs(engine, tuning):
    eager, graphed = engine("cuda", **tuning), engine("cuda", cuda_graphs=True, **tuning)
    for settings in (
        {},
        {"seed": 1},
        {"text": eager.text * -1},
        {"steps": 3, "warp": True, "keep_latent": True},
    ):
        assert np.abs(rollout(graphed, **settings) - rollout(eager, **settings)).mean() < 0.5


@needs_cuda
def test_the_gpu_paints_what_the_cpu_does(engine):
    assert np.abs(rollout(engine("cuda", half=True)) - rollout(engine())).mean() < 3
