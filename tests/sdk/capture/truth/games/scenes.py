"""A title with buttons, a level, a pause over it, a game-over screen, and a new level in a new window."""

import itertools

import pygame
from _arena import BLUE, GRASS, RED, WHITE, advance, open_window

screen = open_window()
font, walkers, round_number = pygame.font.Font(None, 24), [], 0


class Choice:
    def __init__(self, label, y):
        self.label, self.rect = label, pygame.Rect(110, y, 100, 30)

    def draw(self, lit):
        pygame.draw.rect(screen, RED if lit else BLUE, self.rect, border_radius=6)
        screen.blit(font.render(self.label, True, WHITE), self.rect.move(24, 7))


def front(heading):
    walkers.clear()
    choices = [Choice("Start", 110), Choice("Leave", 150)]
    for tick in range(8):
        screen.fill((20, 20, 50))
        screen.blit(font.render(heading, True, WHITE), (110, 60))
        for n, choice in enumerate(choices):
            choice.draw(n == tick // 4)
        pygame.display.flip()


def play():
    veil = pygame.Surface(screen.get_size(), pygame.SRCALPHA)
    veil.fill((0, 0, 0, 140))
    for tick in range(32):
        paused = 14 <= tick < 20
        if not paused:
            advance(walkers, tick)
        screen.fill(GRASS)
        for walker in walkers:
            pygame.draw.ellipse(screen, RED, walker.box())
        if paused:
            screen.blit(veil, (0, 0))
            screen.blit(font.render("Paused", True, WHITE), (130, 110))
        pygame.display.flip()


def truth():
    return [((round_number, walker.serial), walker.box()) for walker in walkers]


for round_number in itertools.count():
    front("Game over" if round_number else "Slime field")
    screen = open_window()
    play()
