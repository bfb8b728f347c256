"""Keys that mean the same in every sample."""

from __future__ import annotations

import pygame


def arrows() -> tuple[int, int]:
    """The way that the arrow keys or WASD point: x right and y down, each -1, 0 or 1."""
    held = pygame.key.get_pressed()
    right = (held[pygame.K_RIGHT] or held[pygame.K_d]) - (held[pygame.K_LEFT] or held[pygame.K_a])
    down = (held[pygame.K_DOWN] or held[pygame.K_s]) - (held[pygame.K_UP] or held[pygame.K_w])
    return right, down


def quits(event: pygame.event.Event) -> bool:
    return event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE)
