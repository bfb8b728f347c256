"""CPU milliseconds a live frame for scenery alone, in a setting and through the scenery network.

    PYTHONPATH=tests python tests/benchmarks/scenery_speed.py [LOOK] [SCENE...]

Each figure is for casting, painting and pygame's blits at 800x600. Making the strokes is not counted.
"""

import math
import random
import sys
import time
from dataclasses import replace

import numpy as np
import pygame
from PIL import Image, ImageDraw

from anygame_sdk.config import Config
from anygame_sdk.looks.cast import Cast, MaterialArt
from anygame_sdk.looks.casting.scenery import SceneryCasting
from anygame_sdk.looks.draw_list import DrawList
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.painting.surface import paint_surface
from anygame_sdk.looks.scenery.finished.painter import SettingPainter
from anygame_sdk.looks.scenery.painter import SceneryPainter
from support.scenes import Scene

SIZE, FRAMES, WARM = (800, 600), 300, 180
GREEN, GREY, WHITE, BROWN = (40, 130, 50), (70, 70, 70), (250, 250, 250), (140, 100, 60)


def still(scene, n):
    scene.begin().fill(GREEN).polygon(BROWN, (0, 400), (300, 400), (300, 150), (800, 150), line=44)
    scene.circle((40, 110, 220), 600, 400, 90).rect((120, 120, 120), 60, 60, 160, 30)


def road(scene, n):
    scene.begin().fill(GREEN).rect(GREY, 200, 0, 400, 600)
    for x, y in ((x, y) for x in (330, 465) for y in range(-60, 600, 60)):
        scene.rect(WHITE, x, y + 7 * n % 60, 6, 32)


def stars(scene, n):
    luck = random.Random(1)
    scene.begin().fill((0, 0, 0))
    for _ in range(150):
        y = (luck.randrange(600) + n * luck.randint(1, 3)) % 600
        scene.circle(WHITE, luck.randrange(800), y, luck.randint(1, 2))


def platforms(scene, n):
    scene.begin((5 * n, 0)).fill((140, 200, 240)).rect(BROWN, 0, 530, 9000, 70)
    for x in range(200, 3000, 260):
        scene.rect((120, 120, 130), x, 300 + x % 170, 160, 24)


def tiles(scene, n):
    x, y = 3 * n, 2 * n
    scene.begin((x, y)).fill((0, 0, 0))
    for row in range(y // 40, (y + 600) // 40 + 1):
        for column in range(x // 40, (x + 800) // 40 + 1):
            is_wall = (row % 6 == 0 or column % 7 == 0) and (row + column) % 5 > 0
            scene.rect((110, 110, 120) if is_wall else (50, 45, 45), 40 * column, 40 * row, 40, 40)


def perspective(scene, n):
    scene.begin().fill((110, 180, 240))
    for i in range(40, 0, -1):
        ends = [(max(z - n * 0.23 % 1, 0) + 1) for z in (i, i - 1)]
        (y0, x0, w0), (y1, x1, w1) = (
            (int(290 + 310 / z), int(400 + 4 * z * math.sin(n / 50)), int(380 / z)) for z in ends
        )
        odd = (i + int(n * 0.23)) % 2
        scene.rect((30, 150, 40) if odd else GREEN, 0, y0, 800, y1 - y0 + 1)
        for color, wide in ((WHITE if odd else (220, 30, 30), 1.15), (GREY, 1)):
            a, b = int(w0 * wide), int(w1 * wide)
            scene.polygon(color, (x0 - a, y0), (x0 + a, y0), (x1 + b, y1), (x1 - b, y1))


SCENES = {
    still: ("meadow", "top"),
    road: ("highway", "top"),
    stars: ("space", "top"),
    platforms: ("forest", "side"),
    tiles: ("dungeon", "top"),
    perspective: ("highway", "top"),
}


def frames_of(draw):
    scene, last = Scene(SIZE), None
    for n in range(FRAMES):
        draw(scene, n)
        frame = scene.frame(n / 60)
        if last and last.drawing.layer("scenery") == frame.drawing.layer("scenery"):
            frame._drawing = last.drawing  # as capture gives it
        frame.drawing.layer("scenery")
        yield (last := frame)


def with_a_pass(frame):
    draw = ImageDraw.Draw(labels := Image.new("L", SIZE))
    for stroke in frame.drawing:
        x, y, width, height = stroke.box
        if stroke.form in ("polygon", "line"):
            draw.polygon(stroke.points, stroke.material)
        else:
            draw.rectangle((x, y, x + width - 1, y + height - 1), stroke.material)
    return replace(frame, stored={"material": np.asarray(labels).astype(np.uint16)})


def timed(frames, compose):
    window, times = pygame.Surface(SIZE, 0, 32), []
    for frame in frames:
        began = time.thread_time()
        paint_surface(window, compose(frame))
        times.append(1000 * (time.thread_time() - began))
    return np.array(times)


def measure(look, draw):
    casting, painter, network = (
        SceneryCasting(look, Config()),
        SettingPainter(look, look.finish, True),
        SceneryPainter(look),
    )
    names, ready = list(look.materials), []

    def in_a_setting(frame):
        draw_list = DrawList(
            *painter.paint(frame, Cast(*SCENES[draw], {}, casting.watch(frame, *SCENES[draw])))
        )
        ready.append(painter.is_ready)
        return draw_list

    def through_the_network(frame):
        return DrawList(network.paint(frame, [MaterialArt(name) for name in names]), [])

    times = timed(frames_of(draw), in_a_setting)
    before = timed(
        (with_a_pass(frame) for frame, _ in zip(frames_of(draw), range(20), strict=False)),
        through_the_network,
    )
    print(
        f"{draw.__name__:12} mean {times[WARM:].mean():5.2f}  first {times[0]:5.1f}"
        f"  worst after {times[1:].max():5.1f}"
        f"  whole after {[*ready, True].index(True):3} frames  network {before[5:].mean():5.2f}"
    )


if __name__ == "__main__":
    name, *wanted = sys.argv[1:] or ["storybook"]
    for draw in SCENES:
        if draw.__name__ in wanted or not wanted:
            measure(open_look(name), draw)
