"""There is no camera: the Rect of every tile and coin is moved the other way."""

import itertools

import pygame
from _arena import BLUE, DIRT, GOLD, disc, open_window

screen = open_window()
brick, gold = pygame.Surface((32, 32)), disc(12, GOLD)
brick.fill(DIRT)
blocks = [
    (brick, pygame.Rect(32 * n, y, 32, 32)) for n in range(24) for y in (208, 112) if y > 200 or n % 5 > 2
]
coins = {n: pygame.Rect(70 + 40 * n, 150 + 20 * (n % 3), 12, 12) for n in range(16)}
player, travelled = pygame.Rect(100, 180, 18, 28), 0


def true_camera():
    return travelled, 0


def truth():
    return [("player", player), *coins.items()]


for tick in itertools.count():
    step = (0, 3, 5, -2)[tick // 10 % 4]
    travelled += step
    for rect in [*(block[1] for block in blocks), *coins.values()]:
        rect.x -= step
    player.bottom = 208 - 4 * abs(10 - tick % 20)
    coins = {n: coin for n, coin in coins.items() if not coin.colliderect(player)}
    screen.fill((140, 190, 240))
    for block in blocks:
        screen.blit(block[0], block[1])
    for coin in coins.values():
        screen.blit(gold, coin)
    pygame.draw.rect(screen, BLUE, player)
    pygame.display.flip()
