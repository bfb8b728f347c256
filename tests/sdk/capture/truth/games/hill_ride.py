"""The ground is one long polygon that scrolls, and the rider is two wheels some way apart."""

import itertools

import pygame
from _arena import BLUE, GRASS, RED, disc, open_window

FRAMES = 20
screen = open_window()
wheel = disc(12, RED)
hills = [(0, 240), *((50 * n, 170 + 20 * (n % 3)) for n in range(20)), (950, 240)]


class Rider:
    x, y = 100, 140

    def draw(self, left):
        screen.blit(wheel, (self.x - left, self.y))
        screen.blit(wheel, (self.x - left + 30, self.y))


def truth():
    return [("rider", (100, 140, 42, 12))]


def true_camera():
    return rider.x - 100, 0


rider = Rider()
for tick in itertools.count():
    rider.x += tick
    screen.fill(BLUE)
    pygame.draw.polygon(screen, GRASS, [(x - rider.x + 100, y) for x, y in hills])
    rider.draw(rider.x - 100)
    pygame.display.flip()
