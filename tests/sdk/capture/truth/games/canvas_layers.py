"""Ground, actors and HUD each have a canvas. The field is then set beside a panel in the window."""

import itertools

import pygame
from _arena import RED, SIZE, WHITE, advance, level, open_window

screen = open_window((400, 240))
font = pygame.font.Font(None, 20)
field, ground, walkers = pygame.Surface(SIZE), level(SIZE), []
cast, glass = pygame.Surface(SIZE, pygame.SRCALPHA), pygame.Surface(SIZE, pygame.SRCALPHA)


def truth():
    return [(walker.serial, walker.box().move(80, 0)) for walker in walkers]


for tick in itertools.count():
    advance(walkers, tick)
    cast.fill((0, 0, 0, 0))
    for walker in walkers:
        pygame.draw.ellipse(cast, RED, walker.box())
    glass.fill((0, 0, 0, 0))
    glass.blit(font.render(f"Time {tick}", True, WHITE), (6, 6))
    for layer in (ground, cast, glass):
        field.blit(layer, (0, 0))
    screen.fill((30, 30, 40))
    screen.blit(font.render("Gold 12", True, WHITE), (6, 6))
    screen.blit(field, (80, 0))
    pygame.display.flip()
