"""A bot that gathers loot and keeps out of reach."""

from __future__ import annotations

import math
import random

from pygame import Vector2

from anygame_samples.arcade import STEP
from anygame_samples.arcade.curves import direction
from anygame_samples.survivor.game import Game
from anygame_samples.survivor.horde import is_swarming
from anygame_samples.survivor.upgrades import UPGRADES

WAYS = [direction(i * math.tau / 16) for i in range(16)]
STRIDE = 26  # pixels that it looks ahead
READING_SECONDS = 0.8


class Autopilot:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._way = Vector2(random.choice(WAYS))
        self._steer = Vector2(self._way)
        self._stand = Vector2(game.knight.pos)  # the ground that it holds in a swarm
        self._steps = 0
        self._reading = 0.0

    def steer(self) -> Vector2:
        game = self.game
        self._reading = self._reading + STEP if game.offer else 0.0
        if self._reading > READING_SECONDS:
            game.choose(game.offer.index(min(game.offer, key=UPGRADES.index)))
            self._reading = 0.0
        if self._steps % 6 == 0:
            self._plan()
        self._steps += 1
        self._steer = self._steer.lerp(self._way, 0.2)
        return self._steer if self._way else Vector2()

    def _plan(self) -> None:
        game, here = self.game, self.game.knight.pos
        threats = [enemy.pos for enemy in game.horde.enemies if here.distance_to(enemy.pos) < 80]
        obstacles = [o for o in (*game.world.ponds, *game.world.solids) if here.distance_to(o.pos) < 120]
        goal = self._goal()

        def cost(way: Vector2) -> float:
            there = here + way * STRIDE
            danger = sum(max(0.0, 1 - there.distance_to(threat) / 54) ** 2 for threat in threats)
            blocked = any(there.distance_to(obstacle.pos) < obstacle.radius for obstacle in obstacles)
            return 260 * danger + 70 * blocked + there.distance_to(goal) - 16 * way.dot(self._way)

        content = here.distance_to(goal) < 2 * STRIDE and goal is self._stand and not threats
        self._way = Vector2() if content else min(WAYS, key=cost)
        if sum(here.distance_to(threat) < 26 for threat in threats) >= 2:
            game.dash()

    def _goal(self) -> Vector2:
        game, here = self.game, self.game.knight.pos
        if is_swarming(game.time):
            return self._stand
        self._stand = Vector2(here)
        gems = [(here.distance_to(gem.pos) + 40, gem.pos) for gem in game.gems]
        prizes = [(here.distance_to(prize.pos) * 0.3, prize.pos) for prize in game.treasure]
        dry = (
            (far, pos)
            for far, pos in sorted(gems + prizes, key=lambda pair: pair[0])
            if all(pos.distance_to(pond.pos) > pond.radius for pond in game.world.ponds)
        )
        return next(dry, (0, here))[1]
