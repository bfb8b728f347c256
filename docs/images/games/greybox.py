"""What the tiny games share: a box that drifts, a line of text and the loop."""

from collections.abc import Callable, Mapping, Sequence

import pygame

WIDTH, HEIGHT = 640, 360


class Box:
    color, size, velocity, round = "white", (30, 30), (0.0, 0.0), False

    def __init__(self, x: float, y: float) -> None:
        self.x, self.y = x, y

    def update(self) -> None:
        self.x, self.y = self.x + self.velocity[0], self.y + self.velocity[1]

    def draw(self, screen: pygame.Surface) -> None:
        rect = pygame.Rect((0, 0), self.size)
        rect.center = round(self.x), round(self.y)
        (pygame.draw.ellipse if self.round else pygame.draw.rect)(screen, self.color, rect)


def draw_hud(screen: pygame.Surface, font: pygame.font.Font, status: str) -> None:
    screen.blit(font.render(status, True, "white"), (14, 12))


def play(
    title: str, status: str, draw_background: Callable[[pygame.Surface, int], None], boxes: Sequence[Box]
) -> None:
    pygame.init()
    pygame.display.set_caption(title)
    screen, font = pygame.display.set_mode((WIDTH, HEIGHT)), pygame.font.Font(None, 26)
    clock, tick = pygame.time.Clock(), 0
    while not pygame.event.get(pygame.QUIT):
        tick += 1
        draw_background(screen, tick)
        for box in boxes:
            box.update()
            box.draw(screen)
        draw_hud(screen, font, status)
        pygame.display.flip()
        clock.tick(60)


def spawn(places: Mapping[type[Box], Sequence[tuple[int, int]]]) -> list[Box]:
    return [kind(x, y) for kind, spots in places.items() for x, y in spots]
