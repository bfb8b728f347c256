"""A turn-based battle. Nothing knows its own place: each is drawn, part by part, where it is told."""

import itertools

import pygame
from _arena import BLUE, DIRT, GOLD, GRASS, RED, WHITE, open_window

FRAMES = 30
screen = open_window()
font = pygame.font.Font(None, 20)


class Beast:
    def draw(self, x, y):
        body_rect = pygame.Rect(x, y, 30, 30)
        pygame.draw.rect(screen, RED, body_rect)
        head_y = y - 8
        pygame.draw.circle(screen, GOLD, (x + 15, head_y), 8)
        pygame.draw.rect(screen, BLUE, (x + 9, y - 28, 12, 12))


def draw_knight(x, y):
    body_rect = pygame.Rect(x, y, 20, 30)
    pygame.draw.rect(screen, BLUE, body_rect)
    for eye_x in (x + 6, x + 14):
        pygame.draw.circle(screen, WHITE, (eye_x, y + 8), 3)


def draw_well(x, y):
    pygame.draw.circle(screen, DIRT, (x, y), 15)
    rocks = [(x - 8, y), (x + 8, y)]
    for rock in rocks:
        pygame.draw.circle(screen, WHITE, rock, 5)


def draw_enemy_stats():
    enemy_x = 200
    pygame.draw.rect(screen, RED, (enemy_x, 10, 40, 14))


def truth():
    beasts = [("left", (200, 72, 30, 58)), ("right", (260 - lunge, 72, 30, 58))]
    return [*beasts, ("knight", (40 + lunge, 100, 20, 30)), ("well", (135, 35, 30, 30))]


left, right = Beast(), Beast()
for tick in itertools.count():
    lunge = 5 * max(0, tick - 15)
    screen.fill(GRASS)
    draw_well(150, 50)
    draw_knight(40 + lunge, 100)
    left.draw(200, 100)
    right.draw(260 - lunge, 100)
    draw_enemy_stats()
    pygame.draw.rect(screen, (30, 30, 40), (0, 190, 320, 50))
    screen.blit(font.render("Attack", True, WHITE), (10, 205))
    pygame.display.flip()
