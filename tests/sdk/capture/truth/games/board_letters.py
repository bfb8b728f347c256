"""Pieces are characters of a font, and leap across a chequered board one at a time."""

import itertools
import random

import pygame
from _arena import DIRT, GRASS, WHITE, open_window

FRAMES = 30
screen = open_window()
font = pygame.font.Font(None, 30)
board = {(0, c): (c, letter) for c, letter in enumerate("RNKNRPP")}


def box(r, c):
    return pygame.Rect((30 * c + 6, 30 * r + 4), font.size(board[r, c][1]))


def truth():
    return [(serial, box(*cell)) for cell, (serial, _) in board.items()]


def draw_squares():
    for r in range(8):
        for c in range(8):
            pygame.draw.rect(screen, (DIRT, GRASS)[(r + c) % 2], (30 * c, 30 * r, 30, 30))


def draw_pieces():
    for r in range(8):
        for c in range(8):
            if (r, c) in board:
                screen.blit(font.render(board[r, c][1], True, WHITE), (30 * c + 6, 30 * r + 4))


for tick in itertools.count():
    if tick % 3 == 2:
        free = [cell for cell in itertools.product(range(8), repeat=2) if cell not in board]
        board[random.choice(free)] = board.pop(random.choice(list(board)))
    screen.fill((0, 0, 0))
    draw_squares()
    draw_pieces()
    screen.blit(font.render("White", True, WHITE), (250, 10))
    pygame.display.flip()
