"""Sprites in a LayeredUpdates group, with shots that start inside the player and a HUD sprite."""

import itertools

import pygame
from _arena import BLUE, GOLD, GRASS, RED, WHITE, disc, newcomers, open_window, patrol

screen = open_window()
font = pygame.font.Font(None, 20)


class Mover(pygame.sprite.Sprite):
    def __init__(self, serial, x, y, dx, dy, end):
        super().__init__(everything, actors)
        self.serial, self.end = serial, end
        self.at, self.step = pygame.Vector2(x, y), pygame.Vector2(dx, dy)
        self.image = disc(*self.LOOK)
        self.rect = self.image.get_rect(center=self.at)

    def update(self, tick):
        self.at += self.step
        self.rect.center = self.at
        if tick >= self.end:
            self.kill()


class Slime(Mover):
    LOOK = (18, RED)


class Bolt(Mover):
    LOOK = (8, GOLD)


class Wizard(Mover):
    LOOK = (22, BLUE)

    def update(self, tick):
        self.rect.center = patrol(tick)
        if tick % 6 == 0:
            Bolt(("bolt", tick), *self.rect.center, 7, -2, tick + 18)


class Tally(pygame.sprite.Sprite):
    def update(self, tick):
        self.image = font.render(f"Wave {tick // 10}", True, WHITE)
        self.rect = self.image.get_rect(topleft=(6, 6))


def truth():
    return [(actor.serial, actor.rect) for actor in actors]


everything, actors = pygame.sprite.LayeredUpdates(), pygame.sprite.Group()
tally = pygame.sprite.GroupSingle(Tally())
Wizard("wizard", 0, 0, 0, 0, None)
for tick in itertools.count():
    for born in newcomers(tick):
        Slime(*born)
    everything.update(tick)
    tally.update(tick)
    screen.fill(GRASS)
    everything.draw(screen)
    tally.draw(screen)
    pygame.display.flip()
