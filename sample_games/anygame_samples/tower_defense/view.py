"""Draws the battlefield and the HUD."""

from __future__ import annotations

import pygame
from pygame import Vector2

from anygame_samples.arcade import GOLD, GREEN, GREY, RED, WHITE, Color
from anygame_samples.arcade.widgets import draw_banner, draw_health_bar, draw_help, draw_panel, draw_text
from anygame_samples.tower_defense.enemies import Enemy
from anygame_samples.tower_defense.game import LAST_WAVE, Game
from anygame_samples.tower_defense.level import Castle, Rock, Tree
from anygame_samples.tower_defense.shots import Shot
from anygame_samples.tower_defense.towers import TOP_LEVEL, TOWERS, Tower

TOP_BAR = pygame.Rect(0, 0, 640, 22)
BUTTONS = {kind: pygame.Rect(334 + 102 * i, 2, 98, 18) for i, kind in enumerate(TOWERS)}


def draw_world(screen: pygame.Surface, ground: pygame.Surface, game: Game) -> None:
    screen.blit(ground, (0, 0))
    things: list[Castle | Tree | Rock | Tower | Enemy | Shot]
    things = [game.castle, *game.props, *game.towers, *game.enemies, *game.shots]
    for thing in sorted(things, key=lambda thing: thing.pos.y):
        thing.draw(screen)


def draw_effects(screen: pygame.Surface, game: Game) -> None:
    if game.selected:
        draw_range_ring(screen, game.selected.pos, game.selected.range, WHITE)
    for tower in game.towers:
        draw_level_pips(screen, tower.pos, tower.level - 1)
    for enemy in game.enemies:
        if enemy.health < enemy.full_health:
            draw_health_bar(screen, enemy.pos, enemy.size, enemy.health / enemy.full_health)
    for particle in game.particles:
        particle.draw(screen)


def draw_range_ring(screen: pygame.Surface, centre: Vector2, radius: int, color: Color) -> None:
    pygame.draw.circle(screen, color, centre, radius, 1)


def draw_level_pips(screen: pygame.Surface, centre: Vector2, count: int) -> None:
    for i in range(count):
        pygame.draw.rect(screen, GOLD, (centre.x - 3 * count + 6 * i + 1, centre.y + 18, 4, 3))


def draw_build_cursor(screen: pygame.Surface, game: Game, kind: type[Tower], pos: Vector2) -> None:
    if game.tower_at(pos) is None and not TOP_BAR.collidepoint(pos):
        color = GREEN if game.gold >= kind.cost and game.has_room(pos) else RED
        draw_range_ring(screen, pos, kind.base_range, color)
        draw_range_ring(screen, pos, kind.size // 2, color)


def draw_hud(screen: pygame.Surface, game: Game, choice: type[Tower]) -> None:
    draw_panel(screen, TOP_BAR)
    draw_text(screen, f"Lives {game.castle.lives}", 19, RED, midleft=(8, 11))
    draw_text(screen, f"Gold {game.gold}", 19, GOLD, midleft=(74, 11))
    draw_text(screen, f"Wave {game.wave}/{LAST_WAVE}", 19, midleft=(150, 11))
    if game.resting:
        draw_text(screen, f"next in {int(game.countdown) + 1}", 17, GREY, midleft=(236, 11))
    for number, (kind, area) in enumerate(BUTTONS.items(), 1):
        pygame.draw.rect(screen, kind.color, (area.x + 5, area.y + 5, 8, 8))
        color = WHITE if game.gold >= kind.cost else (140, 144, 156)
        draw_text(screen, f"{number} {kind.title} {kind.cost}", 17, color, midleft=(area.x + 17, 11))
        if kind is choice:
            pygame.draw.rect(screen, WHITE, area, 1, border_radius=3)
    draw_help(screen, f"1-3 choose    Click build    {_offer(game.selected)}    Space next wave")
    if game.won:
        draw_banner(screen, "The castle stands!", f"{game.castle.lives} lives left. R plays again", GOLD)
    elif game.lost:
        draw_banner(screen, "The castle fell", f"You reached wave {game.wave}. R plays again", RED)


def _offer(tower: Tower | None) -> str:
    if tower is None:
        return "Click a tower upgrade    Right-click sell"
    upgrade = f"Click tower upgrade ({tower.upgrade_cost})" if tower.level < TOP_LEVEL else "Top level"
    return f"{upgrade}    Right-click sell ({tower.refund})"
