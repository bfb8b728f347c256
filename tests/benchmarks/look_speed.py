"""CPU time to start a look and to paint a crowd in it, beside pygame alone. Prints a table."""

import math
import random
import statistics
import subprocess
import sys
import time

import pygame

from anygame_sdk import Entity, Frame
from anygame_sdk.config import Config
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.painting import ArrayPainter, Composer
from anygame_sdk.looks.painting.surface import paint_surface

SIZE, BODY, CROWD, FRAMES = (1280, 720), 32, 1000, 60
COLD = """
import time
start = time.thread_time()
from anygame_sdk import Entity, Frame
from anygame_sdk.config import Config
from anygame_sdk.looks import casting, format, painting
look, frame = format.open_look(None), Frame(0, 0, (1280, 720), {}, (Entity(1, "Player", (9, 9, 32, 32)),))
cast = casting.Caster(look, Config()).watch(frame)
painting.ArrayPainter().paint(painting.Composer(look).compose(frame, cast))
print(1000 * (time.thread_time() - start))
"""


def crowd(step, kind="Enemy", count=CROWD):
    chance, entities = random.Random(0), []
    for number in range(1, count + 1):
        heading, travel = chance.uniform(0, math.tau), 1.3 * step
        x, y = (
            chance.uniform(0, SIZE[0]) + travel * math.cos(heading),
            chance.uniform(0, SIZE[1]) + travel * math.sin(heading),
        )
        motion = {"heading": heading, "distance": travel + number, "velocity": (1.0, 1.0, 0.0)}
        entities.append(
            Entity(number, kind, (int(x), int(y), BODY, BODY), 0, (x, y, 0.0), (BODY, BODY, 0.0), **motion)
        )
    return Frame(step, step / 60, SIZE, {}, tuple(entities))


def milliseconds(draw, frames):
    for frame in frames:
        start = time.thread_time()
        draw(frame)
        yield 1000 * (time.thread_time() - start)


def main():
    look, window, sprite = (
        open_look(None),
        pygame.Surface(SIZE, 0, 32),
        pygame.Surface((2 * BODY,) * 2, pygame.SRCALPHA),
    )
    caster, composer, painter, backdrop = (
        Caster(look, Config()),
        Composer(look),
        ArrayPainter(),
        window.copy(),
    )
    sprite.fill((90, 90, 90, 200))
    ways = {
        "pygame alone": lambda frame: window.blits(
            [(backdrop, (0, 0)), *((sprite, e.box) for e in frame.entities)], False
        ),
        "a look, on a surface": lambda frame: paint_surface(
            window, composer.compose(frame, caster.watch(frame))
        ),
        "a look, as an array": lambda frame: painter.paint(composer.compose(frame, caster.watch(frame))),
    }
    cold = float(subprocess.check_output([sys.executable, "-c", COLD]))
    print(f"Imports, opening and the first picture: {cold:.0f} ms")
    for name, draw in ways.items():
        usual = statistics.median(milliseconds(draw, map(crowd, range(FRAMES))))
        print(f"{CROWD} walkers, {name}: {usual:.1f} ms")
    arrivals = (crowd(0, kind, 1) for kind in look.subjects)
    print(
        f"The worst frame with a new kind: {max(milliseconds(ways['a look, on a surface'], arrivals)):.0f} ms"
    )


if __name__ == "__main__":
    main()
