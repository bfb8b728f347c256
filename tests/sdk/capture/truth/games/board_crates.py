"""One function is handed the level and everything on it, as bare pairs of numbers."""

import itertools

import pygame
from _arena import BLUE, DIRT, RED, WHITE, open_window, square

FRAMES = 20
screen = open_window()
level = [[r in (0, 7) or c in (0, 9) for c in range(10)] for r in range(8)]


def truth():
    cells = enumerate([player_pos, *box_pos])
    return [(n, square(30 * c + 15, 30 * r + 15, 22)) for n, (c, r) in cells]


def draw_board(level, player_pos, box_pos):
    screen.fill((0, 0, 0))
    for r in range(8):
        for c in range(10):
            pygame.draw.rect(screen, DIRT if level[r][c] else WHITE, (30 * c, 30 * r, 29, 29))
    for c, r in box_pos:
        pygame.draw.rect(screen, BLUE, (30 * c + 4, 30 * r + 4, 22, 22))
    c, r = player_pos
    pygame.draw.circle(screen, RED, (30 * c + 15, 30 * r + 15), 11)


for tick in itertools.count():
    player_pos, box_pos = (1 + tick // 4, 3), [(max(3, 2 + tick // 4), 3), (5, 5)]
    draw_board(level, player_pos, box_pos)
    pygame.display.flip()
