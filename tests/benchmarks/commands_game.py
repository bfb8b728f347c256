"""Slimes and bats that circle over a field with a road and a HUD, for commands.py: WIDTH HEIGHT COUNT."""

import math
import random
import sys

import pygame

WIDTH, HEIGHT, COUNT = map(int, sys.argv[1:])
SIDE = HEIGHT // 32


class Slime:
    color = (200, 60, 60)

    def __init__(self):
        self.home = pygame.Vector2(random.uniform(0, WIDTH), random.uniform(0, HEIGHT))
        self.angle, self.turn = random.uniform(0, math.tau), random.uniform(-0.03, 0.03)

    def draw(self, screen):
        self.angle += self.turn
        self.x, self.y = self.home + pygame.Vector2(4 * SIDE, 0).rotate_rad(self.angle)
        pygame.draw.rect(screen, self.color, (self.x, self.y, SIDE, SIDE))


class Bat(Slime):
    color = (90, 50, 160)


pygame.init()
screen, clock, font = (
    pygame.display.set_mode((WIDTH, HEIGHT)),
    pygame.time.Clock(),
    pygame.font.Font(None, 32),
)
creatures = [random.choice([Slime, Bat])() for _ in range(COUNT)]
while not pygame.event.get(pygame.QUIT):
    screen.fill((70, 130, 60))
    pygame.draw.rect(screen, (150, 120, 80), (0, HEIGHT // 2, WIDTH, 3 * SIDE))
    for creature in creatures:
        creature.draw(screen)
    screen.blit(font.render(f"Score {pygame.time.get_ticks() // 100}", True, "white"), (12, 12))
    pygame.display.flip()
    clock.tick(60)
