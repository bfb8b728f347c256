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


class Walker:
    """The state of one of the `newcomers`. Each game draws it in its own way."""

    side = 16

    def __init__(self, serial, x, y, dx, dy, end):
        self.serial, self.x, self.y, self.dx, self.dy, self.end = serial, x, y, dx, dy, end

    def box(self, camera=(0, 0)):
        return square(self.x, self.y, self.side).move(-camera[0], -camera[1])


def advance(walkers, tick, make=Walker):
    """Bury the dead of a list, so that their addresses are free, then add the newborn and move them all."""
    walkers[:] = [walker for walker in walkers if walker.end > tick]
    walkers += [make(*born) for born in newcomers(tick)]
    for walker in walkers:
        walker.x += walker.dx
        walker.y += walker.dy


def pan(tick):
    """Where a camera is that speeds up, slows down and turns back."""
    return round(50 + 50 * math.sin(tick / 12)), round(30 + 30 * math.sin(tick / 17))


def level(size):
    """A picture of a meadow with patches of dirt."""
    picture = pygame.Surface(size)
    picture.fill(GRASS)
    for _ in range(12):
        pygame.draw.rect(picture, DIRT, (random.randrange(size[0]), random.randrange(size[1]), 70, 40))
    return picture
