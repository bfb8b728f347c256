"""Working on a stream of items on several threads, without holding it all."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def threaded_map(
    work: Callable[[_Item], _Result], items: Iterable[_Item], threads: int, ahead: int = 0
) -> Generator[_Result]:
    """`map`, in order. Items are taken on the caller's thread, `threads` or `ahead` before the results."""
    running: deque[Future[_Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > max(threads, ahead):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
