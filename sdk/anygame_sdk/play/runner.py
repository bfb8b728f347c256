"""Running a pygame game under capture for `agr record` and `agr preview`."""

from __future__ import annotations

import atexit
import contextlib
import math
import multiprocessing
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import process as process_pools
from concurrent.futures import thread as thread_pools
from pathlib import Path

import pygame

from anygame_sdk.errors import AnygameError
from anygame_sdk.game_code import is_ours
from anygame_sdk.patches import Patches
from anygame_sdk.play import current
from anygame_sdk.play.clock import VirtualClock
from anygame_sdk.play.display import refuse_renderer
from anygame_sdk.play.ending import GRACE_SECONDS, STALL_SECONDS, Ending, Reason
from anygame_sdk.play.event_queue import EventQueue
from anygame_sdk.play.game import Game
from anygame_sdk.play.game_time import GameTime
from anygame_sdk.play.input_file import InputFile
from anygame_sdk.play.live_input import InputSaver
from anygame_sdk.play.mixer_time import MixerTime
from anygame_sdk.play.pipeline import FramePipeline
from anygame_sdk.play.plan import PlayPlan, PlayResult
from anygame_sdk.play.seeding import seed_game

_THREAD_SECONDS = 1.0  # for the threads of a game that was stopped to finish, as one that is saving would


class PygameRun:
    """One play of a pygame game, whose frames go through `pipeline`.

    `report` is called once, when that is closed, and returns the exit status. If the game cannot be stopped,
    the process ends right after it. `progress` gets the frames and game seconds so far, after each frame.
    """

    def __init__(
        self,
        plan: PlayPlan[Game],
        pipeline: FramePipeline,
        report: Callable[[], int],
        progress: Callable[[int, float], None] = lambda frames, seconds: None,
    ) -> None:
        self.plan, self.pipeline = plan, pipeline
        self.clock: VirtualClock | None = None
        self.crash: str | None = None  # how the game itself failed
        self._report, self._progress = report, progress
        self._ending = Ending(self._abandon)
        self._patches = Patches()
        self._time: GameTime | None = None
        self._queue: EventQueue | None = None
        self._finishing = threading.RLock()
        self._status: int | None = None
        pipeline.after_frame = self._after_frame

    @property
    def stopped(self) -> Reason | None:
        """Why we stopped the game; None if it ended by itself."""
        return self._ending.reason

    @property
    def result(self) -> PlayResult:
        return PlayResult(
            self.plan, self.pipeline.frames, self.stopped, self.crash, self.pipeline.faults.messages
        )

    def play(self) -> int:
        threads, process = set(threading.enumerate()), os.getpid()
        current.start(self.pipeline, self)
        self._take_control()
        self._expect_frame()
        with self._ending.watching(), self.plan.game.surroundings():
            self._run_game()
            if os.getpid() != process:  # a child that the game forked has come to its end
                return int(self.crash is not None)
            if self._time is not None:
                self._time.leave()
            while _new_threads(threads | _pool_threads()) and self.stopped is None and self.crash is None:
                time.sleep(0.05)  # the game plays on in a thread
            atexit.register(_return_to, Path.cwd())  # runs before the game's own exit functions
        status = self._finish()
        if (self.stopped is not None or self.crash is not None) and _new_threads(threads):
            last_resort = threading.Timer(GRACE_SECONDS, self._abandon)
            last_resort.daemon = True
            last_resort.start()
            end = time.monotonic() + _THREAD_SECONDS
            for thread in _new_threads(threads | _pool_threads()):
                thread.join(max(end - time.monotonic(), 0))
            atexit._run_exitfuncs()
            self._abandon()  # Python would wait for ever for the game's threads
        return status

    def _take_control(self) -> None:
        """Give the game our clock, random numbers and input, as far as the plan asks."""
        plan = self.plan
        refuse_renderer(self._patches, lambda: self.pipeline.frames > 0)
        script = plan.script or (InputFile() if plan.headless else None)
        epoch = script.epoch if script else round(time.time(), 3)
        if plan.seed is not None:
            self.clock = VirtualClock(script.late if script else None)
            self.pipeline.now = self.clock.seconds
            if not plan.headless:
                self.clock.pace(_real_sleep(), None if script else self._save_late)
            self._time = GameTime(self.clock, epoch, plan.game.package, script)
            self._time.on_slow = None if script else self._save_slow
            self._time.install(self._patches)
            watch = self.pipeline.watch_mixer()
            watch.repeatable, watch.flat_out = True, plan.headless
            self._time.mixer = MixerTime(watch, self._time.spin)
            self._time.mixer.install(self._patches)
            seed_game(plan.seed, plan.game.package, self._patches)
        if plan.seed is not None or plan.script is not None:
            self._queue = EventQueue(script, self.clock, self._time)
            self._queue.on_poll = self._on_poll
            if plan.headless:
                self._queue.on_starved = lambda: self._ending.request(Reason.STALLED)
            if plan.save_input is not None and plan.seed is not None:
                self._queue.saver = InputSaver(plan.save_input, plan.seed, epoch, self.pipeline.faults)
            self._queue.install(self._patches)

    def _run_game(self) -> None:
        try:
            self.plan.game.run()
        except SystemExit as exit:
            if exit.code and self.stopped is None:
                how = f"with status {exit.code}" if isinstance(exit.code, int) else f"saying: {exit.code}"
                self.crash = f"The game exited {how}."
        except KeyboardInterrupt:
            self._ending.request(Reason.INTERRUPTED)
        except AnygameError as error:
            self.crash = str(error)
        except BaseException as error:
            if self.stopped is None:
                _print_game_traceback(error)
                self.crash = f"The game crashed with {type(error).__name__}; its traceback is above."

    def _save_late(self, frame: int, milliseconds: int) -> None:
        if self._queue is not None and self._queue.saver is not None:
            self._queue.saver.add_late(frame, milliseconds)

    def _save_slow(self, frame: int, poll: int, milliseconds: int) -> None:
        if self._queue is not None and self._queue.saver is not None:
            self._queue.saver.add_slow(frame, poll, milliseconds)

    def _on_poll(self) -> None:
        if self.stopped is not None:
            self.pipeline.finished = True
            self._ending.check()

    def _after_frame(self) -> None:
        plan, pipeline = self.plan, self.pipeline
        self._progress(pipeline.frames, pipeline.time)
        if pipeline.frames >= (plan.frames or math.inf) or pipeline.duration + 1e-4 >= (
            plan.seconds or math.inf
        ):
            self._ending.request(Reason.LIMIT)
        elif plan.headless and not pipeline.active:
            self._ending.request(Reason.FAILED)
        self._on_poll()
        self._expect_frame()
        if self._time is not None:
            self._time.end_frame()
        if self._queue is not None:
            self._queue.end_frame()
            if self._queue.saver is not None:
                self._queue.saver.end_frame(pipeline.frames)

    def _expect_frame(self) -> None:
        plan = self.plan
        patience = STALL_SECONDS if plan.headless else math.inf
        flat_out = plan.headless and self.clock is not None
        left = (
            plan.seconds - self.pipeline.time
            if plan.seconds and self.pipeline.frames and not flat_out
            else math.inf
        )
        self._ending.expect_frame(
            min(patience, left + 1), Reason.LIMIT if left + 1 < patience else Reason.STALLED
        )

    def _finish(self) -> int:
        with self._finishing:
            if self._status is None:
                self._status = 1
                self.pipeline.faults.silent = True
                self._patches.undo()
                if self._time is not None:
                    self._time.turns.close()
                if self._queue is not None and self._queue.saver is not None:
                    self._queue.saver.close(self.pipeline.frames)
                current.stop(self)
                if self.stopped is not None:  # it had no chance to stop them, and Python would wait for them
                    for child in multiprocessing.active_children():
                        child.kill()  # SDL turns a gentler signal into an event
                self._status = self._report()
            return self._status

    def _abandon(self) -> None:
        status = 1
        try:
            status = self._finish()
            sys.stdout.flush()
            sys.stderr.flush()
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(status)


