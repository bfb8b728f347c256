"""The map: its path, pond, trees, rocks and castle."""

from __future__ import annotations

import pygame
from pygame import Vector2

from anygame_samples.arcade import WHITE, WINDOW
from anygame_samples.arcade.curves import Route, blob, rounded

GRASS, DIRT, SAND, WATER = (96, 160, 78), (158, 116, 74), (226, 208, 150), (66, 138, 208)
PATH_WIDTH = 28
CASTLE = (590, 186)
FIELD = pygame.Rect(18, 44, 604, 284)  # where a tower's centre may be

_BENDS = [(-12, 84), (150, 84), (150, 180), (58, 180), (58, 296), (262, 296), (262, 88), (372, 88)]
PATH = Route(rounded([*_BENDS, (372, 288), (496, 288), (496, 196), (CASTLE[0], 196)], 40), 2)
FLYWAY = Route(rounded([(-12, 84), (130, 110), (170, 270), (310, 120), (430, 270), CASTLE], 90), 2)

POND, POND_RADII, SHORE = (506, 88), (62, 32), 10
TREES = [(24, 44), (204, 46), (20, 136), (608, 52), (618, 96), (420, 46), (566, 308), (606, 276), (612, 322)]
TREES += [(318, 322), (18, 322)]
ROCKS = [(104, 44), (552, 254), (424, 132), (318, 44), (442, 328), (16, 236)]


def is_open_grass(pos: Vector2) -> bool:
    """Whether a tower here would stay on the field and off the path and the shore."""
    across, down = pos - POND
    by_pond = (across / (POND_RADII[0] + 28)) ** 2 + (down / (POND_RADII[1] + 28)) ** 2 < 1
    return FIELD.collidepoint(pos) and not by_pond and PATH.distance_to(pos) >= PATH_WIDTH / 2 + 15


def paint_ground() -> pygame.Surface:
    ground = pygame.Surface(WINDOW)
    ground.fill(GRASS)
    pygame.draw.polygon(ground, SAND, blob(POND, POND_RADII[0] + SHORE, POND_RADII[1] + SHORE, 0.9))
    pygame.draw.polygon(ground, WATER, blob(POND, *POND_RADII, 0.6))
    for point in PATH.points:
        pygame.draw.circle(ground, DIRT, point, PATH_WIDTH // 2)
    return ground


class Tree:
    size = 34

    def __init__(self, pos: tuple[int, int]) -> None:
        self.pos = Vector2(pos)

    def draw(self, screen: pygame.Surface) -> None:
        x, y = self.pos
        pygame.draw.rect(screen, (96, 62, 36), (x - 4, y + 6, 8, 11))
        pygame.draw.ellipse(screen, (28, 98, 54), (x - 17, y - 17, 34, 28))


class Rock:
    size = 20

    def __init__(self, pos: tuple[int, int]) -> None:
        self.pos = Vector2(pos)

    def draw(self, screen: pygame.Surface) -> None:
        outline = [(-10, 4), (-6, -7), (2, -10), (9, -3), (9, 7), (-4, 9)]
        pygame.draw.polygon(screen, (138, 140, 146), [self.pos + corner for corner in outline])


class Castle:
    size = 56

    def __init__(self) -> None:
        self.pos = Vector2(CASTLE)
        self.lives = 20
        self.flash = 0.0

    def draw(self, screen: pygame.Surface) -> None:
        x, y = self.pos
        color = WHITE if self.flash > 0 else (176, 168, 204)
        pygame.draw.rect(screen, color, (x - 28, y - 18, 56, 46))
        for left in (-28, -7, 14):
            pygame.draw.rect(screen, color, (x + left, y - 28, 14, 10))
        pygame.draw.rect(screen, (70, 56, 92), (x - 8, y + 8, 16, 20))
