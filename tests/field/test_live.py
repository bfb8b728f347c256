"""Live play when one end is slow, stuck or gone."""

import gc
import queue
import statistics
import subprocess
import sys
import threading
import time
import weakref
from dataclasses import replace
from itertools import pairwise

import numpy as np
import psutil
import pytest

from anygame_sdk import open_clip
from anygame_sdk.client import LiveClient
from anygame_sdk.client.pacing import IN_FLIGHT
from anygame_sdk.config import Config
from anygame_sdk.folders import config_folder
from anygame_server.service import servicer
from support.frames import make_frame
from support.playing import ENVIRONMENT, write_game
from support.servers import child, eventually, local_server, script_backend, served, styled

#: Prints each flip's time and whether it showed a styled picture, until its input closes.
GAME = """
    import sys, threading, time
    import anygame_sdk as agr
    pygame.display.flip = lambda: print(time.monotonic(), screen.get_at((80, 60))[:3] != GREY, flush=True)
    GREY, player = (90, 90, 90), threading.Thread(target=sys.stdin.read)
    player.start()
    with agr.Session(record="run.agr", server=sys.argv[1], look="storybook"):
        while player.is_alive():
            pygame.event.get()
            screen.fill(GREY)
            pygame.display.flip()
            clock.tick(30)
"""


def test_frame_age_stays_flat_for_a_minute_at_60_against_10(monkeypatch):
    """The clock is the game's frame count: the renderer finishes one picture in every six frames."""
    begun, finish, still, ages = queue.Queue(), threading.Semaphore(0), make_frame(size=(16, 16)), []

    def render(frame):
        begun.put(frame.index)
        finish.acquire(timeout=30)

    script_backend(monkeypatch, render)
    with local_server() as server, LiveClient(server=server, backend="scripted", config=Config()) as client:
        for now in range(3600):
            client.submit(replace(still, index=now, time=now / 60))
            if now % 6 == 5:
                ages.append((now - begun.get(timeout=30)) / 60)
                finish.release()
        finish.release(IN_FLIGHT + 1)
        eventually(lambda: client.latest() and client.latest().frame.index == 3599)
        assert max(ages) < (IN_FLIGHT + 1) / 10
        assert client.dropped == 3600 - len(ages) - begun.qsize() > 2990


def test_a_killed_client_frees_its_slot_and_leaves_no_history(monkeypatch):
    def render(frame):
        history = vars(opened[-1]).setdefault("history", set())
        history.add(frame.index)
        return np.full_like(frame.stored["color"], min(len(history), 255))

    monkeypatch.setattr(servicer, "MAX_STREAMS", 1)
    opened = script_backend(monkeypatch, render)
    game = """if True:
        import itertools, sys, time
        from anygame_sdk.client import LiveClient
        from support.frames import *
        client = LiveClient(server=sys.argv[1], backend="scripted", config=Config())
        for index in itertools.count(1):
            client.submit(make_frame(index))
            time.sleep(0.01)"""
    with local_server() as server, child([sys.executable, "-c", game, server]) as process:
        eventually(lambda: opened and len(getattr(opened[0], "history", ())) > 3)
        with LiveClient(server=server, backend="scripted", config=Config()) as client:
            assert "already has 1 live streams" in eventually(client.take_notes)[0]
            process.kill()
            assert (styled(client, make_frame(0)).picture == 1).all()
            killed = weakref.ref(opened.pop(0))
            eventually(lambda: gc.collect() >= 0 and killed() is None)


class Play:
    """The game in a child process, beside a server in another."""

    def __init__(self, server, game):
        self.server, self.game, self.flips = psutil.Process(server.pid), game, 0

    def until(self, enough):
        """The times of the flips from now until `enough(seconds, styled)`."""
        times = []
        for line in self.game.stdout:
            self.flips += 1
            times.append(float(line.split()[0]))
            if enough(seconds := times[-1] - times[0], "True" in line):
                return times
            assert seconds < 60, "it never happened"
        raise AssertionError(self.game.stderr.read())


@pytest.fixture
def play(tmp_path):
    command = [sys.executable, write_game(tmp_path, GAME)]
    environment = ENVIRONMENT | {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "ANYGAME_CONFIG": str(config_folder())}
    with (
        served(tmp_path) as (server, address),
        child([*command, address], cwd=tmp_path, stdin=subprocess.PIPE, env=environment) as game,
    ):
        play = Play(server, game)
        play.until(lambda _, is_styled: is_styled)
        yield play


def test_a_server_that_stops_reading_for_five_seconds_does_not_slow_the_game(play):
    play.server.suspend()
    steps = [later - earlier for earlier, later in pairwise(play.until(lambda seconds, _: seconds > 5))]
    assert statistics.median(steps) < 1.25 / 30 and max(steps) < 2  # a busy machine may delay a few
    play.until(lambda _, is_styled: not is_styled)
    play.server.resume()
    play.until(lambda _, is_styled: is_styled)


@pytest.mark.parametrize("stop", ["suspend", "kill"])
def test_a_game_whose_server_has_stopped_quits_promptly_with_its_clip(play, tmp_path, stop):
    getattr(play.server, stop)()
    play.until(lambda _, is_styled: not is_styled)
    asked = time.monotonic()
    last_flips, errors = play.game.communicate(timeout=60)
    assert play.game.returncode == 0 and time.monotonic() - asked < 10, errors
    with open_clip(tmp_path / "run.agr") as clip:
        assert clip.damage is None and len(clip) >= play.flips + len(last_flips.splitlines())
