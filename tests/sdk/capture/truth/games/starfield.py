"""Stars drift past a still camera. Then the camera follows the ship, and they lag behind it."""

import itertools
import random

import pygame
from _arena import BLUE, HEIGHT, WHITE, WIDTH, Walker, open_window

FRAMES = 40
screen = open_window()
stars = [(random.randrange(WIDTH), random.randrange(HEIGHT)) for _ in range(40)]
ship = Walker(0, 160, 120, 0, 0, 0)


def truth():
    return [("ship", ship.box(true_camera()))]


def true_camera():
    return camera_x, 0


for tick in itertools.count():
    camera_x, drift = 4 * max(0, tick - 20), 2 * min(tick, 20)
    ship.x = 160 + camera_x
    screen.fill((5, 5, 20))
    for x, y in stars:
        pygame.draw.circle(screen, WHITE, ((x - camera_x // 2) % WIDTH, (y + drift) % HEIGHT), 1)
    pygame.draw.circle(screen, BLUE, (ship.x - camera_x, ship.y), 8)
    pygame.display.flip()
