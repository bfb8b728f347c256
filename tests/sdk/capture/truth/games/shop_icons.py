"""The HUD shows actors' pictures: towers in a shop, a coin beside a count, and a hand of cards."""

import itertools

import pygame
from _arena import BLUE, GOLD, GRASS, WHITE, disc, open_window, square

FRAMES = 10
screen = open_window()
font = pygame.font.Font(None, 20)
coin_image = disc(14, GOLD)


class Tower:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def draw(self):
        pygame.draw.circle(screen, BLUE, (self.x, self.y), 10)


class Card:
    def draw(self, x, y):
        pygame.draw.rect(screen, WHITE, (x, y, 30, 40))


def truth():
    return [(tower, square(tower.x, tower.y, 20)) for tower in towers]


towers, wares, hand = [], [Tower(290, 60), Tower(290, 100)], [Card(), Card()]
for tick in itertools.count():
    towers.append(Tower(30 + 22 * tick, 120))
    screen.fill(GRASS)
    for tower in towers:
        tower.draw()
    pygame.draw.rect(screen, (30, 30, 40), (260, 0, 60, 240))
    screen.blit(font.render("Shop", True, WHITE), (270, 10))
    for tower in wares:
        tower.draw()
    screen.blit(coin_image, (5, 5))
    screen.blit(font.render(str(tick), True, WHITE), (24, 5))
    for n, held in enumerate(hand):
        held.draw(20 + 40 * n, 190)
    pygame.display.flip()
