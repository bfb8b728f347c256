"""A getaway through traffic."""

import pygame
from greybox import Box, play, spawn


class Player(Box):
    color, size, velocity = "red2", (84, 42), (0.5, 0)


class PoliceCar(Box):
    color, size, velocity = "royalblue", (84, 42), (0.7, 0)


class Taxi(Box):
    color, size, velocity = "gold", (80, 42), (-0.6, 0)


class Truck(Box):
    color, size, velocity = "darkorange", (130, 48), (-0.8, 0)


class Bus(Box):
    color, size, velocity = "seagreen", (136, 48), (-0.5, 0)


class Coin(Box):
    color, size, velocity, round = "yellow", (24, 24), (-2, 0), True


class Tree(Box):
    color, size, velocity, round = "darkgreen", (50, 50), (-2, 0), True


def draw_background(screen: pygame.Surface, tick: int) -> None:
    screen.fill((70, 140, 70))
    pygame.draw.rect(screen, (70, 70, 76), (0, 60, 640, 240))
    for y in (120, 180, 240):
        for x in range(-(2 * tick % 80), 640, 80):
            pygame.draw.rect(screen, "white", (x, y - 2, 40, 4))


PLACES = {
    Tree: [(340, 28), (520, 28), (690, 28), (420, 330), (640, 330)],
    Coin: [(500, 210), (545, 210), (590, 210)],
    Taxi: [(330, 90), (610, 210)],
    Truck: [(540, 150)],
    Bus: [(450, 270)],
    PoliceCar: [(40, 150), (70, 210)],
    Player: [(250, 210)],
}
play("Highway Getaway", "180 km/h", draw_background, spawn(PLACES))
