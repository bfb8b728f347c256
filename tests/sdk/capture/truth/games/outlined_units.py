"""Units are a frame, a letter and a gauge. One fires a beam on a see-through sheet as large as the window."""

import itertools

import pygame
from _arena import BLUE, GOLD, GRASS, RED, SIZE, WHITE, open_window

FRAMES = 16
screen = open_window()
font = pygame.font.Font(None, 20)


class Unit:
    def __init__(self, col, row, items):
        self.col, self.row, self.items = col, row, items


class Amulet:
    color = GOLD


def truth():
    return [(unit, (40 * unit.col, 40 * unit.row, 36, 36)) for unit in units]


units = [Unit(1, 1, [Amulet()]), Unit(6, 4, [])]
for tick in itertools.count():
    units[0].col = 1 + tick // 4
    screen.fill(GRASS)
    for unit in units:
        x, y = 40 * unit.col, 40 * unit.row
        pygame.draw.rect(screen, BLUE, (x, y, 36, 36), 2)
        screen.blit(font.render("A", True, WHITE), (x + 12, y + 6))
        pygame.draw.rect(screen, (0, 0, 0), (x, y + 30, 36, 6))
        pygame.draw.rect(screen, RED, (x, y + 30, 20, 6))
        if tick % 4 == 3:
            sheet = pygame.Surface(SIZE, pygame.SRCALPHA)
            pygame.draw.line(sheet, WHITE, (x, y), (160, 230), 3)
            screen.blit(sheet, (0, 0))
        for item in unit.items:
            pygame.draw.rect(screen, item.color, (x + 2, y + 2, 8, 8))
    pygame.display.flip()
