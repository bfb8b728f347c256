"""Everything in the world. A class's name is its kind, and `size` is its body in pixels."""

from __future__ import annotations

from pygame import Vector2

from anygame_samples.arcade import Color


class Actor:
    size: int
    color: Color
    heading = 0.0
    flash = 0.0  # seconds of hit flash left

    def __init__(self, pos: Vector2) -> None:
        self.pos = Vector2(pos)


class Knight(Actor):
    size, color = 26, (48, 104, 240)

    def __init__(self, pos: Vector2) -> None:
        super().__init__(pos)
        self.health = self.full_health = 100.0
        self.speed = 92.0  # pixels a second
        self.magnet = 64.0  # pixels
        self.damage = 10.0
        self.reload = 0.5  # seconds
        self.volley = 1
        self.pierce = 1
        self.blast = 0.2  # the chance that a hit explodes
        self.cooldown = 0.0
        self.shield = 0.0  # seconds in which nothing hurts him
        self.since_dash = 99.0


class Enemy(Actor):
    speed: float  # pixels a second
    base_health: float
    damage: float
    experience = 1
    flies = False

    def __init__(self, pos: Vector2, toughness: float = 1.0) -> None:
        super().__init__(pos)
        self.health = self.full_health = self.base_health * toughness


class Slime(Enemy):
    size, color, speed, base_health, damage = 18, (150, 226, 70), 22, 8, 3


class Skeleton(Enemy):
    size, color, speed, base_health, damage = 22, (226, 214, 176), 38, 18, 7
    experience = 2


class Ghost(Enemy):
    size, color, speed, base_health, damage = 22, (160, 216, 232), 48, 14, 6
    experience, flies = 2, True


class Bat(Enemy):
    size, color, speed, base_health, damage = 18, (138, 62, 190), 70, 6, 4
    flies = True


class Ogre(Enemy):
    size, color, speed, base_health, damage = 34, (204, 70, 56), 32, 130, 16
    experience = 10


class Fireball(Actor):
    size, color, speed = 12, (255, 132, 28), 230

    def __init__(self, pos: Vector2, heading: float, pierce: int) -> None:
        super().__init__(pos)
        self.heading = heading
        self.pierce = pierce
        self.life = 1.0
        self.struck: list[Enemy] = []


class Explosion(Actor):
    size, color, life = 28, (255, 208, 70), 0.25


class Gem(Actor):
    size, color, experience = 10, (40, 240, 220), 1


class Heart(Actor):
    size, color = 12, (255, 84, 140)


class Chest(Actor):
    size, color = 20, (212, 150, 36)


class Mushroom(Actor):
    size, color = 16, (226, 110, 110)


class Tree(Actor):
    size, color = 40, (22, 84, 50)


class Rock(Actor):
    size, color = 22, (104, 106, 116)
