"""CPU time that casting adds to a frame of a live pygame game, beside one pass over its entities."""

import os
import statistics
import time

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame

from anygame_sdk.config import Config
from anygame_sdk.looks.casting import Caster
from anygame_sdk.looks.format import open_look
from anygame_sdk.sources.pygame import PygameCapture

SIZE, FRAMES, STEADY = (1280, 720), 420, 330  # a game is watched closely for its first five seconds at most


class Enemy:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def draw(self, screen):
        self.x = (self.x + 1) % SIZE[0]
        pygame.draw.rect(screen, (200, 40, 40), (self.x, self.y, 24, 24))


class Player(Enemy):
    pass


def milliseconds(work, *args):
    start = time.thread_time()
    work(*args)
    return 1000 * (time.thread_time() - start)


def main():
    pygame.init()
    screen, look = pygame.display.set_mode(SIZE), open_look(None)
    print(f"Making the first caster: {milliseconds(Caster, look, Config()):.0f} ms")
    for count in (20, 1000):
        capture, caster = PygameCapture(Config()), Caster(look, Config())
        capture.install()
        actors = [Player(600, 350), *(Enemy(n * 37 % SIZE[0], n * 91 % SIZE[1]) for n in range(count - 1))]
        casting, baseline = [], []
        for index in range(FRAMES):
            screen.fill((60, 140, 60))
            for actor in actors:
                actor.draw(screen)
            frame = capture.snapshot(index, index / 60)
            frame.drawing.layer("scenery")  # the painter needs it anyway
            baseline.append(milliseconds(lambda frame: [each.kind for each in frame.entities], frame))
            casting.append(milliseconds(caster.watch, frame))
        capture.uninstall()
        print(
            f"{count} entities: first frame {casting[0]:.1f} ms, worst later {max(casting[1:]):.1f}, "
            f"while watching {statistics.median(casting[1:120]):.3f}, "
            f"steady {statistics.median(casting[STEADY:]):.3f}, "
            f"one pass {statistics.median(baseline):.3f}"
        )


if __name__ == "__main__":
    main()
