"""The window is never cleared: a group rubs out its sprites, and only what changed is shown."""

import itertools

import pygame
from _arena import RED, SIZE, disc, level, newcomers, open_window

screen = open_window()
background, picture = level(SIZE), disc(18, RED)


class Beetle(pygame.sprite.Sprite):
    def __init__(self, serial, x, y, dx, dy, end):
        super().__init__(beetles)
        self.serial, self.step, self.end = serial, (round(dx), round(dy)), end
        self.image, self.rect = picture, picture.get_rect(center=(x, y))

    def update(self, tick):
        self.rect.move_ip(self.step)
        if tick >= self.end:
            self.kill()


def truth():
    return [(beetle.serial, beetle.rect) for beetle in beetles]


beetles = pygame.sprite.RenderUpdates()
screen.blit(background, (0, 0))
for tick in itertools.count():
    beetles.clear(screen, background)
    for born in newcomers(tick):
        Beetle(*born)
    beetles.update(tick)
    pygame.display.update(beetles.draw(screen))
