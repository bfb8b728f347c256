"""The rules. Nothing here draws."""

from __future__ import annotations

from pygame import Vector2

from anygame_samples.arcade import FLASH_SECONDS, GOLD, RED, STEP
from anygame_samples.arcade.particles import Particle, burst
from anygame_samples.tower_defense import level
from anygame_samples.tower_defense.enemies import Enemy, muster
from anygame_samples.tower_defense.level import Castle, Rock, Tree
from anygame_samples.tower_defense.shots import Shot
from anygame_samples.tower_defense.towers import TOP_LEVEL, ArcherTower, Tower

LAST_WAVE = 15
REST_SECONDS = 7.0  # from one wave's last enemy to the next wave's first


class Game:
    def __init__(self) -> None:
        self.castle = Castle()
        self.props: list[Tree | Rock] = [*map(Tree, level.TREES), *map(Rock, level.ROCKS)]
        self.towers: list[Tower] = [ArcherTower(Vector2(84, 130))]
        self.enemies: list[Enemy] = []
        self.shots: list[Shot] = []
        self.particles: list[Particle] = []
        self.selected: Tower | None = self.towers[0]
        self.gold = 150
        self.wave = 1
        self.waiting = muster(1)
        self.countdown = 0.0  # seconds to the next enemy, or to the next wave when none is waiting

    @property
    def lost(self) -> bool:
        return self.castle.lives <= 0

    @property
    def won(self) -> bool:
        return self.wave == LAST_WAVE and not (self.waiting or self.enemies or self.lost)

    @property
    def resting(self) -> bool:
        return not self.waiting and self.wave < LAST_WAVE

    def tower_at(self, pos: Vector2) -> Tower | None:
        return next((tower for tower in self.towers if tower.pos.distance_to(pos) <= 18), None)

    def has_room(self, pos: Vector2) -> bool:
        things: list[Tower | Tree | Rock | Castle] = [*self.towers, *self.props, self.castle]
        clear = all(thing.pos.distance_to(pos) >= (thing.size + Tower.size) / 2 + 2 for thing in things)
        return clear and level.is_open_grass(pos)

    def build(self, kind: type[Tower], pos: Vector2) -> None:
        if self.gold >= kind.cost and self.has_room(pos):
            self.gold -= kind.cost
            self.selected = kind(pos)
            self.towers.append(self.selected)
            self.particles += burst(pos, level.SAND, 12)

    def upgrade(self, tower: Tower) -> None:
        if tower.level < TOP_LEVEL and self.gold >= tower.upgrade_cost:
            self.gold -= tower.upgrade_cost
            tower.spent += tower.upgrade_cost
            tower.level += 1
            self.selected = tower
            self.particles += burst(tower.pos, GOLD, 14)

    def sell(self, tower: Tower) -> None:
        self.gold += tower.refund
        self.towers.remove(tower)
        self.selected = None

    def call_wave(self) -> None:
        """Start the next wave. Each second of rest given up earns three gold."""
        if self.resting:
            self.gold += 15 + max(0, round(3 * self.countdown))
            self.wave += 1
            self.waiting = muster(self.wave)
            self.countdown = 0.0

    def update(self) -> None:
        self.castle.flash -= STEP
        for particle in self.particles:
            particle.update()
        self.particles = [particle for particle in self.particles if particle.life > 0]
        if not self.lost:
            self._spawn()
            self._fire()
            self._advance()

    def _spawn(self) -> None:
        self.countdown -= STEP
        if self.countdown > 0:
            return
        if self.waiting:
            self.enemies.append(self.waiting.pop()(self.wave))
            self.countdown = max(0.35, 0.75 - 0.03 * self.wave) if self.waiting else REST_SECONDS
        else:
            self.call_wave()

    def _fire(self) -> None:
        for shot in list(self.shots):
            shot.update()
            if shot.arrived:
                shot.strike(self.enemies)
                self.particles += burst(shot.pos, *shot.sparks)
                self.shots.remove(shot)
        self.shots += filter(None, (tower.update(self.enemies) for tower in self.towers))

    def _advance(self) -> None:
        for enemy in list(self.enemies):
            enemy.update()
            if enemy.health <= 0:
                self.gold += enemy.bounty
                self.particles += burst(enemy.pos, enemy.color, 8)
                self.enemies.remove(enemy)
            elif enemy.to_go <= 0:
                self.castle.lives = max(0, self.castle.lives - enemy.threat)
                self.castle.flash = 2 * FLASH_SECONDS
                self.particles += burst(enemy.pos, RED, 14)
                self.enemies.remove(enemy)
