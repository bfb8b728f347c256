import random

import pytest

pygame = pytest.importorskip("pygame")

from pygame import Vector2  # noqa: E402

from anygame_samples.survivor.__main__ import App  # noqa: E402
from anygame_samples.survivor.actors import Chest, Heart, Ogre, Slime  # noqa: E402
from anygame_samples.survivor.game import DAWN  # noqa: E402

STILL = Vector2()


@pytest.fixture
def app():
    random.seed(1)
    return App()


def play(game, steps, steer=STILL):
    for _ in range(steps):
        game.update(steer)


def test_a_kill_drops_a_gem_that_is_drawn_in(app):
    game = app.game
    game.horde.enemies = [Slime(game.knight.pos + Vector2(50, 0))]
    play(game, 40)
    assert (game.kills, game.experience, game.gems) == (1, 1, [])


def test_a_chest_offers_three_upgrades(app):
    game = app.game
    game.treasure.append(Chest(game.knight.pos))
    play(game, 1)
    assert len(set(game.offer)) == 3
    upgrade = game.offer[1]
    before = getattr(game.knight, upgrade.stat)
    app.press(pygame.K_2)
    app.press(pygame.K_2)  # nothing is left to choose
    assert getattr(game.knight, upgrade.stat) == before + upgrade.gain


def test_touch_hurts_except_in_a_dash_and_hearts_heal(app):
    game = app.game
    game.horde.enemies = [Ogre(game.knight.pos + Vector2(5, 0))]
    play(game, 5)
    assert game.knight.health == pytest.approx(100 - Ogre.damage, abs=0.1)
    game.treasure.append(Heart(game.knight.pos))
    game.knight.shield = 0
    game.dash()
    play(game, 5)
    assert game.knight.health == 100


def test_ponds_stop_the_knight(app):
    game, pond = app.game, app.world.ponds[8]
    game.knight.pos = pond.pos - Vector2(pond.radius + 5, 0)
    play(game, 30, Vector2(1, 0))
    assert game.knight.pos.distance_to(pond.pos) == pytest.approx(pond.radius)


def test_dawn_wins_and_standing_still_loses(app):
    app.game.time = DAWN - 0.1
    play(app.game, 10)
    assert app.game.won
    app.press(pygame.K_r)
    play(app.game, 60 * 90)
    assert app.game.lost


def test_the_autopilot_meets_300_enemies_on_screen(app):
    for _ in range(60 * 56):
        app.update(automatic=True)
    game, view = app.game, app.game.view
    assert sum(view.collidepoint(enemy.pos) for enemy in game.horde.enemies) >= 300
    assert game.kills > 200
    assert game.learnt.total() >= 5
    assert not game.lost
