"""Text, panels and bars."""

from __future__ import annotations

from functools import cache, lru_cache

import pygame

from anygame_samples.arcade import GREEN, GREY, RED, WHITE, Color

INK = (14, 16, 28)


@cache
def _font(size: int) -> pygame.font.Font:
    return pygame.font.Font(None, size)


@lru_cache(maxsize=256)
def _lettering(words: str, size: int, color: Color) -> pygame.Surface:
    return _font(size).render(words, True, color)


@lru_cache(maxsize=32)
def _glass(size: tuple[int, int], alpha: int, radius: int) -> pygame.Surface:
    surface = pygame.Surface(size, pygame.SRCALPHA)
    pygame.draw.rect(surface, (*INK, alpha), surface.get_rect(), border_radius=radius)
    return surface


def draw_text(
    screen: pygame.Surface, words: str, size: int = 18, color: Color = WHITE, **anchor: tuple[int, int]
) -> None:
    """`anchor` is one of a Rect's points, such as `center=(320, 180)`."""
    picture = _lettering(words, size, color)
    screen.blit(picture, picture.get_rect(**anchor))


def draw_panel(screen: pygame.Surface, area: pygame.Rect, alpha: int = 165, radius: int = 0) -> None:
    screen.blit(_glass(area.size, alpha, radius), area)


def draw_bar(screen: pygame.Surface, area: pygame.Rect, share: float, color: Color) -> None:
    pygame.draw.rect(screen, INK, area)
    filled = area.inflate(-2, -2)
    filled.width = round(filled.width * min(share, 1.0))
    if filled.width > 0:
        pygame.draw.rect(screen, color, filled)


def draw_health_bar(screen: pygame.Surface, centre: pygame.Vector2, size: int, share: float) -> None:
    """A bar above a body that is `size` pixels across."""
    area = pygame.Rect(round(centre.x - size / 2), round(centre.y - size / 2) - 7, size, 4)
    draw_bar(screen, area, share, GREEN if share > 0.35 else RED)


def draw_help(screen: pygame.Surface, words: str) -> None:
    """The controls, along the bottom of the window."""
    area = pygame.Rect(0, screen.get_height() - 15, screen.get_width(), 15)
    draw_panel(screen, area, 140)
    draw_text(screen, words, 16, GREY, center=area.center)


def draw_banner(screen: pygame.Surface, title: str, detail: str, color: Color) -> None:
    area = pygame.Rect(0, 0, 340, 76)
    area.center = screen.get_rect().center
    draw_panel(screen, area, 205, 8)
    draw_text(screen, title, 40, color, center=(area.centerx, area.top + 27))
    draw_text(screen, detail, 19, center=(area.centerx, area.top + 57))
