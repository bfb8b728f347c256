"""Pong in global numbers and Rects, with shots as [x, y] lists, a dashed net and a score."""

import itertools

import pygame
from _arena import GOLD, HEIGHT, WHITE, WIDTH, open_window, square

screen = open_window()
font = pygame.font.Font(None, 28)
ball_x, ball_y, ball_dx, ball_dy = 160, 100, 7, 4
player_y, opponent, shots = 100, pygame.Rect(WIDTH - 20, 100, 10, 50), []


def truth():
    actors = [("ball", square(ball_x, ball_y, 12)), ("left", (10, player_y, 10, 50)), ("right", opponent)]
    return actors + [(shot[2], (shot[0], shot[1], 10, 6)) for shot in shots]


for tick in itertools.count():
    ball_x, ball_y = ball_x + ball_dx, ball_y + ball_dy
    ball_dx = ball_dx if 22 < ball_x < WIDTH - 22 else -ball_dx
    ball_dy = ball_dy if 6 < ball_y < HEIGHT - 6 else -ball_dy
    player_y += max(-3, min(3, ball_y - 25 - player_y))
    opponent.y += max(-2, min(2, ball_y - opponent.centery))
    shots = [shot for shot in shots if shot[0] < WIDTH] + [[12, player_y + 22, tick]] * (tick % 7 == 0)
    screen.fill((10, 10, 30))
    for y in range(0, HEIGHT, 24):
        pygame.draw.rect(screen, (90, 90, 90), (WIDTH // 2 - 2, y, 4, 12))
    pygame.draw.rect(screen, WHITE, (10, player_y, 10, 50))
    pygame.draw.rect(screen, WHITE, opponent)
    pygame.draw.circle(screen, WHITE, (ball_x, ball_y), 6)
    for shot in shots:
        shot[0] += 9
        pygame.draw.rect(screen, GOLD, (shot[0], shot[1], 10, 6))
    screen.blit(font.render(f"{tick // 30} : {tick // 45}", True, WHITE), (136, 6))
    pygame.display.flip()
