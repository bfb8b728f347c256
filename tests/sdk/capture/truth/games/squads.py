"""One object draws a whole squad, which grows. Another draws one monster as pixel art, square by square."""

import itertools

import pygame
from _arena import BLUE, GRASS, RED, WHITE, open_window, patrol, square

FRAMES = 30
screen = open_window()


class Squad:
    x, y, count = 0, 0, 3

    def spots(self):
        return [(self.x + 18 * (n % 4), self.y + 18 * (n // 4)) for n in range(self.count)]

    def draw(self):
        for x, y in self.spots():
            pygame.draw.circle(screen, BLUE, (x, y), 8)
            pygame.draw.circle(screen, WHITE, (x, y - 3), 3)


class Crab:
    x, y = 20, 10

    def draw(self):
        for row, line in enumerate(("#   #", " ### ", "## ##", "# # #")):
            for column, mark in enumerate(line):
                if mark == "#":
                    pygame.draw.rect(screen, RED, (self.x + 4 * column, self.y + 4 * row, 4, 4))


def truth():
    men = [(n, square(x, y, 16)) for n, (x, y) in enumerate(squad.spots())]
    return [*men, ("crab", (crab.x, crab.y, 20, 16))]


squad, crab = Squad(), Crab()
for tick in itertools.count():
    (squad.x, squad.y), squad.count = patrol(tick), 3 + tick // 4
    crab.x += 3
    screen.fill(GRASS)
    squad.draw()
    crab.draw()
    pygame.display.flip()
