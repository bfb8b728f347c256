"""What makes capture cheap changes nothing in its frames: other threads, caches and recycled memory."""

import random
import threading
import time

import numpy as np
import pygame
import pytest

import anygame_sdk as agr
from anygame_sdk.sources.pygame import native
from support.capture import GRASS, RED, SIZE, WHITE, Enemy, block, kinds, layer_at, rigged, window


def scroll_past_still_enemies(screen, n, enemies):
    """Plain ground, so only the enemies' own positions give the camera away."""
    screen.fill(GRASS)
    for enemy in enemies:
        pygame.draw.circle(screen, enemy.color, (enemy.x - 3 * n, enemy.y), 10)


def test_the_game_may_change_its_objects_before_the_worker_has_run(rig):
    enemies, frames = [Enemy(60 + 40 * n, 100) for n in range(4)], []
    for n in range(5):
        scroll_past_still_enemies(rig.screen, n, enemies)
        finish, updated, done = rig.capture.begin_frame(n, n / 60), threading.Event(), threading.Event()
        rig.capture.later(lambda d=finish, u=updated, e=done: (u.wait(), frames.append(d()), e.set()))
        for enemy in enemies:
            enemy.x += 1000 * n
        updated.set()
        done.wait()
        for enemy in enemies:
            enemy.x -= 1000 * n
    assert [frame.camera.offset for frame in frames] == [(3 * n, 0) for n in range(5)]


def test_drawing_waits_for_the_worker(rig):
    release, order = threading.Event(), []
    rig.capture.later(lambda: (release.wait(), order.append("worker")))
    threading.Timer(0.05, release.set).start()
    rig.screen.fill(GRASS)
    order.append("game")
    assert order == ["worker", "game"]


def test_a_recording_holds_the_frames_that_snapshots_give(tmp_path):
    def play(show):
        screen, font = pygame.display.get_surface(), pygame.font.Font(None, 20)
        enemies = [Enemy(60 + 40 * n, 100) for n in range(4)]
        for n in range(20):
            scroll_past_still_enemies(screen, n, enemies)
            screen.blit(font.render(f"Score {n // 5}", True, WHITE), (4, 4))
            show()
            enemies[n % 4].y += 2

    expected = []
    with window(), rigged() as rig:
        play(lambda: expected.append(rig.shoot()))
    with window(), agr.Session(record=tmp_path / "run.agr"):
        play(pygame.display.flip)
    for frame, truth in zip(agr.open_clip(tmp_path / "run.agr"), expected, strict=True):
        assert [(e.id, e.kind, e.box) for e in frame.entities] == [
            (e.id, e.kind, e.box) for e in truth.entities
        ]
        assert frame.camera.offset == truth.camera.offset
        assert all(np.array_equal(frame.stored[name], truth.stored[name]) for name in truth.stored)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("anygame-c")]


def test_a_pass_that_is_kept_is_never_recycled(rig):
    enemy, kept = Enemy(20, 100), []
    for n in range(40):
        rig.screen.fill(GRASS)
        enemy.x += 5
        enemy.draw(rig.screen)
        rig.screen.blit(rig.font.render(f"Score {n}", True, WHITE), (4, 4))
        frame = rig.shoot()
        kept += [(frame.stored[name][2:], frame.stored[name][2:].copy()) for name in frame.stored]
    assert all(np.array_equal(view, copy) for view, copy in kept)


def test_one_helper_draws_for_each_of_its_callers(rig):
    def disc(screen, x, y):
        pygame.draw.circle(screen, RED, (x, y), 10)

    class Goblin(Enemy):
        def draw(self, screen):
            disc(screen, self.x, self.y)

    def draw_hud(screen):
        disc(screen, 20, 20)

    goblins = [Goblin(100, 100), Goblin(200, 100)]

    def draw(screen, n):
        screen.fill(GRASS)
        for goblin in goblins:
            goblin.draw(screen)
        draw_hud(screen)

    frame = rig.play(draw, 3)[-1]
    assert kinds(frame) == ["Goblin", "Goblin"] and layer_at(frame, 20, 20) == "hud"


@pytest.mark.parametrize("size", [(161, 121), (162, 121), (164, 121), (168, 121), (160, 120)])
def test_translucent_layers_add_up_to_the_window_at_any_size(size):
    rng = random.Random(size[0])
    with window(size), rigged() as rig:
        for _ in range(6):
            rig.screen.fill(GRASS)
            for _ in range(12):
                patch = pygame.Surface((rng.randint(1, 60), rng.randint(1, 40)), pygame.SRCALPHA)
                patch.fill([*rng.choices(range(256), k=3), rng.choice([40, 128, 220, 255])])
                with rng.choice([rig.capture.hud, rig.capture.effects])():
                    rig.screen.blit(patch, (rng.randint(-20, size[0]), rng.randint(-20, size[1])))
            frame = rig.capture.snapshot(0, 0)
            bare = (frame.passes["hud"][..., 3] | frame.passes["effects"][..., 3]) == 0
            assert (frame.passes["color"][bare] == GRASS).all()
            alone = (frame.passes["hud"][..., 3] == 0) | (frame.passes["effects"][..., 3] == 0)
            assert np.abs(frame.passes["final"].astype(int) - rig.pixels())[alone].max() <= 3
        assert not rig.capture.take_notes()


def saved_fill(screen):
    native.fill(screen, RED)


@pytest.mark.parametrize(
    "flags, upset",
    [
        (0, lambda screen: screen.fill(RED)),
        (0, lambda screen: screen.blit(block(SIZE, RED), (0, 0))),
        (0, lambda screen: pygame.draw.circle(screen, RED, (9, 9), 99)),
        (0, lambda screen: pygame.surfarray.pixels2d(screen).fill(0)),
        (0, lambda screen: pygame.display.set_mode((64, 64))),
        (0, lambda screen: pygame.display.quit()),
        (0, lambda screen: pygame.quit()),
        (pygame.RESIZABLE, saved_fill),  # as when the system resizes it
    ],
)
def test_a_slow_worker_still_gets_the_picture_that_was_shown(flags, upset):
    frames = []
    with window(), rigged() as rig:
        pygame.display.quit()  # the dummy driver cannot make an open window resizable
        screen = pygame.display.set_mode(SIZE, flags)
        rig.play(lambda screen, n: screen.fill(WHITE), 3)
        screen.fill(GRASS)
        finish = rig.capture.begin_frame(3, 0.05)
        rig.capture.later(lambda: (time.sleep(0.02), frames.append(finish())))
        upset(screen)
    assert (frames[0].passes["final"] == GRASS).all()


def test_a_level_line_is_replayed_on_pygames_own_pixels(rig):
    numbers = random.Random(0)
    for _ in range(60):
        rig.screen.fill(GRASS)
        start, end, y = numbers.randint(-50, 370), numbers.randint(-50, 370), numbers.randint(-1, 240)
        rig.screen.set_clip(numbers.choice([None, (40, 0, 200, 240)]))
        with rig.capture.hud():
            pygame.draw.line(rig.screen, RED, (start, y), (numbers.choice([end, start]), y))
        rig.screen.set_clip(None)
        assert np.array_equal(rig.shoot().passes["hud"][..., 3] > 0, (rig.pixels() == RED).all(-1))
