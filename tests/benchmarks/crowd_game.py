"""A crowd that wanders over a plain field, for capture_cost.py: sprites|objects COUNT."""

import random
import sys

import pygame

SIZE = (800, 600)


class Walker(pygame.sprite.Sprite):
    def __init__(self, image):
        super().__init__()
        self.image, self.rect = image, image.get_rect()
        self.x, self.y = random.uniform(0, SIZE[0]), random.uniform(0, SIZE[1])
        self.dx, self.dy = random.uniform(-2, 2), random.uniform(-2, 2)

    def update(self):
        self.x, self.y = (self.x + self.dx) % SIZE[0], (self.y + self.dy) % SIZE[1]
        self.rect.center = self.x, self.y

    def draw(self, screen):
        pygame.draw.circle(screen, (200, 60, 60), (self.x, self.y), 7)


def main(sort, count):
    pygame.init()
    screen, clock, font = pygame.display.set_mode(SIZE), pygame.time.Clock(), pygame.font.Font(None, 28)
    image = pygame.Surface((14, 14))
    image.fill((200, 60, 60))
    walkers = pygame.sprite.Group(Walker(image) for _ in range(int(count)))
    while not pygame.event.get(pygame.QUIT):
        walkers.update()
        screen.fill((70, 130, 60))
        if sort == "sprites":
            walkers.draw(screen)
        else:
            for walker in walkers:
                walker.draw(screen)
        screen.blit(font.render(f"Time {pygame.time.get_ticks() // 1000}", True, "white"), (10, 10))
        pygame.display.flip()
        clock.tick(60)


main(*sys.argv[1:])
