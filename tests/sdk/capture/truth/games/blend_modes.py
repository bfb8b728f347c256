"""The whole world arrives in one additive blit. Glows are added to it, and a vignette multiplies it."""

import itertools

import pygame
from _arena import SIZE, advance, disc, open_window

screen = open_window()
world, vignette, walkers = pygame.Surface(SIZE), pygame.Surface(SIZE), []
halo = disc(36, (30, 10, 40))
vignette.fill((150, 150, 170))
pygame.draw.ellipse(vignette, (255, 255, 255), vignette.get_rect())


def truth():
    return [(walker.serial, walker.box()) for walker in walkers]


for tick in itertools.count():
    advance(walkers, tick)
    world.fill((0, 0, 0))
    for walker in walkers:
        pygame.draw.rect(world, (240, 60, 200), walker.box())
    screen.fill((10, 10, 30))
    screen.blit(world, (0, 0), special_flags=pygame.BLEND_ADD)
    for walker in walkers:
        screen.blit(halo, walker.box().inflate(20, 20), special_flags=pygame.BLEND_RGB_ADD)
    screen.blit(vignette, (0, 0), special_flags=pygame.BLEND_MULT)
    pygame.display.flip()
