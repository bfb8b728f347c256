"""Play derives on the model's device what training and export derive in NumPy."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from anygame_sdk.frame import Camera, Material
from anygame_server.framediffuser.device_passes import DevicePasses
from anygame_server.framediffuser.gbuffer import Conventions, frame_gbuffer, frame_motion
from support.frames import make_frame

DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]
LENS = (1.2, 0, 0.1, 0, 0, 1.8, 0, 0, 0, 0, -1, -0.2, 0, 0, -1, 0)


def random_frame(seed):
    """2D or 3D, with up to five entities of any id, ids of no entity, and passes that cannot be written."""
    rng, solid = np.random.default_rng(seed), seed % 2 == 1
    frame = make_frame(seed, size=(61, 37), entities=seed % 6, solid=solid)
    ids = np.array([0, *rng.integers(1, 2**32, 6)], np.uint32)
    kinds = rng.choice(["Coin", "IceBlock", "Slime"], 6)
    entities = [
        replace(each, id=int(ids[each.id]), kind=str(kind), velocity=tuple(rng.normal(0, 9, 3)))
        for each, kind in zip(frame.entities, kinds, strict=False)
    ]
    stored = {**frame.stored, "instance": ids[frame.stored["instance"]]}
    stored["instance"][:2] = ids[-1]
    camera = Camera(velocity=tuple(rng.normal(0, 99, 2)))
    if solid:
        view, rate = np.eye(4), np.zeros((4, 4))
        view[:3] = np.hstack([np.linalg.qr(rng.normal(size=(3, 3)))[0], rng.normal(size=(3, 1))])
        rate[:3] = rng.normal(size=(3, 4))
        camera = Camera(view=tuple(view.flat), projection=LENS, view_rate=tuple(rate.flat))
        stored["depth"][:9] = 0
        stored["normal"] = rng.integers(256, size=(37, 61, 3), dtype=np.uint8)[::-1]
    if seed % 5 == 4:
        for name, channels in {"basecolor": 3, "roughness": 1, "metallic": 1}.items():
            stored[name] = rng.integers(256, size=(37, 61, channels), dtype=np.uint8)
    for values in stored.values():
        values.flags.writeable = False
    materials = (Material("water", (9, 80, 200)), Material("dirt", (140, 100, 60)))
    return replace(frame, stored=stored, entities=tuple(entities), camera=camera, materials=materials)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("seed", range(18))
def test_the_device_derives_what_training_saw(seed, device):
    frame, sky = random_frame(seed), seed % 4 < 3
    conventions = Conventions(
        normals=("world", "view", "z-up")[seed % 3], depth=("inverse", "linear", "log")[seed // 6]
    )
    passes = DevicePasses(frame, torch.device(device))
    found, motion = passes.gbuffer(conventions, sky=sky).cpu().numpy(), passes.motion().cpu()
    assert frame._derived == {}
    wrong = np.abs(found.astype(int) - frame_gbuffer(frame, frame.size, conventions, sky=sky))
    assert wrong.max() <= 1
    assert wrong.mean() < 0.002
    np.testing.assert_allclose(motion, frame_motion(frame, frame.size), atol=1e-4, rtol=1e-4)


def test_a_material_that_the_frame_lacks_is_never_looked_up():
    """On a GPU, an index past a table's end would spoil every stream of the process."""
    frame = make_frame(entities=0)
    frame.stored["material"][:] = 65535
    base = DevicePasses(frame, torch.device("cpu")).gbuffer(Conventions())[:3, 0, 0]
    assert tuple(base.tolist()) == frame.materials[-1].color
