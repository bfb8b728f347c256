"""Tuples that leave by one edge of the window and come in at the other: drifting rocks, and a snake."""

import itertools

import pygame
from _arena import GOLD, HEIGHT, RED, WIDTH, newcomers, open_window, square

screen = open_window()
rocks = [(x, y, -2 * dx, -2 * dy) for _, x, y, dx, dy, _ in newcomers(0)]
snake = [(12 - n, 3) for n in range(5)]


def truth():
    parts = [(("snake", n), (20 * x, 20 * y, 20, 20)) for n, (x, y) in enumerate(snake)]
    return parts + [(n, square(x, y, 16)) for n, (x, y, _, _) in enumerate(rocks)]


for tick in itertools.count():
    rocks = [((x + dx) % WIDTH, (y + dy) % HEIGHT, dx, dy) for x, y, dx, dy in rocks]
    if tick % 3 == 2:
        snake = [((snake[0][0] + 1) % 16, 3), *snake[:-1]]
    screen.fill((10, 10, 30))
    for x, y in snake:
        pygame.draw.rect(screen, GOLD, (20 * x, 20 * y, 20, 20))
    for x, y, _, _ in rocks:
        pygame.draw.circle(screen, RED, (int(x), int(y)), 8)
    pygame.display.flip()
