"""The hero keeps and draws its own bullets, as bare lists. It starts on a camp that bears its name."""

import itertools

import pygame
from _arena import BLUE, DIRT, GOLD, GRASS, WHITE, disc, open_window, square

FRAMES = 30
screen = open_window()
font = pygame.font.Font(None, 16)


class Hero:
    x, y, bullets = 50, 130, ()

    def draw(self):
        pygame.draw.circle(screen, BLUE, (self.x, self.y), 8)
        for x, y, _ in self.bullets:
            pygame.draw.circle(screen, GOLD, (x, y), 2)


class Depot:
    x, y = 50, 120

    def draw(self):
        pygame.draw.circle(screen, DIRT, (self.x, self.y), 30)
        screen.blit(font.render("HOME", True, WHITE), (self.x - 16, self.y - 16))


class Score:
    digit = disc(14, WHITE)

    def draw(self):
        screen.blit(self.digit, (150 + tick, 10))


def truth():
    bullets = [(born, square(x, y, 4)) for x, y, born in hero.bullets]
    return [("hero", square(hero.x, hero.y, 16)), ("depot", square(depot.x, depot.y, 60)), *bullets]


hero, depot, score = Hero(), Depot(), Score()
for tick in itertools.count():
    hero.bullets = [(60 + 7 * (tick - born), 130, born) for born in range(0, tick + 1, 6)]
    screen.fill(GRASS)
    depot.draw()
    score.draw()
    hero.draw()
    pygame.display.flip()
