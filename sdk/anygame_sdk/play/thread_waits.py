"""Putting `Turns` behind the ways that a game's threads have of starting and of waiting for each other."""

from __future__ import annotations

import asyncio
import contextlib
import math
import queue
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import TYPE_CHECKING, Any

from anygame_sdk.game_code import is_game_code
from anygame_sdk.patches import Patches
from anygame_sdk.play.clock import MILLISECOND, SECOND

if TYPE_CHECKING:
    from anygame_sdk.play.game_time import GameTime

_GO_BETWEENS = ("threading", "queue", "concurrent")  # packages that wait on their caller's behalf
_SOCKET_SLICE = 5 * MILLISECOND  # an event loop looks at its sockets this often


def install_threads(game_time: GameTime, patches: Patches) -> None:
    """Events, queues, semaphores, barriers, timers, futures and pools are all built on what is replaced."""
    turns, thread_class = game_time.turns, threading.Thread
    real_start, real_join, real_wait = thread_class.start, thread_class.join, threading.Condition.wait

    def by_game() -> bool:
        frame: FrameType | None = sys._getframe(2)
        while frame is not None and not is_game_code(frame.f_globals, game_time.package):
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if package not in _GO_BETWEENS:
                return package == "asyncio" or frame.f_code is run_in_turn.__code__
            frame = frame.f_back
        return frame is not None

    def wait_for(ready: Callable[[], object], timeout: float | None) -> float | None:
        """Returns the timeout for the real wait that must follow."""
        if timeout is not None and timeout <= 0:
            return 0
        until = math.inf if timeout is None else game_time.now() + math.ceil(timeout * SECOND)
        left = game_time.block(until, ready, outside=True)
        return None if timeout is None else left

    def run_in_turn(thread: threading.Thread, run: Callable[[], None]) -> None:
        try:
            del thread.run
            turns.enter()
            run()
        finally:
            game_time.rest()
            turns.leave(thread, ending=True)

    def start(thread: Any) -> None:
        if threading.current_thread() not in turns.members or not by_game() or thread.ident is not None:
            return real_start(thread)
        run = thread.run
        thread.run = lambda: run_in_turn(thread, run)
        turns.add(thread)
        try:
            real_start(thread)
        except BaseException:
            turns.leave(thread)
            raise
        if sys._getframe(1).f_globals.get("__name__") != "concurrent.futures.thread":  # which holds a lock
            turns.wait(0)

    def join(thread: threading.Thread, timeout: float | None = None) -> None:
        me = threading.current_thread()
        if me in turns.members and thread is not me and by_game() and thread.is_alive():
            timeout = wait_for(lambda: turns.has_ended(thread), timeout)
        real_join(thread, timeout)

    def wait(condition: Any, timeout: float | None = None) -> bool:
        if threading.current_thread() not in turns.members or not by_game() or not condition._is_owned():
            return real_wait(condition, timeout)
        waiter = threading.Lock()
        waiter.acquire()
        condition._waiters.append(waiter)  # `notify` releases it
        state = condition._release_save()
        try:
            left = wait_for(lambda: not waiter.locked(), timeout)
            return waiter.acquire(timeout=-1 if left is None else left)
        finally:
            condition._acquire_restore(state)
            with contextlib.suppress(ValueError):
                condition._waiters.remove(waiter)

    class SimpleQueue(queue.SimpleQueue[Any]):
        def get(self, block: bool = True, timeout: float | None = None) -> Any:
            if block and self.empty() and threading.current_thread() in turns.members and by_game():
                timeout = wait_for(self.qsize, timeout)
            return super().get(block, timeout)

    def monotonic() -> float:
        return game_time.now() / SECOND if by_game() else time.monotonic()

    patches.set(thread_class, "start", start)
    patches.set(thread_class, "join", join)
    patches.set(threading.Condition, "wait", wait)
    patches.set(queue, "SimpleQueue", SimpleQueue)
    patches.set(queue, "time", monotonic)  # what these two count their timeouts by
    patches.set(threading, "_time", monotonic)


def install_asyncio(game_time: GameTime, patches: Patches) -> None:
    """Run the game's event loops on the virtual clock, so that their tasks wake in their true order."""
    loop_class: Any = asyncio.BaseEventLoop
    real_time, real_run_once = loop_class.time, loop_class._run_once

    def loop_time(loop: Any) -> float:
        if not game_time.is_game_thread():
            return float(real_time(loop))
        by_game = is_game_code(sys._getframe(1).f_globals, game_time.package)
        return game_time.read(sys._getframe(1) if by_game else None) / SECOND

    def run_once(loop: Any) -> None:
        if threading.current_thread() in game_time.turns.members:
            if loop._ready or loop._stopping:
                game_time.give_way()
            else:
                await_work(loop)
        real_run_once(loop)

    def await_work(loop: Any) -> None:
        wakes = [math.ceil(call.when() * SECOND) + 1 for call in loop._scheduled if not call.cancelled()]
        if not wakes and not game_time.turns.shared:
            return
        selector = loop._selector  # it always has the loop's own socket; Windows' keeps them in `_cache`
        sockets = len(selector.get_map() if hasattr(selector, "get_map") else selector._cache) > 1
        if sockets and game_time.by_turns:
            wakes.append(game_time.now() + _SOCKET_SLICE)
        game_time.block(min(wakes, default=math.inf), lambda: loop._ready, sockets and game_time.by_turns)
        loop.call_soon(lambda: None)  # so that the loop does not wait again

    patches.set(loop_class, "time", loop_time)
    patches.set(loop_class, "_run_once", run_once)
