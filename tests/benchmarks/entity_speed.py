"""CPU time to compose and blit a 2D game's entities in a preview, without capture. Prints a table.

python tests/benchmarks/entity_speed.py [LOOK]
"""

import cmath
import math
import random
import statistics
import sys
import time

import numpy as np
import pygame

from anygame_sdk.frame import Drawing, Entity, EntityDrawing, Frame, Shape
from anygame_sdk.looks.cast import GAME, Cast, KindArt
from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.painting.entities import EntityComposer
from anygame_sdk.looks.painting.surface import paint_surface

SIZE, FRAMES, RED = (1920, 1080), 600, (200, 40, 40)


def shape(form, box, points, radii=()):
    placed = "entities", 1, None, box, None, 255, "normal"
    return Shape(*placed, form, RED, points, 0, radii, (), False, (1, 1), body=True)


def square(x, y, number, step):
    return shape("rect", (x, y, 32, 32), ((x, y), (x + 32, y + 32)), (0,) * 4)


def pulsing(x, y, number, step):
    radius = round(16 + 6 * math.sin(number + step / 9))
    return shape("circle", (x - radius, y - radius, 2 * radius, 2 * radius), ((x, y),), (radius, radius))


def turning(x, y, number, step):
    chance = random.Random(number)
    corners = [cmath.rect(chance.uniform(18, 30), i * math.tau / 7 + step / 50) for i in range(7)]
    points = tuple((x + round(corner.real), y + round(corner.imag)) for corner in corners)
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*points, strict=True))
    return shape("polygon", (left, top, right - left, bottom - top), points)


class Drawn(Drawing):
    def __init__(self, shapes):
        self.of = lambda entity: EntityDrawing((shapes[entity.id],), ())


def frame_at(step, count, kinds, draw):
    chance, entities, shapes = random.Random(0), [], {}
    for number in range(1, count + 1):
        heading = chance.uniform(0, math.tau)
        spot = complex(*(chance.uniform(0, side) for side in SIZE)) + cmath.rect(1.3 * step, heading)
        body = shapes[number] = draw(int(spot.real % SIZE[0]), int(spot.imag % SIZE[1]), number, step)
        x, y, width, height = body.box
        place = (x + width / 2, y + height / 2, 0), (width, height, 0), heading
        acting = {"state": "move", "age": step / 60, "distance": 1.3 * step}
        appearance = hash((width, tuple((px - x, py - y) for px, py in body.points)))
        color = 200, 40, 10 * (number % kinds)
        fields = {**acting, "color": color, "appearance": appearance}
        entities.append(Entity(number, f"k{number % kinds}", body.box, number, *place, **fields))
    frame = Frame(step, step / 60, SIZE, {}, tuple(entities))
    frame._drawing = Drawn(shapes)
    return frame


def main(name="storybook"):
    look, window = open_look(name), pygame.Surface(SIZE, 0, 32)
    scenery, own = Bitmap(np.full((*SIZE[::-1], 4), 255, np.uint8)), KindArt(GAME, "enemy", source="game")
    subject = next(subject.name for subject in look.subjects.values() if "Goblin" in subject.aliases)
    cases = {
        "1,000 squares, as themselves": (1000, 1, square, own),
        "1,000 as a subject": (1000, 1, square, KindArt(subject, "enemy")),
        "1,000 as a walking drawing": (1000, 1, square, KindArt("goblin", "enemy", source="library")),
        "1,000 of 20 kinds, turned": (1000, 20, square, KindArt("spider", "enemy", source="library")),
        "200 pulsing circles": (200, 1, pulsing, own),
        "30 turning polygons, all different": (30, 1, turning, own),
    }
    print("| Entities | Steady | First second | Worst after the first frame |\n|---|---|---|---|")
    for title, (count, kinds, draw, art) in cases.items():
        composer = EntityComposer(FINISHES[look.finish], look.subjects, live=True)
        cast, spent = Cast(kinds={f"k{kind}": art for kind in range(kinds)}), []
        for frame in (frame_at(step, count, kinds, draw) for step in range(FRAMES)):
            start = time.thread_time()
            paint_surface(window, DrawList(scenery, composer.compose(frame, cast)))
            spent.append(1000 * (time.thread_time() - start))
        figures = statistics.median(spent[-60:]), statistics.median(spent[1:61]), max(spent[1:])
        print(f"| {title} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
