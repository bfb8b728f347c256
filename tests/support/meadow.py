"""A tiny game with a finished picture that is known exactly, drawn without OpenGL."""

import math
import random

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from anygame_sdk import Camera, Entity, Frame, Material
from anygame_server.backend import Example

SIZE = (192, 128)
PERIOD = 96
BODY = 16
STRIDE = 2.0
MATERIALS = (Material("grass", (60, 160, 60)), Material("dirt", (150, 110, 60)))

_grain = ndimage.gaussian_filter(
    np.random.default_rng(0).normal(size=(PERIOD, PERIOD, 1)), (1, 1, 0), mode="wrap"
)
TILES = np.stack([np.add(material.color, 50 * _grain) for material in MATERIALS])


def entity(id, kind, x, y, body=BODY, **fields):
    box = (round(x - body / 2), round(y - body / 2), body, body)
    return Entity(id, kind, box, position=(x, y, 0.0), size=(body, body, 0.0), **fields)


def frame(entities=(), offset=(0, 0), time=0.0):
    ys = np.arange(SIZE[1])[:, None] + offset[1]
    xs = np.arange(SIZE[0]) + offset[0]
    material = (np.abs(ys - 64 - 24 * np.sin(xs / 30)) < 22).astype(np.uint16)
    return Frame(0, time, SIZE, {"material": material}, tuple(entities), Camera(offset), materials=MATERIALS)


def play(seed, count):
    rng = random.Random(seed)
    frames = []
    for index in range(count):
        offset = (index // 40 * 37 + seed * 11, 0)
        kinds = rng.sample(["Beetle", "Beetle", "Beetle", "Arrow", "Rock", None], 6)
        entities = [
            entity(
                slot + 1,
                kind,
                offset[0] + 32 + 64 * (slot % 3) + rng.randint(-14, 14),
                32 + 64 * (slot // 3) + rng.randint(-14, 14),
                heading=rng.randrange(8) * math.tau / 8,
                distance=rng.uniform(0, 160),
            )
            for slot, kind in enumerate(kinds)
            if kind
        ]
        frames.append(frame(entities, offset, index / 60))
    return frames


def finished(frame):
    left, top = frame.camera.offset
    material = frame.passes["material"]
    ys, xs = np.indices(material.shape)
    ground = TILES[material, (ys + top) % PERIOD, (xs + left) % PERIOD]
    ground[ndimage.binary_dilation(material, iterations=2) & (material == 0)] *= 0.55
    picture = Image.fromarray(ground.clip(0, 255).astype(np.uint8))
    for one in frame.entities:
        art = _art(one)
        picture.paste(art, (round(one.position[0] - left) - BODY, round(one.position[1] - top) - BODY), art)
    return np.array(picture)


def example(seed, count):
    frames = play(seed, count)
    return Example(frames, [finished(one) for one in frames])


def _art(one):
    art = Image.new("RGBA", (128, 128))
    draw = ImageDraw.Draw(art)
    if one.kind == "Arrow":
        draw.polygon([(24, 44), (108, 64), (24, 84)], fill=(250, 240, 90))
        art = art.rotate(-math.degrees(one.heading), Image.Resampling.BICUBIC)
    else:
        draw.ellipse((36, 76, 112, 112), fill=(0, 0, 0, 90))
        draw.rectangle((32, 32, 96, 88), fill=(200, 40, 160) if one.kind == "Beetle" else (200, 200, 215))
    if one.kind == "Beetle":
        x, y = 64 + 22 * math.cos(one.heading), 60 + 18 * math.sin(one.heading)
        draw.ellipse((x - 12, y - 12, x + 12, y + 12), fill=(255, 255, 255))
        foot = 64 + 22 * math.sin(math.tau * one.distance / BODY / STRIDE)
        draw.rectangle((foot - 10, 88, foot + 10, 104), fill=(30, 30, 220))
    return art.reduce(4)
