import asyncio
import random
import threading
import time

import numpy as np
import pygame
import pytest

from anygame_sdk.patches import Patches
from anygame_sdk.play.clock import VirtualClock
from anygame_sdk.play.game_time import GameTime
from anygame_sdk.play.seeding import seed_game


@pytest.fixture
def patches():
    patches = Patches()
    yield patches
    patches.undo()


@pytest.fixture
def clock(patches):
    clock = VirtualClock()
    clock.game_time = GameTime(clock, epoch=5000, package="")
    clock.game_time.install(patches)
    return clock


def test_every_way_of_telling_the_time_agrees(clock):
    began, ticker = time.perf_counter(), pygame.time.Clock()
    assert sum(ticker.tick(60) for _ in range(60)) == 1000
    assert ticker.get_time() in (16, 17) and ticker.get_fps() == 60
    time.sleep(3600)
    pygame.time.wait(500)
    pygame.time.delay(500)
    assert pygame.time.get_ticks() == 3_602_000
    assert (time.time() - 5000, time.perf_counter() - began) == pytest.approx((3602, 3602))


def test_libraries_and_other_threads_do_not_move_the_clock(clock):
    library = {"__name__": "library", "__file__": random.__file__, "time": time}
    exec("time.sleep(0.01); now = time.time()", library)
    thread = threading.Thread(target=lambda: time.sleep(0.01))
    thread.start()
    thread.join()
    assert clock.ns == 0 and library["now"] > 1e9


def test_timers_fire_in_order_of_game_time(clock):
    pygame.time.set_timer(pygame.USEREVENT, 400)
    pygame.time.set_timer(pygame.event.Event(pygame.USEREVENT + 1), 500, loops=1)
    pygame.time.wait(1200)
    assert [event.type - pygame.USEREVENT for event in clock.game_time.timer_events()] == [0, 1, 0, 0]
    pygame.time.set_timer(pygame.USEREVENT, 0)
    assert not clock.game_time.has_timers


def test_asyncio_tasks_sleep_side_by_side(clock):
    async def woken(seconds):
        await asyncio.sleep(seconds)
        return pygame.time.get_ticks()

    async def main():
        return await asyncio.gather(woken(3000), woken(1000))

    assert asyncio.run(main()) == [3_000_000, 1_000_000]


def test_time_passes_in_a_game_that_never_ticks_or_that_spins(clock):
    for _ in range(60):
        clock.end_frame()
    assert clock.seconds() == pytest.approx(1)
    while time.time() < 5002:
        pass
    assert clock.seconds() == pytest.approx(2, abs=0.01)


def test_two_flips_a_tick_do_not_speed_a_game_up(clock):
    ticker = pygame.time.Clock()
    for _ in range(60):
        ticker.tick(60)
        clock.end_frame()
        clock.end_frame()
    assert clock.seconds() == pytest.approx(1, abs=0.001)


def test_slow_live_play_keeps_its_speed_and_replays():
    def play(clock, work):
        times = []
        for _ in range(6):
            time.sleep(work)
            clock.end_frame()
            clock.wait(0.001)
            times.append(clock.ns)
        return times

    live, late = VirtualClock(), {}
    live.pace(time.sleep, late.__setitem__)
    lived = play(live, work=0.04)
    assert late and play(VirtualClock(late), work=0) == lived


def test_all_of_a_games_generators_follow_the_seed(patches):
    def draws(seed):
        patches.undo()
        seed_game(seed, "", patches)
        first = [
            random.random(),
            np.random.rand(),
            random.Random().random(),
            np.random.default_rng().random(),
        ]
        random.seed()
        np.random.seed()
        return [*first, random.random(), np.random.rand(), np.random.RandomState().rand()]

    assert draws(1) == draws(1)
    assert not set(draws(1)) & set(draws(2))
