"""An asyncio loop, as browser builds have, in which each actor is moved by a task of its own."""

import asyncio
import itertools

import pygame
from _arena import GRASS, RED, Walker, newcomers, open_window

walkers = []


async def live(walker, ticks):
    walkers.append(walker)
    for _ in range(ticks):
        walker.x, walker.y = walker.x + walker.dx, walker.y + walker.dy
        await asyncio.sleep(0)
    walkers.remove(walker)


async def draw(screen):
    screen.fill(GRASS)
    for walker in walkers:
        pygame.draw.rect(screen, RED, walker.box())


async def main():
    screen, tasks = open_window(), []
    for tick in itertools.count():
        tasks += [asyncio.create_task(live(Walker(*born), born[-1] - tick)) for born in newcomers(tick)]
        await asyncio.sleep(0)
        await draw(screen)
        pygame.display.flip()


def truth():
    return [(walker.serial, walker.box()) for walker in walkers]


asyncio.run(main())
