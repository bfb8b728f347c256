"""A road in perspective is strips that slide towards the viewer. The car's position is an argument to it."""

import itertools

import pygame
from _arena import GRASS, RED, Walker, open_window

FRAMES = 16
HORIZON_Y = 80
screen = open_window()
car = Walker(0, 160, 210, 0, 0, 0)


def truth():
    return [("car", car.box())]


def perspective(shift, travelled):
    for n in range(30):
        near, far = (160 / (1 + (n + step - travelled % 1) / 4) for step in (0, 1))
        near_y, far_y = HORIZON_Y + int(near), HORIZON_Y + int(far)
        corners = [(shift - near, near_y), (shift - far, far_y), (shift + far, far_y), (shift + near, near_y)]
        pygame.draw.polygon(screen, (90, 90, 90) if n % 2 else (110, 110, 110), corners)


for tick in itertools.count():
    car.x += 1
    screen.fill(GRASS)
    perspective(car.x, tick / 5)
    pygame.draw.rect(screen, RED, (car.x - 8, car.y - 8, 16, 16))
    pygame.display.flip()
