"""What the games share: a window, and a stream of actors whose paths cross."""

import math
import random

import pygame

WIDTH, HEIGHT = SIZE = (320, 240)
GRASS, DIRT = (74, 140, 60), (150, 110, 70)
RED, BLUE, WHITE, GOLD = (200, 40, 40), (40, 60, 220), (255, 255, 255), (250, 200, 40)


def open_window(size=SIZE):
    pygame.display.init()
    pygame.font.init()
    return pygame.display.set_mode(size)


def newcomers(tick):
    """(serial, x, y, dx, dy, last tick) of those born now: six at first, then one in every fourth tick.

    They head for the middle, where they cross and overlap. One often dies in the tick that another is born.
    """
    for serial in range(6) if tick == 0 else [5 + tick // 4] if tick % 4 == 0 else []:
        bearing, speed = random.uniform(0, math.tau), random.uniform(2, 4)
        x, y = WIDTH / 2 + 130 * math.cos(bearing), HEIGHT / 2 + 100 * math.sin(bearing)
        aim = math.atan2(HEIGHT / 2 - y, WIDTH / 2 - x) + random.uniform(-0.2, 0.2)
        yield serial, x, y, speed * math.cos(aim), speed * math.sin(aim), tick + 2 * random.randint(12, 32)


def patrol(tick):
    """Where the player is."""
    return round(WIDTH / 2 + 70 * math.sin(tick / 14)), round(HEIGHT / 2 + 50 * math.sin(tick / 9))


def square(x, y, side):
    """The box of something centred on (x, y)."""
    return pygame.Rect(int(x) - side // 2, int(y) - side // 2, side, side)


def disc(side, color):
    picture = pygame.Surface((side, side), pygame.SRCALPHA)
    pygame.draw.circle(picture, color, (side // 2, side // 2), side // 2)
    return picture
