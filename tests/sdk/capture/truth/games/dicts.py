"""Actors are dicts that are changed in place, with inline health bars and a score."""

import itertools

import pygame
from _arena import BLUE, GOLD, GRASS, RED, WHITE, newcomers, open_window, patrol, square

screen = open_window()
font = pygame.font.Font(None, 20)
hero, foes = {"x": 0, "y": 0}, []


def truth():
    return [("hero", square(hero["x"], hero["y"], 20))] + [(f["n"], square(f["x"], f["y"], 16)) for f in foes]


for tick in itertools.count():
    foes = [foe for foe in foes if foe["end"] > tick]
    foes += [dict(zip(("n", "x", "y", "dx", "dy", "end"), born, strict=True)) for born in newcomers(tick)]
    hero["x"], hero["y"] = patrol(tick)
    screen.fill(GRASS)
    for f in foes:
        f["x"] += f["dx"]
        f["y"] += f["dy"]
        pygame.draw.circle(screen, RED, (int(f["x"]), int(f["y"])), 8)
        pygame.draw.rect(screen, (40, 40, 40), (f["x"] - 10, f["y"] - 15, 20, 3))
        pygame.draw.rect(screen, GOLD, (f["x"] - 10, f["y"] - 15, 1 + (f["end"] - tick) // 4, 3))
    pygame.draw.rect(screen, BLUE, (hero["x"] - 10, hero["y"] - 10, 20, 20))
    screen.blit(font.render(f"Score {tick}", True, WHITE), (6, 6))
    pygame.display.flip()
