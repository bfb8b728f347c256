"""A tiny side-view clip to make art for. An eel shows only in frame 9."""

import numpy as np

from anygame_sdk import Camera, Entity, Frame, Material
from anygame_sdk.config import parse_config
from support.frames import write_clip

SIZE = (240, 160)
MATERIALS = (Material("blue-1860a8", (24, 96, 168)), Material("sand", (200, 176, 112)))
COLORS = {"Player": (250, 210, 50), "Crab": (230, 60, 50), "Eel": (255, 20, 250)}


def write_reef(path, toml="", names=tuple(COLORS)):
    config = parse_config(f'[look]\nview = "side"\n{toml}')
    return write_clip(path, (_frame(index, names) for index in range(12)), config=config)


def _frame(index, names):
    material = np.zeros(SIZE[::-1], np.uint16)
    material[130:] = 1
    color = np.array([each.color for each in MATERIALS], np.uint8)[material]
    instance, entities = np.zeros(SIZE[::-1], np.uint32), []
    names = names if index >= 9 else names[:2]
    for number, (name, own) in enumerate(zip(names[: 2 + (index == 9)], COLORS.values(), strict=False), 1):
        x, y, width, height = box = 70 * number - 50 + index, 60, 36, 24
        color[y : y + height, x : x + width], instance[y : y + height, x : x + width] = own, number
        place = (x + width / 2 + 2 * index, y + height / 2, 0)
        entities.append(Entity(number, name, box, number, place, (width, height, 0), color=own, age=1))
    stored = {"color": color, "instance": instance, "material": material}
    return Frame(index, index / 30, SIZE, stored, tuple(entities), Camera((2 * index, 0)), names, MATERIALS)
