"""CPU milliseconds a frame to skin and blit the HUD and effects, beside pygame drawing the same strokes.

    python tests/benchmarks/hud_speed.py [LOOK]

Capturing and reading the strokes are left out.
"""

import random
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import pygame

sys.path.insert(0, str(Path(__file__).parents[1]))

from anygame_sdk.config import Config
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.draw_list import Bitmap, DrawList
from anygame_sdk.looks.format import open_look
from anygame_sdk.looks.hud import HudComposer
from anygame_sdk.looks.painting.surface import paint_surface
from support.capture import block, rigged, window

SIZE, FRAMES = (1280, 720), 90


def panels(screen, font, score):
    pygame.draw.rect(screen, (30, 30, 30), (10, 10, 240, 100))
    screen.blit(font.render(f"Score: {score}", True, "white"), (24, 22))
    pygame.draw.rect(screen, (80, 0, 0), (24, 60, 200, 18))
    pygame.draw.rect(screen, (220, 30, 30), (24, 60, 140, 18))
    for n in range(6):
        pygame.draw.rect(screen, (80, 80, 80), (20 + 130 * n, 650, 120, 50))
        screen.blit(font.render(f"Tower {n}", True, "white"), (44 + 130 * n, 666))


def paused(screen, font, n):
    screen.blit(block(SIZE, (0, 0, 0, 170)), (0, 0))
    screen.blit(font.render("Press P to go on", True, "white"), (570, 350))


def particles(screen, font, n):
    for _ in range(500):
        color = random.choice([(255, 200, 40), (255, 110, 20), (220, 40, 40)])
        pygame.draw.circle(
            screen, color, (random.randrange(1280), random.randrange(720)), random.randint(1, 4)
        )


def health_bars(screen, font, n):
    for _ in range(500):
        x, y = random.randrange(1280), random.randrange(720)
        pygame.draw.rect(screen, (160, 0, 0), (x, y, 30, 4))
        pygame.draw.rect(screen, (0, 200, 0), (x, y, random.randint(1, 30), 4))


def beams(screen, font, n):
    for place in range(4):
        pygame.draw.line(screen, (255, 40, 40), (200 * place, 100), (200 * place + 150 + n, 300), 3)


CASES = {
    "Unchanged HUD": ("hud", lambda screen, font, n: panels(screen, font, 0)),
    "A new score each frame": ("hud", panels),
    "A veil over the window": ("hud", paused),
    "500 particles": ("effects", particles),
    "500 health bars": ("effects", health_bars),
    "4 moving beams": ("effects", beams),
}


def measure(look, layer, draw):
    """The medians for the look and for pygame, and the look's first frame."""
    with window(SIZE) as screen:
        font, own, skinned = pygame.font.Font(None, 26), [], []
        for n in range(FRAMES):
            began = time.thread_time()
            draw(screen, font, n)
            own.append(time.thread_time() - began)
        hud, bare = HudComposer(look, Config()), DrawList(Bitmap(np.full((1, 1, 4), 255, np.uint8)), [])
        with rigged() as rig:
            for n in range(FRAMES):
                screen.fill((60, 120, 60))
                with getattr(rig.capture, layer)():
                    draw(screen, font, n)
                frame = rig.capture.snapshot(n, n / 60)
                frame.drawing.layer("hud"), frame.drawing.layer("effects")
                began = time.thread_time()
                paint_surface(screen, hud.compose(frame, Cast(), bare))
                skinned.append(time.thread_time() - began)
    return statistics.median(skinned), statistics.median(own), skinned[0]


if __name__ == "__main__":
    look = open_look(sys.argv[1] if sys.argv[1:] else None)
    print("| Case | Skinned | pygame's own | First frame |\n|---|---|---|---|")
    for name, case in CASES.items():
        print(f"| {name} |", *(f"{1000 * seconds:.2f} |" for seconds in measure(look, *case)))
