"""Objects draw themselves in several parts, with rings, bars and flashes, among particles, over a path."""

import itertools
import random

import pygame
from _arena import BLUE, DIRT, GOLD, GRASS, RED, WHITE, Walker, advance, open_window, square


class Creep(Walker):
    def draw(self, surface, tick):
        x, y = int(self.x), int(self.y)
        pygame.draw.circle(surface, WHITE if (tick + self.serial) % 15 == 0 else RED, (x, y), 8)
        pygame.draw.circle(surface, (0, 0, 0), (x + 3, y - 2), 2)
        pygame.draw.rect(surface, (40, 40, 40), (x - 10, y - 15, 20, 3))
        pygame.draw.rect(surface, GOLD, (x - 10, y - 15, 1 + (self.end - tick) // 4, 3))


class Cannon:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def draw(self, surface, target):
        pygame.draw.circle(surface, WHITE, (self.x, self.y), 60, 1)
        pygame.draw.rect(surface, BLUE, (self.x - 12, self.y - 12, 24, 24))
        aim = pygame.Vector2(target.x - self.x, target.y - self.y).normalize() * 11
        pygame.draw.line(surface, (20, 20, 20), (self.x, self.y), (self.x + aim.x, self.y + aim.y), 3)


class Mote:
    def __init__(self, x, y):
        self.x, self.y = x + random.uniform(-9, 9), y + random.uniform(-9, 9)

    def draw(self, surface):
        pygame.draw.circle(surface, GOLD, (self.x, self.y), 2)


class Game:
    def __init__(self):
        self.screen = open_window()
        self.creeps, self.motes, self.cannons = [], [], [Cannon(120, 90), Cannon(200, 150)]

    def draw(self, tick):
        self.screen.fill(GRASS)
        pygame.draw.lines(self.screen, DIRT, False, [(0, 60), (160, 60), (160, 190), (320, 190)], 24)
        for cannon in self.cannons:
            cannon.draw(self.screen, self.creeps[0])
        for creep in self.creeps:
            creep.draw(self.screen, tick)
        for mote in self.motes:
            mote.draw(self.screen)

    def run(self):
        for tick in itertools.count():
            advance(self.creeps, tick, Creep)
            self.motes = [*self.motes[-20:], Mote(self.creeps[0].x, self.creeps[0].y)]
            self.draw(tick)
            pygame.display.flip()


def truth():
    cannons = [((cannon.x, cannon.y), square(cannon.x, cannon.y, 24)) for cannon in game.cannons]
    return cannons + [(creep.serial, creep.box()) for creep in game.creeps]


game = Game()
game.run()
