"""Small synthetic frames and clips: boxes that walk across two materials."""

import numpy as np

from anygame_sdk.clip import ClipWriter
from anygame_sdk.config import Config
from anygame_sdk.frame import Camera, Entity, Frame, Material

KINDS = ("Knight", "Slime", "Tree")
COLORS = ((60, 90, 230), (230, 60, 60), (240, 220, 70))
MATERIALS = (Material("grass", (40, 120, 50)), Material("dirt", (140, 100, 60)))
HUD_COLOR = (255, 255, 255)
IDENTITY = tuple(float(value) for value in np.eye(4).flat)


def make_frame(
    index=0, *, size=(96, 64), entities=3, fps=30, time=None, layers=True, target=False, solid=False
):
    """One frame. `layers` adds an opaque HUD patch and a translucent bar; `solid` makes it 3D."""
    width, height = size
    material = np.zeros((height, width), np.uint16)
    material[height // 2 :] = 1
    color = np.array([each.color for each in MATERIALS], np.uint8)[material]
    instance = np.zeros((height, width), np.uint32)
    cast = tuple(_entity(number, index, size, fps, solid) for number in range(entities))
    for entity in cast:
        x, y, w, h = entity.box
        color[y : y + h, x : x + w] = entity.color
        instance[y : y + h, x : x + w] = entity.id
    stored = {"color": color, "instance": instance, "material": material}
    if layers:
        stored["hud"] = np.zeros((height, width, 4), np.uint8)
        stored["hud"][:4, :16] = (*HUD_COLOR, 255)
        stored["effects"] = np.zeros((height, width, 4), np.uint8)
        stored["effects"][-4:, :16] = (255, 0, 0, 128)
    if target:
        stored["target"] = 255 - color
    if solid:
        stored["depth"] = np.linspace(30, 1, width * height, dtype=np.float32).reshape(height, width)
        stored["scenery_depth"] = stored["depth"] + np.float32(0.25)
        stored["normal"] = np.full((height, width, 3), (128, 255, 128), np.uint8)
    camera = Camera(view=IDENTITY, projection=IDENTITY) if solid else Camera()
    return Frame(index, index / fps if time is None else time, size, stored, cast, camera, KINDS, MATERIALS)


def write_clip(path, frames=10, *, config=None, **options):
    """Write a clip from a number of `make_frame(index, **options)`, or from the frames given."""
    if isinstance(frames, int):
        frames = (make_frame(index, **options) for index in range(frames))
    with ClipWriter(path, config=config or Config(), game="synthetic") as writer:
        for frame in frames:
            writer.write(frame)
    return path


def _entity(number, index, size, fps, solid):
    x = (8 + number * 27 + index * 2) % max(1, size[0] - 10)
    y = (10 + number * 17) % max(1, size[1] - 10)
    return Entity(
        id=number + 1,
        kind=KINDS[number % 3],
        box=(x, y, 10, 10),
        order=number,
        position=(x + 5.0, y + 5.0, 0.0),
        size=(10.0, 10.0, 0.0),
        height=10.0,
        velocity=(2.0 * fps, 0.0, 0.0),
        distance=2.0 * index,
        color=COLORS[number % 3],
        rotation=(0.0, 0.0, 0.0, 1.0) if solid else None,
    )
