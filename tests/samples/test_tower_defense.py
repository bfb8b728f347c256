import random

import pytest

pygame = pytest.importorskip("pygame")

from pygame import Vector2  # noqa: E402

from anygame_samples.tower_defense import level  # noqa: E402
from anygame_samples.tower_defense.__main__ import App  # noqa: E402
from anygame_samples.tower_defense.enemies import Bat, Goblin, Ogre  # noqa: E402
from anygame_samples.tower_defense.game import LAST_WAVE, Game  # noqa: E402
from anygame_samples.tower_defense.shots import Arrow, Cannonball, FrostBolt  # noqa: E402
from anygame_samples.tower_defense.towers import ArcherTower, CannonTower, FrostTower  # noqa: E402

OPEN_GRASS = Vector2(205, 200)


@pytest.fixture(autouse=True)
def seeded():
    random.seed(1)


@pytest.mark.parametrize(
    "site", [level.PATH.at(300), level.POND, level.TREES[0], level.CASTLE, (84, 135), (300, 5)]
)
def test_towers_go_only_on_open_grass(site):
    game = Game()
    game.build(ArcherTower, Vector2(site))
    assert (len(game.towers), game.gold) == (1, 150)


def test_clicks_build_upgrade_and_sell():
    app = App()
    app.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_3))
    app.click(OPEN_GRASS, pygame.BUTTON_LEFT)
    tower = app.game.towers[-1]
    assert isinstance(tower, FrostTower)
    app.click(OPEN_GRASS, pygame.BUTTON_LEFT)
    app.click(OPEN_GRASS, pygame.BUTTON_LEFT)  # cannot be afforded
    assert (tower.level, app.game.gold) == (2, 30)
    app.click(OPEN_GRASS, pygame.BUTTON_RIGHT)
    assert tower not in app.game.towers
    assert app.game.gold == 30 + 84


def test_each_shot_has_its_strength_and_weakness():
    goblin, ogre, bat = enemies = [Goblin(1), Ogre(1), Bat(1)]
    Arrow(Vector2(ogre.pos), ogre, 10).strike(enemies)
    Cannonball(Vector2(goblin.pos), goblin, 10).strike(enemies)
    assert [enemy.full_health - enemy.health for enemy in enemies] == [10, 15, 0]
    FrostBolt(Vector2(bat.pos), bat, 1).strike(enemies)
    goblin.update()
    assert goblin.travelled == pytest.approx(Goblin.speed / 120)


def test_cannons_ignore_bats():
    bat = Bat(1)
    cannon = CannonTower(bat.pos + Vector2(30, 0))
    assert not any(cannon.update([bat]) for _ in range(60))
    assert any(cannon.update([Goblin(1)]) for _ in range(60))


def test_doing_nothing_loses_and_r_restarts():
    app = App()
    for _ in range(60 * 150):
        app.update(automatic=False)
    assert app.game.lost
    app.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_r))
    assert (app.game.lost, app.game.wave) == (False, 1)


def test_the_autopilot_holds_the_castle():
    app = App()
    game = app.game
    while not (game.won or game.lost):
        app.update(automatic=True)
    assert (game.won, game.wave) == (True, LAST_WAVE)
    assert {type(tower) for tower in game.towers} == {ArcherTower, CannonTower, FrostTower}
