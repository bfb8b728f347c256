"""Actors are rows of a NumPy array, drawn by index. The dead are cut out, which moves the rest up."""

import itertools

import numpy as np
import pygame
from _arena import GRASS, RED, disc, newcomers, open_window, square

screen = open_window()
picture, swarm = disc(12, RED), np.zeros((0, 6))


def truth():
    return [(n, square(x, y, 12)) for n, x, y in swarm[:, :3].tolist()]


for tick in itertools.count():
    swarm[:, 1:3] += swarm[:, 3:5]
    swarm = np.vstack([swarm[swarm[:, 5] > tick], *newcomers(tick)])
    screen.fill(GRASS)
    for i in range(len(swarm)):
        screen.blit(picture, (int(swarm[i, 1]) - 6, int(swarm[i, 2]) - 6))
    pygame.display.flip()
