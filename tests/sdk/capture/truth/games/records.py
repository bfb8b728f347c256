"""Dataclasses that a renderer draws: unhashable ones with slots, and frozen ones that each step replaces."""

import itertools
from dataclasses import dataclass, replace

import pygame
from _arena import BLUE, GRASS, RED, advance, newcomers, open_window, square


@dataclass(slots=True)
class Raider:
    serial: int
    x: float
    y: float
    dx: float
    dy: float
    end: int


@dataclass(frozen=True)
class Drone:
    serial: int
    x: float
    y: float
    dx: float
    dy: float
    end: int


class Renderer:
    def __init__(self):
        self.screen = open_window()

    def draw(self, raiders, drones):
        self.screen.fill(GRASS)
        for raider in raiders:
            self.draw_one(raider, RED)
        for drone in drones:
            self.draw_one(drone, BLUE)

    def draw_one(self, thing, color):
        pygame.draw.rect(self.screen, color, square(thing.x, thing.y, 16))


def truth():
    return [((type(thing), thing.serial), square(thing.x, thing.y, 16)) for thing in raiders + drones]


renderer, raiders, drones = Renderer(), [], []
for tick in itertools.count():
    advance(raiders, tick, Raider)
    drones = [replace(d, x=d.x + d.dx, y=d.y + d.dy) for d in drones if d.end > tick]
    drones += [Drone(*born) for born in newcomers(tick)]
    renderer.draw(raiders, drones)
    pygame.display.flip()
