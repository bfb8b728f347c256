"""Bodies come from gfxdraw, and the letters on them and the score from freetype."""

import itertools

import pygame
import pygame.freetype
from _arena import BLUE, GRASS, RED, WHITE, advance, open_window, patrol, square
from pygame import gfxdraw

screen = open_window()
pygame.freetype.init()
font, walkers = pygame.freetype.Font(None, 11), []


def truth():
    return [("ship", square(ship_x, ship_y, 21)), *((walker.serial, walker.box()) for walker in walkers)]


for tick in itertools.count():
    advance(walkers, tick)
    ship_x, ship_y = patrol(tick)
    gfxdraw.box(screen, screen.get_rect(), GRASS)
    for walker in walkers:
        x, y = int(walker.x), int(walker.y)
        gfxdraw.filled_circle(screen, x, y, 8, RED)
        gfxdraw.aacircle(screen, x, y, 8, RED)
        font.render_to(screen, (x - 3, y - 4), "K", WHITE)
    hull = [(ship_x, ship_y - 10), (ship_x + 10, ship_y + 10), (ship_x - 10, ship_y + 10)]
    gfxdraw.filled_polygon(screen, hull, BLUE)
    gfxdraw.aapolygon(screen, hull, BLUE)
    screen.blit(font.render(f"Score {tick}", WHITE)[0], (6, 6))
    pygame.display.flip()
