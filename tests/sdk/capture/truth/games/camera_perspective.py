"""A pseudo-3D road of trapezoids, on which cars are scaled by their distance."""

import itertools

import pygame
from _arena import BLUE, GRASS, HEIGHT, RED, WIDTH, open_window

screen = open_window()
HORIZON = 80
body = pygame.Surface((60, 40))
body.fill(RED)


class Rival:
    def __init__(self, serial):
        self.serial, self.lane, self.z = serial, serial % 3 - 1, 6.0

    def project(self):
        rect = pygame.Rect(0, 0, 60 / self.z, 40 / self.z)
        rect.midbottom = edge(0.6 * self.lane, self.z)
        return rect


def edge(across, z):
    return WIDTH / 2 + 150 * across / z, HORIZON + (HEIGHT - HORIZON) / z


def draw_scene(tick):
    screen.fill((140, 190, 240))
    pygame.draw.rect(screen, GRASS, (0, HORIZON, WIDTH, HEIGHT))
    for n in range(24, 0, -1):
        near, far = (0.6 + 0.4 * (m - tick / 4 % 1) for m in (n, n + 1))
        shade = (100, 100, 100) if (n + tick // 4) % 2 else (110, 110, 110)
        pygame.draw.polygon(screen, shade, [edge(-1, near), edge(1, near), edge(1, far), edge(-1, far)])
    for rival in sorted(rivals, key=lambda rival: -rival.z):
        rect = rival.project()
        screen.blit(pygame.transform.scale(body, rect.size), rect)
    pygame.draw.rect(screen, BLUE, player_rect)


def truth():
    return [("player", player_rect), *((rival.serial, rival.project()) for rival in rivals)]


rivals, player_rect = [], pygame.Rect(130, 196, 56, 36)
for tick in itertools.count():
    rivals = [rival for rival in rivals if rival.z > 1] + [Rival(tick // 10)] * (tick % 10 == 0)
    for other in rivals:
        other.z -= 0.1
    player_rect.x = 70 + 3 * abs(40 - tick % 80)
    draw_scene(tick)
    pygame.display.flip()
