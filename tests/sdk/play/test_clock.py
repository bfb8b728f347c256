import asyncio
import queue
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pygame
import pytest

from anygame_sdk.patches import Patches
from anygame_sdk.play import turns, work
from anygame_sdk.play.clock import VirtualClock
from anygame_sdk.play.game_time import GameTime
from anygame_sdk.play.input_file import parse_input
from anygame_sdk.play.seeding import seed_game


@pytest.fixture
def patches():
    patches = Patches()
    yield patches
    patches.undo()


@pytest.fixture
def start(patches):
    """Starts a new run on the virtual clock."""
    runs = []

    def stop():
        patches.undo()
        for game_time in runs:
            game_time.leave()
            game_time.turns.close()

    def start(script=None):
        stop()
        clock = VirtualClock()
        clock.game_time = GameTime(clock, 5000, "", script and parse_input(script))
        clock.game_time.install(patches)
        runs.append(clock.game_time)
        return clock

    yield start
    stop()


@pytest.fixture
def clock(start):
    return start()


def test_every_way_of_telling_the_time_agrees(clock):
    began, ticker = time.perf_counter(), pygame.time.Clock()
    assert sum(ticker.tick(60) for _ in range(60)) == 1000
    assert ticker.get_time() in (16, 17) and ticker.get_fps() == 60
    time.sleep(3600)
    pygame.time.wait(500)
    pygame.time.delay(500)
    assert pygame.time.get_ticks() == 3_602_000
    assert (time.time() - 5000, time.perf_counter() - began) == pytest.approx((3602, 3602))


def test_libraries_and_their_threads_do_not_move_the_clock(clock):
    library = {"__name__": "library", "__file__": random.__file__, "time": time, "threading": threading}
    library["nap"] = lambda: time.sleep(0.01)
    exec(
        "time.sleep(0.01); now = time.time(); t = threading.Thread(target=nap); t.start(); t.join()", library
    )
    assert clock.ns == 0 and library["now"] > 1e9


def branches(depth):
    return sum(branches(depth - 1) for _ in range(3)) if depth else 1


@pytest.mark.parametrize(
    ("module", "name", "second"),
    [
        (time, "time", 1),
        (time, "monotonic_ns", 1e9),
        (time, "perf_counter", 1),
        (pygame.time, "get_ticks", 1e3),
    ],
)
@pytest.mark.parametrize("threaded", [False, True])
def test_a_deepening_search_meets_its_deadline_at_one_depth(start, module, name, second, threaded):
    depths = []

    def think():
        now, depth = getattr(module, name), 0
        deadline = now() + 0.02 * second
        while now() < deadline and depth < 12:
            depth += 1
            branches(depth)
        depths.append((depth, now()))

    for _ in range(2):
        start()
        if threaded:
            in_thread(think).join()
        else:
            think()
    assert depths[0] == depths[1] and 7 <= depths[0][0] <= 10


def test_reading_the_clock_for_each_particle_takes_no_time(clock):
    ticker = pygame.time.Clock()
    for _ in range(3):
        ages = [pygame.time.get_ticks() - born for born in range(30_000)]
        clock.game_time.end_frame()
        ticker.tick(50)
    assert ages[0] == ages[-1] + 29_999 and clock.seconds() == pytest.approx(0.06, abs=0.001)


def test_real_time_is_let_in_for_work_with_no_lines_and_replays(start, monkeypatch):
    monkeypatch.setattr(work, "_STUCK_LIVE", 0)
    library = {"__name__": "library", "__file__": random.__file__, "time": time}

    def think():
        began, steps = time.time(), 0
        while time.time() - began < 0.05 and steps < 99:
            steps += 1
            exec("time.sleep(0.01)", library)
        return steps, time.time()

    lines = ["exact"]
    start().game_time.on_slow = lambda *slow: lines.append("{} slow {} {}".format(*slow))
    lived = think()
    start("\n".join(lines))
    assert think() == lived and lived[0] <= 5


def test_play_saved_as_version_1_keeps_the_clock_that_it_was_played_on(start):
    clock = start("version 1\nexact")
    in_thread(lambda: time.sleep(0.01)).join()
    ticks = [pygame.time.get_ticks() for _ in range(10_102)]
    assert (ticks[9_999], ticks[10_000], clock.ns) == (0, 1, 2_000_000)


def in_thread(target, *args):
    thread = threading.Thread(target=target, args=args, daemon=True)
    thread.start()
    return thread


def wait_by_join(job):
    in_thread(job).join(5)


def wait_by_event(job):
    done = threading.Event()
    in_thread(lambda: (job(), done.set()))
    assert done.wait(5)


def wait_by_queue(job):
    results = queue.Queue()
    in_thread(lambda: results.put(job()))
    results.get(timeout=5)


def wait_by_sleeping(job):
    thread = in_thread(job)
    while thread.is_alive():
        time.sleep(0.01)


def wait_by_pool(job):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int)
        pool.submit(job).result(5)


def wait_by_asyncio(job):
    asyncio.run(asyncio.wait_for(asyncio.to_thread(job), 5))


def wait_by_yielding(job):
    async def main():
        task = asyncio.create_task(asyncio.to_thread(job))
        while not task.done():
            await asyncio.sleep(0)

    with closing(asyncio.new_event_loop()) as loop:  # from 3.12, `run` ends with a wait of its own
        loop.run_until_complete(main())


@pytest.mark.parametrize(
    "wait",
    [
        wait_by_join,
        wait_by_event,
        wait_by_queue,
        wait_by_sleeping,
        wait_by_pool,
        wait_by_asyncio,
        wait_by_yielding,
    ],
)
def test_waiting_for_a_thread_takes_as_long_as_it_sleeps(clock, wait):
    wait(lambda: (branches(7), time.sleep(0.03)))
    assert pygame.time.get_ticks() == 30


def test_timeouts_are_in_game_time(clock):
    assert not threading.Event().wait(0.01)
    with pytest.raises(queue.Empty):
        queue.Queue().get(timeout=0.01)
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(asyncio.to_thread(time.sleep, 0.02), 0.01))
    assert pygame.time.get_ticks() == 40


def test_threads_wake_in_order_of_game_time(clock):
    woken = []

    def tick(period):
        for _ in range(3):
            time.sleep(period)
            woken.append(pygame.time.get_ticks() // 1000)

    in_thread(tick, 70), in_thread(tick, 100)
    time.sleep(301)
    assert woken == [70, 100, 140, 200, 210, 300]


def test_a_wait_that_we_cannot_see_does_not_hang_the_game(clock, monkeypatch, capsys):
    monkeypatch.setattr(turns, "_IDLE_SECONDS", 0.05)
    theirs, ours = threading.Lock(), threading.Lock()

    def hold():
        with theirs:
            time.sleep(0.01)

    in_thread(hold)
    assert theirs.acquire(timeout=20)
    with ours:
        blocked = in_thread(ours.acquire)
    blocked.join(20)
    assert not blocked.is_alive() and "a replay may differ" in capsys.readouterr().err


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


def test_live_play_catches_up_with_a_long_load():
    clock, began = VirtualClock(), time.perf_counter()
    clock.pace(time.sleep, lambda frame, milliseconds: None)
    time.sleep(0.3)
    clock.wait(0.001)
    assert 0.299 <= clock.seconds() <= time.perf_counter() - began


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