def _new_threads(earlier: set[threading.Thread]) -> list[threading.Thread]:
    """The threads started since `earlier` that would keep Python from exiting."""
    return [thread for thread in set(threading.enumerate()) - earlier if not thread.daemon]


def _pool_threads() -> set[threading.Thread]:
    """The threads of executors, which wait for work until Python exits."""
    return {*thread_pools._threads_queues, *process_pools._threads_wakeups}


def _return_to(folder: Path) -> None:
    with contextlib.suppress(OSError):
        os.chdir(folder)


def _real_sleep() -> Callable[[float], object]:
    """Sleeps for seconds. This thread's long sleeps go through pygame, where the preview repaints in them."""
    sleep, wait, thread = time.sleep, pygame.time.wait, threading.current_thread()
    return lambda seconds: (
        wait(int(seconds * 1000))
        if seconds >= 0.1 and threading.current_thread() is thread
        else sleep(seconds)
    )


def _print_game_traceback(error: BaseException) -> None:
    """Print it as Python would have, without the lines that started the game."""
    entry = error.__traceback__
    while entry and (
        is_ours(entry.tb_frame.f_globals) or entry.tb_frame.f_globals.get("__name__") == "runpy"
    ):
        entry = entry.tb_next
    with contextlib.suppress(OSError):  # a closed pipe must not cost the clip its end
        traceback.print_exception(type(error), error, entry)
